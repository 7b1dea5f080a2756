//! The values chosen for a trail, and the settings that all algorithms share.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use crate::{Error, Range, Setting, Value};

/// How the texture's `u` runs along the trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mapping {
    /// Distance from the head over the trail's length.
    Stretch,
    /// Age over lifetime.
    Age,
    /// Distance from the head over `tile_length`: the texture travels with the emitter.
    Tile,
    /// Minus the distance travelled over `tile_length`: the texture stays where it was laid.
    World,
}

impl Mapping {
    /// Every mapping.
    pub const ALL: &[Self] = &[Self::Stretch, Self::Age, Self::Tile, Self::World];

    /// The name in settings and files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Stretch => "stretch",
            Self::Age => "age",
            Self::Tile => "tile",
            Self::World => "world",
        }
    }

    /// The mapping of this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|mapping| mapping.name().eq_ignore_ascii_case(name))
    }
}

/// Which way the ribbon's face is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// Towards the camera's position.
    Camera,
    /// Along Z, so that a path in the XY plane gets a ribbon in that plane.
    Plane,
}

/// Chosen values. Each is checked as it is set, and the rest keep their defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    chosen: BTreeMap<&'static str, Value>,
}

impl Settings {
    /// `lifetime`.
    pub const LIFETIME: Setting =
        Setting::new("lifetime", Range::Number(0.01, 60.0), "1", "How long a point of the trail lasts.")
            .with_unit("seconds");
    /// `segments`.
    pub const SEGMENTS: Setting =
        Setting::new("segments", Range::Whole(2, 4096), "32", "The most quads along the trail.");
    /// `width`.
    pub const WIDTH: Setting = Setting::new(
        "width",
        Range::LENGTH,
        "auto",
        "The ribbon's width. Auto: derived from the tape's scale, or 1 where there is no tape.",
    )
    .with_unit("units");
    /// `mapping`.
    pub const MAPPING: Setting = Setting::new(
        "mapping",
        Range::Choice(&["native", "stretch", "age", "tile", "world"]),
        "native",
        "How the texture runs along the trail. Native: as the algorithm's author has it.",
    );
    /// `tile_length`.
    pub const TILE_LENGTH: Setting = Setting::new(
        "tile_length",
        Range::LENGTH,
        "auto",
        "The length of one repeat under the tile and world mappings. Auto: four widths.",
    )
    .with_unit("units");
    /// `facing`.
    pub const FACING: Setting = Setting::new(
        "facing",
        Range::Choice(&["camera", "plane"]),
        "auto",
        "What the ribbon faces. Auto: the XY plane for a tape that lies in it, else the camera.",
    );
    /// The settings that every algorithm obeys.
    pub const SHARED: &[Setting] =
        &[Self::LIFETIME, Self::SEGMENTS, Self::WIDTH, Self::MAPPING, Self::TILE_LENGTH, Self::FACING];

    /// Sets a value, given as a number or as text. A refused value changes nothing.
    pub fn set(&mut self, setting: &Setting, value: impl ToString) -> Result<(), Error> {
        self.chosen.insert(setting.key, setting.parse(&value.to_string())?);
        Ok(())
    }

    /// Forgets any value that was chosen for this setting.
    pub fn unset(&mut self, setting: &Setting) {
        self.chosen.remove(setting.key);
    }

    /// Takes over every value chosen in `other`.
    pub fn overlay(&mut self, other: &Self) {
        self.chosen.extend(other.chosen.clone());
    }

    /// The keys and values that were set, in the order of the keys.
    pub fn chosen(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.chosen.iter().map(|(key, value)| (*key, value))
    }

    /// The chosen value, or else the default.
    pub fn value(&self, setting: &Setting) -> Value {
        let chosen = self.chosen.get(setting.key).cloned();
        chosen.or_else(|| setting.parse(setting.default).ok()).unwrap_or(Value::Auto)
    }

    /// A numeric setting's value, or `None` where it is `auto`.
    pub fn number(&self, setting: &Setting) -> Option<f64> {
        match self.value(setting) {
            Value::Number(number) => Some(number),
            Value::Whole(number) => Some(number.into()),
            _ => None,
        }
    }

    /// A vector setting's value, or `None` where it is `auto`.
    pub fn vector(&self, setting: &Setting) -> Option<Vec3> {
        match self.value(setting) {
            Value::Vector(parts) => Some(DVec3::from(parts).as_vec3()),
            _ => None,
        }
    }

    /// A choice setting's word, or `None` where it is `auto`.
    pub fn choice(&self, setting: &Setting) -> Option<&'static str> {
        match self.value(setting) {
            Value::Choice(word) => Some(word),
            _ => None,
        }
    }

    /// The lifetime in seconds.
    pub fn lifetime(&self) -> f64 {
        self.number(&Self::LIFETIME).unwrap_or_default()
    }

    /// The most quads along the trail.
    pub fn segments(&self) -> usize {
        self.number(&Self::SEGMENTS).unwrap_or_default() as usize
    }

    /// The ribbon's width.
    pub fn width(&self) -> f64 {
        self.number(&Self::WIDTH).unwrap_or(1.0)
    }

    /// The mapping, or `None` for the algorithm's native one.
    pub fn mapping(&self) -> Option<Mapping> {
        self.choice(&Self::MAPPING).and_then(Mapping::from_name)
    }

    /// The length of one repeat of the texture.
    pub fn tile_length(&self) -> f64 {
        self.number(&Self::TILE_LENGTH).unwrap_or(4.0 * self.width())
    }

    /// What the ribbon faces.
    pub fn facing(&self) -> Facing {
        if self.choice(&Self::FACING) == Some("plane") { Facing::Plane } else { Facing::Camera }
    }
}
