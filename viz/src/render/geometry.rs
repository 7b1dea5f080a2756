//! From a fleet to what the renderer uploads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use trailbench_algorithms::{BasicVertex, Corner, Curves, Fleet, Mesh, Stream};

use super::{Geometry, MAPPINGS, StreamFrame, StyledMesh, StyledVertex};
use crate::model::Shape;

/// The measured triangles as seen from `eye`, and the bytes that the report counts for them.
pub(crate) fn styled_mesh(fleet: &Fleet, eye: Vec3) -> (StyledMesh, usize) {
    let mut mesh = Mesh::<Corner>::default();
    let settings = fleet.settings();
    fleet.build_mesh(eye, &mut mesh).expect("a corner has all that a mesh can");
    let styled = |corner: &Corner| StyledVertex {
        position: corner.position.into(),
        v: corner.uv.y,
        u: MAPPINGS.map(|mapping| corner.u(mapping)),
        q: corner.q,
    };
    // Nothing is culled here, so a triangle's back would only draw it twice.
    let triangles = mesh.indices().as_chunks::<3>().0;
    let is_back = |index: usize| {
        let [a, b, c] = triangles[index];
        triangles[index.saturating_sub(2)..index]
            .iter()
            .any(|front| [a, b, c].iter().all(|corner| front.contains(corner)))
    };
    // From the tail on, so that where the trail crosses itself the newer part lies on top.
    let indices = (0..triangles.len())
        .rev()
        .filter(|index| !is_back(*index))
        .flat_map(|index| triangles[index])
        .collect();

    let bytes = mesh.vertices().len() * settings.vertex_bytes() + size_of_val(mesh.indices());
    (StyledMesh { vertices: mesh.vertices().iter().map(styled).collect(), indices }, bytes)
}

/// Buffers to use again once the renderer has let go of them, so that a fleet's time is not that
/// of allocating.
#[derive(Default)]
pub(crate) struct Geometries {
    meshes: Vec<Arc<Mesh<BasicVertex>>>,
    curves: Vec<Arc<Curves>>,
    stream: Stream,
    frames: Vec<Arc<StreamFrame>>,
    /// How many frames the stream has had since it started afresh.
    sent: u64,
    is_lost: Arc<AtomicBool>,
}

impl Geometries {
    /// The fleet as a game would upload it for this shape. A style that cannot be streamed is meshed.
    pub(crate) fn build(&mut self, fleet: &Fleet, eye: Vec3, shape: Shape) -> Geometry {
        match shape {
            Shape::Streamed if let Some(frame) = self.stream(fleet) => Geometry::Streamed(frame),
            Shape::Mesh | Shape::Streamed => {
                // The fleet scene draws projective UVs as affine ones.
                Geometry::Basic(refill(&mut self.meshes, |mesh| drop(fleet.build_mesh(eye, mesh))))
            }
            _ => Geometry::Curves(refill(&mut self.curves, |curves| fleet.pack_curves(curves))),
        }
    }

    fn stream(&mut self, fleet: &Fleet) -> Option<Arc<StreamFrame>> {
        let Self { stream, frames, sent, is_lost, .. } = self;
        // A scene that was never drawn took its writes with it.
        if is_lost.swap(false, Ordering::Relaxed) {
            stream.reset();
            *sent = 0;
        }
        fleet.stream(stream).ok()?;
        *sent += 1;
        Some(refill(frames, |frame| {
            let mut writes = std::mem::take(&mut frame.writes);
            stream.writes().clone_into(&mut writes);
            *frame = StreamFrame {
                writes,
                style: *stream.style(),
                slots: stream.slot_count(),
                vertices_per_trail: stream.vertices_per_trail(),
                trails: fleet.trail_count(),
                number: *sent - 1,
                is_lost: Arc::clone(is_lost),
            };
        }))
    }
}

fn refill<T: Clone + Default>(pool: &mut Vec<Arc<T>>, fill: impl FnOnce(&mut T)) -> Arc<T> {
    let free = pool.iter().position(|buffers| Arc::strong_count(buffers) == 1);
    let mut buffers = free.map(|index| pool.swap_remove(index)).unwrap_or_default();
    fill(Arc::make_mut(&mut buffers));
    pool.push(Arc::clone(&buffers));
    buffers
}
