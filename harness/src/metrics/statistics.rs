//! Running means, and the second difference that jitter is made of.

use std::f64::consts::TAU;
use std::ops::{Mul, Sub};

/// A weighted mean; of squares, where an RMS is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    pub(super) fn add(&mut self, value: f64) {
        self.add_weighted(value, 1.0);
    }

    pub(super) fn add_weighted(&mut self, value: f64, weight: f64) {
        self.sum += value * weight;
        self.weight += weight;
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.weight += other.weight;
    }

    pub(super) fn get(&self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }

    pub(super) fn root(&self) -> Option<f64> {
        self.get().map(f64::sqrt)
    }
}

/// The last two values of a signal, with their times.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct History<T>([Option<(f64, T)>; 2]);

impl<T: Copy + Sub<Output = T> + Mul<f64, Output = T>> History<T> {
    pub(super) fn latest(&self) -> Option<T> {
        self.0[1].map(|(_, value)| value)
    }

    pub(super) fn forget(&mut self) {
        self.0 = [None, None];
    }

    /// Adds a value, and returns twice the previous one's deviation from the line between its
    /// neighbours. With even frames that is the second difference.
    pub(super) fn push(&mut self, time: f64, value: T) -> Option<T> {
        let [first, middle] = self.0;
        self.0 = [middle, Some((time, value))];
        let (start, first) = first?;
        let (between, middle) = middle?;
        let fraction = if time > start { (between - start) / (time - start) } else { 0.5 };
        Some(((value - first) * fraction - (middle - first)) * 2.0)
    }
}

/// The value modulo 1, between -0.5 and 0.5.
pub(super) fn wrap(value: f64) -> f64 {
    value - value.round()
}

/// How far values that are taken modulo 1 lie from their own mean.
pub(super) fn circular_deviations(values: &[f64]) -> impl Iterator<Item = f64> {
    let turns = values.iter().map(|value| (wrap(*value) * TAU).sin_cos());
    let (sin, cos) = turns.fold((0.0, 0.0), |sum, turn| (sum.0 + turn.0, sum.1 + turn.1));
    let centre = f64::atan2(sin, cos) / TAU;
    let unwrapped = values.iter().map(move |value| wrap(value - centre));
    let mean = unwrapped.clone().sum::<f64>() / values.len() as f64;
    unwrapped.map(move |value| value - mean)
}
