//! A path that an algorithm has drawn for itself, to lay its samples along.

use std::ops::Range;

use super::{Centreline, Sample};

/// What [`Centreline::along_a_path`] hands back: the samples that were drawn, with their distances.
#[derive(Clone, Copy, Debug)]
pub struct DrawnPath<'a> {
    pieces: &'a [Range<usize>],
    points: &'a [[f32; 4]],
    distances_behind: &'a [f32],
    distances: &'a [f32],
}

impl<'a> DrawnPath<'a> {
    /// Slices of one length share one bounds check.
    #[inline(always)]
    pub(super) fn of(line: &'a Centreline) -> Self {
        Self {
            pieces: &line.pieces,
            points: &line.points[..line.len],
            distances_behind: &line.distances_behind[..line.len],
            distances: &line.distances[..line.len],
        }
    }

    /// The indices of each unbroken piece's samples, from head to tail.
    #[inline(always)]
    pub fn pieces(&self) -> &'a [Range<usize>] {
        self.pieces
    }

    /// One sample.
    ///
    /// # Panics
    /// If there is no such sample.
    #[inline(always)]
    pub fn sample(&self, index: usize) -> Sample {
        Sample::stored(self.points[index], self.distances_behind[index])
    }

    /// Each sample's distance from the head, along the path.
    #[inline(always)]
    pub fn distances(&self) -> &'a [f32] {
        self.distances
    }

    /// Each sample's [`Sample::behind`].
    #[inline(always)]
    pub fn distances_behind(&self) -> &'a [f32] {
        self.distances_behind
    }
}
