//! A log whose positions were rounded, and the smoothest motion that it can stand for.

use std::sync::Arc;

use glam::DVec3;

use super::{Events, Knot, Tape};

/// Fewer steps than this cannot show that they are noisy.
const MIN_STEPS: usize = 30;
/// Rounding changes at least this fraction of the steps, where a path of straight legs on a grid changes few.
const MIN_UNEVEN: f64 = 0.3;
/// So many passes smooth over about twenty samples.
const PASSES: usize = 300;
/// So many equal positions in a row are a rest.
const MIN_REST: usize = 12;

impl Tape {
    /// The power of ten to which a log's positions were rounded, if it is at least `least`.
    pub(crate) fn rounding(&self, least: f64) -> Option<f64> {
        let steps = || {
            self.knots
                .array_windows()
                .filter(|[_, to]| !to.events.has(Events::JUMPS))
                .map(|[from, to]| to.step_from(from))
        };
        let is_grid =
            |grid: &f64| steps().all(|step| (step / *grid).abs_diff_eq((step / *grid).round(), 1e-3));
        let grid =
            (0..12).map(|digits| 0.1_f64.powi(digits)).take_while(|grid| *grid >= least).find(is_grid)?;
        let moving = || steps().zip(steps().skip(1)).filter(|pair| *pair != (DVec3::ZERO, DVec3::ZERO));
        let uneven = moving().filter(|(first, second)| first.distance(*second) > 0.5 * grid).count();
        (uneven >= MIN_STEPS && uneven as f64 >= MIN_UNEVEN * moving().count() as f64).then_some(grid)
    }

    /// The motion with the least acceleration that rounds to the same positions.
    pub(crate) fn unrounded(&self, grid: f64) -> Self {
        let logged = &self.knots[..];
        let mut is_free: Vec<bool> = Vec::with_capacity(logged.len());
        logged
            .chunk_by(|a, b| a.settled == b.settled)
            .for_each(|same| is_free.extend(same.iter().map(|_| same.len() < MIN_REST)));
        let mut points: Vec<DVec3> = logged.iter().map(|knot| knot.settled).collect();
        // How much each sample adds to the change of velocity at the middle one of three.
        let weights_at = |[before, own, after]: &[Knot; 3]| {
            let [early, late] = [own.time - before.time, after.time - own.time].map(f64::recip);
            let jumps = own.events.has(Events::JUMPS) || after.events.has(Events::JUMPS);
            if jumps { [0.0; 3] } else { [early, -early - late, late] }
        };
        let weights: Vec<[f64; 3]> = logged.array_windows().map(weights_at).collect();
        for index in (0..PASSES).flat_map(|_| 0..logged.len()).filter(|index| is_free[*index]) {
            let (mut slope, mut stiffness) = (DVec3::ZERO, f64::MIN_POSITIVE);
            for first in index.saturating_sub(2)..weights.len().min(index + 1) {
                let change: DVec3 = (0..3).map(|part| points[first + part] * weights[first][part]).sum();
                slope += change * weights[first][index - first];
                stiffness += weights[first][index - first].powi(2);
            }
            let middle = logged[index].settled;
            points[index] =
                (points[index] - slope / stiffness).clamp(middle - 0.5 * grid, middle + 0.5 * grid);
        }
        let mut smooth = self.displaced(|_, _| 1.0, |time| points[self.at(time).sample]);
        // The velocity is as noisy as the positions that it came from.
        for (knot, logged) in Arc::make_mut(&mut smooth.knots).iter_mut().zip(logged) {
            knot.motion += knot.settled - logged.settled;
        }
        Self { orientations: self.orientations.clone(), stretches: self.stretches.clone(), ..smooth }
    }
}
