//! The stated limits on input. `docs/formats.md` lists them.

pub(crate) const TAPE_BYTES: u64 = 512 << 20;
pub(crate) const RECORDING_BYTES: u64 = 2 << 30;
pub(crate) const STUDY_BYTES: u64 = 1 << 20;
pub(crate) const SAMPLES: usize = 5_000_000;
pub(crate) const DURATION_S: f64 = 86_400.0;
/// For any coordinate or velocity in a file.
pub(crate) const COORDINATE: f64 = 1e15;
/// For a tape's size, which the algorithms get in `f32`.
pub(crate) const EXTENT: f64 = 1e11;
pub(crate) const FPS: std::ops::RangeInclusive<f64> = 1.0..=2000.0;
pub(crate) const FRAMES_PER_REPLAY: f64 = 5e6;
pub(crate) const FRAMES_PER_STUDY: f64 = 2e8;
pub(crate) const RUNS: usize = 20_000;
pub(crate) const TRIANGLES_PER_FRAME: usize = 100_000;
/// Over all trails of a fleet that is played, so that its buffers fit any GPU.
pub(crate) const FLEET_SEGMENTS: usize = 1_280_000;
pub(crate) const FLEET_BYTES: usize = 128 << 20;
