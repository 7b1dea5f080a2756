//! One frame's mesh, as the metrics take it.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use glam::{DVec2, DVec3, Vec2, Vec3};
use itertools::Itertools;
use trailbench_algorithms::{Corner, Fleet, Mesh, Vertex};

/// One frame's mesh, in the coordinates that the algorithms work in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Triangles {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<DVec2>,
    /// Empty, or a projective weight for each vertex.
    pub q: Vec<f64>,
    pub indices: Vec<u32>,
}

impl Hash for Triangles {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (0..self.positions.len())
            .flat_map(|vertex| self.vertex_bits(vertex))
            .for_each(|bits| hasher.write_u64(bits));
        self.q.iter().for_each(|q| hasher.write_u64(q.to_bits()));
        self.indices.hash(hasher);
    }
}

/// How much a renderer is given to draw.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawSize {
    pub vertices: usize,
    pub indices: usize,
    pub triangles: usize,
}

/// What metrics need of a vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measured {
    position: Vec3,
    uv: Vec2,
    q: f32,
}

impl Vertex for Measured {
    #[inline]
    fn from_corner(&Corner { position, uv, q, .. }: &Corner) -> Self {
        Self { position, uv, q }
    }
}

impl Triangles {
    /// The fleet's mesh as seen from `camera`, in new buffers.
    pub(crate) fn of(fleet: &Fleet, camera: Vec3) -> Self {
        let mut mesh = Mesh::default();
        fleet.build_mesh(camera, &mut mesh).expect("a corner has all that a mesh can");
        let mut triangles = Self::default();
        triangles.copy_from(&mesh);
        triangles
    }

    pub(crate) fn copy_from(&mut self, mesh: &Mesh<Measured>) {
        let vertices = || mesh.vertices().iter();
        self.positions.clear();
        self.positions.extend(vertices().map(|vertex| vertex.position.as_dvec3()));
        self.uvs.clear();
        self.uvs.extend(vertices().map(|vertex| vertex.uv.as_dvec2()));
        self.q.clear();
        if vertices().any(|vertex| vertex.q != 1.0) {
            self.q.extend(vertices().map(|vertex| f64::from(vertex.q)));
        }
        self.indices.clear();
        self.indices.extend(mesh.indices());
    }

    pub(crate) fn size(&self) -> DrawSize {
        let indices = self.indices.len();
        DrawSize { vertices: self.positions.len(), indices, triangles: indices / 3 }
    }

    /// Every side of every triangle.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        let sides = |[a, b, c]: &[u32; 3]| [[*a, *b], [*b, *c], [*c, *a]];
        self.indices.as_chunks().0.iter().flat_map(sides).map(|side| side.map(|vertex| vertex as usize))
    }

    /// Equal for two vertices that have the same position and UV.
    pub(crate) fn vertex_bits(&self, vertex: usize) -> [u64; 5] {
        let position = self.positions[vertex];
        let uv = self.uvs[vertex];
        [position.x, position.y, position.z, uv.x, uv.y].map(|part| (part + 0.0).to_bits())
    }

    /// Without the vertices that no triangle uses. The rest keep their order.
    pub(crate) fn compacted(mut self) -> Self {
        let used = self.indices.iter().copied().sorted_unstable().dedup().collect_vec();
        if used.len() < self.positions.len() {
            self.indices
                .iter_mut()
                .for_each(|index| *index = used.partition_point(|other| other < index) as u32);
            self.positions = used.iter().map(|vertex| self.positions[*vertex as usize]).collect();
            self.uvs = used.iter().map(|vertex| self.uvs[*vertex as usize]).collect();
            self.q = used.iter().filter_map(|vertex| self.q.get(*vertex as usize).copied()).collect();
        }
        self
    }

    /// With one vertex for all that are the same.
    pub(crate) fn welded(&self) -> Self {
        let mut first_of = HashMap::new();
        let first = |index: &u32| *first_of.entry(self.vertex_bits(*index as usize)).or_insert(*index);
        Self { indices: self.indices.iter().map(first).collect(), ..self.clone() }.compacted()
    }

    /// Without the triangles that have a corner which is not finite.
    pub(crate) fn without_broken(self) -> Self {
        let is_finite = |vertex: &u32| {
            self.positions[*vertex as usize].is_finite() && self.uvs[*vertex as usize].is_finite()
        };
        let whole = self.indices.as_chunks::<3>().0.iter().filter(|corners| corners.iter().all(is_finite));
        Self { indices: whole.flatten().copied().collect(), ..self }.compacted()
    }
}
