//! Plays a tape through an algorithm, one frame at a time.

use glam::{DVec3, Vec3};
use trailbench_algorithms::{Algorithm, Emitter, Facing, Fleet, Mesh, Settings, Value};

use crate::event::Events;
use crate::metrics::Ideal;
use crate::tape::Moment;
use crate::{Clock, Error, Tape};

/// One algorithm with its settings, on one tape and one clock.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    pub(crate) tape: &'a Tape,
    pub(crate) algorithm: Algorithm,
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
}

/// What a game would know at the end of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub moment: Moment,
    pub dt: f32,
    pub emitter: Emitter,
    pub events: Events,
}

impl<'a> Replay<'a> {
    /// Sets up a replay. Where `width` and `facing` are `auto`, the tape decides them.
    pub fn new(
        tape: &'a Tape,
        algorithm: &Algorithm,
        settings: &Settings,
        clock: Clock,
    ) -> Result<Self, Error> {
        clock.frame_count(tape)?;
        Ok(Self { tape, algorithm: *algorithm, settings: fit_to_tape(settings, tape)?, clock })
    }

    pub(crate) fn ideal(&self) -> Ideal {
        let settings = &self.settings;
        Ideal {
            lifetime: settings.lifetime(),
            width: settings.width(),
            mapping: settings.mapping().unwrap_or(self.algorithm.description().native_mapping),
            tile_length: settings.tile_length(),
            camera: (settings.facing() == Facing::Camera).then(|| self.tape.camera()),
        }
    }

    /// Calls `visit` with every frame and its mesh, until it fails.
    pub(crate) fn play<E>(
        &self,
        mut visit: impl FnMut(&Frame, &Fleet, &Mesh) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut fleet = self.algorithm.fleet(&self.settings, 1);
        let mut mesh = Mesh::default();
        frames(self.tape, self.clock.times().take_while(|time| self.tape.covers(*time))).try_for_each(
            |frame| {
                fleet.update(frame.dt, &[frame.emitter]);
                fleet.build_mesh(self.camera(&frame), &mut mesh);
                visit(&frame, &fleet, &mesh)
            },
        )
    }

    /// The camera is part of the world, so it moves when the game shifts that.
    fn camera(&self, frame: &Frame) -> Vec3 {
        (self.tape.camera() + frame.moment.carry.shifts).as_vec3()
    }
}

/// The settings with what the tape decides filled in.
fn fit_to_tape(settings: &Settings, tape: &Tape) -> Result<Settings, Error> {
    let mut settings = settings.clone();
    if settings.value(&Settings::WIDTH) == Value::Auto {
        settings.set(&Settings::WIDTH, tape.default_width()).map_err(|error| {
            Error::new(format!("the tape's scale gives no usable width: {error}")).in_file(&tape.name)
        })?;
    }
    if settings.value(&Settings::FACING) == Value::Auto {
        settings.set(&Settings::FACING, if tape.is_planar() { "plane" } else { "camera" })?;
    }
    Ok(settings)
}

/// The frames at these times. Each tells of its own span of the tape only in sum.
fn frames(tape: &Tape, times: impl Iterator<Item = f64>) -> impl Iterator<Item = Frame> {
    let mut previous: Option<Moment> = None;
    times.map(move |time| {
        let moment = tape.at(time);
        let before = previous.replace(moment);
        let was_emitting = before.is_none_or(|before| before.emitting);
        let before = before.unwrap_or(moment);
        let dt = time - before.time;
        let velocity = if dt > 0.0 { (moment.motion - before.motion) / dt } else { DVec3::ZERO };

        let passed = tape.events_between(&before, &moment);
        let events = passed.only(Events::JUMPS).with(match (was_emitting, moment.emitting) {
            (true, false) => Events::STOP,
            (false, true) => Events::START,
            _ => Events::NONE,
        });
        // Emission that stops and starts again within one frame still breaks the trail.
        let blinked = was_emitting && moment.emitting && moment.piece > before.piece + 1;

        let mut emitter = Emitter::new(moment.position().as_vec3(), velocity.as_vec3());
        emitter.emitting = moment.emitting && !moment.vanishing && !blinked;
        emitter.teleported = passed.has(Events::TELEPORT);
        emitter.world_shift = (moment.carry.shifts - before.carry.shifts).as_vec3();
        Frame { moment, dt: dt as f32, emitter, events }
    })
}

/// `count` frames for a fleet of `trails`: each frame's duration, and an emitter for each trail.
///
/// Every trail plays the tape from a start of its own, and teleports back when it runs out.
pub fn fleet_frames(tape: &Tape, clock: Clock, trails: usize, count: usize) -> Vec<(f32, Vec<Emitter>)> {
    let times: Vec<f64> = clock.times().take(count).collect();
    let duration_of = |frame: usize| (times[frame] - times[frame.saturating_sub(1)]) as f32;
    let mut fleet: Vec<_> =
        (0..count).map(|frame| (duration_of(frame), Vec::with_capacity(trails))).collect();
    for trail in 0..trails {
        let start = tape.duration() * trail as f64 / trails as f64;
        let mut previous = start;
        let on_tape = times.iter().map(|time| (start + time) % tape.duration());
        for (Frame { moment, mut emitter, .. }, (_, emitters)) in frames(tape, on_tape).zip(&mut fleet) {
            emitter.teleported |= moment.time < std::mem::replace(&mut previous, moment.time);
            emitters.push(emitter);
        }
    }
    fleet
}
