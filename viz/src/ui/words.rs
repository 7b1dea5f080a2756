//! Numbers and names as the panels show them.

use std::time::Duration;

use clap::ValueEnum;

/// What cannot be measured, or is not known yet.
pub(super) const MISSING: &str = "–";

/// Three significant digits, or that the value is at or under the least that counts.
pub(super) fn figure(value: Option<f64>, floor: Option<f64>) -> String {
    match (value, floor) {
        (None, _) => MISSING.to_owned(),
        (Some(value), Some(floor)) if value <= floor => format!("≤{floor}"),
        (Some(0.0), _) => "0".to_owned(),
        (Some(value), _) => {
            let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
            format!("{rounded:.*}", (2.0 - rounded.abs().log10().floor()).clamp(0.0, 9.0) as usize)
        }
    }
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
        assert_eq!(shown, ["≤0.01", "0.0123", "10.0", "1230"]);
        assert_eq!([999, 1000, 999_499, 999_500].map(bytes), ["999 B", "1.00 kB", "999 kB", "1.00 MB"]);
    }
}
