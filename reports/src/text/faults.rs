//! A run's visible faults, in words.

use trailbench_harness::internal::{figure, listed};
use trailbench_harness::{Metric, Metrics, WorstMoment};

/// Such as `facet of 9.50 px`.
pub(crate) fn sized(fault: Metric, size: Option<f64>) -> String {
    format!("{} of {} {}", fault.noun(), figure(size), fault.unit())
}

pub(crate) fn visible(metrics: &Metrics) -> String {
    let faults: Vec<String> =
        metrics.visible().into_iter().map(|fault| sized(fault, metrics.get(fault))).collect();
    let missing: Vec<Metric> =
        Metric::FAULTS.iter().copied().filter(|fault| metrics.get(*fault).is_none()).collect();
    let unmeasured = unmeasured("The", &missing);
    match (&faults[..], missing.len()) {
        (_, all) if all == Metric::FAULTS.len() => "Nothing is drawn that could be seen.".to_owned(),
        ([], 0) => "No fault is visible.".to_owned(),
        ([], _) => format!("Of the faults that could be measured, none is visible.{unmeasured}"),
        _ => format!("Visible: {}.{unmeasured}", listed(&faults)),
    }
}

pub(crate) fn moment(moment: &WorstMoment) -> String {
    let fault = sized(moment.fault, Some(moment.size));
    let times = figure(moment.times_threshold);
    format!("{fault} at {:.2} s, which counts as {times} times its threshold", moment.time)
}

pub(crate) fn nouns(faults: &[Metric]) -> String {
    listed(faults.iter().map(|fault| fault.noun()))
}

/// A sentence with a space before it, if there are any.
pub(crate) fn unmeasured(whose: &str, faults: &[Metric]) -> String {
    match faults {
        [] => String::new(),
        _ => format!(" {whose} {} could not be measured.", nouns(faults)),
    }
}
