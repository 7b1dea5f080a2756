//! Finds the tapes of stored results again, so that their runs can be replayed.

use std::path::Path;

use trailbench_algorithms::Registry;

use super::Study;
use super::toml_file::Reader;
use crate::results::{Results, Sweep};
use crate::support::Error;
use crate::support::error::quoted;
use crate::tape::{Tape, TapeFacts};

impl Results {
    /// Fills [`loaded_tapes`](Self::loaded_tapes) from the stored study, and returns that study.
    ///
    /// Any relative path in it starts at `folder`. It fails if a tape, a recording or an algorithm is
    /// not at hand, or if a tape is no longer the one that was measured.
    pub fn load_tapes(&mut self, folder: &Path, registry: &Registry) -> Result<Study, Error> {
        let study = Reader { text: &self.study, registry }.study(folder).map_err(Error::without_line)?;
        let baselines =
            self.runs.iter().filter(|run| run.sweep == Sweep::Baseline && run.recording.is_none());
        let measured = baselines.filter(|run| run.tape == self.runs[0].tape).map(|run| &run.contender);
        if !measured.eq(study.contenders.iter().map(|contender| &contender.label)) {
            return Err(Error::new("the stored study has other contenders than the runs"));
        }
        // A pipe was used up by the comparison, and reading it again would wait for ever.
        if let Some(tape) =
            study.tapes.iter().find(|tape| !tape.is_builtin() && !Path::new(&tape.source).is_file())
        {
            return Err(Error::new(format!("{} is not a file", quoted(&tape.source))));
        }
        let mut tapes = study.load_tapes()?;
        study.stage_recordings(&study.open_recordings()?, &mut tapes)?;
        for (index, stored) in self.tapes.iter().enumerate() {
            if !tapes.get(index).map(Tape::facts).is_some_and(|found| is_same_motion(stored, &found)) {
                return Err(Error::new(format!(
                    "{} has changed since it was measured",
                    quoted(&stored.name)
                )));
            }
        }
        self.loaded_tapes = tapes;
        Ok(study)
    }
}

/// Another machine's sines may differ in the last digits.
fn is_same_motion(stored: &TapeFacts, found: &TapeFacts) -> bool {
    let lengths = |facts: &TapeFacts| {
        [[facts.path_length].as_slice(), &facts.first_position, &facts.last_position].concat()
    };
    let is_near = |(own, other): (f64, f64)| (own - other).abs() <= 1e-9 * own.abs().max(stored.path_length);
    stored.samples == found.samples
        && stored.events == found.events
        && (stored.duration_s / found.duration_s - 1.0).abs() <= 1e-9
        && lengths(stored).into_iter().zip(lengths(found)).all(is_near)
}
