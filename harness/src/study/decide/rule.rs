//! The one rule, which tuning and the answer both go by.
//!
//! 1. Leave out those that break a limit or a bound.
//! 2. If any has no visible fault, they are the field. Otherwise it is those whose severity cannot be told from the least.
//! 3. The cheapest of the field wins. Those whose cost cannot be told from its cost tie, the least severe first.

use itertools::Itertools;

use super::Setup;
use crate::metrics::Metric;
use crate::study::results::Run;
use crate::study::spec::{Concern, Interval};
use crate::support::number_format::figure;
use crate::support::statistics::{mean, mean_with_margin};

/// Figures that are nearer than this ratio are not worth choosing between.
pub(crate) const SAME: f64 = 1.05;
/// How far past a limit a figure counts that cannot be measured, as a logarithm.
const UNMEASURED: f64 = 10.0;
/// Two that miss the limits by logarithms this near each other miss them by about as much.
const SAME_MISS: f64 = 0.1;

pub(crate) struct Breach {
    /// The name of the limit, or of the metric that is out of bounds.
    pub limit: &'static str,
    pub text: String,
    /// The logarithm of the figure over its limit.
    excess: f64,
}

impl Breach {
    pub(super) fn is_measured(&self) -> bool {
        self.excess != UNMEASURED
    }
}

/// What the rule goes by.
#[derive(Clone, Debug)]
pub(crate) struct Merit {
    /// How far it is from keeping every limit and bound; 0 if it does.
    pub miss: f64,
    pub is_clean: bool,
    /// On each take, over all motions and frame rates. It is infinite where nothing is drawn.
    severities: Vec<f64>,
    pub cost: Interval,
    segments: usize,
}

impl Merit {
    pub(crate) fn severity(&self) -> f64 {
        self.severities.iter().copied().fold(0.0, f64::max)
    }

    /// It is if it is worse by 5% at its worst, and also on every take or beyond doubt over the takes.
    fn is_more_severe_than(&self, least: &Self) -> bool {
        let gaps: Vec<f64> =
            self.severities.iter().zip(&least.severities).map(|(own, other)| (own / other).ln()).collect();
        let is_sure = mean_with_margin(&gaps).is_some_and(|(gap, margin)| gap > margin);
        self.severity() > SAME * least.severity() && (is_sure || gaps.iter().all(|gap| *gap > SAME.ln()))
    }

    fn costs_more_than(&self, cheapest: &Self) -> bool {
        self.cost.value > SAME * cheapest.cost.value && self.cost.low > cheapest.cost.high
    }
}

/// The places of the winner, and then of those that tie with it. If all break a limit, those that miss by least take part.
pub(crate) fn winners(merits: &[&Merit]) -> Vec<usize> {
    let least = |field: &[usize], of: fn(&Merit) -> f64| {
        field.iter().map(|place| merits[*place]).min_by(|a, b| of(a).total_cmp(&of(b)))
    };
    let mut field: Vec<usize> = (0..merits.len()).collect();
    let Some(nearest) = least(&field, |merit| merit.miss) else { return field };
    let reach = if nearest.miss > 0.0 { nearest.miss + SAME_MISS } else { 0.0 };
    field.retain(|place| merits[*place].miss <= reach);

    if field.iter().any(|place| merits[*place].is_clean) {
        field.retain(|place| merits[*place].is_clean);
    } else if let Some(mildest) = least(&field, Merit::severity) {
        field.retain(|place| !merits[*place].is_more_severe_than(mildest));
    }

    if let Some(cheapest) = least(&field, |merit| merit.cost.value) {
        // One that is cheaper than another that ties does so too, however narrow its own spread.
        let tied = field.iter().map(|place| merits[*place]).filter(|merit| !merit.costs_more_than(cheapest));
        let dearest = tied.map(|merit| merit.cost.value).fold(0.0, f64::max);
        field.retain(|place| merits[*place].cost.value <= dearest);
    }
    let order = |place: &usize| (merits[*place].severity(), merits[*place].segments);
    field.sort_by(|a, b| order(a).0.total_cmp(&order(b).0).then(order(a).1.cmp(&order(b).1)));
    field
}

/// From the best to the worst: each is the winner among those that are left.
pub(crate) fn ranked<T>(mut left: Vec<T>, merit: impl Fn(&T) -> &Merit) -> Vec<T> {
    let mut ordered = Vec::new();
    while let Some(&place) = winners(&left.iter().map(&merit).collect::<Vec<_>>()).first() {
        ordered.push(left.remove(place));
    }
    ordered
}

/// Of faults that are given as multiples of their threshold, the places of those that look no worse than the least.
/// Two invisible faults look alike, and so do two visible ones that are under a threshold apart.
pub fn leaders(faults: &[Option<f64>]) -> Vec<usize> {
    let least = faults.iter().flatten().copied().fold(f64::INFINITY, f64::min);
    let bar = if least < 1.0 { 1.0 } else { least + 1.0 };
    (0..faults.len()).filter(|place| faults[*place].is_some_and(|times| times < bar)).collect()
}

impl Setup<'_> {
    pub(crate) fn merit(&self) -> Merit {
        let takes = self.cases().map(<[_]>::len).max().unwrap_or_default();
        // A motion with fewer takes counts in turn, so that every take has every motion.
        let severity = |take: usize| {
            let runs = self.cases().filter_map(|runs| self.goal.severity(&runs[take % runs.len()].metrics));
            runs.reduce(f64::max).unwrap_or(f64::INFINITY)
        };
        let cost = self.goal.costs().into_iter().fold(Interval::exact(1.0), |product, (cost, share)| {
            let own = self.worst(cost).map_or(Interval::exact(f64::INFINITY), |(own, _)| own);
            let enough = self.goal.enough.get(&cost).copied().unwrap_or_default();
            product.zip(own, |product, own| {
                product * cost.for_fleet(own, self.goal.trails).max(enough).powf(share)
            })
        });
        Merit {
            miss: self.breaches().iter().fold(0.0, |sum, breach| sum + breach.excess),
            is_clean: self.most_visible().is_some_and(|worst| !worst.is_visible()),
            severities: (0..takes).map(severity).collect(),
            cost,
            segments: self.segments(),
        }
    }

    /// The worst first. A limit holds for every motion and frame rate, so that no mean hides one.
    pub(crate) fn breaches(&self) -> Vec<Breach> {
        let limits = self.goal.limits.iter().filter_map(|(concern, limit)| self.past_limit(*concern, *limit));
        let bounds = Metric::ALL.iter().filter_map(|metric| self.out_of_bounds(*metric));
        limits.chain(bounds).sorted_by(|a, b| b.excess.total_cmp(&a.excess)).collect()
    }

    fn past_limit(&self, concern: Concern, limit: f64) -> Option<Breach> {
        let is_missing = |run: &&Run| concern.per_trail(&run.metrics, &run.cost).is_none();
        if let Some(runs) = self.cases().find(|runs| runs.iter().all(is_missing)) {
            // A recording shows no time or memory, and is not ruled out for that.
            return runs[0].recording.is_none().then(|| unmeasured(concern, runs[0]));
        }
        let (worst, run) = self.worst(concern)?;
        let worst = concern.for_fleet(worst.value, self.goal.trails);
        let excess = concern.excess(worst, limit)?;
        let place = if concern == Concern::Bytes { String::new() } else { format!(" {}", run.place()) };
        let (noun, unit, key) = (concern.noun(), concern.unit(), concern.name());
        let text = format!("{noun} is {} {unit}{place}, over the limit {key} = {limit}", figure(worst));
        Some(Breach { limit: key, text, excess })
    }

    /// Drawing less never wins.
    fn out_of_bounds(&self, metric: Metric) -> Option<Breach> {
        let (low, high) = metric.bounds()?;
        let best = if metric == Metric::Coverage { high } else { 0.0 };
        let breach = |run: &&Run| {
            let Some(value) = run.metrics.get(metric) else {
                return unmeasured(Concern::Quality(metric), run);
            };
            let [noun, place] = [metric.noun(), run.place()];
            let text = format!("{noun} is {} {place}, outside the bounds of {low} to {high}", figure(value));
            Breach {
                limit: metric.name(),
                text,
                excess: ((value - best) / (value.clamp(low, high) - best)).ln().max(1e-9),
            }
        };
        let outside = self.runs.iter().filter(|run| run.metrics.breaches().any(|own| own == metric));
        outside.map(breach).max_by(|a, b| a.excess.total_cmp(&b.excess))
    }

    /// The geometric mean of one trail's figure, with the timings' spread or else its 95% interval over the takes.
    pub(super) fn mean(&self, concern: Concern) -> Option<Interval> {
        let logs = |runs: &[&Run]| -> Vec<Interval> {
            let figures = runs.iter().filter_map(|run| concern.per_trail(&run.metrics, &run.cost));
            figures.map(|figure| figure.map(|part| part.max(concern.min()).ln())).collect()
        };
        let cases: Vec<Vec<Interval>> = self.cases().map(logs).filter(|logs| !logs.is_empty()).collect();
        let over_all =
            |part: fn(&Interval) -> f64| mean(cases.iter().filter_map(|takes| mean(takes.iter().map(part))));
        let of_take = |take: usize| mean(cases.iter().map(|takes| takes[take % takes.len()].value));
        let takes: Vec<f64> = (0..cases.iter().map(Vec::len).max()?).filter_map(of_take).collect();
        let margin = mean_with_margin(&takes).map_or(0.0, |(_, margin)| margin);
        let [value, low, high] =
            [over_all(|own| own.value)?, over_all(|own| own.low)?, over_all(|own| own.high)?];
        Some(Interval { value, low: low - margin, high: high + margin }.map(f64::exp))
    }
}

fn unmeasured(concern: Concern, run: &Run) -> Breach {
    let text = format!("{} cannot be measured {}", concern.noun(), run.place());
    Breach { limit: concern.name(), text, excess: UNMEASURED }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merit(severities: &[f64], cost: f64) -> Merit {
        let is_clean = severities.iter().all(|severity| *severity < 1.0);
        Merit {
            miss: 0.0,
            is_clean,
            severities: severities.into(),
            cost: Interval::exact(cost),
            segments: 32,
        }
    }

    fn order(merits: &[Merit]) -> Vec<usize> {
        ranked((0..merits.len()).map(|place| (place, &merits[place])).collect(), |own| own.1)
            .iter()
            .map(|own| own.0)
            .collect()
    }

    fn tied(merits: &[Merit]) -> Vec<usize> {
        winners(&merits.iter().collect::<Vec<_>>())
    }

    #[test]
    fn the_cheapest_with_no_visible_fault_comes_first_and_else_the_cheapest_of_the_least_severe() {
        assert_eq!(order(&[merit(&[1.01], 1.0), merit(&[0.1], 9.0), merit(&[0.99], 4.0)]), [2, 1, 0]);
        assert_eq!(order(&[merit(&[3.0], 1.0), merit(&[2.0], 9.0), merit(&[2.05], 8.0)]), [2, 1, 0]);
    }

    #[test]
    fn costs_tie_within_five_percent_or_within_their_spread_and_the_least_severe_comes_first() {
        assert_eq!(
            tied(&[merit(&[0.5], 100.0), merit(&[0.4], 104.0), merit(&[0.1], 106.0), merit(&[1.1], 25.0)]),
            [1, 0]
        );
        let timed = |value: f64| Merit {
            cost: Interval { value, low: value - 10.0, high: value + 10.0 },
            ..merit(&[0.5], 0.0)
        };
        assert_eq!(tied(&[100.0, 119.0, 121.0].map(timed)), [0, 1]);
        // The winner is never both dearer and more severe than another.
        assert_eq!(tied(&[timed(100.0), timed(119.0), merit(&[0.1], 115.0)])[0], 2);
    }

    #[test]
    fn a_severity_that_flips_from_take_to_take_buys_nothing() {
        let dear = merit(&[1.2, 1.4, 1.3, 1.2, 1.4], 6.0);
        let winner = |cheap: &[f64]| tied(&[dear.clone(), merit(cheap, 1.0)]);
        assert_eq!(winner(&[1.6, 1.1, 1.3, 1.5, 1.2]), [1]);
        // Worse on every take, however unevenly; and far worse on all but one.
        assert_eq!(winner(&[1.3, 1.5, 1.4, 1.3, 90.0]), [0]);
        assert_eq!(winner(&[1.2, 9.0, 9.0, 9.0, 9.0]), [0]);
    }

    #[test]
    fn one_within_the_limits_beats_any_other_and_else_those_that_miss_by_about_as_much_take_part() {
        let missing = |miss: f64, cost: f64| Merit { miss, ..merit(&[0.5], cost) };
        assert_eq!(order(&[missing(0.01, 1.0), merit(&[9.0], 9.0)]), [1, 0]);
        assert_eq!(order(&[missing(1.0, 5.0), missing(1.05, 3.0), missing(1.2, 1.0)]), [1, 0, 2]);
    }

    #[test]
    fn faults_tie_where_their_difference_cannot_be_seen() {
        let count = |faults: [f64; 3]| leaders(&faults.map(Some)).len();
        assert_eq!([[0.001, 0.99, 1.01], [0.9, 1.1, 1.2], [3.0, 3.9, 4.1]].map(count), [2, 1, 2]);
    }
}
