//! The stated limits on input. `docs/formats.md` lists them.

use super::Error;

pub(crate) const TAPE_BYTES: u64 = 512 << 20;
pub(crate) const RECORDING_BYTES: u64 = 2 << 30;
/// What ufbx may take for its work, and as much for its result.
pub(crate) const FBX_MEMORY_BYTES: usize = 2 << 30;
pub(crate) const RESULTS_BYTES: u64 = 256 << 20;
pub(crate) const STUDY_BYTES: u64 = 1 << 20;
pub(crate) const SAMPLES: usize = 5_000_000;
pub(crate) const TRACKS: usize = 1_000_000;
/// The keys of a JSON file's samples.
pub(crate) const COLUMNS: usize = 1_000_000;
/// Of JSON.
pub(crate) const NESTING: usize = 100;
/// Of a skeleton or a scene.
const GENERATIONS: usize = 1000;
/// Joints or nodes, times the samples of all clips.
const POSES: f64 = 2e8;
/// Over all clips of a glTF.
pub(crate) const KEYS: usize = 50_000_000;
pub(crate) const DURATION_S: f64 = 86_400.0;
pub(crate) const TIME_SCALE: f64 = 1000.0;
/// For any coordinate or velocity in a file.
pub(crate) const COORDINATE: f64 = 1e15;
/// For a tape's size, which the algorithms get in `f32`.
pub(crate) const EXTENT: f64 = 1e11;
pub(crate) const FPS: std::ops::RangeInclusive<f64> = 1.0..=2000.0;
pub(crate) const FRAMES_PER_REPLAY: f64 = 5e6;
pub(crate) const FRAMES_PER_STUDY: f64 = 2e8;
/// Over the tuning trials of a recommendation.
pub(crate) const FRAMES_PER_SEARCH: f64 = 2e7;
pub(crate) const TRIALS: usize = 200;
pub(crate) const TRAILS: usize = 1_000_000;
/// For a limit or a weight in a profile.
pub(crate) const AMOUNT: f64 = 1e15;
pub(crate) const RUNS: usize = 20_000;
/// Above the most that `dump` can write.
pub(crate) const TRIANGLES_PER_FRAME: usize = 200_000;
/// Over all trails of a fleet that is played, so that its buffers fit any GPU.
pub(crate) const FLEET_SEGMENTS: usize = 1_280_000;
pub(crate) const FLEET_BYTES: usize = 128 << 20;

pub(crate) const TIME_UNIT_HINT: &str = "if times are not in seconds, give --time-unit";

fn check(is_within: bool, cause: impl FnOnce() -> String) -> Result<(), Error> {
    if is_within { Ok(()) } else { Err(Error::past_a_limit(cause())) }
}

pub(crate) fn check_samples(samples: usize) -> Result<(), Error> {
    check(samples <= SAMPLES, || format!("the tape has more than the limit of {SAMPLES} samples"))
}

pub(crate) fn check_tracks(tracks: usize) -> Result<(), Error> {
    check(tracks <= TRACKS, || format!("the file has more than the limit of {TRACKS} tracks"))
}

pub(crate) fn check_duration(seconds: f64, hint: &str) -> Result<(), Error> {
    check(seconds <= DURATION_S, || {
        format!("the tape lasts {seconds:.3e} s, over the limit of {DURATION_S} s; {hint}")
    })
}

pub(crate) fn check_skeleton(joints: usize, depth: usize) -> Result<(), Error> {
    check_tracks(joints)?;
    check(depth <= GENERATIONS, || format!("the hierarchy is nested deeper than the limit of {GENERATIONS}"))
}

pub(crate) fn check_poses(poses: f64) -> Result<(), Error> {
    check(poses <= POSES, || {
        format!("the tracks times their samples are over the limit of {POSES:e}; export fewer")
    })
}
