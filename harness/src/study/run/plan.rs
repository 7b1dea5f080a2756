//! Which runs a study has: each variation, on each take and frame rate, by each contender.

use itertools::Itertools;
use trailbench_algorithms::{Joins, Setting, Settings};

use super::{Inputs, Take};
use crate::import::IDEAL_SETTINGS;
use crate::replay::Replay;
use crate::study::results::Sweep;
use crate::study::spec::{Contender, Study};
use crate::support::error::quoted;
use crate::support::{Error, limits};
use crate::tape::{Clock, Pacing};

/// One departure from the baseline.
#[derive(Clone, PartialEq)]
pub(crate) enum Variation {
    Baseline,
    /// A setting, and its value as `--set` takes it.
    Setting(&'static Setting, String),
    Fps(f64),
    Pacing(Pacing),
}

impl Variation {
    pub(crate) fn sweep(&self) -> Sweep {
        match self {
            Self::Baseline => Sweep::Baseline,
            Self::Setting(setting, _) if **setting == Settings::SEGMENTS => Sweep::Segments,
            Self::Setting(setting, _) if **setting == Settings::MAPPING => Sweep::Mapping,
            Self::Setting(..) => Sweep::Setting,
            Self::Fps(_) => Sweep::Fps,
            Self::Pacing(_) => Sweep::Pacing,
        }
    }

    /// Whether it tests how well an answer holds, and so matters most for those that lead.
    pub(crate) fn is_for_leaders(&self) -> bool {
        matches!(self.sweep(), Sweep::Mapping | Sweep::Fps | Sweep::Pacing)
    }

    pub(crate) fn budget(segments: impl ToString) -> Self {
        Self::Setting(&Settings::SEGMENTS, segments.to_string())
    }
}

/// A run that is still to be made.
#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub contender: String,
    pub take: &'a Take,
    pub replay: Replay<'a>,
    pub variation: Variation,
    /// Only a motion's first take is timed.
    pub is_timed: bool,
    /// Whether it is another job again, with round joins.
    pub is_round: bool,
}

impl Job<'_> {
    /// The same with round joins, unless it has those or its shape has none.
    pub(crate) fn rounded(&self) -> Option<Self> {
        let mut replay = self.replay.clone();
        let settings = &mut replay.settings;
        (settings.facing().has_joins() && settings.joins != Joins::Round).then_some(())?;
        settings.set(&Settings::JOINS, Joins::Round.name()).ok()?;
        Some(Self { replay, is_round: true, ..self.clone() })
    }
}

impl Study {
    /// The baseline first, and each once. `more_budgets` join the sweep of segments.
    pub(crate) fn variations(&self, more_budgets: &[usize]) -> Result<Vec<Variation>, Error> {
        let sweeps = &self.sweeps;
        let budgets = sweeps.segments.iter().map(|count| *count as usize).chain(more_budgets.iter().copied());
        let budgets = budgets.filter(|count| Settings::SEGMENTS.parse(&count.to_string()).is_ok());
        let mapping = |name: &String| Variation::Setting(&Settings::MAPPING, name.to_lowercase());
        let mut all = vec![Variation::Baseline];
        all.extend(budgets.map(Variation::budget).chain(sweeps.mappings.iter().map(mapping)));
        for (key, values) in &sweeps.settings {
            let mut read =
                self.contenders.iter().flat_map(|contender| contender.algorithm.description().all_settings());
            let unread = || error!("{} cannot be swept, since no contender reads it", quoted(key));
            let setting = read.find(|setting| setting.key == key).ok_or_else(unread)?;
            all.extend(values.iter().map(|value| Variation::Setting(setting, value.clone())));
        }
        let rates = sweeps.fps.iter().copied().filter(|fps| !self.rates().contains(fps));
        let pacings = sweeps.pacings.iter().copied().filter(|own| *own != self.pacing);
        all.extend(rates.map(Variation::Fps).chain(pacings.map(Variation::Pacing)));
        all.truncate(limits::RUNS + 1);
        Ok(all
            .iter()
            .enumerate()
            .filter(|(place, own)| !all[..*place].contains(own))
            .map(|(_, own)| own.clone())
            .collect())
    }
}

impl Inputs {
    pub(crate) fn replay<'a>(
        &self,
        take: &'a Take,
        contender: &Contender,
        settings: &Settings,
        clock: Clock,
    ) -> Result<Replay<'a>, Error> {
        let mut settings = settings.clone();
        // The recording alone says what the ideal trail is, so that both sides are held against the same.
        if take.tape.stage.recorded.is_some() && !self.motions.is_empty() {
            IDEAL_SETTINGS.iter().for_each(|setting| settings.unset(setting));
        }
        if take.tape.stage.settings.colour_curve.is_none() {
            settings = self.study.view.with_fade(&settings);
        }
        // A game keeps one budget at all its frame rates, so one that follows them is set for the highest.
        if let Some(highest) = self.study.faster_fps.last()
            && contender.algorithm.description().has_segment_per_frame
        {
            settings = contender.algorithm.description().at_frame_rate(&settings, *highest);
        }
        let replay = Replay::new(&take.tape, &contender.algorithm, &settings, clock)?;
        Ok(replay.with_view(&self.study.view).with_gpu_meshing(self.study.tuning.gpu_meshing))
    }

    /// The jobs of one variation, by tape, frame rate, take and contender. None repeats the baseline's settings.
    pub(crate) fn plan<'a>(
        &self,
        takes: &'a [Take],
        contenders: &[Contender],
        variation: &Variation,
    ) -> Result<Vec<Job<'a>>, Error> {
        let study = &self.study;
        let (rates, pacing) = match *variation {
            Variation::Fps(fps) => (vec![fps], study.pacing),
            Variation::Pacing(pacing) => (study.rates().collect(), pacing),
            _ => (study.rates().collect(), study.pacing),
        };
        let mut jobs = Vec::new();
        for takes in takes.chunk_by(|a, b| a.tape.name == b.tape.name) {
            for (fps, (place, take)) in
                rates.iter().flat_map(|fps| takes.iter().enumerate().map(move |take| (fps, take)))
            {
                let clock = Clock::new(*fps, pacing, take.seed)?;
                for contender in contenders {
                    let mut settings = study.settings_of(contender);
                    let mut replay = self.replay(take, contender, &settings, clock)?;
                    if let Variation::Setting(setting, value) = variation {
                        let is_read =
                            contender.algorithm.description().all_settings().any(|own| own == *setting);
                        if !is_read || replay.settings.value(setting) == setting.parse(value)? {
                            continue;
                        }
                        settings.set(setting, value)?;
                        replay = self.replay(take, contender, &settings, clock)?;
                    }
                    let (contender, variation) = (contender.label.clone(), variation.clone());
                    let is_timed = place == 0;
                    jobs.push(Job { contender, take, replay, variation, is_timed, is_round: false });
                }
            }
        }
        Ok(jobs)
    }
}
