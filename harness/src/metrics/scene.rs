//! One frame's mesh beside the ideal trail, as the view shows them.

use super::ideal_mesh::IdealMesh;
use super::ideal_trail::IdealTrail;
use super::matching::Aligner;
use super::spine::Spine;
use super::surface::Surface;
use super::{Ideal, Screen};
use crate::mesh::{FlatMesh, Triangles};

pub(crate) struct Scene {
    pub(super) trail: IdealTrail,
    pub(super) surface: Surface,
    pub(super) aligner: Aligner,
    pub(super) spine: Spine,
    pub screen: Screen,
}

impl Scene {
    pub(crate) fn of(ideal: &Ideal) -> Self {
        Self::new(IdealTrail::new(ideal.clone()))
    }

    pub(super) fn new(trail: IdealTrail) -> Self {
        let (surface, aligner, spine) = Default::default();
        Self { screen: Screen::of_frame(&trail.ideal, &trail.now), trail, surface, aligner, spine }
    }

    /// Takes the mesh that was drawn at this time of the tape, which must not be before the last.
    pub(crate) fn show(&mut self, time: f64, triangles: &Triangles) {
        self.align(time, triangles);
        self.trace_spine();
    }

    /// As much of that as the probes need.
    pub(super) fn align(&mut self, time: f64, triangles: &Triangles) {
        let now = self.trail.advance_to(time);
        self.screen = Screen::of_frame(&self.trail.ideal, &now);
        self.surface.rebuild(triangles, &now, &self.trail);
        self.aligner.align(&self.trail, &self.surface.links);
    }

    pub(super) fn trace_spine(&mut self) {
        self.spine.rebuild(&self.surface, &self.trail, &self.aligner.matches, &self.screen);
    }

    /// As it is at the last time shown.
    pub(crate) fn ideal(&self) -> &Ideal {
        &self.trail.ideal
    }

    /// The triangles that were shown last, on this screen, each vertex with its place along the colours.
    pub(crate) fn flat_mesh(&self, triangles: &Triangles, screen: &Screen) -> FlatMesh {
        let mut flat = FlatMesh::default();
        screen.project(triangles, self.trail.now.carry.all, &mut flat);
        for (vertex, seen) in flat.vertices.iter_mut().zip(&self.spine.vertices) {
            vertex.along = seen.fraction;
        }
        flat
    }

    pub(crate) fn ideal_mesh(&self, screen: &Screen) -> IdealMesh {
        IdealMesh::new(&self.trail, screen)
    }
}
