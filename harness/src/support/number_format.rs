//! Numbers and lists as people read them.

use std::fmt::Display;

use itertools::Itertools;

/// Three significant digits, with thousands grouped, and `missing` for no value.
pub fn figure(value: impl Into<Option<f64>>) -> String {
    let Some(value) = value.into().filter(|value| !value.is_nan()) else { return "missing".to_owned() };
    if value == 0.0 {
        return "0".to_owned();
    }
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    match rounded.abs().log10().floor() as i32 {
        ..-4 | 9.. => format!("{rounded:.1e}"),
        magnitude @ ..3 => format!("{rounded:.*}", (2 - magnitude) as usize),
        _ => {
            let mut digits = format!("{:.0}", rounded.abs());
            (1..=(digits.len() - 1) / 3).for_each(|group| digits.insert(digits.len() + 1 - 4 * group, ','));
            if value < 0.0 { format!("-{digits}") } else { digits }
        }
    }
}

/// A figure that says so where it is at or under the floor, below which differences do not count.
pub fn floored(value: Option<f64>, floor: Option<f64>) -> String {
    match (value, floor) {
        (Some(value), Some(floor)) if value <= floor * (1.0 + 1e-9) => format!("≤{floor}"),
        _ => figure(value),
    }
}

/// `a, b and c`.
pub fn listed(items: impl IntoIterator<Item: Display>) -> String {
    match &items.into_iter().collect_vec()[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.iter().join(", ")),
        items => items.iter().join(""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits() {
        let values = [0.0, 0.012345, -0.9, 9.996, 999.7, 1_234_567.0, -45_678.0, 2.34e-7];
        assert_eq!(
            values.map(figure),
            ["0", "0.0123", "-0.900", "10.0", "1,000", "1,230,000", "-45,700", "2.3e-7"]
        );
        assert_eq!(
            [None, Some(0.0), Some(0.02)].map(|value| floored(value, Some(0.01))),
            ["missing", "≤0.01", "0.0200"]
        );
    }
}
