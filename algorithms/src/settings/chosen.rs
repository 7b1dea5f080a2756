//! The values chosen for a trail, by name.

use std::collections::BTreeMap;
use std::ops::Deref;

use glam::Vec3;

use super::shared::{MAX_SEGMENTS, MIN_SEGMENTS, TILE_WIDTHS};
use super::{Error, Facing, Field, Mapping, Setting, SharedSettings, TimeCurve, Value};

/// Chosen values. Each is checked as it is set, and the rest keep their defaults.
///
/// They are set by name, as a data file or a command line has them. In code a [`Builder`](crate::Builder) is safer.
/// Those that all algorithms share are read as the fields of [`SharedSettings`].
///
/// ```
/// use trailbench_algorithms::{Registry, Settings};
///
/// let registry = Registry::builtin();
/// let mut settings = Settings::default();
/// settings.set(&Settings::WIDTH, 0.5)?;
/// settings.set(registry.setting("steady.fade")?, "0.25")?;
/// assert!(settings.set(&Settings::LIFETIME, -1).is_err());
/// let fleet = registry.algorithm("steady")?.fleet(&settings, 100);
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    chosen: BTreeMap<&'static str, Value>,
    /// It follows from those.
    shared: SharedSettings,
}

impl Deref for Settings {
    type Target = SharedSettings;

    fn deref(&self) -> &SharedSettings {
        &self.shared
    }
}

impl Settings {
    /// The settings that every algorithm obeys.
    pub const SHARED: &[Setting] = SharedSettings::ALL;

    fn edit(&mut self, edit: impl FnOnce(&mut BTreeMap<&'static str, Value>)) {
        edit(&mut self.chosen);
        self.shared = SharedSettings::of(self);
    }

    fn insert(&mut self, key: &'static str, value: Value) {
        self.edit(|chosen| drop(chosen.insert(key, value)));
    }

    /// Sets a value from its text, or from a number. A refused value changes nothing.
    pub fn set(&mut self, setting: &Setting, value: impl ToString) -> Result<(), Error> {
        self.insert(setting.key, setting.parse(&value.to_string())?);
        Ok(())
    }

    pub(super) fn put(&mut self, setting: &Setting, value: Value) -> Result<(), Error> {
        if !setting.range.holds(&value) {
            return Err(setting.refusal(value));
        }
        self.insert(setting.key, value);
        Ok(())
    }

    /// Forgets any value that was chosen for this setting.
    pub fn unset(&mut self, setting: &Setting) {
        self.edit(|chosen| drop(chosen.remove(setting.key)));
    }

    /// Whether a value was chosen for this setting.
    pub fn has(&self, setting: &Setting) -> bool {
        self.chosen.contains_key(setting.key)
    }

    pub(crate) fn default_to_segments(&mut self, segments: u32) {
        if !self.has(&Self::SEGMENTS) {
            self.insert(Self::SEGMENTS.key, Value::Whole(segments.clamp(MIN_SEGMENTS, MAX_SEGMENTS)));
        }
    }

    /// Refuses a changed setting that the ribbon's shape would ignore.
    pub fn check_effects(&self) -> Result<(), Error> {
        let facing = self.facing();
        let is_blade = facing == Facing::Blade;
        let effects = [
            (Self::BLADE_BASE, is_blade),
            (Self::BLADE_TIP, is_blade),
            (Self::TAPER_TO, is_blade),
            (Self::EMITTER_AXIS, is_blade || facing == Facing::Emitter),
            (Self::CAPS, !is_blade),
        ];
        let is_changed = |setting: &Setting| setting.default_value().ok() != Some(self.value(setting));
        match effects.iter().find(|(setting, has_effect)| !has_effect && is_changed(setting)) {
            Some((setting, _)) => {
                Err(Error::NoEffect { key: setting.key, cause: format!("with `facing={}`", facing.name()) })
            }
            None => Ok(()),
        }
    }

    pub(crate) fn keep_tile_length_of(&mut self, before: &Self) {
        self.insert(Self::TILE_LENGTH.key, Value::Number(before.tile_length()));
    }

    /// Takes over every value chosen in `other`.
    pub fn overlay(&mut self, other: &Self) {
        self.edit(|chosen| chosen.extend(other.chosen.clone()));
    }

    /// The keys and values that were set, in the order of the keys.
    pub fn chosen(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.chosen.iter().map(|(key, value)| (*key, value))
    }

    /// The chosen value, or else the default.
    pub fn value(&self, setting: &Setting) -> Value {
        let chosen = self.chosen.get(setting.key).cloned();
        chosen.or_else(|| setting.default_value().ok()).unwrap_or(Value::Auto)
    }

    /// The chosen value, or what its curve over time starts with.
    pub(crate) fn read<T: Field>(&self, setting: &Setting) -> Option<T> {
        match self.chosen.get(setting.key)? {
            Value::Curve(curve) => T::read(&curve.at(0.0)),
            value => T::read(value),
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
        if matches!(self.value(&Self::WIDTH), Value::Curve(_)) && self.tile_length.is_none() {
            let widest = self.at_each_key_of(&Self::WIDTH).fold(0.0, f64::max);
            moment.insert(Self::TILE_LENGTH.key, Value::Number(TILE_WIDTHS * widest));
        }
        self.move_to(time, &mut moment);
        moment
    }

    /// Brings a result of [`at`](Self::at) to another time, and allocates nothing.
    pub(crate) fn move_to(&self, time: f64, moment: &mut Self) {
        self.curves().for_each(|(key, curve)| moment.insert(key, curve.at(time)));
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
            moment.insert(key, value.clone());
            moment
        }))
    }

    /// The lifetime at its longest.
    pub fn longest_lifetime(&self) -> f64 {
        self.at_each_key_of(&Self::LIFETIME).fold(self.lifetime, f64::max)
    }

    /// What is taken off each set's `u` at this time, from 0 to 1; `None` for one that never scrolls.
    pub fn scrolled(&self, time: f64) -> [Option<f32>; 2] {
        [Self::SCROLL, Self::SECOND_SCROLL].map(|setting| match self.chosen.get(setting.key)? {
            Value::Curve(speed) => Some(speed.integral(time).rem_euclid(1.0) as f32),
            Value::Number(speed) if *speed != 0.0 => Some((speed * time).rem_euclid(1.0) as f32),
            _ => None,
        })
    }

    /// Whether the first texture repeats along the trail, under the `mapping` that is in force.
    pub fn texture_repeats(&self, mapping: Mapping) -> bool {
        matches!(mapping, Mapping::Tile | Mapping::World) || self.scrolled(0.0)[0].is_some()
    }

    fn read_or_default<T: Field>(&self, setting: &Setting) -> Option<T> {
        if self.has(setting) { self.read(setting) } else { T::read(&self.value(setting)) }
    }

    /// The value of a numeric setting of your own, or `None` where it is `auto`. A curve over time gives its first.
    pub fn number(&self, setting: &Setting) -> Option<f64> {
        self.read_or_default(setting).or_else(|| self.read_or_default::<u32>(setting).map(f64::from))
    }

    /// The same for a vector.
    pub fn vector(&self, setting: &Setting) -> Option<Vec3> {
        self.read_or_default(setting)
    }

    /// The same for a choice of words.
    pub fn choice(&self, setting: &Setting) -> Option<&'static str> {
        if let Value::Choice(word) = self.value(setting) { Some(word) } else { None }
    }
}
