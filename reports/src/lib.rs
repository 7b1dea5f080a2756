//! The `trailbench` command: its charts, its report and its command line.
//!
//! Call [`run`] from a program of your own to get all of it with more algorithms.

mod charts;
mod cli;
mod page;
mod text;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use trailbench_algorithms::Registry;
use trailbench_harness::internal::run_command;

use cli::Outcome;

/// For the benchmarks' report.
#[doc(hidden)]
pub mod for_benchmarks {
    pub use crate::charts::{Series, interval_chart};

    pub const STYLE: &str = include_str!("../templates/report.css");
}

/// Runs the command line `arguments`, the program's name first, with these algorithms.
///
/// The status is 0 when done, 2 for bad arguments or input, 3 if `score` or `diff` found a trail
/// worse than it may be, and 1 for anything else.
pub fn run(registry: &Registry, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let mut outcome = Outcome::Fine;
    let status = run_command(arguments, |arguments| {
        let mut out = BufWriter::new(io::stdout());
        outcome = cli::run(arguments, registry, &mut out)?;
        Ok(out.flush()?)
    });
    if status == ExitCode::SUCCESS && outcome == Outcome::Worse { ExitCode::from(3) } else { status }
}
