//! What a recommendation says; `recommendation.json` is this, serialised.

use std::collections::BTreeMap;

use serde::Serialize;
use trailbench_algorithms::Value;

use super::{JodClip, MotionSplit, Switch};
use crate::metrics::{Metric, Metrics};
use crate::ranking::{Certainty, Concern, WorstFault};
use crate::results::stored_settings;
use crate::study::Study;
use crate::support::Machine;

/// The answer for one profile. All figures are from motion that nothing was tuned on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recommendation {
    /// Always `trailbench-recommendation`.
    pub format: &'static str,
    /// The format's version.
    pub version: u32,
    /// `rule`, or `priorities` for a profile that has them.
    pub decided_by: &'static str,
    /// How firm the choice is.
    pub certainty: Certainty,
    /// With too little motion, what to log.
    pub log_next: Option<String>,
    /// The best within the limits; `None` if nothing keeps to them. Beside an incumbent, those that
    /// are worth a switch come first.
    pub choice: Option<Candidate>,
    /// The trail that the team has today, if a recording of it was given. Its `score` and `quality` are NaN.
    pub incumbent: Option<Candidate>,
    /// With an incumbent, whether to keep it.
    pub switch: Option<Switch>,
    /// Those within the limits that the choice does not really beat.
    pub ties: Vec<Candidate>,
    /// Every other algorithm.
    pub rejected: Vec<Rejection>,
    /// The second best within the limits, which may be a tie.
    pub runner_up: Option<Candidate>,
    /// With no choice, the one that misses the limits by least.
    pub nearest: Option<Candidate>,
    /// Who would win if something else mattered most. Empty with no choice, and under the rule.
    pub other_priorities: Vec<Reweighting>,
    /// Each algorithm at its best, from the first to the last.
    pub candidates: Vec<Candidate>,
    /// For each algorithm, the settings that it cannot beat on both time and quality, the fastest first.
    pub fronts: Vec<Candidate>,
    /// What was tuned on, and what was held out.
    pub motions: Vec<MotionSplit>,
    /// Where the first two candidates' `jod` was measured.
    pub jod_clip: Option<JodClip>,
    /// How many trails the costs are for.
    pub trails: usize,
    /// The size of the fleets that were timed. Time is scaled from that to `trails`.
    pub timed_trails: usize,
    /// The version of Trailbench that measured.
    pub trailbench: &'static str,
    /// Where timings were taken.
    pub machine: Machine,
    /// The profile that reproduces this, as TOML.
    pub profile: String,
    /// A study of the candidates, as TOML.
    pub study: String,
    /// A Rust program that builds the chosen trail.
    pub snippet: Option<String>,
    /// The same in C, which is also C++. The bindings hold only the built-in algorithms.
    pub snippet_c: Option<String>,
    /// The same in C#.
    pub snippet_csharp: Option<String>,
    /// The same in JavaScript.
    pub snippet_javascript: Option<String>,
    /// The study itself. It is in no file.
    #[serde(skip)]
    pub candidates_study: Study,
}

impl Recommendation {
    /// Whether the profile has no priorities, so that the cheapest with no visible fault is chosen.
    pub fn follows_rule(&self) -> bool {
        self.decided_by == RULE
    }
}

pub(super) const RULE: &str = "rule";

/// An algorithm with tuned settings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name.
    pub algorithm: &'static str,
    /// The profile's look and what was tuned, as `--set` would take them. The rest are defaults.
    #[serde(serialize_with = "stored_settings::serialize")]
    pub settings: BTreeMap<String, Value>,
    /// The keys of those that were tuned.
    pub tuned: Vec<&'static str>,
    /// Means over motions, frame rates and takes. The first two candidates also have a `jod`.
    pub metrics: Metrics,
    /// The faults that are over their thresholds on some motion and frame rate, the furthest over first.
    pub visible: Vec<Metric>,
    /// The fault that is furthest over its threshold, or least under it. Its motion is the hardest.
    pub most_visible: Option<WorstFault>,
    /// For each of its figures, the motion and frame rate on which that is worst.
    pub worst_on: BTreeMap<&'static str, String>,
    /// One for each concern that could be measured.
    pub figures: Vec<Estimate>,
    /// Its score over that of the first candidate: the low end of the interval, the value and the
    /// high end. Less is better. Under the rule it is of time.
    pub score: [f64; 3],
    /// The same, of the priorities that are not costs; under the rule, of the most visible fault.
    pub quality: [f64; 3],
    /// Each limit that it breaks, the worst first.
    pub breaches: Vec<String>,
    /// How many settings of this algorithm were tried.
    pub trials: usize,
}

impl Candidate {
    /// Its figure for this concern.
    pub fn figure(&self, concern: Concern) -> Option<&Estimate> {
        self.figures.iter().find(|figure| figure.name == concern)
    }
}

/// A geometric mean, with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// What it is of.
    pub name: Concern,
    /// Over motions, frame rates and takes.
    pub value: f64,
    /// The interval's low end.
    pub low: f64,
    /// Its high end.
    pub high: f64,
    /// The mean on the motion and frame rate where it is highest. Limits are held against this.
    pub worst: f64,
    /// The profile's limit.
    pub limit: Option<f64>,
    /// Its fraction of the score.
    pub weight: f64,
}

impl Estimate {
    /// Whether it breaks its limit. A limit under the metric's floor counts as that.
    pub fn is_over(&self) -> bool {
        self.limit.is_some_and(|limit| self.name.excess(self.worst, limit).is_some())
    }
}

/// Why an algorithm is neither the choice nor a tie.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rejection {
    /// Its name.
    pub algorithm: &'static str,
    /// In a sentence, with figures.
    pub reason: String,
    /// The limit or bound that it misses most; `None` if it keeps them all, and only scores worse.
    pub limit: Option<&'static str>,
}

/// The answer under other priorities, and the same limits.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reweighting {
    /// Such as `flicker first`.
    pub priorities: String,
    /// The algorithm with the best score.
    pub winner: &'static str,
    /// Whether the chosen algorithm wins or ties, with settings tuned for these.
    pub choice_survives: bool,
}
