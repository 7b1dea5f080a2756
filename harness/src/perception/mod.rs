//! What a trail looks like, and what ColorVideoVDP makes of that. `docs/method.md` has the method.

mod canvas;
mod clip;
mod specimen;
mod thresholds;

pub use canvas::Picture;
pub(crate) use clip::Clip;
pub use clip::score as jod;
pub use specimen::Specimen;
