//! Many trails of one algorithm, in contiguous memory.

use std::fmt;

use glam::Vec3;

use crate::emitter::usable_duration;
use crate::poses::Poses;
use crate::ribbon::Ribbon;
use crate::trails::{Storage, Trails};
use crate::{Centreline, Curves, Emitter, Mapping, Mesh, Settings, TrailAlgorithm, Vertex};

/// A fixed number of trails that share one algorithm and its settings.
pub struct Fleet {
    trails: Box<dyn Trails>,
    poses: Option<Poses>,
    ribbon: Ribbon,
    count: usize,
    segments: usize,
    most_segments: usize,
    native_mapping: Mapping,
    /// The settings as they were given, if they change or scroll, and as they are now.
    over_time: Option<Settings>,
    settings: Settings,
    /// The sum of all frames' durations, which curves over time and scrolling go by.
    time: f64,
}

impl Fleet {
    /// A fleet of `count` empty trails.
    pub fn new<A: TrailAlgorithm>(settings: &Settings, count: usize) -> Self {
        let (now, native_mapping) = (settings.at(0.0), A::DESCRIPTION.native_mapping);
        let most_segments = settings.at_each_key().map(|moment| moment.segments()).fold(0, usize::max);
        let needs_time = settings.change_over_time() || settings.scrolled(0.0) != [None; 2];
        Self {
            trails: Box::new(Storage::<A>::new(settings, count)),
            poses: Poses::new(&now, count, most_segments),
            ribbon: Ribbon::new(&now, native_mapping),
            count,
            segments: now.segments(),
            most_segments,
            native_mapping,
            over_time: needs_time.then(|| settings.clone()),
            settings: now,
            time: 0.0,
        }
    }

    /// The settings as they are now, with no curve over time left.
    pub fn settings(&self) -> &Settings {
        &self.settings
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
        let dt = usable_duration(dt);
        self.pass_time(dt);
        let Some(poses) = &mut self.poses else { return self.trails.update(dt, emitters) };
        self.trails.update(dt, poses.turn(dt, emitters));
        // A centreline with no room for samples keeps only the odometer.
        let mut line = Centreline::default();
        for trail in 0..self.count {
            self.trails.centreline(trail, &mut line);
            poses.record(trail, dt, line.odometer());
        }
    }

    fn pass_time(&mut self, dt: f32) {
        self.time += f64::from(dt);
        let Some(over_time) = &self.over_time else { return };
        if over_time.change_over_time() {
            over_time.move_to(self.time, &mut self.settings);
            self.trails.retune(&self.settings);
            self.poses.iter_mut().for_each(|poses| poses.retune(&self.settings));
            self.ribbon = Ribbon::new(&self.settings, self.native_mapping);
            self.segments = self.settings.segments();
        }
        self.ribbon.scrolled = over_time.scrolled(self.time).map(Option::unwrap_or_default);
    }

    /// Replaces the contents of `mesh` with every trail's ribbon, as seen from `camera`.
    ///
    /// The first call reserves room for the worst case, so later ones never allocate.
    pub fn build_mesh<V: Vertex>(&self, camera: impl Into<Vec3>, mesh: &mut Mesh<V>) {
        let camera = camera.into();
        let Mesh { vertices, indices, scratch } = mesh;
        vertices.clear();
        indices.clear();
        let [most_vertices, most_indices] =
            self.ribbon.most_per_segment().map(|each| each * self.most_segments * self.count);
        vertices.reserve(most_vertices);
        indices.reserve(most_indices);
        for trail in 0..self.count {
            self.trace(trail, scratch);
            let poses = self.poses.as_ref().map_or(&[][..], |poses| poses.of(trail));
            self.ribbon.append(scratch, poses, camera, vertices, indices);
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
        line.reset(self.segments, self.most_segments);
        self.trails.centreline(trail, line);
        line.end_piece();
    }

    /// Empties one trail, so that another emitter can take its place.
    ///
    /// # Panics
    /// If there is no such trail.
    pub fn clear(&mut self, trail: usize) {
        self.trails.clear(trail);
        self.poses.iter_mut().for_each(|poses| poses.clear(trail));
    }

    /// The bytes of state that each trail takes.
    pub fn state_bytes(&self) -> usize {
        self.trails.state_bytes() + self.poses.as_ref().map_or(0, Poses::bytes_per_trail)
    }

    /// The sum of [`TrailAlgorithm::shader_bytes`] over all trails.
    pub fn shader_bytes(&self) -> Option<usize> {
        self.trails.shader_bytes()
    }
}

impl Clone for Fleet {
    fn clone(&self) -> Self {
        Self {
            trails: self.trails.duplicate(&self.settings),
            poses: self.poses.clone(),
            over_time: self.over_time.clone(),
            settings: self.settings.clone(),
            ..*self
        }
    }
}

impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet").field("trails", &self.count).finish_non_exhaustive()
    }
}
