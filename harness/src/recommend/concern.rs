//! What a profile can limit, and weigh.

use serde::{Serialize, Serializer};

use crate::Metric;

/// Something of which a game wants little. Costs are for all of its trails together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concern {
    /// Update and mesh, on one thread of this machine.
    Time,
    /// The memory that the trails keep.
    Bytes,
    /// Their vertices and indices.
    Upload,
    /// A metric that has a [floor](Metric::floor).
    Quality(Metric),
}

impl Concern {
    /// Every concern, in the order of tables.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let metrics = Metric::ALL.iter().copied().filter(|metric| metric.floor().is_some());
        metrics.map(Self::Quality).chain([Self::Time, Self::Bytes, Self::Upload])
    }

    /// The name in profiles and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Time => "ms_per_frame",
            Self::Bytes => "bytes",
            Self::Upload => "upload_bytes",
            Self::Quality(metric) => metric.name(),
        }
    }

    /// The name in a sentence.
    pub fn noun(self) -> String {
        match self {
            Self::Time => "time".to_owned(),
            Self::Bytes => "memory".to_owned(),
            Self::Upload => "upload".to_owned(),
            Self::Quality(metric) => metric.name().replace('_', " "),
        }
    }

    /// The unit.
    pub const fn unit(self) -> &'static str {
        match self {
            Self::Time => "ms a frame",
            Self::Bytes => "bytes",
            Self::Upload => "bytes a frame",
            Self::Quality(metric) => metric.unit(),
        }
    }

    /// The least value that counts, for a metric.
    pub const fn floor(self) -> Option<f64> {
        if let Self::Quality(metric) = self { metric.floor() } else { None }
    }

    /// The logarithm of a value over a limit that it breaks.
    pub(super) fn excess(self, value: f64, limit: f64) -> Option<f64> {
        Some((value / limit.max(self.least())).ln()).filter(|excess| *excess > 1e-9)
    }

    /// Above zero, so that it has a logarithm.
    pub(super) fn least(self) -> f64 {
        self.floor().unwrap_or(1e-9)
    }

    pub(super) const fn is_quality(self) -> bool {
        matches!(self, Self::Quality(_))
    }
}

impl Serialize for Concern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A number for some of the concerns, in the order of [`Concern::all`].
pub(super) type Amounts = Vec<(Concern, f64)>;

pub(super) fn amount_of(amounts: &[(Concern, f64)], wanted: Concern) -> Option<f64> {
    amounts.iter().find(|(concern, _)| *concern == wanted).map(|(_, amount)| *amount)
}
