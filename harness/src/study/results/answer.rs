//! What the rule makes of a study's runs.
//!
//! A stored recommendation is read back, and may lack the keys that have a default.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use trailbench_algorithms::Value;

use crate::metrics::{Metric, Metrics};
use crate::study::spec::{Concern, stored};
use crate::support::number_format::figure;

/// What to adopt, and why not the others.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// `rule`. A stored recommendation may have gone by a score of its priorities.
    #[serde(default)]
    pub decided_by: String,
    /// How firm the choice is.
    #[serde(default)]
    pub certainty: Certainty,
    /// With too little motion, what to log.
    pub log_next: Option<String>,
    /// `None` if nothing keeps the limits and the bounds. Beside an incumbent, those that are worth a switch come first.
    pub choice: Option<Candidate>,
    /// The second best of those that keep them, which may be a tie.
    pub runner_up: Option<Candidate>,
    /// With no choice, the one that misses by least.
    pub nearest: Option<Candidate>,
    /// The trail that the team has today: on each tape, the first recording.
    pub incumbent: Option<Candidate>,
    /// With an incumbent, whether to keep it.
    pub switch: Option<Switch>,
    /// Any further recordings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_recordings: Vec<Candidate>,
    /// Those that the figures cannot tell from the choice.
    pub ties: Vec<Candidate>,
    /// Every other algorithm.
    pub rejected: Vec<Rejection>,
    /// With priorities, who would win if something else came first.
    pub other_priorities: Vec<Reweighting>,
    /// Each algorithm at its best, from the first to the last.
    pub candidates: Vec<Candidate>,
    /// For each algorithm, the set-ups that it cannot beat on both time and severity, the fastest first.
    pub fronts: Vec<Candidate>,
    /// The tapes that count.
    #[serde(default)]
    pub tapes: Vec<String>,
    /// How many trails the costs in `figures` are for.
    pub trails: usize,
}

impl Answer {
    pub(crate) const RULE: &str = "rule";

    /// Whether the rule decided, as it has in all but a stored recommendation.
    pub fn follows_rule(&self) -> bool {
        self.decided_by == Self::RULE
    }
}

/// How firm an answer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Certainty {
    /// The figures set the choice apart from all others.
    #[default]
    Clear,
    /// They cannot tell it from at least one other.
    Tie,
    /// There is too little motion to go by, or a figure could not be measured.
    #[serde(rename = "cannot tell")]
    CannotTell,
}

/// One contender with one join and one budget, or a recording.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Candidate {
    /// The algorithm's name, or `recording`.
    pub algorithm: String,
    /// The contender's label.
    pub contender: String,
    /// The study's settings, the budget, the join, and those of its own that are not its defaults.
    #[serde(with = "stored::settings")]
    pub settings: BTreeMap<String, Value>,
    /// The keys of those that the study did not give.
    pub tuned: Vec<String>,
    /// Whether it is within bounds on every tape.
    pub ranked: bool,
    /// The time for one trail and frame, on the worst motion.
    pub ns: Option<f64>,
    /// The vertices of one trail, likewise.
    pub vertices: Option<f64>,
    /// Its faults together on its worst motion, each by its weight.
    pub severity: Option<f64>,
    /// The fault that is furthest over its threshold, or least under it. Its motion is the hardest.
    pub most_visible: Option<WorstFault>,
    /// The faults that are over their thresholds in some run, the furthest over first.
    pub visible: Vec<Metric>,
    /// The faults that none of its runs could measure.
    pub unmeasured: Vec<Metric>,
    /// Means over its runs. The first two of a recommendation also have a `jod`.
    pub metrics: Metrics,
    /// One for each concern that could be measured.
    pub figures: Vec<Estimate>,
    /// For each of those, the motion and frame rate on which it is worst.
    pub worst_on: BTreeMap<String, String>,
    /// Its cost over that of the first candidate: the low end of the spread, the value and the high end.
    pub score: [Option<f64>; 3],
    /// The same of its severity.
    pub quality: [Option<f64>; 3],
    /// Each limit or bound that it breaks, the worst first.
    pub breaches: Vec<String>,
    /// How many settings of its contender were tried in tuning.
    pub trials: usize,
}

impl Candidate {
    /// Its figure for this concern.
    pub fn figure(&self, concern: Concern) -> Option<&Estimate> {
        self.figures.iter().find(|figure| figure.name == concern)
    }
}

/// One figure over a set-up's runs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// What it is of.
    pub name: Concern,
    /// The geometric mean.
    pub value: f64,
    /// The low end of that mean's 95% interval over the takes, or of the timings' spread.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// On the worst motion and frame rate. The rule, the limits and the page go by this.
    pub worst: f64,
    /// The study's limit.
    pub limit: Option<f64>,
    /// Its share of all priorities.
    pub weight: f64,
}

impl Estimate {
    /// Whether it breaks its limit. A limit under the metric's floor counts as that.
    pub fn is_over(&self) -> bool {
        self.limit.is_some_and(|limit| self.name.excess(self.worst, limit).is_some())
    }
}

/// A fault on the motion where it is furthest over its threshold.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorstFault {
    /// One of [`Metric::FAULTS`].
    pub fault: Metric,
    /// Its figure on that motion.
    pub size: f64,
    /// That over its threshold. It is visible from 1.
    pub times_threshold: f64,
    /// The motion's name.
    pub motion: String,
}

impl WorstFault {
    /// Whether it is over its threshold.
    pub fn is_visible(&self) -> bool {
        self.times_threshold >= 1.0
    }
}

/// Such as `facet of 1.88 px on sword, 2.11 times its threshold`.
impl fmt::Display for WorstFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fault, size, times_threshold, motion } = self;
        let [size, times] = [*size, *times_threshold].map(figure);
        write!(f, "{} of {size} {} on {motion}, {times} times its threshold", fault.noun(), fault.unit())
    }
}

/// What would change if the first candidate replaced the incumbent. Both are measured on the recording's frames, and
/// only on the faults that the recording shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Switch {
    /// `switch` or `keep yours`.
    pub verdict: String,
    /// The candidate's algorithm.
    pub algorithm: String,
    /// The faults that are visible in the incumbent alone, the most visible first.
    pub removes: Vec<Metric>,
    /// Those that are visible in the candidate alone.
    pub adds: Vec<Metric>,
    /// Those that are visible in both.
    pub keeps: Vec<Metric>,
    /// The size of each of those faults: the incumbent's, and then the candidate's.
    pub sizes: BTreeMap<Metric, [Option<f64>; 2]>,
    /// The vertices of one trail, likewise. The candidate has none if it did not get the recording's frames.
    pub vertices: [Option<f64>; 2],
    /// What the recordings changed in the study, and what looks wrong in them.
    pub warnings: Vec<String>,
}

impl Switch {
    pub(crate) const SWITCH: &str = "switch";
    pub(crate) const KEEP: &str = "keep yours";

    /// Whether the verdict is `switch`.
    pub fn is_advised(&self) -> bool {
        self.verdict == Self::SWITCH
    }
}

/// Why an algorithm is neither the choice nor a tie.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rejection {
    /// Its name.
    pub algorithm: String,
    /// In a sentence, with figures.
    pub reason: String,
    /// The limit or bound that it misses most; `None` if it keeps them all.
    pub limit: Option<String>,
}

/// The answer under other priorities, and the same limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reweighting {
    /// Such as `flicker first`.
    pub priorities: String,
    /// The algorithm that the rule then chooses.
    pub winner: String,
    /// Whether the chosen algorithm wins or ties.
    pub choice_survives: bool,
}
