//! From a ribbon's edges to its vertices and triangles.

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::{Corner, KeptStrips, MeshSize, Ribbon, Upcoming, Vertex, between};
use crate::centreline::{Rung, Sample};
use crate::emitter::Look;
use crate::settings::Mapping;

/// A quad's diagonals count as crossing no nearer than this to an end. In a quad that tapers to a
/// point they cross at that point, where `q` would be zero.
const MIN_CROSSING: f32 = 0.05;

/// In widths. A rung that has tapered to nothing still has a direction, which its normal needs.
pub(super) const MIN_RADIUS: f32 = 1e-12;

/// The vertices of a quad's two triangles, from its first.
pub(super) const QUAD: [u32; 6] = [0, 2, 1, 1, 2, 3];

/// Capacity for the worst case, and how much of it is written.
pub(crate) struct Output<'a, V> {
    pub vertices: &'a mut [V],
    pub indices: &'a mut [u32],
    pub vertex_count: usize,
    pub index_count: usize,
    pub ends: &'a mut Vec<TrailEnd>,
    pub strips: &'a mut KeptStrips,
    /// Of the trails that come after the batch.
    pub next_states: Upcoming,
}

/// How much was written once a trail was.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TrailEnd {
    pub number: usize,
    pub written: MeshSize,
}

impl<V: Vertex> Output<'_, V> {
    #[inline(always)]
    pub(crate) fn written(&self) -> MeshSize {
        MeshSize { vertices: self.vertex_count, indices: self.index_count }
    }

    /// If the indices of a strip of so many pairs are still there from the last frame, takes its places.
    #[inline(always)]
    pub(super) fn keeps_strip(&mut self, pairs: usize) -> bool {
        let end =
            MeshSize { vertices: self.vertex_count + 2 * pairs, indices: self.index_count + 6 * (pairs - 1) };
        let is_kept = self.strips.has(self.written(), end);
        if is_kept {
            self.move_to(end);
        }
        is_kept
    }

    /// Goes on from there, which takes back all that was written since.
    #[inline(always)]
    pub(super) fn move_to(&mut self, to: MeshSize) {
        self.vertex_count = to.vertices;
        self.index_count = to.indices;
    }

    #[inline(always)]
    pub(super) fn end_trail(&mut self, number: usize) {
        self.ends.push(TrailEnd { number, written: self.written() });
    }

    #[inline(always)]
    fn push<const N: usize>(&mut self, corners: [Corner; N]) {
        let places = &mut self.vertices[self.vertex_count..][..N];
        places.iter_mut().zip(&corners).for_each(|(vertex, corner)| *vertex = V::from_corner(corner));
        self.vertex_count += N;
    }

    #[inline(always)]
    pub(super) fn push_indices<const N: usize>(&mut self, indices: [u32; N]) {
        self.indices[self.index_count..][..N].copy_from_slice(&indices);
        self.index_count += N;
    }

    /// Joins the last two pairs.
    #[inline(always)]
    fn push_quad(&mut self, corners: [u32; 6]) {
        let first = self.vertex_count as u32 - 4;
        self.push_indices(corners.map(|corner| first + corner));
    }
}

/// How the ribbon lies at a sample, where `side` and `forward` are unit vectors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// To the edge where `v` is 1.
    pub side: Vec3A,
    /// Towards the tail, as it is seen.
    pub forward: Vec3A,
    /// The path in and out, towards the tail. Either may be zero.
    pub legs: [Vec3A; 2],
}

impl Frame {
    /// For a ribbon whose side does not follow from its path.
    pub(super) fn square_to(side: Vec3A, along: Vec3A) -> Self {
        Self { side, forward: along.reject_from_normalized(side).normalize_or_zero(), legs: [along; 2] }
    }
}

/// How one trail's samples become corners.
#[derive(Clone, Copy)]
pub(super) struct Texturing<'a> {
    pub ribbon: &'a Ribbon,
    /// The distance from the head at which a stretched texture starts.
    pub start: f32,
    pub inv_length: f32,
    pub inv_tile_length: f32,
    pub world_phase: f32,
}

impl<'a> Texturing<'a> {
    #[inline(always)]
    pub(super) fn new(ribbon: &'a Ribbon, length: f32, odometer: f64) -> Self {
        Self {
            ribbon,
            start: 0.0,
            inv_length: length.max(f32::MIN_POSITIVE).recip(),
            inv_tile_length: ribbon.inv_tile_length,
            world_phase: world_phase(odometer, ribbon.tile_length),
        }
    }

    /// In the order of `Mapping::ALL`.
    #[inline(always)]
    fn u_by_mapping(&self, sample: Sample, distance: f32) -> [f32; 4] {
        [
            (distance - self.start) * self.inv_length,
            sample.age,
            distance * self.inv_tile_length,
            sample.behind * self.inv_tile_length - self.world_phase,
        ]
    }

    #[inline(always)]
    fn on_curves(&self, rung: &Rung) -> f32 {
        if self.ribbon.curves_by == Mapping::Age {
            rung.sample.age
        } else {
            (rung.distance - self.start) * self.inv_length
        }
    }

    /// The vertex on the centreline, of a ribbon that runs tailwards `along` and has `side` on its left.
    #[inline(always)]
    pub(super) fn centre(&self, rung: &Rung, side: Vec3A, along: Vec3A) -> Corner {
        let u_by_mapping = self.u_by_mapping(rung.sample, rung.distance);
        self.ribbon.centre(rung.sample.position, u_by_mapping, rung.look, along.cross(side))
    }
}

impl Ribbon {
    /// Half the width, in widths, this far along the curves.
    #[inline(always)]
    pub(super) fn radius(&self, on_curves: f32, look: Look) -> f32 {
        (0.5 * self.width_curve.at(on_curves) * look.width_scale).max(MIN_RADIUS)
    }

    /// A vertex on the centreline. Its `normal` may have any length.
    #[inline(always)]
    pub(super) fn centre(&self, position: Vec3, u_by_mapping: [f32; 4], look: Look, normal: Vec3A) -> Corner {
        let u_of = |set: usize| u_by_mapping[self.mappings[set] as usize] - self.scrolled[set];
        let mut colour = self.colours.at(u_by_mapping[self.curves_by as usize]);
        if look.tint != Look::PLAIN.tint {
            colour *= look.colour();
        }
        Corner {
            position,
            uv: Vec2::new(u_of(0), 0.5),
            second_uv: Vec2::new(u_of(1), 0.5),
            q: 1.0,
            colour,
            rgba8: bytes_of(colour),
            normal: normal.normalize_or(self.plane_normal).into(),
            u_by_mapping,
        }
    }
}

/// Added to 2²³, a float has its nearest whole number as its last bits, which is several times faster than a cast.
pub(super) const ROUNDING_BIAS: f32 = 8_388_608.0;

/// A colour from 0 to 1, rounded to bytes.
#[inline(always)]
fn bytes_of(colour: Vec4) -> [u8; 4] {
    (colour * 255.0 + ROUNDING_BIAS).to_array().map(|part| part.to_bits() as u8)
}

impl Corner {
    /// A vertex beside this one on the centreline.
    #[inline(always)]
    pub(super) fn beside(self, offset: Vec3A, v: f32) -> Self {
        let position = self.position + Vec3::from(offset);
        Self { position, uv: self.uv.with_y(v), second_uv: self.second_uv.with_y(v), ..self }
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
    pub(super) fn new(texturing: Texturing<'a>, output: &'a mut Output<'b, V>) -> Self {
        Self { texturing, output, waiting: None }
    }

    #[inline(always)]
    pub(super) fn ribbon(&self) -> &'a Ribbon {
        self.texturing.ribbon
    }

    /// How many vertices there are so far, and how many triangles on each side.
    pub(super) fn written(&self) -> [usize; 2] {
        [self.output.vertex_count, self.output.index_count / if self.ribbon().has_back { 6 } else { 3 }]
    }

    /// Half the ribbon's width at a sample, in widths.
    #[inline(always)]
    pub(super) fn radius_at(&self, rung: &Rung) -> f32 {
        self.ribbon().radius(self.texturing.on_curves(rung), rung.look)
    }

    /// Adds a pair of vertices, and if `joined` a quad to the pair before. `across` is the whole
    /// rung in widths, before the width curve, and `legs` are as a frame has them.
    #[inline(always)]
    pub(super) fn lay(&mut self, rung: &Rung, across: Vec3A, legs: [Vec3A; 2], joined: bool) {
        self.lay_part(rung, across * self.radius_at(rung), [1.0; 2], legs, joined);
    }

    /// The same, for the left half of a rung as it is drawn. The two vertices lie these fractions
    /// of it to the right and to the left.
    #[inline(always)]
    pub(super) fn lay_part(
        &mut self,
        rung: &Rung,
        to_edge: Vec3A,
        reaches: [f32; 2],
        legs: [Vec3A; 2],
        joined: bool,
    ) {
        // Each branch makes its own corners, so that the usual one leaves out what the vertex format does not read.
        if self.ribbon().is_projective {
            return self.lay_projective(self.pair(rung, to_edge, reaches, legs), joined);
        }
        self.output.push(self.pair(rung, to_edge, reaches, legs));
        if joined {
            self.join_last_pairs();
        }
    }

    #[inline(always)]
    fn pair(&self, rung: &Rung, to_edge: Vec3A, [right, left]: [f32; 2], legs: [Vec3A; 2]) -> [Corner; 2] {
        let centre = self.texturing.centre(rung, to_edge, between(legs));
        let edge = to_edge * self.ribbon().width;
        [centre.beside(edge * -right, 0.5 - 0.5 * right), centre.beside(edge * left, 0.5 + 0.5 * left)]
    }

    /// Adds a vertex that lies so many widths from its sample, and returns its index.
    #[inline(always)]
    pub(super) fn vertex(&mut self, rung: &Rung, frame: Frame, offset: Vec3A, v: f32) -> u32 {
        let centre = self.texturing.centre(rung, frame.side, between(frame.legs));
        self.output.push([centre.beside(offset * self.ribbon().width, v)]);
        self.output.vertex_count as u32 - 1
    }

    /// Its corners run anticlockwise.
    #[inline(always)]
    pub(super) fn triangle(&mut self, [a, b, c]: [u32; 3]) {
        self.output.push_indices([a, b, c]);
        if self.ribbon().has_back {
            self.output.push_indices([a, c, b]);
        }
    }

    #[inline(never)]
    fn lay_projective(&mut self, [c, d]: [Corner; 2], joined: bool) {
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
