//! Turns an emitter's frames into the steps that algorithms get.

use glam::Vec3;

use crate::emitter::{Emitter, Step};

/// Coordinates and speeds past this would overflow `f32` when squared, and count as bad samples.
const MAX_COORDINATE: f32 = 1e12;
/// Longer frames are cut to this, for the same reason. It is far past any lifetime.
const MAX_FRAME_TIME: f32 = 1e4;

/// Turns one emitter's frames into steps, so that all algorithms meet bad input alike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tracker {
    position: Vec3,
    /// Time of ignored frames, which the next step makes up.
    owed: f32,
    placed: bool,
    drew: bool,
    teleported: bool,
}

impl Tracker {
    /// Follows a shift of the world, and returns it if there is one.
    #[inline]
    pub(crate) fn follow_shift(&mut self, emitter: &Emitter) -> Option<Vec3> {
        let shift = emitter.world_shift;
        (shift != Vec3::ZERO && usable(shift)).then(|| {
            self.position += shift;
            shift
        })
    }

    /// The step that ends at `emitter`; none on the first frame, in a pause, or for a bad sample.
    #[inline(always)]
    pub(crate) fn step(&mut self, dt: f32, emitter: &Emitter) -> Option<Step> {
        self.owed = (self.owed + dt).min(MAX_FRAME_TIME);
        self.teleported |= emitter.teleported;
        if !usable(emitter.position) || !usable(emitter.velocity) {
            return None;
        }
        let Self { position: from, owed, placed, drew, teleported } = *self;
        if placed && dt == 0.0 {
            return None;
        }
        let to = emitter.position;
        let velocity = emitter.velocity;
        let drawing = placed && emitter.emitting && !teleported;
        *self = Self { position: to, owed: 0.0, placed: true, drew: drawing, teleported: false };
        placed.then(|| Step {
            dt: owed,
            from,
            to,
            velocity,
            motion: if teleported { to - from } else { velocity * owed },
            distance: if teleported { velocity.length() * owed } else { from.distance(to) },
            drawing,
            begins_piece: drawing && !drew,
        })
    }
}

/// A frame's duration, with what is not one taken for a pause.
pub(crate) fn usable_duration(dt: f32) -> f32 {
    if dt.is_finite() { dt.clamp(0.0, MAX_FRAME_TIME) } else { 0.0 }
}

fn usable(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}
