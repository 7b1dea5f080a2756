//! From version 1 of a study or a profile, which left out defaults that have since changed.

use trailbench_algorithms::{Facing, Joins, Settings};

use super::{Contender, Study};
use crate::support::Error;

/// The settings of `steady` that mean nothing any more.
const RETIRED: [&str; 3] = ["steady.smoothing", "steady.smoothing_duration", "steady.tremor"];
const RENAMED: [&str; 2] = ["steady.corrections", "corrections"];
const OLD_DEFAULTS: [[&str; 2]; 4] = [
    ["homeworld.clock", "frames"],
    ["hermite.advance", "velocity"],
    ["classic.overflow", "shorten"],
    ["history.overflow", "shorten"],
];
const OLD_SEGMENTS: u32 = 32;

/// What a setting's key in a file is now. One that is gone gets a note instead.
pub(super) fn current_key(key: &str, notes: &mut Vec<String>) -> Option<String> {
    if !RETIRED.contains(&key) {
        return Some(if key == RENAMED[0] { RENAMED[1] } else { key }.to_owned());
    }
    let note = format!("`{key}` is left out, since `steady` no longer has it");
    notes.extend(Some(note).filter(|note| !notes.contains(note)));
    None
}

impl Study {
    /// Gives the usual contenders the variants that they had.
    pub(super) fn take_old_lineup(&mut self) -> Result<(), Error> {
        self.contenders.retain(|own| own.label != "hermite (velocity)");
        for own in self.contenders.iter_mut().filter(|own| own.label == "homeworld (frames)") {
            own.label = "homeworld (seconds)".to_owned();
            own.settings.set(own.algorithm.description().setting(OLD_DEFAULTS[0][0])?, "seconds")?;
        }
        Ok(())
    }

    /// A profile leaves the join, the budget and the knobs to tuning, as it did.
    pub(super) fn write_old_defaults(&mut self, is_tuned: bool) -> Result<(), Error> {
        let may_be_blade = self.tapes.iter().any(|tape| tape.blade.is_some()) || !self.recordings.is_empty();
        for Contender { algorithm, settings, implied, .. } in &mut self.contenders {
            let description = algorithm.description();
            let mut given = self.settings.clone();
            given.overlay(settings);
            let is_knob = |key: &str| description.knobs.iter().any(|knob| knob.setting.key == key);
            let own = OLD_DEFAULTS.iter().filter(|[key, _]| !(is_tuned && is_knob(key)));
            let own =
                own.filter_map(|[key, value]| Some((description.setting(key).ok()?, value.to_string())));
            let has_other_budget = may_be_blade
                || given.facing() == Facing::Blade
                || description.at_frame_rate(&given, self.fps).segments != OLD_SEGMENTS;
            let budget = (has_other_budget && !is_tuned && !description.has_segment_per_frame)
                .then(|| (&Settings::SEGMENTS, OLD_SEGMENTS.to_string()));
            for (setting, value) in own.chain(budget).filter(|(setting, _)| !given.has(setting)) {
                if is_tuned {
                    self.settings.set(setting, value)?;
                } else {
                    settings.set(setting, value)?;
                    implied.push(setting);
                }
            }
        }
        if !is_tuned && !self.settings.has(&Settings::JOINS) {
            self.settings.set(&Settings::JOINS, Joins::Mitre.name())?;
            self.sweeps.round_joins = true;
        }
        Ok(())
    }
}
