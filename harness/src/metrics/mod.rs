//! What is measured. Metrics see only a tape and triangles; `docs/method.md` defines each.
//!
//! Inside this module lengths are in widths, and positions are settled (see the `tape` module).

mod face;
mod foot;
mod gauge;
mod ideal;
mod ideal_trail;
mod matching;
mod overdraw;
mod pixels;
mod scorer;
mod shape;
mod statistics;
mod strand;
mod surface;

use glam::{DVec2, DVec3, Vec2, Vec3};
use serde::ser::{Serialize, SerializeMap, Serializer};
use trailbench_algorithms::{Corner, Mesh, Vertex};

pub(crate) use gauge::Gauge;
pub use gauge::LiveFigures;
pub(crate) use ideal::Ideal;
pub(crate) use overdraw::Overdraw;
pub(crate) use pixels::PixelScorer;
pub(crate) use scorer::Scorer;

/// The size of the texture in which UV errors are counted.
const TEXELS: DVec2 = DVec2::new(256.0, 64.0);

/// One frame's mesh, in the coordinates that the algorithms work in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Triangles {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<DVec2>,
    /// Empty, or a projective weight for each vertex.
    pub q: Vec<f64>,
    pub indices: Vec<u32>,
}

/// What metrics need of a vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measured {
    position: Vec3,
    uv: Vec2,
    q: f32,
}

impl Vertex for Measured {
    #[inline]
    fn from_corner(&Corner { position, uv, q, .. }: &Corner) -> Self {
        Self { position, uv, q }
    }
}

impl Triangles {
    pub(crate) fn copy_from(&mut self, mesh: &Mesh<Measured>) {
        let vertices = || mesh.vertices().iter();
        self.positions.clear();
        self.positions.extend(vertices().map(|vertex| vertex.position.as_dvec3()));
        self.uvs.clear();
        self.uvs.extend(vertices().map(|vertex| vertex.uv.as_dvec2()));
        self.q.clear();
        if vertices().any(|vertex| vertex.q != 1.0) {
            self.q.extend(vertices().map(|vertex| f64::from(vertex.q)));
        }
        self.indices.clear();
        self.indices.extend(mesh.indices());
    }
}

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

    /// The least difference that counts. Metrics that have one are averaged geometrically.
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
