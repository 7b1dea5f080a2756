//! Numbers and lists as people read them.

pub use trailbench_harness::words::figure;
pub(crate) use trailbench_harness::words::{floored, listed};

pub(crate) fn if_ranked(value: &Option<f64>) -> String {
    value.map_or("not ranked".to_owned(), figure)
}

pub(crate) fn verdict(trial: &trailbench_harness::Trial) -> &'static str {
    if trial.holds { "holds" } else { "fails" }
}

/// A user's text without the control characters that would steer a terminal or break XML.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}
