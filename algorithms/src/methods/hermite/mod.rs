//! The spline of CCP's article "Re-inventing the trails", on EVE Online.
//!
//! A few control points with tangents are stored as offsets from the emitter, and advanced by its
//! smooth motion alone. So the trail jumps with a server's correction instead of kinking. Motion
//! that turns faster than control points are laid is rounded off, or overshot.

mod sliding;

use glam::{Vec3, Vec4};

use super::chain::{self, Link, SPARE_POINTS};
use crate::algorithm::{Description, Knob, TrailAlgorithm, Variant};
use crate::centreline::{Centreline, Changes, Cubic, Knot, Sample, Upload};
use crate::emitter::Step;
use crate::settings::{Builder, Mapping, Range, Settings, choice, settings};

settings! {
    Params in Params, "hermite.", [impl Builder<Hermite>] => {
        /// How many points hold the spline, the head included. Auto: one for every four segments, plus two; five if they slide.
        control_points: Option<u32> = None, Range::Whole(3, 1026);
        /// Control points stay where they were laid, which is ours, or slide along the path at fixed ages, as in CCP's source.
        points: ControlPoints = ControlPoints::Laid;
        /// What the offsets fall back by: the emitter's step without a correction, or as in the article its velocity.
        advance: Advance = Advance::Step;
    }
}

choice! {
    /// What a spline's offsets fall back by in each frame.
    Advance {
        /// The emitter's step, without any jump that the game calls a correction.
        Step,
        /// The velocity that the game gives. Any jump then carries the trail along, and a wrong velocity bends it.
        Velocity,
    }
}

choice! {
    /// How a spline's control points move.
    ControlPoints {
        /// They stay where they were laid.
        Laid,
        /// They slide along the path at fixed ages.
        Sliding,
    }
}

/// A sample this near to an end, in intervals, would only add a sliver.
const SLIVER: f32 = 1e-3;

/// The `hermite` algorithm: a cubic spline through a few offsets from the emitter.
///
/// ```
/// use trailbench_algorithms::Hermite;
///
/// let trails = Hermite::builder().width(0.5).control_points(10).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Hermite {
    lifetime: f32,
    /// How many points are laid, and the minimum time between them.
    laid_points: usize,
    interval: f32,
    /// How many control points are read from those. With none, they are the control points.
    sliding_points: usize,
    /// The time between the samples that become vertices.
    sample_interval: f32,
    sample_rate: f32,
    trusts_velocity: bool,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    odometer: f64,
    time: f64,
    /// These two count the points that were laid, and the times that they all moved.
    added: u32,
    revision: u32,
    /// The laid points, and then any that slide.
    live: u32,
    first_control: u32,
    emitter: Vec3,
    last_dt: f32,
    /// The age of the youngest sample. Samples age with the trail, so they do not slide along it.
    sample_phase: f32,
    slides: bool,
}

impl State {
    #[inline(always)]
    fn controls(&self) -> std::ops::Range<usize> {
        self.first_control as usize..self.live as usize
    }
}

/// What a trail stores many of.
#[derive(Clone, Copy, Default)]
pub struct ControlPoint {
    /// The offset from the emitter, and in `w` how far the emitter has travelled since.
    offset: [f32; 4],
    /// How `offset` changes with age along the curve.
    tangent: [f32; 4],
    age: f32,
    joined: bool,
}

impl Link for ControlPoint {
    fn age(&self) -> f32 {
        self.age
    }

    fn joined(&self) -> bool {
        self.joined
    }
}

impl TrailAlgorithm for Hermite {
    const DESCRIPTION: Description = Description::new(
        "hermite",
        "A cubic spline through a few control points, kept as offsets from the emitter.",
        Mapping::Age,
    )
    .with_settings(Params::ALL)
    .with_curves()
    .with_variants(&[Variant::new("velocity", &[(Params::ADVANCE.key, Advance::Velocity.name())])])
    .with_knobs(&[Knob::new(Params::CONTROL_POINTS, &["18", "34", "10", "66", "6"])]);
    type State = State;
    type Point = ControlPoint;

    fn new(settings: &Settings) -> Self {
        let lifetime = settings.lifetime() as f32;
        let segments = settings.segments();
        let params = Params::of(settings);
        let given = params.control_points.map(|count| count as usize);
        let ((laid_points, interval), sliding_points) = if params.points == ControlPoints::Sliding {
            (sliding::history(lifetime), given.unwrap_or(sliding::CONTROL_POINTS))
        } else {
            let count = given.unwrap_or(segments.div_ceil(4) + 2);
            // One point is the head, and one waits beyond the tail.
            ((count, lifetime / (count - 2) as f32), 0)
        };
        Self {
            lifetime,
            laid_points,
            interval,
            sliding_points,
            sample_interval: lifetime / (segments - 1) as f32,
            sample_rate: (segments - 1) as f32 / lifetime,
            trusts_velocity: params.advance == Advance::Velocity,
        }
    }

    fn capacity(&self) -> usize {
        self.laid_points + SPARE_POINTS + self.sliding_capacity()
    }

    #[inline(always)]
    fn update(&self, state: &mut State, points: &mut [ControlPoint], step: &Step) {
        // Points of one kind mean nothing to the other.
        let starts_afresh = state.slides != (self.sliding_points > 0);
        if starts_afresh {
            *state = State { slides: !state.slides, live: 0, first_control: 0, ..*state };
        }
        let velocity = if self.trusts_velocity { step.given_velocity } else { step.velocity };
        let speed = velocity.length();
        let motion = if self.trusts_velocity && step.drawing { velocity * step.dt } else { step.motion };
        let falls_back = (-motion).extend(speed * step.dt);
        let mut laid = if self.sliding_points > 0 { state.first_control } else { state.live } as usize;
        for point in &mut points[..laid] {
            point.offset = (Vec4::from(point.offset) + falls_back).into();
            point.age += step.dt;
        }
        let capacity = points.len() - self.sliding_capacity();
        laid = laid.min(capacity);
        if step.drawing {
            let points = &mut points[..capacity];
            // Steps that come in ticks are far faster than the motion. At over three times its chord a cubic loops.
            let last = points.get(1).filter(|_| !self.trusts_velocity && !step.begins_piece && laid > 1);
            let limit = last.map_or(f32::MAX, |last| 3.0 * last.offset[3] / last.age);
            let tangent = (-velocity).extend(speed) * (limit / speed).min(1.0);
            let head = ControlPoint { offset: [0.0; 4], tangent: tangent.into(), age: 0.0, joined: true };
            if step.begins_piece || starts_afresh {
                let first = ControlPoint { offset: falls_back.into(), age: step.dt, joined: false, ..head };
                chain::push_front(points, &mut laid, first);
                chain::push_front(points, &mut laid, head);
                state.added = state.added.wrapping_add(2);
            } else if chain::is_due(points, self.interval) {
                // The old head lies between two frames, whose velocities together give its tangent.
                let weight = state.last_dt / (state.last_dt + step.dt);
                points[0].tangent = Vec4::from(points[0].tangent).lerp(tangent, weight).into();
                chain::push_front(points, &mut laid, head);
                state.added = state.added.wrapping_add(1);
            } else {
                points[0] = head;
            }
        }
        chain::expire(points, &mut laid, self.lifetime);
        state.live = laid as u32;
        if self.sliding_points > 0 {
            let (history, rest) = points.split_at_mut(laid);
            let spacing = self.lifetime / (self.sliding_points - 1) as f32;
            state.first_control = state.live;
            state.live +=
                sliding::read(history, spacing, self.lifetime, &mut rest[..self.sliding_capacity()]) as u32;
        }
        state.odometer += f64::from(falls_back.w);
        state.time += f64::from(step.dt);
        let is_moved = starts_afresh || state.slides || motion != step.to - step.from;
        state.revision = state.revision.wrapping_add(is_moved.into());
        state.emitter = step.to;
        state.last_dt = step.dt;
        state.sample_phase += step.dt;
        // Subtracting gives the same as the remainder, which is a library call.
        if state.sample_phase >= 2.0 * self.sample_interval {
            state.sample_phase %= self.sample_interval;
        }
        state.sample_phase -=
            if state.sample_phase >= self.sample_interval { self.sample_interval } else { 0.0 };
    }

    fn keeps_to_path(&self) -> bool {
        true
    }

    fn translate(&self, state: &mut State, _: &mut [ControlPoint], offset: Vec3) {
        state.emitter += offset;
    }

    #[inline(always)]
    fn centreline(&self, state: &State, points: &[ControlPoint], line: &mut Centreline) {
        line.set_odometer(state.odometer);
        let inv_lifetime = self.lifetime.recip();

        let sample_age = |index: i32| state.sample_phase + index as f32 * self.sample_interval;
        let sliver = SLIVER * self.sample_interval;
        for Piece { points: piece, end, first_sample: mut index } in self.pieces(state, points) {
            let ControlPoint { offset: [x, y, z, distance_behind], age, .. } = piece[0];
            line.push(Sample::new(state.emitter + Vec3::new(x, y, z), age * inv_lifetime, distance_behind));
            for pair in piece.windows(2) {
                let span = Span::new(&pair[0], &pair[1], state.emitter, inv_lifetime);
                let past = self.samples_before(state, pair[1].age.min(end - sliver)).max(index);
                let first = span.t_at(sample_age(index));
                let step = self.sample_interval * span.inv_duration;
                line.extend_along(&span.cubic, first, step, (past - index) as usize);
                index = past;
                if pair[1].age >= end {
                    line.push(span.at(end));
                    break;
                }
            }
            line.end_piece();
        }
    }

    #[inline(always)]
    fn stream(&self, state: &State, points: &[ControlPoint], upload: Upload<'_>) {
        let (points, inv_lifetime) = (&points[state.controls()], self.lifetime.recip());
        let knot = |(index, point): (usize, &ControlPoint)| {
            let older = points.get(index + 1).filter(|_| point.joined);
            let (offset, duration) =
                (Vec4::from(point.offset), older.map_or(0.0, |older| older.age - point.age));
            // A knot's bends go by time, which runs against age. Its travel runs against `behind` too.
            let bends = older.map_or([Vec4::ZERO; 2], |older| {
                let bend = |end: &ControlPoint| {
                    Vec4::from(older.offset) - offset - Vec4::from(end.tangent) * duration
                };
                [older, point].map(|end| bend(end) * Vec4::ONE.with_w(-1.0))
            });
            let sample = Sample::new(state.emitter + offset.truncate(), point.age * inv_lifetime, offset.w);
            let cuts = (point.age - state.sample_phase) * self.sample_rate;
            let (quads, phase) = (duration * self.sample_rate, (cuts as i32 as f32 + 1.0 - cuts).fract());
            (
                f64::from(state.added) - index as f64,
                Knot { bends, quads, phase, ..Knot::new(sample, older.is_some()) },
            )
        };
        let (clock, end) =
            (state.time * f64::from(inv_lifetime), points.last().map(|last| last.age * inv_lifetime));
        let changes =
            Changes { unsettled: 1, revision: state.revision, clock, odometer: state.odometer, end };
        upload.send(&changes, points.iter().enumerate().map(knot));
    }

    fn stored_positions(&self, state: &State, points: &[ControlPoint]) -> Option<Vec<Vec3>> {
        Some(
            points[state.controls()]
                .iter()
                .map(|point| state.emitter + Vec3::from_slice(&point.offset))
                .collect(),
        )
    }
}

/// An unbroken stretch of the spline.
struct Piece<'a> {
    points: &'a [ControlPoint],
    /// The age at which it ends.
    end: f32,
    /// The number of the first sample after its head.
    first_sample: i32,
}

impl Hermite {
    /// A break adds two ends to the sliding points too.
    #[inline(always)]
    fn sliding_capacity(&self) -> usize {
        if self.sliding_points > 0 { self.sliding_points + SPARE_POINTS } else { 0 }
    }

    /// How many samples are younger than this.
    #[inline(always)]
    fn samples_before(&self, state: &State, age: f32) -> i32 {
        ((age - state.sample_phase) * self.sample_rate + 1.0) as i32
    }

    #[inline(always)]
    fn pieces<'a>(&self, state: &State, points: &'a [ControlPoint]) -> impl Iterator<Item = Piece<'a>> {
        points[state.controls()].chunk_by(|newer, _| newer.joined).enumerate().map(|(number, points)| {
            let after_head = self.samples_before(state, points[0].age + SLIVER * self.sample_interval);
            // A break splits one quad in two; giving up a sample keeps the tail within budget.
            let given_up = i32::from(number > 0);
            Piece {
                points,
                end: points[points.len() - 1].age.min(self.lifetime),
                first_sample: after_head + given_up,
            }
        })
    }
}

/// The four basis functions of a cubic Hermite spline, each as its coefficients of 1, t, t² and t³.
const fn hermite_basis_functions() -> [[f32; 4]; 4] {
    let h00 = [1.0, 0.0, -3.0, 2.0]; // 2t³ − 3t² + 1 weighs the first position.
    let h10 = [0.0, 1.0, -2.0, 1.0]; // t³ − 2t² + t weighs the first tangent.
    let h01 = [0.0, 0.0, 3.0, -2.0]; // −2t³ + 3t² weighs the second position.
    let h11 = [0.0, 0.0, -1.0, 1.0]; // t³ − t² weighs the second tangent.
    [h00, h10, h01, h11]
}

/// The cubic Hermite curve between two control points, as polynomials in `t`, which runs from 0 to 1.
struct Span {
    start_age: f32,
    inv_duration: f32,
    cubic: Cubic,
}

impl Span {
    #[inline(always)]
    fn new(newer: &ControlPoint, older: &ControlPoint, emitter: Vec3, inv_lifetime: f32) -> Self {
        let duration = older.age - newer.age;
        let start = Vec4::from(newer.offset);
        let chord = Vec4::from(older.offset) - start;
        let leaving = Vec4::from(newer.tangent) * duration;
        let arriving = Vec4::from(older.tangent) * duration;
        // The two positions' weights sum to 1, so the curve is start + h01·chord + h10·leaving + h11·arriving.
        let [_, h10, h01, h11] = hermite_basis_functions();
        let square = h01[2] * chord + h10[2] * leaving + h11[2] * arriving;
        let cube = h10[3] * leaving + h11[3] * arriving + h01[3] * chord;
        let first = (start + emitter.extend(0.0)).with_w(newer.age * inv_lifetime);
        Self {
            start_age: newer.age,
            inv_duration: duration.max(f32::MIN_POSITIVE).recip(),
            cubic: Cubic::new(
                [first, leaving.with_w(duration * inv_lifetime), square.with_w(0.0), cube.with_w(0.0)],
                [start.w, leaving.w, square.w, cube.w],
            ),
        }
    }

    #[inline(always)]
    fn t_at(&self, age: f32) -> f32 {
        (age - self.start_age) * self.inv_duration
    }

    #[inline(always)]
    fn at(&self, age: f32) -> Sample {
        self.cubic.at(self.t_at(age))
    }
}

#[cfg(test)]
mod tests {
    use super::hermite_basis_functions;

    #[test]
    fn each_basis_function_sets_one_end_value_or_end_slope_and_no_other() {
        let at_the_ends = |[a, b, c, d]: [f32; 4]| [a, b, a + b + c + d, b + 2.0 * c + 3.0 * d];
        assert_eq!(hermite_basis_functions().map(at_the_ends), glam::Mat4::IDENTITY.to_cols_array_2d());
    }
}
