//! The distance along a trail, as the sum of its chords.

use glam::Vec3;

/// Follows a trail from head to tail.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ChordSum {
    /// The position that it has reached.
    pub position: Vec3,
    /// The distance of that position from the head.
    pub distance: f32,
}

impl ChordSum {
    /// Moves on to `position`, and returns the chord's length. A gap, which is not `joined`, has none.
    #[inline(always)]
    pub(crate) fn advance(&mut self, position: Vec3, joined: bool) -> f32 {
        let chord = if joined { self.position.distance(position) } else { 0.0 };
        *self = Self { position, distance: self.distance + chord };
        chord
    }
}
