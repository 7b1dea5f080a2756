//! A trail's knots, newest first, and the samples that they give for a mesh or a stream.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::Point;
use crate::centreline::{self, Centreline, Changes, Sample, Upload};
use crate::memory::ring_place;

/// A sample that matters, and the cubic Hermite span that ends on it.
#[derive(Clone, Copy, Default)]
pub(super) struct Knot {
    pub(super) position: Vec3A,
    /// How much the tangents at the span's start and end differ from its chord.
    pub(super) bends: [Vec3A; 2],
    /// How many the span is drawn with, at even steps of time. With none, the knot is passed over.
    pub(super) quads: u16,
    /// Whether the span is a gap.
    pub(super) starts_piece: bool,
    pub(super) time: f64,
    pub(super) odometer: f64,
}

/// A knot as it is kept, without the padding of its vectors.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Stored {
    pub(super) position: Vec3,
    bends: [Vec3; 2],
    quads: u16,
    starts_piece: bool,
    time: f64,
    odometer: f64,
}

impl Knot {
    #[inline(always)]
    pub(super) fn new(Point { position, time, odometer }: Point, bends: [Vec3A; 2]) -> Self {
        Self { position, bends, quads: 0, starts_piece: false, time, odometer }
    }

    /// The place after a fraction of the span's time.
    #[inline(always)]
    pub(super) fn at(&self, older: &Self, t: f32) -> Vec3A {
        self.back(older, 1.0 - t)
    }

    /// The same, from the knot back.
    #[inline(always)]
    fn back(&self, older: &Self, s: f32) -> Vec3A {
        let [early, late] = self.bends;
        self.position
            + (older.position - self.position - late + (early + 2.0 * late - (early + late) * s) * s) * s
    }

    #[inline(always)]
    pub(super) fn duration(&self, older: &Self) -> f32 {
        ((self.time - older.time) as f32).max(1e-12)
    }

    /// As `bends`, for the distance along the span.
    #[inline(always)]
    fn paces(&self, older: &Self) -> [f32; 2] {
        let length = (self.odometer - older.odometer) as f32;
        let pace =
            |bend: Vec3A| ((self.position - older.position + bend).length() - length).min(2.0 * length);
        [pace(self.bends[0]), pace(self.bends[1])]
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
    pub(super) fn get(&self, knots: &[Stored], index: usize) -> Knot {
        let Stored { position, bends: [early, late], quads, starts_piece, time, odometer } =
            knots[self.place(index)];
        Knot {
            position: position.into(),
            bends: [early.into(), late.into()],
            quads,
            starts_piece,
            time,
            odometer,
        }
    }

    /// A trail's memory grows with its settings.
    #[inline(always)]
    pub(super) fn fit(&mut self, knots: &mut [Stored]) {
        if usize::from(self.size) != knots.len() {
            knots[..self.size.into()].rotate_left(self.head.into());
            (self.head, self.size) = (0, knots.len() as u16);
        }
    }

    /// Only a trail in very many pieces fills the ring, and then loses its oldest.
    #[inline(always)]
    pub(super) fn push(&mut self, knots: &mut [Stored], knot: Knot) {
        if self.live == self.size {
            self.drop_oldest(knots);
        }
        self.head = self.head.checked_sub(1).unwrap_or(self.size - 1);
        self.live += 1;
        self.quads += u32::from(knot.quads);
        let Knot { position, bends: [early, late], quads, starts_piece, time, odometer } = knot;
        knots[usize::from(self.head)] = Stored {
            position: position.into(),
            bends: [early.into(), late.into()],
            quads,
            starts_piece,
            time,
            odometer,
        };
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, knots: &[Stored]) -> Knot {
        let knot = self.get(knots, 0);
        self.head = self.place(1) as u16;
        self.live -= 1;
        self.quads -= u32::from(knot.quads);
        knot
    }

    /// Makes the newest span a gap that ends at `position`, and adds to its time and its length.
    pub(super) fn extend_gap(
        &mut self,
        knots: &mut [Stored],
        position: Vec3A,
        dt: f32,
        distance: f32,
    ) -> Point {
        let last = if self.live > 0 { self.get(knots, 0) } else { Knot::default() };
        if last.starts_piece {
            self.pop(knots);
        }
        let end = Point {
            position,
            time: last.time + f64::from(dt),
            odometer: last.odometer + f64::from(distance),
        };
        self.push(knots, Knot { starts_piece: true, ..Knot::new(end, [Vec3A::ZERO; 2]) });
        end
    }

    #[inline(always)]
    fn drop_oldest(&mut self, knots: &mut [Stored]) {
        self.live -= 1;
        let oldest = &mut knots[self.place(self.len() - 1)];
        self.quads -= u32::from(std::mem::take(&mut oldest.quads));
        oldest.starts_piece = true;
    }

    /// One expired knot stays for the tail to glide from, and so do the `drafts`.
    #[inline(always)]
    pub(super) fn expire(&mut self, knots: &mut [Stored], lifetime: f64, drafts: usize) {
        let expiry = self.get(knots, 0).time - lifetime;
        while self.len() > drafts + 1 && self.get(knots, self.len() - 2).time <= expiry {
            self.drop_oldest(knots);
        }
    }

    /// How many are drawn.
    #[inline(always)]
    pub(super) fn quads(&self, knots: &[Stored], lifetime: f64) -> usize {
        let Some(oldest) = self.len().checked_sub(2) else { return 0 };
        let expiry = self.get(knots, 0).time - lifetime;
        let (_, expired) = self.get(knots, oldest).before(&self.get(knots, oldest + 1), expiry);
        (self.quads - u32::from(expired)) as usize
    }

    pub(super) fn give_up_quad(&mut self, knots: &mut [Stored], index: usize) {
        knots[self.place(index)].quads -= 1;
        self.quads -= 1;
    }

    /// The places of the live knots, and of the next.
    #[inline(always)]
    pub(super) fn busy_points(&self) -> [Range<usize>; 2] {
        let [head, end, size] = [self.head, self.head + self.live, self.size].map(usize::from);
        [head.saturating_sub(1)..end.min(size), 0..end.saturating_sub(size)]
    }

    #[inline(always)]
    pub(super) fn draw(&self, knots: &[Stored], lifetime: f64, line: &mut Centreline) {
        let Some(head) = (self.live > 0).then(|| self.get(knots, 0)) else { return };
        line.set_odometer(head.odometer);
        let (expiry, inv_lifetime) = (head.time - lifetime, (lifetime as f32).recip());
        // Gaps do not count. It is summed, since after a vast gap the odometer is too coarse to subtract.
        let mut distance = 0.0;
        let mut older = head;
        for index in 1..self.len() {
            let knot = std::mem::replace(&mut older, self.get(knots, index));
            if knot.starts_piece || knot.time <= expiry {
                continue;
            }
            let [age, duration] =
                [(head.time - knot.time) as f32 * inv_lifetime, knot.duration(&older) * inv_lifetime];
            let [behind, length] =
                [(head.odometer - knot.odometer) as f32, (knot.odometer - older.odometer) as f32];
            let paces = (!line.ignores_distances).then(|| knot.paces(&older));
            // The sample a fraction `s` of the span's time back from its knot.
            let back = |s: f32| {
                let along = paces.map_or(0.0, |[early, late]| {
                    ((length - (early * s - late * (1.0 - s)) * (1.0 - s)) * s).min(length).max(0.0)
                });
                (
                    Sample::new(knot.back(&older, s).into(), age + duration * s, behind + along),
                    distance + along,
                )
            };
            let is_last = older.starts_piece || older.time < expiry;
            let (tail, expired) = if is_last { knot.before(&older, expiry) } else { (0.0, 0) };
            let step = f32::from(knot.quads).recip();
            line.extend_by_index((knot.quads - expired).into(), |quad| back(quad * step));
            if is_last {
                let (sample, distance) = back(1.0 - tail);
                line.push_at(Sample { age: sample.age.min(1.0), ..sample }, distance);
                line.end_piece();
            }
            distance += length;
        }
    }

    /// So many of the newest knots are `unsettled`.
    #[inline(always)]
    pub(super) fn stream(&self, knots: &[Stored], lifetime: f64, unsettled: usize, upload: Upload<'_>) {
        let Some(head) = (self.live > 0).then(|| self.get(knots, 0)) else { return };
        let (inv_lifetime, needs_distances) = (lifetime.recip(), upload.needs_distances());
        let streamed = |index: usize| {
            let knot = self.get(knots, index);
            let age = ((head.time - knot.time) * inv_lifetime) as f32;
            let sample = Sample::new(knot.position.into(), age, (head.odometer - knot.odometer) as f32);
            let has_paces = needs_distances && !knot.starts_piece && knot.bends != [Vec3A::ZERO; 2];
            let paces = if has_paces { knot.paces(&self.get(knots, index + 1)) } else { [0.0; 2] };
            let bends = [knot.bends[0].extend(paces[0]), knot.bends[1].extend(paces[1])];
            let chord = centreline::Knot::new(sample, !knot.starts_piece);
            (knot.time, centreline::Knot { bends, quads: knot.quads.into(), ..chord })
        };
        let changes = Changes {
            unsettled,
            clock: head.time * inv_lifetime,
            odometer: head.odometer,
            ..Changes::default()
        };
        upload.send(&changes, (0..self.len()).map(streamed));
    }
}
