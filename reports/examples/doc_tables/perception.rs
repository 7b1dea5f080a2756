//! How well the figures in pixels predict ColorVideoVDP's score.

use rayon::prelude::*;
use trailbench_algorithms::{Registry, Settings};
use trailbench_harness::internal::rank_correlation;
use trailbench_harness::{Metric, Run, Study, Sweeps, TapeSource};

use super::Outcome;
use super::blocks::{Block, table};

const TAPES: [&str; 7] = ["circle", "platformer", "sword", "dogfight", "stop-and-go", "zigzag", "teleport"];

pub fn tables() -> Outcome<Vec<Block>> {
    Ok(vec![Block::new("docs/results.md", "prediction", prediction()?)])
}

type Predictor = (&'static str, fn(&Run) -> f64);

const PREDICTORS: [Predictor; 4] = [
    ("The figures in pixels together", together),
    ("The most visible fault, over its threshold", |run| {
        Metric::FAULTS.iter().filter_map(|fault| run.metrics.times_threshold(*fault)).fold(0.0, f64::max)
    }),
    ("`path_error` alone", |run| run.metrics.get(Metric::PathError).unwrap_or_default()),
    ("`flicker` alone", |run| run.metrics.get(Metric::Flicker).unwrap_or_default()),
];

/// The sum of each fault over the size at which it costs a quarter of a JOD. `glow` cannot show flicker.
fn together(run: &Run) -> f64 {
    let shows = |fault: &&Metric| **fault != Metric::FlickerPx || run.view["texture"] != "glow";
    let costs = |fault: &Metric| Some(run.metrics.get(*fault)? / run.metrics.threshold(*fault)?);
    Metric::FAULTS.iter().filter(shows).filter_map(costs).sum()
}

fn prediction() -> Outcome<String> {
    let mut groups: Vec<Vec<(Run, f64)>> = Vec::new();
    for (texture, seed) in [("glow", 2), ("flame", 3)] {
        let mut study = Study::standard(&Registry::builtin(), Settings::default())?;
        study.tapes = TAPES.map(TapeSource::new).into();
        study.sweeps = Sweeps::default();
        study.seed = seed;
        study.view.set("texture", texture)?;
        let (results, inputs) = study.compare(|_| ())?;
        let score = |run: &Run| inputs.footage(run).ok()?.jod(&run.worst_moment?).ok()?;
        // Two at a time keep the cores busy, and few clips in memory.
        let jods = results.runs.chunks(2).flat_map(|pair| pair.par_iter().map(score).collect::<Vec<_>>());
        let jods: Vec<f64> = jods.collect::<Option<_>>().ok_or("a run has no perceptual score")?;
        groups.push(results.runs.into_iter().zip(jods).collect());
    }
    let all = groups.concat();
    // Much of a correlation over all clips comes from telling easy tapes from hard ones.
    let correlation = |clips: &[(Run, f64)], predict: fn(&Run) -> f64| {
        rank_correlation(&clips.iter().map(|(run, jod)| [predict(run), 10.0 - jod]).collect::<Vec<_>>())
    };
    let row = |(name, predict): Predictor| {
        let overall = [&groups[0], &groups[1], &all].map(|clips| correlation(clips, predict));
        let tapes = groups.iter().flat_map(|group| group.chunk_by(|a, b| a.0.tape == b.0.tape));
        let within: Vec<f64> = tapes.filter_map(|clips| correlation(clips, predict)).collect();
        let worst = within.iter().copied().reduce(f64::min);
        let cells = overall.into_iter().chain([trailbench_harness::internal::median(within), worst]);
        std::iter::once(name.to_owned())
            .chain(cells.map(|value| format!("{:.3}", value.unwrap_or(f64::NAN))))
            .collect()
    };
    let [glow, flame, both] = [("`glow`", &groups[0]), ("`flame`", &groups[1]), ("All", &all)]
        .map(|(name, clips)| format!("{name}, {} clips", clips.len()));
    Ok(table(
        &["Predictor", &glow, &flame, &both, "Within a tape, median", "Within a tape, worst"],
        1,
        PREDICTORS.map(row),
    ))
}
