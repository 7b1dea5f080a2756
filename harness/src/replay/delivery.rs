//! How a trail gets to the GPU, which decides what it costs.

use std::hint::black_box;

use glam::Vec3;
use trailbench_algorithms::{Curves, Fleet, Joins, Mesh, Stream};

/// What a game would fill in each frame for one fleet.
pub(crate) enum Delivery {
    Mesh,
    /// A spline's control points are less than its samples.
    Curves(Box<Curves>),
    Stream(Box<Stream>),
}

impl Delivery {
    /// Plain joins are the shader's, so a trail that has them is left to a shader wherever its style allows.
    pub(crate) fn of(fleet: &Fleet) -> Self {
        let settings = fleet.settings();
        if settings.joins != Joins::Plain || settings.check_streaming().is_err() {
            return Self::Mesh;
        }
        match fleet.shader_bytes() {
            Some(_) => Self::Curves(Box::default()),
            None => Self::Stream(Box::default()),
        }
    }

    pub(super) fn fill(&mut self, fleet: &Fleet, camera: Vec3, mesh: &mut Mesh) {
        match self {
            // The work for a `q` is done whether or not the vertex keeps it.
            Self::Mesh => drop(fleet.build_mesh(camera, mesh)),
            Self::Curves(curves) => fleet.pack_curves(curves),
            Self::Stream(stream) => fleet.stream(stream).expect("no style that it refuses changes over time"),
        }
        black_box((self, mesh));
    }

    /// This frame's upload if a shader builds the mesh.
    pub(super) fn shader_bytes(&mut self, fleet: &Fleet) -> Option<usize> {
        let Self::Stream(stream) = self else { return fleet.shader_bytes() };
        fleet.stream(stream).ok().map(|()| size_of_val(stream.writes()))
    }
}
