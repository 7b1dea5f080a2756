//! From a fleet to what the renderer uploads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use itertools::Itertools;
use trailbench_algorithms::{BasicVertex, Corner, Fleet, Mesh, Stream};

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
    let fronts = triangles.iter().unique_by(|corners| corners.iter().sorted().collect_array::<3>());
    // From the tail on, so that where the trail crosses itself the newer part lies on top.
    let indices = fronts.copied().collect_vec().into_iter().rev().flatten().collect();

    let bytes = mesh.vertices().len() * settings.vertex_bytes() + size_of_val(mesh.indices());
    (StyledMesh { vertices: mesh.vertices().iter().map(styled).collect(), indices }, bytes)
}

/// Buffers to use again once the renderer has let go of them, so that a fleet's time is not that
/// of allocating.
#[derive(Default)]
pub(crate) struct Geometries {
    meshes: Vec<Arc<Mesh<BasicVertex>>>,
    /// One for each contender.
    feeds: Vec<Feed>,
}

#[derive(Default)]
struct Feed {
    stream: Stream,
    frames: Vec<Arc<StreamFrame>>,
    /// How many frames the stream has had since it started afresh.
    sent: u64,
    is_lost: Arc<AtomicBool>,
}

impl Geometries {
    pub(crate) fn mesh(&mut self, fleet: &Fleet, eye: Vec3) -> Geometry {
        // The fleet scene draws projective UVs as affine ones.
        Geometry::Basic(refill(&mut self.meshes, |mesh| drop(fleet.build_mesh(eye, mesh))))
    }

    /// `None` for a shape that is meshed, as a ribbon is whose style the shaders lack.
    pub(crate) fn stream(&mut self, contender: usize, fleet: &Fleet, shape: Shape) -> Option<Geometry> {
        if shape == Shape::Mesh || shape == Shape::Streamed && fleet.settings().check_streaming().is_err() {
            return None;
        }
        self.feeds.resize_with(self.feeds.len().max(contender + 1), Feed::default);
        let Feed { stream, frames, sent, is_lost } = &mut self.feeds[contender];
        // A scene that was never drawn took its writes with it.
        if is_lost.swap(false, Ordering::Relaxed) {
            stream.reset();
            *sent = 0;
        }
        // A star or a cylinder needs only the centreline, which every style has.
        fleet.stream(stream).ok();
        *sent += 1;
        Some(Geometry::Streamed(refill(frames, |frame| {
            let mut writes = std::mem::take(&mut frame.writes);
            stream.writes().clone_into(&mut writes);
            *frame = StreamFrame {
                writes,
                size: stream.texture_size(),
                quads: stream.vertices_per_trail() as u32 / 6,
                trails: fleet.trail_count() as u32,
                number: *sent - 1,
                is_lost: Arc::clone(is_lost),
            };
        })))
    }
}

fn refill<T: Clone + Default>(pool: &mut Vec<Arc<T>>, fill: impl FnOnce(&mut T)) -> Arc<T> {
    let free = pool.iter().position(|buffers| Arc::strong_count(buffers) == 1);
    let mut buffers = free.map(|index| pool.swap_remove(index)).unwrap_or_default();
    fill(Arc::make_mut(&mut buffers));
    pool.push(Arc::clone(&buffers));
    buffers
}
