//! How far a long job has come.

use std::sync::atomic::{AtomicUsize, Ordering};

/// What a long job says while it works.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Something that looks wrong in an input, which it names. All come before the first step.
    Warning(&'a str),
    /// How far a stage has come.
    Step {
        /// Such as "tuning", "measuring" or "timing".
        stage: &'static str,
        /// What is finished in it.
        done: usize,
        /// What it has in all.
        total: usize,
    },
}

impl Progress<'_> {
    /// A call for each thing that is finished, from any thread.
    pub(crate) fn counter(
        stage: &'static str,
        total: usize,
        report: impl Fn(Progress) + Sync,
    ) -> impl Fn() + Sync {
        let done = AtomicUsize::new(0);
        move || report(Progress::Step { stage, done: done.fetch_add(1, Ordering::Relaxed) + 1, total })
    }
}
