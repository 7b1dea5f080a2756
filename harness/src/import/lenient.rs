//! Numbers in JSON and TOML that were saved as text, or whole ones with a point.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, Unexpected, Visitor};

/// A `T` from `3`, `3.0` or `"3"`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lenient<T>(pub T);

/// A number of a mesh, which may be broken: `null`, and what is not finite, are NaN.
pub(crate) struct MaybeBroken(pub f64);

struct Number<T> {
    may_be_broken: bool,
    kind: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Number { may_be_broken: false, kind: PhantomData }).map(Self)
    }
}

impl<'de> Deserialize<'de> for MaybeBroken {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Number { may_be_broken: true, kind: PhantomData }).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Number<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a finite number")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        T::deserialize(number.into_deserializer()).map_err(|_: E| not_whole(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        T::deserialize(number.into_deserializer()).map_err(|_: E| not_whole(number))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        if f64::from(number as u32) == number {
            return self.visit_u64(number as u64);
        }
        T::deserialize(number.into_deserializer()).map_err(|_: E| not_whole(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        match (text.trim().parse::<u64>(), text.trim().parse::<f64>()) {
            (Ok(whole), _) => self.visit_u64(whole),
            (_, Ok(number)) if number.is_finite() => self.visit_f64(number),
            (_, number) if number.is_ok() || text.is_empty() => self.visit_unit(),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }

    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        if self.may_be_broken { self.visit_f64(f64::NAN) } else { Err(E::custom("expected a finite number")) }
    }
}

fn not_whole<E: de::Error>(number: impl fmt::Display) -> E {
    E::custom(format!("{number} is not a whole number from 0 up"))
}

/// For `deserialize_with`.
pub(crate) fn one<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    Ok(Lenient::deserialize(from)?.0)
}

/// For `deserialize_with`.
pub(crate) fn optional<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Ok(Option::deserialize(from)?.map(|Lenient(number)| number))
}

/// For `deserialize_with`.
pub(crate) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().map(|Lenient(number)| number).collect())
}

/// For `deserialize_with`: a list of numbers, or one alone.
pub(crate) fn one_or_list<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<f64>>, D::Error> {
    let numbers = match toml::Value::deserialize(from)? {
        list @ toml::Value::Array(_) => list,
        one => toml::Value::Array(vec![one]),
    };
    list(numbers).map(Some).map_err(|error| de::Error::custom(error.message()))
}
