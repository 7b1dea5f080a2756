//! Measures, and writes every measured table in the README and in `docs/`.
//!
//! `cargo run --release --example doc_tables` writes them all. `--help` says how to write or check some.

mod benchmarks;
pub mod blocks;
mod engines;
mod jobs;
mod json;
mod perception;
pub mod quality;
mod readme_picture;
mod real;
#[expect(dead_code, reason = "that example's `main` is not called")]
#[path = "../steady_targets/main.rs"]
pub mod steady_targets;
mod timings;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use trailbench_harness::internal::{Failure, run_command, warn};

use steady_targets::Outcome;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    /// Figures of quality on the built-in tapes, which are the same on every machine
    Quality,
    /// Figures of quality on files of real motion
    Real,
    /// Other engines' trails beside ours, from the recordings that benches/engines/run leaves
    Engines,
    /// The README's first picture, those of each fault, and the second opinion
    Pictures,
    /// The other perceptual scores, and `steady` on many seeds
    Perception,
    /// The speeds from `cargo bench`, which depend on this machine
    Benchmarks,
    /// Times, memory and recommendations, which depend on this machine
    Timings,
}

/// Writes the measured tables in the README and in docs/.
#[derive(Parser)]
struct Arguments {
    /// The tables to write [default: all]
    groups: Vec<Group>,
    /// Write nothing, and fail if a table is stale
    #[arg(long)]
    check: bool,
    /// The folder of real motion, with its facts.json
    #[arg(long, value_name = "DIR", default_value_os_t = blocks::checkout().join("../shared/tapes"))]
    real: PathBuf,
}

fn main() -> ExitCode {
    jobs::run_if_child().unwrap_or_else(|| {
        run_command(std::env::args_os(), |arguments| run(&arguments).map_err(Failure::other))
    })
}

fn run(arguments: &Arguments) -> Outcome<()> {
    let groups = if arguments.groups.is_empty() { Group::value_variants() } else { &arguments.groups };
    for group in groups {
        let measured = match group {
            Group::Quality => quality::tables()?,
            Group::Real if arguments.groups.is_empty() && !arguments.real.is_dir() => {
                warn("the tables of real motion stay as they are; give its folder with --real");
                continue;
            }
            Group::Real => real::tables(&arguments.real)?,
            Group::Engines if arguments.groups.is_empty() && !engines::are_recorded() => {
                warn("the engines' table stays as it is; benches/engines/run writes it");
                continue;
            }
            Group::Engines => engines::tables()?,
            Group::Pictures => perception::pictures(!arguments.check)?,
            Group::Perception => perception::tables()?,
            Group::Benchmarks => benchmarks::tables()?,
            Group::Timings => timings::tables()?,
        };
        let stale = blocks::stale_files(&measured)?;
        for (path, text) in &stale {
            if !arguments.check {
                trailbench_harness::internal::write_file(&blocks::checkout().join(path), text)?;
            }
            println!("{} {path}", if arguments.check { "Stale:" } else { "Wrote" });
        }
        if arguments.check && !stale.is_empty() {
            return Err("run `cargo run --release --example doc_tables` to write them again".into());
        }
    }
    Ok(())
}
