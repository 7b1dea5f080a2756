//! The `trailbench` command, with the built-in algorithms.

use std::process::ExitCode;

use trailbench_algorithms::Registry;

fn main() -> ExitCode {
    trailbench::run(&Registry::builtin(), std::env::args_os())
}
