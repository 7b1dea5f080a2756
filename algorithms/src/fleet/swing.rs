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
/// In radians. Nobody can tell which way round a turn of over the first went. One of over the second is a mirror's
/// flip if it comes out of nowhere, and lands on the blade's own image.
const MAX_SWING: f32 = 2.95;
const MIN_FLIP: f32 = 1.75;

/// One frame of a blade.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Swing {
    /// From base to tip, at the end of the frame, and how that has changed.
    across: Vec3,
    change: Vec3,
    axis: Vec3,
    angle: f32,
    /// The part of the change that is not the turn, as when it grows.
    growth: Vec3,
    /// How far the middle moved.
    chord: Vec3,
    /// From 0 for a middle that flies straight, to 1 for one that turns as the blade does.
    curving: f32,
    pub(super) is_jump: bool,
}

impl Swing {
    /// A frame in which the blade did not move.
    pub(super) fn none(across: Vec3) -> Self {
        Self { across, ..Self::default() }
    }

    pub(super) fn at_rest(&self) -> Self {
        Self::none(self.across)
    }

    /// The same frame, if its middle jumped so far in it.
    pub(super) fn after_jump(&self, chord: Vec3) -> Self {
        Self { chord, is_jump: true, ..*self }
    }

    /// Whether the blade cannot have swung to lie so in the next frame.
    pub(super) fn is_flip(&self, across: Vec3) -> bool {
        let cosine = self.across.normalize_or_zero().dot(across.normalize_or_zero());
        let is_image = |mirror: Vec3| {
            across.distance(self.across * mirror) < 1.5 * self.change.length() + 0.01 * across.length()
        };
        cosine < MAX_SWING.cos()
            || cosine < MIN_FLIP.cos()
                && self.change.length() < 0.25 * across.distance(self.across)
                && Vec3::AXES.iter().any(|axis| is_image(1.0 - 2.0 * axis))
    }

    /// The turn that takes the blade to lie so. It goes on round the cone of the last frame, or else the shortest way.
    pub(super) fn turn_to(&self, across: Vec3) -> Quat {
        let [before, from, to] =
            [self.across - self.change, self.across, across].map(Vec3::normalize_or_zero);
        let [last, next] = [from - before, to - from];
        let goes_on =
            last.dot(next) > 0.5 * last.length() * next.length() && last.length() > 0.3 * next.length();
        let cone = last.cross(next).try_normalize().filter(|_| goes_on);
        let Some(axis) = cone.or_else(|| from.cross(to).try_normalize()) else { return Quat::IDENTITY };
        let [from, to] = [from, to].map(|end| end.reject_from_normalized(axis));
        Quat::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to)))
    }

    /// The frame after this one, in which the blade turned by `turn`.
    pub(super) fn then(&self, turn: Quat, chord: Vec3, across: Vec3) -> Self {
        let (axis, angle) = (if turn.w < 0.0 { -turn } else { turn }).to_axis_angle();
        let (change, growth) = (across - self.across, turn.inverse() * across - self.across);
        let swing = Self { across, change, axis, angle, growth, chord, curving: 1.0, is_jump: false };
        // A frame that is not divided is a chord, whichever way it curves.
        if angle < MAX_TURN {
            return swing;
        }
        let [before, now] = [self.chord, chord].map(|chord| chord.reject_from_normalized(axis));
        let bent = before.cross(now).dot(axis).atan2(before.dot(now));
        let expected = 0.5 * (angle + self.angle * self.axis.dot(axis));
        let is_told = !self.is_jump && before.length() > MIN_EVIDENCE * now.length() && expected > 0.0;
        Self { curving: if is_told { (bent / expected).clamp(0.0, 1.0) } else { 1.0 }, ..swing }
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
            turned(self.angle * (t - 1.0)) * self.across - turned(self.angle * t) * self.growth * (1.0 - t),
        ]
    }

    /// Hands on the frame's step in parts that follow the arc.
    pub(super) fn divide(&self, step: &Step, mut take: impl FnMut(&Step)) {
        let parts = self.parts();
        let chord = step.to - step.from;
        if parts == 1 {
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
            part.given_velocity = part.velocity;
            part.distance = part.motion.length();
            take(&part);
            part.begins_piece = false;
        }
    }
}
