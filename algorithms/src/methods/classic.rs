//! The trail of Unity's TrailRenderer, and so one that a team would otherwise keep.
//!
//! A point is laid each time the emitter has moved a minimum distance, and nothing is smoothed.
//! When a point is older than the lifetime it is dropped, so that the tail jumps, or it slides.

use std::ops;

use glam::Vec3;

use super::chain::Tail;
use super::laid_points::{LaidPoints, Overflow, Point, Rules, SLACK};
use crate::algorithm::{Description, Knob, TrailAlgorithm, Variant};
use crate::centreline::{Centreline, Upload};
use crate::emitter::Step;
use crate::settings::{Builder, Mapping, Range, Settings, settings};

settings! {
    Params in Params, "classic.", [impl Builder<Classic>] => {
        /// How far the emitter moves before a point is laid.
        /// Auto: fits 20 widths a second into the budget, and is more where the emitter is faster.
        min_distance: Option<f64> = None, Range::LENGTH, "units";
        /// What an expired point does: it vanishes at once, or slides to the next, as in Godot's Trail3D and OGRE.
        tail: Tail = Tail::Drop;
        /// What happens when a `min_distance` that you give lays more points than the budget has.
        overflow: Overflow = Overflow::Coarsen;
    }
}

/// The top speed at a tape's default width.
const EXPECTED_WIDTHS_PER_SECOND: f64 = 20.0;
/// The most that a point is laid early, as a fraction of the spacing, because the last one was late.
const MAX_LATENESS: f32 = 0.5;

/// The `classic` algorithm, which adds a point each time the emitter has moved a minimum distance.
///
/// ```
/// use trailbench_algorithms::{Classic, Tail};
///
/// let trails = Classic::builder().width(0.5).min_distance(0.2).tail(Tail::Slide).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Classic {
    rules: Rules,
    min_distance: f32,
    /// The minimum time between points, which stands in for an artist who raises the distance.
    /// There is none where the distance is given.
    interval: Option<f32>,
    slides: bool,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    laid: LaidPoints,
    /// How late the last point was laid, as a fraction of the spacing. Points fall on frames, so
    /// without this a spacing of just over one frame would become two, and waste half the budget.
    lateness: f32,
    /// Whether the newest point follows the emitter.
    attached: bool,
}

impl TrailAlgorithm for Classic {
    const DESCRIPTION: Description = Description::new(
        "classic",
        "Adds a point each time the emitter has moved a minimum distance, as Unity's TrailRenderer does.",
        Mapping::Stretch,
    )
    .with_settings(Params::ALL)
    .with_variants(&[Variant::new("slide", &[(Params::TAIL.key, Tail::Slide.name())])])
    .with_knobs(&[Knob::new(Params::TAIL, &[Tail::Slide.name()])]);
    type State = State;
    type Point = Point;

    fn new(settings: &Settings) -> Self {
        let Params { min_distance: given, tail, overflow } = Params::of(settings);
        let slides = tail == Tail::Slide;
        // A sliding tail takes one quad.
        let interval = settings.lifetime() / (settings.segments() - usize::from(slides)) as f64;
        Self {
            rules: Rules::new(settings, overflow, slides.into()),
            min_distance: given.unwrap_or(EXPECTED_WIDTHS_PER_SECOND * settings.width() * interval) as f32,
            interval: given.is_none().then_some(interval as f32),
            slides,
        }
    }

    fn capacity(&self) -> usize {
        self.rules.capacity()
    }

    #[inline(always)]
    fn update(&self, state: &mut State, points: &mut [Point], step: &Step) {
        state.laid.age(&self.rules, points, step);
        self.expire(&mut state.laid, points);
        state.attached &= step.drawing && state.laid.live() > 0;
        if step.drawing && step.to != step.from {
            if !state.attached {
                state.laid.begin_piece(points, step);
                state.lateness = 0.0;
            }
            let keeps_old = !state.attached || state.laid.live() < 2 || self.is_due(state, points);
            state.laid.move_head(points, step, keeps_old);
            state.attached = true;
            // In a frame longer than the lifetime, even a new point is too old.
            self.expire(&mut state.laid, points);
        }
    }

    fn keeps_to_path(&self) -> bool {
        true
    }

    fn translate(&self, _: &mut State, points: &mut [Point], offset: Vec3) {
        LaidPoints::translate(points, offset);
    }

    #[inline(always)]
    fn centreline(&self, state: &State, points: &[Point], line: &mut Centreline) {
        state.laid.centreline(&self.rules, points, line);
    }

    #[inline(always)]
    fn stream(&self, state: &State, points: &[Point], upload: Upload<'_>) {
        state.laid.stream(&self.rules, points, usize::from(state.attached), upload);
    }

    #[inline(always)]
    fn busy_points(&self, state: &State) -> [ops::Range<usize>; 2] {
        state.laid.busy_points()
    }
}

impl Classic {
    #[inline(always)]
    fn expire(&self, laid: &mut LaidPoints, points: &mut [Point]) {
        if self.slides {
            laid.slide_tail(&self.rules, points);
        } else {
            laid.drop_expired(&self.rules, points);
        }
    }

    /// Whether the head has come far enough to be left behind.
    #[inline(always)]
    fn is_due(&self, state: &mut State, points: &[Point]) -> bool {
        let [head, last] = [0, 1].map(|index| &points[state.laid.place(index)]);
        let by_distance = head.position.distance(last.position) / self.min_distance;
        let Some(interval) = self.interval else {
            return by_distance >= 1.0 - SLACK && state.laid.takes_turn();
        };
        let progress = by_distance.min((last.age - head.age) / interval) + state.lateness;
        let is_due = progress >= 1.0 - SLACK;
        let lateness = (progress - 1.0).clamp(0.0, MAX_LATENESS);
        state.lateness = std::hint::select_unpredictable(is_due, lateness, state.lateness);
        is_due
    }
}
