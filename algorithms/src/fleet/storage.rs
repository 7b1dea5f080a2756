//! A fleet's memory, in contiguous arrays.

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use super::swing::Swing;
use super::tracker::Tracker;
use crate::algorithm::TrailAlgorithm;
use crate::centreline::{Centreline, Upload};
use crate::emitter::Emitter;
use crate::gpu::Stream;
use crate::memory::{AHEAD, prefetch};
use crate::settings::Settings;

/// In bytes: a smaller fleet's points stay in the cache, and are not fetched ahead.
const MIN_FETCHED: usize = 256 << 10;
/// In bytes: a trail that is larger is read for long enough that the CPU sees it coming.
const MAX_FETCHED_WHOLE: usize = 1536;

/// Hides the algorithm's type, while the loops over trails are still compiled for it, and for each
/// instruction set. An algorithm gains from that as far as its methods are `#[inline(always)]`.
pub(crate) trait Trails: Send + Sync {
    /// Goes on under other settings.
    fn retune(&mut self, settings: &Settings);
    /// Makes sure of the memory that these settings need at any of their keys.
    fn reserve(&mut self, settings: &Settings);
    /// Adds empty trails, up to so many in all.
    fn grow(&mut self, count: usize);
    /// In this many tasks for rayon; with one, on the calling thread. Only blades have `swings`.
    fn update(&mut self, dt: f32, emitters: &[Emitter], swings: &[Swing], carries: bool, tasks: usize);
    fn stream(&self, stream: &mut Stream);
    fn centreline(&self, trail: usize, line: &mut Centreline);
    fn send(&self, trail: usize, upload: Upload<'_>);
    /// How many points a trail stores.
    fn stride(&self) -> usize;
    fn stored_positions(&self, trail: usize) -> Option<Vec<Vec3>>;
    fn duplicate(&self, settings: &Settings) -> Box<dyn Trails>;
    fn keeps_to_path(&self) -> bool;
    fn trackers(&self) -> &[Tracker];
    fn set_idle(&mut self, trail: usize);
    /// Wakes an idle trail, and places it.
    fn start(&mut self, trail: usize, emitter: &Emitter);
    fn clear(&mut self, trail: usize);
    fn state_bytes(&self) -> usize;
}

pub(crate) struct Storage<A: TrailAlgorithm> {
    algorithm: A,
    stride: usize,
    trackers: Vec<Tracker>,
    states: Vec<A::State>,
    points: Vec<A::Point>,
}

/// The trails that one thread updates.
struct Task<'a, A: TrailAlgorithm> {
    emitters: &'a [Emitter],
    swings: &'a [Swing],
    trackers: &'a mut [Tracker],
    states: &'a mut [A::State],
    points: &'a mut [A::Point],
}

impl<A: TrailAlgorithm> Storage<A> {
    pub(crate) fn new(settings: &Settings) -> Self {
        let algorithm = A::new(&settings.at(0.0));
        let mut storage =
            Self { algorithm, stride: 1, trackers: Vec::new(), states: Vec::new(), points: Vec::new() };
        storage.reserve(settings);
        storage
    }

    #[inline(always)]
    fn points_of(&self, trail: usize) -> &[A::Point] {
        &self.points[trail * self.stride..][..self.stride]
    }

    fn widen(&mut self, stride: usize) {
        if stride > self.stride {
            self.points = widened(&self.points, self.stride, stride);
            self.stride = stride;
        }
    }
}

/// The same trails, each padded from `stride` items to `wider`.
pub(super) fn widened<T: Copy + Default>(items: &[T], stride: usize, wider: usize) -> Vec<T> {
    let mut all = vec![T::default(); items.len() / stride * wider];
    all.chunks_mut(wider).zip(items.chunks(stride)).for_each(|(to, from)| to[..stride].copy_from_slice(from));
    all
}

/// The greatest `capacity` at any key of the settings. One copy serves all algorithms, which keeps a wasm module small.
#[inline(never)]
fn at_most(settings: &Settings, capacity: fn(&Settings) -> usize) -> usize {
    settings.at_each_key().map(|moment| capacity(&moment)).fold(1, usize::max)
}

impl<A: TrailAlgorithm> Trails for Storage<A> {
    fn retune(&mut self, settings: &Settings) {
        self.algorithm = A::new(settings);
        // Between two keys, several curves together can ask for more than at either.
        self.widen(self.algorithm.capacity());
    }

    fn reserve(&mut self, settings: &Settings) {
        self.widen(at_most(settings, |moment| A::new(moment).capacity()));
    }

    fn grow(&mut self, count: usize) {
        self.trackers.resize(count, Tracker::default());
        self.states.resize(count, A::State::default());
        self.points.resize(count * self.stride, A::Point::default());
    }

    fn update(&mut self, dt: f32, emitters: &[Emitter], swings: &[Swing], carries: bool, tasks: usize) {
        let Self { algorithm, stride, trackers, states, points } = self;
        #[cfg(feature = "rayon")]
        if tasks > 1 {
            use rayon::prelude::*;

            let each = emitters.len().div_ceil(tasks).max(1);
            let memory = (
                trackers.par_chunks_mut(each),
                states.par_chunks_mut(each),
                points.par_chunks_mut(each * *stride),
            );
            return emitters.par_chunks(each).zip(memory).enumerate().for_each(
                |(task, (emitters, (trackers, states, points)))| {
                    let swings = swings.get(task * each..).unwrap_or_default();
                    Task { emitters, swings, trackers, states, points }
                        .advance(algorithm, *stride, dt, carries);
                },
            );
        }
        debug_assert_eq!(tasks, 1);
        Task { emitters, swings, trackers, states, points }.advance(algorithm, *stride, dt, carries);
    }

    fn stream(&self, stream: &mut Stream) {
        for (trail, (tracker, state)) in self.trackers.iter().zip(&self.states).enumerate() {
            fetch_ahead(&self.algorithm, &self.states, &self.points, self.stride, trail);
            stream.add(
                trail,
                tracker.generation,
                tracker.look,
                #[inline(always)]
                |upload| {
                    if !tracker.is_idle {
                        self.algorithm.stream(state, self.points_of(trail), upload);
                    }
                },
            );
        }
    }

    fn centreline(&self, trail: usize, line: &mut Centreline) {
        if size_of_val(self.points_of(trail)) <= MAX_FETCHED_WHOLE {
            prefetch(self.points.as_ptr().wrapping_add((trail + 2) * self.stride), self.stride);
        } else {
            fetch_ahead(&self.algorithm, &self.states, &self.points, self.stride, trail);
        }
        dispatch!(Level::new(), _ => self.algorithm.centreline(&self.states[trail], self.points_of(trail), line));
    }

    fn send(&self, trail: usize, upload: Upload<'_>) {
        fetch_ahead(&self.algorithm, &self.states, &self.points, self.stride, trail);
        self.algorithm.stream(&self.states[trail], self.points_of(trail), upload);
    }

    fn stride(&self) -> usize {
        self.stride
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

    fn keeps_to_path(&self) -> bool {
        self.algorithm.keeps_to_path()
    }

    fn trackers(&self) -> &[Tracker] {
        &self.trackers
    }

    fn set_idle(&mut self, trail: usize) {
        self.trackers[trail].is_idle = true;
    }

    fn start(&mut self, trail: usize, emitter: &Emitter) {
        let tracker = &mut self.trackers[trail];
        tracker.is_idle = false;
        tracker.look = emitter.look();
        tracker.step(0.0, emitter, false);
    }

    fn clear(&mut self, trail: usize) {
        self.trackers[trail].clear();
        self.states[trail] = A::State::default();
        self.points[trail * self.stride..][..self.stride].fill(A::Point::default());
    }

    fn state_bytes(&self) -> usize {
        size_of::<Tracker>() + size_of::<A::State>() + self.stride * size_of::<A::Point>()
    }
}

impl<A: TrailAlgorithm> Task<'_, A> {
    fn advance(self, algorithm: &A, stride: usize, dt: f32, carries: bool) {
        let Self { emitters, swings, trackers, states, points } = self;
        dispatch!(Level::new(), _ => for (trail, (tracker, emitter)) in trackers.iter_mut().zip(emitters).enumerate() {
            if tracker.is_idle {
                continue;
            }
            fetch_ahead(algorithm, states, points, stride, trail);
            let state = &mut states[trail];
            let points = &mut points[trail * stride..][..stride];
            tracker.look = emitter.look();
            if let Some(shift) = tracker.follow_shift(emitter, carries) {
                algorithm.translate(state, points, shift);
            }
            let dt = emitter.own_time(dt);
            let swing = swings.get(trail).filter(|swing| swing.parts() > 1);
            if emitter.stopped.is_some() || emitter.started.is_some() || swing.is_some() {
                tracker.step_in_parts(dt, emitter, swing, carries, &mut |step| algorithm.update(state, points, step));
            } else if let Some(step) = tracker.step(dt, emitter, carries) {
                algorithm.update(state, points, &step);
            }
        });
    }
}

#[inline(always)]
fn fetch_ahead<A: TrailAlgorithm>(
    algorithm: &A,
    states: &[A::State],
    points: &[A::Point],
    stride: usize,
    trail: usize,
) {
    let Some(state) = states.get(trail + AHEAD).filter(|_| size_of_val(points) >= MIN_FETCHED) else {
        return;
    };
    let points = points.as_ptr().wrapping_add((trail + AHEAD) * stride);
    let [first, second] = algorithm.busy_points(state);
    prefetch(points.wrapping_add(first.start), first.len().min(stride));
    prefetch(points.wrapping_add(second.start), second.len().min(stride));
}
