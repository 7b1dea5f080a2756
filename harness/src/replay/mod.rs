//! Plays a tape through an algorithm, one frame at a time.

mod cost;
mod dump;
mod footage;
mod formation;
mod header_check;
#[cfg(test)]
mod pixel_flicker;
mod playback;
mod player;
mod timing;

use std::borrow::Cow;

use glam::{DVec3, Vec3};
use trailbench_algorithms::{Algorithm, Emitter, Facing, Fleet, Mapping, Mesh, Settings, Waypoint};

use crate::mesh::Triangles;
use crate::metrics::{Ideal, Metrics, Scorer, Scores};
use crate::support::Error;
use crate::tape::{Break, Clock, Events, Moment, Tape};
use crate::view::{Eye, View};
pub use cost::Cost;
pub(crate) use cost::Meter;
pub use footage::{FlatFrame, Footage};
pub(crate) use playback::Playback;
pub use playback::{MeshReading, RecordingScore, score_recording};
pub use player::{Framing, Player};
pub use timing::Timing;
pub(crate) use timing::{TIMED_TRAILS, time_in_turns};

/// One algorithm with its settings, on one tape and one clock.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    pub(crate) tape: Cow<'a, Tape>,
    pub(crate) algorithm: Algorithm,
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    view: View,
    gpu_meshing: bool,
}

/// What a game would know at the end of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub moment: Moment,
    pub dt: f32,
    pub emitter: Emitter,
    pub events: Events,
    /// Where it stopped and where it started, as the emitter's waypoints say.
    pub breaks: [Option<Break>; 2],
}

impl<'a> Replay<'a> {
    /// Sets up a replay. Where `width` and `facing` are `auto`, the tape decides them. A budget
    /// of one segment for each frame follows the clock.
    pub fn new(
        tape: &'a Tape,
        algorithm: &Algorithm,
        settings: &Settings,
        clock: Clock,
    ) -> Result<Self, Error> {
        let settings = algorithm.description().at_frame_rate(&fit_to_tape(settings, tape)?, clock.fps);
        let tape = tape.played_out(&settings);
        tape.frame_count(clock)?;
        Ok(Self { tape, algorithm: *algorithm, settings, clock, view: View::default(), gpu_meshing: false })
    }

    /// The same replay under another view than the default.
    #[must_use]
    pub fn with_view(self, view: &View) -> Self {
        Self { view: view.clone(), ..self }
    }

    /// The same replay in a game that can or cannot build its trails in shaders.
    #[must_use]
    pub fn with_gpu_meshing(self, gpu_meshing: bool) -> Self {
        Self { gpu_meshing, ..self }
    }

    /// Whether it is costed as a stream. A style that the shaders lack is meshed on the CPU in any game.
    pub(crate) fn is_streamed(&self) -> bool {
        self.gpu_meshing && self.settings.check_streaming().is_ok()
    }

    pub(crate) fn eye(&self) -> Eye {
        Eye::new(&self.view, &self.tape)
    }

    pub(crate) fn ideal(&self) -> Ideal {
        let is_seen_flat = match self.settings.facing() {
            Facing::Camera => false,
            Facing::Plane => true,
            _ => self.tape.is_in_xy_plane(),
        };
        let mut ideal =
            Ideal::new(&self.tape, &self.settings, self.mapping(), &self.view, self.clock.fps, is_seen_flat);
        ideal.caps = Some(self.settings.caps);
        ideal
    }

    pub(crate) fn mapping(&self) -> Mapping {
        self.settings.mappings(self.algorithm.description().native_mapping)[0]
    }

    /// The time of every frame.
    pub(crate) fn times(&self) -> impl Iterator<Item = f64> {
        self.tape.frame_times(self.clock)
    }

    pub(crate) fn frames(&self) -> impl Iterator<Item = Frame> {
        let moments = self.times().map(|time| self.tape.at(time));
        let frames = moments
            .scan(None, |before, moment| Some(Frame::between(&self.tape, before.replace(moment), moment)));
        let follows_orientation = self.settings.facing().follows_orientation();
        frames.map(
            move |frame| if follows_orientation { frame.posed(&self.tape, &self.settings) } else { frame },
        )
    }

    /// Calls `visit` with every frame and its mesh, until it fails.
    pub(crate) fn play<E>(
        &self,
        visit: impl FnMut(&Frame, &Fleet, &Triangles) -> Result<(), E>,
    ) -> Result<(), E> {
        self.play_edited(|_, _, _| (), visit)
    }

    /// The same, but `edit` gets each frame's time, and may change its emitter and its camera.
    pub(crate) fn play_edited<E>(
        &self,
        edit: impl Fn(f64, &mut Emitter, &mut Vec3),
        mut visit: impl FnMut(&Frame, &Fleet, &Triangles) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut fleet = self.algorithm.fleet(&self.settings, 1);
        let mut mesh = Mesh::default();
        let mut triangles = Triangles::default();
        let eye = self.eye();
        self.frames().try_for_each(|mut frame| {
            let mut camera = eye.at(&frame.moment).as_vec3();
            edit(frame.moment.time, &mut frame.emitter, &mut camera);
            fleet.update(frame.dt, &[frame.emitter]);
            fleet.build_mesh(camera, &mut mesh).expect("a corner has all that a mesh can");
            triangles.copy_from(&mesh);
            visit(&frame, &fleet, &triangles)
        })
    }

    /// The figures that a study gives this replay; `None` if `go_on` says no before the end.
    pub fn score(&self, go_on: impl Fn() -> bool) -> Option<Metrics> {
        Some(self.scores(Scorer::new(&self.ideal()), go_on)?.metrics)
    }

    pub(crate) fn scores(&self, mut scorer: Scorer, go_on: impl Fn() -> bool) -> Option<Scores> {
        let played = self.play(|frame, _, triangles| {
            if self.tape.is_scored_at(frame.moment.time) {
                scorer.add(frame.moment.time, triangles);
            }
            go_on().then_some(()).ok_or(())
        });
        played.is_ok().then(|| scorer.finish())
    }
}

/// The settings with what the tape decides filled in.
fn fit_to_tape(given: &Settings, tape: &Tape) -> Result<Settings, Error> {
    let mut settings = tape.stage.settings.clone();
    settings.overlay(given);
    if settings.width.is_none() {
        settings
            .set(&Settings::WIDTH, tape.default_width())
            .map_err(|error| error!("the tape's scale gives no usable width: {error}").in_file(&tape.name))?;
    }
    if settings.facing.is_none() {
        settings.set(
            &Settings::FACING,
            if tape.normal.is_some() { Facing::Plane } else { Facing::Camera }.name(),
        )?;
    }
    let is_open = tape.stage.recorded.is_none() && !settings.has(&Settings::PLANE_NORMAL);
    let normal =
        tape.normal.filter(|_| is_open && !tape.is_in_xy_plane() && settings.facing() == Facing::Plane);
    if let Some([x, y, z]) = normal.map(|normal| normal.as_vec3().to_array()) {
        settings.set(&Settings::PLANE_NORMAL, format!("{x},{y},{z}"))?;
    }
    tape.scale_blade(&mut settings)?;
    Ok(settings)
}

impl Frame {
    /// The frame that ends at `moment`. It tells of its own span of the tape only in sum, and by its breaks.
    fn between(tape: &Tape, before: Option<Moment>, moment: Moment) -> Self {
        let was_emitting = before.is_none_or(|before| before.emitting);
        let before = before.unwrap_or(moment);
        let dt = moment.time - before.time;
        let velocity = if dt > 0.0 { (moment.motion - before.motion) / dt } else { DVec3::ZERO };

        let passed = tape.events_between(&before, &moment);
        let events = passed.only(Events::JUMPS).with(match (was_emitting, moment.emitting) {
            (true, false) => Events::STOP,
            (false, true) => Events::START,
            _ => Events::NONE,
        });
        let breaks = tape.breaks_between(&before, &moment);

        let mut emitter = Emitter::new(moment.position().as_vec3(), velocity.as_vec3());
        emitter.emitting = moment.emitting && !moment.vanishing;
        let waypoint =
            |at: Break| Waypoint::new(((at.time - before.time) / dt) as f32, at.position.as_vec3());
        [emitter.stopped, emitter.started] = breaks.map(|at| at.map(waypoint));
        emitter.teleported = passed.has(Events::TELEPORT);
        emitter.world_shift = (moment.carry.shifts - before.carry.shifts).as_vec3();
        emitter.correction = (moment.carry.corrections() - before.carry.corrections()).as_vec3();
        Self { moment, dt: dt as f32, emitter, events, breaks }
    }

    /// With what the ribbon's shape needs of the emitter's pose.
    fn posed(mut self, tape: &Tape, settings: &Settings) -> Self {
        let now = &self.moment;
        self.emitter.orientation = Some(tape.orientation(now).as_quat());
        if settings.facing() == Facing::Blade {
            let ends =
                if settings.change_over_time() { settings.at(now.time).blade() } else { settings.blade() };
            self.emitter.blade =
                Some(ends.map(|end| (now.position() + tape.offset_of(end.as_dvec3(), now)).as_vec3()));
        }
        self
    }

    /// The frame between two times for a trail that starts this fraction of the way into the tape,
    /// and teleports back when it runs out.
    pub(crate) fn staggered(
        tape: &Tape,
        settings: &Settings,
        start: f64,
        before: Option<f64>,
        now: f64,
    ) -> Self {
        let at = |time: f64| {
            let time = start * tape.duration() + time;
            tape.at(if tape.covers(time) { time } else { time % tape.duration() })
        };
        let before = before.map(at);
        let mut frame = Self::between(tape, before, at(now)).posed(tape, settings);
        frame.emitter.teleported |= before.is_some_and(|before| frame.moment.time < before.time);
        frame
    }
}

/// `count` frames for a fleet of `trails`: each frame's duration, and an emitter for each trail.
///
/// Every trail plays the tape from a start of its own, and teleports back when it runs out.
pub fn fleet_frames(tape: &Tape, clock: Clock, trails: usize, count: usize) -> Vec<(f32, Vec<Emitter>)> {
    frames_of_fleet(tape, &Settings::default(), clock, trails, count)
}

/// The same, with the poses that these settings need.
pub(crate) fn frames_of_fleet(
    tape: &Tape,
    settings: &Settings,
    clock: Clock,
    trails: usize,
    count: usize,
) -> Vec<(f32, Vec<Emitter>)> {
    let times: Vec<f64> = clock.times().take(count).collect();
    let frame = |(index, &now): (usize, &f64)| {
        let before = index.checked_sub(1).map(|index| times[index]);
        let emitter = |trail: usize| {
            Frame::staggered(tape, settings, trail as f64 / trails as f64, before, now).emitter
        };
        ((now - before.unwrap_or(now)) as f32, (0..trails).map(emitter).collect())
    };
    times.iter().enumerate().map(frame).collect()
}
