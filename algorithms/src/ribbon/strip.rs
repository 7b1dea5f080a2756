//! From a ribbon's edges to its vertices and triangles.

use glam::{Vec2, Vec3, Vec3A};

use super::Ribbon;
use crate::centreline::Rung;
use crate::curves::world_phase;
use crate::{Centreline, Corner, Vertex};

/// A quad's diagonals count as crossing no nearer than this to an end. In a quad that tapers to a
/// point they cross at that point, where `q` would be zero.
const LEAST_CROSSING: f32 = 0.05;

/// With `PLAIN`, it is compiled without what [`Ribbon::is_plain`] rules out.
pub(super) struct Strip<'a, V, const PLAIN: bool = false> {
    ribbon: &'a Ribbon,
    per_length: f32,
    per_tile: f32,
    world_phase: f32,
    vertices: &'a mut Vec<V>,
    indices: &'a mut Vec<u32>,
    /// For projective UVs, where a pair is written only once its quad is known.
    waiting: Option<[Corner; 2]>,
}

impl<'a, V: Vertex, const PLAIN: bool> Strip<'a, V, PLAIN> {
    #[inline]
    pub(super) fn new(
        ribbon: &'a Ribbon,
        line: &Centreline,
        vertices: &'a mut Vec<V>,
        indices: &'a mut Vec<u32>,
    ) -> Self {
        Self {
            ribbon,
            per_length: line.length().max(f32::MIN_POSITIVE).recip(),
            per_tile: ribbon.tile_length.recip() as f32,
            world_phase: world_phase(line.odometer(), ribbon.tile_length),
            vertices,
            indices,
            waiting: None,
        }
    }

    /// Adds a pair of vertices, and if `joined` a quad to the pair before. `along` is tailwards.
    #[inline(always)]
    pub(super) fn lay(&mut self, rung: &Rung, to_edge: Vec3A, along: Vec3A, joined: bool) {
        if !PLAIN && self.ribbon.is_projective {
            return self.lay_projective(rung, to_edge, along, joined);
        }
        let pair = self.pair(rung, to_edge, along);
        self.vertices.extend([V::from_corner(&pair[0]), V::from_corner(&pair[1])]);
        if joined {
            self.join_last_pairs();
        }
    }

    #[inline(never)]
    fn lay_projective(&mut self, rung: &Rung, to_edge: Vec3A, along: Vec3A, joined: bool) {
        let [c, d] = self.pair(rung, to_edge, along);
        if let Some([a, b]) = self.waiting.replace([c, d]).filter(|_| joined) {
            let weights =
                projective_weights([a, b, c, d].map(|corner| self.ribbon.way(a.position, corner.position)));
            let corners = [a, b, c, d].into_iter().zip(weights);
            self.vertices.extend(corners.map(|(corner, q)| V::from_corner(&Corner { q, ..corner })));
            self.join_last_pairs();
        }
    }

    #[inline(always)]
    fn join_last_pairs(&mut self) {
        let first = self.vertices.len() as u32 - 4;
        self.indices.extend([0, 2, 1, 1, 2, 3].map(|corner| first + corner));
        if !PLAIN && self.ribbon.has_back {
            self.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| first + corner));
        }
    }

    #[inline(always)]
    fn pair(&self, rung: &Rung, to_edge: Vec3A, along: Vec3A) -> [Corner; 2] {
        let (Rung { sample, distance, .. }, ribbon) = (*rung, self.ribbon);
        // In the order of `Mapping::ALL`.
        let u_by_mapping = [
            distance * self.per_length,
            sample.age,
            distance * self.per_tile,
            sample.behind * self.per_tile - self.world_phase,
        ];
        let [u, second_u] =
            [0, 1].map(|set| u_by_mapping[ribbon.mappings[set] as usize] - ribbon.scrolled[set]);
        let on_curves = u_by_mapping[ribbon.curves_by as usize];
        let offset = Vec3::from(if PLAIN { to_edge } else { to_edge * ribbon.width_curve.at(on_curves) });
        let corner = |position: Vec3, v: f32| Corner {
            position,
            uv: Vec2::new(u, v),
            second_uv: Vec2::new(second_u, v),
            q: 1.0,
            colour: ribbon.colours.at(on_curves),
            normal: along.cross(to_edge * ribbon.per_width).normalize_or(ribbon.plane_normal).into(),
            u_by_mapping,
        };
        [corner(sample.position - offset, 0.0), corner(sample.position + offset, 1.0)]
    }
}

/// The `q` of each corner under which both triangles have one and the same projective mapping.
///
/// The middle of the texture's rectangle must lie where the diagonals cross. So along each
/// diagonal, the nearer that is to a corner, the less the opposite corner weighs.
fn projective_weights([a, b, c, d]: [Vec3A; 4]) -> [f32; 4] {
    let (first, second) = (d - a, c - b);
    let normal = first.cross(second);
    let crossings = [second, first].map(|other| (b - a).cross(other).dot(normal) / normal.length_squared());
    // A folded quad has no such mapping.
    if !crossings.iter().all(|share| (-1e-3..=1.001).contains(share)) {
        return [1.0; 4];
    }
    let [on_first, on_second] = crossings.map(|share| share.clamp(LEAST_CROSSING, 1.0 - LEAST_CROSSING));
    [1.0 - on_first, 1.0 - on_second, on_second, on_first].map(|share| 0.5 / share)
}
