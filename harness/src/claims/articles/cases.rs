//! Helpers for an experiment that compares a few cases.

use crate::support::Error;

pub(super) const UNSMOOTHED: &str = "ronimo ronimo.smoothing_strength=0";

/// Whether each value is more than `factor` times the one before.
pub(super) fn grows(values: &[f64], factor: f64) -> bool {
    values.array_windows().all(|[before, after]| *after > factor * before && *after > 0.0)
}

/// `measure` of each case, or the first error.
pub(super) fn each<T, U, const N: usize>(
    cases: [T; N],
    measure: impl FnMut(T) -> Result<U, Error>,
) -> Result<[U; N], Error> {
    let measured: Vec<U> = cases.into_iter().map(measure).collect::<Result<_, _>>()?;
    Ok(measured.try_into().unwrap_or_else(|_| unreachable!("there is a value for each case")))
}
