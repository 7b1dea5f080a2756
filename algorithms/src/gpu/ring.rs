//! From what has changed of one trail to the writes for its texels.
//!
//! A knot holds readings of counters that wrap: when it was laid, how far along, and after how many quads. Their
//! differences are as precise after an hour as at the start, and a settled knot is never written again.

use glam::{UVec4, Vec3A};

use super::bounds::Extent;
use super::style::{DRAFT_PLACES, Layout, STYLE_TEXELS};
use super::{Stream, StreamWrite, Texel};
use crate::centreline::{Knot, Known, News, Upload};
use crate::emitter::Look;
use crate::memory::{AHEAD, prefetch, ring_place};

const TICKS_PER_LIFETIME: f32 = (1 << 24) as f32;
/// Two readings of one time may differ by so many ticks.
const ROUNDING: u32 = 8;
const TICKS_PER_QUAD: u32 = 1 << 16;
const MAX_QUADS_IN_A_SPAN: f32 = 8192.0;

/// A clock in lifetimes, as a counter.
#[inline(always)]
pub(super) fn ticks(clock: f64) -> u32 {
    (clock * f64::from(TICKS_PER_LIFETIME)) as i64 as u32
}

#[inline(always)]
fn are_close(first: u32, second: u32) -> bool {
    first.wrapping_sub(second).wrapping_add(ROUNDING) <= 2 * ROUNDING
}

/// What the GPU holds of one trail.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sent {
    known: Known,
    /// The newest settled knot's place in the ring, and how many there are. Older ones follow it.
    newest: u16,
    count: u16,
    reached: Reached,
    /// The oldest knot's count of quads, and the birth of the one after it.
    tail: Kept,
    header: Option<Texel>,
    /// Round the knots of two stretches, and how many have settled in the newer. They hold all that is drawn.
    extents: [Extent; 2],
    settled: u16,
    drafts: [Texel; DRAFT_PLACES],
}

/// The readings at a knot.
#[derive(Clone, Copy, Debug, Default)]
struct Reached {
    position: Vec3A,
    odometer: f64,
    quads: u32,
    length: u32,
    /// The length at which its piece started.
    piece: u32,
}

/// What is remembered of each settled knot, to tell when the tail has left it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kept {
    birth: f64,
    quads: u32,
}

impl Stream {
    /// Adds one trail's writes. `ask` has it say what has changed.
    #[inline(always)]
    pub(crate) fn add(&mut self, trail: usize, generation: u32, look: Look, ask: impl Fn(Upload<'_>)) {
        if let Some(Sent { newest, count, .. }) = self.sent.get(trail + AHEAD) {
            let (kept, ring) =
                (self.kept.as_ptr().wrapping_add((trail + AHEAD) * self.layout.ring), self.layout.ring);
            for index in [ring - 1, count.saturating_sub(3).into()] {
                prefetch(kept.wrapping_add(ring_place((*newest).into(), index, ring)), 1);
            }
        }
        let mut known = self.sent[trail].known.of_generation(generation);
        loop {
            let news = self.inbox.receive(known, &ask);
            if self.take(trail, news, look) {
                return;
            }
            // The ring is full, so the GPU starts again from the trail as the budget has thinned it.
            known = Known::default().of_generation(generation);
        }
    }

    /// `false` if there is no room for it.
    #[inline(always)]
    fn take(&mut self, trail: usize, news: News, look: Look) -> bool {
        let Self { writes, layout, inbox, .. } = self;
        let (sent, kept) = (&mut self.sent[trail], &mut self.kept[trail * layout.ring..][..layout.ring]);
        let (News { changes, is_whole, .. }, ring) = (news, layout.ring);
        if is_whole {
            (sent.count, sent.extents[0]) = (0, Extent::default());
        }
        while sent.count > 1 && news.reaches_tail(changes.clock - sent.tail.birth) {
            sent.count -= 1;
            sent.find_tail(kept);
        }
        let knots = &inbox.knots[..inbox.knots.len().min(ring)];
        let first_slot = STYLE_TEXELS + 1 + trail * layout.stride();
        if usize::from(sent.count) + knots.len() < 2 {
            sent.known = Known::default();
            sent.send_header([0; 4], first_slot, writes);
            return true;
        }
        if usize::from(sent.count) + knots.len() > ring {
            return false;
        }

        if sent.settled >= sent.count {
            (sent.extents, sent.settled) = ([Extent::default(), sent.extents[0]], 0);
        }
        let (first_write, clock) = (writes.len(), ticks(changes.clock));
        let drafts = changes.unsettled.min(DRAFT_PLACES - 1);
        let (mut reached, mut newest, had) =
            (sent.reached, usize::from(sent.newest), usize::from(sent.count));
        let mut tail_quads = (had > 0).then_some(sent.tail.quads);
        for (index, knot) in knots.iter().enumerate().rev() {
            let joined = knot.joined && tail_quads.is_some();
            let [shape, distances] = reached.advance(layout, knot, joined, changes.odometer);
            tail_quads.get_or_insert(reached.quads);
            sent.extents[0].add(knot, layout);
            let [x, y, z]: [u32; 3] = bytemuck::must_cast(knot.sample.position);
            let birth = clock.wrapping_sub((knot.sample.age * TICKS_PER_LIFETIME) as i32 as u32);
            let stamp = birth & !1 | u32::from(joined);

            // A draft stays in its place as it grows older, and mostly changes only its shape.
            let (knot_place, is_there) = if index < drafts {
                let own = (self.frame as usize).wrapping_sub(index) % DRAFT_PLACES;
                let there = &mut sent.drafts[own];
                let is_there = (there[0] ^ x) | (there[1] ^ y) | (there[2] ^ z) | (there[3] ^ stamp) & 1 == 0
                    && are_close(there[3], stamp);
                *there = [x, y, z, if is_there { there[3] } else { stamp }];
                (own, is_there && !is_whole)
            } else {
                newest = newest.checked_sub(1).unwrap_or(ring - 1);
                (DRAFT_PLACES + newest, false)
            };
            let slot = (first_slot + 1 + knot_place * layout.texels_per_knot()) as u32;
            if !is_there {
                writes.push(StreamWrite { slot, texel: [x, y, z, stamp] });
            }
            if layout.has_curves || layout.is_blade {
                writes.push(StreamWrite { slot: slot + 1, texel: shape });
            }
            if layout.has_distances {
                writes
                    .push(StreamWrite { slot: slot + layout.texels_per_knot() as u32 - 1, texel: distances });
            }
            if index >= changes.unsettled {
                kept[newest] =
                    Kept { birth: changes.clock - f64::from(knot.sample.age), quads: reached.quads };
                (sent.reached, sent.newest, sent.count) = (reached, newest as u16, sent.count + 1);
                sent.settled += 1;
            }
        }
        if had < 2 && sent.count > 0 {
            sent.find_tail(kept);
        }
        let count = had + knots.len();
        let quads = match tail_quads.filter(|_| layout.has_curves) {
            Some(tail) => reached.quads.wrapping_sub(tail & !(TICKS_PER_QUAD - 1)).div_ceil(TICKS_PER_QUAD),
            None => count as u32 - 1,
        };
        if quads as usize > ring && !is_whole {
            writes.truncate(first_write);
            return false;
        }
        self.quads = self.quads.max(quads.min(ring as u32));
        self.extent.join(&sent.extents, look.width_scale);
        sent.known = news.known;
        let window = newest as u32 | (count as u32) << 14 | (drafts as u32) << 28;
        let lag = self.clock.wrapping_sub(clock);
        sent.send_header(
            [window, lag, u32::from_le_bytes(look.tint), look.width_scale.to_bits()],
            first_slot,
            writes,
        );
        true
    }
}

impl Sent {
    #[inline(always)]
    fn find_tail(&mut self, kept: &[Kept]) {
        let from_tail = |back: u16| {
            kept[ring_place(self.newest.into(), self.count.saturating_sub(back).into(), kept.len())]
        };
        self.tail = Kept { quads: from_tail(1).quads, birth: from_tail(2).birth };
    }

    #[inline(always)]
    fn send_header(&mut self, texel: Texel, slot: usize, writes: &mut Vec<StreamWrite>) {
        let is_same = |last: Texel| {
            (last[0], last[2], last[3]) == (texel[0], texel[2], texel[3]) && are_close(last[1], texel[1])
        };
        if !self.header.is_some_and(is_same) {
            self.header = Some(texel);
            writes.push(StreamWrite { slot: slot as u32, texel });
        }
    }
}

impl Reached {
    /// Moves on to the next newer knot, and returns the texels of its shape and of its distances.
    #[inline(always)]
    fn advance(&mut self, layout: &Layout, knot: &Knot, joined: bool, odometer: f64) -> [Texel; 2] {
        let in_ticks =
            |quads: f32| (quads.min(MAX_QUADS_IN_A_SPAN) * TICKS_PER_QUAD as f32 + 0.5) as i32 as u32;
        // A gap takes a quad that is not drawn, so that no quad lies in two pieces.
        self.quads = if joined {
            self.quads.wrapping_add(in_ticks(knot.quads))
        } else {
            (self.quads.wrapping_add(2 * TICKS_PER_QUAD - 1) & !(TICKS_PER_QUAD - 1))
                .wrapping_add(in_ticks(knot.phase))
        };
        // Each bend keeps the upper half of its bits.
        let [early, late]: [UVec4; 2] = bytemuck::must_cast(knot.bends);
        let bends = early.wrapping_add(UVec4::splat(0x8000)) & 0xffff_0000
            | late.wrapping_add(UVec4::splat(0x8000)) >> 16_u32;
        let shape = if layout.is_blade {
            bytemuck::must_cast(knot.across.extend(0.0))
        } else {
            bends.with_w(self.quads).into()
        };
        if !layout.has_distances {
            return [shape, [0; 4]];
        }
        let odometer = odometer - f64::from(knot.sample.behind);
        let travel = (odometer - std::mem::replace(&mut self.odometer, odometer)) as f32;
        let chord =
            std::mem::replace(&mut self.position, knot.sample.position.into()).distance(self.position);
        let length = knot.length.unwrap_or(if layout.has_curves { travel } else { chord });
        if joined {
            self.length = self.length.wrapping_add((length * layout.ticks_per_length + 0.5) as u32);
        } else {
            // So each piece starts at a length of its own.
            self.length = self.length.wrapping_add(1);
            self.piece = self.length;
        }
        [shape, [(odometer * layout.ticks_per_travel) as i64 as u32, self.length, bends.w, self.piece]]
    }
}
