//! Gives each key of the width and colour curves a sample, so that it is drawn at its full value.

use std::ops::{Add, Mul, Sub};

use super::{Centreline, Rung};
use crate::settings::{Keys, MAX_KEYS, Mapping, Settings};

/// Fractions of a trail that are this near each other are the same.
const SAME_FRACTION: f32 = 1e-4;

/// The places along a trail at which a curve bends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyPlaces {
    fractions: [f32; 2 * MAX_KEYS],
    count: usize,
    by_age: bool,
}

impl KeyPlaces {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut places = Self { fractions: [0.0; _], count: 0, by_age: settings.curves_by() == Mapping::Age };
        places.add(&settings.width_curve, f32::abs);
        places.add(&settings.colours(), |bend| bend.abs().max_element());
        places
    }

    fn add<K>(&mut self, curve: &Keys<K>, size: impl Fn(K) -> f32)
    where
        K: Copy + Add<Output = K> + Sub<Output = K> + Mul<f32, Output = K>,
    {
        // A colour has 255 steps, so its keys are seldom exactly in line.
        const STRAIGHT: f32 = 1.5 / 255.0;
        for (index, &[before, key, after]) in curve.keys().array_windows().enumerate() {
            let fraction = (index + 1) as f32 / (curve.keys().len() - 1) as f32;
            if size(before + after - key * 2.0) > STRAIGHT && !self.has(fraction) {
                self.fractions[self.count] = fraction;
                self.count += 1;
            }
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    fn has(&self, fraction: f32) -> bool {
        self.fractions[..self.count].iter().any(|key| (key - fraction).abs() < SAME_FRACTION)
    }

    /// Adds a sample for each key. Where that overruns `segments`, the nearest other one goes.
    pub(crate) fn pin(&self, path: &mut Centreline, segments: usize) {
        let inv_length = path.length().max(f32::MIN_POSITIVE).recip();
        let fraction_of =
            |rung: &Rung| if self.by_age { rung.sample.age } else { rung.distance * inv_length };
        let mut quads = path.quads();
        let mut added = [0.0; 2 * MAX_KEYS];
        let mut count = 0;
        for &key in &self.fractions[..self.count] {
            let next = path.rungs().partition_point(|rung| fraction_of(rung) < key);
            let Some(&[newer, older]) = path.rungs().get(next.wrapping_sub(1)..=next) else { continue };
            let [before, after] = [key - fraction_of(&newer), fraction_of(&older) - key];
            if older.joined && before.min(after) >= SAME_FRACTION {
                path.insert(next, newer.lerp(&older, before / (before + after)));
                added[count] = key;
                count += 1;
                quads += 1;
            }
        }
        // Only now, so that every key lies on the path as it was laid.
        for key in added[..count].iter().take(quads.saturating_sub(segments)) {
            let inner = (1..)
                .zip(path.rungs().array_windows())
                .filter(|(_, [_, own, older])| own.joined && older.joined);
            let costs = inner.map(|(index, [_, own, _])| {
                let fraction = fraction_of(own);
                (index, (fraction - key).abs() + f32::from(u8::from(self.has(fraction))))
            });
            if let Some((nearest, _)) = costs.min_by(|a, b| a.1.total_cmp(&b.1)) {
                path.remove(nearest);
            }
        }
    }
}
