//! From what an algorithm says has changed in one trail to the writes for its ring.
//!
//! A record holds readings of counters that wrap: when its sample was laid, and how far along. Their
//! differences are as precise after an hour as at the start, and a record never needs ageing.

use std::ops::Range;

use super::{Stream, StreamWrite};
use crate::centreline::{Centreline, Sample};
use crate::emitter::Look;
use crate::ribbon::Ribbon;
use crate::ring::ring_place;

/// A trail's slots: its header, its look, and then its ring.
const HEADER: usize = 0;
const LOOK: usize = 1;
pub(super) const RING_START: usize = 2;

const TICKS_PER_LIFETIME: f32 = (1 << 24) as f32;
const TICKS_PER_TILE: f64 = (1 << 16) as f64;
const TICKS_PER_WIDTH: f32 = (1 << 12) as f32;
/// The words of a sample's record, after its position.
const BIRTH: usize = 3;
const LENGTH: usize = 5;

/// What a trail says of its samples, so that only those that changed are sent.
///
/// Start from `Changes::default()`. Samples are counted from the head, as a centreline has them.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// How many samples there are within the `segments` budget, without the `tail`.
    pub count: usize,
    /// How many have ever been added at the head. It may wrap.
    pub added: u32,
    /// How many of the newest the last update may have changed, or a later one may. The others only grow old.
    pub unsettled: usize,
    /// It goes up by one with each update that changes other samples than those.
    pub revision: u32,
    /// How many of the oldest samples the last such update changed.
    pub revised: usize,
    /// A reading that every settled sample's age grows with, in lifetimes.
    pub clock: f64,
    /// As [`Centreline::set_odometer`] takes it.
    pub odometer: f64,
    /// A last sample that glides, and is one lifetime old.
    pub tail: Option<Sample>,
    /// Whether a quad's length is the difference of its samples' `behind`, and not its chord.
    pub has_lengths_of_travel: bool,
}

/// How a stream counts lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ticks {
    pub per_length: f32,
    per_travel: f64,
    pub has_lengths: bool,
    pub segments: usize,
}

impl Ticks {
    pub(super) fn new(ribbon: &Ribbon, has_lengths: bool) -> Self {
        Self {
            per_length: TICKS_PER_WIDTH / ribbon.width,
            per_travel: TICKS_PER_TILE / ribbon.tile_length,
            has_lengths,
            segments: ribbon.segments,
        }
    }

    /// A width that pulses need not have everything sent again.
    pub(super) fn can_stand_for(&self, other: &Self) -> bool {
        (0.25..=4.0).contains(&(self.per_length / other.per_length))
            && self.per_travel == other.per_travel
            && self.has_lengths == other.has_lengths
    }
}

/// What the GPU holds of one trail.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sent {
    generation: u32,
    added: u32,
    revision: u32,
    /// The newest sample's place in the ring. Older ones follow it.
    head: u16,
    /// How many records, from the head on, are worth keeping.
    count: u16,
    unsettled: u16,
    /// Whether the header says that there is nothing to draw.
    is_empty: bool,
    look: Option<Look>,
}

/// Takes one trail's part of a frame's upload, in [`TrailAlgorithm::stream`](crate::TrailAlgorithm::stream).
#[derive(Debug)]
pub struct Upload<'a> {
    writes: &'a mut Vec<StreamWrite>,
    sent: &'a mut Sent,
    lengths: &'a mut [u32],
    line: &'a mut Centreline,
    ticks: Ticks,
    first_slot: usize,
    ring_size: usize,
}

/// The counters' readings in this frame.
#[derive(Clone, Copy)]
struct Now {
    clock: u32,
    odometer: f64,
}

impl<'a> Upload<'a> {
    #[inline(always)]
    pub(super) fn new(stream: &'a mut Stream, trail: usize, generation: u32, look: Look) -> Self {
        let ring_size = stream.ring_size();
        let Stream { writes, sent, lengths, line, ticks, .. } = stream;
        let mut upload = Self {
            writes,
            sent: &mut sent[trail],
            lengths: lengths.get_mut(trail * ring_size..(trail + 1) * ring_size).unwrap_or_default(),
            line,
            ticks: *ticks,
            first_slot: trail * (RING_START + ring_size),
            ring_size,
        };
        if std::mem::replace(&mut upload.sent.generation, generation) != generation {
            upload.sent.count = 0;
        }
        if upload.sent.look != Some(look) {
            upload.sent.look = Some(look);
            upload.write(LOOK, [u32::from_le_bytes(look.tint), look.width_scale.to_bits(), 0, 0, 0, 0]);
        }
        upload
    }

    /// Sends what has changed. `sample` takes an index from the head, and also says whether the trail
    /// runs on from that sample to the next. It is called with ever greater indices.
    #[inline(always)]
    pub fn send(mut self, changes: &Changes, mut sample: impl FnMut(usize) -> (Sample, bool)) {
        let count = changes.count.min(self.ring_size);
        if count == 0 {
            return self.send_nothing();
        }
        let sent = *self.sent;
        // A draft that has fewer samples than the last takes some back.
        let added = changes.added.wrapping_sub(sent.added) as i32 as isize;
        let revised = match changes.revision.wrapping_sub(sent.revision) {
            0 => 0,
            1 => changes.revised,
            _ => count,
        };
        let from = ((added + sent.unsettled as isize).max(0) as usize).max(changes.unsettled);
        let to = ((added + sent.count as isize).max(0) as usize).min(changes.count.saturating_sub(revised));
        let mut kept = from..to.min(count);
        let ring_size = self.ring_size as isize;
        let mut head = sent.head as isize - added;
        head += if head < 0 {
            ring_size
        } else if head >= ring_size {
            -ring_size
        } else {
            0
        };
        if kept.is_empty() || sent.count == 0 {
            kept = count..count;
            head = 0;
        }
        *self.sent = Sent {
            added: changes.added,
            revision: changes.revision,
            head: head as u16,
            count: count as u16,
            unsettled: changes.unsettled.min(count) as u16,
            is_empty: false,
            ..sent
        };
        let now = Now {
            clock: (changes.clock * f64::from(TICKS_PER_LIFETIME)) as i64 as u32,
            odometer: changes.odometer,
        };
        if self.ticks.has_lengths {
            self.send_with_lengths(now, changes.has_lengths_of_travel, kept, count, &mut sample);
        } else {
            for index in 0..kept.start {
                self.write_sample(now, index, sample(index), 0);
            }
            for index in kept.end..count {
                self.write_sample(now, index, sample(index), 0);
            }
        }
        let tail = changes.tail.filter(|_| count == changes.count);
        self.write_header(now, count, tail, changes.has_lengths_of_travel);
    }

    /// Lengths go on from those of the first and the last record that is kept.
    #[inline(always)]
    fn send_with_lengths(
        &mut self,
        now: Now,
        is_by_travel: bool,
        kept: Range<usize>,
        count: usize,
        sample: &mut impl FnMut(usize) -> (Sample, bool),
    ) {
        let per_length = self.ticks.per_length;
        let step = |(newer, is_joined): (Sample, bool), older: Sample| {
            let length = if is_by_travel {
                older.behind - newer.behind
            } else {
                newer.position.distance(older.position)
            };
            if is_joined { (length * per_length + 0.5) as u32 } else { 0 }
        };
        let first_write = self.writes.len();
        let mut length = 0_u32;
        let mut newer = sample(0);
        for index in 0..kept.start {
            self.write_sample(now, index, newer, length);
            if index + 1 < count {
                let older = sample(index + 1);
                length = length.wrapping_add(step(newer, older.0));
                newer = older;
            }
        }
        let at_head =
            if kept.is_empty() { 0 } else { self.lengths[self.place_of(kept.start)].wrapping_sub(length) };
        for write in &mut self.writes[first_write..] {
            write.record[LENGTH] = write.record[LENGTH].wrapping_add(at_head);
            self.lengths[write.slot as usize - self.first_slot - RING_START] = write.record[LENGTH];
        }
        if kept.end < count {
            length = self.lengths[self.place_of(kept.end - 1)];
            newer = if kept.len() > 1 { sample(kept.end - 1) } else { newer };
            for index in kept.end..count {
                let older = sample(index);
                length = length.wrapping_add(step(newer, older.0));
                self.lengths[self.place_of(index)] = length;
                self.write_sample(now, index, older, length);
                newer = older;
            }
        }
    }

    /// Sends every sample that `draw` pushes onto the line.
    #[inline]
    pub fn send_all(mut self, draw: impl FnOnce(&mut Centreline)) {
        self.line.draw_alone(self.ticks.segments, draw);
        self.send_line();
    }

    fn send_line(&mut self) {
        let count = self.line.len.min(self.ring_size);
        if count == 0 {
            return self.send_nothing();
        }
        *self.sent = Sent { head: 0, count: 0, is_empty: false, ..*self.sent };
        if self.ticks.has_lengths {
            self.line.measure();
        }
        let now = Now { clock: 0, odometer: self.line.odometer() };
        let first_write = self.writes.len();
        for index in 0..count {
            let length = (self.line.distances[index] * self.ticks.per_length + 0.5) as u32;
            self.write_sample(
                now,
                index,
                (self.line.sample(index), true),
                length * u32::from(self.ticks.has_lengths),
            );
        }
        for piece in self.line.pieces.iter().take_while(|piece| piece.end <= count) {
            self.writes[first_write + piece.end - 1].record[BIRTH] &= !1;
        }
        self.write_header(now, count, None, false);
    }

    #[inline(always)]
    pub(crate) fn send_nothing(&mut self) {
        self.sent.count = 0;
        if !std::mem::replace(&mut self.sent.is_empty, true) {
            self.write(HEADER, [0; 6]);
        }
    }

    #[inline(always)]
    fn place_of(&self, index: usize) -> usize {
        ring_place(self.sent.head.into(), index, self.ring_size)
    }

    #[inline(always)]
    fn travel_at(&self, now: Now, sample: &Sample) -> u32 {
        ((now.odometer - f64::from(sample.behind)) * self.ticks.per_travel) as i64 as u32
    }

    #[inline(always)]
    fn write_sample(&mut self, now: Now, index: usize, (sample, is_joined): (Sample, bool), length: u32) {
        let [x, y, z] = sample.position.to_array().map(f32::to_bits);
        let birth = now.clock.wrapping_sub((sample.age * TICKS_PER_LIFETIME) as i32 as u32);
        let record = [x, y, z, birth & !1 | u32::from(is_joined), self.travel_at(now, &sample), length];
        self.write(RING_START + self.place_of(index), record);
    }

    #[inline(always)]
    fn write_header(&mut self, now: Now, count: usize, tail: Option<Sample>, is_by_travel: bool) {
        let flags = u32::from(tail.is_some()) | u32::from(is_by_travel) << 1;
        let window = u32::from(self.sent.head) | (count as u32) << 14 | flags << 28;
        let ([x, y, z], travel) = tail
            .map(|tail| (tail.position.to_array().map(f32::to_bits), self.travel_at(now, &tail)))
            .unwrap_or_default();
        self.write(HEADER, [x, y, z, now.clock, travel, window]);
    }

    #[inline(always)]
    fn write(&mut self, place: usize, record: [u32; 6]) {
        self.writes.push(StreamWrite { slot: (self.first_slot + place) as u32, record });
    }
}
