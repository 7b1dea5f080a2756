//! What a tape decides about its replays, besides the motion.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use trailbench_algorithms::Settings;

use super::{CameraPath, Carry, Clock, OwnTime, Pacing, SAME_TIME, Tape};
use crate::support::{Error, limits};

/// Frame rates that differ by less than this fraction count as one.
const SAME_RATE: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    /// These stand where a replay's own are not given.
    pub settings: Settings,
    /// From the tape's origin.
    pub camera: Option<DVec3>,
    /// Whether a recording's ribbons face that camera, so that no view can move it.
    pub is_camera_recorded: bool,
    /// A game's own camera, which takes the place of the fixed one.
    pub camera_path: Option<CameraPath>,
    pub recorded: Option<Recorded>,
    /// The largest of the joint or the node that it follows.
    pub scale: Option<DMat3>,
    pub own_time: Option<OwnTime>,
}

/// The frames of a recording, which every algorithm on its tape then gets too.
#[derive(Clone, Debug)]
pub(crate) struct Recorded {
    /// At least one.
    pub times: Arc<[f64]>,
    pub fps: f64,
    pub scored_from: f64,
}

pub(crate) fn is_same_rate(first: f64, second: f64) -> bool {
    (first / second - 1.0).abs() < SAME_RATE
}

impl Tape {
    /// How many frames the tape has at an even pace, unless that is past the limit.
    pub(crate) fn frame_count(&self, clock: Clock) -> Result<f64, Error> {
        let frames = (self.duration() * clock.fps).floor() + 1.0;
        if frames > limits::FRAMES_PER_REPLAY {
            let fps = clock.fps;
            let limit = limits::FRAMES_PER_REPLAY;
            let cause = format!("at {fps} fps the tape has {frames} frames, over the limit of {limit}");
            return Err(Error::new(cause).in_file(&self.name));
        }
        Ok(frames)
    }

    /// The time of every frame. Those of a recording stand in for even ones at its rate.
    pub(crate) fn frame_times(&self, clock: Clock) -> impl Iterator<Item = f64> {
        let recorded = self.stage.recorded.as_ref();
        let end = recorded.map_or(self.duration(), |recorded| recorded.times[recorded.times.len() - 1]);
        let stands_in =
            |recorded: &&Recorded| clock.pacing == Pacing::Steady && is_same_rate(recorded.fps, clock.fps);
        let given = recorded.filter(stands_in).map_or(&[][..], |recorded| &recorded.times);
        let end = given.first().map_or(end + SAME_TIME, |first| first - 0.5 / clock.fps);
        let own = |time: f64| self.stage.own_time.as_ref().map_or(time, |own| own.at(time));
        clock.times().map(own).take_while(move |time| *time <= end).chain(given.iter().copied())
    }

    /// Whether a frame counts. Beside a recording, only those do that count for it.
    pub(crate) fn is_scored_at(&self, time: f64) -> bool {
        self.stage.recorded.as_ref().is_none_or(|recorded| time >= recorded.scored_from)
    }

    /// The tape as algorithms meet it when it is not moved to the origin, but lies round `place`.
    pub(crate) fn placed_at(&self, place: DVec3) -> Self {
        let moved = |carry: &Carry| Carry { all: carry.all + place, shifts: carry.shifts + place };
        Self {
            origin: self.origin - place,
            carries: Arc::new(self.carries.iter().map(moved).collect()),
            ..self.clone()
        }
    }
}
