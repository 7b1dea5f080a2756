//! The rig that flies an experiment: one algorithm on one tape and clock, set up by a line of text.

use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};
use trailbench_algorithms::{Algorithm, Emitter, Fleet, Joins, Registry, Settings, check_mesh};

use super::shot::Shot;
use crate::mesh::Triangles;
use crate::metrics::{Metric, Metrics, Scorer};
use crate::replay::{Frame, Replay};
use crate::study::Study;
use crate::support::Error;
use crate::tape::{BuiltinTape, Clock, Pacing, Reading, Row, Tape};

/// Each change gives a new rig, so experiments can share one across threads.
#[derive(Clone)]
pub(super) struct Rig {
    pub tape: Tape,
    pub algorithm: Algorithm,
    settings: Settings,
    clock: Clock,
    seed: u64,
    /// One for each built-in tape, made when it is first needed.
    builtin_tapes: Arc<[OnceLock<Result<Tape, Error>>]>,
    broken_frames: Arc<AtomicUsize>,
}

impl Rig {
    /// The first algorithm with its defaults, on a straight flight at an even 60 fps.
    pub(super) fn new(seed: u64) -> Result<Self, Error> {
        Ok(Self {
            tape: straight(1.0)?,
            algorithm: Registry::builtin().algorithms()[0],
            settings: Settings::default(),
            clock: Clock::new(Study::DEFAULT_FPS, Pacing::Steady, seed)?,
            seed,
            builtin_tapes: BuiltinTape::every().map(|_| OnceLock::new()).collect(),
            broken_frames: Arc::default(),
        })
    }

    /// Takes any algorithm, also one from outside, and counts its broken frames from zero.
    pub(super) fn flying(&self, algorithm: Algorithm, settings: Settings) -> Self {
        Self { algorithm, settings, broken_frames: Arc::default(), ..self.clone() }
    }

    /// Each word of `setup` is a built-in algorithm, or `KEY=VALUE` for a setting, `fps` or `pacing`.
    pub(super) fn with(&self, setup: &str) -> Result<Self, Error> {
        let registry = Registry::builtin();
        let mut rig = self.clone();
        for word in setup.split_whitespace() {
            match word.split_once('=') {
                None => rig.algorithm = *registry.algorithm(word)?,
                Some(("fps", rate)) => {
                    rig.clock = Clock::new(rate.parse().unwrap_or(f64::NAN), rig.clock.pacing, self.seed)?
                }
                Some(("pacing", name)) => rig.clock.pacing = name.parse()?,
                Some((key, value)) => rig.settings.set(registry.setting(key)?, value)?,
            }
        }
        Ok(rig)
    }

    /// On the built-in tape of this name.
    pub(super) fn on(&self, name: &str) -> Result<Self, Error> {
        let found = BuiltinTape::every().zip(&*self.builtin_tapes).find(|(tape, _)| tape.name == name);
        let (builtin, made) = found.ok_or_else(|| error!("there is no built-in tape `{name}`"))?;
        Ok(Self { tape: made.get_or_init(|| builtin.tape(self.seed)).clone()?, ..self.clone() })
    }

    /// On a tape of the experiment's own.
    pub(super) fn on_tape(&self, tape: Tape) -> Self {
        Self { tape, ..self.clone() }
    }

    pub(super) fn replay(&self) -> Result<Replay<'_>, Error> {
        // The experiments read a mesh as a row of quads, with no fans between them.
        let mut settings = self.settings.clone();
        settings.set(&Settings::JOINS, Joins::Mitre.name())?;
        Replay::new(&self.tape, &self.algorithm, &settings, self.clock)
    }

    /// The figures that a comparison would give, though those of the outline may be missing.
    pub(super) fn metrics(&self) -> Result<Metrics, Error> {
        let replay = self.replay()?;
        let mut scorer = Scorer::new(&replay.ideal()).of_probes_alone();
        self.play(&replay, |_, _, _| (), |frame, mesh, _| scorer.add(frame.moment.time, mesh));
        Ok(scorer.finish().metrics)
    }

    /// A metric that cannot be measured is NaN, and so meets no rule.
    pub(super) fn metric(&self, metric: Metric) -> Result<f64, Error> {
        Ok(self.metrics()?.get(metric).unwrap_or(f64::NAN))
    }

    /// Every frame's mesh.
    pub(super) fn meshes(&self) -> Result<Vec<Triangles>, Error> {
        let mut meshes = Vec::new();
        self.play(&self.replay()?, |_, _, _| (), |_, mesh, _| meshes.push(mesh.clone()));
        Ok(meshes)
    }

    /// Every frame's quads.
    pub(super) fn fly(&self) -> Result<Vec<Shot>, Error> {
        self.fly_with(|_, _, _| (), |place| place)
    }

    /// `edit` may change each frame's emitter and camera, and `undo` takes that off the vertices.
    pub(super) fn fly_with(
        &self,
        edit: impl Fn(f64, &mut Emitter, &mut Vec3),
        undo: impl Fn(DVec3) -> DVec3,
    ) -> Result<Vec<Shot>, Error> {
        let replay = self.replay()?;
        let width = replay.settings.width();
        let in_widths = |place: DVec3| (place + self.tape.origin) / width;
        let mut shots = Vec::new();
        self.play(&replay, edit, |frame, mesh, is_sound| {
            let indices = if is_sound { &mesh.indices[..] } else { &[] };
            let corner = |index: u32| in_widths(undo(mesh.positions[index as usize]));
            shots.push(Shot::new(frame.moment.time, in_widths(frame.moment.position()), indices, corner));
        });
        Ok(shots)
    }

    /// The trail's length in the last frame, in widths.
    pub(super) fn final_length(&self) -> Result<f64, Error> {
        Ok(self.fly()?.last().map_or(f64::NAN, Shot::length))
    }

    /// `visit` is also told whether the frame is sound.
    fn play(
        &self,
        replay: &Replay,
        edit: impl Fn(f64, &mut Emitter, &mut Vec3),
        mut visit: impl FnMut(&Frame, &Triangles, bool),
    ) {
        let state_bytes = self.algorithm.fleet(&replay.settings, 1).state_bytes();
        let Ok(()) = replay.play_edited(edit, |frame, fleet, mesh| -> Result<(), Infallible> {
            visit(frame, mesh, self.check(fleet, mesh, state_bytes));
            Ok(())
        });
    }

    /// Whether the mesh is sound and each trail still takes `state_bytes`. If not, the frame counts as broken.
    pub(super) fn check(&self, fleet: &Fleet, mesh: &Triangles, state_bytes: usize) -> bool {
        let max_triangles = fleet.settings().max_indices() / 3 * fleet.trail_count();
        let is_sound =
            check_mesh(&mesh.positions, &mesh.indices, max_triangles, |at| at.as_vec3().to_array()).is_ok()
                && mesh.uvs.iter().all(|uv| uv.is_finite())
                && fleet.state_bytes() == state_bytes;
        self.broken_frames.fetch_add(usize::from(!is_sound), Ordering::Relaxed);
        is_sound
    }

    /// Over all flights since [`flying`](Self::flying).
    pub(super) fn broken_frames(&self) -> usize {
        self.broken_frames.load(Ordering::Relaxed)
    }
}

/// Two seconds along X.
pub(super) fn straight(speed: f64) -> Result<Tape, Error> {
    let rows = [0.0, 2.0].map(|time| Row::at(time, DVec3::X * speed * time));
    Tape::from_rows("straight", rows.to_vec(), Reading::default())
}
