//! What a run costs: time on this machine's CPU, memory, upload and overdraw.

use std::num::NonZero;

use serde::{Deserialize, Serialize, Serializer};
use serde_with::{As, DefaultOnNull};
use trailbench_algorithms::{Fleet, Settings, Stream};

use super::timing::{Rounds, Timing};
use crate::mesh::{DrawSize, Triangles};
use crate::metrics::{Ideal, Overdraw};
use crate::support::lenient::NumberOrNan;
use crate::tape::Moment;

/// How many frames of a run overdraw is estimated from.
const OVERDRAW_FRAMES: f64 = 12.0;

/// One run's costs, each for one trail and one frame.
///
/// A recording shows neither time nor state. Its timings are NaN and its `state_bytes` 0, and in
/// JSON they are `null`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// Advancing the trail.
    pub update_ns: Timing,
    /// Building its triangles; with `gpu_meshing`, writing what is streamed.
    pub mesh_ns: Timing,
    /// Both together.
    pub total_ns: Timing,
    /// The mean count of vertices really drawn.
    #[serde(deserialize_with = "As::<NumberOrNan>::deserialize")]
    pub vertices: f64,
    /// The memory that the trail keeps.
    #[serde(serialize_with = "null_for_zero", deserialize_with = "As::<DefaultOnNull>::deserialize")]
    pub state_bytes: usize,
    /// The mean size of its vertices and indices; with `gpu_meshing`, of what is streamed.
    #[serde(deserialize_with = "As::<NumberOrNan>::deserialize")]
    pub upload_bytes: f64,
    /// The mean upload if the trail is streamed, where its style allows that.
    pub shader_upload_bytes: Option<f64>,
    /// Layers of triangles over the average covered pixel.
    pub overdraw: Option<f64>,
}

fn null_for_zero<S: Serializer>(bytes: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    NonZero::new(*bytes).serialize(serializer)
}

impl Cost {
    pub(crate) fn set_timings(&mut self, rounds: &Rounds) {
        self.update_ns = Timing::of_rounds(rounds.iter().map(|[update, _]| *update));
        self.mesh_ns = Timing::of_rounds(rounds.iter().map(|[_, mesh]| *mesh));
        self.total_ns = Timing::total_of(rounds);
    }
}

/// Counts the costs that do not depend on the machine.
pub(crate) struct Meter {
    sums: Cost,
    frames: f64,
    vertex_bytes: usize,
    stream: Stream,
    is_streamed: bool,
    overdraw: Overdraw,
    overdraw_interval: f64,
    next_overdraw: f64,
}

impl Meter {
    pub(crate) fn new(ideal: &Ideal, settings: &Settings) -> Self {
        let interval = ideal.path.duration() / OVERDRAW_FRAMES;
        let untimed = Timing { median: f64::NAN, low: f64::NAN, high: f64::NAN };
        Self {
            sums: Cost { update_ns: untimed, mesh_ns: untimed, total_ns: untimed, ..Cost::default() },
            frames: 0.0,
            vertex_bytes: settings.vertex_bytes(),
            stream: Stream::default(),
            is_streamed: false,
            overdraw: Overdraw::default(),
            overdraw_interval: interval,
            next_overdraw: 0.5 * interval,
        }
    }

    /// `size` is the mesh's own, unless that stands for another that an engine drew.
    pub(crate) fn add(&mut self, now: &Moment, mesh: &Triangles, size: DrawSize, ideal: &Ideal) {
        self.frames += 1.0;
        self.sums.vertices += size.vertices as f64;
        self.sums.upload_bytes +=
            (size.vertices * self.vertex_bytes + size.indices * size_of::<u32>()) as f64;
        if now.time >= self.next_overdraw {
            self.overdraw.add(mesh, ideal.camera_at(now), ideal.now.plane_normal);
            self.next_overdraw += self.overdraw_interval;
        }
    }

    pub(crate) fn add_state(&mut self, fleet: &Fleet, is_streamed: bool) {
        (self.sums.state_bytes, self.is_streamed) = (fleet.state_bytes(), is_streamed);
        if fleet.stream(&mut self.stream).is_ok() {
            *self.sums.shader_upload_bytes.get_or_insert(0.0) += self.stream.trail_bytes() as f64;
        }
    }

    pub(crate) fn finish(self) -> Cost {
        let uploaded =
            self.sums.shader_upload_bytes.filter(|_| self.is_streamed).unwrap_or(self.sums.upload_bytes);
        Cost {
            vertices: self.sums.vertices / self.frames,
            upload_bytes: uploaded / self.frames,
            shader_upload_bytes: self.sums.shader_upload_bytes.map(|bytes| bytes / self.frames),
            overdraw: self.overdraw.get(),
            ..self.sums
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_total_is_the_median_of_whole_rounds_and_not_the_sum_of_two_medians() {
        let mut cost = Cost::default();
        cost.set_timings(&[
            [1.0, 70.0],
            [2.0, 60.0],
            [3.0, 50.0],
            [4.0, 40.0],
            [5.0, 30.0],
            [6.0, 20.0],
            [7.0, 10.0],
        ]);
        assert_eq!(
            [cost.update_ns, cost.mesh_ns, cost.total_ns].map(|timing| timing.median),
            [3.0, 30.0, 35.0]
        );
    }
}
