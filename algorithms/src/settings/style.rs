//! The shared settings for a ribbon's shape, texture and colour. None bears on its centreline,
//! but for a blade's ends.

use glam::{Vec3, Vec4};

use super::{Facing, Keys, Mapping, Range, Setting, Settings, Value};

const DIRECTION: Range = Range::Vector(-1.0, 1.0);
const PLACE: Range = Range::Vector(-1e9, 1e9);
const SCROLL: Range = Range::Number(-100.0, 100.0);

impl Settings {
    /// `plane_normal`.
    pub const PLANE_NORMAL: Setting = Setting::new(
        "plane_normal",
        DIRECTION,
        "0,0,1",
        "What the ribbon faces under `plane` and `heading`. Under `ground` it turns with the emitter.",
    );
    /// `emitter_axis`.
    pub const EMITTER_AXIS: Setting = Setting::new(
        "emitter_axis",
        DIRECTION,
        "0,1,0",
        "The emitter's own axis that the width lies along, under `emitter`. Its X is forward.",
    );
    /// `blade_base`.
    pub const BLADE_BASE: Setting =
        Setting::new("blade_base", PLACE, "0,0,0", "Where a blade starts, in the emitter's own axes.")
            .with_unit("units");
    /// `blade_tip`.
    pub const BLADE_TIP: Setting = Setting::new(
        "blade_tip",
        PLACE,
        "auto",
        "Where a blade ends. Auto: one width from its base, along `emitter_axis`.",
    )
    .with_unit("units");
    /// `sides`.
    pub const SIDES: Setting = Setting::new(
        "sides",
        Range::Choice(&["one", "two"]),
        "one",
        "Two gives each quad a back as well: four triangles on the same vertices.",
    );
    /// `width_curve`.
    pub const WIDTH_CURVE: Setting = Setting::new(
        "width_curve",
        Range::Keys(0.0, 3.0),
        "1",
        "Multiples of the width, evenly spaced from head to tail.",
    );
    /// `colour`.
    pub const COLOUR: Setting =
        Setting::new("colour", Range::Colour, "ffffffff", "The whole trail's colour.");
    /// `colour_curve`.
    pub const COLOUR_CURVE: Setting = Setting::new(
        "colour_curve",
        Range::Colours,
        "auto",
        "Colours from head to tail, which multiply `colour`. Auto: white.",
    );
    /// `curves_by`.
    pub const CURVES_BY: Setting = Setting::new(
        "curves_by",
        Range::Choice(&["age", "length"]),
        "age",
        "What the width and colour curves run over.",
    );
    /// `scroll`.
    pub const SCROLL: Setting =
        Setting::new("scroll", SCROLL, "0", "How fast the texture moves towards the tail.")
            .with_unit("repeats per second");
    /// `second_mapping`.
    pub const SECOND_MAPPING: Setting = Setting::new(
        "second_mapping",
        Range::Choice(&["stretch", "age", "tile", "world"]),
        "auto",
        "The mapping of the second set of UVs. Auto: that of the first.",
    );
    /// `second_scroll`.
    pub const SECOND_SCROLL: Setting =
        Setting::new("second_scroll", SCROLL, "0", "The scrolling of the second set of UVs.")
            .with_unit("repeats per second");
    /// `uvs`.
    pub const UVS: Setting = Setting::new(
        "uvs",
        Range::Choice(&["affine", "projective"]),
        "affine",
        "Projective UVs have no kink in a tapered or bent quad. They take four vertices a quad, and a `q`.",
    );
    /// `joins`.
    pub const JOINS: Setting = Setting::new(
        "joins",
        Range::Choice(&["mitre", "round", "plain"]),
        "mitre",
        "The outside of a turn, under `camera`, `plane` and `ground`. Round joins add triangles, but no segments. \
         Plain mitres may fold, and are what a streamed trail has.",
    );
    /// `caps`.
    pub const CAPS: Setting = Setting::new(
        "caps",
        Range::Choice(&["flat", "round"]),
        "flat",
        "The ends of each piece, for any shape but a blade. Round caps add triangles, but no segments.",
    );
    /// `changes_apply`.
    pub const CHANGES_APPLY: Setting = Setting::new(
        "changes_apply",
        Range::Choice(&["whole", "onward"]),
        "whole",
        "What a change of an emitter's tint or width scale applies to: its whole trail, or what is laid from then on.",
    );

    /// The unit vector that a ribbon in a plane faces.
    pub fn plane_normal(&self) -> Vec3 {
        self.vector(&Self::PLANE_NORMAL).unwrap_or_default().normalize_or(Vec3::Z)
    }

    /// The unit vector in the emitter's own axes that the width lies along.
    pub fn emitter_axis(&self) -> Vec3 {
        self.vector(&Self::EMITTER_AXIS).unwrap_or_default().normalize_or(Vec3::Y)
    }

    /// A blade's base and tip, in the emitter's own axes.
    pub fn blade(&self) -> [Vec3; 2] {
        let base = self.vector(&Self::BLADE_BASE).unwrap_or_default();
        [
            base,
            self.vector(&Self::BLADE_TIP).unwrap_or_else(|| base + self.emitter_axis() * self.width() as f32),
        ]
    }

    /// Multiples of the width along the trail.
    pub fn width_curve(&self) -> Keys<f32> {
        if let Value::Keys(keys) = self.value(&Self::WIDTH_CURVE) { keys } else { Keys::constant(1.0) }
    }

    /// `colour_curve` times `colour`.
    pub fn colours(&self) -> Keys<Vec4> {
        let tint = if let Value::Colour(colour) = self.opening(&Self::COLOUR) { colour } else { Vec4::ONE };
        let Value::Colours(curve) = self.value(&Self::COLOUR_CURVE) else { return Keys::constant(tint) };
        Keys::new(curve.keys().iter().map(|key| key * tint)).unwrap_or(curve)
    }

    /// The mapping whose `u` the width and colour curves run over.
    pub fn curves_by(&self) -> Mapping {
        if self.choice(&Self::CURVES_BY) == Some("length") { Mapping::Stretch } else { Mapping::Age }
    }

    /// The mappings of the two sets of UVs, for an algorithm with this native one.
    pub fn mappings(&self, native: Mapping) -> [Mapping; 2] {
        let first = self.mapping().unwrap_or(native);
        [first, self.choice(&Self::SECOND_MAPPING).and_then(Mapping::from_name).unwrap_or(first)]
    }

    /// What is taken off each set's `u` at this time, from 0 to 1; `None` for one that never scrolls.
    pub fn scrolled(&self, time: f64) -> [Option<f32>; 2] {
        [Self::SCROLL, Self::SECOND_SCROLL].map(|setting| match self.value(&setting) {
            Value::Curve(speed) => Some(speed.integral(time).rem_euclid(1.0) as f32),
            Value::Number(speed) if speed != 0.0 => Some((speed * time).rem_euclid(1.0) as f32),
            _ => None,
        })
    }

    /// Whether joins are round, for a shape that has any.
    pub fn has_round_joins(&self) -> bool {
        self.choice(&Self::JOINS) == Some("round")
            && matches!(self.facing(), Facing::Camera | Facing::Plane | Facing::Ground)
    }

    pub(crate) fn has_plain_joins(&self) -> bool {
        self.choice(&Self::JOINS) == Some("plain")
    }

    pub(crate) fn do_changes_apply_onward(&self) -> bool {
        self.choice(&Self::CHANGES_APPLY) == Some("onward")
    }

    /// Whether ends are round, for a shape that can have caps.
    pub fn has_round_caps(&self) -> bool {
        self.choice(&Self::CAPS) == Some("round") && self.facing() != Facing::Blade
    }

    /// Whether each quad has a back.
    pub fn is_two_sided(&self) -> bool {
        self.choice(&Self::SIDES) == Some("two")
    }

    /// Whether vertices need their `q`.
    pub fn is_projective(&self) -> bool {
        self.choice(&Self::UVS) == Some("projective")
    }
}
