//! Who wins, and what is a tie. `compare`, `recommend`, `diff` and the viewer all decide that here.

mod answer;
mod candidate;
mod regression;
mod rule;
mod setup;
mod switch;

pub use candidate::Overview;
pub use regression::Regression;
pub use rule::leaders;
pub(super) use rule::{Merit, SAME, ranked};
pub use setup::{Condition, Setup, is_same_line};
