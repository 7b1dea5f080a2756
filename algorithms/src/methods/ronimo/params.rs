//! The settings of Ronimo's particles.

use glam::Vec3;

use crate::methods::chain::Tail;
use crate::settings::{Builder, Field, Range, choice, settings};

/// An algorithm that is made of these particles.
pub trait Particles {}

settings! {
    pub(crate) Params in Params, "ronimo.", [impl<A: Particles> Builder<A>] => {
        /// The minimum distance between particles. Auto: a tenth of the width.
        min_distance: Option<f64> = None, Range::Number(0.0, 1e12), "units";
        /// How fast a particle moves to the middle of its neighbours. 0 turns smoothing off.
        smoothing_strength: f64 = 4.0, Range::Number(0.0, 1000.0), "per second";
        /// The age up to which a particle is smoothed.
        smoothing_duration: f64 = 0.5, Range::Number(0.0, 60.0), "seconds";
        /// The most particles laid in a second, so that a fast machine shows no better a trail than players see.
        max_rate: f64 = 60.0, Range::Number(1.0, 10_000.0), "per second";
        /// What an expired particle does: slide to its neighbour, or vanish at once.
        tail: Tail = Tail::Slide;
        /// Fills in the settings below that are auto, in proportion to the width. Up is Y.
        preset: Preset = Preset::None;
        /// The length at which the trail is cut off. Auto: a preset's, or no limit.
        max_length: Option<f64> = None, Range::LENGTH, "units";
        /// The acceleration of laid particles, on top of a preset's.
        gravity: Vec3 = Vec3::ZERO, Vec3::RANGE, "units per second²";
        /// The velocity at which particles are shot, also from an emitter that stands still. Auto: none.
        launch: Option<Vec3> = None, Vec3::RANGE, "units per second";
        /// The fraction of the emitter's velocity that a particle starts with. Auto: none.
        inherit: Option<f64> = None, Range::Number(-2.0, 2.0);
        /// The velocity of the air, which carries every particle along. Auto: none.
        wind: Option<Vec3> = None, Vec3::RANGE, "units per second";
        /// How fast a particle loses its speed through the air. Auto: none.
        drag: Option<f64> = None, Range::Number(0.0, 1000.0), "per second";
        /// How far particles are thrown to either side over a lifetime, before drag. Auto: not at all.
        waviness: Option<f64> = None, Range::Number(0.0, 1e12), "units";
        /// How often that swings to and fro. Auto: twice a second.
        wave_frequency: Option<f64> = None, Range::Number(0.0, 60.0), "per second";
    }
}

choice! {
    /// A set of physics for Ronimo's particles.
    Preset {
        /// They stay where they were laid.
        None,
        /// They rise and flicker.
        Flame,
        /// They are blown sideways and wave.
        Flag,
        /// They hang and trail behind.
        Cape,
    }
}
