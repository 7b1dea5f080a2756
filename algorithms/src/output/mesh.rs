//! The triangles that come out, in a vertex format of the caller's choice.

use std::ops::Range;

use glam::Vec3;

use crate::centreline::Centreline;
use crate::ribbon::{ColouredVertex, Corner, MeshSize, Positioned, Stroker, TrailEnd, Vertex};

/// The triangles of a fleet's trails, in buffers that the caller owns. They keep their capacity from frame to frame.
///
/// Triangles run anticlockwise as seen from the camera, in right-handed coordinates. An engine with
/// left-handed ones sees the same triangles run clockwise, which is the front in Unity, Unreal and
/// Direct3D. So pass its positions as they are, and mirror no axis.
///
/// ```
/// use trailbench_algorithms::{Emitter, Mesh, Steady};
///
/// let mut fleet = Steady::builder().width(0.5).fleet(2)?;
/// for x in [0.0, 1.0] {
///     fleet.update(0.1, &[0.0, 9.0].map(|y| Emitter::at([x, y, 0.0])));
/// }
/// let mut mesh: Mesh = Mesh::default();
/// fleet.build_mesh([0.0, 9.0, 50.0], &mut mesh)?;
///
/// // To cull or to sort, draw each trail's range of indices by itself.
/// let second = mesh.trail(1).expect("it has moved");
/// assert_eq!(second.indices.end, mesh.indices().len());
/// let [min, max] = mesh.bounds(&second);
/// assert!(min.abs_diff_eq([0.0, 8.75, 0.0].into(), 1e-3) && max.abs_diff_eq([1.0, 9.25, 0.0].into(), 1e-3));
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mesh<V = ColouredVertex>(pub(crate) SplitMesh<V>);

impl<V> Default for Mesh<V> {
    fn default() -> Self {
        Self(SplitMesh::default())
    }
}

impl<V> Mesh<V> {
    /// The vertices of all trails, in pairs across the ribbon, each strip from head to tail.
    /// Round joins and caps add others between the pairs.
    pub fn vertices(&self) -> &[V] {
        self.0.parts().next().map_or(&[], |part| part.vertices)
    }

    /// Three indices for each triangle.
    pub fn indices(&self) -> &[u32] {
        self.0.parts().next().map_or(&[], |part| part.indices)
    }

    /// Each trail that draws anything, in the fleet's order.
    pub fn trails(&self) -> impl Iterator<Item = MeshTrail> {
        self.0.parts().flat_map(|part| part.trails())
    }

    /// One trail, by its place in the fleet; `None` if it draws nothing.
    pub fn trail(&self, number: usize) -> Option<MeshTrail> {
        let part = self.0.parts().next()?;
        part.trail_at(part.ends.binary_search_by_key(&number, |end| end.number).ok()?)
    }
}

impl<V: Positioned> Mesh<V> {
    /// The lowest and the highest corner of the box round a trail's vertices.
    ///
    /// # Panics
    /// If the trail is from another mesh, and lies outside this one.
    pub fn bounds(&self, trail: &MeshTrail) -> [Vec3; 2] {
        bounds_of(&self.vertices()[trail.vertices.clone()])
    }
}

fn bounds_of<V: Positioned>(vertices: &[V]) -> [Vec3; 2] {
    let positions = vertices.iter().map(V::position);
    positions.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], at| [min.min(at), max.max(at)])
}

/// Where one trail is in a [`Mesh`] or a [`MeshPart`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshTrail {
    /// Its place in the fleet.
    pub number: usize,
    /// Its vertices, which no other trail uses.
    pub vertices: Range<usize>,
    /// Its indices.
    pub indices: Range<usize>,
}

/// One vertex buffer and one index buffer, which several threads fill a part of each.
///
/// No thread knows how much the others will write, so there is unused capacity between the parts.
#[derive(Clone, Debug)]
pub struct SplitMesh<V = ColouredVertex> {
    vertices: Vec<V>,
    indices: Vec<u32>,
    /// The vertices and indices that each part can hold.
    capacity: MeshSize,
    parts: Vec<Part>,
}

/// What one thread builds with, and where its trails ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub line: Centreline,
    pub stroker: Stroker,
    pub ends: Vec<TrailEnd>,
}

/// What one thread wrote.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MeshPart<'a, V> {
    /// As in a [`Mesh`].
    pub vertices: &'a [V],
    /// They count from the part's first vertex.
    pub indices: &'a [u32],
    ends: &'a [TrailEnd],
}

impl<'a, V> MeshPart<'a, V> {
    /// Each of its trails that draws anything, in the fleet's order.
    pub fn trails(self) -> impl Iterator<Item = MeshTrail> + use<'a, V> {
        (0..self.ends.len()).filter_map(move |place| self.trail_at(place))
    }

    fn trail_at(&self, place: usize) -> Option<MeshTrail> {
        let start = place.checked_sub(1).map(|before| self.ends[before].written).unwrap_or_default();
        let TrailEnd { number, written: end } = self.ends[place];
        (end.indices > start.indices).then_some(MeshTrail {
            number,
            vertices: start.vertices..end.vertices,
            indices: start.indices..end.indices,
        })
    }
}

impl<V: Positioned> MeshPart<'_, V> {
    /// As [`Mesh::bounds`].
    ///
    /// # Panics
    /// If the trail is from another part, and lies outside this one.
    pub fn bounds(&self, trail: &MeshTrail) -> [Vec3; 2] {
        bounds_of(&self.vertices[trail.vertices.clone()])
    }
}

impl<V> Default for SplitMesh<V> {
    fn default() -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            capacity: MeshSize { vertices: 1, indices: 1 },
            parts: Vec::new(),
        }
    }
}

impl<V> SplitMesh<V> {
    /// The parts, with the trails in their order. Each is one draw, or one range to upload.
    pub fn parts(&self) -> impl Iterator<Item = MeshPart<'_, V>> {
        let slices =
            self.vertices.chunks(self.capacity.vertices).zip(self.indices.chunks(self.capacity.indices));
        slices.zip(&self.parts).map(|((vertices, indices), Part { ends, .. })| {
            let written = ends.last().map(|last| last.written).unwrap_or_default();
            MeshPart { vertices: &vertices[..written.vertices], indices: &indices[..written.indices], ends }
        })
    }
}

impl<V: Vertex> SplitMesh<V> {
    /// Divides the buffers into parts with this much capacity each. They only ever grow.
    pub(crate) fn divide(&mut self, parts: usize, capacity: MeshSize) -> (&mut [V], &mut [u32], &mut [Part]) {
        self.capacity = capacity;
        self.parts.resize_with(parts, Part::default);
        self.vertices
            .resize(self.vertices.len().max(parts * capacity.vertices), V::from_corner(&Corner::BLANK));
        self.indices.resize(self.indices.len().max(parts * capacity.indices), 0);
        (&mut self.vertices, &mut self.indices, &mut self.parts)
    }
}
