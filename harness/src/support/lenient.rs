//! Numbers in JSON and TOML that were saved as text, or whole ones that were saved with a point.

use serde::Deserializer;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Unexpected};
use serde_untagged::UntaggedEnumVisitor;
use serde_untagged::de::Error;
use serde_with::DeserializeAs;

const EXPECTED: &str = "a finite number";

/// Reads `3`, `3.0` or `"3"`. With `MAY_BE_MISSING`, `null` and what is not finite become NaN.
pub(crate) struct Number<const MAY_BE_MISSING: bool = false>;
pub(crate) type NumberOrNan = Number<true>;

impl<'de, T: DeserializeOwned, const MAY_BE_MISSING: bool> DeserializeAs<'de, T> for Number<MAY_BE_MISSING> {
    fn deserialize_as<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        let float = |number: f64| {
            if f64::from(number as u32) == number { convert(number as u32) } else { convert(number) }
        };
        let missing = || {
            if MAY_BE_MISSING {
                convert(f64::NAN)
            } else {
                Err(Error::custom(format!("expected {EXPECTED}")))
            }
        };
        let text = |text: &str| match (text.trim().parse::<u64>(), text.trim().parse::<f64>()) {
            (Ok(whole), _) => convert(whole),
            (_, Ok(number)) if number.is_finite() => float(number),
            (_, number) if number.is_ok() || text.is_empty() => missing(),
            _ => Err(Error::invalid_value(Unexpected::Str(text), &EXPECTED)),
        };
        let forms =
            UntaggedEnumVisitor::new().u64(convert).i64(convert).f64(float).string(text).unit(missing);
        forms.expecting(EXPECTED).deserialize(deserializer)
    }
}

fn convert<'de, T: DeserializeOwned>(
    number: impl IntoDeserializer<'de, Error> + ToString + Copy,
) -> Result<T, Error> {
    T::deserialize(number.into_deserializer())
        .map_err(|_| Error::custom(format!("{} is not a whole number from 0 up", number.to_string())))
}
