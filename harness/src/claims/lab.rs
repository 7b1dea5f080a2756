//! What the experiments share: tapes, replays from a line of text, and plain measures of a mesh.

use std::convert::Infallible;

use glam::DVec3;
use trailbench_algorithms::{Registry, Settings};

use crate::metrics::Triangles;
use crate::tape::{Reading, Row};
use crate::{BuiltinTape, Clock, Error, Metric, Metrics, Pacing, Replay, Run, Study, Tape};

pub(super) const UNSMOOTHED: &str = "ronimo ronimo.smoothing_strength=0";

pub(super) struct Lab {
    registry: Registry,
    seed: u64,
    tapes: Vec<Tape>,
    /// Runs on those tapes that need not be measured again.
    known: Vec<Run>,
}

impl Lab {
    pub(super) fn new(seed: u64, known: Vec<Run>) -> Result<Self, Error> {
        let tapes = BuiltinTape::ALL.iter().map(|tape| tape.tape(seed)).collect::<Result<_, _>>()?;
        Ok(Self { registry: Registry::builtin(), seed, tapes, known })
    }

    pub(super) fn tape(&self, name: &str) -> Result<&Tape, Error> {
        self.tapes
            .iter()
            .find(|tape| tape.name == name)
            .ok_or_else(|| Error::new(format!("no tape `{name}`")))
    }

    /// `setup` is an algorithm and then `KEY=VALUE` for its settings, `fps` and `pacing`.
    pub(super) fn replay<'a>(&self, tape: &'a Tape, setup: &str) -> Result<Replay<'a>, Error> {
        let mut words = setup.split_whitespace();
        let algorithm = self.registry.algorithm(words.next().unwrap_or_default())?;
        let (mut settings, mut fps, mut pacing) = (Settings::default(), Study::DEFAULT_FPS, Pacing::Steady);
        for word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("fps", rate) => fps = rate.parse().unwrap_or(f64::NAN),
                ("pacing", name) => pacing = name.parse()?,
                (key, value) => settings.set(self.registry.setting(key)?, value)?,
            }
        }
        Replay::new(tape, algorithm, &settings, Clock::new(fps, pacing, self.seed)?)
    }

    pub(super) fn metrics(&self, tape: &str, setup: &str) -> Result<Metrics, Error> {
        let replay = self.replay(self.tape(tape)?, setup)?;
        let (description, Clock { fps, pacing, .. }) = (replay.algorithm.description(), replay.clock);
        let is_same = |run: &&Run| {
            (&*run.tape, &*run.algorithm, run.fps, run.pacing) == (tape, description.name, fps, pacing)
                && description
                    .all_settings()
                    .all(|setting| run.settings.get(setting.key) == Some(&replay.settings.value(setting)))
        };
        let known = self.known.iter().find(is_same).map(|run| run.metrics.clone());
        known.or_else(|| replay.score(|| true)).ok_or_else(|| Error::new("the replay was called off"))
    }

    /// One that cannot be measured is no number, and so meets no rule.
    pub(super) fn metric(&self, tape: &str, setup: &str, metric: Metric) -> Result<f64, Error> {
        Ok(self.metrics(tape, setup)?.get(metric).unwrap_or(f64::NAN))
    }

    /// Every frame's mesh.
    pub(super) fn meshes(&self, tape: &Tape, setup: &str) -> Result<Vec<Triangles>, Error> {
        let mut meshes = Vec::new();
        let Ok(()) = self.replay(tape, setup)?.play(|_, _, triangles| -> Result<(), Infallible> {
            meshes.push(triangles.clone());
            Ok(())
        });
        Ok(meshes)
    }

    /// The last frame's mesh.
    pub(super) fn last_mesh(&self, tape: &Tape, setup: &str) -> Result<Triangles, Error> {
        Ok(self.meshes(tape, setup)?.pop().unwrap_or_default())
    }
}

/// Two seconds along X.
pub(super) fn straight(speed: f64) -> Result<Tape, Error> {
    let rows = [0.0, 2.0].map(|time| Row::at(time, DVec3::X * speed * time));
    Tape::from_rows("straight", rows.into(), Reading::default())
}

/// The middle of each pair of vertices of an unbroken ribbon, from head to tail.
pub(super) fn centres(mesh: &Triangles) -> Vec<DVec3> {
    mesh.positions.as_chunks().0.iter().map(|[left, right]| left.midpoint(*right)).collect()
}

pub(super) fn length(mesh: &Triangles) -> f64 {
    centres(mesh).array_windows().map(|[a, b]| a.distance(*b)).sum()
}

/// Whether each value is more than `factor` times the one before.
pub(super) fn grows(values: &[f64], factor: f64) -> bool {
    values.array_windows().all(|[before, after]| *after > factor * before && *after > 0.0)
}

/// `measure` of each case, or the first error.
pub(super) fn each<T, U, const N: usize>(
    cases: [T; N],
    measure: impl FnMut(T) -> Result<U, Error>,
) -> Result<[U; N], Error> {
    let measured: Vec<U> = cases.into_iter().map(measure).collect::<Result<_, _>>()?;
    Ok(measured.try_into().unwrap_or_else(|_| unreachable!("there is a value for each case")))
}
