//! Replays motion tapes through trail algorithms, and measures the meshes. It needs no GPU.
//!
//! A [`TapeSource`] loads a [`Tape`]. A [`Replay`] plays it through one algorithm on one [`Clock`], and can write a
//! recording, which [`score_recording`] measures. A [`Study`] runs many replays, with or without tuning, and returns
//! their [`Results`] and its [`Answer`]. A [`Player`] moves through one replay at will. A [`View`] says how the player
//! sees the trail.

#[macro_use]
mod support;

mod claims;
#[cfg(feature = "clap")]
mod cli;
mod import;
mod mesh;
mod metrics;
mod perception;
mod replay;
mod study;
mod tape;
mod view;

pub use claims::{Attempt, Breakdown, Claim, HardFigure, HardMotion, Trial, test_claims, try_hard_motions};
#[cfg(feature = "clap")]
pub use cli::{Changes, TapeOptions, ViewOptions};
pub use import::{TapeSource, TimeUnit};
pub use mesh::{FlatMesh, FlatVertex};
pub use metrics::{LiveFigures, Metric, Metrics, Thresholds, WorstMoment};
pub use replay::{
    Cost, FlatFrame, Footage, Framing, MeshReading, Player, RecordingScore, Replay, Timing, fleet_frames,
    score_recording,
};
pub use study::*;
pub use support::{Error, Machine, Progress};
pub use tape::{
    BladeEnds, BuiltinTape, Clock, Jumps, Motion, Pacing, Plane, Prop, Reading, Sketch, Tape, TapeFacts,
};
pub use view::View;

/// What the command, the viewer and the benchmarks share.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "clap")]
    pub use crate::cli::{Failure, StagedFile, printable, run_command, select_contenders, warn, write_file};
    pub use crate::import::is_recording;
    pub use crate::mesh::{distance_to_chords, sum_of_chords};
    pub use crate::metrics::GameCamera;
    pub use crate::perception::{Picture, Specimen, jod};
    pub use crate::support::number_format::{figure, floored, listed};
    pub use crate::support::statistics::{geometric_mean, median, rank_correlation};
    pub use crate::view::{Image, Texture};
}
