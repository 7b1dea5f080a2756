//! Turns an emitter's frames into the steps that algorithms get.

use glam::{Vec3, Vec3A};

use super::swing::Swing;
use crate::emitter::{Emitter, Look, Step, Waypoint};

/// Coordinates and speeds past this would overflow `f32` when squared, and count as bad samples.
const MAX_COORDINATE: f32 = 1e12;
/// Longer frames are cut to this, for the same reason. It is far past any lifetime.
const MAX_FRAME_TIME: f32 = 1e4;
/// Each part of a divided frame is at least this fraction of it, so that it has a velocity.
const MIN_PART: f32 = 1e-4;

/// Turns one emitter's frames into steps, so that all algorithms meet bad input alike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tracker {
    position: Vec3,
    /// Time of ignored frames, which the next step makes up.
    owed: f32,
    placed: bool,
    drew: bool,
    teleported: bool,
    /// An idle trail is empty, and every loop passes it by.
    pub is_idle: bool,
    /// It goes up whenever the trail is cleared or moved as a whole.
    pub generation: u32,
    pub look: Look,
}

impl Tracker {
    pub(crate) fn clear(&mut self) {
        *self =
            Self { generation: self.generation.wrapping_add(1), is_idle: self.is_idle, ..Self::default() };
    }

    /// Follows a shift of the world, and a correction if it `carries`. Returns their sum if there is one.
    #[inline]
    pub(crate) fn follow_shift(&mut self, emitter: &Emitter, carries: bool) -> Option<Vec3> {
        let shift = carried(emitter, carries);
        (shift != Vec3::ZERO).then(|| {
            self.position += shift;
            self.generation = self.generation.wrapping_add(1);
            shift
        })
    }

    /// The step that ends at `emitter`; none on the first frame, in a pause, or for a bad sample.
    #[inline(always)]
    pub(crate) fn step(&mut self, dt: f32, emitter: &Emitter, carries: bool) -> Option<Step> {
        self.owed = (self.owed + dt).min(MAX_FRAME_TIME);
        self.teleported |= emitter.teleported;
        if !usable(emitter.position) {
            return None;
        }
        let Self { position: from, owed, placed, drew, teleported, .. } = *self;
        if placed && dt == 0.0 {
            return None;
        }
        let to = emitter.position;
        let given_velocity = usable_or_zero(emitter.velocity);
        let motion =
            to - from - if carries || teleported { Vec3::ZERO } else { usable_or_zero(emitter.correction) };
        let velocity = if teleported { given_velocity } else { usable_or_zero(motion / owed) };
        let drawing = placed && emitter.emitting && !teleported;
        *self = Self { position: to, owed: 0.0, placed: true, drew: drawing, teleported: false, ..*self };
        placed.then(|| Step {
            dt: owed,
            frames: 1.0,
            from,
            to,
            velocity,
            given_velocity,
            motion,
            distance: if teleported { velocity.length() * owed } else { from.distance(to) },
            drawing,
            begins_piece: drawing && !drew,
        })
    }

    /// Takes the steps of a frame that has waypoints: one up to each, and one to the frame's end.
    /// With none, they are the parts of a blade's swing.
    #[cold]
    pub(crate) fn step_in_parts(
        &mut self,
        dt: f32,
        emitter: &Emitter,
        swing: Option<&Swing>,
        carries: bool,
        mut take: &mut dyn FnMut(&Step),
    ) {
        let is_usable = |point: &Waypoint| usable(point.position) && point.fraction.is_finite();
        let stop = emitter.stopped.filter(is_usable);
        let start = emitter.started.filter(is_usable);
        let end = Some(Waypoint::new(1.0, emitter.position));
        // Each part's end, and whether the part is drawn.
        let parts = match (stop, start) {
            (None, None) => {
                let swing = swing.copied().unwrap_or_default();
                return self.step(dt, emitter, carries).iter().for_each(|step| swing.divide(step, &mut take));
            }
            (Some(stopped), Some(started)) if started.fraction < stopped.fraction => {
                [(start, false), (stop, true), (end, false)]
            }
            _ => [(stop, true), (start, false), (end, start.is_some())],
        };
        let mut reached = 0.0;
        for (point, is_drawn) in parts.into_iter().filter_map(|(point, is_drawn)| Some((point?, is_drawn))) {
            let frames = (point.fraction.min(1.0) - reached).max(MIN_PART);
            reached += frames;
            let mut part = Emitter::new(point.position, emitter.velocity);
            part.emitting = is_drawn;
            part.correction = if reached == frames { emitter.correction } else { Vec3::ZERO };
            part.teleported = !is_drawn && (emitter.teleported || frames == MIN_PART);
            // The frame's mean velocity is wrong for a shot that flew for half of it and then lay still.
            let velocity = (point.position - self.position) / (frames * dt + self.owed);
            if !part.teleported && frames > MIN_PART && self.placed && usable(velocity) {
                part.velocity = velocity;
            }
            self.step(frames * dt, &part, carries)
                .into_iter()
                .for_each(|step| take(&Step { frames, ..step }));
        }
    }
}

/// A frame's duration, with what is not one taken for a pause.
pub(crate) fn usable_duration(dt: f32) -> f32 {
    if dt.is_finite() { dt.clamp(0.0, MAX_FRAME_TIME) } else { 0.0 }
}

#[inline(always)]
pub(crate) fn usable(vector: Vec3) -> bool {
    Vec3A::from(vector).abs().cmple(Vec3A::splat(MAX_COORDINATE)).all()
}

#[inline(always)]
pub(super) fn usable_or_zero(vector: Vec3) -> Vec3 {
    if usable(vector) { vector } else { Vec3::ZERO }
}

/// How far the whole trail moves in this frame. A teleport leaves the old piece where it is.
#[inline(always)]
pub(super) fn carried(emitter: &Emitter, carries: bool) -> Vec3 {
    let correction = if carries && !emitter.teleported { emitter.correction } else { Vec3::ZERO };
    usable_or_zero(emitter.world_shift + correction)
}
