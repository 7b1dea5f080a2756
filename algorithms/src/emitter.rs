//! What the game says each frame, and the step that algorithms get from it.

use glam::{Quat, Vec3, Vec4};

const MAX_SCALE: f32 = 1000.0;

/// The thing that draws a trail, as it is at the end of a frame.
///
/// Make one with [`at`](Self::at) or [`blade`](Self::blade()), and then set the fields for whatever else happened in the frame.
///
/// ```
/// use trailbench_algorithms::Emitter;
///
/// // A ship of the red team has come out of a portal, with its throttle at half.
/// let mut ship = Emitter::at([40.0, 2.0, 0.0]);
/// ship.teleported = true;
/// ship.tint = [255, 60, 40, 255];
/// ship.width_scale = 0.5;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Where it is.
    pub position: Vec3,
    /// The smooth velocity that moved it during the frame, if the game has one. Only `hermite.advance=velocity` needs it.
    pub velocity: Vec3,
    /// Whether it drew during the frame.
    pub emitting: bool,
    /// Whether it jumped during the frame. The trail breaks, and the old piece fades where it is.
    pub teleported: bool,
    /// How far the game moved its whole world during the frame. The trail moves along.
    pub world_shift: Vec3,
    /// The part of the frame's step that was a jump to set it right, as a server makes one. See the setting `corrections`.
    pub correction: Vec3,
    /// Under `facing=blade`, the base and the tip in the world. They take the place of `blade_base` and `blade_tip`.
    pub blade: Option<[Vec3; 2]>,
    /// How it is turned, for the shapes that follow that. With none, its X axis points the way
    /// that it moves in the XY plane.
    pub orientation: Option<Quat>,
    /// Where it stopped drawing within the frame, or where it left from if it jumped.
    pub stopped: Option<Waypoint>,
    /// Where it started to draw within the frame, or where it arrived if it jumped.
    pub started: Option<Waypoint>,
    /// sRGB and alpha, which multiply the trail's colour. The setting `changes_apply` says to how much of it.
    pub tint: [u8; 4],
    /// It multiplies the trail's width likewise, and is held to between 0 and 1,000.
    pub width_scale: f32,
    /// This trail's own rate of time, from 0 to 1,000. At 0 it holds still, as in a hit-stop.
    pub time_scale: f32,
}

/// A place that an emitter passed within a frame, at which it stopped or started to draw.
///
/// Without waypoints, a frame is drawn whole or not at all, as [`Emitter::emitting`] says. With
/// them, it is drawn up to [`Emitter::stopped`] and on from [`Emitter::started`]. If it started
/// first, only the part between the two is drawn. A teleport is in the part that is not drawn.
///
/// ```
/// use trailbench_algorithms::{Emitter, Waypoint};
///
/// // A bullet hit the wall at x = 13.2, a quarter of the way through this frame.
/// let mut bullet = Emitter::at([13.2, 0.0, 0.0]);
/// bullet.stopped = Some(Waypoint::new(0.25, [13.2, 0.0, 0.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// When it was there, from 0 at the start of the frame to 1 at its end.
    pub fraction: f32,
    /// Where it was, with this frame's [`Emitter::world_shift`] added.
    pub position: Vec3,
}

impl Waypoint {
    /// The emitter was at `position` after this `fraction` of the frame.
    pub fn new(fraction: f32, position: impl Into<Vec3>) -> Self {
        Self { fraction, position: position.into() }
    }
}

impl Emitter {
    /// An emitter that draws, and to which nothing else happened.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self::new(position, Vec3::ZERO)
    }

    /// The same for a blade, by its two ends in the world.
    pub fn blade(base: impl Into<Vec3>, tip: impl Into<Vec3>) -> Self {
        let ends = [base.into(), tip.into()];
        Self { blade: Some(ends), ..Self::at(ends[0]) }
    }

    /// The same as [`at`](Self::at), with a velocity.
    pub fn new(position: impl Into<Vec3>, velocity: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            velocity: velocity.into(),
            emitting: true,
            teleported: false,
            world_shift: Vec3::ZERO,
            correction: Vec3::ZERO,
            blade: None,
            orientation: None,
            stopped: None,
            started: None,
            tint: Look::PLAIN.tint,
            width_scale: Look::PLAIN.width_scale,
            time_scale: 1.0,
        }
    }

    #[inline(always)]
    pub(crate) fn look(&self) -> Look {
        Look { tint: self.tint, width_scale: usable_scale(self.width_scale) }
    }

    /// How much time passes for this trail in a frame.
    #[inline(always)]
    pub(crate) fn own_time(&self, dt: f32) -> f32 {
        dt * usable_scale(self.time_scale)
    }
}

/// Unlike `clamp`, this also takes a NaN to 0.
#[inline(always)]
fn usable_scale(scale: f32) -> f32 {
    if scale > 0.0 { scale.min(MAX_SCALE) } else { 0.0 }
}

/// What an emitter changes of the look that its fleet's settings give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub tint: [u8; 4],
    pub width_scale: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Look {
    pub(crate) const PLAIN: Self = Self { tint: [255; 4], width_scale: 1.0 };

    /// The tint from 0 to 1.
    #[inline(always)]
    pub(crate) fn colour(&self) -> Vec4 {
        Vec4::from(self.tint.map(f32::from)) / 255.0
    }

    #[inline(always)]
    pub(crate) fn lerp(self, other: Self, t: f32) -> Self {
        if self == other {
            return self;
        }
        let tint = self.colour().lerp(other.colour(), t) * 255.0 + 0.5;
        Self {
            tint: tint.to_array().map(|part| part as u8),
            width_scale: self.width_scale + (other.width_scale - self.width_scale) * t,
        }
    }
}

/// One frame of an emitter's motion, or the part of one up to or from a [`Waypoint`].
/// All values are finite, and `dt` is above zero.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The step's duration in seconds.
    pub dt: f32,
    /// The same in frames: 1, unless waypoints divide the frame.
    pub frames: f32,
    /// The emitter's position before the step.
    pub from: Vec3,
    /// Its position after the step.
    pub to: Vec3,
    /// Its mean velocity during the step, without a correction. Across a teleport it is the game's.
    pub velocity: Vec3,
    /// The velocity that the game gave, which may be zero, late or untrue.
    pub given_velocity: Vec3,
    /// `to - from`, less any correction that is to be drawn.
    pub motion: Vec3,
    /// The length of the path from `from` to `to`, not counting a teleport.
    pub distance: f32,
    /// Whether to draw from `from` to `to`. False across a teleport and while emission is off.
    pub drawing: bool,
    /// Whether a new piece of trail starts at `from`, unconnected to any older one.
    pub begins_piece: bool,
}
