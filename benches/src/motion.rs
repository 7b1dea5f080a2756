//! A fleet in which every emitter weaves its own way through the XY plane.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use trailbench_algorithms::Emitter;
use trailbench_algorithms::glam::{Vec2, Vec3};

pub(crate) const FPS: f32 = 60.0;
pub(crate) const WIDTH: f32 = 0.5;
pub(crate) const CAMERA: Vec3 = Vec3::new(40.0, -150.0, 400.0);
/// A little over the 20 widths a second that default distances are fitted to.
const SPEEDS: Range<f32> = 10.5..13.0;
const REGION: Range<f32> = -100.0..100.0;
/// In frames: from one event to the next, and the length of a stop.
const BETWEEN_EVENTS: Range<u32> = 20..61;
const STOPS: Range<u32> = 5..21;

/// What happens to an emitter besides its weaving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Course {
    Gentle,
    /// It turns on the spot by 45° to 120°.
    Corners,
    /// It stops, turns by 45° to 180°, or teleports.
    Rough,
}

/// Each turns at a rate that swings round a mean of its own, so it stays in one region and never
/// repeats a frame that a branch predictor could learn.
struct Pilot {
    heading: Vec2,
    mean_turn: f32,
    swing: Vec2,
    swing_step: Vec2,
    speed: f32,
    /// Both count frames down.
    until_event: u32,
    stopped_for: u32,
}

pub(crate) struct Motion {
    course: Course,
    rng: ChaCha8Rng,
    pilots: Vec<Pilot>,
    pub emitters: Vec<Emitter>,
}

fn anywhere(rng: &mut ChaCha8Rng) -> Vec3 {
    Vec2::from([(); 2].map(|()| rng.random_range(REGION))).extend(0.0)
}

fn either_way(rng: &mut ChaCha8Rng, sizes: Range<f32>) -> f32 {
    rng.random_range(sizes) * if rng.random_bool(0.5) { 1.0 } else { -1.0 }
}

impl Motion {
    pub(crate) fn new(trails: usize, course: Course) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let launch = |_| {
            let [heading, swing] = [(); 2].map(|()| Vec2::from_angle(rng.random_range(0.0..TAU)));
            let place = anywhere(&mut rng);
            let pilot = Pilot {
                heading,
                mean_turn: either_way(&mut rng, 0.5..2.0),
                swing: swing * rng.random_range(0.5..2.5),
                swing_step: Vec2::from_angle(rng.random_range(2.5..6.0) / FPS),
                speed: rng.random_range(SPEEDS),
                until_event: rng.random_range(0..BETWEEN_EVENTS.end),
                stopped_for: 0,
            };
            (pilot, Emitter::new(place, Vec3::ZERO))
        };
        let (pilots, emitters) = (0..trails).map(launch).unzip();
        Self { course, rng, pilots, emitters }
    }

    pub(crate) fn advance(&mut self) {
        for (pilot, emitter) in self.pilots.iter_mut().zip(&mut self.emitters) {
            pilot.swing = pilot.swing_step.rotate(pilot.swing).clamp_length_max(2.5);
            let turn = Vec2::new(1.0, (pilot.mean_turn + pilot.swing.x) / FPS);
            pilot.heading = turn.rotate(pilot.heading).normalize();
            if self.course != Course::Gentle {
                pilot.meet_events(self.course, emitter, &mut self.rng);
            }
            let speed = if pilot.stopped_for > 0 { 0.0 } else { pilot.speed };
            emitter.velocity = (pilot.heading * speed).extend(0.0);
            emitter.position += emitter.velocity / FPS;
        }
    }
}

impl Pilot {
    fn meet_events(&mut self, course: Course, emitter: &mut Emitter, rng: &mut ChaCha8Rng) {
        emitter.teleported = false;
        self.stopped_for = self.stopped_for.saturating_sub(1);
        if self.until_event > 0 {
            self.until_event -= 1;
            return;
        }
        self.until_event = rng.random_range(BETWEEN_EVENTS);
        let max_turn = if course == Course::Rough { PI } else { TAU / 3.0 };
        match if course == Course::Rough { rng.random_range(0..4) } else { 0 } {
            2 => self.stopped_for = rng.random_range(STOPS),
            3 => {
                emitter.teleported = true;
                emitter.position = anywhere(rng);
            }
            _ => self.heading = Vec2::from_angle(either_way(rng, PI / 4.0..max_turn)).rotate(self.heading),
        }
    }
}
