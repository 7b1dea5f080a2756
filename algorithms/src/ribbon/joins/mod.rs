//! Joins that do not fold, for a ribbon that faces the camera or lies on a surface.
//!
//! A piece is first laid flat, as it is seen. [`mitre`] and [`round`] then work in two dimensions.

mod ends;
mod flatten;
mod mitre;
mod rim;
mod round;

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3A};

use super::strip::Frame;
use super::{Beyond, Strip, Vertex};
use crate::centreline::Rung;
pub(super) use flatten::BLURRED_END_ON;
pub(super) use rim::REACH;
pub(super) use round::MAX_PER_SEGMENT;

/// The most that one triangle of a round join or cap turns. It is then within 0.01 widths of its circle.
pub(super) const ARC_STEP: f32 = PI / 8.0;
/// The cosine of that. A gentler joint is mitred under either join.
pub(super) const ARC_STEP_COSINE: f32 = 0.923_879_5;
/// No join reaches along a segment further than this many widths, so longer ones are laid that long.
const MAX_LENGTH: f32 = 16.0;
/// Rungs that cross by less than this many widths do so by rounding.
const ROUNDING: f32 = 1e-4;

/// A sample on the flat path. Lengths are in widths, and left is where `v` is 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub frame: Frame,
    /// The cosine and sine of the turn to the left.
    pub turn: Vec2,
    /// Of the segment after it.
    pub length: f32,
    pub radius: f32,
    place: Vec2,
    /// Of the segment after it, or at the tail of the one before.
    direction: Vec2,
}

impl Station {
    #[inline(always)]
    pub(super) fn new(frame: Frame, turn: Vec2, length: f32, radius: f32) -> Self {
        Self {
            frame,
            turn,
            length: if length > 0.0 { length.min(MAX_LENGTH) } else { 0.0 },
            radius,
            place: Vec2::ZERO,
            direction: Vec2::X,
        }
    }

    /// Of the segment before it, or at the head of the one after.
    #[inline(always)]
    fn incoming(&self) -> Vec2 {
        self.direction.rotate(Vec2::new(self.turn.x, -self.turn.y))
    }

    /// An offset on the flat path, in the space of the trail.
    #[inline(always)]
    fn lift(&self, offset: Vec2) -> Vec3A {
        self.frame.forward * offset.dot(self.direction) + self.frame.side * self.direction.perp_dot(offset)
    }
}

/// Whether a join reaches to the open head of a stretch, and to its open tail. What was written is of no use.
#[derive(Clone, Copy, Debug)]
pub(super) struct TooShort(pub [bool; 2]);

impl TooShort {
    fn unless(are_open: [bool; 2], are_plain: [bool; 2]) -> Result<(), Self> {
        let ends = [0, 1].map(|end| are_open[end] && !are_plain[end]);
        if ends == [false; 2] { Ok(()) } else { Err(Self(ends)) }
    }
}

/// The buffers of one thread.
#[derive(Clone, Debug, Default)]
pub(super) struct Joiner {
    /// One for each rung of the piece.
    stations: Vec<Station>,
    mitres: mitre::Mitres,
    rounds: round::Rounds,
}

impl Joiner {
    /// Makes room for pieces of so many samples, so that building them does not allocate.
    pub(super) fn reserve(&mut self, samples: usize, is_round: bool) {
        self.stations.clear();
        self.stations.reserve(samples);
        self.mitres.reserve(samples);
        if is_round {
            self.rounds.reserve(samples);
        }
    }

    /// Writes a piece.
    ///
    /// It may be only a stretch of one, which runs on past an end that is open. That end then gets the
    /// same mitred pair as in the whole piece. The first two vertices are the pair at an open head, and
    /// the result is the first vertex of that at an open tail.
    pub(super) fn lay<V: Vertex>(
        &mut self,
        piece: &[Rung],
        beyond: Beyond,
        camera: Vec3,
        strip: &mut Strip<'_, '_, V>,
    ) -> Result<u32, TooShort> {
        let are_open = beyond.are_open();
        flatten::flatten(piece, beyond, camera, self, strip);
        if self.stations.is_empty() {
            return TooShort::unless(are_open, [false; 2]).map(|()| 0);
        }
        let mut place = Vec2::ZERO;
        let mut direction = Vec2::X;
        for station in &mut self.stations {
            direction = direction.rotate(station.turn);
            // One step of Newton's method keeps it a unit vector.
            direction *= 1.5 - 0.5 * direction.length_squared();
            station.place = place;
            station.direction = direction;
            place += direction * station.length;
        }
        let stations = &self.stations[..];
        let folds = self.mitres.start(stations, strip.ribbon().has_plain_joins);
        if strip.ribbon().has_round_joins && (folds || stations.iter().any(|at| at.turn.x < ARC_STEP_COSINE))
        {
            return self.rounds.lay(stations, piece, are_open, strip);
        }
        if folds {
            self.mitres.unfold(stations);
            TooShort::unless(are_open, self.mitres.are_ends_alone())?;
        }
        Ok(self.mitres.lay(stations, piece, are_open, strip))
    }
}
