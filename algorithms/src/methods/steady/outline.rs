//! From a trail's cuts to its samples: the tail glides, and a sliver at either end of a piece is left out.

use glam::{Vec3, Vec3A};

use super::cut::Cut;
use super::{State, Steady};
use crate::centreline::{Centreline, Sample};
use crate::methods::elapsed::Elapsed;
use crate::output::{Changes, Upload};

/// The first or last quad is left out under this fraction of the next, and under so many widths.
const SLIVER: f32 = 0.1;
const MAX_SLIVER: f32 = 0.06;
/// In a piece of so many cuts, what is done at one end does not hang on the other.
const LONG_PIECE: usize = 5;

pub(super) struct Outline<'a> {
    rules: &'a Steady,
    state: &'a State,
    /// Oldest first.
    cuts: &'a [Cut],
    elapsed: Elapsed,
}

impl<'a> Outline<'a> {
    #[inline(always)]
    pub(super) fn new(rules: &'a Steady, state: &'a State, cuts: &'a [Cut]) -> Self {
        Self { rules, state, cuts: &cuts[state.live()], elapsed: state.pen.shelf.elapsed }
    }

    #[inline(always)]
    pub(super) fn draw(&self, line: &mut Centreline) {
        line.set_odometer(self.state.odometer);
        let mut length = 0.0;
        let mut rest = self.cuts;
        while !rest.is_empty() {
            let may_have_break = self.state.pen.shelf.may_have_break;
            let start =
                if may_have_break { rest.iter().rposition(|cut| !cut.joined).unwrap_or(0) } else { 0 };
            let piece = &rest[start..];
            rest = &rest[..start];
            let Some((tail, [inner @ .., newest])) = self.tail_of(piece) else { continue };
            let mut inner = inner;
            if let [.., older, last] = inner
                && self.is_sliver([older.drawn(), last.drawn(), newest.drawn()])
            {
                inner = &inner[..inner.len() - 1];
            }
            // From the piece's own head, since after a long gap `distance_behind` is too large to add to.
            let head = newest.distance_behind;
            line.push_at(self.sample(newest), length);
            line.extend_at(
                inner.iter().rev().map(|cut| (self.sample(cut), length + (cut.distance_behind - head))),
            );
            length += tail.behind - (head + self.elapsed.distance);
            line.push_at(tail, length);
            line.end_piece();
        }
    }

    #[inline(always)]
    pub(super) fn stream(&self, upload: Upload<'_>) {
        let Self { state, cuts, .. } = *self;
        let oldest = cuts.first_chunk::<LONG_PIECE>();
        let oldest =
            oldest.filter(|[_, rest @ ..]| self.is_alive(&rest[0]) && rest.iter().all(|cut| cut.joined));
        let Some((tail, newer)) =
            oldest.filter(|_| self.is_within_budget()).and_then(|oldest| self.tail_of(oldest))
        else {
            return upload.send_all(|line| self.draw(line));
        };
        // A tail that is younger than the lifetime lies on a cut.
        let tail = Some(tail).filter(|tail| tail.age == 1.0);
        let left_out = LONG_PIECE - newer.len() - usize::from(tail.is_none());
        let shelf = &state.pen.shelf;
        let drafted = usize::from(state.end) - shelf.range().end;
        // A sliver's sample hangs on the two cuts before the newest of its piece.
        let revised = usize::from(state.revised) + 2 * usize::from(shelf.may_have_break);
        let changes = Changes {
            count: cuts.len() - left_out,
            added: shelf.moved.wrapping_add(state.end.into()),
            unsettled: (drafted + 1).max(2).max(state.smoothed.into()),
            revision: state.revision,
            revised: revised.saturating_sub(left_out),
            clock: state.time * f64::from(self.rules.inv_lifetime),
            odometer: state.odometer,
            tail,
            has_lengths_of_travel: true,
        };
        upload.send(
            &changes,
            #[inline(always)]
            |from_head| {
                // Every cut keeps its record. At a sliver the piece's newest takes the place before its own.
                let index = cuts.len() - 1 - from_head;
                match [self.ends_on_sliver(index), self.ends_on_sliver(index + 1)] {
                    [true, _] => (self.sample(&cuts[index]), false),
                    [_, true] => (self.sample(&cuts[index + 1]), true),
                    _ => (self.sample(&cuts[index]), cuts[index].joined),
                }
            },
        );
    }

    /// A budget that shrinks is only thinned to when the next cut is laid.
    #[inline(always)]
    fn is_within_budget(&self) -> bool {
        let segments = self.rules.segments;
        self.cuts.len() <= segments + 1 || self.cuts[1..].iter().filter(|cut| cut.joined).count() <= segments
    }

    /// Whether this cut is the newest of its piece, and the one before it is left out.
    #[inline(always)]
    fn ends_on_sliver(&self, index: usize) -> bool {
        let Some([older, last, newest]) = self.cuts.get(index.wrapping_sub(2)..index + 1) else {
            return false;
        };
        self.cuts.get(index + 1).is_none_or(|next| !next.joined)
            && self.is_sliver([older.drawn(), last.drawn(), newest.drawn()])
            && older.joined
            && last.joined
            && newest.joined
    }

    #[inline(always)]
    fn is_alive(&self, cut: &Cut) -> bool {
        cut.age + self.elapsed.time < self.rules.lifetime
    }

    #[inline(always)]
    fn sample(&self, cut: &Cut) -> Sample {
        let Cut { age, distance_behind, .. } = cut.after(self.elapsed);
        Sample::new(cut.drawn(), age * self.rules.inv_lifetime, distance_behind)
    }

    /// Whether the quad from a cut to an end is too short to be worth its pair, beside the quad before.
    /// Its rungs would cross, which takes the builder far longer.
    #[inline(always)]
    fn is_sliver(&self, [before, cut, end]: [Vec3; 3]) -> bool {
        let squared = cut.distance_squared(end);
        squared < (MAX_SLIVER * self.rules.width).powi(2)
            && squared < SLIVER * SLIVER * before.distance_squared(cut)
    }

    /// Where a piece ends, and its cuts from there to its head; `None` if nothing of it is left.
    #[inline(always)]
    fn tail_of<'b>(&self, piece: &'b [Cut]) -> Option<(Sample, &'b [Cut])> {
        let alive = piece.iter().position(|cut| self.is_alive(cut))?;
        let mut tail = self.sample(&piece[alive]);
        let mut newer = &piece[alive + 1..];
        if let [.., expired, next] = &piece[..=alive] {
            let arc = expired.arc_to(next);
            let place = arc.at(arc.t_at(self.rules.lifetime - self.elapsed.time));
            tail.position = place.truncate();
            tail.behind = place.w + self.elapsed.distance;
            // Right beside the next cut, the tail stands in for it.
            if Vec3A::from_vec4(place - arc.to).length_squared() >= self.rules.same_place.powi(2) {
                tail.age = 1.0;
                let is_sliver = newer
                    .first()
                    .is_some_and(|cut| self.is_sliver([cut.drawn(), next.drawn(), tail.position]));
                newer = &piece[alive + usize::from(is_sliver)..];
            }
        }
        Some((tail, newer))
    }
}
