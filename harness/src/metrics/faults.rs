//! From each frame's worst place to a run's figure: the 95th percentile over its worst second, or a briefer fault
//! that is more visible than that, as the size of a lasting one that is as visible.

use std::collections::VecDeque;

use glam::DVec3;
use itertools::Itertools;

use super::{Metric, Metrics, Sight, WorstMoment};

const WINDOW: f64 = 1.0;
/// The fraction of a second's frames that may be worse than the figure.
const IGNORED: f64 = 0.05;
/// Logs round their times to the microsecond.
const SAME_TIME: f64 = 1e-5;

/// A fault's size in pixels, and where it is in widths.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub size: f64,
    pub position: DVec3,
}

impl Sighting {
    /// Nothing that is larger than `size` was found.
    pub(super) fn at_most(size: f64) -> Self {
        Self { size, position: DVec3::NAN }
    }

    pub(super) fn offer(&mut self, size: f64, position: DVec3) {
        if size > self.size {
            *self = Self { size, position };
        }
    }
}

#[derive(Clone, Default)]
struct Tally {
    in_frame: Option<Sighting>,
    figure: Option<f64>,
    /// The times and sizes of the last second's frames that are worse than the figure.
    worse: VecDeque<(f64, f64)>,
    /// The same of the whole run.
    flashes: Vec<(f64, f64)>,
    peak: Option<(f64, Sighting)>,
}

#[derive(Default)]
pub(super) struct Faults {
    tallies: [Tally; Metric::FAULTS.len()],
    /// Of the last second's frames.
    times: VecDeque<f64>,
}

impl Faults {
    /// A size that this frame must beat to change anything. A search may skip whatever is smaller.
    pub(super) fn to_beat(&self, fault: Metric) -> f64 {
        self.tallies[fault.place_in_faults()].figure.unwrap_or(0.0)
    }

    #[inline]
    pub(super) fn note(&mut self, fault: Metric, Sighting { size, position }: Sighting) {
        self.tallies[fault.place_in_faults()]
            .in_frame
            .get_or_insert(Sighting::at_most(0.0))
            .offer(size, position);
    }

    /// The same, for the square of a size. Most of a frame's probes then need no root.
    #[inline(always)]
    pub(super) fn note_squared(&mut self, fault: Metric, square: f64, position: DVec3) {
        if self.tallies[fault.place_in_faults()].in_frame.is_none_or(|worst| square > worst.size * worst.size)
        {
            self.note(fault, Sighting { size: square.sqrt(), position });
        }
    }

    /// The same for a size that takes work to find, and that is at most `bound`.
    #[inline(always)]
    pub(super) fn note_if_larger(
        &mut self,
        fault: Metric,
        bound: f64,
        position: DVec3,
        size: impl FnOnce() -> f64,
    ) {
        let to_beat = Sighting::at_most(self.to_beat(fault));
        let worst = self.tallies[fault.place_in_faults()].in_frame.get_or_insert(to_beat);
        if bound > worst.size {
            worst.offer(size(), position);
        }
    }

    pub(super) fn end_frame(&mut self, time: f64) {
        // The frames of a pause show one picture.
        if self.times.back() == Some(&time) {
            return self.tallies.iter_mut().for_each(|tally| tally.in_frame = None);
        }
        let is_old = |then: f64| time - then > WINDOW - SAME_TIME;
        self.times.push_back(time);
        while self.times.len() > 2 && self.times.pop_front_if(|then| is_old(*then)).is_some() {}
        // A short run counts as if idle time made up its second.
        let rate = (self.times.len() - 1) as f64 / (time - self.times[0]);
        let ignored = if rate.is_finite() { (IGNORED * WINDOW * rate + 0.01) as usize } else { usize::MAX };
        for tally in &mut self.tallies {
            let Some(seen) = tally.in_frame.take() else { continue };
            if seen.position.is_finite() && tally.peak.is_none_or(|(_, peak)| seen.size > peak.size) {
                tally.peak = Some((time, seen));
            }
            tally.worse.push_back((time, seen.size));
            tally.worse.retain(|(then, size)| !is_old(*then) && Some(*size) > tally.figure);
            while tally.worse.len() > ignored {
                tally.figure = tally.worse.iter().map(|(_, size)| *size).reduce(f64::min);
                tally.worse.retain(|(_, size)| Some(*size) > tally.figure);
            }
            tally.flashes.extend((Some(seen.size) > tally.figure).then_some((time, seen.size)));
        }
    }

    /// `None` if it was measured in too few frames.
    pub(super) fn figure(&self, fault: Metric, sight: &Sight) -> Option<f64> {
        let Tally { figure, flashes, .. } = &self.tallies[fault.place_in_faults()];
        let lasting = (*figure)?;
        let as_lasting = |(first, &(start, _)): (usize, &(f64, f64))| {
            let second = flashes[first..].iter().take_while(|(time, _)| time - start <= WINDOW - SAME_TIME);
            let sizes = second.map(|(_, size)| *size).sorted_by(|a, b| b.total_cmp(a));
            sizes.zip(1..).map(|(size, frames)| size * sight.discount(fault, frames)).fold(0.0, f64::max)
        };
        let worse = flashes.iter().enumerate().filter(|(_, (_, size))| *size > lasting);
        Some(worse.map(as_lasting).fold(lasting, f64::max))
    }

    /// Each fault's worst frame, the most visible first. `width` is the unit of positions.
    pub(super) fn worst_moments(&self, metrics: &Metrics, width: f64) -> Vec<WorstMoment> {
        let moment = |(&fault, tally): (&Metric, &Tally)| {
            let (time, Sighting { size, position }) = tally.peak?;
            // The figure knows how long it lasts.
            let times_threshold = metrics.times_threshold(fault)?;
            Some(WorstMoment { fault, size, times_threshold, time, position: (position * width).into() })
        };
        let moments = Metric::FAULTS.iter().zip(&self.tallies).rev().filter_map(moment);
        moments.sorted_by(|a, b| b.times_threshold.total_cmp(&a.times_threshold)).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::support::seeded;

    #[test]
    fn a_lasting_figure_is_the_95th_percentile_of_the_worst_second_whatever_idle_time_follows() {
        for (fps, rank) in [(30, 28), (60, 56), (240, 227)] {
            let mut random = seeded::generator(1, "sizes");
            let sizes: Vec<f64> = (0..5 * fps).map(|_| random.random::<f64>().powi(8)).collect();
            let percentile = |second: &[f64]| {
                let mut sorted = second.to_vec();
                sorted.sort_by(f64::total_cmp);
                sorted[rank]
            };
            let expected = sizes.windows(fps).map(percentile).reduce(f64::max);
            let mut faults = Faults::default();
            for (frame, size) in sizes.iter().chain(&[0.0; 2000]).enumerate() {
                faults.note(Metric::FacetPx, Sighting { size: *size, position: DVec3::ZERO });
                faults.end_frame(frame as f64 / fps as f64);
            }
            assert_eq!(
                [Metric::FacetPx, Metric::SpikePx]
                    .map(|fault| faults.tallies[fault.place_in_faults()].figure),
                [expected, None]
            );
        }
    }
}
