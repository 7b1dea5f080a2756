//! What the builder knows about a vertex, and the vertex formats that are made from that.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::settings::{Error, Mapping, Settings, Uvs};

/// All that the builder knows about one vertex. It may gain fields; a [`Vertex`] picks its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corner {
    /// Where it is.
    pub position: Vec3,
    /// `u` grows from head to tail; `v` is 0 on one edge and 1 on the other.
    pub uv: Vec2,
    /// The same under `second_mapping` and `second_scroll`.
    pub second_uv: Vec2,
    /// 1, but for `uvs=projective`: then interpolate `(u·q, v·q, q)`, and divide for each pixel.
    pub q: f32,
    /// sRGB and alpha from 0 to 1, not premultiplied.
    pub colour: Vec4,
    /// The same from 0 to 255, which costs far less than rounding it for each vertex.
    pub rgba8: [u8; 4],
    /// The unit vector out of the front, on which triangles run anticlockwise.
    pub normal: Vec3,
    pub(crate) u_by_mapping: [f32; 4],
}

impl Corner {
    pub(crate) const BLANK: Self = Self {
        position: Vec3::ZERO,
        uv: Vec2::ZERO,
        second_uv: Vec2::ZERO,
        q: 1.0,
        colour: Vec4::ONE,
        rgba8: [255; 4],
        normal: Vec3::Z,
        u_by_mapping: [0.0; Mapping::ALL.len()],
    };

    /// What `u` is here under any mapping, before scrolling.
    #[inline]
    pub fn u(&self, mapping: Mapping) -> f32 {
        self.u_by_mapping[mapping as usize]
    }
}

/// A vertex format. Implement it to have trails written in your renderer's layout.
///
/// ```
/// use trailbench_algorithms::{Corner, Mesh, Vertex};
///
/// #[derive(Clone, Copy)]
/// struct Lit {
///     position: [f32; 3],
///     normal: [f32; 3],
/// }
///
/// impl Vertex for Lit {
///     fn from_corner(corner: &Corner) -> Self {
///         Self { position: corner.position.into(), normal: corner.normal.into() }
///     }
/// }
///
/// let mesh: Mesh<Lit> = Mesh::default();
/// ```
pub trait Vertex: Copy + Send + Sync {
    /// Whether the format reads [`Corner::normal`], [`Corner::second_uv`] or [`Corner::u`]. If it
    /// reads none of them, say `false`, and the builder skips the work that only they need.
    const READS_EXTRAS: bool = true;

    /// Whether the format keeps [`Corner::q`], without which `uvs=projective` is refused.
    const HAS_Q: bool = true;

    /// The vertex for this corner.
    fn from_corner(corner: &Corner) -> Self;
}

impl Vertex for Corner {
    #[inline]
    fn from_corner(corner: &Corner) -> Self {
        *corner
    }
}

/// Position and texture coordinates in 20 bytes. This layout is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BasicVertex {
    /// See [`Corner::position`].
    pub position: [f32; 3],
    /// See [`Corner::uv`].
    pub uv: [f32; 2],
}

impl Vertex for BasicVertex {
    const READS_EXTRAS: bool = false;
    const HAS_Q: bool = false;

    #[inline]
    fn from_corner(corner: &Corner) -> Self {
        Self { position: corner.position.into(), uv: corner.uv.into() }
    }
}

/// Position, texture coordinates and colour in 24 bytes. This layout is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ColouredVertex {
    /// See [`Corner::position`].
    pub position: [f32; 3],
    /// See [`Corner::uv`].
    pub uv: [f32; 2],
    /// See [`Corner::rgba8`].
    pub colour: [u8; 4],
}

impl Vertex for ColouredVertex {
    const READS_EXTRAS: bool = false;
    const HAS_Q: bool = false;

    #[inline]
    fn from_corner(corner: &Corner) -> Self {
        Self { position: corner.position.into(), uv: corner.uv.into(), colour: corner.rgba8 }
    }
}

/// A vertex format that says where a vertex is, which [`Mesh::bounds`](crate::Mesh::bounds) needs.
pub trait Positioned {
    /// Where it is.
    fn position(&self) -> Vec3;
}

impl Positioned for Corner {
    fn position(&self) -> Vec3 {
        self.position
    }
}

impl Positioned for BasicVertex {
    fn position(&self) -> Vec3 {
        self.position.into()
    }
}

impl Positioned for ColouredVertex {
    fn position(&self) -> Vec3 {
        self.position.into()
    }
}

impl Settings {
    /// Refuses what this vertex format cannot carry.
    pub fn check_vertex<V: Vertex>(&self) -> Result<(), Error> {
        if self.uvs == Uvs::Projective && !V::HAS_Q {
            let cause = "as `projective`, on a vertex that has no `q`".to_owned();
            return Err(Error::NoEffect { key: Self::UVS.key, cause });
        }
        Ok(())
    }

    /// The size of a [`ColouredVertex`], with a `q` where that is needed.
    pub fn vertex_bytes(&self) -> usize {
        size_of::<ColouredVertex>() + usize::from(self.uvs == Uvs::Projective) * size_of::<f32>()
    }
}
