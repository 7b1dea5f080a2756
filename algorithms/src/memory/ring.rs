//! Places in a ring of points, whose head steps back as points are added.

use std::ops::Range;

/// Where the point with this index from the head is, in a ring of this size.
#[inline(always)]
pub(crate) fn ring_place(head: usize, index: usize, size: usize) -> usize {
    let place = head + index;
    place.min(place.wrapping_sub(size))
}

/// A place and its two neighbours.
#[inline(always)]
pub(crate) fn around(place: usize) -> Range<usize> {
    place.saturating_sub(1)..place.saturating_sub(1) + 3
}
