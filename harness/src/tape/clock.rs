//! When frames happen.

use std::str::FromStr;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

use crate::support::{Error, limits, seeded};

/// When the hard thing happens: after the trail has grown, and on a frame at the usual rates.
pub(crate) const EVENT_TIME: f64 = 2.0;
/// The most that a jittered frame is early or late, in frames.
const JITTER: f64 = 0.25;
/// The chance, after each frame, that the next one to three are dropped.
const DROP_CHANCE: f64 = 0.05;
/// Pauses and hitches come again after this many seconds.
const CYCLE: f64 = 12.0;
const PAUSED_FRAMES: usize = 30;
/// When in a cycle each hitch starts, and how long it lasts.
pub(crate) const HITCHES: [(f64, f64); 2] = [(EVENT_TIME, 0.5), (4.0, 5.0)];

/// How evenly frames arrive.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Pacing {
    /// Even frames: frame k is at `k / fps`. Input may call it `even` or `steady`.
    #[default]
    #[serde(alias = "even")]
    Steady,
    /// Each frame is up to a quarter of a frame early or late.
    Jittered,
    /// After one frame in twenty, the next one to three are lost.
    Dropped,
    /// At 2 s, and every 12 s after, there are 30 frames in which no time passes.
    Pause,
    /// A frame of 0.5 s starts at 2 s and one of 5 s at 4 s, and so on every 12 s.
    Hitch,
}

impl Pacing {
    /// Every pacing.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// The name for people to read. It differs from [`name`](Self::name) only in being `even` for
    /// `steady`, which is also the name of an algorithm.
    pub const fn label(self) -> &'static str {
        if matches!(self, Self::Steady) { "even" } else { self.name() }
    }

    /// The name in the files that Trailbench writes.
    pub const fn name(self) -> &'static str {
        <Self as VariantNames>::VARIANTS[self as usize]
    }
}

impl FromStr for Pacing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named =
            |own: &&Self| [own.label(), own.name()].iter().any(|own| own.eq_ignore_ascii_case(name));
        let unknown = || Error::unknown("pacing", name, Self::ALL.iter().map(|pacing| pacing.label()));
        Self::ALL.iter().find(is_named).copied().ok_or_else(unknown)
    }
}

/// A frame rate and its pacing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub(crate) fps: f64,
    pub(crate) pacing: Pacing,
    seed: u64,
}

impl Clock {
    /// A clock of 1 to 2,000 frames a second. The seed decides any unevenness.
    pub fn new(fps: f64, pacing: Pacing, seed: u64) -> Result<Self, Error> {
        if !limits::FPS.contains(&fps) {
            let (low, high) = limits::FPS.into_inner();
            return Err(error!("`fps` must be a number from {low} to {high}, not `{fps}`"));
        }
        Ok(Self { fps, pacing, seed })
    }

    /// The time of every frame, from 0 on.
    pub(crate) fn times(self) -> impl Iterator<Item = f64> {
        let Self { fps, pacing, seed } = self;
        let mut rng = seeded::generator(seed, pacing.name());
        let mut frame = 0.0;
        let mut paused_for = 0;
        let later = std::iter::repeat_with(move || {
            let is_at = |time: f64| frame % (CYCLE * fps).round() == (time * fps).round();
            let hitch = HITCHES.iter().find(|(start, _)| pacing == Pacing::Hitch && is_at(*start));
            let pauses = pacing == Pacing::Pause && is_at(EVENT_TIME) && paused_for < PAUSED_FRAMES;
            paused_for = if pauses { paused_for + 1 } else { 0 };
            frame += hitch.map_or(if pauses { 0.0 } else { 1.0 }, |(_, length)| (length * fps).ceil());
            if pacing == Pacing::Dropped && rng.random_bool(DROP_CHANCE) {
                frame += f64::from(rng.random_range(1..=3_u32));
            }
            let lateness = if pacing == Pacing::Jittered { rng.random_range(-JITTER..JITTER) } else { 0.0 };
            (frame + lateness) / fps
        });
        std::iter::once(0.0).chain(later)
    }
}
