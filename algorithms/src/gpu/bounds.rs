//! A box round streamed trails, kept from the knots as they are sent.

use glam::{Vec3, Vec3A, Vec4};

use super::style::Layout;
use crate::centreline::Knot;

/// A cubic span is within this share of its two bends from its chord.
const BULGE: f32 = 4.0 / 27.0;
/// In widths: how far a plain join's corner may be from the centre line.
const MITRE: f32 = 1.1;

/// A box round knots. The `w` of `max` is their longest blade, or their most bent span.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    min: Vec4,
    max: Vec4,
}

impl Default for Extent {
    fn default() -> Self {
        Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY }
    }
}

impl Extent {
    #[inline(always)]
    pub(super) fn add(&mut self, knot: &Knot, layout: &Layout) {
        let [early, late]: [Vec4; 2] = bytemuck::must_cast(knot.bends);
        let spread = if layout.is_blade {
            Vec3A::from(knot.across).abs()
        } else {
            Vec3A::from_vec4(early.abs() + late.abs())
        };
        let own = Vec3A::from(knot.sample.position).extend(spread.max_element());
        (self.min, self.max) = (self.min.min(own), self.max.max(own));
    }

    /// Takes in a trail's extents. The `w` of `min` then keeps the largest width scale, negated.
    #[inline(always)]
    pub(super) fn join(&mut self, [newer, older]: &[Self; 2], width_scale: f32) {
        self.min = self.min.min(newer.min.min(older.min).with_w(-width_scale));
        self.max = self.max.max(newer.max.max(older.max));
    }

    /// Round all that is drawn about these knots, where the width curve rises to `widest`.
    pub(super) fn drawn(&self, layout: &Layout, width: f32, widest: f32) -> [Vec3; 2] {
        let (scale, spread) = (widest * -self.min.w, self.max.w);
        let margin = if layout.is_blade {
            spread * (scale.max(1.0) - 0.5)
        } else {
            BULGE * spread + MITRE * width * scale
        };
        [self.min.truncate() - margin, self.max.truncate() + margin]
    }
}
