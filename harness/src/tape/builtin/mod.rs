//! The tapes that need no file.

mod games;
mod hard;

use glam::{DVec2, DVec3};
use rand::rngs::ChaCha8Rng;
use trailbench_algorithms::Settings;

use super::{Reading, Row, Tape};
use crate::support::{Error, seeded};
pub(crate) use hard::WIDTH;

/// Of the tapes with a steady one.
pub(crate) const SPEED: f64 = 10.0;

/// A tape that needs no file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BuiltinTape {
    /// The name that commands take.
    pub name: &'static str,
    /// What happens on it.
    pub summary: &'static str,
    generate: fn(&mut ChaCha8Rng) -> Vec<Row>,
    /// What `width=auto` stands for, where the tape means something only at one width.
    width: Option<f64>,
    /// From the middle of the motion.
    camera: Option<DVec3>,
}

impl BuiltinTape {
    /// The tapes that look like games, on which algorithms are ranked by default.
    pub const ALL: &[Self] = games::TAPES;
    /// The tapes of the [hard motions](crate::try_hard_motions).
    pub const HARD: &[Self] = hard::TAPES;

    const fn new(
        name: &'static str,
        summary: &'static str,
        generate: fn(&mut ChaCha8Rng) -> Vec<Row>,
    ) -> Self {
        Self { name, summary, generate, width: None, camera: None }
    }

    /// [`ALL`](Self::ALL), and then [`HARD`](Self::HARD).
    pub fn every() -> impl Iterator<Item = &'static Self> + Clone {
        Self::ALL.iter().chain(Self::HARD)
    }

    pub(crate) fn tape(&self, seed: u64) -> Result<Tape, Error> {
        let mut reading = Reading::of_format("built-in");
        reading.choices.insert("seed", seed.to_string());
        let mut tape =
            Tape::from_rows(self.name, (self.generate)(&mut seeded::generator(seed, self.name)), reading)?;
        self.width.iter().try_for_each(|width| tape.stage.settings.set(&Settings::WIDTH, width))?;
        tape.stage.camera = self.camera;
        Ok(tape)
    }
}

/// Samples `position`, which is called in the order of time and so may keep state.
fn trace(duration: f64, rate: f64, mut position: impl FnMut(f64) -> DVec3) -> Vec<Row> {
    let times = (0..=(duration * rate).round() as usize).map(|index| index as f64 / rate);
    times.map(|time| Row::at(time, position(time))).collect()
}

fn heading(angle: f64) -> DVec3 {
    DVec2::from_angle(angle).extend(0.0)
}
