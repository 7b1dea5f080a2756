//! Progress and warnings on stderr: a bar in a terminal, and a line now and then in a file.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use trailbench_harness::Progress;
use trailbench_harness::internal::{Failure, warn};

/// Before the first line, and then between two.
const WAITS: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(5)];

/// Does the work. `stage` is what it does until it says otherwise.
pub(super) fn with_progress<T, E: Into<Failure>>(
    stage: &'static str,
    work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Result<T, E>,
) -> Result<T, Failure> {
    // The bar has no ticker, which would run beside the timings. It hides off a terminal.
    let style = ProgressStyle::with_template("{msg:>9} [{wide_bar}] {pos}/{len}").map_err(Failure::other)?;
    let bar = &ProgressBar::no_length().with_style(style.progress_chars("=> ")).with_message(stage);
    let (working, ended) = channel::<()>();
    let outcome = std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut wait = WAITS[0];
            while !io::stderr().is_terminal() && ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let count =
                    bar.length().map(|total| format!(": {} of {total}", bar.position())).unwrap_or_default();
                drop(writeln!(io::stderr(), "{}{count}, after {} s", bar.message(), bar.elapsed().as_secs()));
                wait = WAITS[1];
            }
        });
        let _working = working;
        work(&|progress| match progress {
            Progress::Warning(warning) => bar.suspend(|| warn(warning)),
            Progress::Step { stage, done, total } => {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
                bar.set_message(stage);
            }
        })
    });
    bar.finish_and_clear();
    outcome.map_err(Into::into)
}
