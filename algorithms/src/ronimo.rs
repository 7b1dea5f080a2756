//! Connected particles, from Ronimo Games' two articles on the trails of Awesomenauts.
//!
//! The newest particle follows the emitter until it is far enough from the one before; the
//! expired last one slides to its neighbour. `stretch` goes by the lengths really drawn, which
//! compensates for those two ever-changing end segments. Smoothing pulls each young particle
//! towards the middle of its neighbours, so it is stronger with fewer segments.

use glam::Vec3;

use crate::centreline::Rung;
use crate::chain::{self, Link, SPARE_POINTS};
use crate::flight::Flight;
use crate::{
    Centreline, Description, Mapping, Range, Sample, Setting, Settings, Step, TrailAlgorithm, Variant,
};

pub(crate) const MIN_DISTANCE: Setting = Setting::new(
    "ronimo.min_distance",
    Range::Number(0.0, 1e12),
    "auto",
    "The least distance between particles. Auto: a tenth of the width.",
)
.with_unit("units");
pub(crate) const SMOOTHING_STRENGTH: Setting = Setting::new(
    "ronimo.smoothing_strength",
    Range::Number(0.0, 1000.0),
    "4",
    "How fast a particle moves to the middle of its neighbours. 0 turns smoothing off.",
)
.with_unit("per second");
pub(crate) const SMOOTHING_DURATION: Setting = Setting::new(
    "ronimo.smoothing_duration",
    Range::Number(0.0, 60.0),
    "0.5",
    "The age up to which a particle is smoothed.",
)
.with_unit("seconds");
pub(crate) const MAX_LENGTH: Setting = Setting::new(
    "ronimo.max_length",
    Range::LENGTH,
    "auto",
    "The length at which the trail is cut off. Auto: a preset's, or no limit.",
)
.with_unit("units");
pub(crate) const MAX_RATE: Setting = Setting::new(
    "ronimo.max_rate",
    Range::Number(1.0, 10_000.0),
    "60",
    "The most particles laid in a second, so that a fast machine shows no better a trail than players see.",
)
.with_unit("per second");
pub(crate) const TAIL: Setting = Setting::new(
    "ronimo.tail",
    Range::Choice(&["slide", "drop"]),
    "slide",
    "What an expired particle does: slide to its neighbour, or vanish at once.",
);

/// The settings that `resampled` shares, after any of its own.
macro_rules! particle_settings {
    ($($own:expr),*) => {{
        use $crate::{flight as f, ronimo as r};
        &[
            $($own,)* r::MIN_DISTANCE, r::SMOOTHING_STRENGTH, r::SMOOTHING_DURATION, r::MAX_RATE, r::TAIL,
            f::PRESET, r::MAX_LENGTH, f::GRAVITY, f::LAUNCH, f::INHERIT, f::WIND, f::DRAG, f::WAVINESS,
            f::WAVE_FREQUENCY,
        ]
    }};
}
pub(crate) use particle_settings;

pub(crate) struct Ronimo {
    lifetime: f32,
    /// The least time between particles.
    interval: f32,
    capacity: usize,
    min_distance: f32,
    smoothing_strength: f32,
    smoothing_duration: f32,
    max_length: f32,
    tail_slides: bool,
    flight: Flight,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    pub odometer: f64,
    live: usize,
    /// Whether the newest particle follows the emitter.
    attached: bool,
    /// In turns.
    wave_phase: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Particle {
    position: Vec3,
    velocity: Vec3,
    age: f32,
    behind: f32,
    joined: bool,
}

impl Link for Particle {
    fn age(&self) -> f32 {
        self.age
    }

    fn joined(&self) -> bool {
        self.joined
    }
}

impl TrailAlgorithm for Ronimo {
    const DESCRIPTION: Description = Description::new(
        "ronimo",
        "Particles joined by quads, and smoothed while they are young.",
        Mapping::Stretch,
    )
    .with_settings(particle_settings!())
    .with_variants(&[Variant::new("unsmoothed", &[(SMOOTHING_STRENGTH.key, "0")])]);
    type State = State;
    type Point = Particle;

    fn new(settings: &Settings) -> Self {
        let lifetime = settings.lifetime();
        // The two partial segments at the ends take two quads, but span one interval together.
        let intervals =
            ((settings.segments() - 1) as f64).min(settings.number(&MAX_RATE).unwrap_or_default() * lifetime);
        let flight = Flight::new(settings);
        let number_or = |setting: &Setting, auto: f64| settings.number(setting).unwrap_or(auto) as f32;
        Self {
            lifetime: lifetime as f32,
            interval: (lifetime / intervals) as f32,
            capacity: intervals.ceil() as usize + 2 + SPARE_POINTS,
            min_distance: number_or(&MIN_DISTANCE, 0.1 * settings.width()),
            smoothing_strength: number_or(&SMOOTHING_STRENGTH, 0.0),
            smoothing_duration: number_or(&SMOOTHING_DURATION, 0.0),
            max_length: number_or(&MAX_LENGTH, flight.max_length.map_or(f64::INFINITY, f64::from)),
            tail_slides: settings.choice(&TAIL) == Some("slide"),
            flight,
        }
    }

    fn capacity(&self) -> usize {
        self.capacity
    }

    fn update(&self, state: &mut State, particles: &mut [Particle], step: &Step) {
        // The length of ribbon that the frame lays, which is the emitter's way if particles stay put.
        let drift = self.flight.drift(step.velocity);
        let laid = if drift == Vec3::ZERO { step.distance } else { step.velocity.distance(drift) * step.dt };
        state.odometer += f64::from(laid);
        let advance = self.flight.advance(step.dt);
        for particle in &mut particles[..state.live] {
            advance.apply(&mut particle.position, &mut particle.velocity);
            particle.age += step.dt;
            particle.behind += laid;
        }
        state.attached &= step.drawing && state.live > 0;
        let phase_before = state.wave_phase;
        state.wave_phase += self.flight.wave_frequency * step.dt;
        state.wave_phase -= state.wave_phase as u32 as f32;
        if step.drawing {
            let new = |position: Vec3, phase: f32| Particle {
                position,
                velocity: self.flight.starting_velocity(step.velocity, phase),
                ..Particle::default()
            };
            let head = Particle { joined: true, ..new(step.to, state.wave_phase) };
            if step.to == step.from && drift == Vec3::ZERO {
                // A resting head grows old, so that the last stub of trail expires too.
                if state.attached {
                    particles[0] = Particle { age: particles[0].age, ..head };
                }
            } else if state.attached {
                self.move_head(state, particles, head);
            } else {
                let mut first = Particle { age: step.dt, behind: laid, ..new(step.from, phase_before) };
                advance.apply(&mut first.position, &mut first.velocity);
                chain::push_front(particles, &mut state.live, first);
                chain::push_front(particles, &mut state.live, head);
                state.attached = true;
            }
        }
        chain::expire(particles, &mut state.live, self.lifetime);
        self.smooth(&mut particles[..state.live], step.dt);
    }

    fn translate(&self, state: &mut State, particles: &mut [Particle], offset: Vec3) {
        for particle in &mut particles[..state.live] {
            particle.position += offset;
        }
    }

    fn centreline(&self, state: &State, particles: &[Particle], line: &mut Centreline) {
        line.set_odometer(state.odometer);
        self.walk(state, particles, |rung| {
            if !rung.joined {
                line.end_piece();
            }
            line.push_at(rung.sample, rung.distance);
        });
    }

    fn stored_positions(&self, state: &State, particles: &[Particle]) -> Option<Vec<Vec3>> {
        Some(particles[..state.live].iter().map(|particle| particle.position).collect())
    }
}

impl Ronimo {
    /// Leaves the old head behind as a particle, if it is far enough from the one before.
    fn move_head(&self, state: &mut State, particles: &mut [Particle], head: Particle) {
        if chain::is_due(particles, self.interval)
            && particles[0].position.distance(particles[1].position) >= self.min_distance
        {
            chain::push_front(particles, &mut state.live, head);
        } else {
            particles[0] = head;
        }
    }

    fn smooth(&self, particles: &mut [Particle], dt: f32) {
        if self.smoothing_strength == 0.0 {
            return;
        }
        let pull = 1.0 - (-self.smoothing_strength * dt).exp();
        // Two are left alone at each end, where segments are partial and would pull unevenly.
        for piece in particles.chunk_by_mut(|newer, _| newer.joined).filter(|piece| piece.len() > 4) {
            let mut newer = piece[1].position;
            for index in 2..piece.len() - 2 {
                let Particle { position, age, .. } = piece[index];
                if age > self.smoothing_duration {
                    break;
                }
                piece[index].position += (newer.midpoint(piece[index + 1].position) - position) * pull;
                newer = position;
            }
        }
    }

    /// Visits the path from head to tail, with its end slid to the lifetime or the greatest length.
    pub(crate) fn walk(&self, state: &State, particles: &[Particle], mut visit: impl FnMut(Rung)) {
        let per_lifetime = self.lifetime.recip();
        let mut newer: Option<Sample> = None;
        let mut distance = 0.0;
        for particle in &particles[..state.live] {
            let mut sample = Sample::new(particle.position, particle.age * per_lifetime, particle.behind);
            if let Some(newer) = newer {
                if sample.age > 1.0 && sample.age > newer.age {
                    if !self.tail_slides {
                        return;
                    }
                    sample = newer.lerp(sample, (1.0 - newer.age) / (sample.age - newer.age));
                }
                let chord = newer.position.distance(sample.position);
                if distance + chord > self.max_length {
                    let sample = newer.lerp(sample, (self.max_length - distance) / chord);
                    return visit(Rung { sample, distance: self.max_length, joined: true });
                }
                distance += chord;
            }
            visit(Rung { sample, distance, joined: newer.is_some() });
            newer = particle.joined.then_some(sample);
        }
    }
}
