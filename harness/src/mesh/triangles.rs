//! One frame's mesh, as the metrics take it.

use glam::{DVec2, DVec3, Vec2, Vec3};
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
        fleet.build_mesh(camera, &mut mesh);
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
}
