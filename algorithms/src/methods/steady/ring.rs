//! A trail's knots, newest first, and the samples that they give for a mesh or a stream.

use std::ops::Range;

use glam::Vec3;

use super::Point;
use crate::centreline::{self, Centreline, Changes, Sample, Upload};
use crate::ring::ring_place;

/// A sample that matters, and the cubic Hermite span that ends on it.
#[derive(Clone, Copy, Default)]
pub struct Knot {
    pub(super) position: Vec3,
    /// How much the tangents at the span's start and end differ from its chord.
    pub(super) bends: [Vec3; 2],
    /// How many the span is drawn with, at even steps of time. With none, the knot is passed over.
    pub(super) quads: u16,
    /// Whether the span is a gap.
    pub(super) starts_piece: bool,
    pub(super) time: f64,
    pub(super) odometer: f64,
}

impl Knot {
    #[inline(always)]
    pub(super) fn new(Point { position, time, odometer }: Point, bends: [Vec3; 2]) -> Self {
        Self { position, bends, quads: 0, starts_piece: false, time, odometer }
    }

    /// The place after a fraction of the span's time.
    #[inline(always)]
    pub(super) fn at(&self, older: &Self, t: f32) -> Vec3 {
        let bend = (self.bends[0] * (1.0 - t) - self.bends[1] * t) * t;
        self.position - (self.position - older.position - bend) * (1.0 - t)
    }

    #[inline(always)]
    pub(super) fn duration(&self, older: &Self) -> f32 {
        ((self.time - older.time) as f32).max(1e-12)
    }

    /// As `bends`, for the distance along the span.
    #[inline(always)]
    fn paces(&self, older: &Self) -> [f32; 2] {
        let length = (self.odometer - older.odometer) as f32;
        self.bends.map(|bend| ((self.position - older.position + bend).length() - length).min(2.0 * length))
    }

    /// The fraction of the span that was drawn before this time, and how many whole quads that is.
    #[inline(always)]
    fn before(&self, older: &Self, time: f64) -> (f32, u16) {
        let t = ((time - older.time) as f32 / self.duration(older)).clamp(0.0, 1.0);
        (t, (t * f32::from(self.quads)) as u16)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Ring {
    head: u16,
    size: u16,
    live: u16,
    /// Of all live knots.
    quads: u32,
}

impl Ring {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.live.into()
    }

    #[inline(always)]
    fn place(&self, index: usize) -> usize {
        ring_place(self.head.into(), index, self.size.into())
    }

    #[inline(always)]
    pub(super) fn get<'a>(&self, knots: &'a [Knot], index: usize) -> &'a Knot {
        &knots[self.place(index)]
    }

    /// A trail's memory grows with its settings.
    #[inline(always)]
    pub(super) fn fit(&mut self, knots: &mut [Knot]) {
        if usize::from(self.size) != knots.len() {
            knots[..self.size.into()].rotate_left(self.head.into());
            (self.head, self.size) = (0, knots.len() as u16);
        }
    }

    /// Only a trail in very many pieces fills the ring, and then loses its oldest.
    #[inline(always)]
    pub(super) fn push(&mut self, knots: &mut [Knot], knot: Knot) {
        if self.live == self.size {
            self.drop_oldest(knots);
        }
        self.head = self.head.checked_sub(1).unwrap_or(self.size - 1);
        self.live += 1;
        self.quads += u32::from(knot.quads);
        knots[usize::from(self.head)] = knot;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, knots: &[Knot]) -> Knot {
        let knot = *self.get(knots, 0);
        self.head = self.place(1) as u16;
        self.live -= 1;
        self.quads -= u32::from(knot.quads);
        knot
    }

    /// Makes the newest span a gap that ends at `position`, and adds to its time and its length.
    pub(super) fn extend_gap(&mut self, knots: &mut [Knot], position: Vec3, dt: f32, distance: f32) -> Point {
        let last = if self.live > 0 { *self.get(knots, 0) } else { Knot::default() };
        if last.starts_piece {
            self.pop(knots);
        }
        let end = Point {
            position,
            time: last.time + f64::from(dt),
            odometer: last.odometer + f64::from(distance),
        };
        self.push(knots, Knot { starts_piece: true, ..Knot::new(end, [Vec3::ZERO; 2]) });
        end
    }

    #[inline(always)]
    fn drop_oldest(&mut self, knots: &mut [Knot]) {
        self.live -= 1;
        let oldest = &mut knots[self.place(self.len() - 1)];
        self.quads -= u32::from(std::mem::take(&mut oldest.quads));
        oldest.starts_piece = true;
    }

    /// One expired knot stays for the tail to glide from, and so do the `drafts`.
    #[inline(always)]
    pub(super) fn expire(&mut self, knots: &mut [Knot], lifetime: f64, drafts: usize) {
        let expiry = self.get(knots, 0).time - lifetime;
        while self.len() > drafts + 1 && self.get(knots, self.len() - 2).time <= expiry {
            self.drop_oldest(knots);
        }
    }

    /// How many are drawn.
    #[inline(always)]
    pub(super) fn quads(&self, knots: &[Knot], lifetime: f64) -> usize {
        let Some(oldest) = self.len().checked_sub(2) else { return 0 };
        let expiry = self.get(knots, 0).time - lifetime;
        let (_, expired) = self.get(knots, oldest).before(self.get(knots, oldest + 1), expiry);
        (self.quads - u32::from(expired)) as usize
    }

    pub(super) fn give_up_quad(&mut self, knots: &mut [Knot], index: usize) {
        knots[self.place(index)].quads -= 1;
        self.quads -= 1;
    }

    /// The places that an update touches: the drafts and the open span, and the tail.
    #[inline(always)]
    pub(super) fn busy_points(&self) -> [Range<usize>; 2] {
        let [head, tail] = [0, self.len().saturating_sub(1)].map(|index| self.place(index));
        [head.saturating_sub(1)..head.saturating_sub(1) + 5, tail.saturating_sub(2)..tail.saturating_sub(2) + 3]
    }

    /// The span that ends on the knot with this index.
    #[inline(always)]
    fn span<'a>(&self, knots: &'a [Knot], index: usize, lifetime: f64) -> Span<'a> {
        let [head, knot, older] = [0, index, index + 1].map(|index| self.get(knots, index));
        let length = (knot.odometer - older.odometer) as f32;
        let inv_lifetime = (lifetime as f32).recip();
        Span {
            knot,
            older,
            age: (head.time - knot.time) as f32 * inv_lifetime,
            duration: knot.duration(older) * inv_lifetime,
            behind: (head.odometer - knot.odometer) as f32,
            length,
            paces: knot.paces(older),
        }
    }

    #[inline(always)]
    pub(super) fn draw(&self, knots: &[Knot], lifetime: f64, line: &mut Centreline) {
        let Some(head) = (self.live > 0).then(|| self.get(knots, 0)) else { return };
        line.set_odometer(head.odometer);
        let expiry = head.time - lifetime;
        // Gaps do not count. It is summed, since after a vast gap the odometer is too coarse to subtract.
        let mut distance = 0.0;
        for index in (0..self.len() - 1).filter(|index| !self.get(knots, *index).starts_piece) {
            let span = self.span(knots, index, lifetime);
            if span.knot.time <= expiry {
                break;
            }
            let placed = |(sample, along): (Sample, f32)| (sample, distance + along);
            let is_last = span.older.starts_piece || span.older.time < expiry;
            let (tail, expired) = if is_last { span.knot.before(span.older, expiry) } else { (0.0, 0) };
            line.extend_at((expired..span.knot.quads).rev().map(|quad| placed(span.end_of(quad))));
            if is_last {
                line.extend_at([placed(span.at(tail))]);
                line.end_piece();
            }
            distance += span.length;
        }
    }

    /// So many of the newest knots are `unsettled`.
    #[inline(always)]
    pub(super) fn stream(&self, knots: &[Knot], lifetime: f64, unsettled: usize, upload: Upload<'_>) {
        let Some(head) = (self.live > 0).then(|| self.get(knots, 0)) else { return };
        let (inv_lifetime, needs_distances) = (lifetime.recip(), upload.needs_distances());
        let streamed = |index: usize| {
            let knot = self.get(knots, index);
            let age = ((head.time - knot.time) * inv_lifetime) as f32;
            let sample = Sample::new(knot.position, age, (head.odometer - knot.odometer) as f32);
            let has_paces = needs_distances && !knot.starts_piece && knot.bends != [Vec3::ZERO; 2];
            let paces = if has_paces { knot.paces(self.get(knots, index + 1)) } else { [0.0; 2] };
            let bends = [0, 1].map(|end| knot.bends[end].extend(paces[end]));
            let chord = centreline::Knot::new(sample, !knot.starts_piece);
            (knot.time, centreline::Knot { bends, quads: knot.quads.into(), ..chord })
        };
        let changes = Changes { unsettled, clock: head.time * inv_lifetime, odometer: head.odometer, ..Changes::default() };
        upload.send(&changes, (0..self.len()).map(streamed));
    }
}

/// A span as it is in this frame.
struct Span<'a> {
    knot: &'a Knot,
    older: &'a Knot,
    /// In lifetimes.
    age: f32,
    duration: f32,
    behind: f32,
    length: f32,
    /// As `bends`, for the distance along it.
    paces: [f32; 2],
}

impl Span<'_> {
    /// The sample after a fraction of its time, and how far that is from its knot.
    #[inline(always)]
    fn at(&self, t: f32) -> (Sample, f32) {
        let along = (self.length - (self.paces[0] * (1.0 - t) - self.paces[1] * t) * t) * (1.0 - t);
        let along = along.min(self.length).max(0.0);
        let age = (self.age + self.duration * (1.0 - t)).min(1.0);
        (Sample::new(self.knot.at(self.older, t), age, self.behind + along), along)
    }

    /// The newer end of one of its quads, which count from the oldest.
    #[inline(always)]
    fn end_of(&self, quad: u16) -> (Sample, f32) {
        self.at(f32::from(quad + 1) / f32::from(self.knot.quads))
    }
}
