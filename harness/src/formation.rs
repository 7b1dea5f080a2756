//! Where each trail of a fleet flies, so that they do not all lie on one path.

use std::f64::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use trailbench_algorithms::Emitter;

use crate::seeded::golden_share;

/// The disc's radius, in trail lengths, over the root of the count: dense, but not one blur.
const SPREAD: f32 = 0.35;
/// The disc's thickness over its radius, for motion in 3D.
const DEPTH: f32 = 0.5;

/// A sunflower's disc, with the first trail in its middle.
pub(crate) struct Formation {
    places: Vec<(Quat, Vec3)>,
    extent: Vec3,
}

impl Formation {
    pub(crate) fn new(trails: usize, trail_length: f32, planar: bool) -> Self {
        let radius_at = |trail: usize| SPREAD * trail_length * (trail as f32).sqrt();
        let radius = radius_at(trails - 1);
        let depth = if planar { 0.0 } else { DEPTH * radius };
        let place = |trail: usize| {
            let angle = ((golden_share(trail as u64) - 0.5) * TAU) as f32;
            let height = (golden_share((trail * trail) as u64) - 0.5) as f32 * depth;
            (Quat::from_rotation_z(7.0 * angle), (Vec2::from_angle(angle) * radius_at(trail)).extend(height))
        };
        Self {
            places: (0..trails).map(place).collect(),
            extent: Vec3::new(2.0 * radius, 2.0 * radius, depth),
        }
    }

    /// The size of the box that the places lie in.
    pub(crate) fn extent(&self) -> Vec3 {
        self.extent
    }

    pub(crate) fn place(&self, trail: usize, mut emitter: Emitter) -> Emitter {
        if trail > 0 {
            let (turn, offset) = self.places[trail];
            emitter.position = turn * emitter.position + offset;
            emitter.velocity = turn * emitter.velocity;
            emitter.world_shift = turn * emitter.world_shift;
        }
        emitter
    }
}
