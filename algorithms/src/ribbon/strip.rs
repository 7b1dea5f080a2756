//! From a ribbon's edges to its vertices and triangles.

use std::ops::Range;

use fearless_simd::Level;
use glam::{Vec2, Vec3A, Vec4};

use super::edges::Edges;
use super::{Corner, MeshSize, Ribbon, Vertex, between};
use crate::centreline::Rung;
use crate::emitter::Look;
use crate::settings::Mapping;

/// A quad's diagonals count as crossing no nearer than this to an end. In a quad that tapers to a
/// point they cross at that point, where `q` would be zero.
const MIN_CROSSING: f32 = 0.05;

/// In widths. A rung that has tapered to nothing still has a direction, which its normal needs.
pub(super) const MIN_RADIUS: f32 = 1e-12;

/// The vertices of a quad's two triangles, from its first.
const QUAD: [u32; 6] = [0, 2, 1, 1, 2, 3];

/// Capacity for the worst case, and how much of it is written.
pub(crate) struct Output<'a, V> {
    pub vertices: &'a mut [V],
    pub indices: &'a mut [u32],
    pub vertex_count: usize,
    pub index_count: usize,
    /// The instructions that this CPU has.
    pub level: Level,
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

    /// Goes on from there, which takes back all that was written since.
    #[inline(always)]
    pub(super) fn move_to(&mut self, to: MeshSize) {
        self.vertex_count = to.vertices;
        self.index_count = to.indices;
    }

    #[inline(always)]
    fn push<const N: usize>(&mut self, corners: [Corner; N]) {
        let places = &mut self.vertices[self.vertex_count..][..N];
        places.iter_mut().zip(&corners).for_each(|(vertex, corner)| *vertex = V::from_corner(corner));
        self.vertex_count += N;
    }

    #[inline(always)]
    fn push_indices<const N: usize>(&mut self, indices: [u32; N]) {
        self.indices[self.index_count..][..N].copy_from_slice(&indices);
        self.index_count += N;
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
    /// In the order of `Mapping::ALL`: what is taken off a sample's distance, age, distance and `behind`, what they are
    /// then multiplied by, and what is taken off after that.
    pub starts: Vec4,
    pub scales: Vec4,
    pub phases: Vec4,
}

impl<'a> Texturing<'a> {
    /// A stretched texture lies over these `distances`.
    #[inline(always)]
    pub(super) fn new(ribbon: &'a Ribbon, distances: Range<f32>, odometer: f64) -> Self {
        let inv_length = (distances.end - distances.start).max(f32::MIN_POSITIVE).recip();
        Self {
            ribbon,
            starts: Vec4::ZERO.with_x(distances.start),
            scales: Vec4::new(inv_length, 1.0, ribbon.inv_tile_length, ribbon.inv_tile_length),
            phases: Vec4::ZERO.with_w(world_phase(odometer, ribbon.tile_length)),
        }
    }

    #[inline(always)]
    fn u_by_mapping(&self, rung: &Rung) -> [f32; 4] {
        let own = Vec4::new(rung.distance, rung.sample.age, rung.distance, rung.sample.behind);
        ((own - self.starts) * self.scales - self.phases).into()
    }

    #[inline(always)]
    fn on_curves(&self, rung: &Rung) -> f32 {
        if self.ribbon.curves_by == Mapping::Age {
            rung.sample.age
        } else {
            (rung.distance - self.starts.x) * self.scales.x
        }
    }

    /// Half the ribbon's width at a sample, in widths.
    #[inline(always)]
    fn radius(&self, rung: &Rung) -> f32 {
        let radius = 0.5 * self.ribbon.width_curve.at(self.on_curves(rung)) * rung.look.width_scale;
        if radius > MIN_RADIUS { radius } else { MIN_RADIUS }
    }

    /// The vertex on the centreline, of a ribbon that runs tailwards `along` and has `side` on its left.
    #[inline(always)]
    fn centre(&self, rung: &Rung, side: Vec3A, along: Vec3A) -> Corner {
        let (ribbon, u_by_mapping) = (self.ribbon, self.u_by_mapping(rung));
        let u_of = |set: usize| u_by_mapping[ribbon.mappings[set] as usize] - ribbon.scrolled[set];
        let mut colour = ribbon.colours.at(self.on_curves(rung));
        if rung.look.tint != Look::PLAIN.tint {
            colour *= rung.look.colour();
        }
        Corner {
            position: rung.sample.position,
            uv: Vec2::new(u_of(0), 0.5),
            second_uv: Vec2::new(u_of(1), 0.5),
            q: 1.0,
            colour,
            rgba8: bytes_of(colour),
            normal: along.cross(side).normalize_or(ribbon.plane_normal).into(),
            u_by_mapping,
        }
    }

    /// The two vertices lie these fractions of `to_edge`, the left half of the rung, to the right and to the left.
    #[inline(always)]
    fn pair(&self, rung: &Rung, to_edge: Vec3A, [right, left]: [f32; 2], along: Vec3A) -> [Corner; 2] {
        let (centre, edge) = (self.centre(rung, to_edge, along), to_edge * self.ribbon.width);
        [
            centre.at(rung.place() - edge * right, 0.5 - 0.5 * right),
            centre.at(rung.place() + edge * left, 0.5 + 0.5 * left),
        ]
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
    fn at(self, position: Vec3A, v: f32) -> Self {
        Self { position: position.into(), uv: self.uv.with_y(v), second_uv: self.second_uv.with_y(v), ..self }
    }
}

pub(super) struct Strip<'a, 'b, V> {
    texturing: Texturing<'a>,
    pub output: &'a mut Output<'b, V>,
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
        self.texturing.radius(rung)
    }

    /// Adds a pair for each of a run of samples, and their quads, from the `last_pair` on. `along` gives a sample's
    /// direction towards the tail.
    #[inline(always)]
    pub(super) fn lay_run(
        &mut self,
        piece: &[Rung],
        edges: &Edges,
        run: Range<usize>,
        last_pair: Option<u32>,
        along: impl Fn(usize) -> Vec3A,
    ) {
        let (ribbon, first) = (self.ribbon(), self.output.vertex_count as u32);
        let along = |index: usize| if V::READS_EXTRAS { along(index) } else { Vec3A::ZERO };
        last_pair.into_iter().for_each(|pair| self.quad(pair, first));
        if ribbon.is_projective || ribbon.has_back {
            return run.clone().for_each(|index| {
                let to_edge = edges.to_edge(index) * ribbon.inv_width;
                self.lay_part(&piece[index], to_edge, [1.0; 2], [along(index); 2], index > run.start);
            });
        }
        let Output { vertices, indices, vertex_count, index_count, .. } = &mut *self.output;
        let pairs = &mut vertices[*vertex_count..].as_chunks_mut().0[..run.len()];
        let quads = &mut indices[*index_count..].as_chunks_mut().0[..run.len() - 1];
        (*vertex_count, *index_count) =
            (*vertex_count + 2 * pairs.len(), *index_count + QUAD.len() * quads.len());
        let painted =
            edges.to_edges.as_flattened()[run.clone()].iter().zip(&edges.colours.as_flattened()[run.clone()]);
        // Nothing in the loop can panic, so whatever the vertex format does not read is compiled away.
        for (((pair, rung), (to_edge, colour)), index) in
            pairs.iter_mut().zip(&piece[run.clone()]).zip(painted).zip(run)
        {
            let (u, to_edge) = (to_edge[3], Vec3A::from_vec4((*to_edge).into()));
            let centre = self.texturing.centre(rung, to_edge * ribbon.inv_width, along(index));
            let centre = Corner { rgba8: colour.to_le_bytes(), ..centre };
            // With `u` beside the position, each vertex's first four numbers are one store.
            let vertex = |at: Vec3A, v: f32| {
                let at = at.extend(u);
                V::from_corner(&Corner {
                    uv: Vec2::new(at.w, v),
                    position: at.truncate(),
                    ..centre.at(Vec3A::ZERO, v)
                })
            };
            *pair = [vertex(rung.place() - to_edge, 0.0), vertex(rung.place() + to_edge, 1.0)];
        }
        let mut corners = QUAD.map(|corner| first + corner);
        for quad in quads {
            *quad = corners;
            corners.iter_mut().for_each(|corner| *corner += 2);
        }
    }

    /// Adds a pair of vertices, and if `joined` a quad to the pair before. `across` is the whole
    /// rung in widths, before the width curve, and `legs` are as a frame has them.
    #[inline(never)]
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
            return self.lay_projective(self.texturing.pair(rung, to_edge, reaches, between(legs)), joined);
        }
        self.output.push(self.texturing.pair(rung, to_edge, reaches, between(legs)));
        if joined {
            self.join_last_pairs();
        }
    }

    /// Adds a vertex that lies so many widths from its sample, and returns its index.
    #[inline(always)]
    pub(super) fn vertex(&mut self, rung: &Rung, frame: Frame, offset: Vec3A, v: f32) -> u32 {
        let centre = self.texturing.centre(rung, frame.side, between(frame.legs));
        self.output.push([centre.at(rung.place() + offset * self.ribbon().width, v)]);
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
        let last = self.output.vertex_count as u32 - 2;
        self.quad(last - 2, last);
    }

    /// Joins the pairs that start at these two vertices.
    #[inline(always)]
    pub(super) fn quad(&mut self, newer: u32, older: u32) {
        let [a, b, c, d, e, f] = QUAD.map(|corner| [newer, older][corner as usize / 2] + corner % 2);
        self.output.push_indices([a, b, c, d, e, f]);
        if self.ribbon().has_back {
            self.output.push_indices([a, c, b, d, f, e]);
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
fn world_phase(odometer: f64, tile_length: f64) -> f32 {
    // A cast, since `fract` is a library call on the oldest x86.
    let tiles = odometer / tile_length;
    if tiles < 1e18 { (tiles - tiles as i64 as f64) as f32 } else { 0.0 }
}
