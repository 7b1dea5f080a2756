//! A recommendation's chart: what each algorithm offers for a frame's time.

use trailbench_algorithms::Registry;
use trailbench_harness::internal::{Failure, Interval};
use trailbench_harness::{Candidate, Concern, Recommendation};

use super::Chart;
use super::axis::Axis;
use super::draw::{Frame, Lines, Mark};
use super::look::Look;

/// A time limit further than this many times past the slowest point is left off the chart.
const LIMIT_IN_SIGHT: f64 = 3.0;

pub(crate) fn pareto_chart(
    answer: &Recommendation,
    game: &str,
    registry: &Registry,
) -> Result<Chart, Failure> {
    let time = |candidate: &Candidate| candidate.figure(Concern::Time).map_or(f64::NAN, |time| time.value);
    let point = |candidate: &Candidate| {
        let [low, value, high] = candidate.quality;
        Some((
            time(candidate),
            Mark { figure: Interval { value, low, high }, is_ranked: candidate.breaches.is_empty() },
        ))
    };
    let mut legend = Vec::new();
    let mut series = Vec::new();
    for (algorithm, name) in registry.algorithms().iter().map(|known| known.description().name).enumerate() {
        let Some(best) = answer.candidates.iter().find(|best| best.algorithm == name) else { continue };
        let front: Vec<&Candidate> = answer.fronts.iter().filter(|other| other.algorithm == name).collect();
        let mut points: Vec<_> = front.iter().map(|candidate| point(candidate)).collect();
        // The best by all priorities may be off the front of these two.
        if front.iter().all(|other| other.settings != best.settings) {
            points.extend([None, point(best)]);
        }
        legend.push((name.to_owned(), Look { algorithm, variant: 0 }));
        series.push(points);
    }
    let first = &answer.candidates[0];
    let points = || series.iter().flatten().flatten();
    let limit = first.figure(Concern::Time).and_then(|time| time.limit);
    let limit =
        limit.filter(|limit| *limit > 0.0 && points().any(|(time, _)| *limit < LIMIT_IN_SIGHT * time));
    let role = if answer.choice.is_some() { "choice" } else { "nearest" };
    let ring = format!("Ring: the {role}. Bars: 95% intervals against it.");
    let notes = [
        Some(&*ring),
        points().any(|(_, mark)| !mark.is_ranked).then_some("Hollow: breaks a limit."),
        limit.map(|_| "Dotted: the limit on time."),
    ];
    let lines = Lines {
        x: (
            Axis::log(points().map(|(time, _)| *time).chain(limit), None),
            "ms a frame, lower is better".to_owned(),
        ),
        y: (
            Axis::log(points().map(|(_, mark)| mark.figure.value), None),
            format!("faults ÷ the {role}'s, lower is better"),
        ),
        series,
        is_sparse: true,
    };
    let frame = Frame {
        name: "pareto".to_owned(),
        title: format!("Quality against time: {game}"),
        subtitle: format!(
            "{} trail{}, on motion that nothing was tuned on",
            answer.trails,
            if answer.trails == 1 { "" } else { "s" }
        ),
        legend,
    };
    frame.marked_lines(&lines, (time(first), 1.0), limit, &notes.into_iter().flatten().collect::<Vec<_>>())
}
