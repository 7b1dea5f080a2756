//! Each sample's width and colour, from the curves along the trail and its emitter's look.

use fearless_simd::prelude::*;
use glam::Vec4;

use super::wide::{Wide, load, store};
use crate::emitter::Look;
use crate::ribbon::Ribbon;
use crate::ribbon::strip::{MIN_RADIUS, ROUNDING_BIAS};
use crate::settings::MAX_KEYS;

/// A curve along the trail. Each key adds its step from the one before, as far as a sample has come towards it.
struct Steps<T> {
    start: T,
    steps: [T; MAX_KEYS],
    count: usize,
}

impl<T: Copy + Default + std::ops::Sub<Output = T> + std::ops::Mul<f32, Output = T>> Steps<T> {
    #[inline(always)]
    fn new(keys: &[T], scale: f32) -> Self {
        let mut steps = [T::default(); MAX_KEYS];
        steps
            .iter_mut()
            .zip(keys.array_windows())
            .for_each(|(step, [from, to])| *step = (*to - *from) * scale);
        Self { start: keys[0] * scale, steps, count: keys.len() - 1 }
    }

    #[inline(always)]
    fn for_each<S: Simd>(&self, along: S::f32s, mut add: impl FnMut(T, S::f32s)) {
        let mut place = along * self.count as f32;
        for step in &self.steps[..self.count] {
            add(*step, place.max(0.0).min(1.0));
            place -= 1.0;
        }
    }
}

/// `on_curves` is how far along the curves each sample is. `looks` is empty where all are plain.
#[inline(always)]
pub(super) fn widths<S: Simd>(
    simd: S,
    ribbon: &Ribbon,
    on_curves: &[f32],
    looks: &[Look],
    widths: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let curve = Steps::new(ribbon.width_curve.keys(), 1.0);
    if curve.count == 0 && looks.is_empty() {
        return widths.fill(curve.start.max(2.0 * MIN_RADIUS));
    }
    let on_curves = &on_curves[..widths.len()];
    for block in 0..widths.len() / lanes {
        let at = block * lanes;
        let mut width = S::f32s::splat(simd, curve.start);
        curve.for_each::<S>(
            load(simd, on_curves, at),
            #[inline(always)]
            |step, fraction| width += fraction * step,
        );
        if let Some(looks) = looks.get(at..at + lanes) {
            width *= S::f32s::from_fn(simd, |lane| looks[lane].width_scale);
        }
        store::<S>(width.max(2.0 * MIN_RADIUS), widths, at);
    }
}

/// The same for the colours, as RGBA8.
#[inline(always)]
pub(super) fn colours<S: Simd>(
    simd: S,
    ribbon: &Ribbon,
    on_curves: &[f32],
    looks: &[Look],
    colours: &mut [u32],
) {
    let curve: Steps<Vec4> = Steps::new(ribbon.colours.keys(), 255.0);
    // With the count known, the usual curves' steps stay in registers.
    match curve.count {
        0 => colours_of(simd, &Steps { count: 0, ..curve }, on_curves, looks, colours),
        1 => colours_of(simd, &Steps { count: 1, ..curve }, on_curves, looks, colours),
        _ => colours_of(simd, &curve, on_curves, looks, colours),
    }
}

#[inline(always)]
fn colours_of<S: Simd>(simd: S, curve: &Steps<Vec4>, on_curves: &[f32], looks: &[Look], colours: &mut [u32]) {
    let lanes = S::f32s::LEN;
    let on_curves = &on_curves[..colours.len()];
    for block in 0..colours.len() / lanes {
        let at = block * lanes;
        let mut rgb = Wide::splat(simd, curve.start.truncate());
        let mut alpha = S::f32s::splat(simd, curve.start.w);
        curve.for_each::<S>(
            load(simd, on_curves, at),
            #[inline(always)]
            |step, fraction| {
                rgb = rgb.plus(Wide::splat(simd, step.truncate()).times(fraction));
                alpha += fraction * step.w;
            },
        );
        if let Some(looks) = looks.get(at..at + lanes) {
            let tints = S::u32s::from_fn(simd, |lane| u32::from_le_bytes(looks[lane].tint));
            let [red, green, blue] = rgb.0;
            rgb = Wide([
                tinted::<S>(red, tints),
                tinted::<S>(green, tints >> 8),
                tinted::<S>(blue, tints >> 16),
            ]);
            alpha = tinted::<S>(alpha, tints >> 24);
        }
        let [red, green, blue] = rgb.0;
        let bytes =
            byte::<S>(red) & 0xff | byte::<S>(green) << 8 | byte::<S>(blue) << 16 | byte::<S>(alpha) << 24;
        bytes.store_slice(&mut colours[at..at + lanes]);
    }
}

/// A channel times the last byte of each tint.
#[inline(always)]
fn tinted<S: Simd>(channel: S::f32s, tints: S::u32s) -> S::f32s {
    channel * ((tints & 0xff).cast_signed().to_float::<S::f32s>() / 255.0)
}

/// A channel from 0 to 255, rounded into the last byte as the scalar code does it.
#[inline(always)]
fn byte<S: Simd>(channel: S::f32s) -> S::u32s {
    (channel + ROUNDING_BIAS).to_bits()
}
