use std::path::Path;
use std::time::{Duration, Instant};

use trailbench_algorithms::glam::Vec3;
use trailbench_algorithms::{Centreline, Description, Mapping, Registry, Settings, Step, TrailAlgorithm};
use trailbench_harness::{Clock, Metric, Pacing, Results, Study, Sweep, TapeSource};

use crate::support::*;

fn version_1() -> Study {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/harness/fixtures/study-v1.toml");
    Study::read(&path, &Registry::builtin()).unwrap()
}

fn qualities(results: &Results) -> Vec<String> {
    results.runs.iter().map(|run| format!("{:?}", (&run.settings, &run.metrics, run.cost.overdraw))).collect()
}

#[test]
fn a_version_1_study_opens_whole() {
    let results = version_1().compare(|_| ()).unwrap().0;
    // The sweep's 20 segments are the baseline, so five conditions remain.
    assert_eq!(results.runs.len(), 5 * 2 * 2);
    let heavy = &results.runs[3];
    assert_eq!(
        (&*heavy.contender, &*heavy.tape, heavy.fps, heavy.segments),
        ("heavy", "tape-v1.csv", 30.0, 20)
    );
    assert_eq!(heavy.settings["ronimo.gravity"].to_string(), "0,-1,0");
    assert_eq!(heavy.settings["width"].to_string(), "0.25");

    let at_60 = results.runs.iter().find(|run| run.sweep == Sweep::Fps).unwrap();
    assert_answer(&at_60.metrics, Metric::Flicker, 10.45);
    // 42 vertices of 24 bytes and 120 indices of 4, on all but the first of 361 frames.
    assert!((at_60.cost.vertices - 42.0 * 360.0 / 361.0).abs() < 1e-9);
    assert!((at_60.cost.upload_bytes - 1488.0 * 360.0 / 361.0).abs() < 1e-9);
    assert_eq!(at_60.cost.overdraw, Some(1.0));
}

/// Draws nothing, and takes at least `DAWDLE` over its update or over its centreline.
struct Dawdler<const IN_UPDATE: bool>;

const DAWDLE: Duration = Duration::from_micros(40);

fn dawdle() {
    let start = Instant::now();
    while start.elapsed() < DAWDLE {}
}

impl<const IN_UPDATE: bool> TrailAlgorithm for Dawdler<IN_UPDATE> {
    const DESCRIPTION: Description =
        Description::new(if IN_UPDATE { "slow-update" } else { "slow-mesh" }, "", Mapping::Age);
    type State = ();
    type Point = ();

    fn new(_: &Settings) -> Self {
        Self
    }

    fn capacity(&self) -> usize {
        1
    }

    fn update(&self, _: &mut (), _: &mut [()], _: &Step) {
        IN_UPDATE.then(dawdle);
    }

    fn translate(&self, _: &mut (), _: &mut [()], _: Vec3) {}

    fn centreline(&self, _: &(), _: &[()], _: &mut Centreline) {
        (!IN_UPDATE).then(dawdle);
    }
}

/// A busy machine only adds time, so these lower bounds hold on any.
#[test]
fn time_is_charged_to_the_run_and_the_stage_that_spent_it() {
    let mut registry = Registry::builtin();
    registry.add::<Dawdler<true>>().unwrap();
    registry.add::<Dawdler<false>>().unwrap();
    let text = "tapes = ['line']\nsweeps.fps = [30]\n\
                contenders = [{ algorithm = 'slow-update' }, { algorithm = 'classic' }, { algorithm = 'slow-mesh' }]";
    let runs = Study::read(file(text).path(), &registry).unwrap().compare(|_| ()).unwrap().0.runs;
    assert_eq!(runs.len(), 6);
    for run in runs.iter().filter(|run| run.algorithm != "classic") {
        let stage = if run.algorithm == "slow-update" { run.cost.update_ns } else { run.cost.mesh_ns };
        assert!(stage.low.min(run.cost.total_ns.low) >= DAWDLE.as_nanos() as f64, "{:?}", run.cost);
    }
}

#[test]
fn even_is_the_steady_pacing_by_its_own_name() {
    assert_eq!(["even", "Steady"].map(|name| name.parse::<Pacing>().unwrap()), [Pacing::Steady; 2]);
    let [new, old] =
        ["even", "steady"].map(|name| study(&format!("sweeps.pacings = ['{name}']")).unwrap().to_toml());
    assert_eq!(new, old);
}

#[test]
fn the_study_in_the_results_reproduces_them_on_any_number_of_threads() {
    let results = version_1().compare(|_| ()).unwrap().0;
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let again = pool.install(|| study(&results.study).unwrap().compare(|_| ())).unwrap().0;
        assert_eq!((qualities(&again), &again.study), (qualities(&results), &results.study));
    }
}

#[test]
fn version_1_gets_the_defaults_that_it_had_and_a_note_for_a_setting_that_is_gone() {
    let text = "tapes = ['line']\nsettings.steady = { smoothing = 0.5, corrections = 'draw' }";
    let [old, new] = [1, 2].map(|version| study(&format!("version = {version}\n{text}")).unwrap());
    let values = |study: &Study| {
        let of = |(label, key): (&str, &str)| {
            let contender = study.contender(label).unwrap();
            let description = contender.algorithm.description();
            let settings = description.at_frame_rate(&study.settings_of(contender), 60.0);
            settings.value(description.setting(key).unwrap()).to_string()
        };
        let shared = ["joins", "segments", "corrections"].map(|key| ("steady", key));
        let own = [("history", "segments"), ("homeworld", "homeworld.clock"), ("hermite", "hermite.advance")];
        shared.into_iter().chain(own).map(of).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(values(&old), "mitre 32 draw 60 frames velocity");
    assert_eq!(values(&new), "round 64 draw 60 seconds step");
    assert_eq!(values(&study(&old.to_toml().unwrap()).unwrap()), values(&old));
    assert!(old.notes[0].contains("`steady.smoothing`") && old.contender("homeworld (seconds)").is_ok());

    let mut changed = old;
    changed.change_settings(&settings("segments=9 joins=plain"));
    assert_eq!(values(&changed), "plain 9 draw 9 frames velocity");
}

#[test]
fn a_dump_scores_as_the_study_did() {
    let text = "seed = 4\ntapes = ['dogfight', 'teleport', 'server-lag']\nsweeps.pacings = ['jittered']\n\
                contenders = [{ algorithm = 'homeworld' }, { algorithm = 'resampled' }]";
    for run in study(text).unwrap().compare(|_| ()).unwrap().0.runs {
        let tape = TapeSource::new(&run.tape).load(4).unwrap();
        let recording =
            dump(&run.algorithm, &tape, "joins=round", Clock::new(run.fps, run.pacing, 4).unwrap());
        assert_same(&score(recording, Some(&tape)).unwrap(), &run.metrics, 1e-9);
    }
}

#[test]
fn flicker_over_time_shows_when_it_happens() {
    let results = study("tapes = ['server-lag']\ncontenders = [{ algorithm = 'ronimo' }]\n[sweeps]")
        .unwrap()
        .compare(|_| ());
    let series = &results.unwrap().0.runs[0].flicker_over_time;
    let (worst_time, _) = series.iter().max_by(|a, b| a.1.partial_cmp(&b.1).unwrap()).unwrap();
    // No probe is old enough at first; the corrections come between 1.5 and 4.7 s.
    assert_eq!((series.len(), series[0].1), (60, None));
    assert!((1.5..4.8).contains(worst_time), "{worst_time}");
}

#[test]
fn a_study_that_was_pasted_reads_like_the_clean_one() {
    let clean = "seed = 7\nfps = 30\ncontenders = [{ algorithm = \"ronimo\" }]\nsweeps.segments = [8]";
    let pasted = "```toml\nseed\u{a0}= '7'\nfps = '30'\ncontenders = [{ algorithm = “ｒｏｎｉｍｏ.” }]\nsweeps.segments = [8.0]\n```";
    assert_eq!(study(pasted).unwrap().to_toml(), study(clean).unwrap().to_toml());
}

#[test]
fn bad_studies_are_refused_with_line_and_cause() {
    let cases: [(&str, &[&str]); 13] = [
        ("\n", &["empty"]),
        ("\nversion = 3\nnew_key = 1", &["line 2", "version 3"]),
        ("\nseeed = 1", &["line 2", "did you mean `seed`?"]),
        ("\nfps = 0", &["line 2", "from 1 to 2000"]),
        ("tapes = [\n'line',\n'swrod']", &["line 3", "did you mean `sword`?"]),
        ("[[tapes]]\nsource = 'line'\ntrak = 'a'", &["line 3", "did you mean `track`?"]),
        ("[settings]\nwidth = 1\nsegments = 1", &["line 3", "from 2 to 4096"]),
        ("[settings]\n\nronimo.gravty = 1", &["line 3", "did you mean `ronimo.gravity`?"]),
        (
            "[[contenders]]\nalgorithm = 'ronimo'\n[[contenders]]\nalgorithm = 'hermit'",
            &["line 4", "`hermite`"],
        ),
        (
            "[[contenders]]\nalgorithm = 'ronimo'\n[[contenders]]\nalgorithm = 'ronimo'",
            &["line 3", "`label`"],
        ),
        (
            "[[contenders]]\nalgorithm = 'hermite'\nsettings.ronimo.max_length = 1",
            &["line 3", "not a setting of"],
        ),
        ("[sweeps]\nmappings = ['tiles']", &["line 2", "did you mean `tile`?"]),
        ("seed = 1\ntapes = [", &["line 2"]),
    ];
    for (text, parts) in cases {
        assert_refused(study(text), parts);
    }
    assert_refused(study("tapes = []").unwrap().compare(|_| ()), &["at least one tape"]);
    let huge = format!("sweeps.segments = {:?}", (2..4000).collect::<Vec<_>>());
    assert_refused(study(&huge).unwrap().compare(|_| ()), &["limit of 20000"]);
}

#[test]
fn a_rounded_log_is_judged_as_the_smooth_motion_and_is_named_if_it_is_too_coarse() {
    let compared = |decimals: usize, width_px: f64| {
        let row = |_, time: f64| format!("{time},{:.decimals$},{:.decimals$}", 8.0 * time, 3.0 * time.sin());
        let log = file(csv("time,x,y", 399, 60.0, row));
        let text = format!(
            "tapes = [{:?}]\nalgorithms = ['history']\nsettings = {{ width = 1, lifetime = 0.5, joins = 'round' }}\n\
             view.width_px = {width_px}\n[sweeps]",
            log.path()
        );
        study(&text).unwrap().compare(|_| ()).unwrap().0
    };
    // As logged, steps of 13 px that are 5 px off leave facets of over 1 px.
    let [clean, rounded, small] =
        [(6, 100.0), (1, 100.0), (1, 10.0)].map(|(decimals, width)| compared(decimals, width));
    assert!([&clean, &rounded].iter().all(|results| results.answer.candidates[0].visible.is_empty()));
    let log_next = rounded.answer.log_next.unwrap();
    assert!(log_next.contains("too coarse for this view: its positions are rounded to 10.0 px"));
    assert!(clean.tapes[0].reading.warnings.is_empty() && clean.answer.log_next.is_none());
    assert!(small.tapes[0].reading.warnings[0].contains("rounded to 1.00 px"));
    assert!(small.answer.log_next.is_none());
}
