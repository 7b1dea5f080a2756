//! The command line. The comments on its fields are the `--help` text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use trailbench_algorithms::{Algorithm, Settings};
use trailbench_harness::internal::warn;
use trailbench_harness::{Changes, Pacing, Study, TapeOptions, ViewOptions};

use super::limit::Limit;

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
    /// Draw the report of a results.json again, without measuring anything
    Report(Report),
    /// List the algorithms, their settings, the view's keys, and the built-in tapes and profiles
    List(Json),
    /// Show a tape's size, its tracks and clips, and how it was read
    Inspect(Inspect),
    /// Print every frame's mesh of one algorithm on one tape, as a recording
    Dump(Dump),
    /// Measure a recording, from `dump` or from your own engine
    Score(Score),
    /// Say which faults got visibly worse between two recordings, or two results.json
    Diff(Diff),
    /// Put the articles' claims to the test, and try the hard motions
    Claims(Claims),
    /// Tune every algorithm for one game, and say which to adopt
    Recommend(Recommend),
    /// Give the size from which each fault is visible
    Thresholds(Thresholds),
}

#[derive(Args)]
pub(crate) struct Thresholds {
    #[command(flatten)]
    pub view: ViewOptions,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = Study::DEFAULT_FPS)]
    pub fps: f64,
    /// Measure them, which takes some minutes. A view with any key but the display is always measured
    #[arg(long)]
    pub measure: bool,
    #[command(flatten)]
    pub format: Json,
}

#[derive(Args)]
pub(crate) struct Claims {
    #[command(flatten)]
    pub format: Json,
    /// Seeds the built-in tapes and uneven frames [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Try the hard motions on this study's contenders [default: every algorithm, with its variants]
    #[arg(long, value_name = "FILE")]
    pub study: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Compare {
    /// Tape files, names of built-in tapes, or recordings of your own trail [default: the nine game-like tapes]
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
    #[command(flatten)]
    pub view: ViewOptions,
    /// Also run these values of any setting, with a chart; may be repeated. Put `;` between values that hold commas
    #[arg(long = "sweep", value_name = "KEY=V1,V2,…")]
    pub sweeps: Vec<String>,
    /// A study to run; the other options override it
    #[arg(long, value_name = "FILE")]
    pub study: Option<PathBuf>,
    /// The frame rate at which algorithms are ranked [default: 60]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub fps: Option<f64>,
    /// Leave the pictures out of the report
    #[arg(long)]
    pub brief: bool,
    #[command(flatten)]
    pub reading: TapeOptions,
}

#[derive(Args)]
pub(crate) struct Report {
    /// A results.json, or a recommendation.json
    #[arg(value_name = "RESULTS.json")]
    pub results: PathBuf,
    /// The folder for the report [default: that of a file named results.json; for NAME.json, NAME-report beside it]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Recommend {
    /// Tape files or names of built-in tapes, in place of the profile's motions; and recordings of the trail that you have
    #[arg(value_name = "TAPE|RECORDING")]
    pub tapes: Vec<String>,
    /// The game: action, space, mobile, or a TOML file of your own
    #[arg(long, value_name = "NAME|FILE")]
    pub profile: String,
    /// The folder for the report, the study and the Rust snippet
    #[arg(long, value_name = "DIR", default_value = "trailbench-recommendation")]
    pub out: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub view: ViewOptions,
    #[command(flatten)]
    pub format: Json,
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
    /// How evenly frames come: even, jittered, dropped, pause or hitch
    #[arg(long, default_value = "even")]
    pub pacing: Pacing,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub view: ViewOptions,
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
    pub view: ViewOptions,
    /// Also give ColorVideoVDP's score round the worst moment, which takes some seconds
    #[arg(long)]
    pub jod: bool,
    /// Exit with status 3 if this figure is past the value; may be repeated
    #[arg(long = "limit", value_name = "METRIC=VALUE")]
    pub limits: Vec<Limit>,
    #[command(flatten)]
    pub format: Json,
    #[command(flatten)]
    pub reading: TapeOptions,
}

#[derive(Args)]
pub(crate) struct Diff {
    /// The earlier recording or results.json
    pub before: PathBuf,
    /// The later one. The exit status is 3 if a fault is visibly worse in it
    pub after: PathBuf,
    /// The tape that both recordings were made on [default: their own emitter positions]; of results, the one tape to compare
    #[arg(long)]
    pub tape: Option<String>,
    #[command(flatten)]
    pub view: ViewOptions,
    #[command(flatten)]
    pub format: Json,
    #[command(flatten)]
    pub reading: TapeOptions,
}

/// Warns of each chosen setting that none of these algorithms reads.
pub(crate) fn warn_of_unused(settings: &Settings, algorithms: &[Algorithm]) {
    Changes::unused(settings, algorithms).iter().for_each(|warning| warn(warning));
}
