//! Trailbench's own trail: cuts that stay where they were laid, on a curve between the frames.
//!
//! The [`follower`] guesses the path between frames, with its corners. The [`pen`] cuts it where a
//! quad would [`sag`] too far, and sets each cut a little outside a bend, so that the quads straddle
//! the path. When the budget is spent, [`thinning`] gives up the cut that is missed least. A cut keeps
//! its true age and distance, so no mapping depends on where the cuts fall. The tail glides along
//! the curve, not the chord.

mod corrections;
mod cut;
mod follower;
mod outline;
mod parabola;
mod pen;
mod sag;
mod shelf;
mod smoothing;
mod thinning;

use std::ops;

use glam::Vec3;

use super::chain::SPARE_POINTS;
use crate::algorithm::{Description, Knob, TrailAlgorithm};
use crate::centreline::{Centreline, KeyPlaces};
use crate::emitter::Step;
use crate::output::Upload;
use crate::settings::{Builder, Facing, Mapping, Range, Settings, choice, settings};
use cut::Cut;
use follower::Follower;
use outline::Outline;
use pen::Pen;
use sag::Sag;

settings! {
    Params in Params, "steady.", [impl Builder<Steady>] => {
        /// How far inside a right angle the trail passes. 0 turns smoothing off.
        smoothing: f64 = 0.0, Range::Number(0.0, 100.0), "widths";
        /// The age after which a cut moves no more, even if the emitter is still near.
        smoothing_duration: f64 = 0.5, Range::Number(0.0, 60.0), "seconds";
        /// Steps shorter than this are damped, so that noise does not spin the ribbon. 0 follows them all.
        tremor: f64 = 0.025, Range::Number(0.0, 1.0), "widths";
        /// What a jump that the velocity does not explain does: carry the trail along, or get drawn.
        corrections: Corrections = Corrections::Carry;
        /// How much of its opacity the trail has lost at its tail, which then gets fewer cuts.
        /// Auto: as `colour_curve` has it, or else 1.
        fade: Option<f64> = None, Range::Number(0.0, 1.0);
    }
}

choice! {
    /// What a jump that the velocity does not explain does to a `steady` trail.
    Corrections {
        /// It carries the trail along.
        Carry,
        /// It gets drawn.
        Draw,
    }
}

/// In widths. A little over the distance within which the builder gives samples one joint.
const SAME_PLACE: f32 = 1.5e-3;
/// In widths. Nearer cuts would follow the noise of a slow emitter, and turn the ribbon with it.
const MIN_SPACING: f32 = 0.08;
/// Steps are this much longer than would just fill the budget, which leaves room for corners.
const HEADROOM: f32 = 1.1;
/// A straight run gets at least this fraction of the cuts that would fill the budget.
const MIN_PACE: f32 = 1.0 / 3.0;
/// In widths: or as many as keep each quad's change of width to this.
const MAX_TAPER: f32 = 0.04;
/// Even the very tail is taken to keep the rest of its opacity.
const MAX_FADE: f32 = 0.9;

/// The `steady` algorithm, which cuts the curve between the frames where that needs it. The cuts then stay put.
///
/// ```
/// use trailbench_algorithms::Steady;
///
/// let trails = Steady::builder().width(0.5).smoothing(0.25).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Steady {
    lifetime: f32,
    inv_lifetime: f32,
    /// The budget, less what the builder will need for the keys of curves.
    segments: usize,
    max_cuts: usize,
    /// Or a blade's length.
    width: f32,
    sag: Sag,
    /// The fraction of the recent load that is one step.
    step_per_load: f32,
    /// Cuts a second.
    min_cut_rate: f32,
    /// The opacity that a cut is taken to lose in a second.
    fading: f32,
    same_place: f32,
    inv_tremor_squared: f32,
    carries_corrections: bool,
    /// How much path to either side of a cut is averaged.
    smoothing_reach: f32,
    smoothing_duration: f32,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    corrections: corrections::Corrections,
    follower: Follower,
    pen: Pen,
    odometer: f64,
    time: f64,
    /// Where the pen's cuts and those of the draft end.
    end: u16,
    /// For a streamed trail: how many of the newest cuts smoothing has gone over, and the last change of older ones.
    smoothed: u16,
    revised: u16,
    revision: u32,
}

impl State {
    /// The number of the oldest cut that smoothing has gone over. It lasts while the cuts are moved.
    #[inline(always)]
    fn first_smoothed(&self) -> u32 {
        self.pen.shelf.moved.wrapping_add(self.end.into()).wrapping_sub(self.smoothed.into())
    }

    #[inline(always)]
    fn live(&self) -> ops::Range<usize> {
        self.pen.shelf.range().start..self.end.into()
    }
}

impl TrailAlgorithm for Steady {
    const DESCRIPTION: Description = Description::new(
        "steady",
        "Cuts where the curve between the frames needs them, which then stay put.",
        Mapping::Age,
    )
    .with_settings(Params::ALL)
    .with_knobs(&[Knob::new(Params::SMOOTHING, &["0.1", "0.5"])]);
    type State = State;
    type Point = Cut;

    fn new(settings: &Settings) -> Self {
        let params = Params::of(settings);
        let lifetime = settings.lifetime();
        let segments = settings.segments().saturating_sub(KeyPlaces::new(settings).count()).max(2);
        let [base, tip] = settings.blade();
        let blade = Some(f64::from(base.distance(tip))).filter(|length| *length > 0.0);
        let width = blade.filter(|_| settings.facing() == Facing::Blade).unwrap_or(settings.width());
        // The two partial quads at the ends span one step together.
        let steps = (segments - 1) as f32;
        let sag = Sag::new(settings, width as f32);
        // Smoothing bends a straight run afterwards, and the emitter's roll twists it.
        let may_twist = settings.facing().follows_orientation() && settings.facing() != Facing::Blade;
        let min_cuts = if params.smoothing > 0.0 || may_twist {
            steps
        } else {
            (sag.taper / MAX_TAPER).clamp(MIN_PACE * steps, steps)
        };
        let fade = MAX_FADE * params.fade.map_or_else(|| settings.fade(), |fade| fade as f32);
        Self {
            lifetime: lifetime as f32,
            inv_lifetime: (lifetime as f32).recip(),
            segments,
            width: width as f32,
            max_cuts: settings.segments() + 1 + SPARE_POINTS,
            sag,
            step_per_load: HEADROOM / steps,
            min_cut_rate: min_cuts / lifetime as f32,
            fading: fade / lifetime as f32,
            same_place: SAME_PLACE * width as f32,
            inv_tremor_squared: (params.tremor * width).powi(-2) as f32,
            carries_corrections: params.corrections == Corrections::Carry,
            smoothing_reach: (params.smoothing * width * smoothing::REACH_PER_CUT) as f32,
            smoothing_duration: params.smoothing_duration as f32,
        }
    }

    fn capacity(&self) -> usize {
        // A long trail gets more than that, so that its cuts are seldom moved.
        self.max_cuts + self.max_cuts.saturating_sub(64) / 8
    }

    #[inline(always)]
    fn update(&self, state: &mut State, cuts: &mut [Cut], step: &Step) {
        let first_smoothed = state.first_smoothed();
        let mut from = step.from;
        if self.carries_corrections {
            let carry = state.corrections.judge(step, self.width);
            if let Some(jump) = carry.belated {
                Self::carry_belatedly(state, cuts, jump);
            }
            if let Some(jump) = carry.now {
                self.translate(state, cuts, jump);
                state.pen.shelf.revised = u16::MAX;
                from += jump;
            }
        }
        let was_drawing = state.follower.is_drawing();
        let stride = state.follower.advance(self, step, from);
        state.odometer += f64::from(stride.length);
        state.time += f64::from(step.dt);

        let pen = &mut state.pen;
        pen.age(self, cuts, step.dt, stride.length, was_drawing);
        let laid = pen.shelf.range();
        let final_distance_behind =
            cuts.get(laid.end.saturating_sub(2).max(laid.start)).map_or(0.0, |cut| cut.distance_behind);
        if let Some(mut arc) = stride.settled {
            if let Some(onward) = stride.after_corner {
                pen.trace_to_corner(self, cuts, &std::mem::replace(&mut arc, onward));
            }
            pen.trace(self, cuts, &arc, !step.drawing);
        }
        state.end = pen.shelf.range().end as u16;
        if let Some(arc) = stride.draft {
            if !was_drawing {
                pen.begin(self, cuts, &arc);
            }
            state.end = pen.draft(self, cuts, &arc) as u16;
        }
        if self.smoothing_reach > 0.0 && (was_drawing || step.drawing) {
            let elapsed = state.pen.shelf.elapsed;
            state.smoothed =
                smoothing::smooth(self, &mut cuts[state.live()], elapsed, final_distance_behind) as u16;
            // After thinning it may go over cuts that a stream took for settled.
            if (state.first_smoothed().wrapping_sub(first_smoothed) as i32) < 0 {
                state.pen.shelf.revised = u16::MAX;
            }
        }
        // The end of a piece settles whether its last quad is a sliver.
        let revised = if was_drawing && !step.drawing { u16::MAX } else { state.pen.shelf.revised };
        if revised > 0 {
            state.pen.shelf.revised = 0;
            state.revised = revised;
            state.revision = state.revision.wrapping_add(1);
        }
    }

    fn translate(&self, state: &mut State, cuts: &mut [Cut], offset: Vec3) {
        cuts[state.live()].iter_mut().for_each(|cut| cut.position += offset);
        state.follower.translate(offset);
        state.pen.translate(offset);
    }

    #[inline(always)]
    fn centreline(&self, state: &State, cuts: &[Cut], line: &mut Centreline) {
        Outline::new(self, state, cuts).draw(line);
    }

    #[inline(always)]
    fn stream(&self, state: &State, cuts: &[Cut], upload: Upload<'_>) {
        Outline::new(self, state, cuts).stream(upload);
    }

    #[inline(always)]
    fn busy_points(&self, state: &State) -> [ops::Range<usize>; 2] {
        let ops::Range { start, end } = state.live();
        [start..start + 4, end.saturating_sub(4)..end.saturating_sub(4) + 5]
    }
}

impl Steady {
    /// How far the emitter must have gone for another cut.
    #[inline(always)]
    fn spacing(&self, is_at_rest: bool) -> f32 {
        if is_at_rest { self.same_place } else { MIN_SPACING * self.width }
    }

    /// Moves all that is older than the last frame. That frame is still a draft, and so follows.
    #[cold]
    fn carry_belatedly(state: &mut State, cuts: &mut [Cut], jump: Vec3) {
        let added = state.follower.move_start(jump);
        state.pen.translate(jump);
        state.odometer += f64::from(added);
        state.pen.lengthen(added);
        state.pen.shelf.revised = u16::MAX;
        cuts[state.pen.shelf.range()].iter_mut().for_each(|cut| cut.position += jump);
    }
}
