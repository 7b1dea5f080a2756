//! The line of samples that an algorithm hands to the ribbon builder.

mod aligned;
mod batch;
mod chords;
mod cubic;
mod keys;
mod path;
mod polyline;
mod sample;

pub(crate) use aligned::{Aligned, MAX_LANES};
pub use batch::Centreline;
pub(crate) use batch::Traced;
pub(crate) use chords::ChordSum;
pub use cubic::Cubic;
pub(crate) use keys::KeyPlaces;
pub use path::DrawnPath;
pub(crate) use polyline::{Polyline, Rung};
pub use sample::Sample;
