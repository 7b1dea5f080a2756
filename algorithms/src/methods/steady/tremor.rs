//! Keeps noise, such as that of positions in whole pixels, from spinning the ribbon.
//!
//! Noise shows as jolts that turn back from one frame to the next, which no real motion does for long.

use glam::{Vec3, Vec3A};

use crate::emitter::Step;

/// Steps are damped up to this many times the noise. The second holds if all were whole, or the lag is too small to see.
const PER_NOISE: [f32; 2] = [4.0, 16.0];
/// In widths: that lag, and the greatest.
const UNSEEN: f32 = 0.02;
const MAX_TREMOR: f32 = 1.0;
/// The share of the noise that one frame decides.
const RATE: f32 = 0.15;
/// In widths: a piece that starts in whole steps has no direction until it is this long.
const MIN_PIXELATED: f32 = 0.35;
/// In seconds: a shorter standstill is the wait for the next pixel, and tells nothing.
const MIN_REST: f32 = 0.2;

#[derive(Clone, Copy, Default)]
pub(super) struct Tremor {
    /// The emitter's last step, and how that differed from the one before.
    step: Vec3A,
    jolt: Vec3,
    dt: f32,
    /// The size of the latest jolt that turned back, as it is forgotten, and the mean of such sizes.
    latest: f32,
    noise: f32,
    /// How far the piece has come in whole steps. It is infinite after any other.
    in_whole_steps: f32,
    rested: f32,
}

impl Tremor {
    /// Where the path goes on to, `from` where it was, and where the head is. The path follows only a little of a step
    /// that is mostly noise.
    #[inline(always)]
    pub(super) fn calmed(&mut self, width: f32, step: &Step, from: Vec3A) -> [Vec3A; 2] {
        let to = Vec3A::from(step.to);
        let moved = to - Vec3A::from(step.from);
        if self.in_whole_steps.is_finite() {
            let is_whole = moved.abs_diff_eq(moved.round(), 1e-4);
            self.in_whole_steps += if is_whole { step.distance } else { f32::INFINITY };
            if (0.5..MIN_PIXELATED * width).contains(&self.in_whole_steps) {
                [self.latest, self.noise] = [1.0; 2];
                return [from; 2];
            }
        }
        self.rested = if moved == Vec3A::ZERO { self.rested + step.dt } else { 0.0 };
        if self.rested > 0.0 {
            self.noise = if self.rested < MIN_REST { self.noise } else { 0.0 };
            return [if self.noise > 0.0 { from } else { to }, to];
        }
        let jolt = if self.dt > 0.0 { moved - self.step * (step.dt / self.dt) } else { Vec3A::ZERO };
        let turned_back =
            (-jolt.dot(self.jolt.into())).min(jolt.length_squared()).min(self.jolt.length_squared());
        let size = turned_back.max(0.0).sqrt().min(MAX_TREMOR * width);
        // One such jolt alone is a bounce.
        let noise = self.noise + RATE * (size.min(self.latest) - self.noise);
        // Left to decay, these would become subnormal, and slow.
        let [latest, noise] = [size.max(self.latest * (1.0 - RATE)), noise]
            .map(|own| if own > 1e-6 * width { own } else { 0.0 });
        *self = Self { step: moved, jolt: jolt.into(), dt: step.dt, latest, noise, ..*self };
        let unseen = width * if self.in_whole_steps.is_finite() { MAX_TREMOR } else { UNSEEN };
        let tremor = (PER_NOISE[0] * noise).max(unseen.min(PER_NOISE[1] * noise));
        let followed = to.distance_squared(from) / tremor.min(MAX_TREMOR * width).powi(2);
        [if followed < 1.0 { from.lerp(to, followed) } else { to }, to]
    }
}
