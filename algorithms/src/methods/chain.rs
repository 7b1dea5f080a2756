//! A list of ageing points, newest first, in a trail's fixed slice.

use crate::settings::choice;

choice! {
    /// What an expired point does.
    Tail {
        /// It vanishes at once.
        Drop,
        /// It slides to the next.
        Slide,
    }
}

/// Capacity for the two extra ends that a break in the trail makes.
pub(crate) const SPARE_POINTS: usize = 2;

pub(crate) trait Link: Copy {
    fn age(&self) -> f32;
    /// Whether the trail runs on from this point to the next older one.
    fn joined(&self) -> bool;
}

/// Adds a newest point. When the slice is full, the oldest goes.
pub(crate) fn push_front<P: Copy>(points: &mut [P], live: &mut usize, point: P) {
    *live = (*live + 1).min(points.len());
    points.copy_within(..*live - 1, 1);
    points[0] = point;
}

/// Drops expired points, but keeps one while the tail is still on its way to the next.
pub(crate) fn expire<P: Link>(points: &[P], live: &mut usize, lifetime: f32) {
    while let [newer @ .., last] = &points[..*live] {
        let holds_tail = newer.last().is_some_and(|next| next.joined() && next.age() < lifetime);
        if last.age() < lifetime || holds_tail {
            break;
        }
        *live -= 1;
    }
}

/// Whether the head is at least `interval` younger than the point before it.
pub(crate) fn is_due<P: Link>(points: &[P], interval: f32) -> bool {
    // The slack keeps rounding from skipping a frame when the interval is whole frames.
    points[1].age() - points[0].age() >= interval * (1.0 - 1e-4)
}
