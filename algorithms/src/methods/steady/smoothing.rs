//! Rounds corners by a stated distance, whatever the frame rate and the budget.
//!
//! Each young cut is drawn at the mean of the path round it. That is always worked out from the
//! path as it was laid, so it does not add up from frame to frame.

use glam::DVec3;

use super::Steady;
use super::cut::Cut;
use crate::methods::elapsed::Elapsed;

/// A mean over this much path to either side passes one unit inside a right angle: 2√2.
pub(super) const REACH_PER_CUT: f64 = 2.0 * std::f64::consts::SQRT_2;

/// Smooths the newest piece. From `final_distance_behind` back, its path is as it was in the last frame.
/// Returns how many of the newest cuts it has gone over.
pub(super) fn smooth(
    rules: &Steady,
    cuts: &mut [Cut],
    elapsed: Elapsed,
    final_distance_behind: f32,
) -> usize {
    let start = cuts.iter().rposition(|cut| !cut.joined).unwrap_or(0);
    let piece = &mut cuts[start..];
    let [oldest, next, ..] = *piece else { return 0 };
    let newest = piece.len() - 1;
    // The tail glides, so the reach next to it does not jump when a cut expires.
    let alive = ((rules.lifetime - elapsed.time - next.age) / (oldest.age - next.age)).clamp(0.0, 1.0);
    let head = piece[newest].distance_behind;
    let tail = next.distance_behind + (oldest.distance_behind - next.distance_behind) * alive;
    let mut ends = [Sum { index: newest, total: DVec3::ZERO }; 2];
    for index in (1..newest).rev() {
        let Cut { position, age, distance_behind, .. } = piece[index];
        if age + elapsed.time > rules.smoothing_duration
            || distance_behind - final_distance_behind > rules.smoothing_reach
        {
            return newest - index;
        }
        let reach = f64::from(rules.smoothing_reach.min(distance_behind - head).min(tail - distance_behind));
        if reach > f64::from(rules.same_place) {
            let distance_behind = f64::from(distance_behind);
            let window =
                ends[1].up_to(piece, distance_behind + reach) - ends[0].up_to(piece, distance_behind - reach);
            piece[index].rounding = (window / (2.0 * reach) - position.as_dvec3()).as_vec3();
        }
    }
    newest
}

/// Positions summed over distance, from the head to a cut.
#[derive(Clone, Copy)]
struct Sum {
    index: usize,
    total: DVec3,
}

impl Sum {
    /// `distance_behind` must not be less than it was before.
    fn up_to(&mut self, piece: &[Cut], distance_behind: f64) -> DVec3 {
        loop {
            let [older, newer] = [self.index - 1, self.index].map(|index| &piece[index]);
            let from = newer.position.as_dvec3();
            let to = older.position.as_dvec3();
            let length = f64::from(older.distance_behind) - f64::from(newer.distance_behind);
            let wanted = distance_behind - f64::from(newer.distance_behind);
            if wanted <= length || self.index == 1 {
                let t = if length > 0.0 { (wanted / length).clamp(0.0, 1.0) } else { 0.0 };
                return self.total + from.lerp(to, 0.5 * t) * wanted;
            }
            self.total += from.midpoint(to) * length;
            self.index -= 1;
        }
    }
}
