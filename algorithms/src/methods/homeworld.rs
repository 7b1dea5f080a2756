//! The fixed strip of the Homeworld-style trail tutorial on BlitzCoder.
//!
//! N segments are N+1 points in a fixed array. Every few frames each point takes the place of
//! the one ahead of it, and on every frame the head is put on the emitter. `u` comes from the
//! index, so the texture jumps with each shift. As the tutorial counts frames, the length follows the frame rate.

use std::ops;

use glam::Vec3;

use crate::algorithm::{Description, Knob, TrailAlgorithm, Variant};
use crate::centreline::{Centreline, Changes, Knot, Sample, Upload};
use crate::emitter::Step;
use crate::memory::{around, ring_place};
use crate::settings::{Builder, Mapping, Range, Settings, choice, settings};

settings! {
    Params in Params, "homeworld.", [impl Builder<Homeworld>] => {
        /// What the interval between shifts counts: seconds, or as in the article frames, tuned for 60 fps.
        clock: Clock = Clock::Seconds;
        /// The time between shifts, which with `segments` then decides the length. Auto: what fits the lifetime.
        interval: Option<u32> = None, Range::Whole(1, 3600), "frames at 60 fps";
        /// The most that each shift moves a point by chance, along each axis.
        waviness: f64 = 0.0, Range::Number(0.0, 1e12), "units";
        /// Decides the waviness.
        seed: u32 = 1;
        /// How slots move towards the tail: all are copied, as in the article, or a ring's head steps back.
        storage: Storage = Storage::Array;
    }
}

choice! {
    /// What the interval between Homeworld's shifts counts.
    Clock {
        /// Frames, tuned for 60 fps.
        Frames,
        /// Seconds.
        Seconds,
    }
}

choice! {
    /// How Homeworld's slots move towards the tail.
    Storage {
        /// All are copied.
        Array,
        /// A ring's head steps back.
        Ring,
    }
}

/// The frame rate at which an artist tunes the interval.
const TUNED_FPS: f64 = 60.0;
/// How far rounding the interval may put the trail's duration off, before segments are given up.
const DURATION_TOLERANCE: f64 = 0.125;

/// The `homeworld` algorithm: a fixed array of points, shifted towards the tail every few frames.
///
/// ```
/// use trailbench_algorithms::{Homeworld, Storage};
///
/// let trails = Homeworld::builder().width(0.5).storage(Storage::Ring).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Homeworld {
    segments: usize,
    /// Between shifts, in frames or in seconds.
    interval: f32,
    counts_frames: bool,
    is_ring: bool,
    waviness: f32,
    seed: u32,
    /// What waviness keeps to the plane of; zero for a ribbon that lies in none.
    plane_normal: Vec3,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    odometer: f64,
    since_shift: f32,
    /// How far the emitter has gone since it last drew.
    undrawn: f32,
    started: bool,
    /// Counts the random numbers drawn.
    draws: u32,
    /// How many slots are in use. The array is longer where settings change over time.
    used: u32,
    /// Where the newest is.
    head: u32,
    /// These two count the shifts, and the times that the slots were changed in another way.
    shifts: u32,
    revision: u32,
}

/// What a trail stores many of.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    position: Vec3,
    /// How far the emitter travelled from the next older slot to this one.
    travel: f32,
    /// Whether a quad runs to the next older slot.
    joined: bool,
}

impl TrailAlgorithm for Homeworld {
    const DESCRIPTION: Description = Description::new(
        "homeworld",
        "A fixed array of points, shifted towards the tail every few frames.",
        Mapping::Age,
    )
    .with_settings(Params::ALL)
    .with_variants(&[Variant::new("frames", &[(Params::CLOCK.key, Clock::Frames.name())])])
    .with_knobs(&[Knob::new(Params::CLOCK, &[Clock::Frames.name()])]);
    type State = State;
    type Point = Slot;

    fn new(settings: &Settings) -> Self {
        let params = Params::of(settings);
        let frames = (settings.lifetime() * TUNED_FPS).round().max(2.0);
        let mut segments = frames.min(settings.segments() as f64);
        let counts_frames = params.clock == Clock::Frames;
        let mut interval = settings.lifetime() / segments;
        if let Some(given) = params.interval.map(f64::from) {
            segments = settings.segments() as f64;
            interval = if counts_frames { given } else { given / TUNED_FPS };
        } else if counts_frames {
            interval = (frames / segments).round();
            if (interval * segments / frames - 1.0).abs() > DURATION_TOLERANCE {
                interval = (frames / segments).ceil();
                segments = (frames / interval).round();
            }
        }

        Self {
            segments: segments as usize,
            interval: interval as f32,
            counts_frames,
            is_ring: params.storage == Storage::Ring,
            waviness: params.waviness as f32,
            seed: params.seed,
            plane_normal: if settings.facing().lies_in_plane() {
                settings.plane_normal()
            } else {
                Vec3::ZERO
            },
        }
    }

    fn capacity(&self) -> usize {
        self.segments + 1
    }

    #[inline(always)]
    fn update(&self, state: &mut State, slots: &mut [Slot], step: &Step) {
        if state.used as usize != self.capacity() || !self.is_ring && state.head > 0 {
            resize(state, slots, self.capacity());
        }
        let mut strip =
            Strip { slots: &mut slots[..self.capacity()], head: state.head as usize, is_ring: self.is_ring };
        state.odometer += f64::from(step.distance);
        if step.begins_piece {
            begin_piece(state, &mut strip, step.from);
        }
        let tick = if self.counts_frames { step.frames } else { step.dt };
        // After a long hitch, only the last arrayful of shifts leaves a trace.
        state.since_shift = (state.since_shift + tick).min(self.interval * (self.segments + 2) as f32);
        let mut pinned = 0.0;
        let mut pin_head = |strip: &mut Strip, t: f32| {
            if step.drawing {
                let head = strip.slot(0);
                head.position = step.from.lerp(step.to, t);
                head.travel += step.distance * (t - pinned);
                pinned = t;
            }
        };
        // The slack keeps rounding from moving a shift to the wrong frame.
        while state.since_shift > self.interval + 1e-3 * tick.min(self.interval) {
            state.since_shift -= self.interval;
            pin_head(&mut strip, (1.0 - state.since_shift / tick).max(0.0));
            strip.shift();
            state.shifts = state.shifts.wrapping_add(1);
            if self.waviness > 0.0 {
                self.wave(state, &mut strip);
            }
        }
        pin_head(&mut strip, 1.0);
        state.head = strip.head as u32;
        if !step.drawing {
            state.undrawn += step.distance;
        }
    }

    fn keeps_to_path(&self) -> bool {
        self.waviness == 0.0
    }

    fn translate(&self, _: &mut State, slots: &mut [Slot], offset: Vec3) {
        for slot in slots {
            slot.position += offset;
        }
    }

    #[inline(always)]
    fn centreline(&self, state: &State, slots: &[Slot], line: &mut Centreline) {
        line.set_odometer(state.odometer);
        let (older, newer) = slots[..state.used as usize].split_at(state.head as usize);
        let mut index = 0.0;
        let mut distance_behind = state.undrawn;
        let inv_segments = (self.segments as f32).recip();
        for part in [newer, older] {
            line.extend_in_pieces(part.iter().map(|slot| {
                let sample = Sample::new(slot.position, index * inv_segments, distance_behind);
                index += 1.0;
                distance_behind += slot.travel;
                (sample, slot.joined)
            }));
        }
    }

    #[inline(always)]
    fn stream(&self, state: &State, slots: &[Slot], upload: Upload<'_>) {
        let slots = &slots[..state.used as usize];
        let inv_segments = (self.segments as f32).recip();
        let shifts = f64::from(state.shifts);
        let clock = shifts * f64::from(inv_segments);
        let changes = Changes {
            unsettled: 1,
            revision: state.revision,
            clock,
            odometer: state.odometer,
            end: Some(1.0),
        };
        let count = if state.started { slots.len().min(self.capacity()) } else { 0 };
        let mut distance_behind = state.undrawn;
        let knot = |index: u16| {
            let slot = &slots[ring_place(state.head as usize, index.into(), slots.len())];
            let sample = Sample::new(slot.position, f32::from(index) * inv_segments, distance_behind);
            distance_behind += slot.travel;
            (shifts - f64::from(index), Knot::new(sample, slot.joined))
        };
        upload.send(&changes, (0..count as u16).map(knot));
    }

    #[inline(always)]
    fn busy_points(&self, state: &State) -> [ops::Range<usize>; 2] {
        [if self.is_ring { around(state.head as usize) } else { 0..0 }, 0..0]
    }
}

impl Homeworld {
    fn wave(&self, state: &mut State, strip: &mut Strip) {
        state.revision = state.revision.wrapping_add(1);
        for index in 1..=self.segments {
            let nudge = Vec3::from([(); 3].map(|()| {
                state.draws = state.draws.wrapping_add(1);
                chance(u64::from(self.seed) << 32 | u64::from(state.draws))
            }));
            strip.slot(index).position +=
                (nudge - self.plane_normal * nudge.dot(self.plane_normal)) * self.waviness;
        }
    }
}

/// A number from -1 to 1 for each key, by the SplitMix64 mixer: the same on every machine.
fn chance(key: u64) -> f32 {
    let mut bits = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
}

/// The slots from head to tail: an array as in the article, or a ring as in the game's source.
struct Strip<'a> {
    slots: &'a mut [Slot],
    /// Always 0 in an array.
    head: usize,
    is_ring: bool,
}

impl Strip<'_> {
    #[inline(always)]
    fn slot(&mut self, index: usize) -> &mut Slot {
        &mut self.slots[ring_place(self.head, index, self.slots.len())]
    }

    /// The tutorial's shift: every point takes the place of the one ahead of it, and the oldest is lost.
    #[inline(always)]
    fn shift(&mut self) {
        let head = *self.slot(0);
        let last = self.slots.len() - 1;
        if self.is_ring {
            self.head = self.head.checked_sub(1).unwrap_or(last);
        } else {
            self.slots.copy_within(..last, 1);
        }
        *self.slot(0) = Slot { travel: 0.0, joined: true, ..head };
    }
}

/// Slots that are gained start on the tail, so that nothing which was once in them comes back.
#[cold]
fn resize(state: &mut State, slots: &mut [Slot], count: usize) {
    slots[..state.used as usize].rotate_left(state.head as usize);
    let kept = (state.used as usize).clamp(1, count);
    let tail = Slot { travel: 0.0, joined: false, ..slots[kept - 1] };
    slots[kept - 1..count].fill(tail);
    state.used = count as u32;
    state.head = 0;
    state.revision = state.revision.wrapping_add(1);
}

fn begin_piece(state: &mut State, strip: &mut Strip, position: Vec3) {
    let head = Slot { position, travel: 0.0, joined: true };
    if state.started {
        // The new piece needs two slots. Those that merely repeat the old head are free.
        let last = strip.slots.len() - 1;
        let places = [0, 1, 2].map(|index| strip.slot(index.min(last)).position);
        let repeats = places[..=last.min(2)].array_windows().take_while(|[newer, older]| newer == older);
        for _ in repeats.count()..2 {
            strip.shift();
        }
        *strip.slot(1) = Slot { position, travel: state.undrawn, joined: false };
        *strip.slot(0) = head;
    } else {
        strip.slots.fill(head);
    }
    *state = State {
        since_shift: 0.0,
        undrawn: 0.0,
        started: true,
        revision: state.revision.wrapping_add(1),
        ..*state
    };
}
