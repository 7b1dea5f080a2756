//! What a fleet hands to a renderer: triangles, curves, or the changes to its streamed records.

use std::ops::Range;

use glam::Vec3;

use super::Fleet;
use crate::centreline::Polyline;
use crate::output::{Curves, Mesh, Part, Source, Stream};
use crate::ribbon::{MeshSize, Output, SPARE_INDICES, Upcoming, Vertex};
use crate::settings::Error;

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
            indices: self.max_size.indices * trails + SPARE_INDICES,
        }
    }

    fn build_part<V: Vertex>(
        &self,
        mut trails: Range<usize>,
        camera: Vec3,
        vertices: &mut [V],
        indices: &mut [u32],
        Part { scratch, ends, strips }: &mut Part,
    ) {
        ends.clear();
        ends.reserve(trails.len());
        strips.rewind(trails.len());
        let mut output = Output {
            vertices,
            indices,
            vertex_count: 0,
            index_count: 0,
            ends,
            strips,
            next_states: Upcoming::NONE,
        };
        while !trails.is_empty() {
            scratch.line.start_batch(self.max_segments);
            output.next_states = self.trails.trace(&mut trails, self.ribbon.segments, &mut scratch.line);
            self.looks.iter().for_each(|looks| looks.paint(&mut scratch.line));
            self.ribbon.append_batch(scratch, |trail, path| self.orient(trail, path), camera, &mut output);
        }
    }

    fn orient(&self, trail: usize, path: &mut Polyline) {
        self.poses.iter().for_each(|poses| poses.orient(trail, path, self.trails.keeps_to_path()));
    }

    /// Replaces the writes of `stream` with what has changed since it was last passed here, for trails that
    /// stay on the GPU. It need not be called after every update. It allocates only when the fleet has grown.
    ///
    /// The shader draws `joins=plain`, which is what `mitre` draws where nothing folds. So it does where none are chosen.
    ///
    /// # Errors
    /// As [`Settings::check_streaming`](crate::Settings::check_streaming) says.
    pub fn stream(&self, stream: &mut Stream) -> Result<(), Error> {
        self.settings.check_streaming()?;
        let source = Source {
            fleet: self.identity,
            trails: self.trail_count(),
            max_segments: self.max_segments,
            lifetime: self.ribbon.lifetime,
        };
        stream.begin(source, &self.ribbon);
        self.trails.stream(stream);
        Ok(())
    }

    /// The bytes of all trails' control points, if they are splines that a vertex shader can evaluate.
    pub fn shader_bytes(&self) -> Option<usize> {
        let mut curves = Curves::default();
        let are_splines = (0..self.trail_count()).all(|trail| self.trails.pack_spline(trail, &mut curves));
        are_splines.then(|| size_of_val(&curves.pieces[..]) + size_of_val(&curves.control_points[..]))
    }

    /// Replaces the contents of `curves` with what a vertex shader needs to build every trail.
    pub fn pack_curves(&self, curves: &mut Curves) {
        curves.pieces.clear();
        curves.control_points.clear();
        curves.samples.clear();
        for trail in 0..self.trail_count() {
            let first = curves.control_points.len();
            if self.trails.pack_spline(trail, curves) {
                self.poses
                    .iter()
                    .for_each(|poses| poses.centre_spline(trail, &mut curves.control_points[first..]));
            } else {
                self.trace(trail, &mut curves.scratch, &mut curves.path);
                self.orient(trail, &mut curves.path);
                self.ribbon.keys.pin(&mut curves.path, self.ribbon.segments);
                curves.push_polylines(self.ribbon.tile_length);
            }
        }
    }
}
