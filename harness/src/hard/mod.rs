//! The conditions that break trails in shipped games, and who handles which.

mod clocks;
mod input;
mod paths;
mod pilot;
mod places;

use rayon::prelude::*;
use serde::Serialize;

use crate::{BuiltinTape, Error, Study, Tape};
use pilot::Pilot;

/// A trail's length or age may be off by this share, since points are laid on whole frames.
const LEEWAY: f64 = 0.1;
/// Places this many widths apart are the same.
const SAME_PLACE: f64 = 0.01;

/// One hard condition, and how each contender fares under it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HardMotion {
    /// A word or two.
    pub name: &'static str,
    /// What happens.
    pub condition: &'static str,
    /// What a good trail then does.
    pub right_result: &'static str,
    /// The built-in tape that it is tried on.
    pub tape: &'static str,
    /// One for each contender.
    pub attempts: Vec<Attempt>,
}

/// One contender under one hard condition.
#[derive(Clone, Debug, Serialize)]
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
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HardFigure {
    /// What it is, with its unit.
    pub name: &'static str,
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

fn at_most(limit: f64, name: &'static str, value: impl Into<Option<f64>>) -> HardFigure {
    HardFigure { limit: Some(limit), ..reported(name, value) }
}

fn reported(name: &'static str, value: impl Into<Option<f64>>) -> HardFigure {
    HardFigure { name, value: value.into().filter(|value| value.is_finite()), limit: None }
}

/// A fault that must not happen once.
fn never<T>(name: &'static str, faults: impl IntoIterator<Item = T>) -> HardFigure {
    at_most(0.0, name, faults.into_iter().count() as f64)
}

fn greatest(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    values.into_iter().reduce(f64::max)
}

type Figures = Result<Vec<HardFigure>, Error>;

struct Condition {
    name: &'static str,
    tape: &'static str,
    condition: &'static str,
    right_result: &'static str,
    measure: fn(&mut Pilot) -> Figures,
}

/// Tries each of the study's contenders under every hard condition.
///
/// All have a lifetime of 1 s, 32 segments and a width of 0.5 at 10 units a second. Of a contender's
/// settings only its algorithm's own count, and of those none that is in the units of some tape.
pub fn try_hard_motions(study: &Study) -> Result<Vec<HardMotion>, Error> {
    let conditions: Vec<&Condition> =
        [paths::ALL, clocks::ALL, places::ALL, input::ALL].into_iter().flatten().collect();
    let try_one = |condition: &&Condition| {
        let tape = builtin(condition.tape, study.seed)?;
        let attempts = study.contenders.par_iter().map(|contender| {
            let mut pilot =
                Pilot::new(&tape, contender.algorithm, &study.settings_of(contender), study.seed)?;
            let mut figures = (condition.measure)(&mut pilot)?;
            figures.insert(0, at_most(0.0, "frames with a broken mesh", pilot.broken_frames as f64));
            let handled = figures.iter().all(HardFigure::is_within);
            Ok(Attempt { contender: contender.label.clone(), handled, figures })
        });
        let &&Condition { name, tape, condition, right_result, .. } = condition;
        Ok(HardMotion {
            name,
            condition,
            right_result,
            tape,
            attempts: attempts.collect::<Result<_, Error>>()?,
        })
    };
    conditions.par_iter().with_max_len(1).map(try_one).collect()
}

fn builtin(name: &str, seed: u64) -> Result<Tape, Error> {
    let found = BuiltinTape::every().find(|tape| tape.name == name);
    found.ok_or_else(|| Error::new(format!("there is no built-in tape `{name}`")))?.tape(seed)
}
