//! Who handles which hard motion, in words.

use trailbench_harness::internal::{figure, listed};
use trailbench_harness::{Attempt, HardFigure, HardMotion};

/// The figures that a cell of the table shows: those past their limit, and those only reported.
pub(crate) fn remarks(attempt: &Attempt) -> Vec<String> {
    let shown = attempt.figures.iter().filter(|figure| figure.limit.is_none() || !figure.is_within());
    shown.map(|HardFigure { name, value, .. }| format!("{name}: {}", count_or_figure(*value))).collect()
}

/// What a row of the table holds every contender to.
pub(crate) fn limits(motion: &HardMotion) -> String {
    let figures = motion.attempts.iter().take(1).flat_map(|attempt| &attempt.figures);
    let limits = figures.filter_map(|figure| Some(format!("{}: at most {}", figure.name, figure.limit?)));
    limits.collect::<Vec<_>>().join("; ")
}

fn count_or_figure(value: Option<f64>) -> String {
    value
        .filter(|value| value.fract() == 0.0 && *value < 1e6)
        .map_or_else(|| figure(value), |count| count.to_string())
}

/// For each contender, its label and how many it handles.
pub(crate) fn tally(motions: &[HardMotion]) -> Vec<(&str, usize)> {
    let attempts = motions.iter().take(1).flat_map(|motion| &motion.attempts).enumerate();
    let handled = |who: usize| motions.iter().filter(|motion| motion.attempts[who].handled).count();
    attempts.map(|(who, attempt)| (attempt.contender.as_str(), handled(who))).collect()
}

pub(crate) fn finding(motions: &[HardMotion]) -> Option<String> {
    let tally = tally(motions);
    let counts = || tally.iter().map(|(_, count)| *count);
    let with = |count: usize| {
        listed(&tally.iter().filter(|(_, own)| *own == count).map(|(who, _)| *who).collect::<Vec<_>>())
    };
    let max = counts().max()?;
    let min = counts().min()?;
    let all = motions.len();
    let last = if min < max { format!(", and the fewest, {min}, by {}", with(min)) } else { String::new() };
    Some(format!(
        "Of {all} conditions that break trails in games, the most handled is {max}, by {}{last}.",
        with(max)
    ))
}
