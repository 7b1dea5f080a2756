//! From a ribbon's edges to its vertices and triangles.

use glam::{Vec2, Vec3, Vec3A};

use super::{Corner, Ribbon, Upcoming, Vertex};
use crate::centreline::{Polyline, Rung, Sample};

/// A quad's diagonals count as crossing no nearer than this to an end. In a quad that tapers to a
/// point they cross at that point, where `q` would be zero.
const MIN_CROSSING: f32 = 0.05;

/// The vertices of a quad's two triangles, from its first.
pub(super) const QUAD: [u32; 6] = [0, 2, 1, 1, 2, 3];

/// Capacity for the worst case, and how much of it is written.
pub(crate) struct Output<'a, V> {
    pub vertices: &'a mut [V],
    pub indices: &'a mut [u32],
    pub vertex_count: usize,
    pub index_count: usize,
    /// Of the trails that come after the batch.
    pub next_states: Upcoming,
}

impl<V: Vertex> Output<'_, V> {
    #[inline(always)]
    fn push<const N: usize>(&mut self, corners: [Corner; N]) {
        let places = &mut self.vertices[self.vertex_count..][..N];
        places.iter_mut().zip(&corners).for_each(|(vertex, corner)| *vertex = V::from_corner(corner));
        self.vertex_count += N;
    }

    /// Joins the last two pairs.
    #[inline(always)]
    fn push_quad(&mut self, corners: [u32; 6]) {
        let first = self.vertex_count as u32 - 4;
        self.indices[self.index_count..][..6].copy_from_slice(&corners.map(|corner| first + corner));
        self.index_count += 6;
    }
}

/// How one trail's samples become corners.
#[derive(Clone, Copy)]
pub(super) struct Texturing<'a> {
    pub ribbon: &'a Ribbon,
    pub inv_length: f32,
    pub inv_tile_length: f32,
    pub world_phase: f32,
}

impl<'a> Texturing<'a> {
    #[inline(always)]
    pub(super) fn new(ribbon: &'a Ribbon, length: f32, odometer: f64) -> Self {
        Self {
            ribbon,
            inv_length: length.max(f32::MIN_POSITIVE).recip(),
            inv_tile_length: ribbon.inv_tile_length,
            world_phase: world_phase(odometer, ribbon.tile_length),
        }
    }

    /// `along` is tailwards.
    #[inline(always)]
    pub(super) fn pair(&self, sample: Sample, distance: f32, to_edge: Vec3A, along: Vec3A) -> [Corner; 2] {
        let ribbon = self.ribbon;
        // In the order of `Mapping::ALL`.
        let u_by_mapping = [
            distance * self.inv_length,
            sample.age,
            distance * self.inv_tile_length,
            sample.behind * self.inv_tile_length - self.world_phase,
        ];
        let u_of = |set: usize| u_by_mapping[ribbon.mappings[set] as usize] - ribbon.scrolled[set];
        let on_curves = u_by_mapping[ribbon.curves_by as usize];
        let offset = Vec3::from(to_edge * ribbon.width_curve.at(on_curves));
        let colour = ribbon.colours.at(on_curves);
        let bytes = colour * 255.0 + 0.5;
        let first = Corner {
            position: sample.position - offset,
            uv: Vec2::new(u_of(0), 0.0),
            second_uv: Vec2::new(u_of(1), 0.0),
            q: 1.0,
            colour,
            rgba8: [bytes.x as u8, bytes.y as u8, bytes.z as u8, bytes.w as u8],
            normal: along.cross(to_edge * ribbon.inv_width).normalize_or(ribbon.plane_normal).into(),
            u_by_mapping,
        };
        let uv = first.uv.with_y(1.0);
        let second_uv = first.second_uv.with_y(1.0);
        [first, Corner { position: sample.position + offset, uv, second_uv, ..first }]
    }
}

pub(super) struct Strip<'a, 'b, V> {
    texturing: Texturing<'a>,
    output: &'a mut Output<'b, V>,
    /// For projective UVs, where a pair is written only once its quad is known.
    waiting: Option<[Corner; 2]>,
}

impl<'a, 'b, V: Vertex> Strip<'a, 'b, V> {
    #[inline]
    pub(super) fn new(ribbon: &'a Ribbon, path: &Polyline, output: &'a mut Output<'b, V>) -> Self {
        Self { texturing: Texturing::new(ribbon, path.length(), path.odometer), output, waiting: None }
    }

    /// Adds a pair of vertices, and if `joined` a quad to the pair before. `along` is tailwards.
    #[inline(always)]
    pub(super) fn lay(&mut self, rung: &Rung, to_edge: Vec3A, along: Vec3A, joined: bool) {
        if self.texturing.ribbon.is_projective {
            return self.lay_projective(rung, to_edge, along, joined);
        }
        self.output.push(self.texturing.pair(rung.sample, rung.distance, to_edge, along));
        if joined {
            self.join_last_pairs();
        }
    }

    #[inline(never)]
    fn lay_projective(&mut self, rung: &Rung, to_edge: Vec3A, along: Vec3A, joined: bool) {
        let [c, d] = self.texturing.pair(rung.sample, rung.distance, to_edge, along);
        if let Some([a, b]) = self.waiting.replace([c, d]).filter(|_| joined) {
            let ribbon = self.texturing.ribbon;
            let mut corners = [a, b, c, d];
            let weights = projective_weights(
                corners.map(|corner| ribbon.offset_in_widths(a.position, corner.position)),
            );
            corners.iter_mut().zip(weights).for_each(|(corner, q)| corner.q = q);
            self.output.push(corners);
            self.join_last_pairs();
        }
    }

    #[inline(always)]
    fn join_last_pairs(&mut self) {
        self.output.push_quad(QUAD);
        if self.texturing.ribbon.has_back {
            self.output.push_quad([0, 1, 2, 1, 3, 2]);
        }
    }
}

/// The `q` of each corner under which both triangles have one and the same projective mapping.
///
/// The middle of the texture's rectangle must lie where the diagonals cross. So along each
/// diagonal, the nearer that is to a corner, the less the opposite corner weighs.
fn projective_weights([a, b, c, d]: [Vec3A; 4]) -> [f32; 4] {
    let first = d - a;
    let second = c - b;
    let normal = first.cross(second);
    let crossings = [second, first].map(|other| (b - a).cross(other).dot(normal) / normal.length_squared());
    // A folded quad has no such mapping.
    if !crossings.iter().all(|fraction| (-1e-3..=1.001).contains(fraction)) {
        return [1.0; 4];
    }
    let [on_first, on_second] = crossings.map(|fraction| fraction.clamp(MIN_CROSSING, 1.0 - MIN_CROSSING));
    [1.0 - on_first, 1.0 - on_second, on_second, on_first].map(|fraction| 0.5 / fraction)
}

/// Whole tiles are dropped in f64, so `u` is as precise after an hour as at the start.
#[inline]
pub(crate) fn world_phase(odometer: f64, tile_length: f64) -> f32 {
    // A cast, since `fract` is a library call on the oldest x86.
    let tiles = odometer / tile_length;
    if tiles < 1e18 { (tiles - tiles as i64 as f64) as f32 } else { 0.0 }
}
