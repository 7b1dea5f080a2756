//! From a fleet to what the renderer uploads.

use std::sync::Arc;

use glam::Vec3;
use trailbench_algorithms::{Corner, Curves, Fleet, Mesh, Vertex};

use crate::model::{Look, Shape};
use crate::render::{Geometry, MAPPINGS, StyledMesh, StyledVertex};

#[derive(Clone, Copy)]
struct WholeCorner(Corner);

impl Vertex for WholeCorner {
    fn from_corner(corner: &Corner) -> Self {
        Self(*corner)
    }
}

/// The measured triangles as seen from `eye`, with the look's width curve applied.
pub(crate) fn styled_mesh(fleet: &Fleet, eye: Vec3, look: &Look) -> StyledMesh {
    let mut mesh = Mesh::<WholeCorner>::default();
    fleet.build_mesh(eye, &mut mesh);
    let styled = |WholeCorner(corner): &WholeCorner| {
        let width = look.width_curve.at(corner.u(look.curves_by.mapping()));
        let position = corner.position + (corner.position - corner.centre) * (width - 1.0);
        StyledVertex {
            position: position.into(),
            v: corner.uv.y,
            u: MAPPINGS.map(|mapping| corner.u(mapping)),
        }
    };
    // From the tail on, so that where the trail crosses itself the newer part lies on top.
    let indices = mesh.indices().iter().rev().copied().collect();
    StyledMesh { vertices: mesh.vertices().iter().map(styled).collect(), indices }
}

/// Buffers to use again once the renderer has let go of them, so that a fleet's time is not that
/// of allocating.
#[derive(Default)]
pub(crate) struct Geometries {
    meshes: Vec<Arc<Mesh>>,
    curves: Vec<Arc<Curves>>,
}

impl Geometries {
    /// The fleet as a game would upload it for this shape.
    pub(crate) fn build(&mut self, fleet: &Fleet, eye: Vec3, shape: Shape) -> Geometry {
        match shape {
            Shape::Mesh => Geometry::Basic(refill(&mut self.meshes, |mesh| fleet.build_mesh(eye, mesh))),
            _ => Geometry::Curves(refill(&mut self.curves, |curves| fleet.pack_curves(curves))),
        }
    }
}

fn refill<T: Clone + Default>(pool: &mut Vec<Arc<T>>, fill: impl FnOnce(&mut T)) -> Arc<T> {
    let free = pool.iter().position(|buffers| Arc::strong_count(buffers) == 1);
    let mut buffers = free.map(|index| pool.swap_remove(index)).unwrap_or_default();
    fill(Arc::make_mut(&mut buffers));
    pool.push(Arc::clone(&buffers));
    buffers
}
