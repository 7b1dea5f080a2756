//! As many vectors as the CPU has lanes.

use fearless_simd::prelude::*;
use glam::Vec3;

/// The lanes that start at an index.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[at..at + S::f32s::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd>(lanes: S::f32s, values: &mut [f32], at: usize) {
    lanes.store_slice(&mut values[at..at + S::f32s::LEN]);
}

#[derive(Clone, Copy)]
pub(super) struct Wide<S: Simd>(pub [S::f32s; 3]);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self([S::f32s::splat(simd, x), S::f32s::splat(simd, y), S::f32s::splat(simd, z)])
    }

    #[inline(always)]
    pub(super) fn load(simd: S, [x, y, z]: [&[f32]; 3], at: usize) -> Self {
        Self([load(simd, x, at), load(simd, y, at), load(simd, z, at)])
    }

    #[inline(always)]
    pub(super) fn store<const N: usize>(self, [x, y, z]: &mut [[f32; N]; 3], at: usize) {
        store::<S>(self.0[0], x, at);
        store::<S>(self.0[1], y, at);
        store::<S>(self.0[2], z, at);
    }

    /// Stores each with a fourth number, from the vector of this index on.
    #[inline(always)]
    pub(super) fn store_with(self, w: S::f32s, vectors: &mut [[f32; 4]], at: usize) {
        let lanes = S::f32s::LEN;
        let values = vectors[at..at + lanes].as_flattened_mut();
        let [x, y, z] = self.0;
        let (xz, yw) = (x.interleave(z), y.interleave(w));
        let (low, high) = (xz.0.interleave(yw.0), xz.1.interleave(yw.1));
        store::<S>(low.0, values, 0);
        store::<S>(low.1, values, lanes);
        store::<S>(high.0, values, 2 * lanes);
        store::<S>(high.1, values, 3 * lanes);
    }

    #[inline(always)]
    pub(super) fn minus(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] - a, self.0[1] - b, self.0[2] - c])
    }

    #[inline(always)]
    pub(super) fn plus(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] + a, self.0[1] + b, self.0[2] + c])
    }

    #[inline(always)]
    pub(super) fn times(self, factor: S::f32s) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    #[inline(always)]
    pub(super) fn dot(self, Self([a, b, c]): Self) -> S::f32s {
        self.0[0] * a + self.0[1] * b + self.0[2] * c
    }

    #[inline(always)]
    pub(super) fn cross(self, Self([a, b, c]): Self) -> Self {
        let [x, y, z] = self.0;
        Self([y * c - z * b, z * a - x * c, x * b - y * a])
    }

    /// Itself in the lanes of the mask, and `other` in the rest.
    #[inline(always)]
    pub(super) fn or(self, mask: S::mask32s, Self([a, b, c]): Self) -> Self {
        Self([mask.select(self.0[0], a), mask.select(self.0[1], b), mask.select(self.0[2], c)])
    }
}
