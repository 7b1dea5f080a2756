//! Keeps the frames that criterion times, since it has no stable file of its results.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};
use trailbench_harness::Timing;

use crate::SAMPLES;

/// Nanoseconds for a whole fleet's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameTimes {
    /// Of the samples' means. With ten samples, its interval holds the true median 98 times in 100.
    pub timing: Timing,
    /// Over all frames of those samples.
    pub mean: f64,
    pub slowest: f64,
}

/// The keys of `bench.json`.
impl Serialize for FrameTimes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Timing { median, low, high, .. } = self.timing;
        serializer.collect_map([
            ("ns_per_frame", median),
            ("low", low),
            ("high", high),
            ("mean", self.mean),
            ("slowest", self.slowest),
        ])
    }
}

pub(crate) struct Stopwatch {
    /// What reading the clock itself takes, which matters for a single trail.
    overhead: Duration,
    /// The mean and the slowest frame of each, warming up included.
    samples: Vec<[f64; 2]>,
}

impl Stopwatch {
    pub(crate) fn new() -> Self {
        let overhead = (0..1000).map(|_| Instant::now().elapsed()).min().unwrap_or_default();
        Self { overhead, samples: Vec::new() }
    }

    /// Takes a sample of these frames, and returns their sum.
    pub(crate) fn sample(&mut self, frames: impl Iterator<Item = Duration>) -> Duration {
        let mut count = 0.0;
        let mut sum = Duration::ZERO;
        let mut slowest = Duration::ZERO;
        for frame in frames.map(|frame| frame.saturating_sub(self.overhead)) {
            count += 1.0;
            sum += frame;
            slowest = slowest.max(frame);
        }
        self.samples.push([sum.as_nanos() as f64 / count, slowest.as_nanos() as f64]);
        sum
    }

    /// From the last samples; `None` if criterion only tried the benchmark.
    pub(crate) fn times(&self) -> Option<FrameTimes> {
        let samples: &[[f64; 2]; SAMPLES] = self.samples.last_chunk()?;
        let means = samples.map(|[mean, _]| mean);
        Some(FrameTimes {
            timing: Timing::of_samples(&means)?,
            mean: means.iter().sum::<f64>() / SAMPLES as f64,
            slowest: samples.iter().map(|[_, slowest]| *slowest).fold(0.0, f64::max),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timing_leaves_out_the_warming_and_the_clock() {
        let mut stopwatch = Stopwatch { overhead: Duration::from_nanos(5), samples: Vec::new() };
        for mean in [9000, 100, 90, 80, 70, 60, 50, 40, 30, 20, 10] {
            assert_eq!(stopwatch.times().is_some(), mean == 10);
            stopwatch.sample([mean + 4, mean + 6].map(Duration::from_nanos).into_iter());
        }
        let FrameTimes { timing, mean, slowest } = stopwatch.times().unwrap();
        assert_eq!([timing.low, timing.median, timing.high, mean, slowest], [20.0, 55.0, 90.0, 55.0, 101.0]);
    }
}
