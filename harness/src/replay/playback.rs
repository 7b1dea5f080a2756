//! Lays a recording over its tape, and measures it.

use std::path::Path;

use glam::DVec3;

use crate::import::Recording;
use crate::mesh::Triangles;
use crate::metrics::{Ideal, Metrics, Scorer};
use crate::support::error::quoted;
use crate::support::statistics::median;
use crate::support::{Error, limits};
use crate::tape::{Reading, Tape, median_step};

/// Measures the recording in this file. Without a `tape`, its own emitter positions are the tape.
pub fn score_recording(path: &Path, tape: Option<&Tape>) -> Result<Metrics, Error> {
    let recording = Recording::open(path)?;
    let tape = tape.cloned().map_or_else(|| recording.own_tape(), Ok)?;
    let playback = recording.on(&tape)?;
    let mut scorer = Scorer::new(&playback.ideal);
    playback.play(|time, triangles| scorer.add(time, triangles))?;
    Ok(scorer.finish())
}

/// A recording on the tape that it was made on.
pub(crate) struct Playback<'a> {
    pub recording: &'a Recording,
    pub ideal: Ideal,
    /// On the tape's clock.
    pub times: Vec<f64>,
    pub scored_from: f64,
    /// How far the emitter typically is from the tape's, in widths.
    pub miss: f64,
    origin: DVec3,
}

impl Recording {
    pub(crate) fn own_tape(&self) -> Result<Tape, Error> {
        Tape::from_rows(&self.file_name(), self.rows.clone(), Reading::of_format("recording"))
            .map_err(|error| error.in_file(self.path.display()))
    }

    /// By its typical frame, in whole frames a second.
    pub(crate) fn fps(&self) -> f64 {
        let step = median_step(&self.rows).unwrap_or(1.0);
        step.recip().round().clamp(*limits::FPS.start(), *limits::FPS.end())
    }

    /// Its times may count from the tape's start, or share the tape's clock.
    pub(crate) fn on(&self, tape: &Tape) -> Result<Playback<'_>, Error> {
        let aim = &self.aim;
        let [from_start, same_clock] = [0.0, tape.start_time].map(|offset| {
            let misses = self
                .rows
                .iter()
                .map(|row| tape.at(row.time - offset).position().distance(row.position - tape.origin));
            let outside = self.rows.iter().position(|row| !tape.covers(row.time - offset));
            (median(misses).unwrap_or_default() / aim.settings.width(), outside, offset)
        });
        let prefers_same_clock =
            (same_clock.0, same_clock.1.is_some()) < (from_start.0, from_start.1.is_some());
        let (miss, outside, offset) = if prefers_same_clock { same_clock } else { from_start };
        if miss > 1.0 {
            let name = quoted(&tape.name);
            let cause = format!(
                "the recording was not made on the tape {name}: its emitter is typically {miss:.1} widths from the \
                 tape's; for a built-in tape, give the same --seed"
            );
            return Err(Error::new(cause).in_file(self.path.display()));
        }
        if let Some(frame) = outside {
            let time = self.rows[frame].time;
            let duration = tape.duration();
            return Err(
                self.locate(Error::new(format!("time {time} is outside the tape's {duration} s")), frame)
            );
        }
        let ideal =
            Ideal::new(tape, &aim.settings, aim.mapping, aim.camera.map(|camera| camera - tape.origin));
        let times: Vec<f64> = self.rows.iter().map(|row| row.time - offset).collect();
        // A trail that is there from the first frame was drawn by motion that the tape lacks.
        let has_a_past =
            times[0] <= 0.0 && spans_more_than(&self.triangles(0, tape.origin)?, 2.0 * ideal.width);
        let scored_from = if has_a_past { ideal.now.lifetime } else { times[0] };
        Ok(Playback { recording: self, ideal, times, scored_from, miss, origin: tape.origin })
    }
}

impl Playback<'_> {
    /// Calls `visit` with the time and the mesh of every frame that counts.
    pub(crate) fn play(&self, mut visit: impl FnMut(f64, &Triangles)) -> Result<(), Error> {
        for (frame, &time) in self.times.iter().enumerate() {
            let triangles = self.recording.triangles(frame, self.origin)?;
            if time >= self.scored_from {
                visit(time, &triangles);
            }
        }
        Ok(())
    }
}

fn spans_more_than(triangles: &Triangles, length: f64) -> bool {
    let mut corners = triangles.indices.iter().map(|index| triangles.positions[*index as usize]);
    corners.next().is_some_and(|first| corners.any(|corner| corner.distance(first) > length))
}
