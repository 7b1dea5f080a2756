//! The metrics by name, and one run's values for them.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A figure of quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// How much the texture jitters.
    Flicker,
    /// How far the texture is from where it should be.
    UvError,
    /// How much the centreline jitters.
    Swim,
    /// How far the centreline is from the true path.
    PathError,
    /// How far the head gets from the emitter.
    HeadGap,
    /// How much the tail jitters.
    TailPop,
    /// How much too long the trail is.
    LengthError,
    /// How much too wide the ribbon is.
    WidthError,
    /// How much of the ideal trail has mesh near it.
    Coverage,
    /// How angular the centreline is.
    Roughness,
    /// How far the texture bends at the quads' diagonals.
    Skew,
    /// How many triangles are mirrored or not finite.
    Folds,
}

impl Metric {
    /// Every metric, in the order of tables.
    pub const ALL: &[Self] = &[
        Self::Flicker,
        Self::UvError,
        Self::Swim,
        Self::PathError,
        Self::HeadGap,
        Self::TailPop,
        Self::LengthError,
        Self::WidthError,
        Self::Coverage,
        Self::Roughness,
        Self::Skew,
        Self::Folds,
    ];

    /// The name in JSON and CSV.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flicker => "flicker",
            Self::UvError => "uv_error",
            Self::Swim => "swim",
            Self::PathError => "path_error",
            Self::HeadGap => "head_gap",
            Self::TailPop => "tail_pop",
            Self::LengthError => "length_error",
            Self::WidthError => "width_error",
            Self::Coverage => "coverage",
            Self::Roughness => "roughness",
            Self::Skew => "skew",
            Self::Folds => "folds",
        }
    }

    /// The unit.
    pub const fn unit(self) -> &'static str {
        match self {
            Self::Flicker | Self::UvError | Self::Skew => "texels",
            Self::Swim | Self::PathError | Self::HeadGap | Self::TailPop => "widths",
            Self::LengthError | Self::WidthError => "ratio",
            Self::Coverage | Self::Folds => "share",
            Self::Roughness => "degrees",
        }
    }

    /// The minimum difference that counts. Metrics that have one are averaged geometrically.
    pub const fn floor(self) -> Option<f64> {
        match self {
            Self::Flicker | Self::UvError | Self::Skew | Self::Roughness => Some(0.01),
            Self::Swim | Self::PathError | Self::HeadGap | Self::TailPop => Some(1e-4),
            Self::LengthError | Self::WidthError | Self::Coverage | Self::Folds => None,
        }
    }

    /// The lowest and highest value at which a run is still ranked, for the metrics that guard
    /// against winning by drawing less.
    pub const fn bounds(self) -> Option<(f64, f64)> {
        match self {
            Self::Coverage => Some((0.9, 1.0)),
            Self::LengthError | Self::WidthError => Some((-0.2, 0.2)),
            Self::UvError => Some((0.0, 40.0)),
            _ => None,
        }
    }
}

/// One run's figures of quality. It serialises as a map by name, with `null` for a missing one.
#[derive(Clone, Debug, PartialEq)]
pub struct Metrics([Option<f64>; Metric::ALL.len()]);

impl Metrics {
    pub(crate) fn from_fn(value: impl Fn(Metric) -> Option<f64>) -> Self {
        Self(std::array::from_fn(|index| value(Metric::ALL[index]).filter(|value| value.is_finite())))
    }

    /// The figure, or `None` where it cannot be measured.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        self.0[metric as usize]
    }

    /// The guarding metrics that are missing or out of [bounds](Metric::bounds).
    pub fn breaches(&self) -> impl Iterator<Item = Metric> {
        Metric::ALL.iter().copied().filter(|metric| {
            let within = |(low, high): (f64, f64)| {
                self.get(*metric).is_some_and(|value| (low..=high).contains(&value))
            };
            !metric.bounds().is_none_or(within)
        })
    }

    /// Why the run is not ranked; `None` if it is.
    pub fn unranked_because(&self) -> Option<String> {
        let reasons: Vec<String> = self
            .breaches()
            .map(|metric| match (self.get(metric), metric.bounds()) {
                (Some(value), Some((low, _))) if value < low => {
                    format!("{} {value:.3} is under {low}", metric.name())
                }
                (Some(value), Some((_, high))) => format!("{} {value:.3} is over {high}", metric.name()),
                _ => format!("{} cannot be measured", metric.name()),
            })
            .collect();
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(Metric::ALL.len()))?;
        Metric::ALL.iter().try_for_each(|metric| map.serialize_entry(metric.name(), &self.get(*metric)))?;
        map.end()
    }
}

/// A metric that the map lacks is missing, since a later release may have added it.
impl<'de> Deserialize<'de> for Metrics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let by_name = BTreeMap::<String, Option<f64>>::deserialize(deserializer)?;
        Ok(Self::from_fn(|metric| *by_name.get(metric.name())?))
    }
}
