//! What a fleet hands to a renderer: triangles, or the changes to its texture.

use std::ops::Range;

use glam::Vec3;

use super::Fleet;
use crate::emitter::Look;
use crate::gpu::{Source, Stream};
use crate::memory::AHEAD;
use crate::output::{Mesh, Part};
use crate::ribbon::{MeshSize, Output, TrailEnd, Vertex};
use crate::settings::{Error, Mapping};

impl Fleet {
    /// Replaces the contents of `mesh` with every trail's ribbon, as seen from `camera`.
    ///
    /// The first call reserves capacity for the worst case, so later ones never allocate.
    ///
    /// # Errors
    /// If the UVs are projective and the vertex has no `q`. The mesh is built all the same.
    pub fn build_mesh<V: Vertex>(&self, camera: impl Into<Vec3>, mesh: &mut Mesh<V>) -> Result<(), Error> {
        let (vertices, indices, parts) = mesh.0.divide(1, self.capacity_for(self.trail_count()));
        self.build_part(0..self.trail_count(), camera.into(), vertices, indices, &mut parts[0]);
        self.settings.check_vertex::<V>()
    }

    /// As [`build_mesh`](Self::build_mesh), on the threads of the current rayon pool.
    #[cfg(feature = "rayon")]
    pub fn build_mesh_in_parallel<V: Vertex>(
        &self,
        camera: impl Into<Vec3>,
        mesh: &mut crate::output::SplitMesh<V>,
    ) -> Result<(), Error> {
        use rayon::prelude::*;

        let camera = camera.into();
        let (count, tasks) = (self.trail_count(), self.parallel_tasks());
        let each = count.div_ceil(tasks);
        let capacity = self.capacity_for(each);
        let (vertices, indices, parts) = mesh.divide(tasks, capacity);
        let slices =
            (parts, vertices.par_chunks_mut(capacity.vertices), indices.par_chunks_mut(capacity.indices));
        slices.into_par_iter().enumerate().for_each(|(task, (part, vertices, indices))| {
            self.build_part(task * each..count.min((task + 1) * each), camera, vertices, indices, part);
        });
        self.settings.check_vertex::<V>()
    }

    /// The most vertices and indices that so many trails need.
    fn capacity_for(&self, trails: usize) -> MeshSize {
        MeshSize {
            vertices: (self.max_size.vertices * trails).max(1),
            indices: (self.max_size.indices * trails).max(1),
        }
    }

    fn build_part<V: Vertex>(
        &self,
        trails: Range<usize>,
        camera: Vec3,
        vertices: &mut [V],
        indices: &mut [u32],
        Part { line, stroker, ends }: &mut Part,
    ) {
        ends.clear();
        ends.reserve(trails.len());
        line.reserve(self.max_segments);
        let reads_travel = self.ribbon.reads(Mapping::World) || self.poses.is_some() || self.looks.is_some();
        line.ignores_distances = !(V::READS_EXTRAS || self.ribbon.reads_distances() || reads_travel);
        stroker.reserve(&self.ribbon, self.max_segments);
        let mut output =
            Output { vertices, indices, vertex_count: 0, index_count: 0, level: fearless_simd::Level::new() };
        let trackers = self.trails.trackers();
        for number in trails.filter(|number| !trackers[*number].is_idle) {
            self.trace(number, line);
            let look = trackers[number].look;
            match &self.looks {
                Some(looks) => looks.paint(number, line),
                None if look != Look::PLAIN => line.paint(|_| look),
                None => {}
            }
            stroker.stroke(&self.ribbon, line, camera, &mut output);
            ends.push(TrailEnd { number, written: output.written() });
        }
    }

    /// Replaces the writes of `stream` with what has changed since it was last passed here, for trails that
    /// stay on the GPU. It need not be called after every update. It allocates only when the fleet has grown.
    ///
    /// # Errors
    /// As [`Settings::check_streaming`](crate::Settings::check_streaming) says. The centrelines are streamed all the
    /// same, but `trail_vertex` draws nothing.
    pub fn stream(&self, stream: &mut Stream) -> Result<(), Error> {
        let checked = self.settings.check_streaming();
        let source = Source {
            fleet: self.identity,
            trails: self.trail_count(),
            max_segments: self.max_segments,
            points: self.trails.stride(),
            lifetime: self.ribbon.lifetime,
            has_curves: self.description.has_curves,
        };
        stream.begin(source, &self.ribbon, self.time, checked.is_ok());
        if self.sweeps().is_empty() {
            self.trails.stream(stream);
        }
        for (trail, (sweep, tracker)) in self.sweeps().iter().zip(self.trails.trackers()).enumerate() {
            self.sweeps().get(trail + AHEAD).into_iter().for_each(|ahead| ahead.fetch(false));
            stream.add(trail, tracker.generation, tracker.look, |upload| sweep.stream(upload));
        }
        stream.end();
        checked
    }
}
