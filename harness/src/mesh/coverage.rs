//! Which cells of a grid are covered more than once, found 64 cells at a time.

use std::ops::Range;

use glam::IVec2;

#[derive(Default)]
pub(crate) struct Coverage {
    /// A bit for each cell that is covered once, and one for each that is covered again.
    words: Vec<[u64; 2]>,
    words_a_row: usize,
    has_layers: bool,
}

impl Coverage {
    pub(crate) fn clear(&mut self, grid: IVec2) {
        self.words_a_row = (grid.x as usize).div_ceil(64);
        self.words.clear();
        self.words.resize(self.words_a_row * grid.y as usize, [0; 2]);
        self.has_layers = false;
    }

    #[inline]
    pub(crate) fn add(&mut self, y: i32, row: Range<i32>) {
        for (word, bits) in words_of(row) {
            let [once, again] = &mut self.words[y as usize * self.words_a_row + word as usize];
            *again |= *once & bits;
            *once |= bits;
            self.has_layers |= *again != 0;
        }
    }

    pub(crate) fn has_layers(&self) -> bool {
        self.has_layers
    }

    /// Those of these cells that are covered more than once.
    #[inline]
    pub(crate) fn layered(&self, y: i32, row: Range<i32>) -> impl Iterator<Item = i32> {
        words_of(row).flat_map(move |(word, bits)| {
            let mut left = self.words[y as usize * self.words_a_row + word as usize][1] & bits;
            std::iter::from_fn(move || {
                let bit = (left != 0).then(|| left.trailing_zeros())?;
                left &= left - 1;
                Some(64 * word + bit as i32)
            })
        })
    }
}

/// Each word that a row, which must not be empty, reaches into, with its bits there.
#[inline]
fn words_of(Range { start, end }: Range<i32>) -> impl Iterator<Item = (i32, u64)> {
    (start >> 6..((end - 1) >> 6) + 1).map(move |word| {
        let [below, above] = [start - 64 * word, 64 * word + 64 - end].map(|bits| bits.max(0));
        (word, u64::MAX << below & u64::MAX >> above)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_rows_are_layered_where_they_meet_also_across_words() {
        let mut coverage = Coverage::default();
        coverage.clear(IVec2::new(200, 2));
        [(0, 0..200), (1, 3..130)].into_iter().for_each(|(y, row)| coverage.add(y, row));
        assert!(!coverage.has_layers());
        coverage.add(1, 60..192);
        assert!(coverage.has_layers() && coverage.layered(1, 0..200).eq(60..130));
        assert!(coverage.layered(1, 64..128).eq(64..128) && coverage.layered(0, 0..200).next().is_none());
    }
}
