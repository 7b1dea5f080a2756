//! How each contender fared under the hard motions.

use serde::{Deserialize, Serialize};

/// One hard condition, and how each contender fares under it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HardMotion {
    /// A word or two.
    pub name: String,
    /// What happens.
    pub condition: String,
    /// What a good trail then does.
    pub right_result: String,
    /// The built-in tape that it is tried on.
    pub tape: String,
    /// One for each contender.
    pub attempts: Vec<Attempt>,
}

/// One contender under one hard condition.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The contender's label.
    pub contender: String,
    /// Whether every figure is within its limit.
    pub handled: bool,
    /// What was measured. The first counts the frames with a broken mesh, which no trail may have.
    pub figures: Vec<HardFigure>,
}

/// Something that is measured under a hard condition. Less is better.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HardFigure {
    /// What it is, with its unit.
    pub name: String,
    /// `None` where it cannot be measured, which is outside any limit.
    pub value: Option<f64>,
    /// The most that it may be; `None` for one that is only reported.
    pub limit: Option<f64>,
}

impl HardFigure {
    /// Whether it keeps to its limit.
    pub fn is_within(&self) -> bool {
        self.limit.is_none_or(|limit| self.value.is_some_and(|value| value <= limit))
    }
}
