//! How well `flicker` agrees with the flicker that is measured from pixels.

use crate::metrics::Metric;
use crate::results::{Results, Run};
use crate::support::statistics::rank_correlation;

/// Fewer pairs than this say nothing.
const MIN_PAIRS: usize = 5;

/// A check of the ranking by flicker: does a second method put the runs in the same order?
pub struct Agreement<'a> {
    /// Each contender, tape and mapping once, with its flicker and that of its pixels.
    pub pairs: Vec<(&'a Run, [f64; 2])>,
}

impl<'a> Agreement<'a> {
    /// Takes the runs that were measured both ways.
    pub fn new(results: &'a Results) -> Self {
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
    pub fn over(&self, ranked_only: bool) -> (usize, Option<f64>) {
        let chosen = self.pairs.iter().filter(|(run, _)| !ranked_only || run.unranked.is_none());
        let pairs: Vec<[f64; 2]> = chosen.map(|(_, pair)| *pair).collect();
        (pairs.len(), rank_correlation(&pairs).filter(|_| pairs.len() >= MIN_PAIRS))
    }
}
