//! Recordings as contenders. On a recording's tape, every algorithm gets its frames and its look.

use trailbench_algorithms::{Settings, Value};

use super::bench::Bench;
use super::{add_tape, free_name};
use crate::error::quoted;
use crate::recording::{IDEAL_SETTINGS, Playback, Recording};
use crate::tape::{Recorded, is_same_rate};
use crate::{Clock, Error, Pacing, Run, Study, Sweep, Tape};

impl Study {
    /// Finds each recording's tape, and sets that up as the recording has it. A study with no
    /// tapes gets the recordings' own.
    pub(super) fn measure_recordings(
        &self,
        recordings: &[Recording],
        tapes: &mut Vec<Tape>,
    ) -> Result<Vec<Run>, Error> {
        let mut runs: Vec<Run> = Vec::new();
        for recording in recordings {
            let (tape, playback) = match find_tape(recording, tapes) {
                Err(_) if self.tapes.is_empty() => {
                    add_tape(tapes, recording.own_tape()?);
                    find_tape(recording, tapes)?
                }
                found => found?,
            };
            let tape = &mut tapes[tape];
            self.set_stage(tape, &playback).map_err(|error| error.in_file(recording.path.display()))?;

            let file = recording.file_name();
            let name =
                recording.aim.contender.as_ref().map_or(file.clone(), |name| format!("{name} (recorded)"));
            // One name on several tapes is one contender.
            let is_taken = |label: &str| {
                self.contenders.iter().any(|contender| contender.label == label)
                    || runs.iter().any(|run| run.contender == label && run.tape == tape.name)
            };
            let run = self.measure_recording(&playback, tape, &free_name(&name, is_taken))?;
            runs.push(Run { recording: Some(file), ..run });
        }
        Ok(runs)
    }

    fn set_stage(&self, tape: &mut Tape, playback: &Playback) -> Result<(), Error> {
        let (recording, name) = (playback.recording, quoted(&tape.name));
        let earlier = tape
            .stage
            .recorded
            .as_ref()
            .map(|_| (format!("another recording on {name}"), tape.stage.settings.clone()));
        let of_contenders =
            self.contenders.iter().map(|contender| (quoted(&contender.label), self.settings_of(contender)));
        for (whose, settings) in of_contenders.chain(earlier) {
            for setting in &IDEAL_SETTINGS {
                let chosen = |settings: &Settings| {
                    settings.chosen().any(|(key, _)| key == setting.key).then(|| settings.value(setting))
                };
                if let Some((own, other)) =
                    chosen(&recording.aim.settings).zip(chosen(&settings)).filter(|(own, other)| own != other)
                {
                    let key = setting.key;
                    return Err(Error::new(format!(
                        "its `{key}` is {own}, but that of {whose} is {other}; to be compared, they need the same"
                    )));
                }
            }
        }
        if tape.stage.recorded.is_none() {
            tape.stage.settings.overlay(&recording.aim.settings);
            tape.stage.camera = playback.ideal.camera;
            let times = playback.times.as_slice().into();
            tape.stage.recorded =
                Some(Recorded { times, fps: recording.fps(), scored_from: playback.scored_from });
            tape.reading.choices.insert("frames_and_look", recording.file_name());
        }
        Ok(())
    }

    fn measure_recording(&self, playback: &Playback, tape: &Tape, label: &str) -> Result<Run, Error> {
        let (mut bench, mut most_triangles) = (Bench::new(playback.ideal.clone(), Sweep::Baseline), 0);
        playback.play(|time, triangles| {
            bench.add(&tape.at(time), triangles);
            most_triangles = most_triangles.max(triangles.indices.len() / 3);
        })?;
        let (fps, segments) = (playback.recording.fps(), most_triangles.div_ceil(2));
        let is_comparable = is_same_rate(fps, self.fps);
        let clock = Clock::new(if is_comparable { self.fps } else { fps }, Pacing::Steady, self.seed)?;
        let mut run = Run { segments, ..bench.finish("recording", label, clock, IDEAL_SETTINGS.iter()) };
        run.settings.insert(Settings::SEGMENTS.key.to_owned(), Value::Whole(segments as u32));
        run.settings.insert(Settings::MAPPING.key.to_owned(), Value::Choice(run.mapping.name()));
        if !is_comparable {
            run.unranked = Some(format!("it was recorded at {fps} fps, but the others run at {}", self.fps));
        }
        Ok(run)
    }
}

/// The tape that the recording follows most closely.
fn find_tape<'a>(recording: &'a Recording, tapes: &[Tape]) -> Result<(usize, Playback<'a>), Error> {
    let tries = tapes.iter().enumerate().map(|(place, tape)| Ok((place, recording.on(tape)?)));
    let miss = |attempt: &Result<(usize, Playback), Error>| {
        attempt.as_ref().map_or(f64::INFINITY, |(_, playback)| playback.miss)
    };
    let nearest = tries
        .min_by(|a, b| miss(a).total_cmp(&miss(b)))
        .filter(|nearest| nearest.is_ok() || tapes.len() == 1);
    nearest.unwrap_or_else(|| {
        let cause = "the recording was made on none of the tapes; name its own, or none to use its `emitter` positions";
        Err(Error::new(cause).in_file(recording.path.display()))
    })
}
