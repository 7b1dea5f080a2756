//! One trail's samples with their distances, as scalar code reads them.

use super::Sample;

/// A sample, and its distance from the head along the trail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rung {
    pub sample: Sample,
    pub distance: f32,
    /// Whether a quad joins it to the rung before.
    pub joined: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Polyline {
    pub rungs: Vec<Rung>,
    pub odometer: f64,
}

impl Polyline {
    /// Empties it, with capacity for this many rungs.
    #[inline]
    pub(crate) fn reset(&mut self, capacity: usize) {
        self.rungs.clear();
        self.rungs.reserve(capacity);
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[Rung]> {
        self.rungs.chunk_by(|_, next| next.joined)
    }

    pub(crate) fn length(&self) -> f32 {
        self.rungs.last().map_or(0.0, |rung| rung.distance)
    }
}
