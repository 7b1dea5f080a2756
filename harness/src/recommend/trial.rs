//! One algorithm with one choice of settings, and what it measures on some takes.

use std::convert::Infallible;

use rayon::prelude::*;
use trailbench_algorithms::{Algorithm, Settings};

use super::takes::{Take, Takes};
use super::{Concern, Profile};
use crate::cost::Meter;
use crate::metrics::Scorer;
use crate::{Clock, Cost, Error, Metric, Metrics, Replay, Tape, Timing};

#[derive(Clone)]
pub(super) struct Setup {
    /// Its place among the profile's.
    pub algorithm: usize,
    /// Those that were tuned, where they are not the default.
    pub settings: Settings,
}

pub(super) struct Trial {
    pub setup: Setup,
    /// For each motion, one for each frame rate.
    pub cases: Vec<Vec<Case>>,
}

/// One motion at one frame rate.
pub(super) struct Case {
    pub takes: Vec<(Metrics, Cost)>,
    pub timing: Timing,
}

impl Case {
    /// For each take; `None` where it cannot be measured.
    pub(super) fn values(&self, concern: Concern, trails: usize) -> impl Iterator<Item = Option<f64>> {
        self.takes.iter().map(move |(metrics, cost)| match concern {
            Concern::Time => Some(self.timing.median * 1e-6 * trails as f64),
            Concern::Bytes => Some((cost.state_bytes * trails) as f64),
            Concern::Upload => Some(cost.upload_bytes * trails as f64),
            Concern::Quality(metric) => metrics.get(metric),
        })
    }

    pub(super) fn metrics(&self) -> Metrics {
        mean_metrics(self.takes.iter().map(|(metrics, _)| metrics))
    }
}

/// Geometric over the floor, or plain for a metric with none, of those that were measured.
pub(super) fn mean_metrics<'a>(all: impl Iterator<Item = &'a Metrics> + Clone) -> Metrics {
    Metrics::from_fn(|metric: Metric| {
        let values = all.clone().filter_map(|metrics| metrics.get(metric));
        match metric.floor() {
            Some(floor) => mean(values.map(|value| value.max(floor).ln())).map(f64::exp),
            None => mean(values),
        }
    })
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl Profile {
    pub(super) fn replay<'a>(
        &self,
        tape: &'a Tape,
        algorithm: &Algorithm,
        settings: &Settings,
        fps: f64,
        seed: u64,
    ) -> Result<Replay<'a>, Error> {
        Replay::new(tape, algorithm, settings, Clock::new(fps, self.pacing, seed)?)
    }

    /// The part of the look that bears on the algorithm, and what was tuned.
    pub(super) fn settings_of(&self, setup: &Setup) -> Settings {
        let mut settings = self.look.clone();
        for other in self.algorithms.iter().flat_map(|algorithm| algorithm.description().settings) {
            if !self.algorithms[setup.algorithm].description().settings.contains(other) {
                settings.unset(other);
            }
        }
        settings.overlay(&setup.settings);
        settings
    }

    /// Everything but time, in parallel.
    pub(super) fn measure(
        &self,
        setups: Vec<Setup>,
        takes: &Takes,
        done: impl Fn() + Sync,
    ) -> Result<Vec<Trial>, Error> {
        let trial = |setup: Setup| {
            let (algorithm, settings) = (&self.algorithms[setup.algorithm], self.settings_of(&setup));
            let case = |takes: &[Take], fps: f64| {
                let replays = takes
                    .par_iter()
                    .map(|take| self.replay(&take.tape, algorithm, &settings, fps, take.seed));
                let takes = replays.map(|replay| Ok(measure(&replay?))).collect::<Result<_, Error>>()?;
                Ok(Case { takes, timing: Timing::default() })
            };
            let cases = takes.iter().map(|takes| self.fps.iter().map(|fps| case(takes, *fps)).collect());
            let cases = cases.collect::<Result<_, Error>>()?;
            done();
            Ok(Trial { setup, cases })
        };
        setups.into_par_iter().with_max_len(1).map(trial).collect()
    }

    /// Times all afresh, in turns and with nothing beside them, on each motion's first take.
    pub(super) fn time(&self, trials: &mut [Trial], takes: &Takes, trails: usize) -> Result<(), Error> {
        for (motion, take) in takes.iter().map(|takes| &takes[0]).enumerate() {
            for (rate, fps) in self.fps.iter().enumerate() {
                let replay = |Trial { setup, .. }: &Trial| {
                    self.replay(
                        &take.tape,
                        &self.algorithms[setup.algorithm],
                        &self.settings_of(setup),
                        *fps,
                        take.seed,
                    )
                };
                let replays: Vec<Replay> = trials.iter().map(replay).collect::<Result<_, _>>()?;
                for (trial, timing) in trials.iter_mut().zip(Replay::time_fleets(&replays, trails)) {
                    trial.cases[motion][rate].timing = timing;
                }
            }
        }
        Ok(())
    }
}

fn measure(replay: &Replay) -> (Metrics, Cost) {
    let ideal = replay.ideal();
    let (mut scorer, mut meter) = (Scorer::new(&ideal), Meter::new(&ideal));
    let Ok(()) = replay.play(|frame, fleet, triangles| -> Result<(), Infallible> {
        scorer.add(frame.moment.time, triangles);
        meter.add(&frame.moment, triangles, &ideal);
        meter.add_state(fleet);
        Ok(())
    });
    (scorer.finish(), meter.finish())
}
