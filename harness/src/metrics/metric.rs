//! The metrics by name, and one run's values for them.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use strum::{VariantArray, VariantNames};

use super::Sight;
use crate::support::statistics::{geometric_mean, mean};

/// A figure of quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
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
    /// How far the drawn curve is from being smooth.
    FacetPx,
    /// How much is drawn in more layers than the path makes passes.
    OverlapPx2,
    /// How far the mesh reaches past where the trail should be.
    SpikePx,
    /// How deep the part is that should be drawn and is not.
    NotchPx,
    /// How far the texture jitters on the screen.
    FlickerPx,
    /// How far the centreline jitters on the screen.
    SwimPx,
    /// How far the tail jitters on the screen.
    TailPopPx,
    /// How far the head is from the emitter on the screen.
    HeadGapPx,
    /// How far the centreline is from the true path on the screen.
    PathErrorPx,
    /// How far the texture is warped at a quad's diagonal on the screen.
    SkewPx,
    /// The ideal trail's mean width on the screen, at the emitter.
    WidthPx,
    /// How far even the best curve through the frames is from the ideal trail. It is held against nobody.
    UnavoidablePx,
    /// All faults together, each over its threshold. It is under 1 if none is visible.
    Severity,
    /// ColorVideoVDP's score against the ideal trail, where 10 is identical. It is slow, and so is
    /// measured only on request.
    Jod,
}

impl Metric {
    /// Every figure of quality that each run gets, in the order of tables.
    pub const ALL: &[Self] = Self::STORED.split_at(Self::WidthPx as usize).0;

    /// The faults that are measured in pixels of the view. Each has a [threshold](Metrics::threshold).
    pub const FAULTS: &[Self] = Self::ALL.split_at(Self::FacetPx as usize).1;

    /// [`ALL`](Self::ALL), and the figures that are stored beside those.
    const STORED: &[Self] = <Self as VariantArray>::VARIANTS;

    pub(super) const fn place_in_faults(self) -> usize {
        self as usize - Self::FAULTS[0] as usize
    }

    /// The name in JSON and CSV.
    pub const fn name(self) -> &'static str {
        <Self as VariantNames>::VARIANTS[self as usize]
    }

    /// The name in a sentence.
    pub fn noun(self) -> String {
        self.name().trim_end_matches("_px2").trim_end_matches("_px").replace('_', " ")
    }

    /// Six faults are also measured in texels or widths, which limits may go by. People are shown the pixels.
    pub const TWINS: [[Self; 2]; 6] = [
        [Self::Flicker, Self::FlickerPx],
        [Self::Swim, Self::SwimPx],
        [Self::TailPop, Self::TailPopPx],
        [Self::HeadGap, Self::HeadGapPx],
        [Self::PathError, Self::PathErrorPx],
        [Self::Skew, Self::SkewPx],
    ];

    /// The fault in pixels that it is, or that it stands for.
    pub(crate) fn fault(self) -> Option<Self> {
        let mut pairs = Self::TWINS.into_iter().chain([[Self::Roughness, Self::FacetPx]]);
        pairs
            .find_map(|[own, fault]| (own == self).then_some(fault))
            .or(Self::FAULTS.contains(&self).then_some(self))
    }

    /// It is geometric over the floor. Ratios and fractions may be zero or less, so theirs is plain.
    pub(crate) fn mean(self, values: impl Iterator<Item = f64>) -> Option<f64> {
        match self.floor() {
            Some(floor) => geometric_mean(values, floor),
            None => mean(values),
        }
    }

    /// The unit.
    pub const fn unit(self) -> &'static str {
        match self {
            Self::Flicker | Self::UvError | Self::Skew => "texels",
            Self::Swim | Self::PathError | Self::HeadGap | Self::TailPop => "widths",
            Self::LengthError | Self::WidthError | Self::Severity => "ratio",
            Self::Coverage | Self::Folds => "share",
            Self::Roughness => "degrees",
            Self::OverlapPx2 => "px²",
            Self::Jod => "JOD",
            _ => "px",
        }
    }

    /// The minimum difference that counts. Metrics that have one are averaged geometrically.
    pub const fn floor(self) -> Option<f64> {
        match self {
            Self::Flicker | Self::UvError | Self::Skew | Self::Roughness => Some(0.01),
            Self::Swim | Self::PathError | Self::HeadGap | Self::TailPop => Some(1e-4),
            Self::LengthError | Self::WidthError | Self::Coverage | Self::Folds => None,
            Self::WidthPx | Self::UnavoidablePx | Self::Severity | Self::Jod => None,
            Self::OverlapPx2 => Some(1.0),
            _ => Some(0.01),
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

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Metric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let unknown = || {
            crate::support::Error::unknown("metric", &name, Self::STORED.iter().map(|metric| metric.name()))
        };
        Self::STORED
            .iter()
            .copied()
            .find(|metric| metric.name() == name)
            .ok_or_else(|| de::Error::custom(unknown()))
    }
}

/// One run's figures of quality. It serialises as a map by name, with `null` for a missing one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {
    values: [Option<f64>; Metric::Jod as usize + 1],
    /// It gives the thresholds, and is not stored.
    pub(crate) sight: Sight,
}

impl Metrics {
    pub(crate) fn from_fn(value: impl Fn(Metric) -> Option<f64>) -> Self {
        Metric::STORED.iter().fold(Self::default(), |metrics, &metric| metrics.with(metric, value(metric)))
    }

    pub(crate) fn with(mut self, metric: Metric, value: Option<f64>) -> Self {
        self.values[metric as usize] = value.filter(|value| value.is_finite());
        self
    }

    /// The figure, or `None` where it cannot be measured.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        self.values[metric as usize]
    }

    /// The guarding metrics that are missing or out of [bounds](Metric::bounds). A mesh with no texture
    /// along it has no `uv_error`, which is no breach.
    pub fn breaches(&self) -> impl Iterator<Item = Metric> {
        let is_untextured = self.get(Metric::UvError).is_none() && self.get(Metric::PathError).is_some();
        let breaks = move |metric: &Metric| match (metric.bounds(), self.get(*metric)) {
            (Some((low, high)), Some(value)) => !(low..=high).contains(&value),
            (bounds, _) => bounds.is_some() && !(is_untextured && *metric == Metric::UvError),
        };
        Metric::ALL.iter().copied().filter(breaks)
    }

    /// Why the run is not ranked; `None` if it is.
    pub fn unranked_because(&self) -> Option<String> {
        let reason = |metric: Metric| match (self.get(metric), metric.bounds(), metric.name()) {
            (Some(value), Some((low, _)), name) if value < low => format!("{name} {value:.3} is under {low}"),
            (Some(value), Some((_, high)), name) => format!("{name} {value:.3} is over {high}"),
            (.., name) => format!("{name} cannot be measured"),
        };
        Some(self.breaches().map(reason).join("; ")).filter(|reasons| !reasons.is_empty())
    }
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Metric::STORED.iter().map(|&metric| (metric, self.get(metric))))
    }
}

/// A metric that the map lacks is missing, since a later release may have added it.
impl<'de> Deserialize<'de> for Metrics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let by_name = BTreeMap::<String, Option<f64>>::deserialize(deserializer)?;
        Ok(Self::from_fn(|metric| *by_name.get(metric.name())?))
    }
}
