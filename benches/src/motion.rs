//! A fleet in which every emitter weaves its own way through the XY plane.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use trailbench_algorithms::Emitter;
use trailbench_algorithms::glam::{Vec2, Vec3};

pub(crate) const FPS: f32 = 60.0;
pub(crate) const WIDTH: f32 = 0.5;
pub(crate) const CAMERA: Vec3 = Vec3::new(40.0, -150.0, 400.0);
/// A little over the 20 widths a second that default distances are fitted to.
const SPEEDS: std::ops::Range<f32> = 10.5..13.0;

/// Each turns at a rate that swings round a mean of its own, so it stays in one region and never
/// repeats a frame that a branch predictor could learn.
struct Pilot {
    mean_turn: f32,
    swing: Vec2,
    swing_step: Vec2,
    speed: f32,
}

pub(crate) struct Motion {
    pilots: Vec<Pilot>,
    pub emitters: Vec<Emitter>,
}

impl Motion {
    pub(crate) fn new(trails: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let launch = |_| {
            let [heading, swing] =
                [(); 2].map(|()| Vec2::from_angle(rng.random_range(0.0..std::f32::consts::TAU)));
            let place = Vec2::from([(); 2].map(|()| rng.random_range(-100.0..100.0)));
            let pilot = Pilot {
                mean_turn: rng.random_range(0.5..2.0) * if rng.random_bool(0.5) { 1.0 } else { -1.0 },
                swing: swing * rng.random_range(0.5..2.5),
                swing_step: Vec2::from_angle(rng.random_range(2.5..6.0) / FPS),
                speed: rng.random_range(SPEEDS),
            };
            (pilot, Emitter::new(place.extend(0.0), heading.extend(0.0)))
        };
        let (pilots, emitters) = (0..trails).map(launch).unzip();
        Self { pilots, emitters }
    }

    pub(crate) fn advance(&mut self) {
        for (pilot, emitter) in self.pilots.iter_mut().zip(&mut self.emitters) {
            pilot.swing = pilot.swing_step.rotate(pilot.swing).clamp_length_max(2.5);
            let turn = Vec2::new(1.0, (pilot.mean_turn + pilot.swing.x) / FPS);
            emitter.velocity =
                (turn.rotate(emitter.velocity.truncate()).normalize() * pilot.speed).extend(0.0);
            emitter.position += emitter.velocity / FPS;
        }
    }
}
