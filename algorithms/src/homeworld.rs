//! The fixed strip of the Homeworld-style trail tutorial on BlitzCoder.
//!
//! N segments are N+1 points in a fixed array. Every few frames each point takes the place of
//! the one ahead of it, and on every frame the head is put on the emitter. `u` comes from the
//! index, so the texture jumps with each shift, and the length follows the frame rate.

use glam::Vec3;

use crate::{
    Centreline, Description, Mapping, Range, Sample, Setting, Settings, Step, TrailAlgorithm, Variant,
};

const CLOCK: Setting = Setting::new(
    "homeworld.clock",
    Range::Choice(&["frames", "seconds"]),
    "frames",
    "What the interval between shifts counts: frames, tuned for 60 fps, or seconds.",
);

const INTERVAL: Setting = Setting::new(
    "homeworld.interval",
    Range::Whole(1, 3600),
    "auto",
    "The time between shifts, which with `segments` then decides the length. Auto: what fits the lifetime.",
)
.with_unit("frames at 60 fps");
const WAVINESS: Setting = Setting::new(
    "homeworld.waviness",
    Range::Number(0.0, 1e12),
    "0",
    "The most that each shift moves a point by chance, along each axis.",
)
.with_unit("units");
const SEED: Setting = Setting::new("homeworld.seed", Range::Whole(0, u32::MAX), "1", "Decides the waviness.");

/// The frame rate at which an artist tunes the interval.
const TUNED_FPS: f64 = 60.0;
/// How far rounding the interval may put the trail's duration off, before segments are given up.
const DURATION_TOLERANCE: f64 = 0.125;

pub(crate) struct Homeworld {
    segments: usize,
    /// Between shifts, in frames or in seconds.
    interval: f32,
    counts_frames: bool,
    waviness: f32,
    seed: u32,
    /// What waviness keeps to the plane of; zero for a ribbon that lies in none.
    plane_normal: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    odometer: f64,
    since_shift: f32,
    /// How far the emitter has gone since it last drew.
    undrawn: f32,
    started: bool,
    /// Counts the random numbers drawn.
    draws: u32,
    /// How many slots are in use. The array is longer where settings change over time.
    used: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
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
    .with_settings(&[CLOCK, INTERVAL, WAVINESS, SEED])
    .with_variants(&[Variant::new("seconds", &[(CLOCK.key, "seconds")])]);
    type State = State;
    type Point = Slot;

    fn new(settings: &Settings) -> Self {
        let frames = (settings.lifetime() * TUNED_FPS).round().max(2.0);
        let mut segments = frames.min(settings.segments() as f64);
        let counts_frames = settings.choice(&CLOCK) == Some("frames");
        let mut interval = settings.lifetime() / segments;
        if let Some(given) = settings.number(&INTERVAL) {
            (segments, interval) =
                (settings.segments() as f64, if counts_frames { given } else { given / TUNED_FPS });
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
            waviness: settings.number(&WAVINESS).unwrap_or_default() as f32,
            seed: settings.number(&SEED).unwrap_or_default() as u32,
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

    fn update(&self, state: &mut State, slots: &mut [Slot], step: &Step) {
        let slots = &mut slots[..=self.segments];
        if state.used as usize != slots.len() {
            resize(state, slots);
        }
        state.odometer += f64::from(step.distance);
        if step.begins_piece {
            begin_piece(state, slots, step.from);
        }
        let tick = if self.counts_frames { 1.0 } else { step.dt };
        // After a long hitch, only the last arrayful of shifts leaves a trace.
        state.since_shift = (state.since_shift + tick).min(self.interval * (slots.len() + 1) as f32);
        let mut pinned = 0.0;
        let mut pin_head = |slots: &mut [Slot], share_of_step: f32| {
            if step.drawing {
                slots[0].position = step.from.lerp(step.to, share_of_step);
                slots[0].travel += step.distance * (share_of_step - pinned);
                pinned = share_of_step;
            }
        };
        // The slack keeps rounding from moving a shift to the wrong frame.
        while state.since_shift > self.interval + 1e-3 * tick.min(self.interval) {
            state.since_shift -= self.interval;
            pin_head(slots, (1.0 - state.since_shift / tick).max(0.0));
            shift(slots);
            if self.waviness > 0.0 {
                self.wave(state, &mut slots[1..]);
            }
        }
        pin_head(slots, 1.0);
        if !step.drawing {
            state.undrawn += step.distance;
        }
    }

    fn translate(&self, _: &mut State, slots: &mut [Slot], offset: Vec3) {
        for slot in slots {
            slot.position += offset;
        }
    }

    fn centreline(&self, state: &State, slots: &[Slot], line: &mut Centreline) {
        line.set_odometer(state.odometer);
        let mut behind = state.undrawn;
        for (index, slot) in slots.iter().enumerate().take((self.segments + 1).min(state.used as usize)) {
            line.push(Sample::new(slot.position, index as f32 / self.segments as f32, behind));
            behind += slot.travel;
            if !slot.joined {
                line.end_piece();
            }
        }
    }
}

impl Homeworld {
    fn wave(&self, state: &mut State, slots: &mut [Slot]) {
        for slot in slots {
            let nudge = Vec3::from([(); 3].map(|()| {
                state.draws = state.draws.wrapping_add(1);
                chance(u64::from(self.seed) << 32 | u64::from(state.draws))
            }));
            slot.position += (nudge - self.plane_normal * nudge.dot(self.plane_normal)) * self.waviness;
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

/// Hands every slot's contents to the one behind it.
fn shift(slots: &mut [Slot]) {
    slots.copy_within(..slots.len() - 1, 1);
    slots[0].travel = 0.0;
    slots[0].joined = true;
}

/// Slots that are gained start on the tail, so that nothing which was once in them comes back.
#[cold]
fn resize(state: &mut State, slots: &mut [Slot]) {
    let kept = (state.used as usize).clamp(1, slots.len());
    let tail = Slot { travel: 0.0, joined: false, ..slots[kept - 1] };
    slots[kept - 1..].fill(tail);
    state.used = slots.len() as u32;
}

fn begin_piece(state: &mut State, slots: &mut [Slot], position: Vec3) {
    let head = Slot { position, travel: 0.0, joined: true };
    if state.started {
        // The new piece needs two slots. Those that merely repeat the old head are free.
        let repeats = slots.windows(2).take(2).take_while(|pair| pair[0].position == pair[1].position);
        for _ in repeats.count()..2 {
            shift(slots);
        }
        slots[1] = Slot { position, travel: state.undrawn, joined: false };
        slots[0] = head;
    } else {
        slots.fill(head);
    }
    *state = State { since_shift: 0.0, undrawn: 0.0, started: true, ..*state };
}
