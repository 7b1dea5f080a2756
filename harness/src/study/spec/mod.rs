//! A study: the motions, the contenders, what is varied, and what the game needs.

mod concern;
mod file;
mod goal;
mod migration;
mod reader;
pub(super) mod stored;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_with::As;
use trailbench_algorithms::{Algorithm, Mapping, Registry, Setting, Settings};

use crate::import::{Recording, TapeSource, is_recording};
use crate::support::Error;
use crate::support::error::quoted;
use crate::support::lenient::Number;
use crate::tape::{BuiltinTape, Clock, Pacing};
use crate::view::View;
pub use concern::{Concern, Interval};
pub use goal::Goal;

/// An algorithm with settings of its own, under a name for charts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contender {
    /// Unique within a study.
    pub label: String,
    /// The algorithm.
    pub algorithm: Algorithm,
    /// These win over the study's settings.
    pub settings: Settings,
    /// Those of them that only stand for the defaults of an older file.
    implied: Vec<&'static Setting>,
}

impl Contender {
    /// The algorithm with no settings of its own, under its own name.
    pub fn plain(algorithm: &Algorithm) -> Self {
        Self {
            label: algorithm.description().name.to_owned(),
            algorithm: *algorithm,
            settings: Settings::default(),
            implied: Vec::new(),
        }
    }

    /// Every algorithm, each followed by its variants, but for those that differ in a setting
    /// which `fixed` has already decided for all.
    pub fn lineup(registry: &Registry, fixed: &Settings) -> Result<Vec<Self>, Error> {
        let mut lineup = Vec::new();
        for algorithm in registry.algorithms() {
            lineup.push(Self::plain(algorithm));
            let is_fixed = |(key, _): &(&str, &str)| fixed.chosen().any(|(chosen, _)| chosen == *key);
            for variant in
                algorithm.description().variants.iter().filter(|v| !v.settings.iter().any(is_fixed))
            {
                let mut contender = Self::plain(algorithm);
                contender.label = format!("{} ({})", contender.label, variant.label);
                for (key, value) in variant.settings {
                    contender.settings.set(registry.setting(key)?, value)?;
                }
                lineup.push(contender);
            }
        }
        Ok(lineup)
    }
}

/// What is varied, one thing at a time, around the study's own settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Sweeps {
    /// Segment budgets.
    #[serde(deserialize_with = "As::<Vec<Number>>::deserialize")]
    pub segments: Vec<u32>,
    /// Mappings that all contenders share, by name.
    pub mappings: Vec<String>,
    /// Even frame rates.
    #[serde(deserialize_with = "As::<Vec<Number>>::deserialize")]
    pub fps: Vec<f64>,
    /// Uneven clocks, at the study's frame rate.
    pub pacings: Vec<Pacing>,
    /// Whether only the answer's first two get those mappings, frame rates and clocks. The others have lost already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub answer_only: bool,
    /// Whether the baseline and the sweeps of budgets and settings are run again with round joins.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub round_joins: bool,
    /// Values of any other settings, by their keys and as `--set` takes them.
    #[serde(deserialize_with = "reader::lists_of_values", skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Vec<String>>,
}

impl Sweeps {
    fn of_budgets() -> Self {
        Self { segments: vec![8, 16, 32, 64, 128], ..Self::default() }
    }

    fn standard() -> Self {
        Self {
            mappings: Mapping::ALL.iter().map(|mapping| mapping.name().to_owned()).collect(),
            fps: vec![20.0, 30.0, 60.0, 120.0, 240.0],
            pacings: vec![Pacing::Jittered, Pacing::Dropped],
            answer_only: true,
            ..Self::of_budgets()
        }
    }

    /// Sweeps a setting, or `fps`, over these values, in place of any that it had. They are checked.
    pub fn set(&mut self, key: &str, values: &[&str], registry: &Registry) -> Result<(), Error> {
        self.answer_only &= !["fps", Settings::MAPPING.key].contains(&key);
        if key == "fps" {
            let rate = |text: &&str| {
                Clock::new(text.trim().parse().unwrap_or(f64::NAN), Pacing::Steady, 0).map(|clock| clock.fps)
            };
            self.fps = values.iter().map(rate).collect::<Result<_, _>>()?;
            return Ok(());
        }
        let setting = registry.setting(key)?;
        let values: Vec<String> =
            values.iter().map(|text| Ok(setting.parse(text)?.to_string())).collect::<Result<_, Error>>()?;
        match values.iter().map(|value| value.parse()).collect() {
            Ok(budgets) if *setting == Settings::SEGMENTS => self.segments = budgets,
            _ if *setting == Settings::MAPPING => self.mappings = values,
            _ => drop(self.settings.insert(key.to_owned(), values)),
        }
        Ok(())
    }
}

/// How a recommendation tunes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// For each contender.
    pub trials: usize,
    /// Whether the first two candidates get a perceptual score.
    pub jod: bool,
    /// Whether the game can build its trails in shaders, so that they are costed as streamed.
    pub gpu_meshing: bool,
}

/// Everything that decides an answer, but the machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// A profile's built-in name, or its file's.
    pub name: String,
    /// A sentence on the game.
    pub about: String,
    /// For the built-in tapes and the uneven clocks.
    pub seed: u64,
    /// The lowest frame rate that counts.
    pub fps: f64,
    /// Any others, in rising order.
    pub faster_fps: Vec<f64>,
    /// How evenly their frames come.
    pub pacing: Pacing,
    /// The motions.
    pub tapes: Vec<TapeSource>,
    /// Recordings, each of which is a contender on the tape that it was made on. With no `tapes`,
    /// their own emitter positions are the tapes.
    pub recordings: Vec<PathBuf>,
    /// Settings for every contender.
    pub settings: Settings,
    /// How the player sees the trails.
    pub view: View,
    /// Who is compared.
    pub contenders: Vec<Contender>,
    /// What is varied.
    pub sweeps: Sweeps,
    /// What the game needs.
    pub goal: Goal,
    /// Only a recommendation reads this.
    pub tuning: Tuning,
    /// What was left out of an older file.
    pub notes: Vec<String>,
}

impl Study {
    /// The seed where none is given.
    pub const DEFAULT_SEED: u64 = 1;
    /// The frame rate where none is given.
    pub const DEFAULT_FPS: f64 = 60.0;

    /// The frame rates that count.
    pub fn rates(&self) -> impl Iterator<Item = f64> {
        std::iter::once(self.fps).chain(self.faster_fps.iter().copied())
    }

    /// The contender with this label.
    pub fn contender(&self, label: &str) -> Result<&Contender, Error> {
        let found = self.contenders.iter().find(|contender| contender.label == label);
        found.ok_or_else(|| error!("the study has no contender {}", quoted(label)))
    }

    /// Takes over these settings for every contender that has none of its own in their place.
    pub fn change_settings(&mut self, changes: &Settings) {
        self.settings.overlay(changes);
        self.sweeps.round_joins &= !changes.has(&Settings::JOINS);
        for Contender { settings, implied, .. } in &mut self.contenders {
            implied.iter().filter(|setting| changes.has(setting)).for_each(|setting| settings.unset(setting));
        }
    }

    /// The contender's own settings over the study's.
    pub fn settings_of(&self, contender: &Contender) -> Settings {
        let mut settings = self.settings.clone();
        settings.overlay(&contender.settings);
        settings
    }

    /// Replaces the tapes and the recordings with these files and built-in tapes, which their
    /// content tells apart.
    pub fn set_inputs(&mut self, names: &[String]) {
        let (recordings, tapes): (Vec<&String>, Vec<&String>) =
            names.iter().partition(|name| is_recording(Path::new(name)));
        self.tapes = tapes.into_iter().map(TapeSource::new).collect();
        self.recordings = recordings.into_iter().map(PathBuf::from).collect();
    }

    /// With a recording, the study takes the first one's frame rate.
    pub fn take_recorded_fps(&mut self) -> Result<(), Error> {
        if let Some(first) = self.recordings.first() {
            self.fps = Recording::open(first)?.fps();
            self.faster_fps.clear();
        }
        Ok(())
    }

    /// Every algorithm and variant on every built-in tape, with the standard sweeps.
    /// `settings` apply to all.
    pub fn standard(registry: &Registry, settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            name: String::new(),
            about: String::new(),
            faster_fps: Vec::new(),
            pacing: Pacing::Steady,
            seed: Self::DEFAULT_SEED,
            fps: Self::DEFAULT_FPS,
            tapes: BuiltinTape::ALL.iter().map(|tape| TapeSource::new(tape.name)).collect(),
            recordings: Vec::new(),
            contenders: Contender::lineup(registry, &settings)?,
            settings,
            view: View::default(),
            sweeps: Sweeps::standard(),
            goal: Goal::default(),
            tuning: Tuning { trials: 24, jod: true, gpu_meshing: false },
            notes: Vec::new(),
        })
    }
}
