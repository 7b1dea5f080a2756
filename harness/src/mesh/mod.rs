//! Triangles, whichever algorithm or engine made them, and the pixels that they cover.

mod chords;
mod coverage;
mod raster;
mod triangles;

pub(crate) use chords::nearest_fraction;
pub use chords::{distance_to_chords, sum_of_chords};
pub(crate) use coverage::Coverage;
pub(crate) use raster::Raster;
pub use raster::{FlatMesh, FlatVertex};
pub(crate) use triangles::{DrawSize, Triangles};
