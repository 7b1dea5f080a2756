//! The two figures that decide, against each other: what each algorithm offers for its time.

use itertools::Itertools;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::Failure;
use trailbench_harness::{Answer, Candidate, Concern, Interval};

use super::axis::Axis;
use super::draw::{Chart, Frame, Lines, Mark, Marks};
use super::look::Look;
use super::setups::{FAULT_FLOOR, FAULT_LABEL, THRESHOLD_NOTE, TIME_LABEL};

/// A time limit further than this many times past the slowest point is left off the chart.
const LIMIT_IN_SIGHT: f64 = 3.0;

fn place(own: &Candidate) -> Option<(f64, f64)> {
    // A stored recommendation may have no severity.
    let worst_fault = own.most_visible.as_ref()?.times_threshold;
    Some((own.ns?, own.severity.unwrap_or(worst_fault)))
}

/// `None` if the first candidate has no place on it.
pub(crate) fn pareto_chart(answer: &Answer, registry: &Registry) -> Result<Option<Chart>, Failure> {
    let first = &answer.candidates[0];
    if place(first).is_none() {
        return Ok(None);
    }
    let line = |best: &Candidate| {
        let is_alone =
            answer.candidates.iter().filter(|other| other.algorithm == best.algorithm).count() == 1;
        let is_own = |other: &&Candidate| {
            other.algorithm == best.algorithm && (is_alone || other.contender == best.contender)
        };
        // The best may be off the front.
        let front = answer.fronts.iter().filter(is_own).chain([best]);
        let point = |own: &Candidate| {
            place(own).map(|(time, fault)| {
                (time, Mark { figure: Interval::exact(fault), is_ranked: own.breaches.is_empty() })
            })
        };
        let points = front.filter_map(point).sorted_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by(|a, b| a.0 == b.0).map(Some).collect_vec()
    };
    let series: Vec<_> = answer.candidates.iter().map(line).collect();
    let points = || series.iter().flatten().flatten();
    let limit = first.figure(Concern::Time).and_then(|time| time.limit);
    let limit = limit.map(|limit| limit / Concern::Time.for_fleet(1.0, answer.trails));
    let limit =
        limit.filter(|limit| *limit > 0.0 && points().any(|(time, _)| *limit < LIMIT_IN_SIGHT * time));
    let role = match (&answer.choice, &answer.switch) {
        (None, _) => "nearest",
        (_, Some(switch)) if !switch.is_advised() => "best",
        _ => "choice",
    };
    let ringed = [(Some(first), role), (answer.runner_up.as_ref(), "runner-up")];
    let rings: Vec<((f64, f64), &str)> =
        ringed.into_iter().filter_map(|(own, name)| Some((place(own?)?, name))).collect();
    // The names of the rings stand above and below them.
    let named = rings.iter().flat_map(|((_, y), _)| [y / 2.0, y * 1.5]);
    let faults = points().map(|(_, mark)| mark.figure.value).chain([0.9, 1.1]).chain(named);
    let y = (Axis::log(faults, Some(FAULT_FLOOR)), FAULT_LABEL.to_owned());
    let x = (Axis::log(points().map(|(time, _)| *time).chain(limit), None), TIME_LABEL.to_owned());
    let notes =
        std::iter::once(THRESHOLD_NOTE).chain(limit.map(|_| "Upright line: the limit on time.")).collect();
    let frame = Frame {
        name: "pareto".to_owned(),
        title: "Severity against time".to_owned(),
        subtitle: "Each line is what one algorithm offers".to_owned(),
        legend: answer.candidates.iter().map(|own| Look::labelled(own, answer, registry)).collect(),
    };
    frame.lines(Lines { x, y, series }, &Marks { rings, rule: limit, level: Some(1.0), notes }).map(Some)
}
