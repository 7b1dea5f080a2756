//! The fleet scene's timings, steadied over the last few frames.

use std::collections::VecDeque;
use std::time::Duration;

use trailbench_harness::internal::median;

use crate::model::{Shape, Stage};

const FRAMES: usize = 15;

/// The latest readings of one timing.
#[derive(Default)]
pub(crate) struct Recent(VecDeque<Duration>);

impl Recent {
    pub(crate) fn add(&mut self, reading: Duration) {
        self.0.truncate(FRAMES - 1);
        self.0.push_front(reading);
    }

    pub(crate) fn median(&self) -> Option<Duration> {
        median(self.0.iter().map(Duration::as_secs_f64)).map(Duration::from_secs_f64)
    }
}

#[derive(Default)]
pub(crate) struct FleetMeter {
    subject: (u64, Shape),
    /// From one frame on the screen to the next.
    pub frame: Recent,
    pub update: Recent,
    /// Building the mesh, or streaming.
    pub build: Recent,
    pub gpu: Recent,
}

impl FleetMeter {
    /// Forgets its readings if they are of another fleet or shape.
    pub(crate) fn watch(&mut self, stage: &Stage, shape: Shape) {
        if self.subject != (stage.version, shape) {
            *self = Self { subject: (stage.version, shape), ..Self::default() };
        }
    }
}
