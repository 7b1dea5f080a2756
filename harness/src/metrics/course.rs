//! The whole ideal path in widths, with its real corners, and where it starts another pass.

use std::ops::Range;

use glam::{DVec2, DVec3};
use trailbench_algorithms::Facing;

use super::{Ideal, Screen};
use crate::mesh::distance_to_chords;
use crate::tape::{OutlinePoint, PathCorner, corners};

/// Layers that are further apart than this many widths along the trail are a crossing. At a corner
/// of 120° they are at most 1.73 apart.
pub(crate) const CROSSING: f64 = 2.0;
/// The path has at least so many points in a lifetime, so that ages are right where it is slow.
const POINTS_A_LIFETIME: f64 = 64.0;
/// A turn of over 120° within one width starts another pass. The slack is for one of exactly 120°.
const HAIRPIN_COSINE: f64 = -0.501;
/// A step of fewer widths than this has no direction.
const NO_STEP: f64 = 1e-4;
/// A hairpin is looked for over at most so many steps, however a noisy path crowds them.
const MAX_STEPS_BACK: usize = 64;
/// Another leg must be nearer by this factor, which the noise of a real tape does not make.
const NEARER: f64 = 0.9;

#[derive(Debug)]
pub(super) struct Course {
    pub points: Vec<OutlinePoint>,
    /// For a shape that follows the emitter's orientation, the ribbon's full width at each point.
    pub across: Vec<DVec3>,
    /// Of the line whose facets count: the path, or that of a blade's tip.
    corners: Vec<PathCorner>,
}

impl Course {
    pub(super) fn new(ideal: &Ideal) -> Self {
        let interval = ideal.now.lifetime / POINTS_A_LIFETIME;
        let points = ideal.path.outline(ideal.width, interval);
        let is_blade = ideal.facing == Facing::Blade;
        let unit = if is_blade { ideal.width } else { 1.0 };
        let across = points.iter().map_while(|point| Some(ideal.across(point.time)? / unit)).collect();
        let tip = is_blade.then(|| ideal.tip_path().outline(ideal.width, interval));
        Self { corners: corners(tip.as_ref().unwrap_or(&points)), points, across }
    }

    /// The corners that were passed between two times.
    pub(super) fn corners_between(&self, from: f64, to: f64) -> &[PathCorner] {
        let [first, end] =
            [from, to].map(|time| self.corners.partition_point(|corner| corner.point.time < time));
        &self.corners[first..end]
    }

    /// Whether a point this far to one side of the path belongs to another part of it, as seen along `view`: on
    /// the inside of a turn, the nearer leg is the one that is drawn. `drawn` says where it is beside the path.
    pub(super) fn is_under_another_leg(&self, drawn: f64, point: DVec3, distance: f64, view: DVec3) -> bool {
        let seen = |at: &OutlinePoint| (at.position - point).reject_from_normalized(view);
        let [first, end] =
            [-CROSSING, CROSSING].map(|off| self.points.partition_point(|point| point.drawn < drawn + off));
        let near = &self.points[first.saturating_sub(1)..self.points.len().min(end + 1)];
        let chords = near.array_windows().filter(|[from, to]| from.piece == to.piece);
        distance_to_chords(chords.map(|[from, to]| [seen(from), seen(to)]), DVec3::ZERO) < NEARER * distance
    }

    /// The points between two times, and one more at each end.
    pub(super) fn around(&self, from: f64, to: f64) -> Range<usize> {
        let first = self.points.partition_point(|point| point.time <= from).saturating_sub(1);
        first..(self.points.partition_point(|point| point.time < to) + 1).clamp(first, self.points.len())
    }

    /// Adds the drawn length at which each further pass starts, over these points and in their order.
    pub(super) fn passes(&self, points: Range<usize>, screen: &Screen, starts: &mut Vec<f64>) {
        let mut steps: Vec<(DVec2, f64, f64)> = Vec::new();
        let mut sweeps = [0.0_f64; 2];
        for index in points.clone().skip(1) {
            let [from, to] = [index - 1, index].map(|index| &self.points[index]);
            let is_break = from.piece != to.piece;
            let start = if is_break {
                Some(from.drawn)
            } else if self.across.is_empty() {
                hairpin(&mut steps, screen, from, to)
            } else {
                self.turns_over(&mut sweeps, screen, index).then_some(from.drawn)
            };
            if is_break {
                steps.clear();
                sweeps = [0.0; 2];
            }
            starts.extend(start);
        }
    }

    /// Adds the drawn length of each step in which a blade turns about a point of itself. The surface that
    /// it sweeps then lies on itself round that point, however well it is drawn.
    pub(super) fn pivots(&self, points: Range<usize>, screen: &Screen, starts: &mut Vec<f64>) {
        let pivots = |index: &usize| self.edge_sweeps(screen, *index).into_iter().product::<f64>() < 0.0;
        starts.extend(points.skip(1).filter(pivots).map(|index| self.points[index].drawn));
    }

    /// How far each edge of an oriented ribbon moves across it on the screen in the step to this point, in square widths.
    fn edge_sweeps(&self, screen: &Screen, index: usize) -> [f64; 2] {
        let edge = |index: usize, side: f64| self.points[index].position + self.across[index] * side;
        let local = screen.at(self.points[index].position);
        let across = local.project(self.across[index]);
        [-0.5, 0.5].map(|side| {
            across.perp_dot(local.project(edge(index, side) - edge(index - 1, side))) / local.scale.powi(2)
        })
    }

    /// Whether either edge of an oriented ribbon sweeps back over the screen in the step to this point.
    fn turns_over(&self, sweeps: &mut [f64; 2], screen: &Screen, index: usize) -> bool {
        let mut has_turned = false;
        for (sweep, now) in sweeps.iter_mut().zip(self.edge_sweeps(screen, index)) {
            if now.abs() > NO_STEP {
                has_turned |= std::mem::replace(sweep, now) * now < 0.0;
            }
        }
        has_turned
    }
}

/// Takes one more step, and returns the middle of the hairpin that it completes on the screen.
///
/// `steps` holds each one's direction, its length in widths, and the drawn length at its end.
fn hairpin(
    steps: &mut Vec<(DVec2, f64, f64)>,
    screen: &Screen,
    from: &OutlinePoint,
    to: &OutlinePoint,
) -> Option<f64> {
    let local = screen.at(from.position);
    let step = local.project(to.position - from.position) / local.scale;
    let length = Some(step.length()).filter(|length| *length > NO_STEP)?;
    let direction = step / length;
    let mut between = 0.0;
    let mut within_a_width = steps.iter().rev().take(MAX_STEPS_BACK).take_while(|(_, length, _)| {
        let is_within = between <= 1.0;
        between += length;
        is_within
    });
    let opposite = within_a_width.find(|(earlier, ..)| earlier.dot(direction) < HAIRPIN_COSINE);
    let middle = opposite.map(|(.., drawn)| drawn.midpoint(from.drawn));
    if middle.is_some() {
        steps.clear();
    }
    steps.push((direction, length, to.drawn));
    middle
}
