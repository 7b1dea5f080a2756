//! Curves along a trail: evenly spaced keys from head to tail, joined by straight lines.

use std::ops::{Add, Mul, Sub};

use glam::Vec4;

/// The most keys that a curve along a trail can have.
pub const MAX_KEYS: usize = 8;

/// From one to eight keys: numbers, or colours as sRGB and alpha from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keys<K> {
    /// Past `count`, the last key again.
    keys: [K; MAX_KEYS],
    count: usize,
}

impl<K: Copy + Add<Output = K> + Sub<Output = K> + Mul<f32, Output = K>> Keys<K> {
    /// The curve through these keys; `None` for none, or for too many.
    pub fn new(keys: impl IntoIterator<Item = K>) -> Option<Self> {
        let mut keys = keys.into_iter();
        let mut curve = Self::constant(keys.next()?);
        for key in keys {
            curve.keys.get_mut(curve.count..).filter(|rest| !rest.is_empty())?.fill(key);
            curve.count += 1;
        }
        Some(curve)
    }

    /// The same value all along.
    pub fn constant(key: K) -> Self {
        Self { keys: [key; MAX_KEYS], count: 1 }
    }

    /// The keys, from head to tail.
    pub fn keys(&self) -> &[K] {
        &self.keys[..self.count]
    }

    /// The value at this fraction of the way from head to tail.
    #[inline(always)]
    pub fn at(&self, along: f32) -> K {
        let along = along.clamp(0.0, 1.0);
        let between = |before: K, after: K, t: f32| before + (after - before) * t;
        if self.count <= 2 {
            return between(self.keys[0], self.keys[1], along);
        }
        let place = along * (self.count - 1) as f32;
        // With no bounds check left, a vertex format that has no colour pays nothing for it.
        let [before, after] = [0, 1].map(|next| self.keys[(place as usize + next).min(MAX_KEYS - 1)]);
        between(before, after, place - place as usize as f32)
    }
}

/// `RRGGBB` or `RRGGBBAA`, with or without a `#`.
pub(crate) fn parse_colour(text: &str) -> Option<Vec4> {
    let digits = text.trim().trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    match digits.len() {
        6 => Some(colour_of(number << 8 | 0xff)),
        8 => Some(colour_of(number)),
        _ => None,
    }
}

/// From `0xRRGGBBAA`.
pub(super) fn colour_of(rgba: u32) -> Vec4 {
    Vec4::from(rgba.to_be_bytes().map(f32::from)) / 255.0
}

pub(crate) fn colour_text(colour: &Vec4) -> String {
    format!("{:08x}", u32::from_be_bytes((colour * 255.0).round().to_array().map(|part| part as u8)))
}
