//! How a trail gets to the GPU, which decides what it costs.

use std::hint::black_box;

use glam::Vec3;
use trailbench_algorithms::{Fleet, Mesh, Stream};

use super::Replay;

impl Replay<'_> {
    /// The same replay in a game that can or cannot build its trails in shaders.
    #[must_use]
    pub fn with_gpu_meshing(self, gpu_meshing: bool) -> Self {
        Self { gpu_meshing, ..self }
    }

    /// Whether it is costed as a stream. A style that the shaders lack is meshed on the CPU in any game.
    pub(crate) fn is_streamed(&self) -> bool {
        self.gpu_meshing && self.settings.check_streaming().is_ok()
    }
}

/// Fills what a game would in each frame: the stream if there is one, and else the mesh.
pub(super) fn deliver(fleet: &Fleet, camera: Vec3, stream: &mut Option<Stream>, mesh: &mut Mesh) {
    match stream {
        Some(stream) => fleet.stream(stream).expect("no style that it refuses changes over time"),
        // The work for a `q` is done whether or not the vertex keeps it.
        None => drop(fleet.build_mesh(camera, mesh)),
    }
    black_box((stream, mesh));
}
