//! A point for each frame, as in the trails of Babylon.js, drei and PixiJS.
//!
//! It is as exact as the frames are, and its cost grows with the frame rate. With fewer segments
//! than a lifetime has frames, it leaves some frames out.

use std::ops::Range;

use glam::Vec3;

use super::laid_points::{LaidPoints, Overflow, Point, Rules};
use crate::algorithm::{Description, TrailAlgorithm};
use crate::centreline::{Centreline, Upload};
use crate::emitter::Step;
use crate::settings::{Builder, Mapping, Settings, settings};

settings! {
    Params in Params, "history.", [impl Builder<History>] => {
        /// What happens when a lifetime has more frames than the budget has segments.
        overflow: Overflow = Overflow::Coarsen;
    }
}

/// The parts of a divided frame add up to this much at least.
const WHOLE_FRAME: f32 = 1.0 - 1e-5;

/// The `history` algorithm, which keeps the emitter's position in each frame.
///
/// ```
/// use trailbench_algorithms::History;
///
/// let trails = History::builder().width(0.5).lifetime(0.5).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct History {
    rules: Rules,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    laid: LaidPoints,
    /// How much of a frame that comes in several steps has passed.
    into_frame: f32,
    /// Whether the newest point goes on with the emitter, since it is not to be left behind.
    is_attached: bool,
}

impl TrailAlgorithm for History {
    const DESCRIPTION: Description =
        Description::new("history", "Keeps the emitter's position in each frame.", Mapping::Age)
            .with_settings(Params::ALL)
            .with_segment_per_frame();
    type State = State;
    type Point = Point;

    fn new(settings: &Settings) -> Self {
        Self { rules: Rules::new(settings, Params::of(settings).overflow, 0) }
    }

    fn capacity(&self) -> usize {
        self.rules.capacity()
    }

    #[inline(always)]
    fn update(&self, State { laid, into_frame, is_attached }: &mut State, points: &mut [Point], step: &Step) {
        laid.age(&self.rules, points, step);
        if step.drawing {
            let begins_piece = step.begins_piece || laid.live() == 0;
            if begins_piece {
                laid.begin_piece(points, step);
            }
            laid.move_head(points, step, begins_piece || !*is_attached);
        }
        laid.drop_expired(&self.rules, points);
        *into_frame += step.frames;
        if *into_frame >= WHOLE_FRAME {
            *into_frame = 0.0;
        }
        *is_attached = step.drawing && (*into_frame > 0.0 || !laid.takes_turn());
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
        state.laid.stream(&self.rules, points, usize::from(state.is_attached), upload);
    }

    #[inline(always)]
    fn busy_points(&self, state: &State) -> [Range<usize>; 2] {
        state.laid.busy_points()
    }
}
