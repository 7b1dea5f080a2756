//! How well `flicker` agrees with the flicker that is measured from pixels.

use trailbench_harness::internal::rank_correlation;
use trailbench_harness::{Metric, Results, Run};

/// Under this rank correlation, one of the two ways is measuring something else.
const EXPECTED: f64 = 0.8;
/// Fewer pairs than this say nothing.
const MIN_PAIRS: usize = 5;

pub(crate) struct Agreement<'a> {
    /// Each contender, tape and mapping once, with its flicker and that of its pixels.
    pub pairs: Vec<(&'a Run, [f64; 2])>,
}

impl<'a> Agreement<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let floor = Metric::Flicker.floor().unwrap_or_default();
        let mut seen = std::collections::HashSet::new();
        let pair = |run: &'a Run| {
            Some((
                run,
                [run.metrics.get(Metric::Flicker)?, run.pixel_flicker?].map(|flicker| flicker.max(floor)),
            ))
        };
        let pairs = results.runs.iter().filter_map(pair);
        // The mapping sweep repeats each contender's native one.
        Self {
            pairs: pairs.filter(|(run, _)| seen.insert((&run.contender, &run.tape, run.mapping))).collect(),
        }
    }

    /// How many runs there are, or ranked runs, and their rank correlation if they have one.
    pub(crate) fn over(&self, ranked_only: bool) -> (usize, Option<f64>) {
        let chosen = self.pairs.iter().filter(|(run, _)| !ranked_only || run.unranked.is_none());
        let pairs: Vec<[f64; 2]> = chosen.map(|(_, pair)| *pair).collect();
        (pairs.len(), rank_correlation(&pairs).filter(|_| pairs.len() >= MIN_PAIRS))
    }

    pub(crate) fn in_words(&self) -> String {
        let [(all, overall), (ranked, among_ranked)] =
            [false, true].map(|ranked_only| self.over(ranked_only));
        let shown = |correlation: Option<f64>| {
            correlation.map_or("missing".to_owned(), |correlation| format!("{correlation:.2}"))
        };
        let doubt = if overall.is_some_and(|correlation| correlation < EXPECTED) {
            format!(
                " That is under {EXPECTED}, so the two differ on these tapes; see the worst moments for why."
            )
        } else {
            String::new()
        };
        format!(
            "Flicker is measured a second way, with no probes: the mesh and the ideal ribbon are both rendered, and \
             the figure is the jitter of their difference. Over all {all} runs of a contender, a tape and a mapping, \
             the rank correlation of the two is {}.{doubt} Over the {ranked} that are ranked it is {}. Pixels show \
             less where the mesh has left the ideal ribbon or lies over itself, since they cannot be compared there.",
            shown(overall),
            shown(among_ranked),
        )
    }
}
