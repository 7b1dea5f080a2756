//! Keeps the frames that criterion times, since it has no stable file of its results.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};
use serde_json::json;
use trailbench_harness::Timing;

/// Nanoseconds for a whole fleet's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameTimes {
    /// Of the samples' means. With ten samples, its interval holds the true median 98 times in 100.
    pub timing: Timing,
    /// Over all frames of those samples.
    pub mean: f64,
    pub slowest: f64,
    pub samples: usize,
}

/// The keys of `bench.json`.
impl Serialize for FrameTimes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Timing { median, low, high, .. } = self.timing;
        serializer.collect_map([
            ("ns_per_frame", json!(median)),
            ("low", json!(low)),
            ("high", json!(high)),
            ("mean", json!(self.mean)),
            ("slowest", json!(self.slowest)),
            ("samples", json!(self.samples)),
        ])
    }
}

pub(crate) struct Stopwatch {
    /// What reading the clock itself takes, which matters for a single trail.
    overhead: Duration,
    /// Warming up included.
    samples: Vec<Sample>,
}

struct Sample {
    frames: u32,
    mean: f64,
    slowest: f64,
}

impl Stopwatch {
    pub(crate) fn new() -> Self {
        let overhead = (0..1000).map(|_| Instant::now().elapsed()).min().unwrap_or_default();
        Self { overhead, samples: Vec::new() }
    }

    /// Takes a sample of these frames, and returns their sum.
    pub(crate) fn sample(&mut self, frames: impl Iterator<Item = Duration>) -> Duration {
        let mut count = 0;
        let mut sum = Duration::ZERO;
        let mut slowest = Duration::ZERO;
        for frame in frames.map(|frame| frame.saturating_sub(self.overhead)) {
            count += 1;
            sum += frame;
            slowest = slowest.max(frame);
        }
        let mean = sum.as_nanos() as f64 / f64::from(count);
        self.samples.push(Sample { frames: count, mean, slowest: slowest.as_nanos() as f64 });
        sum
    }

    /// From criterion's samples; `None` if it only tried the benchmark.
    ///
    /// It warms up on ever more frames, and then takes samples of one length. Under `--quick` it stops
    /// as soon as the last two agree.
    pub(crate) fn times(&self) -> Option<FrameTimes> {
        let alike = self.samples.chunk_by(|a, b| a.frames == b.frames).last()?.len();
        let samples = &self.samples[self.samples.len().checked_sub(alike.max(2))?..];
        let means: Vec<f64> = samples.iter().map(|sample| sample.mean).collect();
        let timing = Timing::of_samples(&means.repeat(if means.len() == 2 { 2 } else { 1 }))?;
        Some(FrameTimes {
            timing,
            mean: means.iter().sum::<f64>() / means.len() as f64,
            slowest: samples.iter().map(|sample| sample.slowest).fold(0.0, f64::max),
            samples: samples.len(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample's count of frames, and their time without the clock's.
    fn figures(samples: impl IntoIterator<Item = (usize, u64)>) -> Option<([f64; 5], usize)> {
        let mut stopwatch = Stopwatch { overhead: Duration::from_nanos(5), samples: Vec::new() };
        for (frames, nanos) in samples {
            stopwatch.sample(std::iter::repeat_n(Duration::from_nanos(nanos + 5), frames));
        }
        let FrameTimes { timing, mean, slowest, samples } = stopwatch.times()?;
        Some(([timing.low, timing.median, timing.high, mean, slowest], samples))
    }

    #[test]
    fn a_timing_takes_every_sample_and_leaves_out_the_warming_and_the_clock() {
        let warming = [(1, 9000), (2, 8000), (4, 7000)];
        let after_warming =
            |count: u64| figures(warming.into_iter().chain((1..=count).map(|step| (3, 10 * step))));
        assert_eq!(after_warming(10), Some(([20.0, 55.0, 90.0, 55.0, 100.0], 10)));
        assert_eq!(after_warming(25), Some(([20.0, 130.0, 240.0, 130.0, 250.0], 25)));
    }

    #[test]
    fn a_quick_run_has_its_last_two_samples_and_a_test_run_no_timing() {
        assert_eq!(figures([(1, 9000), (2, 30), (4, 10)]), Some(([10.0, 20.0, 30.0, 20.0, 30.0], 2)));
        assert_eq!(figures([(1, 9000)]), None);
    }
}
