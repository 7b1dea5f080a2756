//! One trail's samples, from head to tail.

use std::ops::Range;

use super::{Cubic, DrawnPath, Rung, Sample};
use crate::emitter::Look;
use crate::settings::MAX_KEYS;

/// How many samples are laid at a time along a curve, and how many vector code reads at a time.
const BLOCK: usize = 4;
pub(crate) const LANES: usize = 8;

/// One trail's samples from head to tail, in one or more pieces.
///
/// It holds every algorithm to the `segments` budget: samples past it, the oldest, are dropped.
/// The `extend` calls are faster than a [`push`](Self::push) for each sample, and are what the built-in algorithms use.
#[derive(Clone, Debug, Default)]
pub struct Centreline {
    /// It has room for the worst case, of which `len` are in use. The others are plain and joined, so that adding one
    /// writes only its sample.
    buffer: Vec<Rung>,
    len: usize,
    pub(crate) pieces: Vec<Range<usize>>,
    pub(crate) odometer: f64,
    /// Whether nothing reads the distances or the `behind`s, which may then be rough.
    pub(crate) ignores_distances: bool,
    /// Whether any rung has a look of its own.
    pub(crate) has_looks: bool,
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
        self.extend([(sample, 0.0)]);
    }

    /// Adds so many samples of the curve, from `first` on in steps of `step`.
    #[inline(always)]
    pub fn extend_along(&mut self, cubic: &Cubic, first: f32, step: f32, count: usize) {
        self.extend_in_blocks(count, |index| (cubic.at(first + index * step), 0.0));
    }

    /// Adds so many samples and distances, by their index. It works out whole blocks, since nothing can predict a short count.
    #[inline(always)]
    fn extend_in_blocks(&mut self, count: usize, sample: impl Fn(f32) -> (Sample, f32)) {
        let (count, mut index) = (count.min(self.limit - self.len), 0.0);
        for block in &mut self.buffer[self.len..].as_chunks_mut::<BLOCK>().0[..count.div_ceil(BLOCK)] {
            for place in block {
                let (sample, distance) = sample(index);
                place.set(sample);
                place.distance = distance;
                index += 1.0;
            }
        }
        self.len += count;
    }

    /// The same for distances that are right, on a line that has no others.
    #[inline(always)]
    pub(crate) fn extend_by_index(&mut self, count: usize, sample: impl Fn(f32) -> (Sample, f32)) {
        self.extend_in_blocks(count, sample);
        self.measured = self.len;
    }

    /// Adds samples, each of which also says whether the trail runs on from it to the next.
    #[inline(always)]
    pub fn extend_in_pieces(&mut self, samples: impl IntoIterator<Item = (Sample, bool)>) {
        self.extend_and_break(samples.into_iter(), |rung, (sample, runs_on)| {
            rung.set(sample);
            runs_on
        });
    }

    /// `write` says whether the trail runs on.
    #[inline(always)]
    fn extend_and_break<T>(
        &mut self,
        mut items: impl Iterator<Item = T>,
        write: impl Fn(&mut Rung, T) -> bool,
    ) {
        loop {
            let (mut added, mut runs_on) = (0, true);
            for place in &mut self.buffer[self.len..self.limit] {
                let Some(next) = items.next() else { break };
                runs_on = write(place, next);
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
        self.extend_and_break(rungs, |place, (rung, runs_on)| {
            *place = rung;
            runs_on
        });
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
        self.extend(samples);
        self.measured = self.len;
    }

    #[inline(always)]
    fn extend(&mut self, samples: impl IntoIterator<Item = (Sample, f32)>) {
        let places = self.buffer[self.len..self.limit].iter_mut();
        self.len += places
            .zip(samples)
            .map(|(place, (sample, distance))| {
                place.set(sample);
                place.distance = distance;
            })
            .count();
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
            list.extend(
                path.rungs().iter().map(|rung| if is_behind { rung.sample.behind } else { rung.distance }),
            );
        }
        lay(DrawnPath { pieces: &path.pieces, rungs: path.rungs(), distances, behind }, self);
        self.spare = Some(spare);
    }

    /// Makes sure of the memory for a trail of so many segments. At worst every quad is a piece of its own.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, segments: usize) {
        let capacity = 2 * (segments + MAX_KEYS) + LANES + 1;
        if self.buffer.len() < capacity {
            self.buffer.resize(capacity, Rung::BLANK);
            self.pieces.reserve(segments);
        }
    }

    /// Empties it, and takes one trail's pieces.
    #[inline(always)]
    pub(crate) fn draw(&mut self, segments: usize, draw: impl FnOnce(&mut Self)) {
        self.reserve(segments);
        if std::mem::take(&mut self.has_looks) {
            self.buffer.iter_mut().take(self.len + 2 * MAX_KEYS).for_each(|rung| rung.look = Look::PLAIN);
        }
        self.pieces.drain(..).for_each(|piece| self.buffer[piece.start].joined = true);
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
        let Some((first, rest)) = self.buffer[known.saturating_sub(1)..self.len].split_first_mut() else {
            return;
        };
        first.distance = if known > 0 { first.distance } else { 0.0 };
        let (mut last, mut distance) = (first.sample.position, first.distance);
        for (index, rung) in (known.max(1)..).zip(rest) {
            let chord = std::mem::replace(&mut last, rung.sample.position).distance(last);
            distance += if rung.joined && index != self.piece_start { chord } else { 0.0 };
            rung.distance = distance;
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

    /// The rungs from this one on, and at least a block and one more past the last.
    #[inline(always)]
    pub(crate) fn padded_from(&self, first: usize) -> &[Rung] {
        &self.buffer[first..]
    }

    /// Gives each rung a look, from head to tail.
    #[inline(always)]
    pub(crate) fn paint(&mut self, mut look: impl FnMut(&Sample) -> Look) {
        self.has_looks = true;
        self.rungs_mut().iter_mut().for_each(|rung| rung.look = look(&rung.sample));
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
