//! A mesh's own centreline, from rung to rung, with the opacity and the right width along it.
//!
//! A mesh does not say how old its vertices are. So the stations tie its length to the ideal
//! trail's, and each place takes the age of the ideal trail there.

use glam::{DVec2, DVec3};

use super::Screen;
use super::face::Point;
use super::ideal_trail::IdealTrail;
use super::screen::Local;
use super::surface::{Rung, Surface, TOUCHING, other_layer_cost};
use crate::mesh::nearest_fraction;
use crate::tape::OutlinePoint;

/// A station ties the two lengths together if it is within the first of these widths of the mesh,
/// and an end does if it is within the second of the ideal one.
const NEAR_STATION: f64 = 1.0;
const NEAR_END: f64 = 0.25;
/// A gap of up to so many widths is a crack, unless the ideal trail has a break that near.
const MAX_CRACK: f64 = 1.0;
/// The width jumps where the emitter rested, so either width counts as right this near to a place.
const REST_SLACK: f64 = 0.05;
/// The emitter rested if it took this fraction of the lifetime to get that far to either side.
const MIN_REST: f64 = 0.2;
/// A triangle that touches no other is placed by at most so many of the nodes.
const MAX_NODES_TRIED: usize = 256;

/// A rung, as the player sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub rung: Rung,
    /// The length of the spine before it.
    pub along: f64,
    /// Whether the ribbon is meant to run to it from the node before.
    pub is_joined: bool,
    pub local: Local,
    /// Its fraction of what the colours run over.
    pub fraction: f64,
    /// The opacity, or 0 off the screen.
    pub weight: f64,
    /// The least and the greatest width that is right here.
    pub widths: [f64; 2],
    /// The point of the ideal trail that it stands for.
    pub on_ideal: Option<OutlinePoint>,
}

/// A vertex on the screen, and the place on the spine that it belongs to.
#[derive(Clone, Copy, Debug)]
pub(super) struct SeenVertex {
    pub place: DVec2,
    pub node: usize,
    /// As for a node. It is NaN for a vertex that draws nothing.
    pub along: f64,
    pub fraction: f64,
    pub weight: f64,
}

/// Reused from frame to frame, for its buffers.
#[derive(Default)]
pub(super) struct Spine {
    pub nodes: Vec<Node>,
    pub vertices: Vec<SeenVertex>,
    /// Distances from the head along the spine, and along the ideal trail. Both rise.
    ties: Vec<[f64; 2]>,
    alongs: Vec<f64>,
}

impl Spine {
    /// `aligned` has each station's link.
    pub(super) fn rebuild(
        &mut self,
        surface: &Surface,
        trail: &IdealTrail,
        aligned: &[usize],
        screen: &Screen,
    ) {
        self.alongs.clear();
        self.alongs.extend(surface.rungs.first().map(|_| 0.0));
        for [from, to] in surface.rungs.array_windows() {
            let length = if to.starts_run { 0.0 } else { from.position.distance(to.position) };
            self.alongs.push(self.alongs[self.alongs.len() - 1] + length);
        }
        self.tie(&surface.rungs, trail, aligned);
        self.lay_nodes(&surface.rungs, trail, screen);
        self.place_vertices(surface, screen);
    }

    fn tie(&mut self, rungs: &[Rung], trail: &IdealTrail, aligned: &[usize]) {
        let Self { ties, alongs, .. } = self;
        ties.clear();
        let ([head, .., tail], [.., length]) = (rungs, &alongs[..]) else { return };
        let mut add = |tie: [f64; 2]| {
            if ties.last().is_none_or(|last| tie[0] > last[0] && tie[1] > last[1]) {
                ties.push(tie);
            }
        };
        let gap_to =
            |rung: &Rung, end: DVec3| Some(rung.position.distance(end)).filter(|gap| *gap < NEAR_END);
        gap_to(head, trail.head()).into_iter().for_each(|gap| add([0.0, gap]));
        let mut leg = 0;
        for (station, link) in trail.stations.iter().zip(aligned) {
            while leg + 2 < rungs.len() && rungs[leg + 1].link <= *link {
                leg += 1;
            }
            let [from, to] = [leg, leg + 1].map(|rung| rungs[rung].position);
            let t = (station.centre - from).dot(to - from) / from.distance_squared(to);
            if t > 0.0
                && t < 1.0
                && from.lerp(to, t).distance_squared(station.centre) < NEAR_STATION * NEAR_STATION
            {
                add([alongs[leg] + (alongs[leg + 1] - alongs[leg]) * t, trail.distance_from_head(station)]);
            }
        }
        if let Some((end, gap)) = trail.tail().and_then(|(end, _)| Some((end, gap_to(tail, end)?))) {
            // A mesh may end past the ideal tail, as well as short of it.
            let before = rungs.iter().rfind(|rung| rung.position.distance(tail.position) > TOUCHING);
            let is_past =
                before.is_some_and(|rung| (tail.position - rung.position).dot(tail.position - end) > 0.0);
            add([*length, trail.length() + if is_past { gap } else { -gap }]);
        }
    }

    /// The distance from the head along the ideal trail, for one along the spine.
    pub(super) fn to_ideal(&self, along: f64) -> f64 {
        self.convert(along, 0, 1)
    }

    pub(super) fn to_own(&self, distance_from_head: f64) -> f64 {
        self.convert(distance_from_head, 1, 0)
    }

    fn convert(&self, distance: f64, from: usize, to: usize) -> f64 {
        let next = self.ties.partition_point(|tie| tie[from] < distance);
        match (self.ties.get(next.wrapping_sub(1)), self.ties.get(next)) {
            (Some(a), Some(b)) => a[to] + (b[to] - a[to]) * (distance - a[from]) / (b[from] - a[from]),
            (a, b) => a.or(b).map_or(distance, |tie| tie[to] + distance - tie[from]),
        }
    }

    fn lay_nodes(&mut self, rungs: &[Rung], trail: &IdealTrail, screen: &Screen) {
        let points = &trail.course().points[trail.course_points()];
        let point_at =
            |distance: f64| point_at(points, trail.head_drawn() - distance.clamp(0.0, trail.length()));
        let time_at = |distance: f64| point_at(distance).map_or(trail.now.time, |point| point.time);
        let is_tapered = trail.ideal.width_curve.keys().len() > 1;
        let full_width = trail.width_of(0.0, 0.0);
        self.nodes.clear();
        for (index, (rung, &along)) in rungs.iter().zip(&self.alongs).enumerate() {
            let distance = self.to_ideal(along);
            let is_crack = |gap: f64| {
                let pieces = [-gap - MAX_CRACK, gap + MAX_CRACK]
                    .map(|off| point_at(distance + off).map(|point| point.piece));
                gap < MAX_CRACK && pieces[0] == pieces[1]
            };
            let meets = |before: &Rung| {
                let gap = before.position.distance(rung.position);
                gap < TOUCHING || is_crack(gap)
            };
            let mut widths = [full_width; 2];
            if is_tapered {
                widths = [-REST_SLACK, REST_SLACK]
                    .map(|off| trail.width_of(time_at(distance + off), distance + off));
                widths.sort_by(f64::total_cmp);
            }
            let local = screen.at(rung.position);
            // Where the emitter rested, the age jumps. The first of the rungs there is on the young
            // side of that and the rest on the old, however the ties are rounded.
            let is_beside =
                |other: usize| self.alongs.get(other).is_some_and(|other| (other - along).abs() < REST_SLACK);
            let is_after = is_beside(index.wrapping_sub(1));
            let sides = (is_after || is_beside(index + 1))
                .then(|| [-REST_SLACK, REST_SLACK].map(|off| time_at(distance + off)));
            let rest = sides.filter(|[young, old]| young - old > MIN_REST * trail.ideal.now.lifetime);
            let on_ideal = point_at(distance);
            let time = rest.map(|sides| sides[usize::from(is_after)]).or(on_ideal.map(|point| point.time));
            let time = time.unwrap_or(trail.now.time);
            let fraction = trail.fraction_of(time, distance, trail.ideal.curves_by);
            self.nodes.push(Node {
                rung: *rung,
                along,
                is_joined: !rung.starts_run || rungs[..index].last().is_some_and(meets),
                local,
                fraction,
                weight: trail.opacity_at(fraction) * local.seen,
                widths,
                on_ideal,
            });
        }
    }

    fn place_vertices(&mut self, surface: &Surface, screen: &Screen) {
        let Self { nodes, vertices, .. } = self;
        vertices.clear();
        vertices.extend(surface.points.iter().map(|point| SeenVertex {
            place: screen.pixels(point.position),
            node: 0,
            along: f64::NAN,
            fraction: 0.0,
            weight: 0.0,
        }));
        for (node, &Node { rung, along, fraction, weight, .. }) in nodes.iter().enumerate() {
            for vertex in rung.edge {
                let vertex = &mut vertices[vertex as usize];
                *vertex = SeenVertex { node, along, fraction, weight, ..*vertex };
            }
        }
        if nodes.len() < 2 || vertices.iter().all(|vertex| !vertex.along.is_nan()) {
            return;
        }
        // The rest belong to joins, to further columns, to copies, or to stray triangles.
        let linked = surface.link_faces.iter().map(|(link, face)| (Some(*link), &surface.faces[*face]));
        for (link, face) in linked.chain(surface.faces.iter().map(|face| (None, face))) {
            for corner in face.corners.map(|corner| corner as usize) {
                if vertices[corner].along.is_nan() {
                    place_by_nearest(&mut vertices[corner], &surface.points[corner], nodes, link, surface);
                }
            }
        }
    }
}

/// Puts a vertex at the nearest point of the legs round its triangle's link, or of all legs.
/// Where the trail doubles back two are equally near, and the one that has the vertex's `u` wins.
fn place_by_nearest(
    vertex: &mut SeenVertex,
    point: &Point,
    nodes: &[Node],
    link: Option<usize>,
    surface: &Surface,
) {
    let position = point.position;
    let legs = nodes.len() - 1;
    let own = link.map(|link| nodes.partition_point(|node| node.rung.link <= link));
    let tried = own.map_or(0..legs, |own| own.saturating_sub(2).min(legs - 1)..(own + 1).min(legs));
    let on_leg = |leg: usize| {
        let [from, to] = [leg, leg + 1].map(|node| nodes[node].rung.position);
        let t = nearest_fraction([from, to], position);
        let t = if nodes[leg + 1].rung.starts_run { t.round() } else { t };
        let us = [leg, leg + 1].map(|node| surface.points[nodes[node].rung.edge[1] as usize].uv.x);
        (position.distance(from.lerp(to, t)) + other_layer_cost(us, point.uv.x), leg, t)
    };
    let stride = tried.len().div_ceil(MAX_NODES_TRIED);
    if let Some((_, leg, t)) = tried.step_by(stride).map(on_leg).min_by(|a, b| a.0.total_cmp(&b.0)) {
        let between = |part: fn(&Node) -> f64| part(&nodes[leg]) * (1.0 - t) + part(&nodes[leg + 1]) * t;
        *vertex = SeenVertex {
            node: leg,
            along: between(|node| node.along),
            fraction: between(|node| node.fraction),
            weight: between(|node| node.weight),
            ..*vertex
        };
    }
}

/// Where these points first reach a drawn length.
#[inline]
fn point_at(points: &[OutlinePoint], drawn: f64) -> Option<OutlinePoint> {
    let next = points.partition_point(|point| point.drawn < drawn - 1e-9);
    match (points.get(next.wrapping_sub(1)), points.get(next)) {
        (Some(from), Some(to)) => Some(from.lerp(to, (drawn - from.drawn) / (to.drawn - from.drawn))),
        (from, to) => from.or(to).copied(),
    }
}
