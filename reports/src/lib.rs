//! The `trailbench` command: its charts, its report and its command line.
//!
//! Call [`run`] from a program of your own to get all of it with more algorithms.

mod advice;
mod agreement;
mod arguments;
mod charts;
mod commands;
mod failure;
mod findings;
mod hard_motions;
mod output;
mod own_losses;
mod page;
mod pictures;
mod spreadsheet;
mod standings;
mod summary;
mod words;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use trailbench_algorithms::Registry;

/// For the benchmarks' report. It is no part of the stable API.
#[doc(hidden)]
pub mod for_benchmarks {
    pub use crate::charts::{Series, interval_chart};
    pub use crate::words::figure;

    pub const STYLE: &str = include_str!("../templates/report.css");
}

/// Runs the command line `arguments`, the program's name first, with these algorithms.
///
/// The status is 0 when done, 2 for bad arguments or input, and 1 for anything else.
pub fn run(registry: &Registry, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let arguments =
        match arguments::Arguments::try_parse_from(arguments.into_iter().map(Into::<OsString>::into)) {
            Ok(arguments) => arguments,
            Err(error) => {
                // There is nowhere left to report a failure to print.
                let _ = error.print();
                return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
            }
        };
    let mut out = BufWriter::new(io::stdout());
    let outcome = commands::run(arguments, registry, &mut out).and_then(|()| Ok(out.flush()?));
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
