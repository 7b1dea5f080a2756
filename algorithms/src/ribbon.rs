//! The one builder that turns every algorithm's centreline into triangles.
//!
//! Joints are mitred, so the ribbon keeps its width round a bend. Past 120° a mitre would grow
//! into a spike, so there the ribbon is creased like paper instead: both legs end on one edge,
//! each with its own pair of vertices, which keeps the texture the same way up on both.

use glam::{Vec2, Vec3};

use crate::centreline::Rung;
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
    tile_length: f64,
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
        let u_of = self.texture_u(line);
        let mut push_pair = |rung: &Rung, to_edge: Vec3, with_quad: bool| {
            let (centre, u) = (rung.sample.position, u_of(rung));
            let next = vertices.len() as u32;
            vertices.extend_from_slice(&[
                V::from_corner(&Corner { position: centre - to_edge, uv: Vec2::new(u, 0.0) }),
                V::from_corner(&Corner { position: centre + to_edge, uv: Vec2::new(u, 1.0) }),
            ]);
            if with_quad {
                indices.extend_from_slice(&[next - 2, next, next - 1, next - 1, next, next + 1]);
            }
        };
        let coincident = (COINCIDENT * self.width).powi(2);
        for mut rest in line.pieces() {
            let mut incoming: Option<Vec3> = None;
            let mut last_side: Option<Vec3> = None;
            while let Some(first) = rest.first() {
                let centre = first.sample.position;
                let is_apart = |rung: &Rung| rung.sample.position.distance_squared(centre) > coincident;
                let joint;
                (joint, rest) = rest.split_at(1 + rest[1..].iter().take_while(|r| !is_apart(r)).count());
                let outgoing = rest.first().and_then(|next| (next.sample.position - centre).try_normalize());
                if incoming.is_none() && outgoing.is_none() {
                    break;
                }
                let view = self.view(centre, camera);
                let before = incoming.and_then(|direction| side(direction, view));
                let after = outgoing.and_then(|direction| side(direction, view));
                let before = before.or(after).or(last_side).unwrap_or_else(|| view.any_orthonormal_vector());
                let after = after.unwrap_or(before);

                let cosine = before.dot(after);
                let flip = if cosine < CREASE_COSINE { -1.0 } else { 1.0 };
                let to_edge = (before + flip * after) * (0.5 * self.width / (1.0 + flip * cosine));
                for rung in joint {
                    push_pair(rung, to_edge, rung.joined);
                }
                if flip < 0.0 {
                    push_pair(&joint[joint.len() - 1], -to_edge, false);
                }
                (incoming, last_side) = (outgoing, Some(after));
            }
        }
    }

    /// The unit vector from `point` to the viewer.
    #[inline]
    fn view(&self, point: Vec3, camera: Vec3) -> Vec3 {
        match self.facing {
            Facing::Camera => (camera - point).normalize_or(Vec3::Z),
            Facing::Plane => Vec3::Z,
        }
    }

    fn texture_u(&self, line: &Centreline) -> impl Fn(&Rung) -> f32 + use<> {
        let mapping = self.mapping;
        let per_tile = self.tile_length.recip() as f32;
        let per_length = line.length().max(f32::MIN_POSITIVE).recip();
        // Whole tiles are dropped in f64, so `u` is as precise after an hour as at the start.
        let phase = (line.odometer() / self.tile_length).fract() as f32;
        move |rung| match mapping {
            Mapping::Stretch => rung.distance * per_length,
            Mapping::Age => rung.sample.age,
            Mapping::Tile => rung.distance * per_tile,
            Mapping::World => rung.sample.behind * per_tile - phase,
        }
    }
}

/// The unit vector across a ribbon that runs along `direction` and faces `view`.
#[inline]
fn side(direction: Vec3, view: Vec3) -> Option<Vec3> {
    let across = view.cross(direction);
    let squared_sine = across.length_squared();
    (squared_sine > END_ON).then(|| across / squared_sine.sqrt())
}
