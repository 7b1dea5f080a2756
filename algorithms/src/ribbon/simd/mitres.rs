//! Each sample's mitre, and whether it is hard.
//!
//! It takes three short loops over a tile of samples. In one long loop, a CPU cannot start on the
//! next block while it waits for this one's square roots and division.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::Upcoming;
use super::kernels::{Axes, shifted};
use super::wide::{Wide, load, store};
use crate::ribbon::END_ON;
use crate::ribbon::billboard::BLURRED_END_ON;
use crate::ribbon::joins::ARC_STEP_COSINE;
use crate::ribbon::{CREASE_COSINE, Ribbon};
use crate::settings::Facing;

const TILE: usize = 128;
/// Past this, a product of two sides could overflow on its way to the edge.
const MAX_PRODUCT: f32 = 1e24;

/// What is read of each sample.
pub(super) struct Samples<'a> {
    pub axes: &'a Axes,
    pub squared_chords: &'a [f32],
    /// In the ribbon's widths.
    pub widths: &'a [f32],
}

/// What one loop leaves for the next.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Tile {
    /// Across the segments before and after each sample, at any length.
    sides: [[[f32; TILE]; 3]; 2],
    /// The square of the distance to the camera, in widths.
    squared_views: [f32; TILE],
    /// To the edge, but for its division.
    sums: [[f32; TILE]; 3],
    factors: [f32; TILE],
    divisors: [f32; TILE],
}

impl Default for Tile {
    fn default() -> Self {
        let zeros = [0.0; TILE];
        Self {
            sides: [[zeros; 3]; 2],
            squared_views: zeros,
            sums: [zeros; 3],
            factors: zeros,
            divisors: zeros,
        }
    }
}

/// Fills `to_edges` with the offset to the ribbon's left edge, and lists in order the samples that are not simply mitred.
#[inline(always)]
pub(super) fn mitres<S: Simd>(
    simd: S,
    ribbon: &Ribbon,
    camera: Vec3,
    samples: Samples<'_>,
    (tile, to_edges, hard): (&mut Tile, &mut [[f32; 4]], &mut Vec<usize>),
    mut upcoming: [Upcoming; 2],
) {
    for (first, to_edges) in (0..).step_by(TILE).zip(to_edges.chunks_mut(TILE)) {
        let count = to_edges.len().min(TILE);
        tile.find_sides(simd, ribbon, camera, &samples, first..first + count, &mut upcoming[0]);
        tile.join_sides(simd, ribbon, &samples, first..first + count, hard, &mut upcoming[1]);
        for block in 0..count / S::f32s::LEN {
            let at = block * S::f32s::LEN;
            let factor = load(simd, &tile.factors, at) / load(simd, &tile.divisors, at);
            let to_edge = Wide::load(simd, rows(&tile.sums), at).times(factor);
            to_edge.store_with(S::f32s::splat(simd, 0.0), to_edges, at);
        }
    }
}

#[inline(always)]
fn rows([x, y, z]: &[[f32; TILE]; 3]) -> [&[f32]; 3] {
    [x, y, z]
}

impl Tile {
    #[inline(always)]
    fn find_sides<S: Simd>(
        &mut self,
        simd: S,
        ribbon: &Ribbon,
        camera: Vec3,
        samples: &Samples<'_>,
        range: std::ops::Range<usize>,
        upcoming: &mut Upcoming,
    ) {
        let count = range.len().min(TILE);
        let newer = shifted(samples.axes, range.start, 0, count);
        let own = shifted(samples.axes, range.start, 1, count);
        let older = shifted(samples.axes, range.start, 2, count);
        let chords_in = &samples.squared_chords[range.start..][..count];
        let chords_out = &samples.squared_chords[range.start + 1..][..count];
        let inv_width = S::f32s::splat(simd, ribbon.inv_width);
        let faces_camera = ribbon.facing == Facing::Camera;
        let faced = Wide::splat(simd, if faces_camera { camera } else { ribbon.plane_normal.into() });
        for block in 0..count / S::f32s::LEN {
            let at = block * S::f32s::LEN;
            upcoming.fetch(simd, S::f32s::LEN);
            let centre = Wide::load(simd, own, at);
            let view = if faces_camera { faced.minus(centre).times(inv_width) } else { faced };
            store::<S>(view.dot(view), &mut self.squared_views, at);
            // Once more in widths, for the segments. An end has its one segment on both sides.
            let view = view.times(inv_width);
            let incoming = centre.minus(Wide::load(simd, newer, at));
            let outgoing = Wide::load(simd, older, at).minus(centre);
            let incoming = incoming.or(load(simd, chords_in, at).simd_ge(0.0), outgoing);
            view.cross(incoming).store(&mut self.sides[0], at);
            view.cross(outgoing.or(load(simd, chords_out, at).simd_ge(0.0), incoming))
                .store(&mut self.sides[1], at);
        }
    }

    #[inline(always)]
    fn join_sides<S: Simd>(
        &mut self,
        simd: S,
        ribbon: &Ribbon,
        samples: &Samples<'_>,
        range: std::ops::Range<usize>,
        hard: &mut Vec<usize>,
        upcoming: &mut Upcoming,
    ) {
        let count = range.len().min(TILE);
        let chords_in = &samples.squared_chords[range.start..][..count];
        let chords_out = &samples.squared_chords[range.start + 1..][..count];
        let widths = &samples.widths[range.start..][..count];
        let half_width = 0.5 * ribbon.width;
        let end_on = (END_ON + BLURRED_END_ON) * ribbon.inv_width * ribbon.inv_width;
        // A sample that is twice as far from its neighbours shares no joint with theirs either.
        let min_chord = (2.01 * ribbon.coincident * ribbon.width).powi(2);
        let min_cosine = if ribbon.has_round_joins { ARC_STEP_COSINE + 1e-5 } else { CREASE_COSINE + 1e-5 };
        let mut hard_lanes = 0_u128;
        for block in 0..count / S::f32s::LEN {
            let at = block * S::f32s::LEN;
            upcoming.fetch(simd, S::f32s::LEN);
            let before = Wide::load(simd, rows(&self.sides[0]), at);
            let after = Wide::load(simd, rows(&self.sides[1]), at);
            let squared_before = before.dot(before);
            let squared_after = after.dot(after);
            let alignment = before.dot(after);
            let size_before = squared_before.sqrt();
            let size_after = squared_after.sqrt();
            let sizes = size_before * size_after;
            let width = load(simd, widths, at);
            before.times(size_after).plus(after.times(size_before)).store(&mut self.sums, at);
            store::<S>(width * half_width, &mut self.factors, at);
            store::<S>(sizes + alignment, &mut self.divisors, at);

            // Every comparison is false for a NaN, which so counts as hard.
            let chord_in = load(simd, chords_in, at);
            let chord_out = load(simd, chords_out, at);
            let squared_view = load(simd, &self.squared_views, at);
            let end_on = (squared_view + 1.0) * end_on;
            // A rung leans by the tangent of half its turn. Two that each take half a segment cannot cross.
            let is_clear = ((sizes - alignment) * (squared_view * (width * width)))
                .simd_le((sizes + alignment) * squared_before.min(squared_after));
            let is_open_in = chord_in.simd_lt(0.0);
            let is_open_out = chord_out.simd_lt(0.0);
            let is_easy = is_clear
                & squared_before.simd_gt(end_on * chord_in)
                & squared_after.simd_gt(end_on * chord_out)
                & (chord_in.simd_gt(min_chord) | is_open_in)
                & (chord_out.simd_gt(min_chord) | is_open_out)
                & sizes.simd_lt(MAX_PRODUCT)
                & alignment.simd_gt(sizes * min_cosine);
            hard_lanes |= u128::from((!(is_easy | is_open_in & is_open_out)).to_bitmask()) << at;
        }
        while hard_lanes != 0 {
            hard.push(range.start + hard_lanes.trailing_zeros() as usize);
            hard_lanes &= hard_lanes - 1;
        }
    }
}
