//! The fixed camera, which projects a mesh onto the screen.

use glam::{DVec2, DVec3};

use super::Ideal;
use crate::mesh::{FlatMesh, FlatVertex, Triangles};

/// The camera that metrics are taken from. Points are settled, so a jump moves nothing on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    right: DVec3,
    up: DVec3,
    back: DVec3,
    /// One over the camera's distance; 0 for a view along the plane's normal.
    nearness: f64,
}

impl Screen {
    pub(crate) fn new(ideal: &Ideal) -> Self {
        let back = ideal.camera.unwrap_or(ideal.now.plane_normal).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        let nearness = ideal.camera.map_or(0.0, |camera| camera.length_recip());
        Self { right, up: back.cross(right), back, nearness }
    }

    pub(crate) fn vertex(&self, point: DVec3, uv: DVec2, q: f64) -> FlatVertex {
        let depth = 1.0 - point.dot(self.back) * self.nearness;
        let enlarged = if depth > 0.0 { depth.recip() } else { f64::NAN };
        let place = DVec2::new(point.dot(self.right), point.dot(self.up)) * enlarged;
        FlatVertex { place, uv, weight: q * enlarged }
    }

    /// `carried` is how far jumps have moved the mesh.
    pub(crate) fn project(&self, triangles: &Triangles, carried: DVec3, flat: &mut FlatMesh) {
        let vertex = |index: usize| {
            let q = triangles.q.get(index).copied().unwrap_or(1.0);
            self.vertex(triangles.positions[index] - carried, triangles.uvs[index], q)
        };
        flat.vertices.clear();
        flat.vertices.extend((0..triangles.positions.len()).map(vertex));
        flat.indices.clone_from(&triangles.indices);
    }
}
