//! The trail that most engines ship, and so the one that a team would otherwise keep.
//!
//! A point is laid each time the emitter has moved a minimum distance, and dropped when it is older
//! than the lifetime. Nothing is smoothed and the tail does not slide, so it jumps by a segment.

use glam::Vec3;

use super::chain::{self, Link, SPARE_POINTS};
use crate::algorithm::{Description, TrailAlgorithm};
use crate::centreline::{Centreline, Sample};
use crate::emitter::Step;
use crate::settings::{Mapping, Range, Setting, Settings};

const MIN_DISTANCE: Setting = Setting::new(
    "classic.min_distance",
    Range::LENGTH,
    "auto",
    "How far the emitter moves before a point is laid. \
     Auto: fits 20 widths a second into the budget, and is more where the emitter is faster.",
)
.with_unit("units");

/// The top speed at a tape's default width.
const EXPECTED_WIDTHS_PER_SECOND: f64 = 20.0;
/// Keeps rounding from laying or dropping a point on the wrong frame.
const SLACK: f32 = 1e-4;

pub(crate) struct Classic {
    lifetime: f32,
    capacity: usize,
    min_distance: f32,
    /// The minimum time between points, which stands in for an artist who raises the distance.
    interval: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    odometer: f64,
    live: usize,
    /// Whether the newest point follows the emitter.
    attached: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Point {
    position: Vec3,
    age: f32,
    distance_behind: f32,
    joined: bool,
}

impl Link for Point {
    fn age(&self) -> f32 {
        self.age
    }

    fn joined(&self) -> bool {
        self.joined
    }
}

impl TrailAlgorithm for Classic {
    const DESCRIPTION: Description = Description::new(
        "classic",
        "Adds a point each time the emitter has moved a minimum distance, as most engines do.",
        Mapping::Stretch,
    )
    .with_settings(&[MIN_DISTANCE]);
    type State = State;
    type Point = Point;

    fn new(settings: &Settings) -> Self {
        let interval = settings.lifetime() / (settings.segments() - 1) as f64;
        let given = settings.number(&MIN_DISTANCE);
        Self {
            lifetime: settings.lifetime() as f32,
            capacity: settings.segments() + 1 + SPARE_POINTS,
            min_distance: given.unwrap_or(EXPECTED_WIDTHS_PER_SECOND * settings.width() * interval) as f32,
            interval: if given.is_some() { 0.0 } else { interval as f32 },
        }
    }

    fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    fn update(&self, state: &mut State, points: &mut [Point], step: &Step) {
        state.odometer += f64::from(step.distance);
        for point in &mut points[..state.live] {
            point.age += step.dt;
            point.distance_behind += step.distance;
        }
        self.drop_expired(state, points);
        state.attached &= step.drawing && state.live > 0;
        if step.drawing && step.to != step.from {
            if !state.attached {
                let first = Point {
                    position: step.from,
                    age: step.dt,
                    distance_behind: step.distance,
                    joined: false,
                };
                chain::push_front(points, &mut state.live, first);
            }
            let head = Point { position: step.to, joined: true, ..Point::default() };
            if !state.attached || state.live < 2 || self.head_has_come_far_enough(points) {
                chain::push_front(points, &mut state.live, head);
            } else {
                points[0] = head;
            }
            state.attached = true;
            // In a frame longer than the lifetime, even a new point is too old.
            self.drop_expired(state, points);
        }
    }

    fn translate(&self, state: &mut State, points: &mut [Point], offset: Vec3) {
        points[..state.live].iter_mut().for_each(|point| point.position += offset);
    }

    #[inline(always)]
    fn centreline(&self, state: &State, points: &[Point], line: &mut Centreline) {
        line.set_odometer(state.odometer);
        let inv_lifetime = self.lifetime.recip();
        line.extend_in_pieces(&points[..state.live], |point| {
            (Sample::new(point.position, point.age * inv_lifetime, point.distance_behind), point.joined)
        });
    }
}

impl Classic {
    fn drop_expired(&self, state: &mut State, points: &[Point]) {
        let is_alive = |point: &Point| point.age <= self.lifetime * (1.0 + SLACK);
        state.live = points[..state.live].iter().rposition(is_alive).map_or(0, |last| last + 1);
    }

    fn head_has_come_far_enough(&self, points: &[Point]) -> bool {
        points[0].position.distance(points[1].position) >= self.min_distance * (1.0 - SLACK)
            && chain::is_due(points, self.interval)
    }
}
