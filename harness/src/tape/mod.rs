//! A tape: one emitter's motion, in `f64`, ready to be looked up by time or by distance.
//!
//! Positions are kept *settled*: moved to the origin, and less every shift and correction so far.
//! The ideal trail goes along with those jumps, so in settled coordinates it never moves.

mod breaks;
pub(crate) mod builtin;
mod camera_path;
mod character;
mod clock;
mod coarse;
mod emission;
mod event;
mod excerpt;
mod facts;
mod jumps;
mod outline;
mod own_time;
mod plane;
mod pose;
mod rounding;
mod row;
mod rows;
mod settle;
mod sketch;
mod stage;
mod turning;

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec3, Mat3};

use trailbench_algorithms::Settings;

use crate::support::error::counted;
use crate::support::{Error, limits};
pub(crate) use breaks::Break;
pub use builtin::BuiltinTape;
pub(crate) use camera_path::CameraPath;
pub(crate) use character::Character;
pub use character::Prop;
pub use clock::{Clock, Pacing};
pub(crate) use clock::{EVENT_TIME, HITCHES};
pub(crate) use event::{Events, UnknownEvents};
pub use facts::{BladeEnds, Motion, Reading, TapeFacts};
pub(crate) use facts::{SHORT_LIVED, STAB};
pub use jumps::Jumps;
pub(crate) use outline::{OutlinePoint, PathCorner, angle, corners};
pub(crate) use own_time::OwnTime;
pub use plane::Plane;
pub(crate) use row::{Row, median_step};
pub(crate) use rows::Rows;
use rows::Sample;
use settle::{orientations, settle};
pub use sketch::Sketch;
pub(crate) use stage::{Recorded, Stage, is_same_rate};

/// A frame this near to a sample has reached it: logs round their times to the microsecond.
const SAME_TIME: f64 = 1e-6;

/// One emitter's motion. Clones share their samples.
#[derive(Clone, Debug)]
pub struct Tape {
    pub(crate) name: String,
    pub(crate) reading: Reading,
    /// The first sample's time on the file's own clock.
    pub(crate) start_time: f64,
    /// The middle of the bounding box, in the file's coordinates.
    pub(crate) origin: DVec3,
    pub(crate) extent: DVec3,
    /// Of the plane in which it lies.
    pub(crate) normal: Option<DVec3>,
    /// The first and last position, as the file gives them.
    ends: [DVec3; 2],
    pub(crate) stage: Stage,
    /// How long the tape goes on after its last sample, with the emitter at rest.
    coda: f64,

    knots: Arc<Vec<Knot>>,
    carries: Arc<Vec<Carry>>,
    /// These two have one for each knot, or none.
    orientations: Arc<Vec<[f32; 4]>>,
    stretches: Arc<Vec<Mat3>>,
}

/// A sample, and the step that ends on it.
#[derive(Clone, Copy, Debug, Default)]
struct Knot {
    time: f64,
    settled: DVec3,
    /// The smooth velocity, summed over time.
    motion: DVec3,
    travelled: f64,
    /// The part of `travelled` that left a trail.
    drawn: f64,
    /// Counts up at every break in the trail.
    piece: u32,
    /// Index into `carries`.
    carry: u32,
    events: Events,
    emitting: bool,
}

impl Knot {
    /// The step's displacement without its jump.
    fn step_from(&self, before: &Self) -> DVec3 {
        if self.events.has(Events::TELEPORT) {
            self.motion - before.motion
        } else {
            self.settled - before.settled
        }
    }

    /// Where it is in a world that is never shifted.
    fn unshifted(&self, carries: &[Carry]) -> DVec3 {
        let carry = carries[self.carry as usize];
        self.settled + carry.all - carry.shifts
    }
}

/// The sum of the jumps that took the ideal trail along.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Carry {
    pub all: DVec3,
    pub shifts: DVec3,
}

impl Carry {
    pub(crate) fn corrections(&self) -> DVec3 {
        self.all - self.shifts
    }
}

/// The emitter at one time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub time: f64,
    /// The last sample reached.
    pub sample: usize,
    pub settled: DVec3,
    pub carry: Carry,
    pub motion: DVec3,
    pub drawn: f64,
    pub piece: u32,
    pub emitting: bool,
    /// Whether it is inside the step of a teleport, where nothing is drawn.
    pub vanishing: bool,
}

impl Moment {
    /// The position that the algorithms get.
    pub(crate) fn position(&self) -> DVec3 {
        self.settled + self.carry.all
    }
}

/// A point of the drawn path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub time: f64,
    pub settled: DVec3,
    pub travelled: f64,
    pub speed: f64,
    pub piece: u32,
}

/// A twentieth of the most that is drawn in one second, but small beside the whole motion.
fn width_for(longest_second: f64, extent: DVec3) -> f64 {
    let width = (longest_second / 20.0).min(extent.length() / 5.0);
    if width > 0.0 { width } else { 1.0 }
}

impl Tape {
    pub(crate) fn from_rows(name: &str, rows: impl Into<Rows>, mut reading: Reading) -> Result<Self, Error> {
        let rows: Rows = rows.into();
        if rows.repeats > 0 {
            let repeats = counted(rows.repeats, "row");
            reading.warn(format!("dropped {repeats} where rows repeat the time; the last of each is used"));
        }
        let [first, .., last] = *rows.samples() else {
            return Err(error!("a tape needs two samples at different times, but has {}", rows.len()));
        };
        limits::check_duration(last.time - first.time, limits::TIME_UNIT_HINT)?;
        let limit = limits::COORDINATE;
        for Sample { time, position, .. } in rows.samples() {
            let is_within = position.abs().cmple(DVec3::splat(limit)).all();
            ensure!(is_within, "at {time:.3} s the position is past the limit of {limit:e}");
        }

        let orientations = orientations(&rows);
        let camera_path = CameraPath::from_rows(rows.iter(), first.time);
        let (scale, stretches) = pose::scales(&rows, reading.is_recording());
        let (mut knots, carries) = settle(rows);
        let (low, high) = knots
            .iter()
            .map(|knot| knot.unshifted(&carries))
            .fold((DVec3::ZERO, DVec3::ZERO), |(low, high), point| (low.min(point), high.max(point)));
        let reach = carries.iter().map(|carry| carry.all.length()).fold((high - low).length(), f64::max);
        ensure!(
            reach <= limits::EXTENT,
            "the tape spans {reach:.1e} units, over the limit of {:e}",
            limits::EXTENT
        );
        let centre = low.midpoint(high);
        knots.iter_mut().for_each(|knot| knot.settled -= centre);
        // One that only turns can still swing a blade.
        if knots[knots.len() - 1].drawn == 0.0 && orientations.iter().all(|turn| *turn == orientations[0]) {
            reading.warn("the emitter never moves while it emits, so there is no trail to measure");
        }
        let unexplained =
            |[before, knot]: &[Knot; 2]| (knot.motion - before.motion).distance(knot.step_from(before));
        if knots.array_windows().map(unexplained).sum::<f64>() > 0.5 * knots[knots.len() - 1].travelled {
            reading.warn("the velocities do not match the positions; are they in units per second?");
        }
        let name = name.to_owned();
        let origin = first.position + centre;
        let start_time = reading.epoch + first.time;
        Ok(Self {
            name,
            reading,
            start_time,
            origin,
            extent: high - low,
            normal: (high.z - low.z <= 1e-9 * high.distance(low)).then_some(DVec3::Z),
            ends: [first.position, last.position],
            stage: Stage {
                camera_path: camera_path.map(|path| path.around(origin)),
                scale,
                ..Stage::default()
            },
            coda: 0.0,
            knots: Arc::new(knots),
            carries: Arc::new(carries),
            orientations: Arc::new(orientations),
            stretches: Arc::new(stretches),
        })
    }

    fn last(&self) -> &Knot {
        &self.knots[self.knots.len() - 1]
    }

    pub(crate) fn duration(&self) -> f64 {
        self.last().time + self.coda
    }

    /// Whether it is the whole of a motion, as an animation's clip is, and not a sample of it.
    pub(crate) fn is_clip(&self) -> bool {
        self.reading.is_whole
    }

    /// A clip goes on until its trail is gone.
    pub(crate) fn played_out(&self, settings: &Settings) -> Cow<'_, Self> {
        if !self.is_clip() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self { coda: settings.longest_lifetime(), ..self.clone() })
    }

    pub(crate) fn covers(&self, time: f64) -> bool {
        (-SAME_TIME..=self.duration() + SAME_TIME).contains(&time)
    }

    /// Whether it lies in the XY plane, as a 2D game does.
    pub(crate) fn is_in_xy_plane(&self) -> bool {
        self.normal == Some(DVec3::Z)
    }

    pub(crate) fn default_width(&self) -> f64 {
        self.stage.settings.width.unwrap_or_else(|| width_for(self.longest_trail(1.0), self.extent))
    }

    /// The camera looks along the thinnest side of the box, tilted so that no axis is end-on.
    pub(crate) fn camera(&self) -> DVec3 {
        let mut direction = DVec3::splat(0.25);
        direction[self.extent.min_position()] = 1.0;
        self.stage.camera.unwrap_or(direction.normalize() * 1.5 * self.extent.length())
    }

    /// The greatest length of the ideal trail, looked at sixteen times a lifetime.
    pub(crate) fn longest_trail(&self, lifetime: f64) -> f64 {
        let drawn_at = |time: f64| self.at(time).drawn;
        let looks = (16.0 * self.duration() / lifetime).ceil() as usize;
        // Between two samples nothing changes, so on a coarse tape those are enough to look at.
        let count = looks.min(self.knots.len());
        let time_of = |look: usize| {
            if count < looks {
                self.knots[look].time
            } else {
                self.duration() * (look + 1) as f64 / looks as f64
            }
        };
        let times = (0..count).map(time_of);
        times.map(|time| drawn_at(time) - drawn_at(time - lifetime)).fold(0.0, f64::max)
    }

    /// The emitter at `time` after the first sample. Outside the tape it rests at the nearer end.
    pub(crate) fn at(&self, time: f64) -> Moment {
        let within = time.clamp(0.0, self.last().time);
        let sample = self.last_sample_by(within + SAME_TIME);
        let reached = &self.knots[sample];
        let next = self.knots.get(sample + 1).unwrap_or(reached);
        let fraction =
            if next.time > reached.time { (within - reached.time) / (next.time - reached.time) } else { 0.0 };
        let inside_step = within - reached.time > SAME_TIME;
        let current = if inside_step { next } else { reached };
        Moment {
            time,
            sample,
            settled: reached.settled + next.step_from(reached) * fraction,
            carry: self.carries[reached.carry as usize],
            motion: reached.motion + (next.motion - reached.motion) * fraction,
            drawn: reached.drawn + (next.drawn - reached.drawn) * fraction,
            piece: current.piece,
            emitting: current.emitting,
            vanishing: inside_step && next.events.has(Events::TELEPORT),
        }
    }

    fn last_sample_by(&self, time: f64) -> usize {
        // Most tapes are evenly sampled, and a right guess saves a search through cold memory.
        let guess = (time / self.last().time * (self.knots.len() - 1) as f64) as usize;
        match self.knots.get(guess..) {
            Some([reached, next, ..]) if (reached.time..next.time).contains(&time) => guess,
            _ => self.knots.partition_point(|knot| knot.time <= time) - 1,
        }
    }

    /// The events on the samples reached after `before`, up to `now`.
    pub(crate) fn events_between(&self, before: &Moment, now: &Moment) -> Events {
        let passed = self.knots.get(before.sample + 1..=now.sample).unwrap_or_default();
        passed.iter().fold(Events::NONE, |events, knot| events.with(knot.events))
    }

    /// The point at which the drawn path goes on from this length. `None` past its end.
    pub(crate) fn place_leaving(&self, drawn: f64) -> Option<Place> {
        self.place_in_step(self.knots.partition_point(|knot| knot.drawn <= drawn), drawn)
    }

    /// The point at which the drawn path first reaches this length. `None` at its start.
    pub(crate) fn place_reaching(&self, drawn: f64) -> Option<Place> {
        self.place_in_step(self.knots.partition_point(|knot| knot.drawn < drawn), drawn)
    }

    /// The lengths of drawn path at which this piece starts and ends.
    pub(crate) fn piece_span(&self, piece: u32) -> (f64, f64) {
        let drawn_before =
            |piece: u32| self.knots[self.knots.partition_point(|k| k.piece < piece).max(1) - 1].drawn;
        (drawn_before(piece), drawn_before(piece + 1))
    }

    fn place_in_step(&self, end: usize, drawn: f64) -> Option<Place> {
        let from = self.knots.get(end.checked_sub(1)?)?;
        let to = self.knots.get(end)?;
        let fraction = (drawn - from.drawn) / (to.drawn - from.drawn);
        Some(Place {
            time: from.time + (to.time - from.time) * fraction,
            settled: from.settled + to.step_from(from) * fraction,
            travelled: from.travelled + (drawn - from.drawn),
            speed: (to.drawn - from.drawn) / (to.time - from.time),
            piece: to.piece,
        })
    }
}
