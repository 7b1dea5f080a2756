//! One trail's samples with their distances, as scalar code reads them.

use glam::{Vec3, Vec4};

use super::Sample;
use crate::emitter::Look;

/// A sample, and its distance from the head along the trail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rung {
    pub sample: Sample,
    pub distance: f32,
    /// Whether a quad joins it to the rung before.
    pub joined: bool,
    /// For a shape that follows the emitter's orientation, how that lay here: the direction across
    /// the ribbon, the blade from base to tip, or the ground's normal.
    pub across: Vec3,
    pub look: Look,
}

impl Rung {
    /// A rung with no orientation or look of its own.
    #[inline(always)]
    pub(crate) fn new(sample: Sample, distance: f32, joined: bool) -> Self {
        Self { sample, distance, joined, across: Vec3::ZERO, look: Look::PLAIN }
    }

    /// The rung a fraction `t` of the way to the next.
    #[inline]
    pub(crate) fn lerp(&self, older: &Self, t: f32) -> Self {
        Self {
            sample: self.sample.lerp(older.sample, t),
            distance: self.distance + (older.distance - self.distance) * t,
            joined: true,
            across: self.across.lerp(older.across, t),
            look: self.look.lerp(older.look, t),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Polyline {
    pub rungs: Vec<Rung>,
    pub odometer: f64,
    /// If false, the distances are sums of chords.
    pub has_distances: bool,
    /// A blade's buffers: a number for each quad, and a pose's `lead` for each rung.
    pub misses: Vec<f32>,
    pub leads: Vec<Vec4>,
}

impl Polyline {
    /// Empties it, with capacity for this many rungs.
    #[inline]
    pub(crate) fn reset(&mut self, capacity: usize) {
        self.rungs.clear();
        self.rungs.reserve(capacity);
        self.misses.clear();
        self.misses.reserve(capacity);
        self.leads.clear();
        self.leads.reserve(capacity);
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[Rung]> {
        self.rungs.chunk_by(|_, next| next.joined)
    }

    pub(crate) fn quads(&self) -> usize {
        self.rungs.iter().filter(|rung| rung.joined).count()
    }

    pub(crate) fn length(&self) -> f32 {
        self.rungs.last().map_or(0.0, |rung| rung.distance)
    }
}
