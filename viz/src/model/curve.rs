//! Width and colour along a trail: evenly spaced keys from head to tail, joined by straight lines.

use std::str::FromStr;

use nannou::prelude::egui::{Color32, Rgba};

pub(crate) const MOST_KEYS: usize = 8;
/// The greatest key of a width curve, in widths.
pub(crate) const WIDEST: f32 = 3.0;

/// From one to [`MOST_KEYS`] keys.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve<K>(Vec<K>);

/// Multiples of the `width` setting.
pub(crate) type WidthCurve = Curve<f32>;
/// sRGB, with alpha that is not premultiplied.
pub(crate) type ColourCurve = Curve<[u8; 4]>;

pub(crate) trait Key: Copy {
    /// What a key must be, for an error message.
    const EXPECTED: &str;
    fn parse(text: &str) -> Option<Self>;
    fn mix(self, other: Self, share: f32) -> Self;
}

impl Key for f32 {
    const EXPECTED: &str = "a number from 0 to 3";

    fn parse(text: &str) -> Option<Self> {
        text.parse().ok().filter(|key| (0.0..=WIDEST).contains(key))
    }

    fn mix(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl Key for [u8; 4] {
    const EXPECTED: &str = "a colour as RRGGBB or RRGGBBAA";

    fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
        match digits.len() {
            6 => Some((number << 8 | 0xff).to_be_bytes()),
            8 => Some(number.to_be_bytes()),
            _ => None,
        }
    }

    fn mix(self, other: Self, share: f32) -> Self {
        std::array::from_fn(|part| f32::from(self[part]).mix(other[part].into(), share).round() as u8)
    }
}

impl<K: Key> Curve<K> {
    pub(crate) fn new<const N: usize>(keys: [K; N]) -> Self {
        const { assert!(N >= 1 && N <= MOST_KEYS) };
        Self(keys.into())
    }

    pub(crate) fn keys(&self) -> &[K] {
        &self.0
    }

    pub(crate) fn keys_mut(&mut self) -> &mut [K] {
        &mut self.0
    }

    /// The value at this share of the way from head to tail.
    pub(crate) fn at(&self, along: f32) -> K {
        let last = self.0.len() - 1;
        let place = along.clamp(0.0, 1.0) * last as f32;
        self.0[place as usize].mix(self.0[(place as usize + 1).min(last)], place.fract())
    }

    /// Much the same curve, with another number of keys.
    pub(crate) fn resampled(&self, keys: usize) -> Self {
        let keys = keys.clamp(1, MOST_KEYS);
        Self((0..keys).map(|key| self.at(key as f32 / (keys - 1).max(1) as f32)).collect())
    }
}

impl ColourCurve {
    /// The keys as linear light, with premultiplied alpha.
    pub(crate) fn linear_keys(&self) -> impl Iterator<Item = [f32; 4]> {
        self.0.iter().map(|&[r, g, b, alpha]| {
            (Rgba::from(Color32::from_rgb(r, g, b)) * (f32::from(alpha) / 255.0)).to_array()
        })
    }
}

impl<K: Key> FromStr for Curve<K> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key =
            |text: &str| K::parse(text.trim()).ok_or_else(|| format!("`{text}` is not {}", K::EXPECTED));
        let keys: Vec<K> = text.split(',').map(key).collect::<Result<_, _>>()?;
        if keys.len() > MOST_KEYS {
            return Err(format!("a curve has at most {MOST_KEYS} keys, not {}", keys.len()));
        }
        Ok(Self(keys))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_are_read_from_text_and_joined_by_straight_lines() {
        let widths: WidthCurve = "1, 2,0".parse().unwrap();
        assert_eq!([-1.0, 0.25, 0.5, 0.875, 2.0].map(|along| widths.at(along)), [1.0, 1.5, 2.0, 0.5, 0.0]);
        assert_eq!(widths.resampled(5).keys(), [1.0, 1.5, 2.0, 1.0, 0.0]);
        let colours: ColourCurve = "#ff8000,00000040".parse().unwrap();
        assert_eq!(colours.keys(), [[255, 128, 0, 255], [0, 0, 0, 64]]);
        for bad in ["", "1,,2", "nan", "4", "1,1,1,1,1,1,1,1,1"] {
            assert!(bad.parse::<WidthCurve>().is_err(), "{bad}");
        }
        for bad in ["fff", "+fffff", "orange"] {
            assert!(bad.parse::<ColourCurve>().is_err(), "{bad}");
        }
    }
}
