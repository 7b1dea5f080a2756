//! The tables of quality on files of real motion, which are not part of the repository.

use std::path::Path;

use trailbench_algorithms::{Registry, Settings};
use trailbench_harness::internal::{Agreement, Condition, Field, Standings, figure};
use trailbench_harness::{Concern, Metric, Study};

use super::blocks::{Block, paragraph, table};
use super::steady_targets::{listed_tapes, measure};
use super::{Outcome, quality};

pub fn tables(folder: &Path) -> Outcome<Vec<Block>> {
    let registry = Registry::builtin();
    let mut study = Study::standard(&registry, Settings::default())?;
    study.tapes = listed_tapes(folder)?;
    let measured = measure(study.clone(), &registry)?;
    let standings = Standings::new(&measured.results);
    let all: Vec<usize> = standings.all_tapes().collect();
    let by_file: Vec<f64> = all.iter().map(|tape| over_best_rival(&standings, &[*tape])).collect();
    let worst =
        all.iter().copied().max_by(|a, b| by_file[*a].total_cmp(&by_file[*b])).ok_or("no file is listed")?;
    let sentence = format!(
        "Over {} files of real motion, the path error of `steady` is {:.2} of the best rival's. On the worst of them it is {:.2}.",
        all.len(),
        over_best_rival(&standings, &all),
        by_file[worst],
    );
    let file = |tape: usize| format!("`{}`", standings.tape_name(tape));
    let ratios = all.iter().map(|tape| vec![file(*tape), format!("{:.2}", by_file[*tape])]);

    let standard = quality::without_extra_rivals(measured.results.clone(), &study);
    let correlations = all.iter().map(|tape| {
        let mut agreement = Agreement::new(&standard);
        agreement.pairs.retain(|(run, _)| run.tape == standings.tape_name(*tape));
        let (count, correlation) = agreement.over(false);
        vec![file(*tape), count.to_string(), figure(correlation)]
    });
    Ok(vec![
        Block::new("README.md", "real-path-error", paragraph(&sentence)),
        Block::new("docs/algorithms/steady.md", "real-targets", quality::targets(&measured.quality)),
        Block::new(
            "docs/algorithms/steady.md",
            "real-path-error",
            table(&["File", "Path error ÷ the best rival's"], 1, ratios),
        ),
        Block::new(
            "docs/results.md",
            "real-pixels",
            table(&["Runs on a file of real motion", "Count", "Correlation"], 1, correlations),
        ),
    ])
}

/// The mean path error of `steady` over that of the best rival. It is NaN where one is missing.
fn over_best_rival(standings: &Standings, tapes: &[usize]) -> f64 {
    let (own, rivals) = standings.all_contenders().partition(|who| standings.label(*who) == "steady");
    let [own, best] = [own, rivals].map(|contenders| {
        let field = Field { contenders, tapes: tapes.to_vec() };
        let ranking = standings.ranking(&field, Condition::Baseline, Concern::Quality(Metric::PathError));
        ranking.leaders.first().map_or(f64::NAN, |(_, figure)| figure.value)
    });
    own / best
}
