//! The one stroker, which turns every algorithm's centreline into triangles.
//!
//! [`edges`] finds where the ribbon's edges lie at each sample, and a [`Strip`] writes the vertices and triangles. Only the
//! stretch round a tight turn goes to the [`joins`].

mod blade;
mod cap;
mod edges;
mod joins;
mod star;
mod strip;
mod stroke;
#[cfg(test)]
mod tests;
mod vertex;

use glam::{Vec3, Vec3A, Vec4};

use crate::centreline::{KeyPlaces, Rung};
use crate::settings::{Facing, Joins, Keys, Mapping, Settings, Sides, Uvs};
pub(crate) use strip::{Output, TrailEnd};
use strip::{Strip, Texturing};
pub(crate) use stroke::Stroker;
pub use vertex::{BasicVertex, ColouredVertex, Corner, Positioned, Vertex};

/// The cosine of the sharpest turn that is mitred: 120°, and a margin for the sag of the curves beside it.
const CREASE_COSINE: f32 = -0.56;
/// Samples nearer than this, in widths, share one joint: their own direction is rounding noise.
const COINCIDENT: f32 = 1e-3;
/// The same under round joins, which would draw a whole fan for a turn that nobody can see.
const COINCIDENT_IF_ROUND: f32 = 0.02;
/// Below this squared sine, a direction points at the camera and gives no side.
const END_ON: f32 = 1e-8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ribbon {
    pub width: f32,
    inv_width: f32,
    pub facing: Facing,
    pub plane_normal: Vec3A,
    /// For the two sets of UVs.
    pub mappings: [Mapping; 2],
    pub scrolled: [f32; 2],
    pub tile_length: f64,
    inv_tile_length: f32,
    pub curves_by: Mapping,
    pub width_curve: Keys<f32>,
    /// From a blade's middle, in its lengths.
    pub taper_to: f32,
    pub colours: Keys<Vec4>,
    is_projective: bool,
    has_back: bool,
    pub has_round_joins: bool,
    pub has_plain_joins: bool,
    pub has_round_caps: bool,
    coincident: f32,
    pub lifetime: f32,
    pub segments: usize,
    pub keys: KeyPlaces,
}

/// A number of vertices and a number of indices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MeshSize {
    pub vertices: usize,
    pub indices: usize,
}

/// Samples that lie in one place, and the directions in and out towards the tail, in widths.
struct Joint<'a> {
    rungs: &'a [Rung],
    /// Zero at the head.
    incoming: Vec3A,
    /// Zero at the tail.
    outgoing: Vec3A,
}

/// The segments before and after a stretch of a piece, as a joint has them.
#[derive(Clone, Copy)]
struct Beyond {
    incoming: Vec3A,
    outgoing: Vec3A,
}

impl Beyond {
    /// For a whole piece.
    const NOTHING: Self = Self { incoming: Vec3A::ZERO, outgoing: Vec3A::ZERO };

    /// Whether the piece runs on past the stretch's head, and past its tail.
    fn are_open(&self) -> [bool; 2] {
        [self.incoming, self.outgoing].map(|leg| leg != Vec3A::ZERO)
    }
}

impl Joint<'_> {
    #[inline(always)]
    fn centre(&self) -> Vec3 {
        self.rungs[0].sample.position
    }

    #[inline(always)]
    fn along(&self) -> Vec3A {
        between([self.incoming, self.outgoing])
    }
}

/// Half-way between two directions, unless they are opposite.
#[inline(always)]
fn between([incoming, outgoing]: [Vec3A; 2]) -> Vec3A {
    let incoming = incoming.normalize_or_zero();
    (incoming + outgoing.normalize_or_zero()).normalize_or(incoming)
}

impl Settings {
    /// The most vertices that one trail can have, with its joins and caps, at any time.
    pub fn max_vertices(&self) -> usize {
        self.max_mesh_size().vertices
    }

    /// The most indices that one trail can have, likewise.
    pub fn max_indices(&self) -> usize {
        self.max_mesh_size().indices
    }

    pub(crate) fn max_mesh_size(&self) -> MeshSize {
        let planes = if self.facing() == Facing::Star { star::PLANES } else { 1 };
        let quads = planes * self.at_each_key().map(|moment| moment.segments()).fold(0, usize::max);
        // At worst every quad is a piece of its own, with two caps.
        let caps = 2 * usize::from(self.has_round_caps());
        let [vertices, triangles] = match self.facing() {
            _ if self.has_round_joins() => [joins::MAX_PER_SEGMENT; 2],
            // Two pairs, and one on its hub.
            Facing::Blade => [6, 2],
            _ => [4, 2],
        };
        let sides = 1 + usize::from(self.sides == Sides::Two);
        MeshSize {
            vertices: quads * (vertices + caps * cap::MAX_VERTICES),
            indices: quads * (triangles + caps * cap::MAX_TRIANGLES) * 3 * sides,
        }
    }
}

impl Ribbon {
    pub(crate) fn new(settings: &Settings, native_mapping: Mapping) -> Self {
        let has_round_joins = settings.has_round_joins();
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
            width_curve: settings.width_curve,
            taper_to: settings.taper_to as f32 - 0.5,
            colours: settings.colours(),
            is_projective: settings.uvs == Uvs::Projective,
            has_back: settings.sides == Sides::Two,
            has_round_joins,
            has_plain_joins: settings.joins == Joins::Plain,
            lifetime: settings.lifetime() as f32,
            segments: settings.segments(),
            keys: KeyPlaces::new(settings),
            has_round_caps: settings.has_round_caps(),
            coincident: if has_round_joins { COINCIDENT_IF_ROUND } else { COINCIDENT },
        }
    }

    /// Whether a mapping or a curve reads `u` under this mapping.
    #[inline(always)]
    pub(crate) fn reads(&self, mapping: Mapping) -> bool {
        self.mappings.contains(&mapping) || self.curves_by == mapping
    }

    /// Whether one reads the distance from the head.
    #[inline(always)]
    pub(crate) fn reads_distances(&self) -> bool {
        self.reads(Mapping::Stretch) || self.reads(Mapping::Tile)
    }

    /// In widths, so that products of directions neither overflow nor vanish.
    #[inline(always)]
    fn offset_in_widths(&self, from: Vec3, to: Vec3) -> Vec3A {
        Vec3A::from(to - from) * self.inv_width
    }

    #[inline(always)]
    pub(crate) fn are_in_one_place(&self, first: Vec3, second: Vec3) -> bool {
        self.offset_in_widths(first, second).length_squared() <= self.coincident * self.coincident
    }

    /// A piece's joints from head to tail; none if it has no length.
    #[inline(always)]
    fn joints<'a>(&self, piece: &'a [Rung]) -> impl Iterator<Item = Joint<'a>> {
        self.joints_within(piece, Beyond::NOTHING)
    }

    /// The same for a stretch of a piece, which may run on at either end.
    #[inline(always)]
    fn joints_within<'a>(&self, piece: &'a [Rung], beyond: Beyond) -> impl Iterator<Item = Joint<'a>> {
        let mut rest = piece;
        let mut incoming = beyond.incoming;
        std::iter::from_fn(move || {
            let centre = rest.first()?.sample.position;
            let mut count = 1;
            let mut outgoing = beyond.outgoing;
            while count < rest.len() {
                let onward = self.offset_in_widths(centre, rest[count].sample.position);
                if onward.length_squared() > self.coincident * self.coincident {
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
