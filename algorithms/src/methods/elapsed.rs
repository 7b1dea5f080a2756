//! Ages and distances that need not be added to in every frame.
//!
//! A trail stores them as they were at some moment, and keeps what has passed since.

/// The stored values are brought up to date after about so many frames, before `f32` loses what a frame adds.
const MAX_FRAMES: f32 = 128.0;

/// The time that has passed, and the distance that the emitter has gone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Elapsed {
    pub time: f32,
    pub distance: f32,
}

impl Elapsed {
    /// Adds a frame. If it is time to bring the stored values up to date, it returns what to add to them, and starts again.
    #[inline(always)]
    pub(crate) fn pass(&mut self, dt: f32, distance: f32, lifetime: f32, width: f32) -> Option<Self> {
        self.time += dt;
        self.distance += distance;
        let is_due = self.time > (MAX_FRAMES * dt).min(2.0 * lifetime)
            || self.distance > MAX_FRAMES * distance.max(0.5 * width);
        is_due.then(|| std::mem::take(self))
    }
}
