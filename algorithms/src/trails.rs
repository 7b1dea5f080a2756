//! A fleet's memory, in contiguous arrays.

use glam::Vec3;

use crate::emitter::Tracker;
use crate::{Centreline, Curves, Emitter, Settings, TrailAlgorithm};

/// Hides the algorithm's type, while the loops over trails are still compiled for it.
pub(crate) trait Trails: Send + Sync {
    /// Goes on under other settings.
    fn retune(&mut self, settings: &Settings);
    fn update(&mut self, dt: f32, emitters: &[Emitter]);
    fn centreline(&self, trail: usize, line: &mut Centreline);
    fn pack_spline(&self, trail: usize, curves: &mut Curves) -> bool;
    fn stored_positions(&self, trail: usize) -> Option<Vec<Vec3>>;
    fn duplicate(&self, settings: &Settings) -> Box<dyn Trails>;
    fn clear(&mut self, trail: usize);
    fn state_bytes(&self) -> usize;
    fn shader_bytes(&self) -> Option<usize>;
}

pub(crate) struct Storage<A: TrailAlgorithm> {
    algorithm: A,
    stride: usize,
    trackers: Vec<Tracker>,
    states: Vec<A::State>,
    points: Vec<A::Point>,
}

impl<A: TrailAlgorithm> Storage<A> {
    pub(crate) fn new(settings: &Settings, count: usize) -> Self {
        let stride = settings.at_each_key().map(|moment| A::new(&moment).capacity()).fold(1, usize::max);
        Self {
            algorithm: A::new(&settings.at(0.0)),
            stride,
            trackers: vec![Tracker::default(); count],
            states: vec![A::State::default(); count],
            points: vec![A::Point::default(); count * stride],
        }
    }

    fn points_of(&self, trail: usize) -> &[A::Point] {
        &self.points[trail * self.stride..][..self.stride]
    }
}

impl<A: TrailAlgorithm> Trails for Storage<A> {
    fn retune(&mut self, settings: &Settings) {
        self.algorithm = A::new(settings);
        // Between two keys, several curves together can ask for more than at either.
        let added = self.algorithm.capacity().saturating_sub(self.stride);
        if added > 0 {
            let padded = |trail: &[A::Point]| [trail, &vec![A::Point::default(); added]].concat();
            self.points = self.points.chunks(self.stride).flat_map(padded).collect();
            self.stride += added;
        }
    }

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

    fn duplicate(&self, settings: &Settings) -> Box<dyn Trails> {
        Box::new(Self {
            algorithm: A::new(settings),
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
