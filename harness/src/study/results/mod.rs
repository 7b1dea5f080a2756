//! What a study found: its runs, and the answer. `results.json` is this, serialised.

mod answer;
mod read;
mod tuned;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use trailbench_algorithms::{Mapping, Value};

use super::spec::{Goal, stored};
use crate::metrics::{Metric, Metrics, WorstMoment};
use crate::replay::{Cost, MeshReading};
use crate::support::Machine;
use crate::tape::{Pacing, TapeFacts};
pub use answer::{Answer, Candidate, Certainty, Estimate, Rejection, Reweighting, Switch, WorstFault};
pub use tuned::{JodClip, MotionSplit, Programs, Recommendation, Tuned};

const RESULTS: &str = "trailbench-results";
const VERSION: u32 = 1;

/// All runs of a study, and what the rule makes of them.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// Always `trailbench-results`.
    pub format: String,
    /// The format's version.
    pub version: u32,
    /// The version of Trailbench that measured.
    pub trailbench: String,
    /// Where timings were taken.
    pub machine: Machine,
    /// A profile's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The study that reproduces these results, as TOML. After tuning it holds each algorithm at its best.
    pub study: String,
    /// That study's settings for all contenders.
    #[serde(default, with = "stored::settings")]
    pub settings: BTreeMap<String, Value>,
    /// What its game needs.
    #[serde(default)]
    pub goal: Goal,
    /// What recordings changed in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What only a recommendation has.
    pub tuned: Option<Tuned>,
    /// The tapes, under the names that runs give them.
    pub tapes: Vec<TapeFacts>,
    /// The baseline runs, then those of each sweep.
    pub runs: Vec<Run>,
    /// Where the join is open: the baseline, and the sweeps of segments and of settings, again with round joins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub round_runs: Vec<Run>,
    /// Sweeps of the set-ups that the answer names, where those are not among the other runs. They are not timed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answer_runs: Vec<Run>,
    /// It follows from the runs, and so is not read back.
    #[serde(skip_deserializing)]
    pub answer: Answer,
    /// Only a stored file has them, as `trailbench claims` gives them.
    pub hard_motions: Option<serde_json::Value>,
    /// Likewise.
    pub claims: Option<serde_json::Value>,
    /// Whether its report has no pictures. Only a file that lacks the key has `None`.
    pub brief: Option<bool>,
}

impl Results {
    /// With no runs yet, on this machine.
    pub(super) fn new(study: String) -> Self {
        Self {
            format: RESULTS.to_owned(),
            version: VERSION,
            trailbench: env!("CARGO_PKG_VERSION").to_owned(),
            machine: Machine::this(),
            study,
            brief: Some(false),
            ..Self::default()
        }
    }

    pub(super) fn all_runs(&self) -> impl Iterator<Item = &Run> + Clone {
        self.runs.iter().chain(&self.round_runs).chain(&self.answer_runs)
    }
}

/// What a run varies from the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sweep {
    /// Nothing: the study's own settings and frame rate.
    Baseline,
    /// The segment budget.
    Segments,
    /// The mapping.
    Mapping,
    /// The frame rate.
    Fps,
    /// The evenness of frames.
    Pacing,
    /// Any other setting, which [`Run::swept`] names.
    Setting,
}

/// One contender on one tape and one clock.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The algorithm's name, or `recording`.
    pub algorithm: String,
    /// The contender's label.
    pub contender: String,
    /// The tape's name.
    pub tape: String,
    /// The seed, or the start in seconds, of a held-out take. It is `None` for the whole tape.
    pub take: Option<f64>,
    /// The name of the file, if the meshes are a recording's.
    pub recording: Option<String>,
    /// How those meshes were read.
    pub mesh: Option<MeshReading>,
    /// What it varies. A sweep has no run of its own where the baseline is that run.
    pub sweep: Sweep,
    /// The key of the setting that it varies, under [`Sweep::Setting`].
    pub swept: Option<String>,
    /// Frames a second.
    pub fps: f64,
    /// How evenly they came.
    pub pacing: Pacing,
    /// The segment budget; of a recording, the one that draws as many vertices as it does at most.
    pub segments: usize,
    /// The mapping in force; never `native`.
    #[serde(with = "stored::mapping")]
    pub mapping: Mapping,
    /// Every setting that bears on the run, as `--set` would take it.
    #[serde(with = "stored::settings")]
    pub settings: BTreeMap<String, Value>,
    /// The keys in which its view differs from the default, as `--view` would take them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub view: BTreeMap<String, String>,
    /// Its quality.
    pub metrics: Metrics,
    /// The faults that are over their thresholds, the furthest over first. It is `None` in results
    /// that were stored without figures in pixels.
    pub visible: Option<Vec<Metric>>,
    /// For each of those by name, the time at which it is largest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub visible_at: BTreeMap<String, f64>,
    /// Its most visible fault in any frame.
    pub worst_moment: Option<WorstMoment>,
    /// Why it is not ranked; `None` if it is.
    #[serialize_always]
    pub unranked: Option<String>,
    /// Only a stored run has it: flicker as rendered pixels show it.
    pub pixel_flicker: Option<f64>,
    /// Its cost.
    pub cost: Cost,
    /// For baseline runs: a time in seconds, and the flicker around it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flicker_over_time: Vec<(f64, Option<f64>)>,
}

impl Run {
    /// Such as `on sword at 60 fps`.
    pub(super) fn place(&self) -> String {
        format!("on {} at {} fps", self.tape, self.fps)
    }

    /// Whether both are on one take, at one frame rate.
    pub fn is_same_case(&self, other: &Self) -> bool {
        (&self.tape, self.take, self.fps) == (&other.tape, other.take, other.fps)
    }
}
