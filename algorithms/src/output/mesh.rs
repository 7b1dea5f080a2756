//! The triangles that come out, in a vertex format of the caller's choice.

use crate::ribbon::{BasicVertex, Corner, MeshSize, Scratch, Vertex};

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
    room: MeshSize,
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
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            room: MeshSize { vertices: 1, indices: 1 },
            parts: Vec::new(),
        }
    }
}

impl<V> SplitMesh<V> {
    /// The parts, with the trails in their order. Each is one draw, or one range to upload.
    pub fn parts(&self) -> impl Iterator<Item = MeshPart<'_, V>> {
        let rooms = self.vertices.chunks(self.room.vertices).zip(self.indices.chunks(self.room.indices));
        rooms.zip(&self.parts).map(|((vertices, indices), part)| MeshPart {
            vertices: &vertices[..part.written.vertices],
            indices: &indices[..part.written.indices],
        })
    }
}

impl<V: Vertex> SplitMesh<V> {
    /// Divides the buffers into parts with this much room each. They only ever grow.
    pub(crate) fn divide(&mut self, parts: usize, room: MeshSize) -> (&mut [V], &mut [u32], &mut [Scratch]) {
        self.room = room;
        self.parts.resize_with(parts, Scratch::default);
        self.vertices.resize(self.vertices.len().max(parts * room.vertices), V::from_corner(&Corner::BLANK));
        self.indices.resize(self.indices.len().max(parts * room.indices), 0);
        (&mut self.vertices, &mut self.indices, &mut self.parts)
    }
}
