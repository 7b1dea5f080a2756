//! The built-in algorithms. Each module starts with its source.

mod chain;
mod classic;
mod elapsed;
mod hermite;
mod history;
mod homeworld;
mod laid_points;
mod resampled;
mod ronimo;
mod spline;
mod steady;

pub use chain::Tail;
pub(crate) use chain::push_front;
pub use classic::Classic;
pub use hermite::{Advance, ControlPoints, Hermite};
pub use history::History;
pub use homeworld::{Clock, Homeworld, Storage};
pub use laid_points::Overflow;
pub use resampled::{Anchor, Resampled};
pub use ronimo::{Preset, Ronimo};
pub use spline::{Spline, Tangents};
pub use steady::Steady;
