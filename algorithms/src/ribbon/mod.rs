//! The one builder that turns every algorithm's centreline into triangles.
//!
//! A shape says where the ribbon's edges lie at each sample. A [`Strip`] does the rest: the width
//! curve, UVs, colours and triangles. The usual ribbon has a twin in vector code, in [`simd`].

mod billboard;
mod oriented;
mod simd;
mod star;
mod strip;
mod vertex;

use fearless_simd::Level;
use glam::{Vec3, Vec3A, Vec4};

use crate::centreline::{Centreline, Polyline, Rung};
use crate::settings::{Facing, Keys, Mapping, Settings};
pub(crate) use oriented::Pose;
use simd::SimdBuilder;
pub(crate) use simd::{SPARE_INDICES, Upcoming};
use strip::Strip;
pub(crate) use strip::{Output, world_phase};
pub use vertex::{BasicVertex, ColouredVertex, Corner, Vertex};

/// The cosine of the sharpest turn that is mitred.
const CREASE_COSINE: f32 = -0.5;
/// Samples nearer than this, in widths, share one joint: their own direction is rounding noise.
const COINCIDENT: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ribbon {
    width: f32,
    inv_width: f32,
    facing: Facing,
    plane_normal: Vec3A,
    /// For the two sets of UVs.
    mappings: [Mapping; 2],
    pub scrolled: [f32; 2],
    pub tile_length: f64,
    inv_tile_length: f32,
    curves_by: Mapping,
    width_curve: Keys<f32>,
    colours: Keys<Vec4>,
    is_projective: bool,
    has_back: bool,
}

/// A number of vertices and a number of indices.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MeshSize {
    pub vertices: usize,
    pub indices: usize,
}

/// What one thread builds with, and the vertices and indices that it last wrote.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub line: Centreline,
    pub written: MeshSize,
    simd: SimdBuilder,
    path: Polyline,
}

/// Samples that lie in one place, and the directions in and out towards the tail, in widths.
struct Joint<'a> {
    rungs: &'a [Rung],
    /// Zero at the head.
    incoming: Vec3A,
    /// Zero at the tail.
    outgoing: Vec3A,
}

impl Joint<'_> {
    #[inline(always)]
    fn centre(&self) -> Vec3 {
        self.rungs[0].sample.position
    }

    /// Half-way between the two directions, unless they are opposite.
    #[inline(always)]
    fn along(&self) -> Vec3A {
        let incoming = self.incoming.normalize_or_zero();
        (incoming + self.outgoing.normalize_or_zero()).normalize_or(incoming)
    }
}

impl Ribbon {
    pub(crate) fn new(settings: &Settings, native_mapping: Mapping) -> Self {
        Self {
            width: settings.width() as f32,
            inv_width: (settings.width() as f32).recip(),
            facing: settings.facing(),
            plane_normal: settings.plane_normal().into(),
            mappings: settings.mappings(native_mapping),
            scrolled: [0.0; 2],
            tile_length: settings.tile_length(),
            inv_tile_length: settings.tile_length().recip() as f32,
            curves_by: settings.curves_by(),
            width_curve: settings.width_curve(),
            colours: settings.colours(),
            is_projective: settings.is_projective(),
            has_back: settings.is_two_sided(),
        }
    }

    /// The most vertices and indices that one segment comes to.
    pub(crate) fn max_per_segment(&self) -> MeshSize {
        let planes = if self.facing == Facing::Star { star::PLANES } else { 1 };
        MeshSize { vertices: 4 * planes, indices: 6 * planes * (1 + usize::from(self.has_back)) }
    }

    /// Builds the trails that `scratch` holds. `poses_of` takes a trail's place among them.
    pub(crate) fn append_batch<'a, V: Vertex>(
        &self,
        scratch: &mut Scratch,
        poses_of: impl Fn(usize) -> &'a [Pose],
        camera: Vec3,
        output: &mut Output<V>,
    ) {
        let Scratch { line, simd, path, .. } = scratch;
        path.reset(line.points.len());
        if matches!(self.facing, Facing::Camera | Facing::Plane) && !self.is_projective && !self.has_back {
            return simd.build(Level::new(), self, line, path, camera, output);
        }
        for (place, trail) in line.trails.iter().enumerate() {
            line.copy_to(trail, path);
            self.append(path, poses_of(place), camera, output);
        }
    }

    /// Any shape, in plain scalar code.
    #[inline(never)]
    fn append<V: Vertex>(&self, path: &Polyline, poses: &[Pose], camera: Vec3, output: &mut Output<V>) {
        let mut strip = Strip::new(self, path, output);
        for piece in path.pieces() {
            match self.facing {
                Facing::Camera | Facing::Plane => billboard::lay(self, piece, camera, &mut strip),
                Facing::Star => star::lay(self, piece, &mut strip),
                Facing::Emitter | Facing::Heading | Facing::Blade => {
                    oriented::lay(self, piece, poses, path.odometer, &mut strip)
                }
            }
        }
    }

    /// In widths, so that products of directions neither overflow nor vanish.
    #[inline(always)]
    fn offset_in_widths(&self, from: Vec3, to: Vec3) -> Vec3A {
        Vec3A::from(to - from) * self.inv_width
    }

    /// A piece's joints from head to tail; none if it has no length.
    #[inline(always)]
    fn joints<'a>(&self, piece: &'a [Rung]) -> impl Iterator<Item = Joint<'a>> {
        let mut rest = piece;
        let mut incoming = Vec3A::ZERO;
        std::iter::from_fn(move || {
            let centre = rest.first()?.sample.position;
            let mut count = 1;
            let mut outgoing = Vec3A::ZERO;
            while count < rest.len() {
                let onward = self.offset_in_widths(centre, rest[count].sample.position);
                if onward.length_squared() > COINCIDENT * COINCIDENT {
                    outgoing = onward;
                    break;
                }
                count += 1;
            }
            let joint = Joint { rungs: &rest[..count], incoming, outgoing };
            rest = &rest[count..];
            incoming = outgoing;
            (count < piece.len()).then_some(joint)
        })
    }
}
