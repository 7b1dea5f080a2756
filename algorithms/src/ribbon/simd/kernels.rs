//! The loops over a batch, at the CPU's full width. Each goes on to the end of its last block.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, u32x16};

use super::wide::{Wide, load, store};
use crate::centreline::{Aligned, MAX_LANES};
use crate::ribbon::strip::QUAD;

/// Indices are written eight quads at a time, and so up to this many past the last.
pub(crate) const SPARE_INDICES: usize = 3 * MAX_LANES;
/// In place of a squared chord, where no quad joins two samples.
pub(super) const UNJOINED: f32 = -1.0;

/// x, y and z, each a block late, so that the first sample has one before it.
pub(super) type Axes = [Aligned<f32>; 3];

/// So many samples from one on. With a `lag` of 0 they are their newer neighbours, and with 2 their older ones.
#[inline(always)]
pub(super) fn shifted([x, y, z]: &Axes, first: usize, lag: usize, count: usize) -> [&[f32]; 3] {
    let from = MAX_LANES - 1 + first + lag;
    [&x[from..][..count], &y[from..][..count], &z[from..][..count]]
}

#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, points: &[[f32; 4]], [x, y, z]: &mut Axes, ages: &mut [f32]) {
    let [x, y, z] = [x, y, z].map(|axis| axis[MAX_LANES..].as_chunks_mut().0);
    let blocks = points.as_chunks::<MAX_LANES>().0.iter().zip(ages.as_chunks_mut().0);
    for ((block, ages), ((x, y), z)) in blocks.zip(x.iter_mut().zip(y).zip(z)) {
        let quarters = block.as_chunks::<4>().0;
        let quarter = |index: usize| f32x16::from_slice(simd, quarters[index].as_flattened());
        let (low, high) = (quarter(0).deinterleave(quarter(1)), quarter(2).deinterleave(quarter(3)));
        let (xz, yw) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
        *x = *xz.0;
        *y = *yw.0;
        *z = *xz.1;
        *ages = *yw.1;
    }
}

/// The square of the chord from the sample before.
#[inline(always)]
pub(super) fn squared_chords<S: Simd>(simd: S, axes: &Axes, chords: &mut [f32]) {
    let newer = shifted(axes, 0, 0, chords.len());
    let own = shifted(axes, 0, 1, chords.len());
    for block in 0..chords.len() / S::f32s::LEN {
        let at = block * S::f32s::LEN;
        let chord = Wide::load(simd, own, at).minus(Wide::load(simd, newer, at));
        store::<S>(chord.dot(chord), chords, at);
    }
}

/// Adds up one trail's chords. Its blocks have eight lanes on any CPU and count from the head, so that
/// the sums hang neither on the CPU nor on the trail's place in the batch.
#[inline(always)]
pub(super) fn running_sum<S: Simd>(simd: S, squared_chords: &[f32], distances: &mut [f32]) {
    let (chords, last_chords) = squared_chords.as_chunks();
    let (distances, last_distances) = distances.as_chunks_mut::<8>();
    let mut sum = 0.0;
    for (distances, chords) in distances.iter_mut().zip(chords) {
        let mut within = f32x8::load_array_ref(simd, chords).max(0.0).sqrt();
        within += within.shift_elements_right::<1>(0.0);
        within += within.shift_elements_right::<2>(0.0);
        within += within.shift_elements_right::<4>(0.0);
        *distances = *(within + sum);
        sum += within[7];
    }
    for (distance, chord) in last_distances.iter_mut().zip(last_chords) {
        sum += chord.max(0.0).sqrt();
        *distance = sum;
    }
}

/// Maps the values of one trail, which must come after those of all earlier ones.
#[inline(always)]
pub(super) fn scale<S: Simd>(
    simd: S,
    from: &[f32],
    [factor, taken_off]: [f32; 2],
    count: usize,
    to: &mut [f32],
) {
    for block in 0..count.div_ceil(S::f32s::LEN) {
        let at = block * S::f32s::LEN;
        store::<S>(load(simd, from, at) * factor - taken_off, to, at);
    }
}

/// The triangles of a strip that starts at this vertex.
#[inline(always)]
pub(super) fn quads<S: Simd>(simd: S, first_vertex: u32, quads: usize, indices: &mut [u32]) {
    const EIGHT_QUADS: [u32; SPARE_INDICES] = {
        let mut pattern = [0; SPARE_INDICES];
        let mut place = 0;
        while place < SPARE_INDICES {
            pattern[place] = QUAD[place % 6] + 2 * (place / 6) as u32;
            place += 1;
        }
        pattern
    };
    let mut first = u32x16::splat(simd, first_vertex);
    for eight_quads in &mut indices.as_chunks_mut::<SPARE_INDICES>().0[..quads.div_ceil(8)] {
        for (block, pattern) in eight_quads.as_chunks_mut().0.iter_mut().zip(EIGHT_QUADS.as_chunks().0) {
            *block = *(first + u32x16::load_array_ref(simd, pattern));
        }
        first += 16;
    }
}
