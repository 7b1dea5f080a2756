//! The arc on which a blade most likely moved between two frames.
//!
//! It turned evenly about one axis. Its middle went round with it, as on an arm, unless the frame
//! before shows that it flies straight on, as a thrown axe does.

use glam::{Quat, Vec3};

use crate::emitter::Step;

/// An algorithm follows the point so many blades on from the middle, a little past the tip. So it
/// sees the curve that the tip draws, and moves even if the blade turns about its middle or an end.
pub(super) const LEAD: f32 = 0.75;
/// In radians: a frame is divided into parts that turn no more. A chord is then 0.3% inside its arc.
pub(super) const MAX_TURN: f32 = 0.15;
/// The frame before tells nothing if the middle then moved at less than this fraction of its speed now.
const MIN_EVIDENCE: f32 = 0.2;

/// One frame of a blade.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Swing {
    /// From base to tip, at the end of the frame.
    across: Vec3,
    axis: Vec3,
    pub(super) angle: f32,
    /// How far the middle moved.
    chord: Vec3,
    /// From 0 for a middle that flies straight, to 1 for one that turns as the blade does.
    curving: f32,
}

impl Swing {
    /// A frame in which the blade jumped, or did not move.
    pub(super) fn none(across: Vec3) -> Self {
        Self { across, ..Self::default() }
    }

    /// The frame after this one, in which the blade turned by `turn`.
    pub(super) fn then(&self, turn: Quat, chord: Vec3, across: Vec3) -> Self {
        let (axis, angle) = (if turn.w < 0.0 { -turn } else { turn }).to_axis_angle();
        // A frame that is not divided is a chord, whichever way it curves.
        if angle < MAX_TURN {
            return Self { across, axis, angle, chord, curving: 1.0 };
        }
        let [before, now] = [self.chord, chord].map(|chord| chord.reject_from_normalized(axis));
        let bent = before.cross(now).dot(axis).atan2(before.dot(now));
        let expected = 0.5 * (angle + self.angle * self.axis.dot(axis));
        let is_told = before.length() > MIN_EVIDENCE * now.length() && expected > 0.0;
        Self {
            across,
            axis,
            angle,
            chord,
            curving: if is_told { (bent / expected).clamp(0.0, 1.0) } else { 1.0 },
        }
    }

    pub(super) fn parts(&self) -> usize {
        (self.angle / MAX_TURN) as usize + 1
    }

    /// The middle at the start of the frame, from where it ends up.
    pub(super) fn start(&self) -> Vec3 {
        -self.chord
    }

    /// The middle and the blade after a fraction of the frame. The middle is from where it ends up.
    pub(super) fn at(&self, t: f32) -> [Vec3; 2] {
        if t >= 1.0 || self.angle == 0.0 {
            return [self.chord * (t - 1.0), self.across];
        }
        let turned = |angle: f32| Quat::from_axis_angle(self.axis, angle);
        let round = self.chord.reject_from_normalized(self.axis);
        let half = 0.5 * self.angle;
        let on_arc = turned(half * (t - 1.0)) * round * ((half * t).sin() / half.sin());
        [
            self.chord * (t - 1.0) + (on_arc - round * t) * self.curving,
            turned(self.angle * (t - 1.0)) * self.across,
        ]
    }

    /// Hands on the frame's step in parts that follow the arc.
    pub(super) fn divide(&self, step: &Step, mut take: impl FnMut(&Step)) {
        let parts = self.parts();
        let chord = step.to - step.from;
        // A jump is no swing, and an algorithm may want to carry its trail along.
        if parts == 1
            || !step.drawing
            || chord.distance(step.motion) > step.motion.length() + self.across.length()
        {
            return take(step);
        }
        let lead = |t: f32| {
            let [middle, across] = self.at(t);
            middle + across * LEAD
        };
        let [start, end] = [0.0, 1.0].map(lead);
        let dt = step.dt / parts as f32;
        let mut part = Step { dt, frames: step.frames / parts as f32, to: step.from, ..*step };
        for count in 1..=parts {
            let t = count as f32 / parts as f32;
            part.from = part.to;
            part.to = step.to - chord * (1.0 - t) + (lead(t) - start.lerp(end, t));
            part.motion = part.to - part.from;
            part.velocity = part.motion / dt.max(f32::MIN_POSITIVE.sqrt());
            part.distance = part.motion.length();
            take(&part);
            part.begins_piece = false;
        }
    }
}
