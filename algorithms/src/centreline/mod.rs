//! What an algorithm hands on: a line of samples for the stroker, or what has changed of it.

mod changes;
mod chords;
mod cubic;
mod keys;
mod line;
mod path;
mod sample;

pub use changes::{Changes, Knot, Upload};
pub(crate) use changes::{Inbox, Known, News};
pub(crate) use chords::ChordSum;
pub use cubic::Cubic;
pub(crate) use keys::KeyPlaces;
pub use line::Centreline;
pub(crate) use line::LANES;
pub use path::DrawnPath;
pub(crate) use sample::Rung;
pub use sample::Sample;
