//! The triangles that come out, in a vertex format of the caller's choice.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::{Centreline, Mapping};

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
    /// The unit vector out of the front, on which triangles run anticlockwise.
    pub normal: Vec3,
    pub(crate) u_by_mapping: [f32; Mapping::ALL.len()],
}

impl Corner {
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

/// Buffers that the caller owns and reuses. They keep their capacity from frame to frame.
#[derive(Clone, Debug)]
pub struct Mesh<V = BasicVertex> {
    pub(crate) vertices: Vec<V>,
    pub(crate) indices: Vec<u32>,
    pub(crate) scratch: Centreline,
}

impl<V> Default for Mesh<V> {
    fn default() -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), scratch: Centreline::default() }
    }
}

impl<V> Mesh<V> {
    /// The vertices of all trails, in pairs across the ribbon, each strip from head to tail.
    pub fn vertices(&self) -> &[V] {
        &self.vertices
    }

    /// Three indices for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}
