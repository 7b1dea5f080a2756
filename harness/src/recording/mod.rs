//! Recordings: a header, then each frame's triangles, as JSON Lines.

mod read;
mod score;
mod write;

use trailbench_algorithms::{Setting, Settings};

pub(crate) use read::{Recording, is_recording, read_rows};
pub(crate) use score::Playback;
pub use score::score_recording;

const FORMAT: &str = "trailbench-meshes";
const VERSION: u32 = 1;

/// The settings that the ideal trail depends on, besides the mapping.
pub(crate) const IDEAL_SETTINGS: [Setting; 11] = [
    Settings::LIFETIME,
    Settings::WIDTH,
    Settings::TILE_LENGTH,
    Settings::FACING,
    Settings::PLANE_NORMAL,
    Settings::EMITTER_AXIS,
    Settings::BLADE_BASE,
    Settings::BLADE_TIP,
    Settings::WIDTH_CURVE,
    Settings::CURVES_BY,
    Settings::SCROLL,
];
