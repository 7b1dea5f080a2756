//! Recordings as contenders. On a recording's tape, every algorithm gets its frames and its look.

use std::sync::Arc;

use trailbench_algorithms::{Settings, Value};

use super::Inputs;
use crate::import::{IDEAL_SETTINGS, Recording};
use crate::metrics::Scorer;
use crate::replay::{Meter, Playback};
use crate::study::results::Run;
use crate::study::spec::Study;
use crate::support::error::quoted;
use crate::support::{Error, free_name};
use crate::tape::{Clock, Pacing, Recorded, Tape, is_same_rate};
use crate::view::View;

impl Study {
    pub(super) fn open_recordings(&self) -> Result<Vec<Arc<Recording>>, Error> {
        self.recordings.iter().map(|path| Recording::open(path).map(Arc::new)).collect()
    }

    /// Finds each recording's tape, and sets that up as the recording has it. A study with no tapes gets the
    /// recordings' own. Each playback comes with its label, and the name of its tape.
    pub(super) fn stage_recordings(
        &self,
        recordings: &[Arc<Recording>],
        tapes: &mut Vec<Tape>,
    ) -> Result<Vec<(String, String, Playback)>, Error> {
        let mut staged: Vec<(String, String, Playback)> = Vec::new();
        for recording in recordings {
            let (place, playback) = match find_tape(recording, tapes, &self.view) {
                Err(_) if self.tapes.is_empty() => {
                    let mut tape = recording.own_tape()?;
                    tape.name = free_name(&tape.name, |name| tapes.iter().any(|other| other.name == name));
                    tapes.push(tape);
                    find_tape(recording, tapes, &self.view)?
                }
                found => found?,
            };
            let tape = &mut tapes[place];
            self.set_stage(tape, &playback).map_err(|error| error.in_file(recording.path.display()))?;
            let name = recording
                .aim
                .contender
                .as_ref()
                .map_or(recording.file_name(), |name| format!("{name} (recorded)"));
            // One name on several tapes is one contender.
            let is_taken = |label: &str| {
                self.contender(label).is_ok()
                    || staged.iter().any(|(own, on, _)| own == label && *on == tape.name)
            };
            staged.push((free_name(&name, is_taken), tape.name.clone(), playback));
        }
        Ok(staged)
    }

    fn set_stage(&self, tape: &mut Tape, playback: &Playback) -> Result<(), Error> {
        let recording = &playback.recording;
        let name = quoted(&tape.name);
        let earlier = tape
            .stage
            .recorded
            .as_ref()
            .map(|_| (format!("another recording on {name}"), tape.stage.settings.clone()));
        let of_contenders =
            self.contenders.iter().map(|contender| (quoted(&contender.label), self.settings_of(contender)));
        for (whose, settings) in of_contenders.chain(earlier) {
            for setting in &IDEAL_SETTINGS {
                let chosen = |settings: &Settings| settings.has(setting).then(|| settings.value(setting));
                if let Some((own, other)) = chosen(&recording.aim.settings).zip(chosen(&settings)) {
                    let key = setting.key;
                    ensure!(
                        own == other,
                        "its `{key}` is {own}, but that of {whose} is {other}; to be compared, they need the same"
                    );
                }
            }
        }
        if tape.stage.recorded.is_none() {
            tape.stage.settings.overlay(&playback.ideal.settings);
            recording.set_camera(&mut tape.stage, playback.offset, tape.origin);
            let times = playback.times.as_slice().into();
            tape.stage.recorded =
                Some(Recorded { times, fps: recording.fps(), scored_from: playback.scored_from });
            tape.reading.choices.insert("frames_and_look", recording.file_name());
        }
        Ok(())
    }
}

impl Inputs {
    pub(crate) fn measure_recordings(&self) -> Result<Vec<Run>, Error> {
        self.recordings.iter().map(|(label, _, playback)| self.measure_recording(label, playback)).collect()
    }

    fn measure_recording(&self, label: &str, playback: &Playback) -> Result<Run, Error> {
        let Playback { ideal, recording, .. } = playback;
        let mut scorer = Scorer::new(ideal);
        let mut meter = Meter::new(ideal, &ideal.settings);
        let mut segments = 0;
        playback.play(.., |time, triangles, size| {
            scorer.add(time, triangles);
            meter.add(&ideal.head_path.at(time), triangles, size, ideal);
            // A tube pays for more vertices than it has rings. A list that repeats its vertices earns nothing by it.
            segments = segments.max((size.vertices / 2).saturating_sub(1).min(size.triangles.div_ceil(2)));
        })?;
        let (fps, study) = (recording.fps(), &self.study);
        let same_rate = study.rates().find(|own| is_same_rate(fps, *own));
        let clock = Clock::new(same_rate.unwrap_or(fps), Pacing::Steady, study.seed)?;
        let mut run = Run::new(ideal, clock, scorer.finish(), meter.finish());
        run.set_settings(&ideal.settings, IDEAL_SETTINGS.iter());
        run.settings.insert(Settings::SEGMENTS.key.to_owned(), Value::Whole(segments as u32));
        run.settings.insert(Settings::MAPPING.key.to_owned(), Value::Choice(run.mapping.name()));
        if same_rate.is_none() {
            run.unranked = Some(format!("it was recorded at {fps} fps, but the others run at {}", study.fps));
        }
        Ok(Run {
            algorithm: "recording".to_owned(),
            contender: label.to_owned(),
            recording: Some(recording.file_name()),
            mesh: Some(playback.reading()),
            segments,
            ..run
        })
    }
}

/// The tape that the recording follows most closely.
fn find_tape(recording: &Arc<Recording>, tapes: &[Tape], view: &View) -> Result<(usize, Playback), Error> {
    let tries = tapes.iter().enumerate().map(|(place, tape)| Ok((place, recording.on(tape, view)?)));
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
