//! Works out the size from which each fault is visible.

use rayon::prelude::*;

use super::Specimen;
use crate::metrics::{Metric, Thresholds, to_two_digits};
use crate::support::{Error, Progress};
use crate::view::View;

/// A fault is visible from the size at which it costs this.
const LOST_JOD: f64 = 0.25;
/// The search ends within this fraction of that, or else after so many clips.
const TOLERANCE: f64 = 0.02;
const MAX_CLIPS: usize = 16;
/// Each step changes the size by at most this factor, until the threshold lies between two sizes.
const MAX_STEP: f64 = 4.0;

impl Thresholds {
    /// Puts each fault alone on the ideal trail, and finds the size at which it costs a quarter of a JOD.
    /// It takes some minutes of CPU time.
    pub fn measure(view: &View, fps: f64, progress: impl Fn(Progress) + Sync) -> Result<Self, Error> {
        let tick = Progress::counter("searching", 2 * Metric::FAULTS.len(), progress);
        let shipped = Self::shipped(view, fps);
        let sizes = |is_flash: bool| {
            let search = |&fault: &Metric| {
                let guess = if is_flash { shipped.flash_size(fault) } else { shipped.size(fault) };
                let specimen = |size: f64| {
                    Specimen::new(view, fps, fault, size)
                        .map(|own| if is_flash { own.in_one_frame() } else { own })
                };
                let size = search(guess.unwrap_or(1.0), specimen)?;
                tick();
                Ok((fault.name().to_owned(), size))
            };
            Metric::FAULTS.par_iter().with_max_len(1).map(search).collect::<Result<_, Error>>()
        };
        Ok(Self {
            lost_jod: LOST_JOD,
            view: view.chosen(),
            sizes: sizes(false)?,
            flash_sizes: sizes(true)?,
            ..shipped.clone()
        })
    }
}

/// The cost is nearly a power of the size, so the search follows straight lines between their logarithms. Where no
/// possible size costs enough, it gives the largest.
fn search(mut size: f64, specimen: impl Fn(f64) -> Result<Specimen, Error>) -> Result<Option<f64>, Error> {
    // The nearest tries under and over the threshold, as logarithms of size and of cost over the wanted one.
    let mut tries: [Option<(f64, f64)>; 2] = [None; 2];
    for _ in 0..MAX_CLIPS {
        let mut tried = specimen(size)?;
        let most = size * tried.headroom();
        if size > most {
            size = most;
            tried = specimen(size)?;
        }
        let excess = (tried.lost_jod()?.max(1e-6) / LOST_JOD).ln();
        if excess.abs() < TOLERANCE || (excess < 0.0 && size == most) {
            return Ok(Some(to_two_digits(size)));
        }
        tries[usize::from(excess > 0.0)] = Some((size.ln(), excess));
        size = match tries {
            [Some((low, under)), Some((high, over))] => (low + (high - low) * under / (under - over)).exp(),
            _ => size * (-excess).exp().clamp(1.0 / MAX_STEP, MAX_STEP),
        };
    }
    Ok(tries.iter().all(Option::is_some).then(|| to_two_digits(size)))
}
