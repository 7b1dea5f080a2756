//! One trail's samples, from head to tail.

use std::ops::Range;

use super::{ChordSum, Cubic, DrawnPath, Rung, Sample};

/// One trail's samples from head to tail, in one or more pieces.
///
/// It holds every algorithm to the `segments` budget: samples past it, the oldest, are dropped.
/// The `extend` calls are faster than a [`push`](Self::push) for each sample, and are what the built-in algorithms use.
#[derive(Clone, Debug, Default)]
pub struct Centreline {
    /// It has room for the worst case, of which `len` are in use.
    buffer: Vec<Rung>,
    len: usize,
    pub(crate) pieces: Vec<Range<usize>>,
    pub(crate) odometer: f64,
    piece_start: usize,
    /// Where the open piece would overrun the budget.
    limit: usize,
    quads_left: usize,
    /// Up to where the distances are known.
    measured: usize,
    /// For an algorithm that lays its samples along a path of its own: that path, its distances and its `behind`s.
    spare: Option<Box<(Self, [Vec<f32>; 2])>>,
}

impl Centreline {
    /// Adds the next sample towards the tail.
    #[inline(always)]
    pub fn push(&mut self, sample: Sample) {
        self.extend([Rung::new(sample, 0.0, true)]);
    }

    /// Adds so many samples of the curve, from `first` on in steps of `step`.
    #[inline(always)]
    pub fn extend_along(&mut self, cubic: &Cubic, first: f32, step: f32, count: usize) {
        self.extend((0..count as i32).map(|index| Rung::new(cubic.at(first + index as f32 * step), 0.0, true)));
    }

    /// Adds samples, each of which also says whether the trail runs on from it to the next.
    #[inline(always)]
    pub fn extend_in_pieces(&mut self, samples: impl IntoIterator<Item = (Sample, bool)>) {
        self.extend_and_break(samples.into_iter().map(|(sample, runs_on)| (Rung::new(sample, 0.0, true), runs_on)));
    }

    #[inline(always)]
    fn extend_and_break(&mut self, mut rungs: impl Iterator<Item = (Rung, bool)>) {
        loop {
            let (mut added, mut runs_on) = (0, true);
            for place in &mut self.buffer[self.len..self.limit] {
                let Some(next) = rungs.next() else { break };
                (*place, runs_on) = next;
                added += 1;
                if !runs_on {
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

    /// Adds rungs that have their distances, and say whether the trail runs on from them.
    #[inline(always)]
    pub(crate) fn extend_measured(&mut self, rungs: impl Iterator<Item = (Rung, bool)>) {
        self.extend_and_break(rungs);
        self.measured = self.len;
    }

    /// Adds a sample whose distance from the head is known better than chords would tell.
    #[inline(always)]
    pub fn push_at(&mut self, sample: Sample, distance: f32) {
        self.extend_at([(sample, distance)]);
    }

    /// Adds samples with their distances, as [`push_at`](Self::push_at) does.
    #[inline(always)]
    pub fn extend_at(&mut self, samples: impl IntoIterator<Item = (Sample, f32)>) {
        if self.measured != self.len {
            self.measure();
        }
        self.extend(samples.into_iter().map(|(sample, distance)| Rung::new(sample, distance, true)));
        self.measured = self.len;
    }

    #[inline(always)]
    fn extend(&mut self, rungs: impl IntoIterator<Item = Rung>) {
        let places = self.buffer[self.len..self.limit].iter_mut();
        self.len += places.zip(rungs).map(|(place, rung)| *place = rung).count();
    }

    /// Leaves a gap: the next sample starts another piece.
    #[inline(always)]
    pub fn end_piece(&mut self) {
        if self.len > self.piece_start + 1 {
            self.buffer[self.piece_start].joined = false;
            self.pieces.push(self.piece_start..self.len);
            self.quads_left -= self.len - self.piece_start - 1;
        } else {
            self.len = self.piece_start;
            self.measured = self.measured.min(self.len);
        }
        self.piece_start = self.len;
        self.limit = self.len + if self.quads_left > 0 { self.quads_left + 1 } else { 0 };
    }

    /// Says how far the emitter has travelled in all; for the `world` mapping.
    #[inline(always)]
    pub fn set_odometer(&mut self, travelled: f64) {
        self.odometer = travelled;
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
        let mut spare = self.spare.take().unwrap_or_default();
        let (path, [distances, behind]) = &mut *spare;
        path.draw(segments, draw);
        path.measure();
        for (list, is_behind) in [(&mut *distances, false), (&mut *behind, true)] {
            list.clear();
            list.reserve(path.buffer.len());
            list.extend(path.rungs().iter().map(|rung| if is_behind { rung.sample.behind } else { rung.distance }));
        }
        lay(DrawnPath { pieces: &path.pieces, rungs: path.rungs(), distances, behind }, self);
        self.spare = Some(spare);
    }

    /// Makes sure of the memory for a trail of so many segments. At worst every quad is a piece of its own.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, segments: usize) {
        let capacity = 2 * (segments + crate::settings::MAX_KEYS);
        if self.buffer.len() < capacity {
            self.buffer.resize(capacity, Rung::BLANK);
            self.pieces.reserve(segments);
        }
    }

    /// Empties it, and takes one trail's pieces.
    #[inline(always)]
    pub(crate) fn draw(&mut self, segments: usize, draw: impl FnOnce(&mut Self)) {
        self.reserve(segments);
        self.pieces.clear();
        (self.len, self.piece_start, self.measured, self.odometer) = (0, 0, 0, 0.0);
        self.quads_left = segments;
        self.end_piece();
        draw(self);
        self.end_piece();
    }

    /// Adds up chords for the samples that have no distance yet.
    #[inline]
    pub(crate) fn measure(&mut self) {
        let known = std::mem::replace(&mut self.measured, self.len);
        let last = known.checked_sub(1).map(|last| self.buffer[last]);
        let mut sum =
            last.map(|last| ChordSum { position: last.sample.position, distance: last.distance }).unwrap_or_default();
        for (index, rung) in (known..).zip(&mut self.buffer[known..self.len]) {
            sum.advance(rung.sample.position, rung.joined && index != self.piece_start);
            rung.distance = sum.distance;
        }
    }

    #[inline(always)]
    pub(crate) fn rungs(&self) -> &[Rung] {
        &self.buffer[..self.len]
    }

    #[inline(always)]
    pub(crate) fn rungs_mut(&mut self) -> &mut [Rung] {
        &mut self.buffer[..self.len]
    }

    /// The open piece's last sample.
    #[inline(always)]
    pub(crate) fn last(&self) -> Option<Sample> {
        self.buffer[self.piece_start..self.len].last().map(|rung| rung.sample)
    }

    pub(crate) fn quads(&self) -> usize {
        self.len - self.pieces.len()
    }

    pub(crate) fn length(&self) -> f32 {
        self.rungs().last().map_or(0.0, |rung| rung.distance)
    }

    /// Adds a rung within a piece, before the one with this index.
    pub(super) fn insert(&mut self, index: usize, rung: Rung) {
        self.buffer.copy_within(index..self.len, index + 1);
        self.buffer[index] = rung;
        self.move_ends(index, 1);
    }

    /// Takes a rung from within a piece.
    pub(super) fn remove(&mut self, index: usize) {
        self.buffer.copy_within(index + 1..self.len, index);
        self.move_ends(index, -1);
    }

    fn move_ends(&mut self, past: usize, by: isize) {
        let ends = self.pieces.iter_mut().flat_map(|piece| [&mut piece.start, &mut piece.end]);
        for end in ends.chain([&mut self.len, &mut self.measured]).filter(|end| **end > past) {
            *end = end.wrapping_add_signed(by);
        }
    }
}
