//! A study's tapes and recordings, loaded: what its runs are made on, and can be played again from.

use std::path::Path;

use trailbench_algorithms::{Registry, Settings};

use super::takes::{Take, split};
use crate::import::TapeSource;
use crate::replay::{Footage, Playback};
use crate::study::results::{MotionSplit, Results, Run};
use crate::study::spec::Study;
use crate::support::error::quoted;
use crate::support::{Error, Progress};
use crate::tape::{Clock, STAB, Tape, TapeFacts};

/// A study with its files loaded.
pub struct Inputs {
    /// The study.
    pub study: Study,
    pub(crate) tapes: Vec<TapeFacts>,
    /// What the answer comes from, with each tape's together.
    pub(crate) takes: Vec<Take>,
    /// With tuning: what that gets, and how each motion was split.
    pub(crate) tuning_takes: Vec<Take>,
    pub(crate) motions: Vec<MotionSplit>,
    /// Each recording with its label, and the name of its tape.
    pub(crate) recordings: Vec<(String, String, Playback)>,
}

impl Inputs {
    /// With `holds_out`, each motion is split into takes to tune on and takes to judge on.
    pub(crate) fn load(study: &Study, holds_out: bool, progress: &impl Fn(Progress)) -> Result<Self, Error> {
        let warn = |name: &str, warnings: &[String]| {
            warnings.iter().for_each(|warning| progress(Progress::Warning(&format!("{name}: {warning}"))));
        };
        let recordings = study.open_recordings()?;
        let mut motions = TapeSource::load_all(&study.tapes, study.seed)?;
        let mut facts = Vec::new();
        for (_, tape) in &mut motions {
            let warning = study
                .contenders
                .iter()
                .find_map(|contender| tape.blade_warning(&study.settings_of(contender)));
            tape.reading.warnings.extend(warning);
            if let Some(share) = tape.stab_share(&study.settings)? {
                let share = format!("{:.0}% of its tip's way is along the blade", 100.0 * share);
                tape.reading.warn(format!(
                    "it is a stab, which sweeps next to nothing and is not ranked on: {share}"
                ));
                tape.reading.choices.insert(STAB, share);
            }
            if let Some(smooth) = study.unround(tape)? {
                facts.push(std::mem::replace(tape, smooth).facts());
            }
            warn(&tape.name, &tape.reading.warnings);
        }
        let mut tapes: Vec<Tape> = motions.iter().map(|(_, tape)| tape.clone()).collect();
        let recordings = study.stage_recordings(&recordings, &mut tapes)?;
        tapes[motions.len()..].iter().for_each(|tape| warn(&tape.name, &tape.reading.warnings));
        for (_, name, playback) in &recordings {
            // A recording that is also given as a tape has had its say as that.
            let mut warnings = playback.reading().warnings;
            warnings.retain(|own| {
                tapes.iter().all(|tape| tape.name != *name || !tape.reading.warnings.contains(own))
            });
            warn(&playback.recording.file_name(), &warnings);
        }
        let as_logged = |tape: &Tape| {
            facts.iter().find(|own| own.name == tape.name).cloned().unwrap_or_else(|| tape.facts())
        };
        let mut inputs = Self {
            study: study.clone(),
            tapes: tapes.iter().map(as_logged).collect(),
            takes: Vec::new(),
            tuning_takes: Vec::new(),
            motions: Vec::new(),
            recordings,
        };
        for (place, tape) in tapes.into_iter().enumerate() {
            let motion = motions.get(place).filter(|_| holds_out);
            if let Some((source, whole)) = motion {
                let (motion, tuning, held_out) = split(study, source, whole, motions.len())?;
                warn(&motion.name, &motion.warnings[whole.reading.warnings.len()..]);
                inputs.tuning_takes.extend(tuning);
                inputs.takes.extend(held_out);
                inputs.motions.push(motion);
            }
            // An incumbent is met on its own frames.
            if motion.is_none() || tape.stage.recorded.is_some() {
                inputs.takes.push(Take::new(tape, None, study.seed));
            }
        }
        let counts = |take: &Take| take.tape.facts().is_ranked_on();
        if inputs.tuning_takes.iter().any(counts) {
            inputs.tuning_takes.retain(counts);
        }
        Ok(inputs)
    }

    /// The inputs of stored results, whose relative paths start at `folder`. It fails if a tape, a recording or an
    /// algorithm is not at hand, or if a tape is no longer the one that was measured.
    pub fn of(results: &Results, folder: &Path, registry: &Registry) -> Result<Self, Error> {
        let study = Study::parse(&results.study, folder, registry).map_err(Error::without_line)?;
        // A pipe was used up by the comparison, and reading it again would wait for ever.
        for tape in study.tapes.iter().filter(|tape| !tape.is_builtin()) {
            ensure!(Path::new(&tape.source).is_file(), "{} is not a file", quoted(&tape.source));
        }
        let mut inputs = Self::load(&study, results.tuned.is_some(), &|_| ())?;
        for (place, stored) in results.tapes.iter().enumerate() {
            ensure!(
                inputs.tapes.get(place).is_some_and(|found| is_same_motion(stored, found)),
                "{} has changed since it was measured",
                quoted(&stored.name)
            );
        }
        inputs.tuning_takes.clear();
        for own in &results.answer.candidates {
            inputs.study.contender(&own.contender)?;
        }
        Ok(inputs)
    }

    /// The meshes of a run at the baseline or at another budget.
    pub fn footage(&self, run: &Run) -> Result<Footage<'_>, Error> {
        let missing =
            || error!("the study has no run of {} on {}", quoted(&run.contender), quoted(&run.tape));
        if run.recording.is_some() {
            let found =
                self.recordings.iter().find(|(label, tape, _)| (label, tape) == (&run.contender, &run.tape));
            return found.map(|(.., playback)| playback.footage()).ok_or_else(missing);
        }
        let is_its = |take: &&Take| take.tape.name == run.tape && take.mark == run.take;
        let take = self.takes.iter().find(is_its).ok_or_else(missing)?;
        let mut contender = self.study.contender(&run.contender)?.clone();
        for setting in [Settings::SEGMENTS, Settings::JOINS] {
            run.settings.get(setting.key).map_or(Ok(()), |value| contender.settings.set(&setting, value))?;
        }
        let clock = Clock::new(run.fps, run.pacing, take.seed)?;
        Ok(self.replay(take, &contender, &self.study.settings_of(&contender), clock)?.footage())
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
