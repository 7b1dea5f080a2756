//! The viewer, with the built-in algorithms.

use std::process::ExitCode;

use trailbench_algorithms::Registry;

fn main() -> ExitCode {
    trailbench_viz::run(&Registry::builtin(), std::env::args_os())
}
