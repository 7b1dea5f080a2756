//! `facet_px`: how far the drawn curve is from being smooth.
//!
//! A joint of θ radians between straight runs L₁ and L₂ has a facet of min(L₁, L₂) · θ / 8, which
//! on a regular polygon is the sagitta. Vertices within a run change nothing.

use glam::DVec3;
use trailbench_algorithms::Facing;

use super::Screen;
use super::faults::Sighting;
use super::ideal_trail::IdealTrail;
use super::spine::{Node, Spine};
use super::surface::Surface;
use crate::tape::{PathCorner, angle};

/// Points that are closer than this many widths are one, since a leg that short shows no direction.
pub(super) const MIN_LEG: f64 = 0.02;
/// Joints within the first of these widths of each other are one, and from the second on they are not.
const ONE_JOINT: [f64; 2] = [0.125, 0.375];
/// A run ends once it has turned by this fraction of its joint's angle.
const RUN_TURN: f64 = 0.25;
/// A joint within the first of these widths of a corner of the tape may be part of that corner. One
/// within the second may be that corner, if it makes at least this fraction of its turn.
const CORNER_REACH: [f64; 2] = [0.25, 1.0];
const WHOLE_CORNER: f64 = 0.75;

#[derive(Clone, Copy)]
struct Joint {
    position: DVec3,
    weight: f64,
    along: f64,
    /// The unit vector to the next joint.
    direction: DVec3,
}

/// Reused from frame to frame, for its buffer.
#[derive(Default)]
pub(super) struct Facets {
    joints: Vec<Joint>,
}

impl Facets {
    /// Raises `worst` to the largest facet.
    pub(super) fn find(
        &mut self,
        spine: &Spine,
        surface: &Surface,
        trail: &IdealTrail,
        screen: &Screen,
        worst: &mut Sighting,
    ) {
        let time = trail.now.time;
        // A mesh may outlast the ideal trail, and its corners are still real.
        let corners = trail.course().corners_between(time - 2.0 * trail.ideal.now.lifetime, time);
        let is_blade = trail.ideal.facing == Facing::Blade;
        for piece in spine.nodes.chunk_by(|_, next| next.is_joined) {
            self.joints.clear();
            for node in piece {
                self.push(if is_blade { tip(node, surface) } else { node.rung.position }, node.weight);
            }
            for first in 1..self.joints.len().saturating_sub(1) {
                self.try_joints_from(first, corners, screen, worst);
            }
        }
    }

    fn push(&mut self, position: DVec3, weight: f64) {
        let mut along = 0.0;
        if let Some(last) = self.joints.last_mut() {
            let length = last.position.distance(position);
            if length < MIN_LEG {
                return;
            }
            last.direction = (position - last.position) / length;
            along = last.along + length;
        }
        self.joints.push(Joint { position, weight, along, direction: DVec3::ZERO });
    }

    /// Tries this joint alone, and together with each that follows closely.
    fn try_joints_from(&self, first: usize, corners: &[PathCorner], screen: &Screen, worst: &mut Sighting) {
        let joints = &self.joints;
        let Joint { position: start, weight, along, .. } = joints[first];
        let incoming = joints[first - 1].direction;
        let local = screen.at(start);
        for (last, end) in joints[..joints.len() - 1].iter().enumerate().skip(first) {
            let extent = end.along - along;
            let oneness = ((ONE_JOINT[1] - extent) / (ONE_JOINT[1] - ONE_JOINT[0])).min(1.0);
            if oneness <= 0.0 {
                return;
            }
            let bend = end.direction - incoming;
            let chord = bend.length();
            // An angle is at most π/2 times its chord, so this bounds the facet for each width of run.
            let bound = 0.2 * chord * weight * oneness * local.scale * local.stretch;
            if bound * along.min(joints[joints.len() - 1].along - along) <= worst.size {
                continue;
            }
            let legs = |[from, to]: &[Joint; 2]| (from.direction, to.along - from.along);
            let before = straight_run(joints[..=first].array_windows().rev().map(legs), RUN_TURN * chord);
            let run = before.min(straight_run(joints[last..].array_windows().map(legs), RUN_TURN * chord));
            // Joints that lie as far apart as their runs are long are a polygon's, and not one.
            let length = (run + extent) * (1.0 - 0.75 * (extent / run).powi(2));
            if bound * length <= worst.size {
                continue;
            }
            let turn = angle(incoming, end.direction);
            let sag = local.project(bend * (length * turn / 8.0 / chord));
            // What lies along the trail on the screen changes no outline.
            let across = local
                .project(incoming + end.direction)
                .try_normalize()
                .map_or(sag.length(), |ahead| ahead.perp_dot(sag).abs());
            let size = across * weight * oneness;
            if size > worst.size {
                let middle = start.midpoint(end.position);
                worst.offer(size * not_a_corner(middle, turn, corners), middle);
            }
        }
    }
}

/// The point of a rung where `v` is 1.
fn tip(node: &Node, surface: &Surface) -> DVec3 {
    node.rung.position + 0.5 * surface.across(&node.rung)
}

/// How far these legs go straight on. Each counts less as the run nears a turn of `max_chord`.
fn straight_run(mut legs: impl Iterator<Item = (DVec3, f64)>, max_chord: f64) -> f64 {
    let Some((heading, mut run)) = legs.next() else { return 0.0 };
    let mut straightness = 1.0_f64;
    for (direction, length) in legs {
        straightness = straightness.min(1.0 - direction.distance(heading) / max_chord);
        if straightness <= 0.0 {
            break;
        }
        run += length * straightness;
    }
    run
}

/// 0 where the joint is a corner of the tape that has at least half its turn, and 1 where that has a quarter or less.
fn not_a_corner(position: DVec3, turn: f64, corners: &[PathCorner]) -> f64 {
    let sharpest_within = |reach: f64| {
        let near =
            corners.iter().filter(|corner| corner.point.position.distance_squared(position) < reach * reach);
        near.map(|corner| corner.excess).fold(0.0, f64::max)
    };
    // A corner that is drawn as one, but in the wrong place, is path error.
    let misplaced = Some(sharpest_within(CORNER_REACH[1])).filter(|excess| turn >= WHOLE_CORNER * excess);
    let excess = misplaced.unwrap_or_else(|| sharpest_within(CORNER_REACH[0]));
    (2.0 - 4.0 * excess / turn).clamp(0.0, 1.0)
}
