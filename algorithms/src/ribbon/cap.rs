//! Round caps: half a disc on each end of a piece.
//!
//! A cap has its end's `u`, and `v` runs from its middle to its rim, so the texture's two edges meet at its tip.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A};

use super::joins::ARC_STEP;
use super::strip::{Frame, MIN_RADIUS};
use super::{Strip, Vertex};
use crate::centreline::Rung;

/// The most triangles on each side of the tip. A cap just past a turn is wider than half a disc.
const MAX_STEPS: usize = 5;
pub(super) const MAX_VERTICES: usize = 1 + 2 * (MAX_STEPS + 1);
pub(super) const MAX_TRIANGLES: usize = 2 * MAX_STEPS;

impl<V: Vertex> Strip<'_, '_, V> {
    /// Adds a cap if the ribbon has them. `edges` are where the ribbon ends on its right and left, in
    /// widths along the frame's two axes. `outward` is -1 at the head, and 1 at the tail.
    #[inline]
    pub(super) fn cap(&mut self, rung: &Rung, frame: Frame, edges: [Vec2; 2], outward: f32) {
        if !self.ribbon().has_round_caps {
            return;
        }
        let radius = self.radius_at(rung);
        let half = 0.5 * (outward * edges[0].angle_to(edges[1])).rem_euclid(TAU);
        if !half.is_normal() || radius == MIN_RADIUS {
            return;
        }
        let steps = (half / ARC_STEP - 1e-3).ceil().clamp(1.0, MAX_STEPS as f32);
        let vertex = |strip: &mut Self, at: Vec2, v: f32| {
            strip.vertex(rung, frame, frame.forward * at.x + frame.side * at.y, v)
        };
        let centre = vertex(self, Vec2::ZERO, 0.5);
        for (v, edge, turn) in [(0.0, edges[0], outward), (1.0, edges[1], -outward)] {
            let step = Vec2::from_angle(turn * half / steps);
            let mut spoke = edge.normalize_or_zero() * radius;
            let mut last = vertex(self, edge, v);
            for _ in 0..steps as usize {
                spoke = step.rotate(spoke);
                let next = vertex(self, spoke, v);
                self.triangle(if turn > 0.0 { [centre, last, next] } else { [centre, next, last] });
                last = next;
            }
        }
    }

    /// Caps an end whose rung lies along the side of this frame.
    pub(super) fn cap_end(&mut self, rung: &Rung, frame: Frame, outward: f32) {
        let left = Vec2::Y * self.radius_at(rung);
        self.cap(rung, frame, [-left, left], outward);
    }

    /// The same for both ends of a piece, from their sides and their directions.
    pub(super) fn cap_ends(&mut self, piece: &[Rung], [head, tail]: [(Vec3A, Vec3A); 2]) {
        self.cap_end(&piece[0], Frame::square_to(head.0, head.1), -1.0);
        self.cap_end(&piece[piece.len() - 1], Frame::square_to(tail.0, tail.1), 1.0);
    }
}
