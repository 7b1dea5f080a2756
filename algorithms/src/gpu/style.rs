//! How a fleet's texture is laid out, and the texels that tell the shaders its style.

use glam::Vec4;

use super::{Source, Texel};
use crate::ribbon::Ribbon;
use crate::settings::{ChangesApply, Error, Facing, Joins, MAX_KEYS, Mapping, Settings, Uvs};

pub(super) const STYLE_TEXELS: usize = 4 + 2 * MAX_KEYS;
/// The newest knots lie in a ring of this size, which turns once in each frame.
pub(super) const DRAFT_PLACES: usize = 4;
/// A ring takes twice the budget, since the GPU does not thin a trail. These are for its ends.
const SPARE_PLACES: usize = 8;
const TICKS_PER_TILE: f64 = (1 << 16) as f64;
const TICKS_PER_WIDTH: f32 = (1 << 14) as f32;

impl Settings {
    /// Why [`Fleet::stream`](crate::Fleet::stream) refuses these settings, if it does.
    pub fn check_streaming(&self) -> Result<(), Error> {
        let unsupported = [
            (Self::FACING, !matches!(self.facing(), Facing::Camera | Facing::Plane | Facing::Blade)),
            (Self::JOINS, self.joins == Joins::Mitre && self.facing().has_joins()),
            (Self::UVS, self.uvs == Uvs::Projective),
            (Self::CHANGES_APPLY, self.changes_apply == ChangesApply::Onward),
        ];
        match unsupported.iter().find(|(_, is_set)| *is_set) {
            Some((setting, _)) => {
                Err(Error::NotStreamed { key: setting.key, value: self.choice(setting).unwrap_or_default() })
            }
            None => Ok(()),
        }
    }
}

/// The highest key of the width curve.
pub(super) fn widest(ribbon: &Ribbon) -> f32 {
    ribbon.width_curve.keys().iter().copied().fold(0.0, f32::max)
}

/// What a knot's texels are. Each has its place, and then its shape and its distances if those are read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Layout {
    /// How many knots a trail's ring holds, and how many quads they may have.
    pub ring: usize,
    pub has_curves: bool,
    pub is_blade: bool,
    pub has_distances: bool,
    pub ticks_per_length: f32,
    pub ticks_per_travel: f64,
}

impl Layout {
    pub(super) fn new(ribbon: &Ribbon, source: &Source) -> Self {
        let is_blade = ribbon.facing == Facing::Blade;
        let has_curves = source.has_curves && !is_blade;
        Self {
            ring: (2 * source.max_segments).max(source.points) + SPARE_PLACES,
            has_curves,
            is_blade,
            has_distances: ribbon.reads_distances() || ribbon.reads(Mapping::World),
            ticks_per_length: TICKS_PER_WIDTH / ribbon.width,
            ticks_per_travel: if ribbon.reads(Mapping::World) {
                TICKS_PER_TILE / ribbon.tile_length
            } else {
                0.0
            },
        }
    }

    /// A width that pulses need not have everything sent again.
    pub(super) fn can_stand_for(&self, other: &Self) -> bool {
        (0.25..=4.0).contains(&(self.ticks_per_length / other.ticks_per_length))
            && *other == Self { ticks_per_length: other.ticks_per_length, ..*self }
    }

    #[inline(always)]
    pub(super) fn texels_per_knot(&self) -> usize {
        1 + usize::from(self.has_curves || self.is_blade) + usize::from(self.has_distances)
    }

    /// A trail's texels: its header, its drafts and its ring.
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        1 + (DRAFT_PLACES + self.ring) * self.texels_per_knot()
    }

    /// As `trail_open` in the shader reads them.
    pub(super) fn style(&self, ribbon: &Ribbon, is_drawn: bool) -> [Texel; STYLE_TEXELS] {
        let flags = [
            is_drawn,
            ribbon.facing == Facing::Camera,
            self.is_blade,
            self.has_curves,
            self.has_distances,
            ribbon.has_round_joins,
            ribbon.has_round_caps,
        ];
        let flags = (0..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum();
        let (colours, widths) = (ribbon.colours.keys(), ribbon.width_curve.keys());
        let [first, second] = ribbon.mappings;
        let nibbles =
            [first as usize, second as usize, ribbon.curves_by as usize, colours.len(), widths.len()];
        let choices = (0..).zip(nibbles).map(|(place, nibble)| (nibble as u32) << (4 * place)).sum();
        let floats = |four: Vec4| four.to_array().map(f32::to_bits);
        std::array::from_fn(|slot| match slot {
            0 => [flags, choices, self.ring as u32, self.texels_per_knot() as u32],
            1 => floats(Vec4::new(
                ribbon.width,
                ribbon.tile_length as f32,
                self.ticks_per_length.recip(),
                ribbon.taper_to,
            )),
            2 => floats(ribbon.plane_normal.extend(widest(ribbon))),
            3 => floats(Vec4::new(ribbon.scrolled[0], ribbon.scrolled[1], 0.0, 0.0)),
            _ if slot < 4 + MAX_KEYS => floats(colours[(slot - 4).min(colours.len() - 1)]),
            _ => floats(Vec4::splat(widths[(slot - 4 - MAX_KEYS).min(widths.len() - 1)])),
        })
    }
}
