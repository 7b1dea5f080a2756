//! The settings that are a choice of words, as types.

use super::Text;
use crate::settings::{Facing, Mapping};

macro_rules! choices {
    ($($(#[$about:meta])* $name:ident { $($(#[$meaning:meta])* $variant:ident = $word:literal,)* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$meaning])* $variant,)*
        }

        impl Text for $name {
            fn text(&self) -> String {
                match self { $(Self::$variant => $word,)* }.to_owned()
            }
        }
    )*};
}

choices! {
    /// The outside of a turn.
    Joins {
        /// A point, or a crease past 120°. Nothing folds on the inside.
        Mitre = "mitre",
        /// An arc, with more triangles.
        Round = "round",
        /// A mitre that may fold, as a streamed trail has.
        Plain = "plain",
    }
    /// The ends of each piece.
    Caps {
        /// Cut straight across.
        Flat = "flat",
        /// Half a disc.
        Round = "round",
    }
    /// Whether a quad has a back.
    Sides {
        /// Two triangles.
        One = "one",
        /// Four, on the same vertices.
        Two = "two",
    }
    /// How UVs run across a quad.
    Uvs {
        /// As any renderer interpolates them.
        Affine = "affine",
        /// With a `q`, and no kink in a tapered quad.
        Projective = "projective",
    }
    /// What the width and colour curves run over.
    CurvesBy {
        /// From new to one lifetime old.
        Age = "age",
        /// From the head to wherever the tail is.
        Length = "length",
    }
    /// What a change of an emitter's tint or width scale applies to.
    ChangesApply {
        /// Its whole trail, at once.
        Whole = "whole",
        /// What is laid from then on.
        Onward = "onward",
    }
    /// What an expired point does.
    Tail {
        /// It vanishes at once.
        Drop = "drop",
        /// It slides to the next.
        Slide = "slide",
    }
    /// What the interval between Homeworld's shifts counts.
    Clock {
        /// Frames, tuned for 60 fps.
        Frames = "frames",
        /// Seconds.
        Seconds = "seconds",
    }
    /// How Homeworld's slots move towards the tail.
    Storage {
        /// All are copied.
        Array = "array",
        /// A ring's head steps back.
        Ring = "ring",
    }
    /// Where a resampled trail's cuts lie.
    Anchor {
        /// They divide its length equally.
        Even = "even",
        /// At a fixed spacing from the head.
        Head = "head",
        /// Where they were laid.
        World = "world",
    }
    /// How a spline's control points move.
    ControlPoints {
        /// They stay where they were laid.
        Laid = "laid",
        /// They slide along the path at fixed ages.
        Sliding = "sliding",
    }
    /// A set of physics for Ronimo's particles.
    Preset {
        /// They stay where they were laid.
        None = "none",
        /// They rise and flicker.
        Flame = "flame",
        /// They are blown sideways and wave.
        Flag = "flag",
        /// They hang and trail behind.
        Cape = "cape",
    }
    /// What a jump that the velocity does not explain does to a `steady` trail.
    Corrections {
        /// It carries the trail along.
        Carry = "carry",
        /// It gets drawn.
        Draw = "draw",
    }
}

impl Text for Mapping {
    fn text(&self) -> String {
        self.name().to_owned()
    }
}

impl Text for Facing {
    fn text(&self) -> String {
        format!("{self:?}")
    }
}
