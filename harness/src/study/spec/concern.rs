//! What a study can limit and weigh.

use std::str::FromStr;

use serde::Serialize;
use serde_with::DeserializeFromStr;

use crate::metrics::{Metric, Metrics};
use crate::replay::{Cost, Timing};
use crate::support::Error;

/// A value, and the range within which it is uncertain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The best estimate.
    pub value: f64,
    /// The low end of the range.
    pub low: f64,
    /// The high end of the range.
    pub high: f64,
}

impl Interval {
    /// A value with no uncertainty.
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// Under a function that rises.
    pub fn map(self, of: impl Fn(f64) -> f64) -> Self {
        self.zip(self, |own, _| of(own))
    }

    pub(crate) fn zip(self, other: Self, of: impl Fn(f64, f64) -> f64) -> Self {
        let Self { value, low, high } = other;
        Self { value: of(self.value, value), low: of(self.low, low), high: of(self.high, high) }
    }
}

impl From<Timing> for Interval {
    fn from(timing: Timing) -> Self {
        Self { value: timing.median, low: timing.low, high: timing.high }
    }
}

/// Something of which a game wants little. In a study's limits, costs are for all of its trails together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, DeserializeFromStr)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Concern {
    /// Update and mesh, on one thread of this machine.
    Time,
    /// The memory that the trails keep.
    Bytes,
    /// Their vertices and indices.
    Upload,
    /// A metric. A profile takes those that have a [floor](Metric::floor).
    Quality(Metric),
    /// The part of [`Time`](Self::Time) that goes to the update.
    UpdateTime,
    /// The vertices that are drawn.
    Vertices,
    /// The part of [`Time`](Self::Time) that goes to the mesh.
    MeshTime,
    /// The upload if a vertex shader builds the mesh. Where the algorithm does not allow that, it is the whole mesh.
    ShaderUpload,
    /// Layers of triangles over the average covered pixel.
    Overdraw,
}

impl Concern {
    /// Every concern that a profile takes, in the order of tables.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let metrics = Metric::ALL.iter().copied().filter(|metric| metric.floor().is_some());
        metrics.map(Self::Quality).chain([
            Self::Time,
            Self::Bytes,
            Self::Upload,
            Self::UpdateTime,
            Self::MeshTime,
            Self::Vertices,
            Self::ShaderUpload,
            Self::Overdraw,
        ])
    }

    const fn words(self) -> [&'static str; 3] {
        match self {
            Self::Time => ["ms_per_frame", "time", "ms a frame"],
            Self::Bytes => ["bytes", "memory", "bytes"],
            Self::Upload => ["upload_bytes", "upload", "bytes a frame"],
            Self::UpdateTime => ["update_ms_per_frame", "update time", "ms a frame"],
            Self::Vertices => ["vertices", "vertices", "a frame"],
            Self::MeshTime => ["mesh_ms_per_frame", "mesh time", "ms a frame"],
            Self::ShaderUpload => ["shader_upload_bytes", "upload with a shader", "bytes a frame"],
            Self::Overdraw => ["overdraw", "overdraw", "layers"],
            Self::Quality(metric) => [metric.name(), "", metric.unit()],
        }
    }

    /// The name in profiles and in JSON.
    pub const fn name(self) -> &'static str {
        self.words()[0]
    }

    /// The name in a sentence.
    pub fn noun(self) -> String {
        if let Self::Quality(metric) = self { metric.noun() } else { self.words()[1].to_owned() }
    }

    /// The unit in a profile.
    pub const fn unit(self) -> &'static str {
        self.words()[2]
    }

    /// The unit of [`per_trail`](Self::per_trail).
    pub const fn unit_per_trail(self) -> &'static str {
        if self.is_time() { "ns" } else { self.unit() }
    }

    /// A run's figure for one trail, if it was measured.
    pub fn per_trail(self, metrics: &Metrics, cost: &Cost) -> Option<Interval> {
        let figure = match self {
            Self::Time => cost.total_ns.into(),
            Self::UpdateTime => cost.update_ns.into(),
            Self::MeshTime => cost.mesh_ns.into(),
            Self::ShaderUpload => Interval::exact(cost.shader_upload_bytes.unwrap_or(cost.upload_bytes)),
            Self::Overdraw => Interval::exact(cost.overdraw?),
            Self::Bytes if cost.state_bytes == 0 => return None,
            Self::Bytes => Interval::exact(cost.state_bytes as f64),
            Self::Upload => Interval::exact(cost.upload_bytes),
            Self::Vertices => Interval::exact(cost.vertices),
            Self::Quality(metric) => Interval::exact(metrics.get(metric)?),
        };
        Some(figure).filter(|figure| !figure.value.is_nan())
    }

    /// A figure for one trail, as a profile with so many trails counts it.
    pub fn for_fleet(self, per_trail: f64, trails: usize) -> f64 {
        match self {
            Self::Quality(_) | Self::Overdraw => per_trail,
            Self::Time | Self::UpdateTime | Self::MeshTime => per_trail * 1e-6 * trails as f64,
            Self::Bytes | Self::Upload | Self::ShaderUpload | Self::Vertices => per_trail * trails as f64,
        }
    }

    /// The smallest value that counts, for a metric.
    pub const fn floor(self) -> Option<f64> {
        if let Self::Quality(metric) = self { metric.floor() } else { None }
    }

    /// The logarithm of a value over a limit that it breaks.
    pub(crate) fn excess(self, value: f64, limit: f64) -> Option<f64> {
        Some((value / limit.max(self.min())).ln()).filter(|excess| *excess > 1e-9)
    }

    /// Above zero, so that it has a logarithm.
    pub(crate) fn min(self) -> f64 {
        self.floor().unwrap_or(1e-9)
    }

    pub(crate) const fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::UpdateTime | Self::MeshTime)
    }

    /// Whether it is a cost, and no figure of quality.
    pub const fn is_cost(self) -> bool {
        !matches!(self, Self::Quality(_))
    }

    /// The fault in pixels that it stands for.
    pub(crate) fn fault(self) -> Option<Metric> {
        if let Self::Quality(metric) = self { metric.fault() } else { None }
    }
}

impl From<Concern> for &str {
    fn from(concern: Concern) -> Self {
        concern.name()
    }
}

impl FromStr for Concern {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Error::unknown("figure", name, Self::all().map(Self::name));
        Self::all().find(|concern| concern.name() == name).ok_or_else(unknown)
    }
}
