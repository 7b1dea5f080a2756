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
mod steady;

pub(crate) use chain::push_front;
pub use classic::Classic;
pub use hermite::Hermite;
pub use history::History;
pub use homeworld::Homeworld;
pub use resampled::Resampled;
pub use ronimo::Ronimo;
pub use steady::Steady;
