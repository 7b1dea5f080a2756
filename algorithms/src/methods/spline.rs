//! A cubic through one sample a frame, as in Unreal's Niagara ribbons and most weapon trails.
//!
//! A span between two samples is laid once the next sample gives its second tangent. Until then it is only a draft.
//! With the budget spent, the point that is missed least goes, so the trail keeps its whole lifetime.

use glam::Vec3;

use super::chain::{SPARE_POINTS, push_front};
use crate::algorithm::{Description, Knob, TrailAlgorithm};
use crate::centreline::{Centreline, Changes, Knot, Sample, Upload};
use crate::emitter::Step;
use crate::settings::{Builder, Mapping, Range, Settings, choice, settings};

const MAX_PIECES: u32 = 16;
/// In widths: the most that a piece lies off its cubic, where their number is not given.
const MAX_SAGITTA: f32 = 0.01;
/// A texture that slips along the trail shows this much, beside an outline that moves as far.
const SLIP: f32 = 0.25;
/// However faded a point is, its loss counts by at least one less this.
const MAX_FADE: f32 = 0.97;

settings! {
    Params in Params, "spline.", [impl Builder<Spline>] => {
        /// How the curve passes through a sample.
        tangents: Tangents = Tangents::Centripetal;
        /// How many quads a span between two samples gets. Auto: as many as its bend needs.
        pieces: Option<u32> = None, Range::Whole(1, MAX_PIECES);
    }
}

choice! {
    /// How a `spline` trail passes through a sample.
    Tangents {
        /// Catmull-Rom's own, as in most weapon trails. It overshoots where the speed changes sharply.
        Uniform,
        /// Catmull-Rom with knots at the roots of the distances, which never loops.
        Centripetal,
        /// Half-way between the two chords' directions, as in Niagara.
        Bisector,
    }
}

/// The `spline` algorithm, which lays a cubic through one sample a frame.
///
/// ```
/// use trailbench_algorithms::{Spline, Tangents};
///
/// let trails = Spline::builder().width(0.5).tangents(Tangents::Bisector).pieces(4).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Spline {
    params: Params,
    segments: usize,
    lifetime: f64,
    inv_lifetime: f64,
    width: f32,
    /// The opacity that a point loses in a second.
    fading: f32,
}

/// A sample, or a point of the cubic between two.
#[derive(Clone, Copy, Default)]
pub struct Point {
    position: Vec3,
    /// The square of how far the trail would move without it. It is infinite at the end of a piece.
    error: f32,
    time: f64,
    odometer: f64,
    /// Whether the trail runs on from it to the next older point.
    joined: bool,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    /// The newest sample. The draft runs to it from the newest point.
    head: Point,
    /// How the draft's first tangent differs from its chord.
    bend: Vec3,
    live: usize,
    /// How many quads the draft has.
    drafted: usize,
}

/// A cubic Hermite span.
struct Span {
    ends: [Point; 2],
    /// How much each tangent differs from the chord.
    bends: [Vec3; 2],
}

impl Point {
    #[inline(always)]
    fn lerp(&self, newer: &Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(newer.position, t),
            error: f32::INFINITY,
            time: self.time + (newer.time - self.time) * f64::from(t),
            odometer: self.odometer + (newer.odometer - self.odometer) * f64::from(t),
            joined: true,
        }
    }
}

impl Span {
    #[inline(always)]
    fn at(&self, t: f32) -> Point {
        let mut point = self.ends[0].lerp(&self.ends[1], t);
        point.position += (self.bends[0] * (1.0 - t) - self.bends[1] * t) * (t * (1.0 - t));
        point
    }
}

impl TrailAlgorithm for Spline {
    const DESCRIPTION: Description = Description::new(
        "spline",
        "Lays a cubic through one sample a frame, as Unreal's Niagara does.",
        Mapping::Age,
    )
    .with_segment_per_frame()
    .with_settings(Params::ALL)
    .with_knobs(&[
        Knob::new(Params::TANGENTS, &[Tangents::Uniform.name(), Tangents::Bisector.name()]),
        Knob::new(Params::PIECES, &["2", "4"]),
    ]);
    type State = State;
    type Point = Point;

    fn new(settings: &Settings) -> Self {
        Self {
            params: Params::of(settings),
            segments: settings.segments(),
            lifetime: settings.lifetime(),
            inv_lifetime: settings.lifetime().recip(),
            width: settings.width() as f32,
            fading: MAX_FADE * settings.fade() / settings.lifetime() as f32,
        }
    }

    fn capacity(&self) -> usize {
        self.segments + 2 + SPARE_POINTS
    }

    #[inline(always)]
    fn update(&self, state: &mut State, points: &mut [Point], step: &Step) {
        let runs_on = step.drawing && !step.begins_piece && state.drafted > 0;
        let chords = [state.head.position - points[0].position, step.to - step.from];
        let [arriving, leaving] = if runs_on { self.bends(chords) } else { [Vec3::ZERO; 2] };
        if state.drafted > 0 {
            let span = Span { ends: [points[0], state.head], bends: [state.bend, arriving] };
            let pieces = self.pieces(chords[0], span.bends);
            (1..pieces).for_each(|piece| self.lay(state, points, span.at(piece as f32 / pieces as f32)));
            self.lay(state, points, state.head);
        }
        if step.drawing && !runs_on {
            self.lay(state, points, Point { position: step.from, joined: false, ..state.head });
        }
        state.head = Point {
            position: step.to,
            error: f32::INFINITY,
            time: state.head.time + f64::from(step.dt),
            odometer: state.head.odometer + f64::from(step.distance),
            joined: true,
        };
        state.bend = leaving;
        state.drafted = if step.drawing {
            self.pieces(chords[1], [leaving, Vec3::ZERO]).min(self.segments / 2)
        } else {
            0
        };

        // One expired point stays, for the tail to slide from.
        let expired = state.head.time - self.lifetime;
        while let [newer @ .., last] = &points[..state.live] {
            let next = newer.last().or((state.drafted > 0).then_some(&state.head));
            if last.time > expired || next.is_some_and(|next| next.joined && next.time > expired) {
                break;
            }
            state.live -= 1;
        }
        let quads = points[..state.live.saturating_sub(1)].iter().filter(|point| point.joined).count();
        (self.segments..quads + state.drafted).for_each(|_| self.thin(state, points));
    }

    fn keeps_to_path(&self) -> bool {
        true
    }

    fn translate(&self, state: &mut State, points: &mut [Point], offset: Vec3) {
        points.iter_mut().chain([&mut state.head]).for_each(|point| point.position += offset);
    }

    #[inline(always)]
    fn centreline(&self, state: &State, points: &[Point], line: &mut Centreline) {
        line.set_odometer(state.head.odometer);
        let (draft, laid) = (self.draft(state, points), &points[..state.live]);
        line.extend_in_pieces(draft.map(|point| (self.sample(state, &point), true)));
        // The tail slides from the one point that has expired.
        let expired = state.head.time - self.lifetime;
        let alive = laid.len() - laid.iter().rev().take_while(|point| point.time < expired).count();
        line.extend_in_pieces(laid[..alive].iter().map(|point| (self.sample(state, point), point.joined)));
        if let (Some(newer), Some(older)) = (line.last(), laid.get(alive))
            && newer.age < 1.0
        {
            let older = self.sample(state, older);
            line.push(Sample {
                age: 1.0,
                ..newer.lerp(older, (1.0 - newer.age) / (older.age - newer.age).max(f32::MIN_POSITIVE))
            });
        }
    }

    #[inline(always)]
    fn stream(&self, state: &State, points: &[Point], upload: Upload<'_>) {
        let Point { time, odometer, .. } = state.head;
        let changes =
            Changes { unsettled: state.drafted, clock: time / self.lifetime, odometer, ..Changes::default() };
        let all = self.draft(state, points).chain(points[..state.live].iter().copied());
        upload.send(
            &changes,
            all.map(|point| (point.time, Knot::new(self.sample(state, &point), point.joined))),
        );
    }
}

impl Spline {
    #[inline(always)]
    fn sample(&self, State { head, .. }: &State, point: &Point) -> Sample {
        let age = ((head.time - point.time) * self.inv_lifetime) as f32;
        Sample::new(point.position, age, (head.odometer - point.odometer) as f32)
    }

    /// The draft's points, from the head on.
    #[inline(always)]
    fn draft(&self, state: &State, points: &[Point]) -> impl Iterator<Item = Point> {
        let (span, count) =
            (Span { ends: [points[0], state.head], bends: [state.bend, Vec3::ZERO] }, state.drafted as u16);
        (1..=count).rev().map(move |piece| span.at(f32::from(piece) / f32::from(count)))
    }

    /// How the tangents at a sample differ from the chord before it, and from the chord after it.
    #[inline(always)]
    fn bends(&self, chords @ [before, after]: [Vec3; 2]) -> [Vec3; 2] {
        let lengths = chords.map(Vec3::length);
        let roots = lengths.map(|length| length.sqrt().max(f32::EPSILON));
        [(0, before, after), (1, after, before)].map(|(own, chord, other)| match self.params.tangents {
            Tangents::Uniform => 0.5 * (other - chord),
            Tangents::Bisector => 0.5 * (other.normalize_or_zero() * lengths[own] - chord),
            Tangents::Centripetal => {
                (other * (roots[own] / roots[1 - own]) - chord) * (roots[own] / (roots[0] + roots[1]))
            }
        })
    }

    #[inline(always)]
    fn pieces(&self, chord: Vec3, bends: [Vec3; 2]) -> usize {
        let by_bend = || {
            let along = chord.normalize_or_zero();
            let turn: f32 = bends.iter().map(|bend| bend.reject_from_normalized(along).length()).sum();
            ((turn / (8.0 * MAX_SAGITTA * self.width)).sqrt() as u32).min(MAX_PIECES - 1) + 1
        };
        self.params.pieces.unwrap_or_else(by_bend) as usize
    }

    #[inline(always)]
    fn lay(&self, state: &mut State, points: &mut [Point], point: Point) {
        if state.live == points.len() {
            self.thin(state, points);
        }
        push_front(points, &mut state.live, Point { error: f32::INFINITY, ..point });
        [1, 2].into_iter().for_each(|index| self.weigh(&mut points[..state.live], index));
    }

    /// Gives up the point whose loss shows least, or the oldest if all are ends of pieces.
    fn thin(&self, state: &mut State, points: &mut [Point]) {
        let mut least = (f32::INFINITY, state.live - 1);
        for (index, point) in points[..state.live - 1].iter().enumerate() {
            let opacity = 1.0 - self.fading * (state.head.time - point.time) as f32;
            let shown = point.error * opacity * opacity;
            if shown < least.0 {
                least = (shown, index);
            }
        }
        let index = least.1;
        points.copy_within(index + 1..state.live, index);
        state.live -= 1;
        [index.wrapping_sub(1), index]
            .into_iter()
            .for_each(|beside| self.weigh(&mut points[..state.live], beside));
    }

    #[inline(always)]
    fn weigh(&self, points: &mut [Point], index: usize) {
        let Some([newer, own, older, ..]) = points.get_mut(index.wrapping_sub(1)..) else { return };
        if newer.joined && own.joined {
            let [chord, offset] = [newer.position, own.position].map(|position| position - older.position);
            let nearest = (offset.dot(chord) / chord.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let by_age = ((own.time - older.time) / (newer.time - older.time).max(f64::MIN_POSITIVE)) as f32;
            let slip = chord * ((nearest - by_age) * SLIP);
            own.error = offset.distance_squared(chord * nearest) + slip.length_squared();
            // The newest leg, however short, says which way the head's edge lies.
            if index == 1 {
                let along = chord.normalize_or_zero();
                own.error += 0.25
                    * self.width
                    * self.width
                    * along.distance_squared((chord - offset).normalize_or(along));
            }
        }
    }
}
