//! Trailbench's own trail: cuts that stay where they were laid, on a curve between the frames.
//!
//! The [`follower`] guesses the path between frames, with its corners. The [`pen`] cuts it evenly
//! in time, and sets each cut a little outside a bend, so that the quads straddle the path. A cut
//! keeps its true age and distance, so no mapping depends on where the cuts fall. The tail glides
//! along the curve, not the chord.

mod follower;
mod parabola;
mod pen;
mod smoothing;

use glam::{Vec3, Vec3A};

use super::chain::SPARE_POINTS;
use crate::algorithm::{Description, Knob, TrailAlgorithm};
use crate::centreline::{Centreline, Sample};
use crate::emitter::Step;
use crate::settings::{Mapping, Range, Setting, Settings};
use follower::Follower;
use parabola::Parabola;
use pen::{Cut, Pen};

const SMOOTHING: Setting = Setting::new(
    "steady.smoothing",
    Range::Number(0.0, 100.0),
    "0",
    "How far inside a right angle the trail passes. 0 turns smoothing off.",
)
.with_unit("widths");
const SMOOTHING_DURATION: Setting = Setting::new(
    "steady.smoothing_duration",
    Range::Number(0.0, 60.0),
    "0.5",
    "The age after which a cut moves no more, even if the emitter is still near.",
)
.with_unit("seconds");
const TREMOR: Setting = Setting::new(
    "steady.tremor",
    Range::Number(0.0, 1.0),
    "0.025",
    "Steps shorter than this are damped, so that noise does not spin the ribbon. 0 follows them all.",
)
.with_unit("widths");
const CORRECTIONS: Setting = Setting::new(
    "steady.corrections",
    Range::Choice(&["carry", "draw"]),
    "carry",
    "What a jump that the velocity does not explain does: carry the trail along, or get drawn.",
);

/// In widths. A little over the distance within which the builder gives samples one joint.
const SAME_PLACE: f32 = 1.5e-3;
/// Capacity for the cuts that corners lay ahead of their time.
const EARLY_CUTS: usize = 2;

pub(crate) struct Steady {
    lifetime: f32,
    inv_lifetime: f32,
    segments: usize,
    width: f32,
    /// The time between cuts.
    interval: f32,
    same_place: f32,
    inv_tremor_squared: f32,
    carries_corrections: bool,
    /// How much path to either side of a cut is averaged.
    smoothing_reach: f32,
    smoothing_duration: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    follower: Follower,
    pen: Pen,
    odometer: f64,
    /// The pen's cuts, and those of the draft.
    live: usize,
}

impl TrailAlgorithm for Steady {
    const DESCRIPTION: Description = Description::new(
        "steady",
        "Cuts that stay put on a curve between the frames, with their true age and distance.",
        Mapping::Age,
    )
    .with_settings(&[SMOOTHING, SMOOTHING_DURATION, TREMOR, CORRECTIONS])
    .with_knobs(&[Knob::new(SMOOTHING, &["0.1", "0.5"])]);
    type State = State;
    type Point = Cut;

    fn new(settings: &Settings) -> Self {
        let number = |setting: &Setting| settings.number(setting).unwrap_or_default();
        let lifetime = settings.lifetime();
        let segments = settings.segments();
        let width = settings.width();
        Self {
            lifetime: lifetime as f32,
            inv_lifetime: (lifetime as f32).recip(),
            segments,
            width: width as f32,
            // The two partial segments at the ends take two quads, but span one interval together.
            interval: (lifetime / (segments - 1) as f64) as f32,
            same_place: SAME_PLACE * width as f32,
            inv_tremor_squared: (number(&TREMOR) * width).powi(-2) as f32,
            carries_corrections: settings.choice(&CORRECTIONS) == Some("carry"),
            smoothing_reach: (number(&SMOOTHING) * width * smoothing::REACH_PER_CUT) as f32,
            smoothing_duration: number(&SMOOTHING_DURATION) as f32,
        }
    }

    fn capacity(&self) -> usize {
        self.segments + 1 + EARLY_CUTS + SPARE_POINTS
    }

    #[inline(always)]
    fn update(&self, state: &mut State, cuts: &mut [Cut], step: &Step) {
        let mut from = step.from;
        if let Some(jump) = state.follower.correction(step, self.width).filter(|_| self.carries_corrections) {
            self.translate(state, cuts, jump);
            from += jump;
        }
        let was_drawing = state.follower.is_drawing();
        let stride = state.follower.advance(self, step, from);
        state.odometer += f64::from(stride.length);

        let pen = &mut state.pen;
        pen.age(self, cuts, step.dt, stride.length, was_drawing);
        let final_distance_behind = cuts[pen.count.saturating_sub(2)].distance_behind;
        if let Some(mut arc) = stride.settled {
            pen.trace(self, cuts, arc);
            if let Some(onward) = stride.after_corner {
                pen.mark_corner(self, cuts, &arc);
                pen.trace(self, cuts, onward);
                arc = onward;
            }
            if !step.drawing {
                pen.finish(self, cuts, &arc);
            }
        }
        state.live = pen.count;
        if let Some(arc) = stride.draft {
            if !was_drawing {
                pen.begin(self, cuts, &arc);
            }
            state.live = pen.draft(self, cuts, &arc);
        }
        if self.smoothing_reach > 0.0 && (was_drawing || step.drawing) {
            smoothing::smooth(self, &mut cuts[..state.live], final_distance_behind);
        }
    }

    fn translate(&self, state: &mut State, cuts: &mut [Cut], offset: Vec3) {
        cuts[..state.live].iter_mut().for_each(|cut| cut.position += offset);
        state.follower.translate(offset);
        state.pen.translate(offset);
    }

    #[inline(always)]
    fn centreline(&self, state: &State, cuts: &[Cut], line: &mut Centreline) {
        line.set_odometer(state.odometer);
        let cuts = &cuts[..state.live];
        let pieces = 1 + cuts.iter().skip(1).filter(|cut| !cut.joined).count();
        // Over budget, it is the oldest cuts within a piece that go, so that no end jumps.
        let mut inner_cuts = self.segments.saturating_sub(pieces);
        let mut length = 0.0;
        let mut rest = cuts;
        while !rest.is_empty() {
            let start = if pieces == 1 { 0 } else { rest.iter().rposition(|cut| !cut.joined).unwrap_or(0) };
            let piece = &rest[start..];
            rest = &rest[..start];
            let Some((tail, newer)) = self.tail_of(piece) else { continue };
            let drawn = &newer[newer.len().saturating_sub(1 + inner_cuts)..];
            inner_cuts -= drawn.len() - 1;
            // From the piece's own head, since after a long gap `distance_behind` is too large to add to.
            let head = drawn[drawn.len() - 1].distance_behind;
            let mut from_head = drawn.iter().rev();
            line.extend_at(drawn.len(), |_| {
                from_head.next().map(|cut| (self.sample(cut), length + (cut.distance_behind - head)))
            });
            length += tail.behind - head;
            line.push_at(tail, length);
            line.end_piece();
        }
    }
}

impl Steady {
    #[inline(always)]
    fn sample(&self, cut: &Cut) -> Sample {
        Sample::new(cut.position + cut.rounding, cut.age * self.inv_lifetime, cut.distance_behind)
    }

    /// Where a piece ends, and its cuts from there to its head; `None` if nothing of it is left.
    #[inline(always)]
    fn tail_of<'a>(&self, piece: &'a [Cut]) -> Option<(Sample, &'a [Cut])> {
        let alive = piece.iter().position(|cut| cut.age < self.lifetime)?;
        let mut tail = self.sample(&piece[alive]);
        let mut newer = &piece[alive + 1..];
        if let [.., expired, next] = &piece[..=alive] {
            let [from, to] =
                [expired, next].map(|cut| (cut.position + cut.rounding).extend(cut.distance_behind));
            let arc =
                Parabola { bow: next.bow.into(), ..Parabola::straight(from, to, [expired.age, next.age]) };
            let place = arc.at(arc.t_at(self.lifetime));
            tail.position = place.truncate();
            tail.behind = place.w;
            // Right beside the next cut, the tail stands in for it.
            if Vec3A::from_vec4(place - to).length_squared() >= self.same_place * self.same_place {
                tail.age = 1.0;
                newer = &piece[alive..];
            }
        }
        (!newer.is_empty()).then_some((tail, newer))
    }
}
