//! Each sample's edges, `u` and colour, and whether its joint is too tight for a mitre.
//!
//! This is the stroker's vector code, with a sample in each lane. It has several short loops, since in one long loop a
//! CPU cannot start on the next block while it waits for this one's square root and division. No multiply and add are
//! fused, so every CPU gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, u32x8};
use glam::{Vec3, Vec3A};

use super::joins::{ARC_STEP_COSINE, BLURRED_END_ON};
use super::strip::{MIN_RADIUS, ROUNDING_BIAS, Texturing};
use super::{CREASE_COSINE, END_ON, Ribbon};
use crate::centreline::{LANES, Rung};
use crate::settings::{Facing, Mapping};

/// The numbers of a block of samples.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Block {
    /// Across the ribbon. At first it is the position, and then across the segment after each sample.
    across: [[f32; LANES]; 3],
    /// The square of that segment's length as it is seen, in widths. It is -1 if that gives no side.
    squared_seen: [f32; LANES],
    /// In widths.
    radius: [f32; LANES],
    u: [f32; LANES],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Edges {
    blocks: Vec<Block>,
    /// For each sample, the offset to its left edge, and then its `u`.
    pub to_edges: Vec<[[f32; 4]; LANES]>,
    pub colours: Vec<[u32; LANES]>,
    /// In order, the samples that are repeated, have a segment that points at the camera, or have a joint that is
    /// round, is creased or may fold.
    pub tight: Vec<usize>,
}

#[inline(always)]
fn dot<S: Simd>([x, y, z]: [f32x8<S>; 3], [a, b, c]: [f32x8<S>; 3]) -> f32x8<S> {
    x * a + y * b + z * c
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

/// Each of the four numbers that `read` gives, for a block of rungs.
#[inline(always)]
fn gather<S: Simd>(simd: S, rungs: &[Rung], read: impl Fn(&Rung) -> [f32; 4]) -> [f32x8<S>; 4] {
    let rungs = &rungs[..LANES];
    let mut rows = [f32x8::splat(simd, 0.0); 4];
    for (lane, row) in rows.iter_mut().enumerate() {
        *row = f32x4::load_array(simd, read(&rungs[lane]))
            .combine(f32x4::load_array(simd, read(&rungs[lane + 4])));
    }
    transposed(rows)
}

/// Each half of the four vectors is a matrix of its own.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac, bd) = (zip_halves(a, c), zip_halves(b, d));
    let (low, high) = (zip_halves(ac[0], bd[0]), zip_halves(ac[1], bd[1]));
    [low[0], low[1], high[0], high[1]]
}

#[inline(always)]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    let ([a0, a1], [b0, b1]) = (<[_; 2]>::from(a.split()), <[_; 2]>::from(b.split()));
    [a0.zip_low(b0).combine(a1.zip_low(b1)), a0.zip_high(b0).combine(a1.zip_high(b1))]
}

/// From the numbers that a [`Texturing`] reads.
#[inline(always)]
fn u_under<S: Simd>(
    texturing: &Texturing<'_>,
    [distance, age, behind]: [f32x8<S>; 3],
    mapping: Mapping,
) -> f32x8<S> {
    let own = match mapping {
        Mapping::Age => return age,
        Mapping::World => behind,
        _ => distance,
    };
    (own - texturing.starts[mapping as usize]) * texturing.scales[mapping as usize]
        - texturing.phases[mapping as usize]
}

/// How far a place `along` a curve of so many keys has come from this key to the next.
#[inline(always)]
fn reached<S: Simd>(along: f32x8<S>, key: usize, keys: usize) -> f32x8<S> {
    (along * (keys as i32 - 1) as f32 - key as i32 as f32).max(0.0).min(1.0)
}

#[inline(always)]
fn place(rung: &Rung) -> [f32; 4] {
    rung.sample.position.extend(rung.sample.age).into()
}

#[inline(always)]
fn orientation(rung: &Rung) -> [f32; 4] {
    rung.across.extend(0.0).into()
}

#[inline(always)]
fn distances_and_look(rung: &Rung) -> [f32; 4] {
    [
        rung.sample.behind,
        rung.distance,
        f32::from_bits(u32::from_le_bytes(rung.look.tint)),
        rung.look.width_scale,
    ]
}

impl Edges {
    pub(super) fn reserve(&mut self, samples: usize) {
        let blocks = self.blocks.len().max(samples.div_ceil(LANES));
        self.blocks.resize(blocks, Block::default());
        self.to_edges.resize(blocks, Default::default());
        self.colours.resize(blocks, Default::default());
        self.tight.clear();
        self.tight.reserve(samples);
    }

    #[inline(always)]
    pub(super) fn to_edge(&self, sample: usize) -> Vec3A {
        Vec3A::from_slice(&self.to_edges.as_flattened()[sample])
    }

    /// For a piece of so many samples, after which `rungs` has a block to spare. Without `has_looks` all are plain.
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        &mut self,
        simd: S,
        texturing: &Texturing<'_>,
        rungs: &[Rung],
        count: usize,
        has_looks: bool,
        camera: Vec3,
    ) {
        let (ribbon, blocks) = (texturing.ribbon, count.div_ceil(LANES));
        self.tight.clear();
        self.paint(simd, texturing, rungs, blocks, has_looks);
        if ribbon.facing.has_joins() {
            // A gliding tail often lies right on the sample before it, and then shares its mitre.
            let [next, tail] = [count - 2, count - 1].map(|index| rungs[index].sample.position);
            let segments = count - 1 - usize::from(count > 2 && ribbon.are_in_one_place(next, tail));
            self.find_sides(simd, ribbon, rungs, segments.div_ceil(LANES), camera);
            self.mitre(simd, ribbon, segments, count);
        } else {
            let scale = if ribbon.facing == Facing::Blade { ribbon.inv_width } else { 1.0 };
            for (rungs, block) in rungs.chunks(LANES).zip(&mut self.blocks[..blocks]) {
                let [x, y, z, _] = gather(simd, rungs, orientation);
                block.across = [*(x * scale), *(y * scale), *(z * scale)];
            }
        }
        for (block, to_edges) in self.blocks[..blocks].iter().zip(&mut self.to_edges) {
            let ([x, y, z], radius) =
                (load(simd, &block.across), f32x8::load_array(simd, block.radius) * ribbon.width);
            let rows = transposed([x * radius, y * radius, z * radius, f32x8::load_array(simd, block.u)]);
            for (lane, row) in rows.into_iter().enumerate() {
                let (low, high) = row.split();
                [to_edges[lane], to_edges[lane + 4]] = [*low, *high];
            }
        }
    }

    /// Each key of a curve adds its step from the one before, as far as a sample has come towards it.
    #[inline(always)]
    fn paint<S: Simd>(
        &mut self,
        simd: S,
        texturing: &Texturing<'_>,
        rungs: &[Rung],
        blocks: usize,
        has_looks: bool,
    ) {
        let (ribbon, zero) = (texturing.ribbon, f32x8::splat(simd, 0.0));
        let (widths, colours, mapping) =
            (ribbon.width_curve.keys(), ribbon.colours.keys(), ribbon.mappings[0]);
        let reads_more = has_looks || mapping != Mapping::Age || ribbon.curves_by != Mapping::Age;
        for ((rungs, block), bytes) in
            rungs.chunks(LANES).zip(&mut self.blocks[..blocks]).zip(&mut self.colours)
        {
            let [x, y, z, age] = gather(simd, rungs, place);
            block.across = [*x, *y, *z];
            let [behind, distance, tints, width_scale] =
                if reads_more { gather(simd, rungs, distances_and_look) } else { [age; 4] };
            let own = [distance, age, behind];
            let along = u_under(texturing, own, ribbon.curves_by);
            let mut width = zero + widths[0];
            for (key, [from, to]) in widths.array_windows().enumerate() {
                width += reached(along, key, widths.len()) * (to - from);
            }
            let mut colour =
                [zero + colours[0].x, zero + colours[0].y, zero + colours[0].z, zero + colours[0].w];
            for (key, [from, to]) in colours.array_windows().enumerate() {
                let fraction = reached(along, key, colours.len());
                for (part, step) in colour.iter_mut().zip((to - from).to_array()) {
                    *part += fraction * step;
                }
            }
            let mut packed = u32x8::splat(simd, 0);
            for (shift, part) in [0, 8, 16, 24].into_iter().zip(colour) {
                let full = if has_looks {
                    (tints.to_bits() >> shift & 0xff).cast_signed().to_float()
                } else {
                    zero + 255.0
                };
                packed |= ((part * full + ROUNDING_BIAS).to_bits() & 0xff) << shift;
            }
            block.radius = *(if has_looks { width * width_scale } else { width } * 0.5).max(MIN_RADIUS);
            (block.u, *bytes) = (*(u_under(texturing, own, mapping) - ribbon.scrolled[0]), *packed);
        }
    }

    #[inline(always)]
    fn find_sides<S: Simd>(&mut self, simd: S, ribbon: &Ribbon, rungs: &[Rung], blocks: usize, camera: Vec3) {
        let faced = if ribbon.facing == Facing::Camera { Vec3A::from(camera) } else { ribbon.plane_normal };
        let faced = [f32x8::splat(simd, faced.x), f32x8::splat(simd, faced.y), f32x8::splat(simd, faced.z)];
        // A sample that is twice as far from its neighbours shares no joint with theirs either.
        let (min_squared_leg, scale) = ((2.01 * ribbon.coincident).powi(2), ribbon.inv_width);
        for (first, block) in (0..).step_by(LANES).zip(&mut self.blocks[..blocks]) {
            let rungs = &rungs[first..=first + LANES];
            let ([x, y, z], past) = (load(simd, &block.across), rungs[LANES].sample.position);
            let next = [
                x.slide::<1>(f32x8::splat(simd, past.x)),
                y.slide::<1>(f32x8::splat(simd, past.y)),
                z.slide::<1>(f32x8::splat(simd, past.z)),
            ];
            let leg = [(next[0] - x) * scale, (next[1] - y) * scale, (next[2] - z) * scale];
            let view = match ribbon.facing {
                Facing::Camera => [(faced[0] - x) * scale, (faced[1] - y) * scale, (faced[2] - z) * scale],
                Facing::Ground => {
                    let [from, to] =
                        [gather(simd, rungs, orientation), gather(simd, &rungs[1..], orientation)];
                    [from[0] + to[0], from[1] + to[1], from[2] + to[2]]
                }
                _ => faced,
            };
            let side = [
                view[1] * leg[2] - view[2] * leg[1],
                view[2] * leg[0] - view[0] * leg[2],
                view[0] * leg[1] - view[1] * leg[0],
            ];
            let (squared_leg, squared_view, squared_side) = (dot(leg, leg), dot(view, view), dot(side, side));
            // Every comparison is false for a NaN, which so counts as tight.
            let is_clear = squared_side
                .simd_gt((squared_view + 1.0) * squared_leg * (END_ON + BLURRED_END_ON))
                & squared_leg.simd_gt(min_squared_leg)
                & squared_side.simd_lt(f32::MAX);
            block.across = [*side[0], *side[1], *side[2]];
            block.squared_seen = *is_clear.select(squared_side / squared_view, f32x8::splat(simd, -1.0));
        }
        for block in &mut self.blocks[..blocks] {
            let side @ [x, y, z] = load(simd, &block.across);
            let scale = f32x8::splat(simd, 1.0) / dot(side, side).sqrt();
            block.across = [*(x * scale), *(y * scale), *(z * scale)];
        }
    }

    /// Joins the sides of so many segments. An end has its one segment on both sides.
    #[inline(always)]
    fn mitre<S: Simd>(&mut self, simd: S, ribbon: &Ribbon, segments: usize, count: usize) {
        let of_segment = |block: &Block, lane: usize| {
            [block.across[0][lane], block.across[1][lane], block.across[2][lane], block.squared_seen[lane]]
        };
        let [head, tail] =
            [0, segments - 1].map(|segment| of_segment(&self.blocks[segment / LANES], segment % LANES));
        let min_cosine = 1e-5 + if ribbon.has_round_joins { ARC_STEP_COSINE } else { CREASE_COSINE };
        let widths = if ribbon.has_plain_joins { 0.0 } else { 2.0 };
        let mut last = [
            f32x8::splat(simd, head[0]),
            f32x8::splat(simd, head[1]),
            f32x8::splat(simd, head[2]),
            f32x8::splat(simd, head[3]),
        ];
        for (first, block) in (0..count).step_by(LANES).zip(&mut self.blocks) {
            let lanes = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
            let is_segment = lanes.simd_lt((segments as i32 - first as i32) as f32);
            let [mut before, mut after] = [last; 2];
            for (part, row) in block.across.iter().chain([&block.squared_seen]).enumerate() {
                after[part] =
                    is_segment.select(f32x8::load_array_ref(simd, row), f32x8::splat(simd, tail[part]));
                before[part] = last[part].slide::<7>(after[part]);
            }
            last = after;
            let cosine = dot([before[0], before[1], before[2]], [after[0], after[1], after[2]]);
            let scale = f32x8::splat(simd, 1.0) / (cosine + 1.0);
            block.across = [
                *((before[0] + after[0]) * scale),
                *((before[1] + after[1]) * scale),
                *((before[2] + after[2]) * scale),
            ];

            // A rung leans by the tangent of half its turn. Two that each take half a segment cannot cross.
            let width = f32x8::load_array(simd, block.radius) * widths;
            let is_apart =
                ((-cosine + 1.0).max(0.0) * width * width).simd_le(before[3].min(after[3]) * (cosine + 1.0));
            let mut tight = (!(is_apart & cosine.simd_gt(min_cosine))).to_bitmask()
                & ((1 << LANES.min(count - first)) - 1);
            while tight != 0 {
                self.tight.push(first + tight.trailing_zeros() as usize);
                tight &= tight - 1;
            }
        }
    }
}
