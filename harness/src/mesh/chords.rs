//! Lengths of, and distances to, a line that is made of straight chords.

use glam::DVec3;

/// The length of all the chords together.
pub fn sum_of_chords(chords: impl IntoIterator<Item = [DVec3; 2]>) -> f64 {
    chords.into_iter().map(|[from, to]| from.distance(to)).sum()
}

/// The distance from `point` to the nearest chord. It is infinite if there is none.
pub fn distance_to_chords(chords: impl IntoIterator<Item = [DVec3; 2]>, point: DVec3) -> f64 {
    let to_chord = |[from, to]: [DVec3; 2]| {
        let t = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        point.distance(from.lerp(to, t.clamp(0.0, 1.0)))
    };
    chords.into_iter().map(to_chord).fold(f64::INFINITY, f64::min)
}
