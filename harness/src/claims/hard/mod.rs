//! The conditions that break trails in shipped games, and who handles which.

mod clocks;
mod input;
mod paths;
mod places;

use rayon::prelude::*;
use trailbench_algorithms::Settings;

use super::rig::Rig;
use crate::claims::{Attempt, HardFigure, HardMotion};
use crate::study::{Contender, Study};
use crate::support::Error;
use crate::tape::builtin::WIDTH;

/// A trail's length or age may be off by this fraction, since points are laid on whole frames.
const LEEWAY: f64 = 0.1;

fn at_most(limit: f64, name: &'static str, value: impl Into<Option<f64>>) -> HardFigure {
    HardFigure { limit: Some(limit), ..reported(name, value) }
}

fn reported(name: &'static str, value: impl Into<Option<f64>>) -> HardFigure {
    HardFigure { name: name.into(), value: value.into().filter(|value| value.is_finite()), limit: None }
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
    measure: fn(&Rig) -> Figures,
}

/// Tries each of the study's contenders under every hard condition.
///
/// All have a lifetime of 1 s, 32 segments and a width of 0.5 at 10 units a second. Of a contender's
/// settings only its algorithm's own count, and of those none that is in the units of some tape.
pub fn try_hard_motions(study: &Study) -> Result<Vec<HardMotion>, Error> {
    let conditions: Vec<&Condition> =
        [paths::ALL, clocks::ALL, places::ALL, input::ALL].into_iter().flatten().collect();
    let rig = Rig::new(study.seed)?;
    let try_one = |condition: &&Condition| {
        let rig = rig.on(condition.tape)?;
        let attempts = study.contenders.par_iter().map(|contender| {
            let rig = rig.flying(contender.algorithm, scale_free_settings(study, contender)?);
            let mut figures = (condition.measure)(&rig)?;
            figures.insert(0, at_most(0.0, "frames with a broken mesh", rig.broken_frames() as f64));
            let handled = figures.iter().all(HardFigure::is_within);
            Ok(Attempt { contender: contender.label.clone(), handled, figures })
        });
        let attempts = attempts.collect::<Result<_, Error>>()?;
        let [name, tape, condition, right_result] =
            [condition.name, condition.tape, condition.condition, condition.right_result].map(str::to_owned);
        Ok(HardMotion { name, condition, right_result, tape, attempts })
    };
    conditions.par_iter().with_max_len(1).map(try_one).collect()
}

/// The algorithm's own settings, except those in the units of some tape, and the hard tapes' width.
fn scale_free_settings(study: &Study, contender: &Contender) -> Result<Settings, Error> {
    let given = study.settings_of(contender).at(0.0);
    let mut settings = Settings::default();
    settings.set(&Settings::WIDTH, WIDTH)?;
    for setting in
        contender.algorithm.description().settings.iter().filter(|own| !own.unit.starts_with("units"))
    {
        settings.set(setting, given.value(setting))?;
    }
    Ok(settings)
}
