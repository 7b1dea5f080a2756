//! Which way each emitter was turned, for the shapes that follow that.
//!
//! The fleet keeps this beside the algorithm's own state, and looks it up by how far the emitter
//! had travelled. So every algorithm gets those shapes alike, and none pays for them otherwise.

use glam::{Quat, Vec3};

use super::blade::{Arcs, Fineness, MIN_TRAVEL, Sweep};
use super::looks::OUTLASTING;
use super::pose_history::{Pose, Shelf};
use super::storage::widened;
use super::swing::{LEAD, MAX_TURN, Swing};
use super::tracker::{Tracker, carried, usable, usable_or_zero};
use crate::centreline::{Centreline, Knot, News};
use crate::emitter::Emitter;
use crate::memory::AHEAD;
use crate::settings::{Facing, Settings};

/// The minimum number of poses kept for one lifetime, which at 60 fps is one for each frame.
const MIN_POSES: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
struct Turning {
    shelf: Shelf,
    orientation: Quat,
    /// Where the emitter is, once it has been placed, and from there to the point that draws.
    position: Option<Vec3>,
    offset: Vec3,
    /// Of a blade: where its middle is, and how far that has travelled in all.
    middle: Vec3,
    /// Whether it has jumped since time last passed.
    has_jumped: bool,
    travelled: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Poses {
    /// How many poses a trail keeps.
    kept: usize,
    turnings: Vec<Turning>,
    /// Each trail's, newest first.
    poses: Vec<Pose>,
    /// The points that draw the centrelines.
    drawing: Vec<Emitter>,
    /// Each trail's last frame.
    swings: Vec<Swing>,
    /// Only blades have these.
    pub(super) sweeps: Vec<Sweep>,
    geometry: Geometry,
}

#[derive(Clone, Copy, Debug)]
struct Geometry {
    facing: Facing,
    /// In the emitter's own axes.
    across: Vec3,
    middle: Vec3,
    fineness: Fineness,
    plane_normal: Vec3,
    /// The minimum time between poses, unless a blade turns.
    interval: f32,
    lifetime: f32,
}

impl Geometry {
    fn new(settings: &Settings, kept: usize) -> Self {
        let facing = settings.facing();
        let [base, tip] = if facing == Facing::Blade { settings.blade() } else { [Vec3::ZERO; 2] };
        let lifetime = settings.lifetime() as f32;
        Self {
            facing,
            across: match facing {
                Facing::Blade => tip - base,
                Facing::Ground => settings.plane_normal(),
                _ => settings.emitter_axis(),
            },
            middle: base.midpoint(tip),
            fineness: Fineness::new(settings),
            plane_normal: settings.plane_normal(),
            interval: OUTLASTING * lifetime / kept as f32,
            lifetime,
        }
    }

    fn is_blade(&self) -> bool {
        self.facing == Facing::Blade
    }
}

impl Poses {
    /// For no trails yet.
    pub(crate) fn new(settings: &Settings) -> Self {
        let (turnings, poses, drawing, swings, sweeps) = Default::default();
        Self {
            kept: MIN_POSES,
            turnings,
            poses,
            drawing,
            swings,
            sweeps,
            geometry: Geometry::new(settings, MIN_POSES),
        }
    }

    /// Makes sure of the memory for so many trails of up to so many segments.
    pub(crate) fn reserve(&mut self, settings: &Settings, trails: usize, max_segments: usize) {
        let before = self.stride();
        self.kept = self.kept.max((2 * max_segments).max(MIN_POSES) * 5 / 4);
        if self.stride() > before {
            self.poses = widened(&self.poses, before, self.stride());
        }
        self.turnings.resize(trails, Turning::default());
        self.poses.resize(trails * self.stride(), Pose::default());
        self.swings.resize(trails, Swing::default());
        self.drawing.resize(trails, Emitter::new(Vec3::ZERO, Vec3::ZERO));
        self.retune(settings);
        self.sweeps.resize_with(if self.geometry.is_blade() { trails } else { 0 }, Sweep::default);
        self.sweeps.iter_mut().for_each(|sweep| sweep.reserve(max_segments));
    }

    /// With more places than poses, those are seldom moved.
    fn stride(&self) -> usize {
        self.kept + self.kept / 4
    }

    pub(crate) fn retune(&mut self, settings: &Settings) {
        self.geometry = Geometry::new(settings, self.kept);
    }

    /// Takes the emitters' orientations, and returns the points that draw, with their swings.
    pub(crate) fn turn(
        &mut self,
        dt: f32,
        emitters: &[Emitter],
        carries: bool,
        trackers: &[Tracker],
    ) -> (&[Emitter], &[Swing]) {
        for trail in (0..trackers.len()).filter(|trail| !trackers[*trail].is_idle) {
            self.drawing[trail] =
                self.turn_one(trail, emitters[trail].own_time(dt), &emitters[trail], carries);
        }
        (&self.drawing, if self.geometry.is_blade() { &self.swings } else { &[] })
    }

    #[inline]
    pub(crate) fn turn_one(&mut self, trail: usize, dt: f32, given: &Emitter, carries: bool) -> Emitter {
        let geometry = &self.geometry;
        let (turning, swing) = (&mut self.turnings[trail], &mut self.swings[trail]);
        let shift = carried(given, carries);
        turning.position.iter_mut().chain([&mut turning.middle]).for_each(|place| *place += shift);
        turning.has_jumped |= given.teleported;
        let ends = given.blade.filter(|_| geometry.is_blade());
        let is_sound = usable(given.position) && ends.into_iter().flatten().all(usable);
        if !is_sound || dt == 0.0 && turning.position.is_some() {
            // Its poses wait with the trail, and what they hold of the last frame is not added again.
            *swing = swing.at_rest();
            return Emitter { position: Vec3::NAN, stopped: None, started: None, ..*given };
        }

        let was = *turning;
        let step = was.position.filter(|_| !was.has_jumped).map(|from| given.position - from);
        let heading = || {
            let way = step.unwrap_or(usable_or_zero(given.velocity)).truncate().try_normalize()?;
            Some(Quat::from_rotation_z(way.to_angle()))
        };
        let sound = |own: Quat| own.length_squared().is_normal().then(|| own.normalize());
        let orientation = given.orientation.map_or_else(heading, sound).unwrap_or(was.orientation);
        let [middle, across] = ends.map_or_else(
            || [given.position + orientation * geometry.middle, orientation * geometry.across],
            |[base, tip]| [base.midpoint(tip), tip - base],
        );
        let lead = if geometry.is_blade() { middle + across * LEAD } else { middle };
        let (position, offset) = (Some(given.position), lead - given.position);
        *turning = Turning { orientation, position, offset, middle, has_jumped: false, ..was };

        let mut emitter = Emitter { position: lead, ..*given };
        let before = std::mem::replace(swing, Swing::none(across));
        if !geometry.is_blade() || was.position.is_none() {
            return emitter;
        }
        let turn = match (ends, given.orientation) {
            (Some(_), None) => before.turn_to(across),
            _ => orientation * was.orientation.inverse(),
        };
        if was.has_jumped || before.is_flip(across) {
            // Poses are found by the distance travelled, so the jump gets a length. Within it nothing is drawn.
            let velocity =
                across.normalize_or(Vec3::X) * (across.length().max(geometry.across.length()) / dt);
            *swing = swing.after_jump(middle - was.middle);
            return Emitter { teleported: true, velocity, stopped: None, started: None, ..emitter };
        }
        *swing = before.then(turn, middle - was.middle, across);
        emitter.velocity += (offset - was.offset) / dt;
        for waypoint in emitter.stopped.iter_mut().chain(&mut emitter.started) {
            waypoint.position += was.offset.lerp(offset, waypoint.fraction.clamp(0.0, 1.0));
        }
        emitter
    }

    /// Keeps the trail's poses of this frame, after its algorithm has come to this `odometer`.
    pub(crate) fn record(&mut self, trail: usize, dt: f32, odometer: f64) {
        let stride = self.stride();
        if let Some(ahead) = self.turnings.get(trail + AHEAD) {
            ahead.shelf.fetch(&self.poses[(trail + AHEAD) * stride..]);
            self.sweeps.get(trail + AHEAD).into_iter().for_each(|sweep| sweep.fetch(sweep.is_full()));
        }
        let Turning { shelf, orientation, travelled, .. } = &mut self.turnings[trail];
        let poses = &mut self.poses[trail * stride..][..stride];
        let newest = shelf.live(poses).first().copied();
        if dt == 0.0 && newest.is_some() {
            return;
        }
        let geometry = &self.geometry;
        let swing = &self.swings[trail];
        let parts = swing.parts();
        let started = newest.map_or(odometer, |newest| newest.odometer);
        let mut last = swing.start();
        for part in 1..=parts {
            let t = part as f32 / parts as f32;
            let [middle, mut across] = swing.at(t);
            if geometry.facing == Facing::Heading {
                // Nose up, a ship has no heading, and keeps the last.
                let last = shelf.live(poses).first().map(Pose::across).unwrap_or_default();
                across = geometry.plane_normal.cross(*orientation * Vec3::X).normalize_or(last.into());
            }
            let moved = middle - std::mem::replace(&mut last, middle);
            let swept = if swing.is_jump { 0.0 } else { moved.length() };
            let length = swept.max(MIN_TRAVEL * (odometer - started) as f32 / parts as f32);
            *travelled += f64::from(length);
            shelf.pass(poses, dt / parts as f32, moved, length);
            let keeps_old = match shelf.live(poses) {
                [newest, next, ..] => {
                    // A blade keeps both ends of any longer way, so that none is cut short or drawn across a jump.
                    let way = (started - next.odometer).max(odometer - started) as f32;
                    let is_far = geometry.is_blade() && way > 0.5 * MAX_TURN * next.across.w;
                    next.age - newest.age >= geometry.interval || is_far
                }
                _ => true,
            };
            if keeps_old {
                shelf.push(poses, self.kept, geometry.lifetime);
            }
            shelf.set_newest(poses, odometer - (odometer - started) * f64::from(1.0 - t), across);
        }
    }

    /// Adds to a blade's sweep what has changed of its lead's path, and returns how far its middle has travelled.
    pub(crate) fn sweep(&mut self, trail: usize, knots: &[Knot], news: &News, keeps_to_path: bool) -> f64 {
        let (Turning { shelf, middle, travelled, .. }, stride) = (self.turnings[trail], self.stride());
        let history = shelf.history(&self.poses[trail * stride..][..stride]);
        let mut arcs = Arcs {
            history,
            middle: middle.into(),
            travelled,
            keeps_to_path,
            fineness: self.geometry.fineness,
        };
        self.sweeps[trail].follow(knots, news, &mut arcs);
        travelled
    }

    /// Gives a trail's rungs the emitter's orientation.
    pub(crate) fn orient(&self, trail: usize, line: &mut Centreline) {
        let mut history =
            self.turnings[trail].shelf.history(&self.poses[trail * self.stride()..][..self.stride()]);
        let odometer = line.odometer;
        for rung in line.rungs_mut() {
            rung.across = history.at(odometer - f64::from(rung.sample.behind)).across().into();
        }
    }

    pub(crate) fn clear(&mut self, trail: usize) {
        self.turnings[trail] = Turning::default();
        self.swings[trail] = Swing::default();
        self.sweeps.get_mut(trail).into_iter().for_each(Sweep::clear);
    }

    pub(crate) fn bytes_per_trail(&self) -> usize {
        size_of::<Turning>()
            + size_of::<Swing>()
            + self.sweeps.first().map_or(0, Sweep::bytes)
            + self.stride() * size_of::<Pose>()
    }
}
