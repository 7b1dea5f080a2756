//! One setting's description of itself: key, meaning, unit, range and default.

use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use glam::Vec4;

use super::keys::{colour_text, parse_colour};
use super::{Error, Field, Keys, MAX_KEYS, TimeCurve, nearest_name};

/// The text that leaves a setting to be derived from the others, or from the tape.
const AUTO: &str = "auto";

/// A setting that commands can list and check, and a viewer can make a slider for.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The name that `--set` takes.
    pub key: &'static str,
    /// What it accepts.
    pub range: Range,
    /// The unit; empty for counts and choices.
    pub unit: &'static str,
    /// What it does.
    pub about: &'static str,
    default: DefaultValue,
}

#[derive(Clone, Copy, Debug)]
enum DefaultValue {
    OfField(fn() -> Value),
    Text(&'static str),
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Setting {
    /// A setting with no unit. The default is as `--set` would take it; `auto` means derived, and `about` says how.
    pub const fn new(key: &'static str, range: Range, default: &'static str, about: &'static str) -> Self {
        Self { key, range, default: DefaultValue::Text(default), unit: "", about }
    }

    pub(crate) const fn of_field<T: Field>(
        key: &'static str,
        default: fn() -> Value,
        about: &'static str,
    ) -> Self {
        Self { key, range: T::RANGE, default: DefaultValue::OfField(default), unit: "", about }
    }

    pub(crate) const fn with_range(self, range: Range) -> Self {
        Self { range, ..self }
    }

    /// The default, unless it is outside the range.
    pub fn default_value(&self) -> Result<Value, Error> {
        match self.default {
            DefaultValue::OfField(value) => Ok(value()),
            DefaultValue::Text(AUTO) => Ok(Value::Auto),
            DefaultValue::Text(text) => self.range.parse(text).ok_or_else(|| self.refusal(text)),
        }
    }

    pub(super) fn refusal(&self, given: impl ToString) -> Error {
        Error::OutOfRange { key: self.key, given: given.to_string(), range: self.range }
    }

    /// Names the unit.
    pub const fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Reads a value from text. `auto` is accepted where it is the default, and a
    /// [`TimeCurve`] where the range [can be one](Range::can_change).
    pub fn parse(&self, text: &str) -> Result<Value, Error> {
        let text = text.trim();
        if text.eq_ignore_ascii_case(AUTO) && self.default_value() == Ok(Value::Auto) {
            return Ok(Value::Auto);
        }
        if text.contains('@') && self.range.can_change() {
            let value_of = |key: &str| {
                self.range.parse(key.trim()).ok_or_else(|| format!("`{key}` is not {}", self.range))
            };
            let curve =
                TimeCurve::parse(text, value_of).map_err(|cause| Error::BadCurve { key: self.key, cause })?;
            return Ok(Value::Curve(Arc::new(curve)));
        }
        self.range.parse(text).ok_or_else(|| self.refusal(text))
    }
}

/// The values that a setting accepts. Limits are inclusive.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Range {
    /// A number from the first limit to the second.
    Number(f64, f64),
    /// A whole number from the first limit to the second.
    Whole(u32, u32),
    /// `X,Y,Z`, each from the first limit to the second.
    Vector(f64, f64),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A curve along the trail: numbers from the first limit to the second, with commas between.
    Keys(f64, f64),
    /// `RRGGBB` or `RRGGBBAA`.
    Colour,
    /// A curve along the trail: colours with commas between.
    Colours,
}

impl Range {
    /// Any length above zero that `f32` geometry can work with.
    pub const LENGTH: Self = Self::Number(1e-9, 1e12);

    /// Whether a setting with this range can be a curve over time.
    pub fn can_change(&self) -> bool {
        matches!(self, Self::Number(..) | Self::Whole(..) | Self::Vector(..) | Self::Colour)
    }

    pub(super) fn holds(&self, value: &Value) -> bool {
        match (*self, value) {
            (Self::Number(min, max), Value::Number(number)) => (min..=max).contains(number),
            (Self::Whole(min, max), Value::Whole(number)) => (min..=max).contains(number),
            (Self::Vector(min, max), Value::Vector(parts)) => {
                parts.iter().all(|part| (min..=max).contains(part))
            }
            (Self::Keys(min, max), Value::Keys(curve)) => {
                curve.keys().iter().all(|key| (min as f32..=max as f32).contains(key))
            }
            _ => true,
        }
    }

    /// Allocates nothing, since a setting that changes has defaults read on every frame.
    fn parse(&self, text: &str) -> Option<Value> {
        let number = |text: &str| text.trim().parse::<f64>().ok();
        let value = match self {
            Self::Number(..) => Value::Number(number(text)?),
            Self::Whole(..) => {
                Value::Whole(number(text).filter(|own| f64::from(*own as u32) == *own)? as u32)
            }
            Self::Vector(..) => {
                let mut parts = text.split(',').map(number);
                let vector = [parts.next()??, parts.next()??, parts.next()??];
                parts.next().is_none().then_some(Value::Vector(vector))?
            }
            Self::Keys(..) => Value::Keys(keys(text, |key| Some(number(key)? as f32))?),
            Self::Colour => Value::Colour(parse_colour(text)?),
            Self::Colours => Value::Colours(keys(text, parse_colour)?),
            Self::Choice(words) => Value::Choice(words.iter().find(|word| word.eq_ignore_ascii_case(text))?),
        };
        self.holds(&value).then_some(value)
    }

    pub(crate) fn nearest_choice(&self, text: &str) -> Option<&'static str> {
        match self {
            Self::Choice(words) => nearest_name(text, words.iter().copied()),
            _ => None,
        }
    }
}

fn keys<K>(text: &str, parse: impl Fn(&str) -> Option<K>) -> Option<Keys<K>>
where
    K: Copy + Add<Output = K> + Sub<Output = K> + Mul<f32, Output = K>,
{
    Keys::new(text.split(',').map_while(parse)).filter(|keys| keys.keys().len() == text.split(',').count())
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |limit: f64| -> String {
            let plain = limit == 0.0 || (1e-3..1e6).contains(&limit.abs());
            if plain { limit.to_string() } else { format!("{limit:e}") }
        };
        match *self {
            Self::Number(min, max) => write!(f, "a number from {} to {}", short(min), short(max)),
            Self::Whole(min, max) => write!(f, "a whole number from {min} to {max}"),
            Self::Vector(min, max) => write!(f, "X,Y,Z, each from {} to {}", short(min), short(max)),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Self::Keys(min, max) => write!(
                f,
                "up to {MAX_KEYS} numbers from {} to {}, with commas between",
                short(min),
                short(max)
            ),
            Self::Colour => f.write_str("a colour as RRGGBB or RRGGBBAA"),
            Self::Colours => {
                write!(f, "up to {MAX_KEYS} colours as RRGGBB or RRGGBBAA, with commas between")
            }
        }
    }
}

/// A checked value. Its `Display` text parses back to the same value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Derived from other settings, or from the tape.
    Auto,
    /// For [`Range::Number`].
    Number(f64),
    /// For [`Range::Whole`].
    Whole(u32),
    /// For [`Range::Vector`].
    Vector([f64; 3]),
    /// For [`Range::Choice`].
    Choice(&'static str),
    /// For [`Range::Keys`].
    Keys(Keys<f32>),
    /// For [`Range::Colour`]: sRGB and alpha, from 0 to 1.
    Colour(Vec4),
    /// For [`Range::Colours`].
    Colours(Keys<Vec4>),
    /// Values that change over time.
    Curve(Arc<TimeCurve>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str(AUTO),
            Self::Number(number) => number.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Vector([x, y, z]) => write!(f, "{x},{y},{z}"),
            Self::Choice(word) => f.write_str(word),
            Self::Keys(curve) => {
                f.write_str(&curve.keys().iter().map(f32::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Colour(colour) => f.write_str(&colour_text(colour)),
            Self::Colours(curve) => {
                f.write_str(&curve.keys().iter().map(colour_text).collect::<Vec<_>>().join(","))
            }
            Self::Curve(curve) => curve.fmt(f),
        }
    }
}
