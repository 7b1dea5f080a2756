//! Which of a mesh's indices need not be written again.

use super::MeshSize;

/// Where each plain strip ended, of those with which the index buffer starts. In a fleet whose trails keep
/// their counts of quads, that is all of it. The first strip that differs moves all those after it.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptStrips {
    ends: Vec<MeshSize>,
    /// How many of them this frame has passed.
    passed: usize,
}

impl KeptStrips {
    /// Starts a frame, with capacity for so many strips.
    pub(crate) fn rewind(&mut self, strips: usize) {
        self.passed = 0;
        self.ends.reserve(strips.saturating_sub(self.ends.len()));
    }

    /// Other indices are about to be written over the rest.
    #[inline(always)]
    pub(crate) fn forget_the_rest(&mut self) {
        self.ends.truncate(self.passed);
    }

    /// Whether the buffer has this very strip. If not, it is taken to be written now.
    #[inline(always)]
    pub(super) fn has(&mut self, start: MeshSize, end: MeshSize) -> bool {
        let follows_on = start == self.ends[..self.passed].last().copied().unwrap_or_default();
        let is_kept = follows_on && self.ends.get(self.passed) == Some(&end);
        if !is_kept {
            self.forget_the_rest();
            if !follows_on || self.passed == self.ends.capacity() {
                return false;
            }
            self.ends.push(end);
        }
        self.passed += 1;
        is_kept
    }
}
