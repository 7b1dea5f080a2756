//! The triangles that come out, in a vertex format of the caller's choice.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::Mapping;
use crate::ribbon::Scratch;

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
    pub(crate) u_by_mapping: [f32; Mapping::ALL.len()],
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
pub trait Vertex: Copy + Send + Sync {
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
    #[inline]
    fn from_corner(corner: &Corner) -> Self {
        Self { position: corner.position.into(), uv: corner.uv.into(), colour: corner.rgba8 }
    }
}

/// Buffers that the caller owns and reuses. They keep their capacity from frame to frame.
#[derive(Clone, Debug)]
pub struct Mesh<V = BasicVertex>(pub(crate) SplitMesh<V>);

impl<V> Default for Mesh<V> {
    fn default() -> Self {
        Self(SplitMesh::default())
    }
}

impl<V> Mesh<V> {
    /// The vertices of all trails, in pairs across the ribbon, each strip from head to tail.
    pub fn vertices(&self) -> &[V] {
        self.0.parts().next().map_or(&[], |part| part.vertices)
    }

    /// Three indices for each triangle.
    pub fn indices(&self) -> &[u32] {
        self.0.parts().next().map_or(&[], |part| part.indices)
    }
}

/// One vertex buffer and one index buffer, which several threads fill a part of each.
///
/// No thread knows how much the others will write, so there is unused room between the parts.
#[derive(Clone, Debug)]
pub struct SplitMesh<V = BasicVertex> {
    vertices: Vec<V>,
    indices: Vec<u32>,
    /// The vertices and indices that each part has room for.
    room: [usize; 2],
    parts: Vec<Scratch>,
}

/// What one thread wrote.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MeshPart<'a, V> {
    /// As in a [`Mesh`].
    pub vertices: &'a [V],
    /// They count from the part's first vertex.
    pub indices: &'a [u32],
}

impl<V> Default for SplitMesh<V> {
    fn default() -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), room: [1; 2], parts: Vec::new() }
    }
}

impl<V> SplitMesh<V> {
    /// The parts, with the trails in their order. Each is one draw, or one range to upload.
    pub fn parts(&self) -> impl Iterator<Item = MeshPart<'_, V>> {
        let rooms = self.vertices.chunks(self.room[0]).zip(self.indices.chunks(self.room[1]));
        rooms.zip(&self.parts).map(|((vertices, indices), part)| MeshPart {
            vertices: &vertices[..part.written[0]],
            indices: &indices[..part.written[1]],
        })
    }
}

impl<V: Vertex> SplitMesh<V> {
    /// Divides the buffers into parts with this much room each. They only ever grow.
    pub(crate) fn divide(
        &mut self,
        parts: usize,
        room: [usize; 2],
    ) -> (&mut [V], &mut [u32], &mut [Scratch]) {
        self.room = room;
        self.parts.resize_with(parts, Scratch::default);
        self.vertices.resize(self.vertices.len().max(parts * room[0]), V::from_corner(&Corner::BLANK));
        self.indices.resize(self.indices.len().max(parts * room[1]), 0);
        (&mut self.vertices, &mut self.indices, &mut self.parts)
    }
}
