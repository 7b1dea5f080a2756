//! Axes with round ticks. A logarithmic one shows its floor, where zero has to be drawn.

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

#[derive(Clone, Debug)]
pub(super) struct Axis {
    is_log: bool,
    /// Values under this are drawn on it.
    floor: Option<f64>,
    ticks: Vec<f64>,
    /// The ends, after taking logarithms.
    span: (f64, f64),
}

impl Axis {
    /// A logarithmic axis that holds `values`.
    pub(super) fn log(values: impl Iterator<Item = f64>, floor: Option<f64>) -> Self {
        let lifted = values.map(|value| value.max(floor.unwrap_or(0.0))).filter(|value| *value > 0.0);
        let (min, max) =
            lifted.minmax().into_option().unwrap_or((floor.unwrap_or(1.0), floor.unwrap_or(1.0)));
        let decades = (max / min).log10();
        let steps: &[f64] = match decades {
            ..0.6 => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
            ..1.8 => &[1.0, 2.0, 5.0],
            _ => &[1.0],
        };
        let powers = min.log10().floor() as i32 - 1..=max.log10().ceil() as i32 + 1;
        let round: Vec<f64> =
            powers.flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power))).collect();
        let first = round.iter().rposition(|tick| *tick <= min * (1.0 + 1e-9)).unwrap_or(0);
        let last = round.iter().position(|tick| *tick >= max * (1.0 - 1e-9)).unwrap_or(first).max(first + 1);
        // An axis that ran on to the next decade could be half empty.
        let top = if last - first > 2 { round[last].min(2.0 * max) } else { round[last] };
        let ticks = round[first..=last].iter().copied().filter(|tick| *tick <= top);
        let ticks = ticks.step_by(1 + (last - first) / 8).collect();
        Self::padded(true, floor, ticks, (round[first].ln(), top.ln()))
    }

    /// A logarithmic axis with ticks at just these values, which must rise.
    pub(super) fn log_at(ticks: Vec<f64>) -> Self {
        let (min, max) = ticks.iter().copied().minmax().into_option().unwrap_or((1.0, 1.0));
        let span = (min.ln(), max.max(1.01 * min).ln());
        // Labels that would touch the one before are left out.
        let mut spaced = ticks;
        spaced.dedup_by(|later, earlier| (*later / *earlier).ln() < 0.09 * (span.1 - span.0));
        Self::padded(true, None, spaced, span)
    }

    /// A linear axis from zero to `max`.
    pub(super) fn from_zero(max: f64) -> Self {
        let power = 10f64.powf((max / 6.0).log10().floor());
        let step = [1.0, 2.0, 5.0].map(|step| step * power).into_iter().find(|step| max / step <= 7.0);
        let step = step.unwrap_or(10.0 * power);
        let ticks = (0..=(max / step + 1e-9) as u32).map(|tick| f64::from(tick) * step).collect();
        Self::padded(false, None, ticks, (0.0, max))
    }

    fn padded(is_log: bool, floor: Option<f64>, ticks: Vec<f64>, (low, high): (f64, f64)) -> Self {
        let padding = 0.04 * (high - low);
        Self { is_log, floor, ticks, span: (low - padding, high + padding) }
    }

    /// Whether the axis has a place for this value; a logarithmic one with no floor has none for 0.
    pub(super) fn holds(&self, value: f64) -> bool {
        !self.is_log || self.floor.is_some() || value > 0.0
    }

    pub(super) fn floor(&self) -> Option<f64> {
        self.floor
    }

    fn label(&self, tick: f64) -> String {
        let tick: f64 = format!("{tick:.5e}").parse().unwrap_or(tick);
        let text =
            if tick == 0.0 || (1e-4..1e6).contains(&tick) { tick.to_string() } else { format!("{tick:e}") };
        if self.floor.is_some_and(|floor| tick <= floor) { format!("≤{text}") } else { text }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let value = value.max(self.floor.unwrap_or(f64::MIN));
        let fraction =
            (if self.is_log { value.ln() } else { value } - self.span.0) / (self.span.1 - self.span.0);
        from + (f64::from(to - from) * fraction.clamp(0.0, 1.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        if self.is_log { self.span.0.exp()..self.span.1.exp() } else { self.span.0..self.span.1 }
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.label(*value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<String> {
        axis.ticks.iter().map(|tick| axis.label(*tick)).collect()
    }

    #[test]
    fn zero_is_drawn_on_a_floor_that_says_so() {
        let axis = Axis::log([0.0, 8.0].into_iter(), Some(0.01));
        assert_eq!(labels(&axis), ["≤0.01", "0.1", "1", "10"]);
        // 1,080 pixels are three decades of 333, and 4% of padding at each end.
        assert_eq!([0.0, 0.01, 0.1, 10.0].map(|value| axis.map(&value, (0, 1080))), [40, 40, 373, 1040]);
    }

    #[test]
    fn an_axis_has_ticks_for_one_value_or_none() {
        assert_eq!(labels(&Axis::log([2.0].into_iter(), None)), ["2", "3"]);
        assert_eq!(labels(&Axis::log(std::iter::empty(), Some(0.01))), ["≤0.01", "0.015"]);
        assert_eq!(labels(&Axis::from_zero(0.8)), ["0", "0.2", "0.4", "0.6", "0.8"]);
    }
}
