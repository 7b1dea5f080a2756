//! Points that stay where the emitter left them, joined by straight lines: what `classic` and `history` share.
//!
//! They lie in a ring, and a frame touches only its two ends.

use std::ops::Range;

use glam::Vec3;

use super::chain::SPARE_POINTS;
use super::elapsed::Elapsed;
use crate::centreline::{Centreline, Changes, Knot, Sample, Upload};
use crate::emitter::Step;
use crate::memory::{around, ring_place};
use crate::settings::{Settings, choice};

choice! {
    /// What happens when a lifetime has more points than the budget.
    Overflow {
        /// Points wait their turn, so the trail keeps its length.
        Coarsen,
        /// The oldest points go, as in most engines.
        Shorten,
    }
}

/// Points may be laid early for as long as they are at most so many ahead of an even pace.
const MAX_LEAD: f32 = 0.75;

/// Keeps rounding from laying or dropping a point on the wrong frame.
pub(super) const SLACK: f32 = 1e-4;

/// What the settings decide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    lifetime: f32,
    inv_lifetime: f32,
    width: f32,
    segments: usize,
    /// The most points in a second.
    max_rate: f32,
}

impl Rules {
    /// `spare` quads of the budget are not to be filled.
    pub(super) fn new(settings: &Settings, overflow: Overflow, spare: usize) -> Self {
        let lifetime = settings.lifetime() as f32;
        Self {
            lifetime,
            inv_lifetime: lifetime.recip(),
            width: settings.width() as f32,
            segments: settings.segments(),
            max_rate: match overflow {
                Overflow::Coarsen => (settings.segments() - spare) as f32 / lifetime,
                Overflow::Shorten => f32::MAX,
            },
        }
    }

    pub(super) fn capacity(&self) -> usize {
        self.segments + 1 + SPARE_POINTS
    }
}

/// A point of a `classic` or a `history` trail.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Point {
    // In this order, the position and the age are one load.
    pub(super) position: Vec3,
    /// This and the distance are without what has elapsed.
    pub(super) age: f32,
    distance_behind: f32,
    joined: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LaidPoints {
    odometer: f64,
    time: f64,
    elapsed: Elapsed,
    /// The newest point's place. Older ones follow it, round a ring of `size`.
    head: u16,
    size: u16,
    live: u16,
    /// How many points have been laid since the newest piece's first, up to the greatest that fits.
    unbroken: u16,
    added: f64,
    /// How many points it is ahead of an even pace.
    lead: f32,
}

impl LaidPoints {
    #[inline(always)]
    pub(super) fn live(&self) -> usize {
        self.live.into()
    }

    /// Of the point with this index from the head.
    #[inline(always)]
    pub(super) fn place(&self, index: usize) -> usize {
        ring_place(self.head.into(), index, self.size.into())
    }

    #[inline(always)]
    fn age_of(&self, points: &[Point], index: usize) -> f32 {
        points[self.place(index)].age + self.elapsed.time
    }

    #[inline(always)]
    pub(super) fn busy_points(&self) -> [Range<usize>; 2] {
        let [head, tail] = [0, self.live().saturating_sub(1)].map(|index| self.place(index));
        [around(head), around(tail)]
    }

    #[inline(always)]
    pub(super) fn age(&mut self, rules: &Rules, points: &mut [Point], step: &Step) {
        if usize::from(self.size) != points.len() {
            self.resize(points);
        }
        self.odometer += f64::from(step.distance);
        self.time += f64::from(step.dt);
        self.lead = (self.lead - rules.max_rate * step.dt).max(0.0);
        if let Some(elapsed) = self.elapsed.pass(step.dt, step.distance, rules.lifetime, rules.width) {
            for point in points {
                point.age += elapsed.time;
                point.distance_behind += elapsed.distance;
            }
        }
    }

    /// Takes the turn to leave a point behind, if the budget has one.
    #[inline(always)]
    pub(super) fn takes_turn(&mut self) -> bool {
        let has_turn = self.lead <= MAX_LEAD;
        self.lead += f32::from(has_turn);
        has_turn
    }

    /// A trail's points only ever grow in number.
    #[cold]
    fn resize(&mut self, points: &mut [Point]) {
        points[..self.size.into()].rotate_left(self.head.into());
        self.head = 0;
        self.size = points.len() as u16;
    }

    #[inline(always)]
    fn point(&self, position: Vec3, age: f32, distance_behind: f32, joined: bool) -> Point {
        Point {
            position,
            age: age - self.elapsed.time,
            distance_behind: distance_behind - self.elapsed.distance,
            joined,
        }
    }

    /// Adds a place at the head if `is_new`. When the ring is full, the oldest goes.
    #[inline(always)]
    fn set_head(&mut self, points: &mut [Point], point: Point, is_new: bool) {
        // With no branch, since in a large fleet nothing can predict one.
        let added = u16::from(is_new);
        self.head = self.head.checked_sub(added).unwrap_or(self.size - 1);
        self.live = (self.live + added).min(self.size);
        self.unbroken = self.unbroken.saturating_add(added);
        self.added += f64::from(added);
        points[usize::from(self.head)] = point;
    }

    /// Lays the point at which the step starts.
    #[inline(always)]
    pub(super) fn begin_piece(&mut self, points: &mut [Point], step: &Step) {
        self.set_head(points, self.point(step.from, step.dt, step.distance, false), true);
        self.unbroken = 0;
        self.lead = 0.0;
    }

    /// Puts the head where the step ends, and leaves the old head behind if `keeps_old`.
    #[inline(always)]
    pub(super) fn move_head(&mut self, points: &mut [Point], step: &Step, keeps_old: bool) {
        self.set_head(points, self.point(step.to, 0.0, 0.0, true), keeps_old);
    }

    #[inline(always)]
    pub(super) fn drop_expired(&mut self, rules: &Rules, points: &[Point]) {
        let is_last_expired = |laid: &Self| {
            laid.live > 0 && laid.age_of(points, laid.live() - 1) > rules.lifetime * (1.0 + SLACK)
        };
        // A frame seldom drops two, so the first goes with no branch.
        self.live -= u16::from(is_last_expired(self));
        while is_last_expired(self) {
            self.live -= 1;
        }
    }

    /// Moves an expired last point along its segment, to where the emitter was a lifetime ago.
    #[inline(always)]
    pub(super) fn slide_tail(&mut self, rules: &Rules, points: &mut [Point]) {
        let is_alive =
            |laid: &Self, index: usize| laid.age_of(points, index) < rules.lifetime * (1.0 - SLACK);
        while let Some(last) = self.live().checked_sub(1).filter(|last| !is_alive(self, *last)) {
            if last > 0 && points[self.place(last - 1)].joined && is_alive(self, last - 1) {
                break;
            }
            self.live -= 1;
        }
        let Some(next) = self.live().checked_sub(2) else { return };
        let [next, last] = [points[self.place(next)], points[self.place(next + 1)]];
        let lifetime = rules.lifetime - self.elapsed.time;
        if last.age > lifetime {
            let fraction = (lifetime - next.age) / (last.age - next.age);
            points[self.place(self.live() - 1)] = Point {
                position: next.position.lerp(last.position, fraction),
                age: lifetime,
                distance_behind: last.distance_behind
                    + (next.distance_behind - last.distance_behind) * (1.0 - fraction),
                ..last
            };
        }
    }

    pub(super) fn translate(points: &mut [Point], offset: Vec3) {
        points.iter_mut().for_each(|point| point.position += offset);
    }

    #[inline(always)]
    fn sample(&self, rules: &Rules, point: &Point) -> (Sample, bool) {
        let age = (point.age + self.elapsed.time) * rules.inv_lifetime;
        (Sample::new(point.position, age, point.distance_behind + self.elapsed.distance), point.joined)
    }

    #[inline(always)]
    pub(super) fn centreline(&self, rules: &Rules, points: &[Point], line: &mut Centreline) {
        line.set_odometer(self.odometer);
        let (older, newer) = points[..self.size.into()].split_at(self.head.into());
        let newer = &newer[..newer.len().min(self.live())];
        for part in [newer, &older[..self.live() - newer.len()]] {
            line.extend_in_pieces(part.iter().map(|point| self.sample(rules, point)));
        }
    }

    /// So many of the newest points are `unsettled`.
    #[inline(always)]
    pub(super) fn stream(&self, rules: &Rules, points: &[Point], unsettled: usize, upload: Upload<'_>) {
        let sample = |index: usize| self.sample(rules, &points[self.place(index)]);
        let mut count = self.live().min(rules.segments + 1);
        // A break is no quad, and so leaves more of the budget.
        if count < self.live() && usize::from(self.unbroken) < rules.segments {
            let mut quads = 0;
            let is_within_budget = |index: &usize| {
                quads += usize::from(sample(index - 1).1);
                quads <= rules.segments
            };
            count = 1 + (1..self.live()).take_while(is_within_budget).count();
        }
        let end = count.checked_sub(1).map(|last| sample(last).0.age);
        let changes = Changes {
            unsettled,
            // A budget that grows brings old points back.
            revision: rules.segments as u32,
            clock: self.time * f64::from(rules.inv_lifetime),
            odometer: self.odometer,
            end,
        };
        let knot = |index: usize| {
            (self.added - f64::from(index as u16), Knot::new(sample(index).0, sample(index).1))
        };
        upload.send(&changes, (0..count).map(knot));
    }
}
