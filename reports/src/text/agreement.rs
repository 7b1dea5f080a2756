//! The check of `flicker` against pixels, in words.

use trailbench_harness::internal::Agreement;

/// Under this rank correlation, one of the two ways is measuring something else.
const EXPECTED: f64 = 0.8;

pub(crate) fn in_words(agreement: &Agreement) -> String {
    let [(all, overall), (ranked, among_ranked)] =
        [false, true].map(|ranked_only| agreement.over(ranked_only));
    let shown = |correlation: Option<f64>| {
        correlation.map_or("missing".to_owned(), |correlation| format!("{correlation:.2}"))
    };
    let doubt = if overall.is_some_and(|correlation| correlation < EXPECTED) {
        format!(" That is under {EXPECTED}, so the two differ on these tapes; see the worst moments for why.")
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
