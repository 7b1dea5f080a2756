//! Measures, and writes every measured table in the README and in `docs/`.
//!
//! `cargo run --release --example doc_tables` writes them all. `--help` says how to write or check some.

mod answers;
mod benchmarks;
mod blocks;
mod engines;
mod perception;
mod pictures;
mod quality;

use std::error::Error;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use trailbench_harness::internal::{Failure, run_command, warn, write_file};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    /// Figures of quality on the built-in tapes, which are the same on every machine
    Quality,
    /// Other engines' trails beside ours, from the recordings that benches/engines/run leaves
    Engines,
    /// The README's slash and corner, and the picture of each fault
    Pictures,
    /// How well the figures predict the perceptual score
    Perception,
    /// The speeds from `cargo bench`, which depend on this machine
    Benchmarks,
    /// The answers for the built-in profiles and for real motion, which depend on this machine
    Answers,
}

/// Writes the measured tables in the README and in docs/.
#[derive(Parser)]
struct Arguments {
    /// The tables to write [default: all]
    groups: Vec<Group>,
    /// Write nothing, and fail if a table is stale
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    run_command(std::env::args_os(), |arguments| run(&arguments).map_err(Failure::other))
}

fn run(arguments: &Arguments) -> Outcome<()> {
    let groups = if arguments.groups.is_empty() { Group::value_variants() } else { &arguments.groups };
    for group in groups {
        let measured = match group {
            Group::Quality => quality::tables()?,
            Group::Engines if arguments.groups.is_empty() && !engines::are_recorded() => {
                warn("the engines' table stays as it is; benches/engines/run writes it");
                continue;
            }
            Group::Engines => engines::tables()?,
            Group::Pictures => pictures::write(!arguments.check)?,
            Group::Perception => perception::tables()?,
            Group::Benchmarks => benchmarks::tables()?,
            Group::Answers => answers::tables()?,
        };
        let stale = blocks::stale_files(&measured)?;
        for (path, text) in &stale {
            if !arguments.check {
                write_file(&blocks::checkout().join(path), text)?;
            }
            println!("{} {path}", if arguments.check { "Stale:" } else { "Wrote" });
        }
        if arguments.check && !stale.is_empty() {
            return Err("run `cargo run --release --example doc_tables` to write them again".into());
        }
    }
    Ok(())
}
