//! What got visibly worse from one measurement of a trail to the next.

use std::collections::BTreeMap;

use serde::Serialize;

use super::leaders;
use crate::metrics::{Metric, Metrics};

/// One figure that got visibly worse, or that left its bounds.
#[derive(Clone, Debug, Serialize)]
pub struct Regression {
    /// The fault, or the metric that guards against drawing less.
    pub fault: Metric,
    /// Its size before.
    pub before: Option<f64>,
    /// Its size after.
    pub after: Option<f64>,
    /// The size from which it is visible.
    pub threshold: Option<f64>,
    /// The time at which it is largest after.
    pub time: Option<f64>,
}

impl Regression {
    /// Each fault in which `after` would not tie with `before`, the most visible first; and then each
    /// bound that only `after` breaks, since a trail that draws less has fewer faults.
    pub fn between(before: &Metrics, after: &Metrics, visible_at: &BTreeMap<String, f64>) -> Vec<Self> {
        let is_worse = |fault: &Metric| {
            let sizes = [before, after].map(|metrics| metrics.times_threshold(*fault));
            sizes[0].is_some() && !leaders(&sizes).contains(&1)
        };
        let newly_broken =
            after.breaches().filter(|metric| before.breaches().all(|broken| broken != *metric));
        let regression = |fault: Metric| Self {
            fault,
            before: before.get(fault),
            after: after.get(fault),
            threshold: after.threshold(fault),
            time: visible_at.get(fault.name()).copied(),
        };
        after.visible().into_iter().filter(is_worse).chain(newly_broken).map(regression).collect()
    }
}
