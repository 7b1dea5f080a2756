//! How the emitter is turned, and the path of a point that is fixed to it.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat};

use super::{Events, Knot, Moment, Tape};
use crate::support::limits;

/// A point that swings round is followed in steps of at most this many radians and seconds.
const MAX_TURN: f64 = 0.02;
const MAX_STEP: f64 = 1.0 / 240.0;

impl Tape {
    /// Between samples it turns evenly.
    pub(crate) fn orientation(&self, now: &Moment) -> DQuat {
        let from = self.orientation_at(now.sample);
        self.fraction_of_step(now).map_or(from, |t| from.slerp(self.orientation_at(now.sample + 1), t))
    }

    /// How far it is on its way to the next sample, unless it jumps there.
    pub(super) fn fraction_of_step(&self, now: &Moment) -> Option<f64> {
        let reached = &self.knots[now.sample];
        let next = self.knots.get(now.sample + 1)?;
        (now.time > reached.time && !next.events.has(Events::TELEPORT))
            .then(|| (now.time - reached.time) / (next.time - reached.time))
    }

    /// Where the tape gives none, the emitter's X axis points the way that it last moved in XY.
    fn orientation_at(&self, sample: usize) -> DQuat {
        if let Some(given) = self.orientations.get(sample) {
            return Quat::from_array(*given).as_dquat().normalize();
        }
        let travelled = self.knots[sample].travelled;
        let step_to = |end: usize| Some(self.knots.get(end)?.step_from(&self.knots[end.checked_sub(1)?]));
        let last_move =
            || self.knots.partition_point(|knot| knot.travelled < travelled || knot.travelled == 0.0);
        let has_moved = sample > 0 && self.knots[sample - 1].travelled < travelled;
        let step = step_to(if has_moved { sample } else { last_move() }).unwrap_or(DVec3::X);
        DQuat::from_rotation_z(step.truncate().to_angle())
    }

    /// The path of a point that lies at `offset_at` a time, in the emitter's own axes.
    pub(crate) fn following(&self, offset_at: impl Fn(f64) -> DVec3) -> Self {
        let parts = |index: usize, [before, knot]: &[Knot; 2]| {
            let turn = self.orientation_at(index).angle_between(self.orientation_at(index + 1));
            (turn / MAX_TURN).max((knot.time - before.time) / MAX_STEP)
        };
        self.displaced(parts, |time| {
            let now = self.at(time);
            now.settled + self.offset_of(offset_at(time), &now)
        })
    }

    /// The tape with the same events, but at `point_at` each time. Each step is cut into its `parts`.
    pub(super) fn displaced(
        &self,
        parts: impl Fn(usize, &[Knot; 2]) -> f64,
        point_at: impl Fn(f64) -> DVec3,
    ) -> Self {
        let max_parts = (limits::SAMPLES / self.knots.len()).max(1);
        let mut knots = vec![Knot { settled: point_at(0.0), ..self.knots[0] }];
        for (index, ends @ [before, knot]) in self.knots.array_windows().enumerate() {
            let dt = knot.time - before.time;
            let wanted = parts(index, ends).ceil() as usize;
            let parts = if knot.events.has(Events::JUMPS) { 1 } else { wanted.clamp(1, max_parts) };
            for parts_left in (0..parts).rev() {
                let last = knots[knots.len() - 1];
                let time = knot.time - dt * parts_left as f64 / parts as f64;
                let settled = point_at(time);
                let step = Knot { settled, ..*knot }.step_from(&last);
                let drawn = last.drawn + if knot.draws() { step.length() } else { 0.0 };
                knots.push(Knot { time, settled, drawn, travelled: last.travelled + step.length(), ..*knot });
            }
        }
        Self {
            knots: Arc::new(knots),
            orientations: Arc::default(),
            stretches: Arc::default(),
            ..self.clone()
        }
    }
}
