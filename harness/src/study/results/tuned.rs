//! What a recommendation knows beyond a comparison.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Answer, Results, VERSION};
use crate::metrics::WorstMoment;
use crate::support::Machine;

pub(super) const RECOMMENDATION: &str = "trailbench-recommendation";

/// How the contenders were tuned, and the programs that build the choice.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The profile that reproduces the results, as TOML.
    pub profile: String,
    /// What was tuned on, and what was held out.
    pub motions: Vec<MotionSplit>,
    /// For each contender, how many settings were tried.
    #[serde(default)]
    pub trials: BTreeMap<String, usize>,
    /// The size of the fleets that were timed.
    pub timed_trails: usize,
    /// Whether each trail whose style allows it was costed as streamed.
    #[serde(default)]
    pub gpu_meshing: bool,
    /// Where the first two candidates' `jod` was measured.
    pub jod_clip: Option<JodClip>,
    /// With no choice, there are none.
    #[serde(flatten)]
    pub programs: Programs,
}

/// A program that builds the chosen trail, in each language. The bindings hold only the built-in algorithms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Programs {
    /// In Rust.
    pub snippet: Option<String>,
    /// In C, which is also C++.
    pub snippet_c: Option<String>,
    /// In C#.
    pub snippet_csharp: Option<String>,
    /// In JavaScript.
    pub snippet_javascript: Option<String>,
    /// The few lines for each engine, in Markdown.
    pub snippet_engines: Option<String>,
}

/// How one motion was used.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MotionSplit {
    /// The tape's name.
    pub name: String,
    /// `seeds` of a built-in tape, `phases` of the frames on a clip, or `stretches` of any other tape.
    pub split_by: String,
    /// The seeds, or the start of each take in seconds, that settings were tuned on.
    pub tuned_on: Vec<f64>,
    /// Those that all reported figures come from.
    pub held_out: Vec<f64>,
    /// How long each lasts.
    pub take_s: f64,
    /// What was skipped in reading it, or looks wrong.
    pub warnings: Vec<String>,
}

/// The clip on which the first two candidates' `jod` was measured. It is round the most visible fault of either.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JodClip {
    /// The motion's name.
    pub motion: String,
    /// The seed, or the start in seconds, of its held-out take.
    pub take: f64,
    /// The frame rate.
    pub fps: f64,
    /// The moment, within that take.
    pub moment: WorstMoment,
}

/// `recommendation.json`: tuned results without their runs.
#[derive(Serialize, Deserialize)]
pub struct Recommendation {
    format: String,
    version: u32,
    #[serde(flatten)]
    answer: Answer,
    #[serde(flatten)]
    tuned: Tuned,
    trailbench: String,
    machine: Machine,
    study: String,
}

impl Results {
    /// `None` if nothing was tuned.
    pub fn recommendation(&self) -> Option<Recommendation> {
        Some(Recommendation {
            format: RECOMMENDATION.to_owned(),
            version: VERSION,
            answer: self.answer.clone(),
            tuned: self.tuned.clone()?,
            trailbench: self.trailbench.clone(),
            machine: self.machine.clone(),
            study: self.study.clone(),
        })
    }
}

impl From<Recommendation> for Results {
    fn from(Recommendation { answer, tuned, trailbench, machine, study, .. }: Recommendation) -> Self {
        Self { answer, tuned: Some(tuned), trailbench, machine, ..Self::new(study) }
    }
}
