//! Times the update and the mesh on this machine's CPU.

use std::hint::black_box;
use std::time::{Duration, Instant};

use glam::Vec3;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_with::As;
use trailbench_algorithms::{Emitter, Fleet, Mesh, Stream};

use super::{Replay, frames_of_fleet};
use crate::support::lenient::NumberOrNan;
use crate::support::statistics::median;

/// Trails timed together, each on its own stretch of the tape. They fit the CPU's cache.
pub(crate) const TIMED_TRAILS: usize = 16;
const TIMED_FRAMES: usize = 8;
const ROUNDS: usize = 7;
/// Other work on the machine only ever adds time, so just the fastest rounds are kept.
const KEPT_ROUNDS: usize = 5;
/// Warming lasts one lifetime, but no more frames than this.
const MAX_WARM_FRAMES: f64 = 8192.0;

/// Update and mesh time, in each round.
pub(crate) type Rounds = [[f64; 2]; ROUNDS];

/// Nanoseconds for one trail and one frame, over the five fastest of seven rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// The middle one.
    #[serde(deserialize_with = "As::<NumberOrNan>::deserialize")]
    pub median: f64,
    /// The second fastest.
    #[serde(deserialize_with = "As::<NumberOrNan>::deserialize")]
    pub low: f64,
    /// The second slowest.
    #[serde(deserialize_with = "As::<NumberOrNan>::deserialize")]
    pub high: f64,
}

impl Timing {
    /// The median of two samples or more, and the second from each end. It is not part of the stable API.
    #[doc(hidden)]
    pub fn of_samples(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        Some(Self { low: *sorted.get(1)?, high: sorted[sorted.len() - 2], median: median(sorted)? })
    }

    pub(super) fn of_rounds(rounds: impl Iterator<Item = f64>) -> Self {
        Self::of_samples(&rounds.sorted_by(f64::total_cmp).take(KEPT_ROUNDS).collect_vec())
            .unwrap_or_default()
    }

    pub(super) fn total_of(rounds: &Rounds) -> Self {
        Self::of_rounds(rounds.iter().map(|[update, mesh]| update + mesh))
    }
}

impl Replay<'_> {
    /// Times update and mesh together, as a study does, with these replays taking turns.
    ///
    /// All are timed on the first one's tape and clock.
    pub fn time_in_turns(replays: &[Self]) -> Vec<Timing> {
        let groups: Vec<Vec<&Self>> = replays.chunks(usize::MAX).map(|all| all.iter().collect()).collect();
        time_in_turns(&groups, TIMED_TRAILS, &mut Mesh::default())
            .iter()
            .flatten()
            .map(Timing::total_of)
            .collect()
    }
}

/// Warm fleets for replays that share one tape and clock.
struct WarmFleets {
    fleets: Vec<(Fleet, Option<Stream>)>,
    /// The frames of all rounds.
    frames: Vec<(f32, Vec<Emitter>)>,
    camera: Vec3,
}

impl WarmFleets {
    fn new(replays: &[&Replay], trails: usize) -> Self {
        let Replay { ref tape, clock, .. } = *replays[0];
        let longest_life =
            replays.iter().map(|replay| replay.settings.longest_lifetime()).fold(0.0, f64::max);
        // Homeworld's trail lasts as many frames as at 60 fps, however slowly they come.
        let warm_frames = (1.15 * longest_life * clock.fps.max(60.0)).min(MAX_WARM_FRAMES) as usize;
        let count = warm_frames + ROUNDS * (1 + TIMED_FRAMES);
        let mut warming = frames_of_fleet(tape, &replays[0].settings, clock, trails, count);
        let frames = warming.split_off(warm_frames);
        let warm_fleet = |replay: &&Replay| {
            let mut fleet = replay.algorithm.fleet(&replay.settings, trails);
            warming.iter().for_each(|(dt, emitters)| fleet.update(*dt, emitters));
            (fleet, replay.is_streamed().then(Stream::default))
        };
        Self { fleets: replays.par_iter().map(warm_fleet).collect(), frames, camera: tape.camera().as_vec3() }
    }
}

/// The rounds of each replay in each group. A group's replays must share one tape and clock.
///
/// All take turns, so that a slow spell of the machine spoils one round of many runs, rather than
/// every round of a few.
pub(crate) fn time_in_turns(groups: &[Vec<&Replay>], trails: usize, mesh: &mut Mesh) -> Vec<Vec<Rounds>> {
    let mut warmed: Vec<WarmFleets> =
        groups.par_iter().map(|replays| WarmFleets::new(replays, trails)).collect();
    let mut timings: Vec<_> = groups.iter().map(|replays| vec![Rounds::default(); replays.len()]).collect();
    for round in 0..ROUNDS {
        for (group, timings) in warmed.iter_mut().zip(&mut timings) {
            let frames = &group.frames[round * (1 + TIMED_FRAMES)..][..1 + TIMED_FRAMES];
            for (fleet, rounds) in group.fleets.iter_mut().zip(timings) {
                rounds[round] = time_round(fleet, frames, group.camera, mesh);
            }
        }
    }
    timings
}

fn time_round(
    (fleet, stream): &mut (Fleet, Option<Stream>),
    frames: &[(f32, Vec<Emitter>)],
    camera: Vec3,
    mesh: &mut Mesh,
) -> [f64; 2] {
    let mut spent = [Duration::ZERO; 2];
    for (index, (dt, emitters)) in frames.iter().enumerate() {
        let start = Instant::now();
        fleet.update(*dt, black_box(emitters));
        let updated = Instant::now();
        match stream {
            Some(stream) => fleet.stream(stream).expect("no style that it refuses changes over time"),
            // The work for a `q` is done whether or not the vertex keeps it.
            None => drop(fleet.build_mesh(camera, mesh)),
        }
        black_box((&stream, &mesh));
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
        let timing = Timing::of_rounds([14.0, 900.0, 10.0, 12.0, 11.0, 500.0, 13.0].into_iter());
        assert_eq!(timing, Timing { median: 12.0, low: 11.0, high: 13.0 });
    }
}
