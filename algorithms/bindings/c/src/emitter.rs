//! An emitter as plain data.

use trailbench_algorithms::glam::Quat;
use trailbench_algorithms::{Emitter, Waypoint};

/// It drew nothing during the frame.
pub const TRAILBENCH_NOT_EMITTING: u32 = 1;
/// It jumped during the frame. The trail breaks, and the old piece fades where it is.
pub const TRAILBENCH_TELEPORTED: u32 = 2;
/// `stopped` is given.
pub const TRAILBENCH_STOPPED: u32 = 4;
/// `started` is given.
pub const TRAILBENCH_STARTED: u32 = 8;
/// `position` and `tip` are a blade's two ends.
pub const TRAILBENCH_BLADE: u32 = 16;

/// The thing that draws a trail, as it is at the end of a frame. Start from `trailbench_emitter`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TrailbenchEmitter {
    /// Where it is.
    pub position: [f32; 3],
    /// The smooth velocity that moved it during the frame, or zero. Only `hermite.advance=velocity` needs it.
    pub velocity: [f32; 3],
    /// A quaternion's x, y, z and w, for the shapes that follow that. All zero means none.
    pub orientation: [f32; 4],
    /// Where it stopped drawing within the frame, or jumped from; and then the fraction of the frame at which it did.
    pub stopped: [f32; 4],
    /// The same for where it started, or arrived.
    pub started: [f32; 4],
    /// sRGB and alpha, which multiply the trail's colour.
    pub tint: [u8; 4],
    /// It multiplies the trail's width.
    pub width_scale: f32,
    /// Any of `TRAILBENCH_NOT_EMITTING`, `_TELEPORTED`, `_STOPPED`, `_STARTED` and `_BLADE`.
    pub flags: u32,
    /// A blade's tip, in the world.
    pub tip: [f32; 3],
    /// The part of the frame's step that was a jump to set it right, as a server makes one.
    pub correction: [f32; 3],
    /// This trail's own rate of time. At 0 it holds still.
    pub time_scale: f32,
}

/// An emitter that is at rest here and draws, with no tint and with scales of 1.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_emitter(x: f32, y: f32, z: f32) -> TrailbenchEmitter {
    let Emitter { tint, width_scale, time_scale, .. } = Emitter::at([x, y, z]);
    TrailbenchEmitter {
        position: [x, y, z],
        velocity: [0.0; 3],
        orientation: [0.0; 4],
        stopped: [0.0; 4],
        started: [0.0; 4],
        tint,
        width_scale,
        flags: 0,
        tip: [0.0; 3],
        correction: [0.0; 3],
        time_scale,
    }
}

impl From<&TrailbenchEmitter> for Emitter {
    #[inline]
    fn from(given: &TrailbenchEmitter) -> Self {
        let has = |flag: u32| given.flags & flag != 0;
        let waypoint =
            |flag: u32, [x, y, z, fraction]: [f32; 4]| has(flag).then(|| Waypoint::new(fraction, [x, y, z]));
        let mut emitter = Self::new(given.position, given.velocity);
        emitter.emitting = !has(TRAILBENCH_NOT_EMITTING);
        emitter.teleported = has(TRAILBENCH_TELEPORTED);
        emitter.orientation = (given.orientation != [0.0; 4]).then(|| Quat::from_array(given.orientation));
        emitter.stopped = waypoint(TRAILBENCH_STOPPED, given.stopped);
        emitter.started = waypoint(TRAILBENCH_STARTED, given.started);
        emitter.blade = has(TRAILBENCH_BLADE).then(|| [given.position, given.tip].map(Into::into));
        emitter.correction = given.correction.into();
        emitter.time_scale = given.time_scale;
        emitter.tint = given.tint;
        emitter.width_scale = given.width_scale;
        emitter
    }
}
