//! How well `severity` ranks contenders as ColorVideoVDP does.

use rayon::prelude::*;
use trailbench_algorithms::Settings;
use trailbench_harness::internal::{median, rank_correlation};
use trailbench_harness::{Metric, Run, TapeSource};

use super::Outcome;
use super::blocks::{Block, table};
use super::quality::without_sweeps;

const TAPES: [&str; 7] = ["circle", "platformer", "sword", "dogfight", "stop-and-go", "zigzag", "teleport"];
/// The texture, the join and the seed of each set of clips.
const LOOKS: [(&str, &str, u64); 2] = [("glow", "round", 4), ("flame", "mitre", 5)];
/// Contenders that are nearer together than this many JOD have no order to find.
const MIN_SPAN: f64 = 0.5;

type Predictor = (&'static str, fn(&Run) -> Option<f64>);

const PREDICTORS: [Predictor; 3] = [
    ("`severity`", |run| run.metrics.get(Metric::Severity)),
    ("The worst fault over its threshold", |run| Some(run.worst_moment?.times_threshold)),
    ("`path_error` alone", |run| run.metrics.get(Metric::PathError)),
];

pub fn tables() -> Outcome<Vec<Block>> {
    let mut tapes: Vec<Vec<(Run, f64)>> = Vec::new();
    for (texture, joins, seed) in LOOKS {
        let mut study = without_sweeps()?;
        study.tapes = TAPES.map(TapeSource::new).into();
        study.seed = seed;
        study.settings.set(&Settings::JOINS, joins)?;
        study.view.set("texture", texture)?;
        let (results, inputs) = study.compare(|_| ())?;
        for runs in results.runs.chunk_by(|a, b| a.tape == b.tape) {
            let score = |run: &Run| {
                Some((run.clone(), 10.0 - inputs.footage(run).ok()?.jod(&run.worst_moment?).ok()??))
            };
            // Two at a time keep the cores busy, and few clips in memory.
            let clips = runs.chunks(2).flat_map(|pair| pair.par_iter().map(score).collect::<Vec<_>>());
            tapes.push(clips.collect::<Option<_>>().ok_or("a run has no perceptual score")?);
        }
    }
    tapes.retain(|clips| {
        clips.iter().any(|(_, most)| clips.iter().any(|(_, least)| most - least >= MIN_SPAN))
    });
    let row = |(name, predict): Predictor| {
        let correlation = |clips: &Vec<(Run, f64)>| {
            rank_correlation(
                &clips
                    .iter()
                    .map(|(run, lost)| [predict(run).unwrap_or_default(), *lost])
                    .collect::<Vec<_>>(),
            )
        };
        let within: Vec<f64> = tapes.iter().filter_map(correlation).collect();
        let cells = [median(within.iter().copied()), within.iter().copied().reduce(f64::min)];
        std::iter::once(name.to_owned())
            .chain(cells.map(|value| format!("{:.2}", value.unwrap_or(f64::NAN))))
            .collect()
    };
    let heading = format!("Median of {} tapes", tapes.len());
    Ok(vec![Block::new(
        "docs/results.md",
        "prediction",
        table(&["Predictor", &heading, "Worst"], 1, PREDICTORS.map(row)),
    )])
}
