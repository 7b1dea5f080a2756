//! Lays cuts along the path, so that each quad sags by about as much, and one on each corner.
//!
//! A quad's sag grows with the square of its length, so its root adds up along the path. That sum
//! is the path's load. A cut is laid for each step of load, and the step follows the recent load.

use glam::{Vec3, Vec3A, Vec4};

use super::Steady;
use super::cut::Cut;
use super::parabola::Parabola;
use super::shelf::Shelf;

/// The root of the least sag that is worth a cut: 0.002 widths.
const MIN_STEP: f32 = 0.045;
/// A quad is ended early if it sags by this many times as much as its load says.
const MAX_OVERRUN: f32 = 1.5;
/// The most progress that waits for a cut.
const DUE: f32 = 0.999;
/// A frame is at rest if it moves by less than this fraction of what counts as the same place.
const AT_REST: f32 = 0.1;

/// It writes a trail's cuts, oldest first. Only the last one is ever written again, and from what
/// the pen itself holds. So a copy can draft ahead, and this one then writes over the draft.
#[derive(Clone, Copy, Default)]
pub(super) struct Pen {
    /// Where the last cut is on the path, with its distance behind the emitter, and its age.
    anchor: Vec4,
    anchor_age: f32,
    /// The path's way from there, summed over time.
    swept: Vec4,
    /// How much of a step of load the path has had since.
    progress: f32,
    /// The load of about the last lifetime.
    recent_load: f32,
    /// Whether the emitter has stood still since the last cut.
    has_rested: bool,
    pub shelf: Shelf,
}

/// The cuts that an arc gets.
#[derive(Clone, Copy)]
struct Plan {
    /// The fraction of the arc at which a cut is laid ahead of its step.
    early: Option<f32>,
    /// How many steps of load the arc has after that, and how many cuts that comes to.
    steps: f32,
    due: usize,
    load: f32,
    is_rest: bool,
}

impl Plan {
    fn cuts(&self) -> usize {
        usize::from(self.early.is_some()) + self.due
    }
}

impl Pen {
    pub(super) fn translate(&mut self, offset: Vec3) {
        self.anchor += offset.extend(0.0);
    }

    /// The emitter's way since the last cut has turned out this much longer.
    pub(super) fn lengthen(&mut self, added: f32) {
        self.anchor.w += added;
        self.shelf.elapsed.distance += added;
    }

    /// Ages the cuts, and drops the expired but for one that the tail is still leaving.
    #[inline(always)]
    pub(super) fn age(&mut self, rules: &Steady, cuts: &mut [Cut], dt: f32, length: f32, is_drawing: bool) {
        self.shelf.age(rules, cuts, dt, length, is_drawing);
        self.anchor += Vec4::W * length;
        self.anchor_age += dt;
        self.recent_load /= 1.0 + dt * rules.inv_lifetime;
        if let (true, [.., last]) = (is_drawing, &mut cuts[self.shelf.range()]) {
            last.position = self.anchor.truncate();
        }
    }

    /// Starts a piece where this arc does.
    pub(super) fn begin(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola) {
        self.shelf.make_room(rules, cuts, 1);
        self.shelf.may_have_break = !self.shelf.range().is_empty();
        self.push(cuts, Cut::first(arc.from, arc.from_age));
    }

    #[inline(always)]
    fn push(&mut self, cuts: &mut [Cut], cut: Cut) {
        self.shelf.push(cuts, &cut);
        *self = Self {
            anchor: cut.place(),
            anchor_age: cut.age,
            swept: Vec4::ZERO,
            progress: 0.0,
            has_rested: false,
            ..*self
        };
    }

    #[inline(always)]
    fn distance_to(&self, place: Vec4) -> f32 {
        Vec3A::from_vec4(place - self.anchor).length()
    }

    /// Follows an arc for good. With `is_marked`, it also lays a cut on its end.
    #[inline(always)]
    pub(super) fn trace(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola, is_marked: bool) {
        let plan = self.plan(rules, arc);
        self.shelf.make_room(rules, cuts, plan.cuts() + usize::from(is_marked));
        self.recent_load += plan.load;
        self.follow(rules, cuts, *arc, plan, is_marked);
    }

    /// Follows an arc that ends on a corner. Its cut replaces one that is too near, whose quad would point anywhere.
    #[cold]
    pub(super) fn trace_to_corner(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola) {
        self.trace(rules, cuts, arc, true);
        if let [.., _, near, corner] = &cuts[self.shelf.range()]
            && near.joined
            && corner.joined
            && (rules.spacing(true) * 2.0..rules.spacing(false))
                .contains(&near.position.distance(corner.position))
        {
            self.shelf.remove(rules, cuts, self.shelf.range().len() - 2);
        }
    }

    /// Draws on to the end of this arc for one frame only, and returns where the cuts then end.
    #[inline(always)]
    pub(super) fn draft(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &Parabola) -> usize {
        let plan = self.plan(rules, arc);
        self.shelf.make_room(rules, cuts, plan.cuts() + 1);
        let mut copy = *self;
        copy.follow(rules, cuts, *arc, plan, true);
        // A resting head is on the emitter but grows old, so that the last stub of trail expires too.
        cuts[copy.shelf.range().end - 1].position = arc.to.truncate();
        copy.shelf.range().end
    }

    #[inline(always)]
    fn plan(&self, rules: &Steady, arc: &Parabola) -> Plan {
        // Of a very long frame, the part that has expired by its end needs no cuts.
        let expired = if arc.from_age > rules.lifetime { arc.t_at(rules.lifetime).min(1.0) } else { 0.0 };
        let load = rules.sag.of(arc).sqrt() * (1.0 - expired);
        let step = ((self.recent_load + load) * rules.step_per_load).max(MIN_STEP);
        let steps = (load / step).max(arc.duration() * (1.0 - expired) * rules.min_cut_rate);

        let origin = self.anchor;
        let so_far = Vec3A::from_vec4(arc.from - origin);
        let onward = Vec3A::from_vec4(arc.to - arc.from);
        let is_rest = onward.length_squared() < (AT_REST * rules.same_place).powi(2);
        // The load misses what happens between two arcs, so the quad as a whole is checked too.
        let whole = Parabola::straight(origin, arc.to, [self.anchor_age, arc.to_age]);
        let sags = rules.sag.of(&whole.fitted(self.swept + arc.swept_from(origin)))
            > MAX_OVERRUN * (step * (self.progress + steps).max(1.0)).powi(2);
        let is_early = (is_rest || sags) && so_far.length_squared() > rules.spacing(is_rest).powi(2);

        // Its own piece can always be thinned to one quad, and one more is for the arc's end.
        let spare = rules.segments - 2;
        let early = (spare > 0 && (is_early || expired > 0.0)).then_some(expired);
        let progress = if early.is_some() { 0.0 } else { self.progress };
        let steps = steps.min((spare - usize::from(early.is_some())) as f32 + DUE - progress).max(0.0);
        let due = ((progress + steps) as usize).min(spare - usize::from(early.is_some()));
        Plan { early, steps, due, load, is_rest }
    }

    #[inline(always)]
    fn follow(&mut self, rules: &Steady, cuts: &mut [Cut], mut arc: Parabola, plan: Plan, is_marked: bool) {
        self.has_rested |= plan.is_rest;
        if let Some(t) = plan.early {
            self.progress = 0.0;
            self.cut_at(rules, cuts, &mut arc, t);
        }
        let mut steps = plan.steps;
        for _ in 0..plan.due {
            let needed = 1.0 - self.progress;
            if !self.cut_at(rules, cuts, &mut arc, (needed / steps).clamp(0.0, 1.0)) {
                break;
            }
            steps -= needed;
        }
        // After a rest, a cut is due as soon as the emitter leaves.
        self.has_rested |= plan.is_rest;
        self.progress = if self.has_rested { DUE } else { (self.progress + steps).min(DUE) };
        self.swept += arc.swept_from(self.anchor);
        if is_marked && !self.is_at(rules, arc.to) {
            self.lay(rules, cuts, arc.to, arc.to_age);
        }
    }

    /// Lays a cut a fraction `t` along the arc, which then starts there. If that is too near the
    /// last cut, it is laid where the arc gets clear of that, or not at all.
    #[inline(always)]
    fn cut_at(&mut self, rules: &Steady, cuts: &mut [Cut], arc: &mut Parabola, mut t: f32) -> bool {
        let near = self.distance_to(arc.at(t));
        let spacing = rules.spacing(self.has_rested);
        if near < spacing {
            let onward = (spacing - near) / (self.distance_to(arc.to) - near);
            if !(0.0..1.0).contains(&onward) {
                return false;
            }
            t += (1.0 - t) * onward;
        }
        let [before, after] = arc.split(t, arc.from_age - arc.duration() * t);
        let origin = self.anchor;
        self.swept += before.swept_from(origin);
        // The age jumps at a rest, so that has a cut for the arrival and one for the leaving.
        let is_leaving = self.has_rested && near < spacing;
        self.lay(rules, cuts, if is_leaving { origin } else { before.to }, before.to_age);
        *arc = after;
        true
    }

    #[inline(always)]
    fn is_at(&self, rules: &Steady, place: Vec4) -> bool {
        Vec3A::from_vec4(place - self.anchor).length_squared() < rules.same_place * rules.same_place
    }

    #[inline(always)]
    fn lay(&mut self, rules: &Steady, cuts: &mut [Cut], place: Vec4, age: f32) {
        let arc = Parabola::straight(self.anchor, place, [self.anchor_age, age]).fitted(self.swept);
        let cut = Cut { bow: arc.bow.into(), joined: true, ..Cut::first(place, age) };
        if let [.., older, last] = &mut cuts[self.shelf.range()]
            && last.joined
        {
            last.position += Cut::lean([older, last, &cut], rules.width);
        }
        self.push(cuts, cut);
    }
}
