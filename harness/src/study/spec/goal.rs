//! What a game needs of its trails. All of it is input to the one rule.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Concern;
use crate::metrics::{Metric, Metrics, severity};

pub(crate) type Amounts = BTreeMap<Concern, f64>;

/// A game's limits, and what matters most to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// How many trails are alive at once. Costs here are for all of them.
    pub trails: usize,
    /// Each must hold on every motion and frame rate.
    pub limits: Amounts,
    /// A fault's weight in the severity, or a cost's share in what is cheapest.
    pub priorities: Amounts,
    /// Under this a fault is not visible, and costs are equal.
    pub enough: Amounts,
}

impl Default for Goal {
    fn default() -> Self {
        Self { trails: 1, limits: Amounts::new(), priorities: Amounts::new(), enough: Amounts::new() }
    }
}

impl Goal {
    /// A fault's size over its threshold, or over what is enough if that is more.
    pub(crate) fn times_threshold(&self, metrics: &Metrics, fault: Metric) -> Option<f64> {
        let over_enough = self.enough.iter().filter_map(|(concern, level)| match concern {
            Concern::Quality(metric) if metric.fault() == Some(fault) => Some(metrics.get(*metric)? / level),
            _ => None,
        });
        Some(over_enough.fold(metrics.times_threshold(fault)?, f64::min))
    }

    /// 1, unless the fault has a priority.
    pub(crate) fn weight(&self, fault: Metric) -> f64 {
        let own = self.priorities.iter().filter(|(concern, _)| concern.fault() == Some(fault));
        own.map(|(_, weight)| *weight).reduce(f64::max).unwrap_or(1.0)
    }

    /// Whether any fault has a weight of its own.
    pub fn weighs_faults(&self) -> bool {
        Metric::FAULTS.iter().any(|fault| self.weight(*fault) != 1.0)
    }

    /// As the metric, but by the game's weights and by what it finds enough. `None` if nothing is drawn.
    pub(crate) fn severity(&self, metrics: &Metrics) -> Option<f64> {
        let weighed =
            |fault: &Metric| Some((*fault, self.times_threshold(metrics, *fault)?, self.weight(*fault)));
        severity(Metric::FAULTS.iter().filter_map(weighed))
    }

    /// The costs that say what is cheapest, each with its share. With no priority on a cost, it is time.
    pub fn costs(&self) -> Vec<(Concern, f64)> {
        let costs = self.priorities.iter().filter(|(concern, weight)| concern.is_cost() && **weight > 0.0);
        let total: f64 = costs.clone().map(|(_, weight)| weight).sum();
        if total > 0.0 {
            costs.map(|(cost, weight)| (*cost, weight / total)).collect()
        } else {
            vec![(Concern::Time, 1.0)]
        }
    }

    /// A warning for each figure that is weighed in vain.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let weighed = self.priorities.keys().chain(self.enough.keys());
        weighed.filter(|concern| !concern.is_cost() && concern.fault().is_none()).map(|concern| {
            format!("`{}` has no size from which it is visible, so only a limit on it counts", concern.name())
        })
    }
}
