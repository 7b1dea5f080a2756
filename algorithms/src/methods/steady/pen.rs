//! Lays cuts along the path: one for each interval of time, and one on each corner.

use glam::{Vec3, Vec3A, Vec4};

use super::Steady;
use super::parabola::Parabola;

/// A corner's cut is laid ahead of its time. The next intervals are this much longer, until the
/// budget is even again.
const REPAYING: f32 = 1.25;
/// How many intervals ahead of its time that may be.
const MAX_AHEAD: f32 = 1.5;

/// A place where the ribbon has a pair of vertices.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Cut {
    // In this order, each vector and the number after it are one load.
    pub position: Vec3,
    pub age: f32,
    /// How far smoothing has moved it.
    pub rounding: Vec3,
    pub distance_behind: f32,
    /// Of the arc from the cut before, along which the tail glides.
    pub bow: [f32; 4],
    /// Whether the ribbon comes from the cut before.
    pub joined: bool,
}

/// It writes a trail's cuts, oldest first. Only the last one is ever written again, and from what
/// the pen itself holds. So a copy can draft ahead, and this one then writes over the draft.
#[derive(Clone, Copy, Default)]
pub(super) struct Pen {
    /// Where the last cut is on the path.
    anchor: Vec3A,
    /// The path's way from there, summed over time.
    swept: Vec4,
    /// How far the path lay beside the last chord on average, and that chord's length.
    lean: Vec3A,
    chord: f32,
    /// The age that the next cut would have on schedule.
    due: f32,
    /// How many cuts it has pushed out of a full trail.
    dropped: u32,
    pub count: usize,
}

impl Pen {
    pub(super) fn translate(&mut self, offset: Vec3) {
        self.anchor += Vec3A::from(offset);
    }

    /// Ages the cuts, and drops the expired but for one that the tail is still leaving.
    #[inline(always)]
    pub(super) fn age(&mut self, rules: &Steady, cuts: &mut [Cut], dt: f32, length: f32, is_drawing: bool) {
        let cuts = &mut cuts[..self.count];
        cuts.iter_mut()
            .for_each(|cut| (cut.age, cut.distance_behind) = (cut.age + dt, cut.distance_behind + length));
        self.due += dt;
        let alive = cuts.iter().position(|cut| cut.age < rules.lifetime).unwrap_or(cuts.len());
        let holds_tail = cuts.get(alive).map_or(is_drawing, |cut| cut.joined);
        let expired = alive.saturating_sub(usize::from(holds_tail));
        if expired > 0 {
            cuts.copy_within(expired.., 0);
            self.count -= expired;
        }
    }

    /// Starts a piece where this arc does.
    pub(super) fn begin(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola) {
        let anchor = Vec3A::from_vec4(arc.from);
        self.push(
            cuts,
            Cut { position: anchor.into(), age: arc.from_age, distance_behind: arc.from.w, ..Cut::default() },
        );
        *self = Self { anchor, due: arc.from_age - rules.interval, count: self.count, ..Self::default() };
    }

    /// Follows an arc, and lays the cuts that fall due on it.
    #[inline(always)]
    pub(super) fn trace(&mut self, rules: &Steady, cuts: &mut [Cut], mut arc: Parabola) {
        loop {
            let Cut { age: last_age, distance_behind, .. } = cuts[self.count - 1];
            let origin = self.anchor.extend(distance_behind);
            // In a very long frame, those that would have expired by its end are left out.
            let oldest = arc.from_age.min(rules.lifetime + rules.interval);
            let age = self.due.max(last_age - REPAYING * rules.interval).min(oldest);
            let Some([before, after]) = self.split_clear_of_anchor(rules, &arc, age) else {
                self.swept += arc.swept_from(origin);
                return;
            };
            self.swept += before.swept_from(origin);
            self.lay(rules, cuts, before.to, before.to_age);
            arc = after;
        }
    }

    /// Splits the arc at this age. After a rest that is later: just as the emitter leaves.
    #[inline(always)]
    fn split_clear_of_anchor(&self, rules: &Steady, arc: &Parabola, age: f32) -> Option<[Parabola; 2]> {
        if age <= arc.to_age {
            return None;
        }
        let t = arc.t_at(age);
        let parts = arc.split(t, age);
        if !self.is_at(rules, parts[0].to) {
            return Some(parts);
        }
        let [near, far] = [parts[0].to, arc.to].map(|place| self.anchor.distance(Vec3A::from_vec4(place)));
        let onward = (rules.same_place - near) / (far - near);
        (0.0..1.0)
            .contains(&onward)
            .then(|| arc.split(t + (1.0 - t) * onward, age + (arc.to_age - age) * onward))
    }

    /// Lays a cut on the corner at which this arc, the last that was traced, ends.
    pub(super) fn mark_corner(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola) {
        if self.due > arc.to_age - MAX_AHEAD * rules.interval && !self.is_at(rules, arc.to) {
            self.lay(rules, cuts, arc.to, arc.to_age);
        }
    }

    /// Draws on to the end of this arc for one frame only, and returns how many cuts there then are.
    #[inline(always)]
    pub(super) fn draft(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola) -> usize {
        let mut copy = Self { dropped: 0, ..*self };
        copy.trace(rules, cuts, *arc);
        copy.finish(rules, cuts, arc);
        self.count -= copy.dropped as usize;
        copy.count
    }

    /// Ends the piece with this arc, the last that was traced.
    #[inline(always)]
    pub(super) fn finish(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola) {
        if self.is_at(rules, arc.to) {
            // A resting head grows old, so that the last stub of trail expires too.
            cuts[self.count - 1].position = arc.to.truncate();
        } else {
            self.lay(rules, cuts, arc.to, arc.to_age);
        }
    }

    #[inline(always)]
    fn is_at(&self, rules: &Steady, place: Vec4) -> bool {
        self.anchor.distance_squared(Vec3A::from_vec4(place)) < rules.same_place * rules.same_place
    }

    #[inline(always)]
    fn lay(&mut self, rules: &Steady, cuts: &mut [Cut], place: Vec4, age: f32) {
        let last = &mut cuts[self.count - 1];
        let span = place - self.anchor.extend(last.distance_behind);
        let off_middle =
            if last.age > age { self.swept * (last.age - age).recip() - span * 0.5 } else { Vec4::ZERO };
        let direction = Vec3A::from_vec4(span);
        let off = Vec3A::from_vec4(off_middle);
        let squared = direction.length_squared().max(f32::MIN_POSITIVE);
        let chord = squared.sqrt();
        let along = off.dot(direction) / squared;
        let lean = off - direction * along;
        // Chords through the path all lie inside a bend. Moved out by that much, they straddle it.
        // Beside a short chord the move is less, or it would turn that chord sideways.
        last.position = (self.anchor + self.lean.lerp(lean, self.chord / (self.chord + chord))).into();

        // A parabola's bow is 1.5 times its mean. Within a sixth of the chord, the tail never backs up.
        let max_lead = span.w.abs() * (1.0 / 6.0);
        let mean = (lean + direction * along.clamp(-1.0 / 6.0, 1.0 / 6.0))
            .extend(off_middle.w.min(max_lead).max(-max_lead));
        let anchor = Vec3A::from_vec4(place);
        let bow = (mean * 1.5).into();
        self.push(
            cuts,
            Cut {
                position: anchor.into(),
                age,
                rounding: Vec3::ZERO,
                distance_behind: place.w,
                bow,
                joined: true,
            },
        );
        // Under a lifetime that has shrunk, the old schedule may be many intervals off.
        let due = self.due.min(age).max(age - MAX_AHEAD * rules.interval) - rules.interval;
        *self = Self { anchor, swept: Vec4::ZERO, lean, chord, due, ..*self };
    }

    #[inline(always)]
    fn push(&mut self, cuts: &mut [Cut], cut: Cut) {
        if self.count == cuts.len() {
            cuts.copy_within(1.., 0);
            self.count -= 1;
            self.dropped = self.dropped.wrapping_add(1);
        }
        cuts[self.count] = cut;
        self.count += 1;
    }
}
