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
    /// Its age as a share of the lifetime: the `u` of the `age` mapping.
    pub age: f32,
    /// How far the emitter has travelled since it was here; for the `world` mapping.
    pub behind: f32,
}

impl Sample {
    /// A sample with these values.
    #[inline(always)]
    pub fn new(position: Vec3, age: f32, behind: f32) -> Self {
        Self { position, age, behind }
    }

    #[inline(always)]
    pub(crate) fn stored([x, y, z, age]: [f32; 4], behind: f32) -> Self {
        Self::new(Vec3::new(x, y, z), age, behind)
    }

    /// The sample a share `t` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let (from, to) = (self.position.extend(self.age), other.position.extend(other.age));
        let between = from + (to - from) * t;
        Self::new(between.truncate(), between.w, self.behind + (other.behind - self.behind) * t)
    }
}
