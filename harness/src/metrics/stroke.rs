//! `spike_px` and `notch_px`: the mesh against its own centreline, stroked at the right width with round joins.

use glam::{DVec2, DVec3};

use super::facets::MIN_LEG;
use super::faults::Sighting;
use super::spine::{Node, Spine};
use super::surface::Surface;

/// Sizes that differ by less than this many pixels are the same, so that rounding starts no search.
pub(super) const ROUNDING: f64 = 1e-3;

impl Node {
    /// In pixels.
    fn least_radius(&self) -> f64 {
        0.5 * self.widths[0] * self.local.scale
    }

    fn greatest_radius(&self) -> f64 {
        0.5 * self.widths[1] * self.local.scale * self.local.stretch
    }
}

/// Raises `worst` to the furthest that a vertex lies outside the stroke, whose ends are round.
pub(super) fn find_spike(spine: &Spine, surface: &Surface, worst: &mut Sighting) {
    let nodes = &spine.nodes;
    let mut is_new = vec![true; spine.vertices.len()];
    let corners = surface.seen_faces().flat_map(|face| face.corners).map(|corner| corner as usize);
    for corner in corners.filter(|corner| std::mem::take(&mut is_new[*corner])) {
        let vertex = &spine.vertices[corner];
        let allowed = worst.size / vertex.weight + ROUNDING;
        let own = &nodes[vertex.node];
        if vertex.weight <= 0.0
            || vertex.place.distance_squared(own.local.place) <= (own.greatest_radius() + allowed).powi(2)
        {
            continue;
        }
        let outside = |leg: usize| {
            let from = &nodes[leg];
            let to = nodes.get(leg + 1).filter(|to| to.is_joined).unwrap_or(from);
            let (t, distance) = nearest_on(from.local.place, to.local.place, vertex.place);
            distance - from.greatest_radius() * (1.0 - t) - to.greatest_radius() * t
        };
        let first = vertex.node.saturating_sub(2);
        if let Some(reach) = least_above(allowed, (first..nodes.len()).chain((0..first).rev()).map(outside)) {
            worst.offer(reach * vertex.weight, surface.points[corner].position);
        }
    }
}

/// Raises `worst` to the furthest that the stroke, whose ends are flat, lies outside the mesh.
pub(super) fn find_notch(spine: &Spine, surface: &Surface, worst: &mut Sighting) {
    for piece in spine.nodes.chunk_by(|_, next| next.is_joined) {
        let mut from = 0;
        // The direction of the leg before, and whether it was drawn whole.
        let mut before: Option<(DVec2, bool)> = None;
        for (to, end) in piece.iter().enumerate().skip(1) {
            let start = &piece[from];
            let span = end.local.place - start.local.place;
            let length = span.length();
            if length < MIN_LEG * start.local.scale {
                continue;
            }
            let direction = span / length;
            let slack = worst.size / start.weight.max(end.weight) + ROUNDING;
            let is_whole = to == from + 1
                && !end.rung.starts_run
                && spans_its_width([start, end], direction, slack, spine);
            let mut try_point = |t: f64, offset: DVec2| {
                let radius = start.least_radius() * (1.0 - t) + end.least_radius() * t;
                let weight = start.weight * (1.0 - t) + end.weight * t;
                let point = start.local.place + span * t + offset * radius;
                let near = start.rung.link.saturating_sub(2)..(end.rung.link + 2).min(surface.links.len());
                let faces = surface.faces_of(near).chain(surface.seen_faces());
                let distances = faces.scan(f64::INFINITY, |least, face| {
                    let corners = face.corners.map(|corner| spine.vertices[corner as usize].place);
                    *least = distance_within(*least, corners, point);
                    Some(*least)
                });
                if let Some(depth) = least_above(worst.size / weight + ROUNDING, distances) {
                    worst.offer(depth * weight, start.rung.position.lerp(end.rung.position, t));
                }
            };
            if !is_whole {
                for t in [0.0, 0.5, 1.0] {
                    [-1.0, 1.0].into_iter().for_each(|side| try_point(t, direction.perp() * side));
                }
            }
            if let Some((incoming, _)) = before.filter(|(_, was_whole)| !(is_whole && *was_whole)) {
                let bend = incoming - direction;
                // On a straight run that is rounding, and may point anywhere.
                if bend.length() > ROUNDING {
                    try_point(0.0, bend.normalize());
                }
            }
            before = Some((direction, is_whole));
            from = to;
        }
    }
}

/// Whether both rungs of a quad reach the stroke's edges, the same way round.
fn spans_its_width(ends: [&Node; 2], direction: DVec2, slack: f64, spine: &Spine) -> bool {
    let reaches = ends.map(|node| {
        let off = |vertex: u32| direction.perp_dot(spine.vertices[vertex as usize].place - node.local.place);
        ([-off(node.rung.edge[0]), off(node.rung.edge[1])], node.least_radius() - slack)
    });
    [-1.0, 1.0]
        .into_iter()
        .any(|side| reaches.iter().all(|(offs, needed)| offs.iter().all(|off| off * side >= *needed)))
}

/// A ribbon that does not face the player is no stroke. Its rungs should each have the right length.
pub(super) fn compare_rungs(spine: &Spine, surface: &Surface, spike: &mut Sighting, notch: &mut Sighting) {
    for node in &spine.nodes {
        let across = surface.across(&node.rung);
        let length = across.length();
        let seen =
            across.try_normalize().map_or(node.local.scale, |way: DVec3| node.local.project(way).length());
        let in_pixels = 0.5 * seen * node.weight;
        spike.offer((length - node.widths[1]) * in_pixels, node.rung.position);
        notch.offer((node.widths[0] - length) * in_pixels, node.rung.position);
    }
}

/// The least of these values, unless one of them is at most `bound`.
fn least_above(bound: f64, mut values: impl Iterator<Item = f64>) -> Option<f64> {
    let least = values
        .try_fold(f64::INFINITY, |least, value| if value <= bound { None } else { Some(least.min(value)) });
    least.filter(|least| least.is_finite())
}

/// The fraction along a line of its nearest point, and the distance to that.
fn nearest_on(from: DVec2, to: DVec2, point: DVec2) -> (f64, f64) {
    let t =
        ((point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (t, point.distance(from + (to - from) * t))
}

/// The distance to a triangle, or `least` if that is less.
#[inline]
pub(super) fn distance_within(least: f64, [a, b, c]: [DVec2; 3], point: DVec2) -> f64 {
    if (a.min(b).min(c) - point).max(point - a.max(b).max(c)).max_element() > least {
        return least;
    }
    let edges = [[a, b], [b, c], [c, a]];
    let sides = edges.map(|[from, to]| (to - from).perp_dot(point - from));
    if sides.iter().all(|side| *side > 0.0) || sides.iter().all(|side| *side < 0.0) {
        return 0.0;
    }
    edges.into_iter().map(|[from, to]| nearest_on(from, to, point).1).fold(least, f64::min)
}
