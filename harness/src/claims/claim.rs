//! What the experiments made of the articles' claims.

use serde::{Deserialize, Serialize};
use serde_with::{As, Map, Same};

use crate::support::lenient::NumberOrNan;

/// What an article says, and what an experiment made of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// The claim, in this project's words.
    pub claim: String,
    /// The article.
    pub source: String,
    /// The experiment.
    #[serde(flatten)]
    pub trial: Trial,
    /// The same experiment on a case that should come out the other way.
    pub control: Trial,
}

/// One experiment and its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// What was done, and the rule for the verdict.
    pub experiment: String,
    /// Each figure's name with its unit, and its value. It serialises as a map.
    #[serde(serialize_with = "As::<Map<Same, Same>>::serialize")]
    #[serde(deserialize_with = "As::<Map<Same, NumberOrNan>>::deserialize")]
    pub figures: Vec<(String, f64)>,
    /// Whether the figures meet the rule.
    pub holds: bool,
    /// What was shown, where `holds` and `fails` would say too much.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    /// The cases that the figures sum up, where there are many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<Breakdown>,
}

/// A table of figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// What the values are.
    pub title: String,
    /// A name for each value of a row.
    pub columns: Vec<String>,
    /// A name and the values, which are `None` where a run is not ranked.
    pub rows: Vec<(String, Vec<Option<f64>>)>,
}

impl Trial {
    pub(crate) fn new(
        experiment: &str,
        holds: bool,
        figures: impl IntoIterator<Item = (impl Into<String>, f64)>,
    ) -> Self {
        let figures = figures.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self { experiment: experiment.to_owned(), figures, holds, verdict: None, breakdown: None }
    }
}
