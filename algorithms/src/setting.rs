//! One setting's description of itself: key, meaning, unit, range and default.

use std::fmt;

use crate::{Error, nearest_name};

/// The text that leaves a setting to be derived from the others, or from the tape.
const AUTO: &str = "auto";

/// A setting that commands can list and check, and a viewer can make a slider for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The name that `--set` takes.
    pub key: &'static str,
    /// What it accepts.
    pub range: Range,
    /// The default as `--set` would take it. `auto` means derived, and `about` says how.
    pub default: &'static str,
    /// The unit; empty for counts and choices.
    pub unit: &'static str,
    /// What it does.
    pub about: &'static str,
}

impl Setting {
    /// A setting with no unit.
    pub const fn new(key: &'static str, range: Range, default: &'static str, about: &'static str) -> Self {
        Self { key, range, default, unit: "", about }
    }

    /// Names the unit.
    pub const fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Reads a value from text. `auto` is accepted where it is the default.
    pub fn parse(&self, text: &str) -> Result<Value, Error> {
        let text = text.trim();
        if self.default == AUTO && text.eq_ignore_ascii_case(AUTO) {
            return Ok(Value::Auto);
        }
        self.range.parse(text).ok_or_else(|| Error::OutOfRange {
            key: self.key,
            given: text.to_owned(),
            range: self.range,
        })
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
}

impl Range {
    /// Any length above zero that `f32` geometry can work with.
    pub const LENGTH: Self = Self::Number(1e-9, 1e12);

    fn parse(&self, text: &str) -> Option<Value> {
        let number = |text: &str, min: f64, max: f64| -> Option<f64> {
            text.trim().parse().ok().filter(|value| (min..=max).contains(value))
        };
        match *self {
            Self::Number(min, max) => number(text, min, max).map(Value::Number),
            Self::Whole(min, max) => {
                let whole = number(text, min.into(), max.into()).filter(|n| n.fract() == 0.0)?;
                Some(Value::Whole(whole as u32))
            }
            Self::Vector(min, max) => {
                let parts: Option<Vec<f64>> = text.split(',').map(|part| number(part, min, max)).collect();
                parts?.try_into().ok().map(Value::Vector)
            }
            Self::Choice(words) => {
                words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|word| Value::Choice(word))
            }
        }
    }

    pub(crate) fn nearest_choice(&self, text: &str) -> Option<&'static str> {
        match self {
            Self::Choice(words) => nearest_name(text, words.iter().copied()),
            _ => None,
        }
    }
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
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str(AUTO),
            Self::Number(number) => number.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Vector([x, y, z]) => write!(f, "{x},{y},{z}"),
            Self::Choice(word) => f.write_str(word),
        }
    }
}
