//! `trailbench-viz`: trail algorithms side by side, in a window.
//!
//! Call [`run`] from a program of your own to see more algorithms in it.

mod arguments;
mod capture;
mod files;
mod model;
mod render;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod ui;
mod viewer;
#[cfg(feature = "window")]
mod window;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use trailbench_algorithms::Registry;
use trailbench_harness::internal::{Failure, run_command, warn};

use arguments::Arguments;

/// Runs the command line `arguments`, the program's name first, with these algorithms.
///
/// Call it once, from the main thread. The status is 0 when done, 2 for bad arguments or input,
/// and 1 for anything else.
pub fn run(registry: &Registry, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    run_command(arguments, |arguments| show(&arguments, registry))
}

fn show(arguments: &Arguments, registry: &Registry) -> Result<(), Failure> {
    let (mut viewer, warnings) = arguments.viewer(registry)?;
    warnings.iter().for_each(|warning| warn(warning));
    let Some(order) = arguments.order(&viewer) else {
        viewer.warn(&warnings);
        #[cfg(feature = "window")]
        return window::open(viewer, arguments.size.0);
        #[cfg(not(feature = "window"))]
        return Err(render::cannot_show("this build lacks the feature `window`"));
    };
    let done = capture::carry_out(&order, viewer.setup, &|_| ())?;
    // The file is written, whether or not anyone still reads stdout.
    drop(writeln!(io::stdout(), "{done}"));
    Ok(())
}
