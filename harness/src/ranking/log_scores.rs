//! A figure over motions and takes, its mean, and how far that can be trusted.

use super::Interval;
use crate::support::statistics::mean;

/// Student's t for 95%, by degrees of freedom from one. More would only be a little less.
const T_95: [f64; 4] = [12.706, 4.303, 3.182, 2.776];

/// Logarithms, so that means are geometric and differences are ratios.
#[derive(Clone)]
pub(crate) struct LogScores {
    /// For each motion, one for each take.
    pub takes: Vec<Vec<f64>>,
    /// The spread of timings, which the takes do not show.
    pub noise: f64,
}

impl LogScores {
    /// Every motion counts the same.
    pub(crate) fn mean(&self) -> f64 {
        mean(self.takes.iter().filter_map(|takes| mean(takes.iter().copied()))).unwrap_or_default()
    }

    /// Half of the mean's 95% interval, from the motions that have several takes.
    fn margin(&self) -> f64 {
        let squared = |takes: &Vec<f64>| {
            let count = takes.len() as f64;
            let centre = mean(takes.iter().copied())?;
            let t = T_95[takes.len().checked_sub(2)?.min(T_95.len() - 1)];
            Some(
                t * t * takes.iter().map(|take| (take - centre).powi(2)).sum::<f64>() / (count - 1.0) / count,
            )
        };
        let of_takes = self.takes.iter().filter_map(squared).sum::<f64>().sqrt() / self.takes.len() as f64;
        of_takes.hypot(self.noise)
    }

    /// The mean, with its 95% interval.
    pub(crate) fn interval(&self) -> Interval {
        let value = self.mean();
        let margin = self.margin();
        Interval { value, low: value - margin, high: value + margin }
    }

    pub(crate) fn times(mut self, factor: f64) -> Self {
        self.takes.iter_mut().flatten().for_each(|take| *take *= factor);
        Self { noise: self.noise * factor.abs(), ..self }
    }

    /// Take by take, so that a difference is free of how hard each take is.
    pub(crate) fn plus(mut self, other: &Self) -> Self {
        self.takes
            .iter_mut()
            .flatten()
            .zip(other.takes.iter().flatten())
            .for_each(|(own, other)| *own += other);
        Self { noise: self.noise.hypot(other.noise), ..self }
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        other.clone().times(-1.0).plus(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log_scores(takes: &[&[f64]]) -> LogScores {
        LogScores { takes: takes.iter().map(|takes| takes.to_vec()).collect(), noise: 0.0 }
    }

    #[test]
    fn the_interval_is_students() {
        // The standard error of 1 to 5 is √(2.5 / 5). A second motion, with one take, halves it.
        let one = log_scores(&[&[1.0, 2.0, 3.0, 4.0, 5.0]]);
        assert!(one.mean() == 3.0 && (one.margin() - 2.776 * 0.5_f64.sqrt()).abs() < 1e-12);
        let two = log_scores(&[&[1.0, 2.0, 3.0, 4.0, 5.0], &[9.0]]);
        assert!(two.mean() == 6.0 && (two.margin() - one.margin() / 2.0).abs() < 1e-12);
    }

    #[test]
    fn a_steady_lead_is_certain_however_much_the_takes_differ() {
        let lead = log_scores(&[&[1.5, 20.5, -3.5]]).minus(&log_scores(&[&[1.0, 20.0, -4.0]]));
        assert_eq!((lead.mean(), lead.margin()), (0.5, 0.0));
    }
}
