//! How far a long job has come.

use std::sync::atomic::{AtomicUsize, Ordering};

/// How far a study has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// "measuring" or "timing"; for a recommendation, "tuning" or "checking".
    pub stage: &'static str,
    /// Runs finished in this stage.
    pub done: usize,
    /// Runs in all.
    pub total: usize,
}

impl Progress {
    /// A call for each thing that is finished, from any thread.
    pub(crate) fn counter(
        stage: &'static str,
        total: usize,
        report: impl Fn(Self) + Sync,
    ) -> impl Fn() + Sync {
        let done = AtomicUsize::new(0);
        move || report(Self { stage, done: done.fetch_add(1, Ordering::Relaxed) + 1, total })
    }
}
