//! What a run costs: time on this machine's CPU, memory, upload and overdraw.

use std::hint::black_box;
use std::num::NonZero;
use std::time::{Duration, Instant};

use glam::Vec3;
use serde::{Serialize, Serializer};
use trailbench_algorithms::{Emitter, Fleet, Mesh};

use crate::metrics::{Ideal, Overdraw, Triangles};
use crate::tape::Moment;
use crate::{Replay, fleet_frames};

/// Trails timed together, each on its own stretch of the tape. They fit the CPU's cache.
pub(crate) const TIMED_TRAILS: usize = 16;
const TIMED_FRAMES: usize = 8;
const ROUNDS: usize = 7;
/// Other work on the machine only ever adds time, so just the fastest rounds are kept.
const KEPT_ROUNDS: usize = 5;
/// Warming lasts one lifetime, but no more frames than this.
const MOST_WARM_FRAMES: f64 = 8192.0;
/// How many frames of a run overdraw is estimated from.
const OVERDRAW_FRAMES: f64 = 12.0;

/// Update and mesh time, in each round.
type Rounds = [[f64; 2]; ROUNDS];

/// Nanoseconds for one trail and one frame, over the five fastest of seven rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// The middle one.
    pub median: f64,
    /// The second fastest.
    pub low: f64,
    /// The second slowest.
    pub high: f64,
}

impl Timing {
    fn of(rounds: impl Iterator<Item = f64>) -> Self {
        let mut rounds: Vec<f64> = rounds.collect();
        rounds.sort_by(f64::total_cmp);
        rounds.truncate(KEPT_ROUNDS);
        Self { median: rounds[rounds.len() / 2], low: rounds[1], high: rounds[rounds.len() - 2] }
    }

    fn total_of(rounds: &Rounds) -> Self {
        Self::of(rounds.iter().map(|[update, mesh]| update + mesh))
    }
}

/// One run's costs, each for one trail and one frame.
///
/// A recording shows neither time nor state. Its timings are NaN and its `state_bytes` 0, and in
/// JSON they are `null`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Advancing the trail.
    pub update_ns: Timing,
    /// Building its triangles.
    pub mesh_ns: Timing,
    /// Both together.
    pub total_ns: Timing,
    /// The mean count of vertices really drawn.
    pub vertices: f64,
    /// The memory that the trail keeps.
    #[serde(serialize_with = "null_for_zero")]
    pub state_bytes: usize,
    /// The mean size of its vertices and indices.
    pub upload_bytes: f64,
    /// The mean upload if a vertex shader builds the mesh, where the algorithm allows that.
    pub shader_upload_bytes: Option<f64>,
    /// Layers of triangles over the average covered pixel.
    pub overdraw: Option<f64>,
}

fn null_for_zero<S: Serializer>(bytes: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    NonZero::new(*bytes).serialize(serializer)
}

impl Cost {
    pub(crate) fn set_timings(&mut self, rounds: &Rounds) {
        self.update_ns = Timing::of(rounds.iter().map(|[update, _]| *update));
        self.mesh_ns = Timing::of(rounds.iter().map(|[_, mesh]| *mesh));
        self.total_ns = Timing::total_of(rounds);
    }
}

impl Replay<'_> {
    /// Times update and mesh together, as a study does, with these replays taking turns.
    ///
    /// All are timed on the first one's tape and clock.
    pub fn time_in_turns(replays: &[Self]) -> Vec<Timing> {
        Self::time_fleets(replays, TIMED_TRAILS)
    }

    /// The same, with so many trails in each fleet.
    pub(crate) fn time_fleets(replays: &[Self], trails: usize) -> Vec<Timing> {
        let groups: Vec<Vec<&Self>> = replays.chunks(usize::MAX).map(|all| all.iter().collect()).collect();
        time_in_turns(&groups, trails, &mut Mesh::default()).iter().flatten().map(Timing::total_of).collect()
    }
}

/// Counts the costs that do not depend on the machine.
pub(crate) struct Meter {
    sums: Cost,
    frames: f64,
    vertex_bytes: usize,
    overdraw: Overdraw,
    overdraw_interval: f64,
    next_overdraw: f64,
}

impl Meter {
    pub(crate) fn new(ideal: &Ideal) -> Self {
        let interval = ideal.path.duration() / OVERDRAW_FRAMES;
        let untimed = Timing { median: f64::NAN, low: f64::NAN, high: f64::NAN };
        Self {
            sums: Cost { update_ns: untimed, mesh_ns: untimed, total_ns: untimed, ..Cost::default() },
            frames: 0.0,
            vertex_bytes: ideal.settings.vertex_bytes(),
            overdraw: Overdraw::default(),
            overdraw_interval: interval,
            next_overdraw: 0.5 * interval,
        }
    }

    pub(crate) fn add(&mut self, now: &Moment, mesh: &Triangles, ideal: &Ideal) {
        self.frames += 1.0;
        self.sums.vertices += mesh.positions.len() as f64;
        self.sums.upload_bytes +=
            (mesh.positions.len() * self.vertex_bytes + size_of_val(&mesh.indices[..])) as f64;
        if now.time >= self.next_overdraw {
            self.overdraw.add(mesh, ideal.camera_at(now), ideal.now.plane_normal);
            self.next_overdraw += self.overdraw_interval;
        }
    }

    pub(crate) fn add_state(&mut self, fleet: &Fleet) {
        self.sums.state_bytes = fleet.state_bytes();
        if let Some(bytes) = fleet.shader_bytes() {
            *self.sums.shader_upload_bytes.get_or_insert(0.0) += bytes as f64;
        }
    }

    pub(crate) fn finish(self) -> Cost {
        Cost {
            vertices: self.sums.vertices / self.frames,
            upload_bytes: self.sums.upload_bytes / self.frames,
            shader_upload_bytes: self.sums.shader_upload_bytes.map(|bytes| bytes / self.frames),
            overdraw: self.overdraw.get(),
            ..self.sums
        }
    }
}

/// Warm fleets for replays that share one tape and clock.
struct Heat {
    fleets: Vec<Fleet>,
    /// The frames of all rounds.
    frames: Vec<(f32, Vec<Emitter>)>,
    camera: Vec3,
}

impl Heat {
    fn new(replays: &[&Replay], trails: usize) -> Self {
        let Replay { tape, clock, .. } = *replays[0];
        let longest_life = replays
            .iter()
            .flat_map(|replay| replay.settings.at_each_key())
            .map(|moment| moment.lifetime())
            .fold(0.0, f64::max);
        // Homeworld's trail lasts as many frames as at 60 fps, however slowly they come.
        let warm_frames = (1.15 * longest_life * clock.fps.max(60.0)).min(MOST_WARM_FRAMES) as usize;
        let mut warming = fleet_frames(tape, clock, trails, warm_frames + ROUNDS * (1 + TIMED_FRAMES));
        let frames = warming.split_off(warm_frames);
        let warm_fleet = |replay: &&Replay| {
            let mut fleet = replay.algorithm.fleet(&replay.settings, trails);
            warming.iter().for_each(|(dt, emitters)| fleet.update(*dt, emitters));
            fleet
        };
        Self { fleets: replays.iter().map(warm_fleet).collect(), frames, camera: tape.camera().as_vec3() }
    }
}

/// The rounds of each replay in each group. A group's replays must share one tape and clock.
///
/// All take turns, so that a slow spell of the machine spoils one round of many runs, rather than
/// every round of a few.
pub(crate) fn time_in_turns(groups: &[Vec<&Replay>], trails: usize, mesh: &mut Mesh) -> Vec<Vec<Rounds>> {
    let mut heats: Vec<Heat> = groups.iter().map(|replays| Heat::new(replays, trails)).collect();
    let mut timings: Vec<_> = groups.iter().map(|replays| vec![Rounds::default(); replays.len()]).collect();
    for round in 0..ROUNDS {
        for (heat, timings) in heats.iter_mut().zip(&mut timings) {
            let frames = &heat.frames[round * (1 + TIMED_FRAMES)..][..1 + TIMED_FRAMES];
            for (fleet, rounds) in heat.fleets.iter_mut().zip(timings) {
                rounds[round] = time_round(fleet, frames, heat.camera, mesh);
            }
        }
    }
    timings
}

fn time_round(fleet: &mut Fleet, frames: &[(f32, Vec<Emitter>)], camera: Vec3, mesh: &mut Mesh) -> [f64; 2] {
    let mut spent = [Duration::ZERO; 2];
    for (index, (dt, emitters)) in frames.iter().enumerate() {
        let start = Instant::now();
        fleet.update(*dt, black_box(emitters));
        let updated = Instant::now();
        fleet.build_mesh(camera, mesh);
        black_box(&*mesh);
        // The first frame only brings this fleet back into the cache.
        if index > 0 {
            spent = [spent[0] + (updated - start), spent[1] + updated.elapsed()];
        }
    }
    spent.map(|spent| spent.as_nanos() as f64 / (fleet.trail_count() * TIMED_FRAMES) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_spells_do_not_decide_a_timing() {
        let timing = Timing::of([14.0, 900.0, 10.0, 12.0, 11.0, 500.0, 13.0].into_iter());
        assert_eq!(timing, Timing { median: 12.0, low: 11.0, high: 13.0 });
    }
}
