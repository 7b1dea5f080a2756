//! Each sample's mitre, and whether its joint is too tight for one.
//!
//! Four samples are worked out at a time, one in each lane of a `Vec4`.

use glam::{Mat4, Vec3A, Vec4, Vec4Swizzles};

use super::joins::{ARC_STEP_COSINE, BLURRED_END_ON};
use super::{CREASE_COSINE, END_ON, Ribbon};
use crate::centreline::Rung;
use crate::settings::Facing;

const LANES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Mitres {
    /// For each sample, the whole rung of a ribbon that is 1 wide.
    blocks: Vec<[Vec3A; LANES]>,
    /// In order, the samples that are repeated, have a segment that points at the camera, or have a joint that is
    /// round, is creased or may fold.
    pub tight: Vec<usize>,
}

/// The x, y and z of four vectors.
type Vectors = [Vec4; 3];

#[inline(always)]
fn dot([x, y, z]: Vectors, [a, b, c]: Vectors) -> Vec4 {
    x * a + y * b + z * c
}

#[inline(always)]
fn transposed(vectors: [Vec3A; LANES]) -> Vectors {
    let [a, b, c, d] = vectors.map(|vector| vector.extend(0.0));
    let axes = Mat4::from_cols(a, b, c, d).transpose();
    [axes.x_axis, axes.y_axis, axes.z_axis]
}

impl Mitres {
    pub(super) fn reserve(&mut self, samples: usize) {
        self.blocks.resize(self.blocks.len().max(samples.div_ceil(LANES)), [Vec3A::ZERO; LANES]);
        self.tight.clear();
        self.tight.reserve(samples);
    }

    #[inline(always)]
    pub(super) fn across(&self) -> &[Vec3A] {
        self.blocks.as_flattened()
    }

    /// For a piece that is nowhere wider than `widest` widths.
    #[inline(always)]
    pub(super) fn find(&mut self, ribbon: &Ribbon, piece: &[Rung], camera: Vec3A, widest: f32) {
        // A gliding tail often lies right on the sample before it, and then shares its mitre.
        let joints = match piece {
            [_, .., next, tail] if ribbon.are_in_one_place(next.sample.position, tail.sample.position) => {
                &piece[..piece.len() - 1]
            }
            _ => piece,
        };
        let widest = if ribbon.has_plain_joins { 0.0 } else { widest };
        match ribbon.facing {
            Facing::Camera => self.of(ribbon, joints, widest, |[from, _]| (camera - from.place()) * ribbon.inv_width),
            Facing::Ground => self.of(ribbon, joints, widest, |[from, to]| (from.across + to.across).into()),
            _ => self.of(ribbon, joints, widest, |_| ribbon.plane_normal),
        }
        let across = self.blocks.as_flattened_mut();
        across[piece.len() - 1] = across[joints.len() - 1];
    }

    /// `faced` is what a segment faces.
    #[inline(always)]
    fn of(&mut self, ribbon: &Ribbon, joints: &[Rung], widest: f32, faced: impl Fn([&Rung; 2]) -> Vec3A) {
        self.tight.clear();
        // A sample that is twice as far from its neighbours shares no joint with theirs either.
        let min_squared_leg = Vec4::splat((2.01 * ribbon.coincident).powi(2));
        let min_cosine = Vec4::splat(1e-5 + if ribbon.has_round_joins { ARC_STEP_COSINE } else { CREASE_COSINE });
        let Some(last_segment) = joints.len().checked_sub(2) else { return };
        let mut carried = None;
        for (first, block) in (0..joints.len()).step_by(LANES).zip(&mut self.blocks) {
            // The segment after each sample. An end has its one segment on both sides.
            let segments: [_; LANES] = std::array::from_fn(|lane| {
                let index = (first + lane).min(last_segment);
                [&joints[index], &joints[index + 1]]
            });
            let leg = transposed(segments.map(|[from, to]| (to.place() - from.place()) * ribbon.inv_width));
            let view = transposed(segments.map(&faced));
            let side = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| view[a] * leg[b] - view[b] * leg[a]);
            let [squared_leg, squared_view, squared_side] = [leg, view, side].map(|own| dot(own, own));
            let inv_side = squared_side.sqrt().recip();
            // Every comparison is false for a NaN, which so counts as tight.
            let is_clear = squared_side.cmpgt((squared_view + 1.0) * squared_leg * (END_ON + BLURRED_END_ON))
                & squared_leg.cmpgt(min_squared_leg)
                & inv_side.cmpgt(Vec4::ZERO);
            let squared_seen = Vec4::select(is_clear, squared_side / squared_view, Vec4::NEG_ONE);

            let after = [side[0] * inv_side, side[1] * inv_side, side[2] * inv_side, squared_seen];
            let last = carried.replace(after).unwrap_or(after.map(Vec4::xxxx));
            let before: [_; 4] = std::array::from_fn(|part| after[part].xxyz().with_x(last[part].w));
            let cosine = dot([before[0], before[1], before[2]], [after[0], after[1], after[2]]);
            let scale = (1.0 + cosine).recip();
            let [x, y, z] = [0, 1, 2].map(|axis| (before[axis] + after[axis]) * scale);
            let across = Mat4::from_cols(x, y, z, Vec4::ZERO).transpose();
            *block = [across.x_axis, across.y_axis, across.z_axis, across.w_axis].map(Vec3A::from_vec4);

            // A rung leans by the tangent of half its turn. Two that each take half a segment cannot cross.
            let squared_lean = ((1.0 - cosine) * scale).max(Vec4::ZERO) * (widest * widest);
            let easy = (cosine.cmpgt(min_cosine) & squared_lean.cmple(before[3].min(after[3]))).bitmask();
            if easy != 0b1111 {
                let lanes = (0..LANES.min(joints.len() - first)).filter(|lane| easy >> lane & 1 == 0);
                self.tight.extend(lanes.map(|lane| first + lane));
            }
        }
    }
}
