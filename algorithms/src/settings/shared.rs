//! The settings that every algorithm obeys.

use glam::{Vec3, Vec4};

use super::declare::{Colour, Colours, Widths};
use super::keys::colour_of;
use super::{Builder, Field, Keys, Range, Settings, Value, choice, settings};

/// The length of a tile where none is given, which makes a 256 × 64 texture's texels square.
pub(super) const TILE_WIDTHS: f64 = 4.0;
pub(super) const MIN_SEGMENTS: u32 = 2;
pub(super) const MAX_SEGMENTS: u32 = 4096;
const DIRECTION: Range = Range::Vector(-1.0, 1.0);
const FADING: [Vec4; 2] = [Vec4::ONE, Vec4::new(1.0, 1.0, 1.0, 0.0)];
const SCROLL: Range = Range::Number(-100.0, 100.0);

settings! {
    /// The settings that every algorithm obeys, as they were given. `None` is `auto`, and the method of the same name
    /// then gives what that comes to. A curve over time gives its first value.
    pub SharedSettings in Settings, "", [impl<A> Builder<A>] => {
        /// How long a point of the trail lasts.
        lifetime: f64 = 1.0, Range::Number(0.01, 3600.0), "seconds";
        /// The most quads along the trail. Unless it is given, `steady`, `history`, `spline` and any blade take what they need.
        segments: u32 = 32, Range::Whole(MIN_SEGMENTS, MAX_SEGMENTS);
        /// The ribbon's width. Auto: derived from the tape's scale, or 1 where there is no tape.
        width: Option<f64> = None, Range::LENGTH, "units";
        /// How the texture runs along the trail. Native: as the algorithm's author has it.
        mapping: MappingChoice = MappingChoice::Native;
        /// The length of one repeat under the tile and world mappings. Auto: four widths.
        tile_length: Option<f64> = None, Range::Number(1e-9, TILE_WIDTHS * 1e12), "units";
        /// The ribbon's shape. Auto: plane for a tape that lies in the XY plane, else camera.
        facing: Option<Facing> = None;
        /// What the ribbon faces under `plane` and `heading`. Under `ground` it turns with the emitter.
        plane_normal: Vec3 = Vec3::Z, DIRECTION;
        /// The emitter's own axis that the width lies along, under `emitter`. Its X is forward.
        emitter_axis: Vec3 = Vec3::Y, DIRECTION;
        /// Where a blade starts, in the emitter's own axes, unless the emitter gives its two ends.
        blade_base: Vec3 = Vec3::ZERO, Vec3::RANGE, "units";
        /// Where a blade ends. Auto: one width from its base, along `emitter_axis`.
        blade_tip: Option<Vec3> = None, Vec3::RANGE, "units";
        /// Two gives each quad a back as well: four triangles on the same vertices.
        sides: Sides = Sides::One;
        /// Multiples of the width, evenly spaced from head to tail.
        width_curve: Widths = Keys::constant(1.0);
        /// What a blade's trail narrows towards, from 0 at its base to 1 at its tip.
        taper_to: f64 = 0.5, Range::Number(0.0, 1.0);
        /// The whole trail's colour.
        colour: Colour = Vec4::ONE;
        /// Colours from head to tail, which multiply `colour`. Auto: white, fading out.
        colour_curve: Option<Colours> = None;
        /// What the width and colour curves run over.
        curves_by: CurvesBy = CurvesBy::Age;
        /// How fast the texture moves towards the tail.
        scroll: f64 = 0.0, SCROLL, "repeats per second";
        /// The mapping of the second set of UVs. Auto: that of the first.
        second_mapping: Option<Mapping> = None;
        /// The scrolling of the second set of UVs.
        second_scroll: f64 = 0.0, SCROLL, "repeats per second";
        /// Projective UVs have no kink in a tapered or bent quad. They take four vertices a quad, and a `q`.
        uvs: Uvs = Uvs::Affine;
        /// The outside of a turn, under `camera`, `plane` and `ground`. Round joins add triangles, but no segments.
        /// Plain mitres may fold.
        joins: Joins = Joins::Round;
        /// The ends of each piece, for any shape but a blade. Round caps add triangles, but no segments.
        caps: Caps = Caps::Flat;
        /// What a change of an emitter's tint or width scale applies to: its whole trail, or what is laid from then on.
        changes_apply: ChangesApply = ChangesApply::Whole;
        /// What a jump does that the game calls a correction. Auto: carry for `steady`, and else draw.
        corrections: Option<Corrections> = None;
    }
}

impl SharedSettings {
    /// The lifetime in seconds.
    pub fn lifetime(&self) -> f64 {
        self.lifetime
    }

    /// The most quads along the trail.
    pub fn segments(&self) -> usize {
        self.segments as usize
    }

    /// The ribbon's width.
    pub fn width(&self) -> f64 {
        self.width.unwrap_or(1.0)
    }

    /// The mappings of the two sets of UVs, for an algorithm with this native one.
    pub fn mappings(&self, native: Mapping) -> [Mapping; 2] {
        let first = if let MappingChoice::Given(mapping) = self.mapping { mapping } else { native };
        [first, self.second_mapping.unwrap_or(first)]
    }

    /// The length of one repeat of the texture.
    pub fn tile_length(&self) -> f64 {
        self.tile_length.unwrap_or(TILE_WIDTHS * self.width())
    }

    /// What the ribbon faces.
    pub fn facing(&self) -> Facing {
        self.facing.unwrap_or(Facing::Camera)
    }

    /// The unit vector that a ribbon in a plane faces.
    pub fn plane_normal(&self) -> Vec3 {
        self.plane_normal.normalize_or(Vec3::Z)
    }

    /// The unit vector in the emitter's own axes that the width lies along.
    pub fn emitter_axis(&self) -> Vec3 {
        self.emitter_axis.normalize_or(Vec3::Y)
    }

    /// A blade's base and tip, in the emitter's own axes.
    pub fn blade(&self) -> [Vec3; 2] {
        let one_width_on = || self.blade_base + self.emitter_axis() * self.width() as f32;
        [self.blade_base, self.blade_tip.unwrap_or_else(one_width_on)]
    }

    /// `colour_curve` times `colour`.
    pub fn colours(&self) -> Keys<Vec4> {
        let keys = self.colour_curve.as_ref().map_or(&FADING[..], Keys::keys);
        Keys::new(keys.iter().map(|key| key * self.colour)).unwrap_or(Keys::constant(self.colour))
    }

    /// How much of its opacity a trail loses. With one colour all along, a shader most likely fades it out.
    pub(crate) fn fade(&self) -> f32 {
        let colours = self.colours();
        let peak = colours.keys().iter().map(|key| key.w).fold(f32::MIN_POSITIVE, f32::max);
        if colours.keys().len() > 1 { 1.0 - colours.at(1.0).w / peak } else { 1.0 }
    }

    /// The mapping whose `u` the width and colour curves run over.
    pub fn curves_by(&self) -> Mapping {
        if self.curves_by == CurvesBy::Length { Mapping::Stretch } else { Mapping::Age }
    }

    /// Whether joins are round, for a shape that has any.
    pub fn has_round_joins(&self) -> bool {
        self.joins == Joins::Round && self.facing().has_joins()
    }

    /// Whether ends are round, for a shape that can have caps.
    pub fn has_round_caps(&self) -> bool {
        self.caps == Caps::Round && self.facing() != Facing::Blade
    }
}

choice! {
    /// How the texture's `u` runs along the trail.
    Mapping {
        /// Distance from the head over the trail's length.
        Stretch,
        /// Age over lifetime.
        Age,
        /// Distance from the head over `tile_length`: the texture travels with the emitter.
        Tile,
        /// Minus the distance travelled over `tile_length`: the texture stays where it was laid.
        World,
    }
}

/// A mapping, or each algorithm's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MappingChoice {
    /// As the algorithm's author has it.
    Native,
    /// This one, whatever the algorithm.
    Given(Mapping),
}

const NATIVE: &str = "native";

impl Field for MappingChoice {
    const RANGE: Range = {
        use Mapping::*;
        Range::Choice(&[NATIVE, Stretch.name(), Age.name(), Tile.name(), World.name()])
    };

    fn value(&self) -> Value {
        if let Self::Given(mapping) = self { mapping.value() } else { Value::Choice(NATIVE) }
    }

    fn read(value: &Value) -> Option<Self> {
        Mapping::read(value).map(Self::Given)
    }
}

choice! {
    /// The ribbon's shape: which way its face is turned.
    Facing {
        /// Towards the camera's position.
        Camera,
        /// Along `plane_normal`; by default Z, so that a path in the XY plane gets a ribbon in it.
        Plane,
        /// Its width lies along the emitter's own `emitter_axis`.
        Emitter,
        /// Its width lies in the plane, across the way that the emitter's own X axis points.
        Heading,
        /// It is swept by the line between two points of the emitter.
        Blade,
        /// Three planes through the centreline.
        Star,
        /// It lies across the path, on ground whose normal is `plane_normal` in the emitter's own axes.
        Ground,
    }
}

impl Facing {
    /// Whether the width lies in the plane of `plane_normal`.
    pub fn lies_in_plane(self) -> bool {
        matches!(self, Self::Plane | Self::Heading)
    }

    /// Whether the shape needs [`Emitter::orientation`](crate::Emitter::orientation).
    pub fn follows_orientation(self) -> bool {
        matches!(self, Self::Emitter | Self::Heading | Self::Blade | Self::Ground)
    }

    /// Whether its joins can be round.
    pub fn has_joins(self) -> bool {
        matches!(self, Self::Camera | Self::Plane | Self::Ground)
    }
}

choice! {
    /// The outside of a turn.
    Joins {
        /// A point, or a crease past 120°. Nothing folds on the inside.
        Mitre,
        /// An arc, with more triangles.
        Round,
        /// A mitre that may fold, as a streamed trail has.
        Plain,
    }
}

choice! {
    /// The ends of each piece.
    Caps {
        /// Cut straight across.
        Flat,
        /// Half a disc.
        Round,
    }
}

choice! {
    /// Whether a quad has a back.
    Sides {
        /// Two triangles.
        One,
        /// Four, on the same vertices.
        Two,
    }
}

choice! {
    /// How UVs run across a quad.
    Uvs {
        /// As any renderer interpolates them.
        Affine,
        /// With a `q`, and no kink in a tapered quad.
        Projective,
    }
}

choice! {
    /// What the width and colour curves run over.
    CurvesBy {
        /// From new to one lifetime old.
        Age,
        /// From the head to wherever the tail is.
        Length,
    }
}

choice! {
    /// What a change of an emitter's tint or width scale applies to.
    ChangesApply {
        /// Its whole trail, at once.
        Whole,
        /// What is laid from then on.
        Onward,
    }
}

choice! {
    /// What an [`Emitter::correction`](crate::Emitter::correction) does.
    Corrections {
        /// It carries the trail along.
        Carry,
        /// It is drawn, as any other motion is.
        Draw,
    }
}
