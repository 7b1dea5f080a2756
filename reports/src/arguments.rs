//! The command line. The comments on its fields are the `--help` text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use trailbench_algorithms::{Algorithm, Registry, Settings};
use trailbench_harness::{Pacing, Study, TapeSource, TimeUnit};

use crate::failure::{Failure, warn};

/// Replays one motion through several trail algorithms, and reports how they compare.
///
/// With no command, it compares.
#[derive(Parser)]
#[command(name = "trailbench", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub compare: Compare,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Measure the algorithms and write a report
    Compare(Compare),
    /// List the algorithms, their settings and the built-in tapes
    List(Json),
    /// Show a tape's size, and how it was read
    Inspect(Inspect),
    /// Print every frame's mesh of one algorithm on one tape, as a recording
    Dump(Dump),
    /// Measure a recording, from `dump` or from your own engine
    Score(Score),
}

#[derive(Args)]
pub(crate) struct Compare {
    /// Tape files, or names of built-in tapes [default: all built-in tapes]
    #[arg(value_name = "TAPE")]
    pub tapes: Vec<String>,
    /// The folder for the report
    #[arg(long, value_name = "DIR", default_value = "trailbench-report")]
    pub out: PathBuf,
    /// Compare only this algorithm; may be repeated [default: all, with their variants]
    #[arg(long = "algorithm", value_name = "NAME")]
    pub algorithms: Vec<String>,
    #[command(flatten)]
    pub changes: Changes,
    /// A study to run; the other options override it
    #[arg(long, value_name = "FILE")]
    pub study: Option<PathBuf>,
    /// The frame rate at which algorithms are ranked [default: 60]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub fps: Option<f64>,
    #[command(flatten)]
    pub reading: TapeOptions,
}

#[derive(Args)]
pub(crate) struct Json {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(crate) struct Inspect {
    /// A tape file, or the name of a built-in tape
    pub tape: String,
    #[command(flatten)]
    pub format: Json,
    #[command(flatten)]
    pub reading: TapeOptions,
}

#[derive(Args)]
pub(crate) struct Dump {
    /// The algorithm
    #[arg(long, value_name = "NAME")]
    pub algorithm: String,
    /// A tape file, or the name of a built-in tape
    #[arg(long)]
    pub tape: String,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = Study::DEFAULT_FPS, allow_negative_numbers = true)]
    pub fps: f64,
    /// How evenly frames come: steady, jittered or dropped
    #[arg(long, default_value_t)]
    pub pacing: Pacing,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub reading: TapeOptions,
}

#[derive(Args)]
pub(crate) struct Score {
    /// The recording
    pub recording: PathBuf,
    /// The tape that it was made on [default: its own emitter positions]
    #[arg(long)]
    pub tape: Option<String>,
    #[command(flatten)]
    pub format: Json,
    #[command(flatten)]
    pub reading: TapeOptions,
}

#[derive(Args)]
pub(crate) struct Changes {
    /// Change a setting; may be repeated. `trailbench list` shows them all
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Changes {
    pub(crate) fn settings(&self, registry: &Registry) -> Result<Settings, Failure> {
        let mut settings = Settings::default();
        for change in &self.set {
            let malformed =
                || Failure::Input(format!("--set takes KEY=VALUE, as in segments=16, not `{change}`"));
            let (key, value) = change.split_once('=').ok_or_else(malformed)?;
            settings.set(registry.setting(key.trim())?, value)?;
        }
        Ok(settings)
    }
}

/// Warns of each chosen setting that none of these algorithms reads.
pub(crate) fn warn_of_unused(settings: &Settings, algorithms: &[Algorithm]) {
    for (key, _) in settings.chosen() {
        if !algorithms
            .iter()
            .flat_map(|algorithm| algorithm.description().all_settings())
            .any(|s| s.key == key)
        {
            warn(&format!("`{key}` has no effect, since it belongs to an algorithm that is not run"));
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading tapes")]
pub(crate) struct TapeOptions {
    /// The time column, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The position columns, by name or by number from 1
    #[arg(long, value_name = "X,Y[,Z]")]
    position: Option<String>,
    /// The time column's unit [default: as the header says, or else s]
    #[arg(long, value_name = "s|ms|us|ns")]
    time_unit: Option<TimeUnit>,
    /// Samples a second, for a file with frame numbers or with no times
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    sample_rate: Option<f64>,
    /// The track to use, in a file with several [default: the one that moves most]
    #[arg(long, value_name = "NAME")]
    track: Option<String>,
    /// The clip to use, in a file that has clips
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Seeds the built-in tapes and uneven frames [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: Option<u64>,
}

impl TapeOptions {
    /// Overrides the source's options with those that were given.
    pub(crate) fn apply_to(&self, source: &mut TapeSource) {
        source.time = self.time.clone().or(source.time.take());
        source.position = self.position.clone().or(source.position.take());
        source.time_unit = self.time_unit.or(source.time_unit);
        source.sample_rate = self.sample_rate.or(source.sample_rate);
        source.track = self.track.clone().or(source.track.take());
        source.clip = self.clip.clone().or(source.clip.take());
    }

    pub(crate) fn seed_or_default(&self) -> u64 {
        self.seed.unwrap_or(Study::DEFAULT_SEED)
    }
}
