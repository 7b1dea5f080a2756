//! What the game says each frame, and the step that algorithms get from it.

use glam::{Quat, Vec3};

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
