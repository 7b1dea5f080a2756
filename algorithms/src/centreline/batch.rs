//! The centrelines of a batch of trails, stored so that vector code can run across them all.

use std::ops::Range;

use glam::Vec3;

use super::{Aligned, ChordSum, Cubic, DrawnPath, MAX_LANES, Polyline, Rung, Sample};
use crate::emitter::Look;

/// A batch is handed to the builder once it has this many samples or trails, while it still fits
/// the fastest cache.
pub(crate) const BATCH: usize = 128;

/// One trail's samples from head to tail, in one or more pieces.
///
/// It holds every algorithm to the `segments` budget: samples past it, the oldest, are dropped.
/// The `extend` calls are faster than a [`push`](Self::push) for each sample, and are what the built-in algorithms use.
#[derive(Clone, Debug, Default)]
pub struct Centreline {
    // Earlier trails of the batch stay in these, so that vector code can run across them all.
    /// Position and age.
    pub(crate) points: Aligned<[f32; 4]>,
    pub(crate) distances_behind: Aligned<f32>,
    pub(crate) distances: Aligned<f32>,
    /// One for each sample, or none where all are plain.
    pub(crate) looks: Vec<Look>,
    pub(crate) len: usize,
    pub(crate) pieces: Vec<Range<usize>>,
    pub(crate) trails: Vec<Traced>,
    /// For an algorithm that lays its samples along a path of its own.
    spare: Option<Box<Self>>,

    first_piece: usize,
    trail_start: usize,
    piece_start: usize,
    /// Where the open piece would overrun the budget.
    limit: usize,
    quads_left: usize,
    /// Up to where the trail's distances are known, if the algorithm gives any.
    measured: Option<usize>,
    odometer: f64,
}

/// One trail of a batch.
#[derive(Clone, Debug)]
pub(crate) struct Traced {
    /// Its place in the fleet.
    pub number: usize,
    pub samples: Range<usize>,
    pub pieces: Range<usize>,
    pub odometer: f64,
    /// If false, the ribbon builder sums the chord lengths itself.
    pub has_distances: bool,
}

impl Centreline {
    /// Adds the next sample towards the tail.
    #[inline(always)]
    pub fn push(&mut self, sample: Sample) {
        if self.len < self.limit {
            self.points[self.len] = sample.position.extend(sample.age).into();
            self.distances_behind[self.len] = sample.behind;
            self.len += 1;
        }
    }

    /// Adds so many samples of the curve, from `first` on in steps of `step`.
    #[inline(always)]
    pub fn extend_along(&mut self, cubic: &Cubic, first: f32, step: f32, count: usize) {
        let count = count.min(self.limit - self.len);
        let blocks = self.len..self.len + count.next_multiple_of(4);
        cubic.fill(first, step, &mut self.points[blocks.clone()], &mut self.distances_behind[blocks]);
        self.len += count;
    }

    /// Adds samples, each of which also says whether the trail runs on from it to the next.
    #[inline(always)]
    pub fn extend_in_pieces(&mut self, samples: impl IntoIterator<Item = (Sample, bool)>) {
        let mut samples = samples.into_iter();
        loop {
            let capacity = self.len..self.limit;
            let places = self.points[capacity.clone()].iter_mut().zip(&mut self.distances_behind[capacity]);
            let mut added = 0;
            let mut runs_on = true;
            for (point, distance_behind) in places {
                let Some((sample, is_joined)) = samples.next() else { break };
                *point = sample.position.extend(sample.age).into();
                *distance_behind = sample.behind;
                added += 1;
                if !is_joined {
                    runs_on = false;
                    break;
                }
            }
            self.len += added;
            if runs_on {
                return;
            }
            self.end_piece();
        }
    }

    /// Adds a sample whose distance from the head is known better than chords would tell.
    #[inline(always)]
    pub fn push_at(&mut self, sample: Sample, distance: f32) {
        self.extend_at([(sample, distance)]);
    }

    /// Adds samples with their distances, as [`push_at`](Self::push_at) does.
    #[inline(always)]
    pub fn extend_at(&mut self, samples: impl IntoIterator<Item = (Sample, f32)>) {
        if self.measured.unwrap_or(self.trail_start) != self.len {
            self.measure();
        }
        let mut samples = samples.into_iter();
        let capacity = self.len..self.limit;
        let mut added = 0;
        let places = self.points[capacity.clone()]
            .iter_mut()
            .zip(&mut self.distances_behind[capacity.clone()])
            .zip(&mut self.distances[capacity]);
        for ((point, distance_behind), distance) in places {
            let Some((sample, given)) = samples.next() else { break };
            *point = sample.position.extend(sample.age).into();
            *distance_behind = sample.behind;
            *distance = given;
            added += 1;
        }
        self.len += added;
        self.measured = Some(self.len);
    }

    /// Leaves a gap: the next sample starts another piece.
    #[inline(always)]
    pub fn end_piece(&mut self) {
        if self.len > self.piece_start + 1 {
            self.pieces.push(self.piece_start..self.len);
            self.quads_left -= self.len - self.piece_start - 1;
        } else {
            self.len = self.piece_start;
            self.measured = self.measured.map(|measured| measured.min(self.len));
        }
        self.open_piece();
    }

    /// Says how far the emitter has travelled in all; for the `world` mapping.
    #[inline(always)]
    pub fn set_odometer(&mut self, travelled: f64) {
        self.odometer = travelled;
    }

    pub(crate) fn odometer(&self) -> f64 {
        self.odometer
    }

    #[inline(always)]
    fn open_piece(&mut self) {
        self.piece_start = self.len;
        self.limit = self.len + if self.quads_left > 0 { self.quads_left + 1 } else { 0 };
    }

    /// Adds up chords for the trail's samples that have no distance yet.
    #[inline]
    pub(crate) fn measure(&mut self) {
        let known = self.measured.replace(self.len).unwrap_or(self.trail_start);
        let mut sum = ChordSum::default();
        if known > self.trail_start {
            let position = self.sample(known - 1).position;
            sum = ChordSum { position, distance: self.distances[known - 1] };
        }
        let open_piece = self.piece_start..self.len;
        for piece in self.pieces[self.first_piece..].iter().chain([&open_piece]) {
            let unknown = piece.start.max(known).min(piece.end)..piece.end;
            let mut joined = unknown.start > piece.start;
            for (point, distance) in self.points[unknown.clone()].iter().zip(&mut self.distances[unknown]) {
                sum.advance(Vec3::from_slice(point), joined);
                *distance = sum.distance;
                joined = true;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn sample(&self, index: usize) -> Sample {
        Sample::stored(self.points[index], self.distances_behind[index])
    }

    #[inline(always)]
    pub(crate) fn rung(&self, index: usize, joined: bool) -> Rung {
        let look = self.looks.get(index).copied().unwrap_or_default();
        Rung { look, ..Rung::new(self.sample(index), self.distances[index], joined) }
    }

    /// Empties it, with capacity for a batch of trails of up to so many segments.
    pub(crate) fn start_batch(&mut self, max_segments: usize) {
        // At worst every quad is a piece of its own. Vector code may read a block past the end.
        self.start_with_capacity(BATCH + 2 * max_segments + 2 * MAX_LANES);
    }

    /// Empties it, with capacity for the same trails as another batch.
    pub(crate) fn start_like(&mut self, other: &Self) {
        self.start_with_capacity(other.points.len());
    }

    fn start_with_capacity(&mut self, capacity: usize) {
        if self.points.len() < capacity {
            self.points = Aligned::zeroed(capacity);
            self.distances_behind = Aligned::zeroed(capacity);
            self.distances = Aligned::zeroed(capacity);
            self.looks = Vec::with_capacity(capacity);
            self.pieces = Vec::with_capacity(capacity / 2);
            self.trails = Vec::with_capacity(BATCH);
        }
        self.len = 0;
        self.pieces.clear();
        self.trails.clear();
        self.looks.clear();
    }

    #[inline(always)]
    pub(crate) fn has_capacity(&self) -> bool {
        self.len < BATCH && self.trails.len() < BATCH
    }

    #[inline(always)]
    pub(crate) fn begin_trail(&mut self, segments: usize) {
        self.first_piece = self.pieces.len();
        self.trail_start = self.len;
        self.quads_left = segments;
        self.measured = None;
        self.odometer = 0.0;
        self.open_piece();
    }

    /// A trail with no piece is left out.
    #[inline(always)]
    pub(crate) fn end_trail(&mut self, number: usize, look: Look) {
        self.end_piece();
        if self.measured.is_some_and(|measured| measured < self.len) {
            self.measure();
        }
        if look != Look::PLAIN || !self.looks.is_empty() {
            self.looks.resize(self.trail_start, Look::PLAIN);
            self.looks.resize(self.len, look);
        }
        if self.len > self.trail_start {
            self.trails.push(Traced {
                number,
                samples: self.trail_start..self.len,
                pieces: self.first_piece..self.pieces.len(),
                odometer: self.odometer,
                has_distances: self.measured.is_some(),
            });
        }
    }

    /// For an algorithm that lays its samples along a path of its own, of up to so many `segments`.
    ///
    /// `draw` draws that path on a spare line. `lay` then gets it with all its distances, and this line.
    #[inline(always)]
    pub fn along_a_path(
        &mut self,
        segments: usize,
        draw: impl FnOnce(&mut Self),
        lay: impl FnOnce(DrawnPath<'_>, &mut Self),
    ) {
        let mut path = self.spare.take().unwrap_or_default();
        path.draw_alone(segments, draw);
        path.measure();
        lay(DrawnPath::of(&path), self);
        self.spare = Some(path);
    }

    /// Empties it, and takes one trail's pieces.
    #[inline(always)]
    pub(crate) fn draw_alone(&mut self, segments: usize, draw: impl FnOnce(&mut Self)) {
        self.start_batch(segments);
        self.begin_trail(segments);
        draw(self);
        self.end_piece();
    }

    /// Adds a trail that scalar code has worked on.
    pub(crate) fn copy_from(&mut self, number: usize, path: &Polyline, segments: usize) {
        self.begin_trail(segments);
        self.set_odometer(path.odometer);
        for piece in path.pieces() {
            self.extend_at(piece.iter().map(|rung| (rung.sample, rung.distance)));
            self.end_piece();
        }
        self.end_trail(number, Look::PLAIN);
        if path.rungs.iter().any(|rung| rung.look != Look::PLAIN) {
            self.looks.resize(self.trail_start, Look::PLAIN);
            self.looks.extend(path.rungs.iter().map(|rung| rung.look).take(self.len - self.trail_start));
        }
    }

    /// Copies one trail of the batch out, for scalar code.
    pub(crate) fn copy_to(&self, trail: &Traced, path: &mut Polyline) {
        path.odometer = trail.odometer;
        path.has_distances = trail.has_distances;
        path.rungs.clear();
        for piece in &self.pieces[trail.pieces.clone()] {
            path.rungs.extend(piece.clone().map(|index| self.rung(index, index > piece.start)));
        }
        if !trail.has_distances {
            let mut sum = ChordSum::default();
            for rung in &mut path.rungs {
                sum.advance(rung.sample.position, rung.joined);
                rung.distance = sum.distance;
            }
        }
    }
}
