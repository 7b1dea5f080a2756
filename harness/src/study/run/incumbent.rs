//! The trail that a team has today, as recordings: what it decides of a study that is tuned.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use trailbench_algorithms::{Facing, Settings};

use crate::import::{Recording, TapeSource};
use crate::replay::Playback;
use crate::study::spec::Study;
use crate::support::Error;
use crate::support::number_format::listed;
use crate::tape::{Pacing, is_same_rate};

impl Study {
    /// The study with the first recording's look and frames and with a tape for each recording, and what that changed.
    pub(crate) fn with_look_of_recordings(&self) -> Result<(Self, Vec<String>), Error> {
        let mut study = Self { recordings: Vec::new(), ..self.clone() };
        let mut warnings = Vec::new();
        for (path, recording) in self.recordings.iter().zip(self.open_recordings()?) {
            let name = recording.file_name();
            let (motion, playback) = study.find_motion(&recording, path)?;
            if study.tapes.iter().all(|known| known.source != motion.source) {
                if !self.tapes.is_empty() {
                    warnings.push(format!("{name} was made on none of the motions, so its own is added"));
                }
                study.tapes.push(motion);
            }
            let mut recorded = study.clone();
            let changes = listed(&recorded.take_look_of(&playback)?);
            if changes.is_empty() || study.recordings.is_empty() {
                warnings.extend(
                    (!changes.is_empty()).then(|| format!("{name} replaces the profile's {changes}")),
                );
                study = recorded;
                study.recordings.push(path.clone());
            } else {
                warnings.push(format!(
                    "{name} counts only as a motion, since it would replace the first recording's {changes}"
                ));
            }
        }
        Ok((study, warnings))
    }

    /// The motion that the recording follows most closely, or else its own.
    fn find_motion(&self, recording: &Arc<Recording>, path: &Path) -> Result<(TapeSource, Playback), Error> {
        let mut fitting = Vec::new();
        for (motion, tape) in TapeSource::load_all(&self.tapes, self.seed)? {
            fitting.extend(recording.on(&tape, &self.view).ok().map(|playback| (motion, playback)));
        }
        match fitting.into_iter().min_by(|a, b| a.1.miss.total_cmp(&b.1.miss)) {
            Some(nearest) => Ok(nearest),
            None => Ok((
                TapeSource::new(path.to_string_lossy()),
                recording.on(&recording.own_tape()?, &self.view)?,
            )),
        }
    }

    /// Returns each change in words.
    fn take_look_of(&mut self, playback: &Playback) -> Result<Vec<String>, Error> {
        let before = self.settings.clone();
        let mut recorded = playback.ideal.settings.clone();
        if playback.recording.layout.is_textured() {
            recorded.set(&Settings::MAPPING, playback.ideal.mapping.name())?;
        }
        // Between these two each motion decides for itself, and the others may not be flat.
        if matches!(recorded.facing(), Facing::Plane | Facing::Camera) {
            recorded.unset(&Settings::FACING);
            self.settings.unset(&Settings::FACING);
        }
        self.settings.overlay(&recorded);
        let changed =
            Settings::SHARED.iter().filter(|setting| before.value(setting) != self.settings.value(setting));
        let mut changes: Vec<String> = changed
            .map(|setting| {
                format!("{} {} with {}", setting.key, before.value(setting), self.settings.value(setting))
            })
            .collect();
        let fps = playback.recording.fps();
        if !self.faster_fps.is_empty() || !is_same_rate(self.fps, fps) || self.pacing != Pacing::Steady {
            let (pacing, rates) = (self.pacing.label(), self.rates().join(" or "));
            changes.push(format!("{pacing} frames at {rates} fps with its own at {fps}"));
        }
        self.fps = fps;
        self.faster_fps.clear();
        self.pacing = Pacing::Steady;
        Ok(changes)
    }
}
