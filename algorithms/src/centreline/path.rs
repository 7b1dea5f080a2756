//! A path that an algorithm has drawn for itself, to lay its samples along.

use std::ops::Range;

use super::{Rung, Sample};

/// What [`along_a_path`](super::Centreline::along_a_path) hands back: the samples that were drawn, with their distances.
#[derive(Clone, Copy, Debug)]
pub struct DrawnPath<'a> {
    pub(super) pieces: &'a [Range<usize>],
    pub(super) rungs: &'a [Rung],
    pub(super) distances: &'a [f32],
    pub(super) behind: &'a [f32],
}

impl<'a> DrawnPath<'a> {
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
        self.rungs[index].sample
    }

    /// Each sample's distance from the head, along the path.
    #[inline(always)]
    pub fn distances(&self) -> &'a [f32] {
        self.distances
    }

    /// Each sample's [`Sample::behind`].
    #[inline(always)]
    pub fn distances_behind(&self) -> &'a [f32] {
        self.behind
    }
}
