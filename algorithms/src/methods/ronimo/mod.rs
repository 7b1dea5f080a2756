//! Connected particles, from Ronimo Games' two articles on the trails of Awesomenauts.
//!
//! The newest particle follows the emitter until it is far enough from the one before; the
//! expired last one slides to its neighbour. `stretch` goes by the lengths really drawn, which
//! compensates for those two ever-changing end segments. Smoothing pulls each young particle
//! towards the middle of its neighbours, so it is stronger with fewer segments.

mod params;
mod particle_physics;

use glam::{Vec3, Vec3A};

use super::chain::{self, Link, SPARE_POINTS, Tail};
use crate::algorithm::{Description, Knob, TrailAlgorithm, Variant};
use crate::centreline::{Centreline, Changes, ChordSum, Knot, Rung, Sample, Upload};
use crate::emitter::Step;
use crate::settings::{Mapping, Settings};
pub use params::Preset;
pub(super) use params::{Params, Particles};
use particle_physics::{Advance, ParticlePhysics};

pub(super) const KNOBS: [Knob; 3] = [
    Knob::new(Params::SMOOTHING_STRENGTH, &["0", "16"]),
    Knob::new(Params::MIN_DISTANCE, &["0"]),
    Knob::new(Params::MAX_RATE, &["240"]),
];

/// The `ronimo` algorithm: particles joined by quads, which can fall, drift and wave.
///
/// ```
/// use trailbench_algorithms::Ronimo;
///
/// let trails = Ronimo::builder().width(0.5).gravity([0.0, -9.8, 0.0]).drag(2.0).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Ronimo {
    lifetime: f32,
    inv_lifetime: f32,
    /// The minimum time between particles.
    interval: f32,
    capacity: usize,
    min_distance: f32,
    smoothing_strength: f32,
    smoothing_duration: f32,
    max_length: f32,
    tail_slides: bool,
    physics: ParticlePhysics,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub(super) odometer: f64,
    time: f64,
    /// How many particles have been laid.
    added: f64,
    live: usize,
    /// Whether the newest particle follows the emitter.
    attached: bool,
    /// In turns.
    wave_phase: f32,
}

/// What a trail stores many of.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Particle {
    // In this order, each vector and the number after it are one load.
    position: Vec3,
    age: f32,
    velocity: Vec3,
    distance_behind: f32,
    joined: bool,
}

impl Particle {
    /// The position, in one load.
    #[inline(always)]
    fn place(&self) -> Vec3A {
        Vec3A::from_vec4(self.position.extend(self.age))
    }

    #[inline(always)]
    fn advance(&mut self, advance: &Advance) {
        let (place, motion) =
            advance.apply(self.position.extend(self.age), self.velocity.extend(self.distance_behind));
        self.position = place.truncate();
        self.age = place.w;
        self.velocity = motion.truncate();
        self.distance_behind = motion.w;
    }
}

impl Link for Particle {
    fn age(&self) -> f32 {
        self.age
    }

    fn joined(&self) -> bool {
        self.joined
    }
}

impl Particles for Ronimo {}

impl TrailAlgorithm for Ronimo {
    const DESCRIPTION: Description = Description::new(
        "ronimo",
        "Particles joined by quads, and smoothed while they are young.",
        Mapping::Stretch,
    )
    .with_settings(Params::ALL)
    .with_variants(&[Variant::new("unsmoothed", &[(Params::SMOOTHING_STRENGTH.key, "0")])])
    .with_knobs(&KNOBS);
    type State = State;
    type Point = Particle;

    fn new(settings: &Settings) -> Self {
        let params = Params::of(settings);
        let lifetime = settings.lifetime();
        // The two partial segments at the ends take two quads, but span one interval together.
        let intervals = ((settings.segments() - 1) as f64).min(params.max_rate * lifetime);
        let physics = ParticlePhysics::new(settings, &params);
        Self {
            lifetime: lifetime as f32,
            inv_lifetime: (lifetime as f32).recip(),
            interval: (lifetime / intervals) as f32,
            capacity: intervals.ceil() as usize + 2 + SPARE_POINTS,
            min_distance: params.min_distance.unwrap_or(0.1 * settings.width()) as f32,
            smoothing_strength: params.smoothing_strength as f32,
            smoothing_duration: params.smoothing_duration as f32,
            max_length: params
                .max_length
                .map(|length| length as f32)
                .or(physics.max_length)
                .unwrap_or(f32::INFINITY),
            tail_slides: params.tail == Tail::Slide,
            physics,
        }
    }

    fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    fn update(&self, state: &mut State, particles: &mut [Particle], step: &Step) {
        // The length of ribbon that the frame lays, which is the emitter's way if particles stay put.
        let drift = self.physics.drift(step.velocity);
        let laid = if drift == Vec3::ZERO { step.distance } else { step.velocity.distance(drift) * step.dt };
        state.odometer += f64::from(laid);
        state.time += f64::from(step.dt);
        let advance = self.physics.advance(step.dt, laid);
        particles[..state.live].iter_mut().for_each(|particle| particle.advance(&advance));
        state.attached &= step.drawing && state.live > 0;
        let phase_before = state.wave_phase;
        state.wave_phase += self.physics.wave_frequency * step.dt;
        state.wave_phase -= state.wave_phase as u32 as f32;
        if step.drawing {
            let new = |position: Vec3, phase: f32| Particle {
                position,
                velocity: self.physics.starting_velocity(step.velocity, phase),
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
                let mut first = new(step.from, phase_before);
                first.advance(&advance);
                chain::push_front(particles, &mut state.live, first);
                chain::push_front(particles, &mut state.live, head);
                state.added += 2.0;
                state.attached = true;
            }
        }
        chain::expire(particles, &mut state.live, self.lifetime);
        self.smoothing_pass(&mut particles[..state.live], step.dt);
    }

    fn keeps_to_path(&self) -> bool {
        self.physics.is_still()
    }

    fn translate(&self, state: &mut State, particles: &mut [Particle], offset: Vec3) {
        for particle in &mut particles[..state.live] {
            particle.position += offset;
        }
    }

    #[inline(always)]
    fn centreline(&self, state: &State, particles: &[Particle], line: &mut Centreline) {
        line.set_odometer(state.odometer);
        if self.max_length.is_finite() {
            return self.visit_path(state, particles, |rung| {
                if !rung.joined {
                    line.end_piece();
                }
                line.push_at(rung.sample, rung.distance);
            });
        }
        let (alive, expired) = self.split_expired(&particles[..state.live]);
        line.extend_in_pieces(alive.iter().map(|particle| (self.sample(particle), particle.joined)));
        expired.into_iter().for_each(|tail| line.push(tail));
    }

    #[inline(always)]
    fn stream(&self, state: &State, particles: &[Particle], upload: Upload<'_>) {
        if !self.physics.is_still() || self.max_length.is_finite() {
            return upload.send_all(|line| self.centreline(state, particles, line));
        }
        let live = &particles[..state.live];
        let drawn = if self.tail_slides { live } else { self.split_expired(live).0 };
        let is_smoothed =
            |particle: &&Particle| self.smoothing_strength > 0.0 && particle.age <= self.smoothing_duration;
        let changes = Changes {
            unsettled: drawn.iter().take_while(is_smoothed).count().max(state.attached.into()),
            clock: state.time * f64::from(self.inv_lifetime),
            odometer: state.odometer,
            end: drawn.last().map(|last| self.sample(last).age),
            ..Changes::default()
        };
        let knot = |(index, own): (u16, &Particle)| {
            (state.added - f64::from(index), Knot::new(self.sample(own), own.joined))
        };
        upload.send(&changes, (0..).zip(drawn).map(knot));
    }

    fn stored_positions(&self, state: &State, particles: &[Particle]) -> Option<Vec<Vec3>> {
        Some(particles[..state.live].iter().map(|particle| particle.position).collect())
    }
}

impl Ronimo {
    /// Leaves the old head behind as a particle, if it is far enough from the one before.
    #[inline(always)]
    fn move_head(&self, state: &mut State, particles: &mut [Particle], head: Particle) {
        if chain::is_due(particles, self.interval)
            && particles[0].position.distance(particles[1].position) >= self.min_distance
        {
            chain::push_front(particles, &mut state.live, head);
            state.added += 1.0;
        } else {
            particles[0] = head;
        }
    }

    /// The second article's smoothing pass: each young particle moves towards the middle of its neighbours.
    fn smoothing_pass(&self, particles: &mut [Particle], dt: f32) {
        if self.smoothing_strength == 0.0 {
            return;
        }
        let pull = 1.0 - (-self.smoothing_strength * dt).exp();
        // The newer neighbour counts as it was before this pass moved it.
        let mut newer = Vec3A::ZERO;
        let mut segments_ahead = 0;
        for index in 0..particles.len().saturating_sub(1) {
            let own = particles[index];
            let older = particles[index + 1];
            if own.age > self.smoothing_duration {
                break;
            }
            // The article leaves two alone at each end, where segments are partial and would pull unevenly.
            if segments_ahead >= 2 && own.joined && older.joined && index + 2 < particles.len() {
                let middle = newer.midpoint(older.place());
                particles[index].position = (own.place() + (middle - own.place()) * pull).into();
            }
            newer = own.place();
            segments_ahead = if own.joined { segments_ahead + 1 } else { 0 };
        }
    }

    #[inline(always)]
    fn sample(&self, particle: &Particle) -> Sample {
        Sample::new(particle.position, particle.age * self.inv_lifetime, particle.distance_behind)
    }

    /// The particles that are drawn as they are, and the tail: an expired one, slid to the lifetime.
    #[inline(always)]
    fn split_expired<'a>(&self, live: &'a [Particle]) -> (&'a [Particle], Option<Sample>) {
        let [.., newer, last] = live else { return (live, None) };
        let from = self.sample(newer);
        let to = self.sample(last);
        if !(newer.joined && to.age > 1.0 && to.age > from.age) {
            return (live, None);
        }
        (
            &live[..live.len() - 1],
            self.tail_slides.then(|| from.lerp(to, (1.0 - from.age) / (to.age - from.age))),
        )
    }

    /// Visits the path from head to tail, with its end slid to the lifetime or the greatest length.
    #[inline(always)]
    pub(crate) fn visit_path(&self, state: &State, particles: &[Particle], mut visit: impl FnMut(Rung)) {
        let (alive, tail) = self.split_expired(&particles[..state.live]);
        let mut newer = Sample::new(Vec3::ZERO, 0.0, 0.0);
        let mut joined = false;
        let mut sum = ChordSum::default();
        for index in 0..alive.len() + usize::from(tail.is_some()) {
            let (sample, runs_on) = match alive.get(index) {
                Some(particle) => (self.sample(particle), particle.joined),
                None => (tail.unwrap_or(newer), false),
            };
            let reached = sum.distance;
            let chord = sum.advance(sample.position, joined);
            if sum.distance > self.max_length {
                let sample = newer.lerp(sample, (self.max_length - reached) / chord);
                return visit(Rung::new(sample, self.max_length, true));
            }
            visit(Rung::new(sample, sum.distance, joined));
            newer = sample;
            joined = runs_on;
        }
    }
}
