//! Replays motion tapes through trail algorithms, and measures the meshes. It draws nothing.
//!
//! A [`TapeSource`] loads a [`Tape`]. A [`Replay`] plays it through one algorithm on one
//! [`Clock`], and can write a recording, which [`score_recording`] measures. A [`Study`] runs many
//! replays and returns their [`Results`]. A [`Player`] moves through one replay at will. A [`Profile`]
//! states a game, and gives a [`Recommendation`] for it.

mod builtin;
mod claims;
mod clock;
mod cost;
mod error;
mod event;
mod flat;
mod formation;
mod hard;
mod import;
mod limits;
mod machine;
#[doc(hidden)]
pub mod means;
mod metrics;
#[cfg(feature = "clap")]
mod options;
mod player;
mod recommend;
mod recording;
mod replay;
mod results;
mod seeded;
mod study;
mod sweep;
mod tape;
mod toml_file;
#[doc(hidden)]
pub mod words;

pub use builtin::BuiltinTape;
pub use claims::{Breakdown, Claim, Trial, test_claims};
pub use clock::{Clock, Pacing};
pub use cost::{Cost, Timing};
pub use error::Error;
pub use flat::{FlatMesh, FlatVertex};
pub use hard::{Attempt, HardFigure, HardMotion, try_hard_motions};
pub use import::{TapeSource, TimeUnit};
pub use machine::Machine;
pub use metrics::{LiveFigures, Metric, Metrics};
#[cfg(feature = "clap")]
pub use options::{Changes, TapeOptions};
pub use player::{Framing, Player};
pub use recommend::{
    Candidate, Concern, Estimate, MotionSplit, Profile, Recommendation, Rejection, Reweighting,
};
pub use recording::score_recording;
pub use replay::{Replay, fleet_frames};
pub use results::{Results, Run, Sweep};
pub use study::{Contender, Study, Sweeps};
pub use sweep::Progress;
pub use tape::{Motion, Reading, Sketch, Tape, TapeFacts};
