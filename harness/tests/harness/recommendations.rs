//! Nothing that is asserted here hangs on time, so it holds on any machine.

use std::path::Path;

use itertools::Itertools;
use trailbench_algorithms::Registry;
use trailbench_harness::{
    Answer, Candidate, Clock, Concern, Error, Metric, Pacing, Results, Study, TapeSource, Tuned,
};

use crate::support::*;

fn profile(text: &str) -> Result<Study, Error> {
    Study::profile(file(text).path().to_str().unwrap(), &Registry::builtin())
}

/// Without the perceptual score, which takes seconds.
fn tuned(text: &str) -> Results {
    profile(&format!("jod = false\n{text}")).unwrap().recommend(|_| ()).unwrap().0
}

fn recommend(text: &str) -> Answer {
    tuned(text).answer
}

fn choice(answer: &Answer) -> &str {
    &answer.choice.as_ref().unwrap().algorithm
}

fn candidate<'a>(answer: &'a Answer, name: &str) -> &'a Candidate {
    answer.candidates.iter().find(|candidate| candidate.algorithm == name).unwrap()
}

#[test]
fn steady_wins_on_a_circle_where_no_chord_is_near_enough_to_the_path() {
    let answer = recommend(
        "motions = ['circle']\nalgorithms = ['classic', 'ronimo', 'steady']\nfps = 30\n\
        look = { segments = 128, width = 0.5 }\nlimits.path_error = 0.005",
    );
    assert_eq!((choice(&answer), answer.ties.len()), ("steady", 0));
    // A chord whose arc is h away in the middle misses it by √(8/15)·h.
    let sagitta = |intervals: f64| 6.0 * (10.0 / 3.0 / intervals).powi(2) / 8.0;
    // At twice its usual budget, `steady` allows a sagitta of 0.002.
    let [steady, ronimo] = ["steady", "ronimo"].map(|name| &candidate(&answer, name).metrics);
    assert_within(steady, Metric::PathError, 0.0, (8.0_f64 / 15.0).sqrt() * 0.002);
    assert_answer(ronimo, Metric::PathError, (8.0_f64 / 15.0).sqrt() * sagitta(30.0));
    assert!(answer.rejected.iter().all(|rejection| rejection.limit.is_some()));
}

#[test]
fn hermite_or_homeworld_wins_where_only_memory_counts() {
    let answer = recommend(
        "motions = ['line']\nlook.segments = 30\nlimits.path_error = 0.01\npriorities.bytes = 1\ntrials = 1",
    );
    assert_eq!(choice(&answer), "hermite", "a spline needs a quarter of the points");
    // Homeworld's slot is a position, a distance and a flag. All others keep an age besides.
    let answer = recommend(
        "motions = ['line']\nmapping = 'world'\nlook = { segments = 30, hermite.control_points = 30 }\npriorities.bytes = 1\ntrials = 1",
    );
    assert_eq!(choice(&answer), "homeworld");
}

#[test]
fn classic_wins_on_upload_where_its_least_distance_saves_vertices() {
    // At 2 widths a second it lays a point every 0.32 widths, and the others one in every frame or two.
    let answer = recommend(
        "motions = ['line']\nlook = { segments = 64, width = 5 }\npriorities.upload_bytes = 1\ntrials = 1",
    );
    assert_eq!(choice(&answer), "classic");
}

#[test]
fn corrections_rule_out_those_that_draw_them_and_hermite_wins_on_memory() {
    let answer = recommend(
        "motions = ['server-lag']\nfps = 20\nlimits.path_error = 0.1\npriorities.bytes = 1\ntrials = 2",
    );
    assert_eq!((choice(&answer), &*answer.runner_up.as_ref().unwrap().algorithm), ("hermite", "steady"));
    for rejection in answer.rejected.iter().filter(|rejection| rejection.algorithm != "steady") {
        assert!(rejection.limit.is_some());
        assert!(rejection.reason.contains("on server-lag at 20 fps, over the limit path_error = 0.1"));
    }
    let survives =
        |name: &str| answer.other_priorities.iter().find(|other| other.priorities == name).unwrap();
    assert!(survives("memory first").choice_survives && survives("memory first").winner == "hermite");
}

#[test]
fn a_choice_does_not_survive_priorities_that_another_serves_better() {
    // `classic` draws an eighth of the vertices here, in under twice the memory.
    let answer = recommend(
        "motions = ['line']\nalgorithms = ['hermite', 'classic']\nlook = { segments = 64, width = 5, classic.tail = 'slide' }\n\
         priorities = { bytes = 19, vertices = 1 }\ntrials = 1",
    );
    let other = answer.other_priorities.iter().find(|other| other.priorities == "vertices first").unwrap();
    assert_eq!((choice(&answer), &*other.winner, other.choice_survives), ("hermite", "classic", false));
}

#[test]
fn under_what_is_enough_costs_tie_and_faults_are_not_visible() {
    let answer = recommend(
        "motions = ['line']\nmapping = 'world'\npriorities.bytes = 1\nenough.bytes = 1e6\ntrials = 1",
    );
    assert_eq!((answer.ties.len() + 1, answer.rejected.len()), (Registry::builtin().algorithms().len(), 0));
    // Seven chords on 3.3 radians leave facets of 7 px.
    let shows_facets = |enough: f64| {
        let game = "motions = ['circle']\nalgorithms = ['classic']\nlook.segments = 8\ntrials = 1";
        recommend(&format!("{game}\nenough.facet_px = {enough}")).candidates[0]
            .visible
            .contains(&Metric::FacetPx)
    };
    assert_eq!([4.0, 10.0].map(shows_facets), [true, false]);
}

#[test]
fn with_nothing_within_the_limits_the_nearest_is_named() {
    let Results { answer, tuned, .. } = tuned(
        "motions = ['circle']\nlook.segments = 8\nlimits.path_error = 0.001\npriorities.bytes = 1\ntrials = 3",
    );
    assert!(answer.choice.is_none() && tuned.unwrap().programs.snippet.is_none() && answer.ties.is_empty());
    let error = |own: &Candidate| own.metrics.get(Metric::PathError).unwrap();
    let nearest = error(answer.nearest.as_ref().unwrap());
    assert!(
        answer.candidates.iter().filter(|own| own.ranked).all(|own| nearest < 0.1_f64.exp() * error(own))
    );
    assert_eq!(
        answer.rejected.iter().filter(|rejection| rejection.limit.as_deref() == Some("path_error")).count(),
        8
    );
}

#[test]
fn drawing_less_does_not_win() {
    let answer = recommend(
        "motions = ['line']\nlook.ronimo.max_length = 2\nalgorithms = ['ronimo', 'steady']\npriorities.upload_bytes = 1\ntrials = 1",
    );
    assert!(choice(&answer) == "steady" && answer.rejected[0].reason.contains("outside the bounds"));
}

#[test]
fn all_get_the_same_trials_and_are_tuned_on_other_motion_than_is_reported() {
    // Circles of radius 3, but for the second of three stretches, which is straight.
    let row = |_, time: f64| {
        let (turning, straight) = (time.min(1.25) + (time - 2.5).max(0.0), (time - 1.25).clamp(0.0, 1.25));
        let (sin, cos) = ((turning - 1.25) * 10.0 / 3.0).sin_cos();
        format!("{time},{},{}", 3.0 * sin + 10.0 * straight, 3.0 - 3.0 * cos)
    };
    let tape = file(csv("time,x,y", 901, 240.0, row));
    let Results { answer, tuned, runs, .. } = tuned(&format!(
        "motions = [{:?}]\nfps = 30\nlook = {{ lifetime = 0.5, width = 0.5 }}\npriorities.bytes = 1",
        tape.path()
    ));
    assert!(answer.candidates.iter().all(|candidate| candidate.trials == 24));
    let motion = &tuned.as_ref().unwrap().motions[0];
    assert!((motion.tuned_on[0] - 1.25).abs() < 0.01 && motion.held_out.len() == 2, "{motion:?}");
    // On the line the fewest segments are as good as any. On the circle they are not, and a larger budget stands in.
    let as_tuned = runs.iter().find(|run| run.algorithm == "spline").unwrap();
    assert!(as_tuned.segments == 4 && as_tuned.metrics.get(Metric::PathError).unwrap() > 0.03);
    assert_eq!(candidate(&answer, "spline").visible, []);
}

#[test]
fn a_log_at_the_frame_rate_is_replayed_on_its_own_frames_with_a_warning() {
    let tape = file(csv("time,x,y", 400, 60.0, |_, time| format!("{time},{time},{}", (3.0 * time).sin())));
    let Results { answer, tuned, .. } = tuned(&format!(
        "motions = [{:?}]\nlook = {{ lifetime = 0.3, width = 0.05, segments = 32, joins = 'mitre', ronimo.smoothing_strength = 0, ronimo.min_distance = 0 }}\n\
         algorithms = ['ronimo']\ntrials = 1",
        tape.path()
    ));
    // With a particle on every frame, the trail is the tape.
    assert!(candidate(&answer, "ronimo").metrics.get(Metric::PathError).unwrap() < 1.01e-4);
    assert!(
        matches!(&tuned.as_ref().unwrap().motions[0].warnings[..], [only] if only.contains("60.0 samples a second"))
    );
}

#[test]
fn a_version_1_profile_opens_whole_and_reports_what_a_replay_scores() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/harness/fixtures/profile-v1.toml");
    let mut stored = Study::profile(path.to_str().unwrap(), &Registry::builtin()).unwrap();
    assert_eq!(profile(&stored.to_profile().unwrap()).unwrap().to_profile(), stored.to_profile());
    assert_eq!((stored.tapes.len(), &*stored.about), (2, "Every key of version 1."));
    stored.tapes.truncate(1);
    let Results { answer, tuned, study, .. } = stored.recommend(|_| ()).unwrap().0;
    assert_eq!(
        (&tuned.as_ref().unwrap().motions[0].tuned_on[..], answer.candidates.len()),
        (&[8.0, 12.0][..], 2)
    );

    let ronimo = candidate(&answer, "ronimo");
    let texts = ronimo.settings.iter().map(|(key, value)| format!("{key}={value}")).collect_vec();
    let given = texts.join(" ");
    for of_profile in ["lifetime=0.5", "mapping=world", "ronimo.smoothing_strength=0"] {
        assert!(texts.contains(&of_profile.to_owned()), "{given}");
    }
    let (registry, mut logs) = (Registry::builtin(), Vec::new());
    for (seed, fps) in [7, 9, 10, 11, 13].into_iter().flat_map(|seed| [(seed, 30.0), (seed, 60.0)]) {
        let tape = TapeSource::new("zigzag").load(seed).unwrap();
        let metrics =
            replay("ronimo", &tape, &given, Clock::new(fps, Pacing::Jittered, seed).unwrap()).score(|| true);
        logs.push(metrics.unwrap().get(Metric::PathError).unwrap().ln());
    }
    let figure = ronimo.figure(Concern::Quality(Metric::PathError)).unwrap();
    assert!((figure.value.ln() - logs.iter().sum::<f64>() / 10.0).abs() < 1e-9 && figure.weight == 0.75);
    assert!(figure.low < figure.value && figure.value < figure.worst, "30 fps is the worse rate");
    let bytes = ronimo.figure(Concern::Bytes).unwrap();
    let one_trail = registry.algorithm("ronimo").unwrap().fleet(&settings(&given), 1).state_bytes();
    assert_eq!((bytes.value.round(), bytes.limit), (12.0 * one_trail as f64, Some(1e6)));

    let study = Study::read(file(&study).path(), &registry).unwrap();
    assert_eq!((&*study.contenders[0].label, study.fps, study.seed), (choice(&answer), 30.0, 7));
}

#[test]
fn a_bad_profile_is_refused_with_its_line() {
    for (text, cause) in [
        ("trials = 0", "from 1 to 200"),
        ("trails = 1e9", "from 1 to 1000000"),
        ("fps = [60, 0]", "from 1 to 2000"),
        ("fps = 'fast'", "a finite number"),
        ("fps = []", "`fps` is empty"),
        ("motions = ['swrod']", "did you mean `sword`"),
        ("motion = ['sword']", "did you mean `motions`"),
        ("pacing = 'droped'", "dropped"),
        ("mapping = 'wrold'", "world"),
        ("mapping = 'age'\nlook.mapping = 'age'", "both"),
        ("algorithms = ['stedy']", "steady"),
        ("look.lifetime = -1", "from 0.01 to 3600"),
        ("limits.fliker = 1", "flicker"),
        ("limits.bytes = -1", "from 0"),
        ("limits.bytes = nan", "from 0"),
        ("priorities.flicker = 0", "a weight above 0"),
        ("version = 3", "reads up to version 2"),
        ("format = 'trailbench-results'", "not `trailbench-profile`"),
    ] {
        assert_refused(profile(&format!("# A game\n{text}")), &["line 2", cause]);
    }
    assert_refused(Study::profile("spcae", &Registry::builtin()), &["did you mean `space`"]);
}

#[test]
fn too_little_motion_and_too_much_work_are_refused() {
    for rows in ["0,0,0\n9,0,0", "0,0,0\n0.2,1,0\n9,1,0"] {
        let tape = file(format!("time,x,y\n{rows}"));
        let outcome = profile(&format!("motions = [{:?}]", tape.path())).unwrap().recommend(|_| ());
        assert_refused(outcome, &[tape.path().to_str().unwrap(), "it takes 0.333 s"]);
    }
    let outcome = profile("motions = ['sword']\nlook.lifetime = 60").unwrap().recommend(|_| ());
    assert_refused(outcome, &["sword", "it takes 12.1 s"]);
    assert_refused(
        profile("motions = ['sword']\nfps = 2000\ntrials = 200").unwrap().recommend(|_| ()),
        &["over the limit of 2e7"],
    );
}

#[test]
fn smoothing_wins_only_where_corners_should_be_round() {
    let smoothing = |corners: &str| {
        let answer = recommend(&format!(
            "motions = ['zigzag']\nalgorithms = ['ronimo']\nlook.segments = 64\nview.corners = '{corners}'\n\
             priorities = {{ facet_px = 1, path_error_px = 1 }}\ntrials = 4"
        ));
        let settings = answer.choice.unwrap().settings;
        settings.get("ronimo.smoothing_strength").is_none_or(|own| own.to_string() != "0")
    };
    assert_eq!([smoothing("keep"), smoothing("round")], [false, true]);
}

#[test]
fn a_limit_is_not_met_where_its_figure_cannot_be_measured() {
    // Each half of this clip ends before any point is a lifetime old.
    let clip = file("time,x,y\n0,0,0\n1.8,18,0\n");
    let motions = format!("motions = ['line', '{}']", clip.path().display());
    let answer = recommend(&format!(
        "{motions}\nalgorithms = ['steady']\nlimits.tail_pop = 1\npriorities.bytes = 1\ntrials = 1"
    ));
    assert!(answer.choice.is_none() && answer.rejected[0].reason.contains("tail pop cannot be measured"));
}

#[test]
fn the_first_two_get_a_perceptual_score_on_one_clip() {
    let game = "motions = ['circle']\nalgorithms = ['classic', 'ronimo', 'steady']\nlook.segments = 8\npriorities.path_error = 1000\ntrials = 1";
    let Results { answer, tuned, .. } = profile(game).unwrap().recommend(|_| ()).unwrap().0;
    let scores: Vec<Option<f64>> = answer.candidates.iter().map(|own| own.metrics.get(Metric::Jod)).collect();
    // Seven chords on 3.3 radians leave facets of 7 px.
    assert!(scores[..2].iter().all(|score| score.is_some_and(|jod| jod < 9.75)), "{scores:?}");
    assert!(scores[2].is_none(), "{scores:?}");
    assert!(answer.candidates[0].visible.contains(&Metric::FacetPx));
    assert!(tuned.unwrap().jod_clip.unwrap().motion == "circle");
}

#[test]
fn among_those_that_miss_by_as_much_the_rule_names_the_nearest() {
    // On a line both draw 30 quads, which is ten times the limit. Only memory tells them apart.
    let answer = recommend(
        "motions = ['line']\nalgorithms = ['resampled', 'homeworld']\nmapping = 'world'\nlook.segments = 30\nlimits.vertices = 6\npriorities.bytes = 1\ntrials = 1",
    );
    assert_eq!(answer.nearest.unwrap().algorithm, "homeworld");
}

#[test]
fn every_cost_can_be_a_limit() {
    let limited = |limit: &str| {
        recommend(&format!(
            "motions = ['line']\nalgorithms = ['resampled', 'hermite']\nlook.segments = 32\ntrials = 1\n{limit}"
        ))
    };
    // `resampled` moves all of its 30 quads' points, at 20 bytes or more each, and a spline sends only its head.
    let answer = limited("limits.shader_upload_bytes = 300");
    assert_eq!(
        (choice(&answer), answer.rejected[0].limit.as_deref()),
        ("hermite", Some("shader_upload_bytes"))
    );
    // A straight ribbon is one layer.
    assert!(limited("limits.overdraw = 0.9").choice.is_none());
    assert!(limited("limits.overdraw = 1.1").choice.is_some());
}

#[test]
fn a_game_that_meshes_on_the_gpu_is_charged_only_for_what_it_streams() {
    let game = "motions = ['line']\nalgorithms = ['history']\nlook.segments = 64\ntrials = 2\nlimits.upload_bytes = 60\n\
                priorities.upload_bytes = 1\n";
    assert!(recommend(game).choice.is_none());
    // A frame sends a header and a point, of 20 bytes each.
    let results = tuned(&format!("{game}gpu_meshing = true"));
    let (answer, tuned) = (results.answer, results.tuned.unwrap());
    let choice = answer.choice.as_ref().unwrap();
    let upload = choice.figures.iter().find(|figure| figure.name == Concern::Upload).unwrap().worst;
    assert!(choice.settings["joins"].to_string() == "round" && (upload - 40.0).abs() < 0.5, "{upload}");
    assert!(tuned.programs.snippet.unwrap().contains("Fleet::stream"));
    assert!(tuned.profile.contains("gpu_meshing = true"));
    // The shaders have no mitres.
    assert!(recommend(&format!("{game}gpu_meshing = true\nlook.joins = 'mitre'")).choice.is_none());
}

#[test]
fn the_views_fade_is_in_the_answer_the_study_and_the_programs() {
    for (fade, curve) in [("age", "ffffffff,ffffff00"), ("off", "ffffffff,ffffffff")] {
        let game = "motions = ['line']\nalgorithms = ['steady']\ntrials = 1\nlook = { segments = 8, caps = 'round' }";
        let Results { answer, study, tuned, .. } = tuned(&format!("{game}\nview.fade = '{fade}'"));
        let Tuned { programs, profile, .. } = tuned.unwrap();
        assert_eq!(answer.choice.unwrap().settings["colour_curve"].to_string(), curve);
        let others = [programs.snippet_c, programs.snippet_csharp, programs.snippet_javascript];
        for text in others.into_iter().chain([programs.snippet, Some(study)]).map(Option::unwrap) {
            assert!(text.contains(curve) && text.contains("caps"), "{text}");
        }
        // Else it would overrule the view when the profile is edited.
        assert!(!profile.contains("colour_curve"));
    }
}
