//! Works out a recording's layout from some of its meshes, and from where the trail's head should be in each.
//!
//! Where nothing shows otherwise, a mesh is taken to be as `dump` writes it.

use glam::DVec3;

use super::arrays::Arrays;
use super::header::Aim;
use super::layout::{Axis, End, GivenLayout, Layout, Shape, Topology};
use super::rings::{Rings, centre, length};
use crate::mesh::Triangles;
use crate::support::Error;
use crate::support::statistics::median;

/// A strip that is narrower than this fraction of the header's width has none.
const NO_WIDTH: f64 = 1e-4;
const MAX_RING_SIZE: usize = 64;
/// One end is the head if the other is this many times as far from the emitter.
const CLEARLY_NEARER: f64 = 4.0;

/// A mesh, and where its head should be.
type Sample = (Triangles, DVec3);

pub(super) fn layout(frames: &[(Arrays, DVec3)], aim: &Aim) -> Result<Layout, Error> {
    let given = &aim.layout;
    let topology = given.topology.unwrap_or_else(|| topology(frames));
    let drawn = |(arrays, head): &(Arrays, DVec3)| {
        let mesh = arrays.clone().checked(topology).ok()?.into_triangles(topology).without_broken();
        (!mesh.indices.is_empty()).then_some((mesh, *head))
    };
    let drawn: Vec<Sample> = frames.iter().filter_map(drawn).collect();
    let mut welded: Vec<Sample> = drawn.iter().map(|(mesh, head)| (mesh.welded(), *head)).collect();
    let [along, across] = axes(&welded, given)?;
    let mut layout = Layout { topology, along, across, edges: edges(&welded, across), ..Layout::default() };
    welded.iter_mut().for_each(|(mesh, _)| layout.turn_uvs(mesh));

    let samples = if layout.finds_rings_welded() { &welded } else { &drawn };
    let ring_size = (2..=MAX_RING_SIZE).find(|size| samples.iter().all(|(mesh, _)| has_rows_of(mesh, *size)));
    layout.ring_size = ring_size.unwrap_or(2);
    let has_rings = layout.is_textured() || ring_size.is_some();
    let rings: Vec<Rings> =
        samples.iter().filter(|_| has_rings).map(|(mesh, _)| layout.rings(mesh)).collect();
    layout.shape = given.shape.unwrap_or_else(|| shape(&drawn, samples, &rings, aim.settings.width()));
    if layout.needs_rings() && !has_rings {
        return Err(Error::new(
            "no UV shows the ribbon's two edges or runs along it, and its vertices are not in pairs or rings; \
             log `uvs` that do",
        ));
    }
    if layout.is_textured() {
        let ends: Vec<[(f64, f64); 2]> =
            samples.iter().zip(&rings).filter_map(|(sample, rings)| ends(sample, rings)).collect();
        layout.starts_at = given.starts_at.map_or_else(|| start(&ends), Ok)?;
        layout.at_head = median(ends.iter().map(|[_, (highest, _)]| *highest)).map_or(1.0, f64::round);
    }
    // An engine leaves a coordinate that it does not use at 0 or 1. At any other value, a `u` that should run is stuck.
    layout.is_frozen = (along, across, layout.shape) == (Axis::None, Axis::V, Shape::Ribbon)
        && aim.mapping.is_some()
        && given.along.is_none()
        && drawn.first().is_some_and(|(mesh, _)| mesh.uvs[0].x.fract() != 0.0);
    if layout.is_frozen {
        layout.along = Axis::U;
    }
    Ok(layout)
}

fn ambiguous(cause: &str, example: &str) -> Error {
    error!("{cause}; say so in the header, as in \"layout\":{{{example}}}")
}

/// In a list of triangles, each two that make a quad repeat two vertices.
fn topology(frames: &[(Arrays, DVec3)]) -> Topology {
    let meshes = frames.iter().map(|(arrays, _)| &arrays.mesh);
    let sizes = || meshes.clone().map(|mesh| mesh.positions.len());
    if frames.iter().all(|(arrays, _)| arrays.has_indices || arrays.mesh.positions.is_empty()) {
        return Topology::Indexed;
    }
    let mut quads_ahead = 0;
    for mesh in meshes.clone() {
        for first in (0..mesh.positions.len() / 6).map(|quad| 6 * quad) {
            let [a, b] =
                [first, first + 3].map(|start| [0, 1, 2].map(|corner| mesh.vertex_bits(start + corner)));
            // Where all six are one point, they show nothing.
            if a[0] != a[1] && a[1] != a[2] && a[0] != a[2] {
                quads_ahead += if b.iter().filter(|vertex| a.contains(vertex)).count() >= 2 { 1 } else { -1 };
            }
        }
    }
    if quads_ahead > 0 && sizes().all(|size| size.is_multiple_of(3)) {
        Topology::Triangles
    } else {
        Topology::Strip
    }
}

/// How the places at which a coordinate has one value lie, summed over the frames.
#[derive(Default)]
struct Levels {
    count: f64,
    vertices: f64,
    /// The length of the line through their centres, in the order of their values.
    travel: f64,
    /// How far a vertex is from the centre of its level.
    spread: f64,
    /// How far the head is from the nearest centre.
    gap: f64,
}

impl Levels {
    fn of(samples: &[Sample], axis: Axis) -> Self {
        let mut sums = Self::default();
        let weight = (samples.len() as f64).recip();
        for (mesh, head) in samples {
            let mut vertices: Vec<(f64, DVec3)> =
                mesh.uvs.iter().map(|uv| axis.of(*uv)).zip(mesh.positions.iter().copied()).collect();
            vertices.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut centres = Vec::new();
            for level in vertices.chunk_by(|a, b| a.0 == b.0) {
                let points: Vec<DVec3> = level.iter().map(|(_, point)| *point).collect();
                let centre = centre(&points);
                sums.spread +=
                    points.iter().map(|point| point.distance(centre)).sum::<f64>() / vertices.len() as f64;
                centres.push(centre);
            }
            sums.count += weight * centres.len() as f64;
            sums.vertices += weight * vertices.len() as f64;
            sums.gap += centres.iter().map(|centre| centre.distance(*head)).fold(f64::INFINITY, f64::min);
            sums.travel += length(&centres);
        }
        sums
    }

    fn varies(&self) -> bool {
        self.count > 1.0 + 1e-9
    }

    /// Along the trail, levels are many small rings in a row. Across it they are a few long edges.
    fn may_run_along(&self) -> bool {
        let is_two_edges = self.count < 2.0 + 1e-9 && self.vertices > 4.0 + 1e-9;
        self.varies()
            && !is_two_edges
            && (self.travel > 2.0 * self.spread || self.count * self.count > self.vertices + 1e-6)
    }

    /// A ring has two vertices or more. A texture that narrows with a taper has a level for each.
    fn has_rings(&self) -> bool {
        self.count < 0.85 * self.vertices
    }
}

/// The coordinates along the trail and across it.
fn axes(samples: &[Sample], given: &GivenLayout) -> Result<[Axis; 2], Error> {
    let [u, v] = [Axis::U, Axis::V].map(|axis| Levels::of(samples, axis));
    let [may_u, may_v] =
        [(&u, Axis::U), (&v, Axis::V)].map(|(own, axis)| own.may_run_along() && given.across != Some(axis));
    let beats = |own: &Levels, other: &Levels| match (own.has_rings(), other.has_rings()) {
        (true, true) => {
            own.count > 1.2 * other.count || (other.count <= 1.2 * own.count && 2.0 * own.gap < other.gap)
        }
        (own_has, other_has) => own_has && !other_has,
    };
    let along = match (given.along, may_u, may_v) {
        (Some(along), ..) => along,
        // With no triangle, or none that is more than a point, there is nothing to go by.
        _ if u.travel + u.spread == 0.0 => return Ok([Axis::U, Axis::V]),
        (_, false, false) => Axis::None,
        _ if !may_v || (may_u && beats(&u, &v)) => Axis::U,
        _ if !may_u || beats(&v, &u) => Axis::V,
        _ => return Err(ambiguous("either `u` or `v` may run along the trail", r#""along":"u""#)),
    };
    let across = match (given.across, u.varies() && along != Axis::U, v.varies() && along != Axis::V) {
        (Some(across), ..) => across,
        (_, true, true) => {
            let cause = "neither `u` nor `v` runs along the trail, and either may run across it";
            return Err(ambiguous(cause, r#""across":"v""#));
        }
        (_, true, _) => Axis::U,
        (_, _, true) => Axis::V,
        _ => Axis::None,
    };
    if along == across && along != Axis::None {
        return Err(Error::new("in `layout`: `along` and `across` are the same"));
    }
    Ok([along, across])
}

/// From 0 to 1, unless it clearly runs over another range, as in an atlas.
fn edges(samples: &[Sample], across: Axis) -> [f64; 2] {
    let values = || samples.iter().flat_map(|(mesh, _)| &mesh.uvs).map(|uv| across.of(*uv));
    let [low, high] = [values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max)];
    let is_usual = (low.midpoint(high) - 0.5).abs() < 0.05 && high - low < 1.5;
    if high > low && !is_usual { [low, high] } else { [0.0, 1.0] }
}

fn has_rows_of(mesh: &Triangles, size: usize) -> bool {
    let spans_two = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| vertex as usize / size);
        a == b || b == c || a == c
    };
    mesh.positions.len().is_multiple_of(size) && mesh.indices.as_chunks().0.iter().all(spans_two)
}

fn shape(drawn: &[Sample], samples: &[Sample], rings: &[Rings], width: f64) -> Shape {
    let [mut area, mut length] = [0.0; 2];
    for (mesh, _) in drawn {
        for corners in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|vertex| mesh.positions[vertex as usize]);
            area += (b - a).cross(c - a).length();
            length += a.distance(b).max(b.distance(c));
        }
    }
    if area < NO_WIDTH * width * length {
        return Shape::Line;
    }
    let all = samples
        .iter()
        .zip(rings)
        .flat_map(|((mesh, _), rings)| (0..rings.members.len()).map(|ring| rings.points(ring, mesh)));
    let round: Vec<bool> = all.filter(|points| points.len() > 1).map(|points| is_round(&points)).collect();
    if 4 * round.iter().filter(|is_round| **is_round).count() > 3 * round.len() {
        Shape::Tube
    } else {
        Shape::Ribbon
    }
}

/// Whether the points lie round their centre: not on a line, and with none in the middle as in a round join.
fn is_round(points: &[DVec3]) -> bool {
    let centre = centre(points);
    let spokes = || points.iter().map(|point| *point - centre);
    let longest =
        spokes().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    spokes().all(|spoke| spoke.length() > 0.4 * longest.length())
        && spokes().any(|spoke| spoke.reject_from(longest).length() > 0.4 * longest.length())
}

/// For the piece that is nearest to the head: its least and greatest `u`, each with its distance from the head.
fn ends((mesh, head): &Sample, rings: &Rings) -> Option<[(f64, f64); 2]> {
    let place =
        |ring: usize| (mesh.uvs[rings.members[ring][0]].x, centre(&rings.points(ring, mesh)).distance(*head));
    let places: Vec<(f64, f64)> = (0..rings.members.len()).map(place).collect();
    let nearest = (0..places.len()).min_by(|a, b| places[*a].1.total_cmp(&places[*b].1))?;
    let piece = rings.piece_of(nearest).into_iter().map(|ring| places[ring]);
    let by_u = |a: &(f64, f64), b: &(f64, f64)| a.0.total_cmp(&b.0);
    Some([piece.clone().min_by(by_u)?, piece.max_by(by_u)?])
}

fn start(ends: &[[(f64, f64); 2]]) -> Result<End, Error> {
    let [head, tail] =
        [0, 1].map(|end| ends.iter().filter(|ends| CLEARLY_NEARER * ends[end].1 < ends[1 - end].1).count());
    if head.min(tail) >= 3 && 2 * head.min(tail) > head.max(tail) {
        let cause = format!(
            "the texture starts at the head in {head} of the frames that were looked at, and at the tail in {tail}"
        );
        return Err(ambiguous(&cause, r#""starts_at":"head""#));
    }
    Ok(if tail > head { End::Tail } else { End::Head })
}
