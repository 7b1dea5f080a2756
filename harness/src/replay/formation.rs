//! Where each trail of a fleet flies, so that they do not all lie on one path.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use trailbench_algorithms::Emitter;

/// The distance of the second trail from the first, in trail lengths: dense, but not one blur.
const SPREAD: f32 = 0.4;
/// Steps that never fall into a pattern, with each other or alone.
const IRRATIONALS: [f64; 3] = [0.618_033_988_749_895, 0.414_213_562_373_095, 0.732_050_807_568_877];

/// A disc, or for motion in 3D a ball, that is evenly filled from its middle outwards.
pub(crate) struct Formation {
    places: Vec<(Quat, Vec3)>,
    extent: Vec3,
}

impl Formation {
    pub(crate) fn new(trails: usize, trail_length: f32, planar: bool) -> Self {
        let (dimensions, depth) = if planar { (2.0, 0.0) } else { (3.0, 1.0) };
        let radius_at = |trail: usize| SPREAD * trail_length * (trail as f32).powf(1.0 / dimensions);
        let place = |trail: usize| {
            let [bearing, height, heading] = IRRATIONALS.map(|step| (trail as f64 * step).fract() as f32);
            let height = depth * (2.0 * height - 1.0);
            let direction = (Vec2::from_angle(TAU * bearing) * (1.0 - height * height).sqrt()).extend(height);
            (Quat::from_rotation_z(TAU * heading), direction * radius_at(trail))
        };
        let extent = Vec3::new(1.0, 1.0, depth) * 2.0 * radius_at(trails - 1);
        Self { places: (0..trails).map(place).collect(), extent }
    }

    /// The size of the box that the places lie in.
    pub(crate) fn extent(&self) -> Vec3 {
        self.extent
    }

    pub(crate) fn place(&self, trail: usize, mut emitter: Emitter) -> Emitter {
        if trail > 0 {
            let (turn, offset) = self.places[trail];
            emitter.position = turn * emitter.position + offset;
            for waypoint in emitter.stopped.iter_mut().chain(&mut emitter.started) {
                waypoint.position = turn * waypoint.position + offset;
            }
            emitter.blade = emitter.blade.map(|ends| ends.map(|end| turn * end + offset));
            emitter.correction = turn * emitter.correction;
            emitter.orientation = emitter.orientation.map(|own| turn * own);
            emitter.velocity = turn * emitter.velocity;
            emitter.world_shift = turn * emitter.world_shift;
        }
        emitter
    }
}
