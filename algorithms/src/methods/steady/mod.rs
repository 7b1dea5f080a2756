//! Trailbench's own trail: a cubic spline through the few samples that matter, tessellated by its bend.
//!
//! It reads positions alone, in three stages.
//!
//! 1. **Path estimation.** Each frame becomes a cubic Hermite arc with limited tangents, which cannot overshoot, or
//!    two lines that meet in a corner. Telling which takes the two frames after it, and until then it is a draft.
//! 2. **Sampling.** The open span takes in arcs for as long as one cubic fits them all. Then its knot settles, and
//!    its curve never changes again. Knots are rationed by time, so the ring always spans a lifetime.
//! 3. **Tessellation.** A span gets as many quads as keep its sagitta within the tolerance. Over the budget, the quad
//!    that is missed least is no longer drawn, which is mostly one of the faded tail.
//!
//! A knot keeps its true time and distance, so no mapping depends on where the knots fall.

mod ring;
mod tremor;

use glam::{Vec3, Vec3A};

use crate::algorithm::{Description, TrailAlgorithm};
use crate::centreline::{Centreline, KeyPlaces, Upload};
use crate::emitter::Step;
use crate::settings::{Builder, Facing, Mapping, Range, Settings, settings};
use ring::{Knot, Ring, Stored};
use tremor::Tremor;

settings! {
    Params in Params, "steady.", [impl Builder<Steady>] => {
        /// How much of its opacity the trail has lost at its tail, which then gets fewer quads.
        /// Auto: as `colour_curve` has it.
        fade: Option<f64> = None, Range::Number(0.0, 1.0);
    }
}

/// The greatest sagitta at the default budget: in widths, and in lengths of a blade, which is larger on the screen.
const TOLERANCE: f32 = 0.008;
const BLADE_TOLERANCE: f32 = 0.001;
/// A texture that slips along the trail shows this much, beside an outline that moves as far.
const SLIP: f32 = 0.25;
/// Even the very tail is taken to keep the rest of its opacity.
const MAX_FADE: f32 = 0.97;
/// In widths: the most that the width changes over one quad.
const MAX_TAPER: f32 = 0.08;
/// In lifetimes. The quads of the open span slide as it grows, which would show on a longer one near the camera.
const MAX_SPAN: f32 = 0.125;
/// In widths: a corner changes a frame's step by at least this.
const MIN_CORNER: f32 = 0.005;
/// Beside a corner, the velocity changes by at most this share of the corner's change.
const CALM: f32 = 0.1;
/// The sine of the angle within which a corner's two halves point one way.
const PARALLEL: f32 = 0.03;
/// Besides the settled knots, the ring holds two drafts, the open span's end and one that has expired.
const UNSETTLED_KNOTS: usize = 4;
const MIN_KNOTS: usize = 16;

/// The `steady` algorithm, which keeps the few samples that matter, and spends its quads where their curve bends.
///
/// ```
/// use trailbench_algorithms::Steady;
///
/// let trails = Steady::builder().width(0.5).lifetime(0.3).pool()?;
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
pub struct Steady {
    lifetime: f64,
    /// The budget, less what the builder will need for the keys of curves.
    segments: usize,
    capacity: usize,
    /// Or a blade's length.
    width: f32,
    tolerance: f32,
    /// So many knots may settle at once, and as many again in each lifetime.
    ration: f32,
    max_duration: f32,
    /// Quads a second, however straight the path is.
    min_rate: f32,
    /// The opacity that a point loses in a second.
    fading: f32,
    /// The fleet estimates a blade's path and draws its arcs, so its spans are chords, which only say where it was when.
    is_blade: bool,
}

/// What a trail stores once.
#[derive(Clone, Copy, Default)]
pub struct State {
    ring: Ring,
    path: PathEstimator,
    /// How many knots have settled lately, less what time has earned back.
    spent: f32,
    /// How far the open span may be from the arcs that it has taken in.
    error: f32,
}

impl TrailAlgorithm for Steady {
    const DESCRIPTION: Description = Description::new(
        "steady",
        "Keeps the few samples that matter, and spends its quads where the cubic through them bends.",
        Mapping::Age,
    )
    .with_settings(Params::ALL)
    .with_budget(|lifetime| (64.0 * lifetime.powf(0.6)).clamp(32.0, 256.0))
    .with_carrying()
    .with_curves();
    type State = State;
    type Point = Stored;

    fn new(settings: &Settings) -> Self {
        let lifetime = settings.lifetime() as f32;
        let is_blade = settings.facing() == Facing::Blade;
        let [base, tip] = settings.blade();
        let blade = Some(base.distance(tip)).filter(|length| is_blade && *length > 0.0);
        let width = blade.unwrap_or(settings.width() as f32);
        let segments = settings.segments().saturating_sub(KeyPlaces::new(settings).count()).max(2);
        // A larger budget asks for a finer trail, and a sagitta falls with the square of the quads.
        let usual = Self::DESCRIPTION.default_segments(settings, 0.0) as f32;
        let fineness = (usual / segments as f32).min(1.0).powi(2);
        let capacity = (settings.segments() + 2).max(MIN_KNOTS);
        let ration = 0.5 * (capacity - UNSETTLED_KNOTS) as f32;
        let widths = settings.width_curve.keys();
        let steepest = widths.array_windows().map(|[from, to]| (to - from).abs()).fold(0.0, f32::max);
        // The emitter's roll may twist a straight run.
        let may_twist = settings.facing().follows_orientation() && !is_blade;
        let min_quads = if may_twist { f32::MAX } else { steepest * (widths.len() - 1) as f32 / MAX_TAPER };
        let fade = Params::of(settings).fade.map_or_else(|| settings.fade(), |fade| fade as f32);
        Self {
            lifetime: settings.lifetime(),
            segments,
            capacity,
            width,
            tolerance: width * fineness * if is_blade { BLADE_TOLERANCE } else { TOLERANCE },
            ration,
            max_duration: lifetime * (MAX_SPAN * fineness.sqrt()).max(1.5 / ration),
            min_rate: min_quads.min(0.6 * segments as f32) / lifetime,
            fading: MAX_FADE * fade / lifetime,
            is_blade,
        }
    }

    fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    fn update(&self, state: &mut State, knots: &mut [Stored], step: &Step) {
        state.ring.fit(knots);
        state.spent = (state.spent - self.ration * step.dt / self.lifetime as f32).max(0.0);
        if !step.drawing {
            self.break_off(state, knots, step);
        } else {
            if state.path.frames == 0 {
                state.path =
                    PathEstimator::starting_at(state.ring.extend_gap(knots, step.from.into(), 0.0, 0.0));
                state.spent = (state.spent + 2.0).min(self.ration);
            }
            for _ in 0..state.path.drafts {
                state.ring.pop(knots);
            }
            self.advance(state, knots, step);
        }
        state.ring.expire(knots, self.lifetime, state.path.drafts.into());
        self.keep_to_budget(&mut state.ring, knots);
    }

    fn translate(&self, state: &mut State, knots: &mut [Stored], offset: Vec3) {
        knots.iter_mut().for_each(|knot| knot.position += offset);
        let offset = Vec3A::from(offset);
        state.path.points.iter_mut().for_each(|point| point.position += offset);
    }

    #[inline(always)]
    fn centreline(&self, state: &State, knots: &[Stored], line: &mut Centreline) {
        state.ring.draw(knots, self.lifetime, line);
    }

    #[inline(always)]
    fn stream(&self, state: &State, knots: &[Stored], upload: Upload<'_>) {
        state.ring.stream(knots, self.lifetime, usize::from(state.path.drafts) + 1, upload);
    }

    #[inline(always)]
    fn busy_points(&self, state: &State) -> [std::ops::Range<usize>; 2] {
        state.ring.busy_points()
    }

    fn keeps_to_path(&self) -> bool {
        true
    }

    fn stored_positions(&self, state: &State, knots: &[Stored]) -> Option<Vec<Vec3>> {
        Some((0..state.ring.len()).map(|index| state.ring.get(knots, index).position.into()).collect())
    }
}

// Path estimation.

/// The emitter at the end of a frame.
#[derive(Clone, Copy, Default)]
struct Point {
    position: Vec3A,
    time: f64,
    odometer: f64,
}

/// The straight step between two points.
#[derive(Clone, Copy)]
struct Chord {
    velocity: Vec3A,
    duration: f32,
    length: f32,
}

#[derive(Clone, Copy, Default)]
struct PathEstimator {
    /// Newest first, without the tremor.
    points: [Point; 3],
    /// The velocity at the oldest of those.
    tangent: Vec3,
    /// How the chords' velocity changed there, and at the point before.
    changes: [Vec3A; 2],
    tremor: Tremor,
    /// How many frames of the piece it has seen, up to three.
    frames: u8,
    /// How many knots at the head are drafts.
    drafts: u8,
}

impl PathEstimator {
    fn starting_at(start: Point) -> Self {
        Self { points: [start; 3], ..Self::default() }
    }
}

impl Steady {
    /// Takes in the arc that this frame settles, or the two of a corner, and adds the drafts.
    #[inline(always)]
    fn advance(&self, state: &mut State, knots: &mut [Stored], step: &Step) {
        let path = &mut state.path;
        let ([p1, p2, p3], frames, at_p3) = (path.points, path.frames, path.tangent.into());
        let (time, odometer) = (p1.time + f64::from(step.dt), p1.odometer + f64::from(step.distance));
        path.frames = (frames + 1).min(3);
        if self.is_blade {
            path.points[0] = Point { position: step.to.into(), time, odometer };
            let arc = Knot::new(path.points[0], [Vec3A::ZERO; 2]);
            return self.take_in(state, knots, arc);
        }
        let [calmed, position] = path.tremor.calmed(self.width, step, p1.position);
        let (p0, head) = (Point { position: calmed, time, odometer }, Point { position, time, odometer });
        // A frame before the piece's start is taken to be like its first.
        let c0 = Chord::between(&p1, &p0);
        let c1 = if frames > 0 { Chord::between(&p2, &p1) } else { c0 };
        let c2 = if frames > 1 { Chord::between(&p3, &p2) } else { c1 };
        let changes =
            [c0.velocity - c1.velocity, c1.velocity - c2.velocity, path.changes[0], path.changes[1]];

        let least = MIN_CORNER * self.width / c2.duration;
        let corner_in_c2 = corner(changes[2], changes[1], changes[0].length() + changes[3].length(), least);
        // The legs of a corner, and of what may turn out to be one, do not bend towards it.
        let at_p2 = match (corner_in_c2, corner(changes[1], changes[0], changes[2].length(), least)) {
            (Some(_), _) => c1.velocity,
            (None, Some(_)) => c2.velocity + 0.5 * changes[2],
            (None, None) => c2.tangent_to(&c1),
        };
        let at_p1 = c1.tangent_to(&c0);
        let last = Chord::between(&p1, &head);
        let at_head = last.velocity + 0.5 * gentler(changes[0], changes[1]);
        // A corner accounts for both of its changes, which then bend nothing else.
        path.changes = if corner_in_c2.is_some() { [Vec3A::ZERO; 2] } else { [changes[1], changes[2]] };
        (path.points, path.tangent, path.drafts) = ([p0, p1, p2], at_p2.into(), path.frames.min(2));

        if frames > 1 {
            let mut arc = Knot::new(p2, c2.bends([at_p3, at_p2]));
            if let Some(t) = corner_in_c2 {
                let leaving = c2.velocity + (changes[1] + changes[2]) * t;
                let tip = p3.towards(&p2, t, p2.position - leaving * (c2.duration * (1.0 - t)));
                arc.bends = [Vec3A::ZERO; 2];
                self.take_in_all(state, knots, &[Knot::new(tip, arc.bends)][..usize::from(t > 0.0)]);
            }
            self.take_in(state, knots, arc);
        }
        if frames > 0 {
            self.add(&mut state.ring, knots, Knot::new(p1, c1.bends([at_p2, at_p1])));
        }
        self.add(&mut state.ring, knots, Knot::new(head, last.bends([at_p1, at_head])));
    }

    /// A frame that is not drawn settles the drafts as they are.
    #[inline(never)]
    fn break_off(&self, state: &mut State, knots: &mut [Stored], step: &Step) {
        let mut drafts = [Knot::default(); 2];
        let drafts = &mut drafts[..std::mem::take(&mut state.path).drafts.into()];
        drafts.iter_mut().rev().for_each(|draft| *draft = state.ring.pop(knots));
        self.take_in_all(state, knots, drafts);
        state.ring.extend_gap(knots, step.to.into(), step.dt, step.distance);
    }

    #[inline(never)]
    fn take_in_all(&self, state: &mut State, knots: &mut [Stored], arcs: &[Knot]) {
        arcs.iter().for_each(|arc| self.take_in(state, knots, *arc));
    }
}

impl Point {
    /// The point at `position`, a fraction `t` of the time to the `next`.
    fn towards(&self, next: &Self, t: f32, position: Vec3A) -> Self {
        let [before, after] = [self, next].map(|end| f64::from(end.position.distance(position)));
        let share = before / (before + after).max(f64::MIN_POSITIVE);
        Self {
            position,
            time: self.time + (next.time - self.time) * f64::from(t),
            odometer: self.odometer + (next.odometer - self.odometer) * share,
        }
    }
}

impl Chord {
    #[inline(always)]
    fn between(from: &Point, to: &Point) -> Self {
        let (step, duration) = (to.position - from.position, ((to.time - from.time) as f32).max(1e-12));
        Self { velocity: step * duration.recip(), duration, length: step.length() }
    }

    /// The velocity between this chord and the next, by van Leer's limiter. It is zero at a rest and at a reversal.
    #[inline(always)]
    fn tangent_to(&self, next: &Self) -> Vec3A {
        self.velocity.lerp(next.velocity, self.length / (self.length + next.length).max(f32::MIN_POSITIVE))
    }

    #[inline(always)]
    fn bends(&self, tangents: [Vec3A; 2]) -> [Vec3A; 2] {
        bends([tangents[0] * self.duration, tangents[1] * self.duration], self.velocity * self.duration)
    }
}

/// How much two tangents differ from their chord, but by no more than its length. The cubic then never turns back.
#[inline(always)]
fn bends(tangents: [Vec3A; 2], chord: Vec3A) -> [Vec3A; 2] {
    let limit = chord.length_squared();
    let limited = |bend: Vec3A| match bend.length_squared() {
        size if size <= limit => bend,
        size if size.is_finite() => bend * (limit / size).sqrt(),
        _ => Vec3A::ZERO,
    };
    [limited(tangents[0] - chord), limited(tangents[1] - chord)]
}

/// The fraction of a frame after which it has a corner, if it has one.
///
/// A corner shows as two changes of velocity that point one way, `into` its frame and `out` of it, with little change
/// `beside` them. Their sizes tell when it happened.
#[inline(always)]
fn corner(into: Vec3A, out: Vec3A, beside: f32, least: f32) -> Option<f32> {
    let size = Some((into + out).length()).filter(|size| *size > least && beside <= CALM * size)?;
    let t = out.dot(into + out) / (size * size);
    // Gravity, or any other steady pull, tilts the two against each other.
    let is_parallel = into.cross(out).length() < (PARALLEL * size + beside) * size;
    (is_parallel && (-0.1..0.99).contains(&t)).then_some(t.max(0.0))
}

/// The mean of two changes if they are alike, and else mostly the smaller, by van Albada's limiter.
#[inline(always)]
fn gentler(first: Vec3A, second: Vec3A) -> Vec3A {
    let t = first.length_squared() / (first.length_squared() + second.length_squared());
    if t.is_finite() { first.lerp(second, t) } else { Vec3A::ZERO }
}

// Sampling and tessellation.

impl Steady {
    /// Lengthens the open span by an arc, or else settles it and opens another.
    #[inline(always)]
    fn take_in(&self, State { ring, spent, error, .. }: &mut State, knots: &mut [Stored], arc: Knot) {
        let open = ring.get(knots, 0);
        if !open.starts_piece {
            let start = &ring.get(knots, 1);
            let duration = arc.duration(start);
            let share = open.duration(start) / duration;
            let tangents = [
                (open.position - start.position + open.bends[0]) / share,
                (arc.position - open.position + arc.bends[1]) * (duration / arc.duration(&open)),
            ];
            let bends =
                if self.is_blade { arc.bends } else { bends(tangents, arc.position - start.position) };
            let merged = Knot { bends, ..arc };
            let moved = |t: f32| merged.at(start, t * share).distance_squared(open.at(start, t));
            // No samples are kept to check against, so how far the curve has moved adds up.
            *error = (*error + moved(0.35).max(moved(0.7)).sqrt()).max(moved(1.0).sqrt());
            // As the ration runs low, the fit gets looser. A cubic's error grows with the fourth power of its length.
            let left = (2.0 - 2.0 * (*spent + 1.0) / self.ration).clamp(0.0, 1.0);
            let is_short = duration < self.max_duration || arc.odometer == start.odometer;
            if left == 0.0 || *error * left.powi(4) <= self.tolerance && is_short {
                ring.pop(knots);
                return self.add(ring, knots, merged);
            }
            *spent += 1.0;
        }
        *error = 0.0;
        self.add(ring, knots, arc);
    }

    /// Adds a span at the head, with the quads that it needs.
    #[inline(always)]
    fn add(&self, ring: &mut Ring, knots: &mut [Stored], knot: Knot) {
        let older = &ring.get(knots, 0);
        let sagitta = squared_sagitta(&knot, older).sqrt();
        let by_bend = (sagitta / self.tolerance).sqrt();
        let quads = by_bend.max(self.min_rate * knot.duration(older)).min(self.segments as f32 - 1.0);
        ring.push(knots, Knot { quads: quads as u16 + 1, ..knot });
    }

    #[inline(always)]
    fn keep_to_budget(&self, ring: &mut Ring, knots: &mut [Stored]) {
        while !self.is_blade
            && ring.quads(knots, self.lifetime) > self.segments
            && let Some(index) = self.missed_least(ring, knots)
        {
            ring.give_up_quad(knots, index);
        }
    }

    /// The span that shows least with one quad fewer. With none, its knot is passed over.
    fn missed_least(&self, ring: &Ring, knots: &[Stored]) -> Option<usize> {
        let now = ring.get(knots, 0).time;
        let mut least = (f32::INFINITY, None);
        // The nearest that is drawn, of the same piece.
        let mut newer: Option<Knot> = None;
        for index in 0..ring.len() - 1 {
            let knot = ring.get(knots, index);
            if knot.quads == 0 {
                newer = newer.filter(|_| !knot.starts_piece);
                continue;
            }
            let miss = match (knot.quads, newer.replace(knot)) {
                (1, None) => continue,
                (1, Some(newer)) => {
                    let mut older = (index + 1..ring.len()).map(|index| ring.get(knots, index));
                    let older = older.find(|older| older.quads > 0 || older.starts_piece)?;
                    self.squared_miss([&newer, &knot, &older], index == 1)
                }
                (quads, _) => {
                    squared_sagitta(&knot, &ring.get(knots, index + 1)) / f32::from(quads - 1).powi(4)
                }
            };
            let shown = miss * (1.0 - self.fading * (now - knot.time) as f32).powi(2);
            if shown < least.0 {
                least = (shown, Some(index));
            }
        }
        least.1
    }

    /// Of how far the trail would move if the middle one of three knots were passed over.
    #[inline(always)]
    fn squared_miss(&self, [newer, own, older]: [&Knot; 3], is_behind_head: bool) -> f32 {
        let [chord, offset] = [newer, own].map(|knot| knot.position - older.position);
        let nearest = (offset.dot(chord) / chord.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let slip = SLIP * (nearest - own.duration(older) / newer.duration(older));
        let miss = offset.distance_squared(chord * nearest) + chord.length_squared() * slip * slip;
        if !is_behind_head {
            return miss;
        }
        // The newest leg, however short, says which way the head's edge lies.
        let along = chord.normalize_or_zero();
        miss + (0.5 * self.width).powi(2) * along.distance_squared((chord - offset).normalize_or(along))
    }
}

/// Of the sagitta of a span as one quad, where it bends most. With `n` quads the sagitta is `n²` times less.
#[inline(always)]
fn squared_sagitta(knot: &Knot, older: &Knot) -> f32 {
    let [early, late] = knot.bends;
    let chord = knot.position - older.position;
    let inv_squared = chord.length_squared().max(f32::MIN_POSITIVE).recip();
    // An eighth of the second derivative, at a quarter and at three quarters of the span.
    let squared = |odd: f32| {
        let offset = (early - late) * 0.125 + (early + late) * odd;
        offset.length_squared() - offset.dot(chord) * inv_squared * offset.dot(chord) * (1.0 - SLIP * SLIP)
    };
    squared(0.1875).max(squared(-0.1875))
}
