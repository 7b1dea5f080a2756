//! What the game says each frame, and the step that algorithms get from it.

use glam::{Quat, Vec3};

/// Coordinates and speeds past this would overflow `f32` when squared, and count as bad samples.
const LARGEST_COORDINATE: f32 = 1e12;
/// Longer frames are cut to this, for the same reason. It is far past any lifetime.
const LONGEST_FRAME: f32 = 1e4;

/// The thing that draws a trail, as it is at the end of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Where it is.
    pub position: Vec3,
    /// The smooth velocity that moved it during the frame, without any jumps.
    pub velocity: Vec3,
    /// Whether it drew during the frame.
    pub emitting: bool,
    /// Whether it jumped during the frame. The trail breaks, and the old piece fades where it is.
    pub teleported: bool,
    /// How far the game moved its whole world during the frame. The trail moves along.
    pub world_shift: Vec3,
    /// How it is turned, for the shapes that follow that. With none, its X axis points the way
    /// that it moves in the XY plane.
    pub orientation: Option<Quat>,
}

impl Emitter {
    /// An emitter that draws, and to which nothing else happened.
    pub fn new(position: impl Into<Vec3>, velocity: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            velocity: velocity.into(),
            emitting: true,
            teleported: false,
            world_shift: Vec3::ZERO,
            orientation: None,
        }
    }
}

/// One frame of an emitter's motion. All values are finite, and `dt` is above zero.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The frame's duration in seconds.
    pub dt: f32,
    /// The emitter's position before the frame.
    pub from: Vec3,
    /// Its position after the frame.
    pub to: Vec3,
    /// Its smooth velocity during the frame.
    pub velocity: Vec3,
    /// The motion that the game owns up to: `velocity * dt`, or all of a teleport.
    /// It differs from `to - from` by any correction that a server made.
    pub motion: Vec3,
    /// The length of the path from `from` to `to`, not counting a teleport.
    pub distance: f32,
    /// Whether to draw from `from` to `to`. False across a teleport and while emission is off.
    pub drawing: bool,
    /// Whether a new piece of trail starts at `from`, unconnected to any older one.
    pub begins_piece: bool,
}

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
        self.owed = (self.owed + dt).min(LONGEST_FRAME);
        self.teleported |= emitter.teleported;
        if !usable(emitter.position) || !usable(emitter.velocity) {
            return None;
        }
        let Self { position: from, owed, placed, drew, teleported } = *self;
        if placed && dt == 0.0 {
            return None;
        }
        let (to, velocity) = (emitter.position, emitter.velocity);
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
    if dt.is_finite() { dt.clamp(0.0, LONGEST_FRAME) } else { 0.0 }
}

fn usable(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(LARGEST_COORDINATE)).all()
}
