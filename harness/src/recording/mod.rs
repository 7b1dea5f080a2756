//! Recordings: a header, then each frame's triangles, as JSON Lines.

mod read;
mod write;

pub use read::score_recording;

const FORMAT: &str = "trailbench-meshes";
const VERSION: u32 = 1;
