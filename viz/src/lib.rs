//! `trailbench-viz`: trail algorithms side by side, in a window.
//!
//! Call [`run`] from a program of your own to see more algorithms in it.

mod arguments;
mod capture;
mod failure;
mod files;
mod model;
mod render;
#[cfg(test)]
mod testing;
mod ui;
mod viewer;
mod window;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use trailbench_algorithms::Registry;

use arguments::Arguments;
use failure::{Failure, say};

/// Runs the command line `arguments`, the program's name first, with these algorithms.
///
/// Call it once, from the main thread. The status is 0 when done, 2 for bad arguments or input,
/// and 1 for anything else.
pub fn run(registry: &Registry, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    match Arguments::try_parse_from(arguments.into_iter().map(Into::<OsString>::into)) {
        Ok(arguments) => show(&arguments, registry).map_or_else(Failure::report, |()| ExitCode::SUCCESS),
        Err(usage) => {
            // If this cannot be printed, neither can a complaint about that.
            drop(usage.print());
            ExitCode::from(usage.exit_code() as u8)
        }
    }
}

fn show(arguments: &Arguments, registry: &Registry) -> Result<(), Failure> {
    let (mut viewer, warnings) = arguments.viewer(registry)?;
    warnings.iter().for_each(|warning| say("warning", warning));
    let Some(order) = arguments.order(&viewer) else {
        viewer.warn(&warnings);
        return window::open(viewer, arguments.size.0);
    };
    let done = capture::carry_out(&order, viewer.setup, |_| ())?;
    // The file is written, whether or not anyone still reads stdout.
    drop(writeln!(io::stdout(), "{done}"));
    Ok(())
}
