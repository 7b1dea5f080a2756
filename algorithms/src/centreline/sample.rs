//! One point of a centreline.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3A};

use crate::emitter::Look;

/// A point in the middle of the ribbon. Each becomes a pair of vertices.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
// In this order, the position and the age are one load.
#[repr(C)]
pub struct Sample {
    /// Where it is.
    pub position: Vec3,
    /// Its age as a fraction of the lifetime: the `u` of the `age` mapping.
    pub age: f32,
    /// How far the emitter has travelled since it was here; for the `world` mapping.
    pub behind: f32,
}

impl Sample {
    /// A sample with these values.
    #[inline(always)]
    pub fn new(position: Vec3, age: f32, distance_behind: f32) -> Self {
        Self { position, age, behind: distance_behind }
    }

    /// The sample a fraction `t` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let from = self.position.extend(self.age);
        let to = other.position.extend(other.age);
        let between = from + (to - from) * t;
        Self::new(between.truncate(), between.w, self.behind + (other.behind - self.behind) * t)
    }
}

/// A sample, with all that the stroker needs to know of it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Rung {
    pub sample: Sample,
    /// From the head, along the trail.
    pub distance: f32,
    pub look: Look,
    /// For a shape that follows the emitter's orientation, how that lay here: the direction across
    /// the ribbon, the blade from base to tip, or the ground's normal.
    pub across: Vec3,
    /// Whether a quad joins it to the rung before.
    pub joined: bool,
}

impl Rung {
    pub(crate) const BLANK: Self =
        Self::new(Sample { position: Vec3::ZERO, age: 0.0, behind: 0.0 }, 0.0, true);

    /// A rung with no orientation or look of its own.
    #[inline(always)]
    pub(crate) const fn new(sample: Sample, distance: f32, joined: bool) -> Self {
        Self { sample, distance, joined, across: Vec3::ZERO, look: Look::PLAIN }
    }

    /// In one store for the position and the age. A load that spans two recent stores has to wait for both to finish.
    #[inline(always)]
    pub(crate) fn set(&mut self, sample: Sample) {
        let [place @ .., behind]: &mut [f32; 5] = bytemuck::must_cast_mut(&mut self.sample);
        (*place, *behind) = (sample.position.extend(sample.age).into(), sample.behind);
    }

    /// The position, in one load.
    #[inline(always)]
    pub(crate) fn place(&self) -> Vec3A {
        Vec3A::from_vec4(self.sample.position.extend(self.sample.age))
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
