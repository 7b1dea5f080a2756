//! One point of a centreline.

use glam::Vec3;

/// A point in the middle of the ribbon. Each becomes a pair of vertices.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    #[inline(always)]
    pub(crate) fn stored([x, y, z, age]: [f32; 4], distance_behind: f32) -> Self {
        Self::new(Vec3::new(x, y, z), age, distance_behind)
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
