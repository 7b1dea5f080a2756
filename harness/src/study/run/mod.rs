//! From a study to its runs: the inputs are loaded, jobs are planned on them, and each is measured and timed.

mod incumbent;
mod inputs;
mod measure;
mod noise;
mod plan;
mod recordings;
mod takes;

pub use inputs::Inputs;
pub(super) use measure::{measure, time};
pub(super) use noise::TOO_COARSE;
pub(super) use plan::{Job, Variation};
pub(super) use takes::Take;
