//! Lengths of, and distances to, a line that is made of straight chords.

use glam::DVec3;

/// The length of all the chords together.
pub fn sum_of_chords(chords: impl IntoIterator<Item = [DVec3; 2]>) -> f64 {
    chords.into_iter().map(|[from, to]| from.distance(to)).sum()
}

/// The distance from `point` to the nearest chord. It is infinite if there is none.
pub fn distance_to_chords(chords: impl IntoIterator<Item = [DVec3; 2]>, point: DVec3) -> f64 {
    let to_chord =
        |[from, to]: [DVec3; 2]| point.distance(from.lerp(to, nearest_fraction([from, to], point)));
    chords.into_iter().map(to_chord).fold(f64::INFINITY, f64::min)
}

/// How far along a chord, from 0 to 1, its nearest point to `point` lies.
#[inline]
pub(crate) fn nearest_fraction([from, to]: [DVec3; 2], point: DVec3) -> f64 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
