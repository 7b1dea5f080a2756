//! What the other folders share, and that knows nothing of trails: errors, limits, text and statistics.

#[macro_use]
pub(crate) mod error;
pub(crate) mod json;
pub(crate) mod lenient;
pub(crate) mod limits;
mod machine;
mod names;
pub(crate) mod number_format;
mod progress;
pub(crate) mod seeded;
pub(crate) mod statistics;
pub(crate) mod text;

pub use error::Error;
pub use machine::Machine;
pub(crate) use names::{Interned, Name, free_name, intern};
pub use progress::Progress;
