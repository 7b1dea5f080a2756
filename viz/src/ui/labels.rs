//! Numbers and names as the panels show them.

use std::time::Duration;

use clap::ValueEnum;
use trailbench_harness::internal::floored;

/// What cannot be measured, or is not known yet.
pub(super) const MISSING: &str = "–";

/// The report's figure, with a dash for one that is missing.
pub(super) fn figure(value: Option<f64>, floor: Option<f64>) -> String {
    value.map_or(MISSING.to_owned(), |value| floored(Some(value), floor))
}

pub(super) fn bytes(count: usize) -> String {
    match count {
        ..1000 => format!("{count} B"),
        1000..999_500 => format!("{} kB", figure(Some(count as f64 / 1e3), None)),
        _ => format!("{} MB", figure(Some(count as f64 / 1e6), None)),
    }
}

pub(super) fn milliseconds(time: Option<Duration>) -> String {
    time.map_or(MISSING.to_owned(), |time| format!("{} ms", figure(Some(time.as_secs_f64() * 1e3), None)))
}

/// A choice's name on the command line, and its line of help there.
pub(super) fn name_and_help(choice: &impl ValueEnum) -> (String, Option<String>) {
    choice
        .to_possible_value()
        .map(|value| (value.get_name().to_owned(), value.get_help().map(ToString::to_string)))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits_and_a_floor() {
        let shown = [0.004, 0.012345, 9.996, 1234.0].map(|value| figure(Some(value), Some(0.01)));
        assert_eq!(shown, ["≤0.01", "0.0123", "10.0", "1,230"]);
        assert_eq!([999, 1000, 999_499, 999_500].map(bytes), ["999 B", "1.00 kB", "999 kB", "1.00 MB"]);
    }
}
