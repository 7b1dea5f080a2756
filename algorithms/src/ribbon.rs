//! The one builder that turns every algorithm's centreline into triangles.
//!
//! Joints are mitred, so the ribbon keeps its width round a bend. Past 120° a mitre would grow
//! into a spike, so there the ribbon is creased like paper instead: both legs end on one edge,
//! each with its own pair of vertices, which keeps the texture the same way up on both.

use glam::{Vec2, Vec3, Vec3A};

use crate::centreline::Rung;
use crate::curves::world_phase;
use crate::{Centreline, Corner, Facing, Mapping, Settings, Vertex};

/// The cosine of the sharpest turn that is mitred.
const CREASE_COSINE: f32 = -0.5;
/// Samples nearer than this, in widths, share one joint: their own direction is rounding noise.
const COINCIDENT: f32 = 1e-3;
/// Below this squared sine, a direction points at the camera and gives no side.
const END_ON: f32 = 1e-8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ribbon {
    width: f32,
    mapping: Mapping,
    pub tile_length: f64,
    facing: Facing,
}

impl Ribbon {
    pub(crate) fn new(settings: &Settings, native_mapping: Mapping) -> Self {
        Self {
            width: settings.width() as f32,
            mapping: settings.mapping().unwrap_or(native_mapping),
            tile_length: settings.tile_length(),
            facing: settings.facing(),
        }
    }

    pub(crate) fn append<V: Vertex>(
        &self,
        line: &Centreline,
        camera: Vec3,
        vertices: &mut Vec<V>,
        indices: &mut Vec<u32>,
    ) {
        let every_u = self.texture_u(line);
        let pair = |rung: &Rung, to_edge: Vec3A| {
            let (centre, u_by_mapping) = (rung.sample.position, every_u(rung));
            let u = u_by_mapping[self.mapping as usize];
            let corner = |position: Vec3, v: f32| {
                V::from_corner(&Corner { position, uv: Vec2::new(u, v), centre, u_by_mapping })
            };
            [corner(centre - Vec3::from(to_edge), 0.0), corner(centre + Vec3::from(to_edge), 1.0)]
        };
        // Directions are in widths, so that their products neither overflow nor vanish.
        let per_width = self.width.recip();
        let way = |from: Vec3, to: Vec3| Vec3A::from(to - from) * per_width;
        for piece in line.pieces() {
            let (mut start, mut incoming, mut last_side) = (0, Vec3A::ZERO, Vec3A::ZERO);
            while start < piece.len() {
                let centre = piece[start].sample.position;
                let (mut end, mut outgoing) = (start + 1, Vec3A::ZERO);
                while end < piece.len() {
                    let onward = way(centre, piece[end].sample.position);
                    if onward.length_squared() > COINCIDENT * COINCIDENT {
                        outgoing = onward;
                        break;
                    }
                    end += 1;
                }
                if end - start == piece.len() {
                    break;
                }
                let view = if self.facing == Facing::Camera { way(centre, camera) } else { Vec3A::Z };
                let (before, after) = match (side(incoming, view), side(outgoing, view)) {
                    (Some(before), Some(after)) => (before, after),
                    (Some(only), None) | (None, Some(only)) => (only, only),
                    (None, None) => {
                        let any =
                            last_side.normalize_or(view.normalize_or(Vec3A::Z).any_orthonormal_vector());
                        (any, any)
                    }
                };
                let cosine = before.dot(after);
                let flip = if cosine < CREASE_COSINE { -1.0 } else { 1.0 };
                let to_edge = (before + flip * after) * (0.5 * self.width / (1.0 + flip * cosine));
                for rung in &piece[start..end] {
                    let next = vertices.len() as u32;
                    vertices.extend(pair(rung, to_edge));
                    if rung.joined {
                        indices.extend([next - 2, next, next - 1, next - 1, next, next + 1]);
                    }
                }
                if flip < 0.0 {
                    vertices.extend(pair(&piece[end - 1], -to_edge));
                }
                (start, incoming, last_side) = (end, outgoing, after);
            }
        }
    }

    /// A rung's `u` under each mapping, in the order of [`Mapping::ALL`].
    fn texture_u(&self, line: &Centreline) -> impl Fn(&Rung) -> [f32; Mapping::ALL.len()] + use<> {
        let per_tile = self.tile_length.recip() as f32;
        let per_length = line.length().max(f32::MIN_POSITIVE).recip();
        let phase = world_phase(line.odometer(), self.tile_length);
        move |&Rung { sample, distance, .. }| {
            [distance * per_length, sample.age, distance * per_tile, sample.behind * per_tile - phase]
        }
    }
}

/// The unit vector across a ribbon that runs along `direction` and faces `view`.
#[inline(always)]
fn side(direction: Vec3A, view: Vec3A) -> Option<Vec3A> {
    let across = view.cross(direction);
    let squared = across.length_squared();
    let least = END_ON * view.length_squared() * direction.length_squared() + f32::MIN_POSITIVE;
    (squared > least && squared.is_finite()).then(|| across / squared.sqrt())
}
