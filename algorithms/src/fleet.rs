//! Many trails of one algorithm, in contiguous memory.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use crate::emitter::Tracker;
use crate::ribbon::Ribbon;
use crate::{Centreline, Curves, Emitter, Mesh, Settings, TrailAlgorithm, Vertex};

/// A fixed number of trails that share one algorithm and its settings.
pub struct Fleet {
    trails: Box<dyn Trails>,
    ribbon: Ribbon,
    count: usize,
    segments: usize,
}

impl Fleet {
    /// A fleet of `count` empty trails.
    pub fn new<A: TrailAlgorithm>(settings: &Settings, count: usize) -> Self {
        let algorithm = A::new(settings);
        let stride = algorithm.capacity().max(1);
        let storage = Storage {
            algorithm: Arc::new(algorithm),
            stride,
            trackers: vec![Tracker::default(); count],
            states: vec![A::State::default(); count],
            points: vec![A::Point::default(); count * stride],
        };
        Self {
            trails: Box::new(storage),
            ribbon: Ribbon::new(settings, A::DESCRIPTION.native_mapping),
            count,
            segments: settings.segments(),
        }
    }

    /// How many trails it holds.
    pub fn trail_count(&self) -> usize {
        self.count
    }

    /// Advances every trail by `dt` seconds, each to its own emitter.
    ///
    /// With a `dt` of zero the trails hold still. A trail whose emitter is not finite, or beyond
    /// 1e12, skips the frame and makes up the time on the next.
    ///
    /// # Panics
    /// If there is not exactly one emitter for each trail.
    pub fn update(&mut self, dt: f32, emitters: &[Emitter]) {
        assert_eq!(emitters.len(), self.count, "a fleet needs one emitter for each trail");
        self.trails.update(dt, emitters);
    }

    /// Replaces the contents of `mesh` with every trail's ribbon, as seen from `camera`.
    ///
    /// The first call reserves room for the worst case, so later ones never allocate.
    pub fn build_mesh<V: Vertex>(&self, camera: impl Into<Vec3>, mesh: &mut Mesh<V>) {
        let camera = camera.into();
        let Mesh { vertices, indices, scratch } = mesh;
        vertices.clear();
        indices.clear();
        vertices.reserve(4 * self.segments * self.count);
        indices.reserve(6 * self.segments * self.count);
        for trail in 0..self.count {
            self.trace(trail, scratch);
            self.ribbon.append(scratch, camera, vertices, indices);
        }
    }

    /// Replaces the contents of `curves` with what a vertex shader needs to build every trail.
    pub fn pack_curves(&self, curves: &mut Curves) {
        curves.pieces.clear();
        curves.control_points.clear();
        curves.samples.clear();
        for trail in 0..self.count {
            if !self.trails.pack_spline(trail, curves) {
                self.trace(trail, &mut curves.scratch);
                curves.push_polylines(self.ribbon.tile_length);
            }
        }
    }

    /// The particles or control points that one trail stores, newest first.
    ///
    /// # Panics
    /// If there is no such trail.
    pub fn stored_positions(&self, trail: usize) -> Vec<Vec3> {
        self.trails.stored_positions(trail).unwrap_or_else(|| {
            let mut line = Centreline::default();
            self.trace(trail, &mut line);
            line.pieces().flatten().map(|rung| rung.sample.position).collect()
        })
    }

    #[inline]
    fn trace(&self, trail: usize, line: &mut Centreline) {
        line.reset(self.segments);
        self.trails.centreline(trail, line);
        line.end_piece();
    }

    /// Empties one trail, so that another emitter can take its place.
    ///
    /// # Panics
    /// If there is no such trail.
    pub fn clear(&mut self, trail: usize) {
        self.trails.clear(trail);
    }

    /// The bytes of state that each trail takes.
    pub fn state_bytes(&self) -> usize {
        self.trails.state_bytes()
    }

    /// The sum of [`TrailAlgorithm::shader_bytes`] over all trails.
    pub fn shader_bytes(&self) -> Option<usize> {
        self.trails.shader_bytes()
    }
}

impl Clone for Fleet {
    fn clone(&self) -> Self {
        Self { trails: self.trails.duplicate(), ..*self }
    }
}

impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet").field("trails", &self.count).finish_non_exhaustive()
    }
}

/// Hides the algorithm's type, while the loops over trails are still compiled for it.
trait Trails: Send + Sync {
    fn update(&mut self, dt: f32, emitters: &[Emitter]);
    fn centreline(&self, trail: usize, line: &mut Centreline);
    fn pack_spline(&self, trail: usize, curves: &mut Curves) -> bool;
    fn stored_positions(&self, trail: usize) -> Option<Vec<Vec3>>;
    fn duplicate(&self) -> Box<dyn Trails>;
    fn clear(&mut self, trail: usize);
    fn state_bytes(&self) -> usize;
    fn shader_bytes(&self) -> Option<usize>;
}

struct Storage<A: TrailAlgorithm> {
    algorithm: Arc<A>,
    stride: usize,
    trackers: Vec<Tracker>,
    states: Vec<A::State>,
    points: Vec<A::Point>,
}

impl<A: TrailAlgorithm> Storage<A> {
    fn points_of(&self, trail: usize) -> &[A::Point] {
        &self.points[trail * self.stride..][..self.stride]
    }
}

impl<A: TrailAlgorithm> Trails for Storage<A> {
    fn update(&mut self, dt: f32, emitters: &[Emitter]) {
        let memory = self.states.iter_mut().zip(self.points.chunks_exact_mut(self.stride));
        for ((tracker, emitter), (state, points)) in self.trackers.iter_mut().zip(emitters).zip(memory) {
            if let Some(shift) = tracker.follow_shift(emitter) {
                self.algorithm.translate(state, points, shift);
            }
            if let Some(step) = tracker.step(dt, emitter) {
                self.algorithm.update(state, points, &step);
            }
        }
    }

    fn centreline(&self, trail: usize, line: &mut Centreline) {
        self.algorithm.centreline(&self.states[trail], self.points_of(trail), line);
    }

    fn pack_spline(&self, trail: usize, curves: &mut Curves) -> bool {
        self.algorithm.pack_spline(&self.states[trail], self.points_of(trail), curves)
    }

    fn stored_positions(&self, trail: usize) -> Option<Vec<Vec3>> {
        self.algorithm.stored_positions(&self.states[trail], self.points_of(trail))
    }

    fn duplicate(&self) -> Box<dyn Trails> {
        Box::new(Self {
            algorithm: Arc::clone(&self.algorithm),
            stride: self.stride,
            trackers: self.trackers.clone(),
            states: self.states.clone(),
            points: self.points.clone(),
        })
    }

    fn clear(&mut self, trail: usize) {
        self.trackers[trail] = Tracker::default();
        self.states[trail] = A::State::default();
        self.points[trail * self.stride..][..self.stride].fill(A::Point::default());
    }

    fn state_bytes(&self) -> usize {
        size_of::<Tracker>() + size_of::<A::State>() + self.stride * size_of::<A::Point>()
    }

    fn shader_bytes(&self) -> Option<usize> {
        self.states.iter().map(|state| self.algorithm.shader_bytes(state)).sum()
    }
}
