//! Where a trail's cuts lie in its memory, oldest first.
//!
//! They creep towards its end as cuts come and go, and are then moved back all at once. So a frame
//! touches only the oldest and the newest.

use std::ops::Range;

use super::cut::Cut;
use super::{Steady, thinning};
use crate::methods::elapsed::Elapsed;

#[derive(Clone, Copy, Default)]
pub(super) struct Shelf {
    pub elapsed: Elapsed,
    first: u16,
    end: u16,
    /// How far the cuts have been moved back in all, so that each has a number which lasts.
    pub moved: u32,
    /// How many of the oldest have been changed, since this was last set to 0.
    pub revised: u16,
    /// It is only found to be false again when the stored ages are renewed.
    pub may_have_break: bool,
}

impl Shelf {
    #[inline(always)]
    pub(super) fn range(&self) -> Range<usize> {
        self.first.into()..self.end.into()
    }

    /// Ages the cuts, and drops the expired but for one that the tail is still leaving.
    #[inline(always)]
    pub(super) fn age(&mut self, rules: &Steady, cuts: &mut [Cut], dt: f32, length: f32, is_drawing: bool) {
        let cuts = &mut cuts[self.range()];
        if let Some(elapsed) = self.elapsed.pass(dt, length, rules.lifetime, rules.width) {
            cuts.iter_mut().for_each(|cut| *cut = cut.after(elapsed));
            self.may_have_break = cuts.iter().skip(1).any(|cut| !cut.joined);
        }
        let is_alive = |cut: &Cut| cut.age + self.elapsed.time < rules.lifetime;
        let alive = match cuts {
            // As a rule one or two have expired, and nothing can predict which.
            [first, second, third, ..] if is_alive(third) => {
                usize::from(!is_alive(first)) + usize::from(!is_alive(second))
            }
            _ => cuts.iter().position(is_alive).unwrap_or(cuts.len()),
        };
        let holds_tail = cuts.get(alive).map_or(is_drawing, |cut| cut.joined);
        self.first += alive.saturating_sub(usize::from(holds_tail)) as u16;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cuts: &mut [Cut], cut: &Cut) {
        cuts[usize::from(self.end)] = cut.before(self.elapsed);
        self.end += 1;
    }

    /// Makes sure that so many more fit the budget and the memory.
    #[inline(always)]
    pub(super) fn make_room(&mut self, rules: &Steady, cuts: &mut [Cut], added: usize) {
        if self.range().len() + added > rules.segments + 1 {
            self.thin(rules, cuts, added);
        }
        if self.range().end + added > cuts.len() {
            cuts.copy_within(self.range(), 0);
            self.moved = self.moved.wrapping_add(self.first.into());
            self.end -= self.first;
            self.first = 0;
        }
    }

    /// The newest cut stays, and must be on the path.
    #[inline(never)]
    fn thin(&mut self, rules: &Steady, cuts: &mut [Cut], added: usize) {
        loop {
            let live = &mut cuts[self.range()];
            let breaks =
                if self.may_have_break { live.iter().skip(1).filter(|cut| !cut.joined).count() } else { 0 };
            if live.len().saturating_sub(1) - breaks + added <= rules.segments
                && live.len() + added <= rules.max_cuts
            {
                return;
            }
            match thinning::least_missed(rules, live, self.elapsed) {
                Some(index) => self.remove(rules, cuts, index),
                None => self.first += 1,
            }
        }
    }

    /// Takes the index from the oldest.
    pub(super) fn remove(&mut self, rules: &Steady, cuts: &mut [Cut], index: usize) {
        thinning::remove(rules, &mut cuts[self.range()], index);
        self.first += 1;
        self.revised = self.revised.max(index as u16 + 1);
    }
}
