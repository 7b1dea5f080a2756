//! The values chosen for a trail, and the settings that all algorithms share.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::{Error, Range, Setting, TimeCurve, Value};

/// The length of a tile where none is given, which makes a 256 × 64 texture's texels square.
const TILE_WIDTHS: f64 = 4.0;
const MIN_SEGMENTS: u32 = 2;
const MAX_SEGMENTS: u32 = 4096;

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

/// The ribbon's shape: which way its face is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// Towards the camera's position.
    Camera,
    /// Along `plane_normal`; by default Z, so that a path in the XY plane gets a ribbon in it.
    Plane,
    /// Its width lies along the emitter's own `emitter_axis`.
    Emitter,
    /// Its width lies in the plane, across the way that the emitter's own X axis points.
    Heading,
    /// It is swept by the line between two points of the emitter.
    Blade,
    /// Three planes through the centreline.
    Star,
    /// It lies across the path, on ground whose normal is `plane_normal` in the emitter's own axes.
    Ground,
}

impl Facing {
    /// Whether the width lies in the plane of `plane_normal`.
    pub fn lies_in_plane(self) -> bool {
        matches!(self, Self::Plane | Self::Heading)
    }

    /// Whether the shape needs [`Emitter::orientation`](crate::Emitter::orientation).
    pub fn follows_orientation(self) -> bool {
        matches!(self, Self::Emitter | Self::Heading | Self::Blade | Self::Ground)
    }
}

/// Chosen values. Each is checked as it is set, and the rest keep their defaults.
///
/// They are set by name, as a data file or a command line has them. In code a [`Builder`](crate::Builder) is safer.
///
/// ```
/// use trailbench_algorithms::{Registry, Settings};
///
/// let registry = Registry::builtin();
/// let mut settings = Settings::default();
/// settings.set(&Settings::WIDTH, 0.5)?;
/// settings.set(registry.setting("steady.smoothing")?, "0.25")?;
/// assert!(settings.set(&Settings::LIFETIME, -1).is_err());
/// let fleet = registry.algorithm("steady")?.fleet(&settings, 100);
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    chosen: BTreeMap<&'static str, Value>,
}

impl Settings {
    /// `lifetime`.
    pub const LIFETIME: Setting =
        Setting::new("lifetime", Range::Number(0.01, 3600.0), "1", "How long a point of the trail lasts.")
            .with_unit("seconds");
    /// `segments`.
    pub const SEGMENTS: Setting = Setting::new(
        "segments",
        Range::Whole(MIN_SEGMENTS, MAX_SEGMENTS),
        "32",
        "The most quads along the trail.",
    );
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
        // Up to what `auto` gives for the greatest width.
        Range::Number(1e-9, TILE_WIDTHS * 1e12),
        "auto",
        "The length of one repeat under the tile and world mappings. Auto: four widths.",
    )
    .with_unit("units");
    /// `facing`.
    pub const FACING: Setting = Setting::new(
        "facing",
        Range::Choice(&["camera", "plane", "emitter", "heading", "blade", "star", "ground"]),
        "auto",
        "The ribbon's shape. Auto: plane for a tape that lies in the XY plane, else camera.",
    );
    /// The settings that every algorithm obeys.
    pub const SHARED: &[Setting] = &[
        Self::LIFETIME,
        Self::SEGMENTS,
        Self::WIDTH,
        Self::MAPPING,
        Self::TILE_LENGTH,
        Self::FACING,
        Self::PLANE_NORMAL,
        Self::EMITTER_AXIS,
        Self::BLADE_BASE,
        Self::BLADE_TIP,
        Self::SIDES,
        Self::WIDTH_CURVE,
        Self::COLOUR,
        Self::COLOUR_CURVE,
        Self::CURVES_BY,
        Self::SCROLL,
        Self::SECOND_MAPPING,
        Self::SECOND_SCROLL,
        Self::UVS,
        Self::JOINS,
        Self::CAPS,
        Self::CHANGES_APPLY,
    ];

    /// Sets a value, given as a number or as text. A refused value changes nothing.
    pub fn set(&mut self, setting: &Setting, value: impl ToString) -> Result<(), Error> {
        self.chosen.insert(setting.key, setting.parse(&value.to_string())?);
        Ok(())
    }

    /// Forgets any value that was chosen for this setting.
    pub fn unset(&mut self, setting: &Setting) {
        self.chosen.remove(setting.key);
    }

    pub(crate) fn default_to_segment_per_frame(&mut self, fps: f64) {
        let longest = self.at_each_key().map(|moment| moment.lifetime()).fold(0.0, f64::max);
        let frames = (longest * fps - 1e-6).ceil() as u32;
        self.chosen
            .entry(Self::SEGMENTS.key)
            .or_insert(Value::Whole(frames.clamp(MIN_SEGMENTS, MAX_SEGMENTS)));
    }

    pub(crate) fn keep_tile_length_of(&mut self, before: &Self) {
        self.chosen.insert(Self::TILE_LENGTH.key, Value::Number(before.tile_length()));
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

    /// The value, or what a curve over time starts with.
    pub(crate) fn opening(&self, setting: &Setting) -> Value {
        match self.value(setting) {
            Value::Curve(curve) => curve.at(0.0),
            value => value,
        }
    }

    /// Whether any setting is a curve over time.
    pub fn change_over_time(&self) -> bool {
        self.curves().next().is_some()
    }

    fn curves(&self) -> impl Iterator<Item = (&'static str, &TimeCurve)> {
        self.chosen().filter_map(
            |(key, value)| if let Value::Curve(curve) = value { Some((key, &**curve)) } else { None },
        )
    }

    /// The settings as they are at this time, with no curve over time left.
    pub fn at(&self, time: f64) -> Self {
        let mut moment = self.clone();
        // Else a pulsing width would pump the texture to and fro.
        if matches!(self.value(&Self::WIDTH), Value::Curve(_))
            && self.value(&Self::TILE_LENGTH) == Value::Auto
        {
            let widest = self.at_each_key_of(&Self::WIDTH).fold(0.0, f64::max);
            moment.chosen.insert(Self::TILE_LENGTH.key, Value::Number(TILE_WIDTHS * widest));
        }
        self.move_to(time, &mut moment);
        moment
    }

    /// Brings a result of [`at`](Self::at) to another time, and allocates nothing.
    pub(crate) fn move_to(&self, time: f64, moment: &mut Self) {
        self.curves().for_each(|(key, curve)| drop(moment.chosen.insert(key, curve.at(time))));
    }

    fn at_each_key_of(&self, setting: &Setting) -> impl Iterator<Item = f64> {
        let keys = self.curves().filter(|(key, _)| *key == setting.key).flat_map(|(_, curve)| curve.keys());
        keys.filter_map(|(_, value)| if let Value::Number(number) = value { Some(*number) } else { None })
    }

    /// The settings at the start, and at each key of each curve. Every extreme is among them.
    pub fn at_each_key(&self) -> impl Iterator<Item = Self> {
        let keys = self
            .curves()
            .flat_map(|(key, curve)| curve.keys().iter().map(move |(time, value)| (key, *time, value)));
        // At its last key a loop has already started again.
        std::iter::once(self.at(0.0)).chain(keys.map(|(key, time, value)| {
            let mut moment = self.at(time);
            moment.chosen.insert(key, value.clone());
            moment
        }))
    }

    /// A numeric setting's value, or `None` where it is `auto`. A curve over time gives its first.
    pub fn number(&self, setting: &Setting) -> Option<f64> {
        match self.opening(setting) {
            Value::Number(number) => Some(number),
            Value::Whole(number) => Some(number.into()),
            _ => None,
        }
    }

    /// A vector setting's value, or `None` where it is `auto`.
    pub fn vector(&self, setting: &Setting) -> Option<Vec3> {
        match self.opening(setting) {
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
        self.number(&Self::TILE_LENGTH).unwrap_or(TILE_WIDTHS * self.width())
    }

    /// What the ribbon faces.
    pub fn facing(&self) -> Facing {
        match self.choice(&Self::FACING) {
            Some("plane") => Facing::Plane,
            Some("emitter") => Facing::Emitter,
            Some("heading") => Facing::Heading,
            Some("blade") => Facing::Blade,
            Some("star") => Facing::Star,
            Some("ground") => Facing::Ground,
            _ => Facing::Camera,
        }
    }
}
