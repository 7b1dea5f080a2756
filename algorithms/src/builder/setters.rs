//! A typed method for each setting.

use glam::Vec3;

use super::*;
use crate::methods::{Classic, Hermite, History, Homeworld, Resampled, Ronimo, Steady};
use crate::settings::{Facing, Mapping};

impl Text for f32 {
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Text for Vec3 {
    fn text(&self) -> String {
        list(&self.to_array(), f32::text)
    }
}

fn list<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(",")
}

fn hex(colour: &u32) -> String {
    format!("{colour:08x}")
}

/// Each line is a method's doc, name and kind of value. `$prefix` and the name make the setting's key.
macro_rules! setters {
    ($prefix:literal; $($(#[$about:meta])* $name:ident: $kind:tt,)*) => {
        $(setters!(@one $(#[$about])* $name, concat!($prefix, stringify!($name)), $kind);)*
    };
    (@one $(#[$about:meta])* $name:ident, $key:expr, vector) => {
        $(#[$about])*
        pub fn $name(self, vector: impl Into<Vec3>) -> Self {
            self.set($key, &vector.into().text())
        }
    };
    (@one $(#[$about:meta])* $name:ident, $key:expr, u32) => {
        $(#[$about])*
        pub fn $name(self, value: u32) -> Self {
            self.set($key, &value.to_string())
        }
    };
    (@one $(#[$about:meta])* $name:ident, $key:expr, $kind:ty) => {
        $(#[$about])*
        pub fn $name(self, value: $kind) -> Self {
            self.set($key, &value.text())
        }
    };
}

macro_rules! builders {
    ($($algorithm:ty),*) => {$(
        impl $algorithm {
            /// Its settings, all at their defaults.
            pub fn builder() -> Builder<Self> {
                Builder::default()
            }
        }
    )*};
}

builders!(Classic, Hermite, History, Homeworld, Resampled, Ronimo, Steady);

impl<A: TrailAlgorithm> Builder<A> {
    setters! { "";
        /// How long a point of the trail lasts, in seconds, up to an hour.
        lifetime: f32,
        /// The most quads along the trail.
        segments: u32,
        /// The ribbon's width.
        width: f32,
        /// How the texture runs along the trail.
        mapping: Mapping,
        /// The length of one repeat under the `Tile` and `World` mappings.
        tile_length: f32,
        /// The ribbon's shape.
        facing: Facing,
        /// What a ribbon in a plane or on the ground faces.
        plane_normal: vector,
        /// The emitter's own axis that the width lies along, under `Facing::Emitter`.
        emitter_axis: vector,
        /// Where a blade starts, in the emitter's own axes.
        blade_base: vector,
        /// Where a blade ends, likewise.
        blade_tip: vector,
        /// Whether each quad has a back.
        sides: Sides,
        /// What the width and colour curves run over.
        curves_by: CurvesBy,
        /// How fast the texture moves towards the tail, in repeats a second.
        scroll: f32,
        /// The mapping of the second set of UVs.
        second_mapping: Mapping,
        /// The scrolling of the second set of UVs.
        second_scroll: f32,
        /// How UVs run across a quad.
        uvs: Uvs,
        /// The outside of a turn.
        joins: Joins,
        /// The ends of each piece.
        caps: Caps,
        /// What a change of an emitter's tint or width scale applies to.
        changes_apply: ChangesApply,
    }

    /// Up to eight multiples of the width, evenly spaced from head to tail.
    pub fn width_curve(self, keys: &[f32]) -> Self {
        self.set(Settings::WIDTH_CURVE.key, &list(keys, f32::text))
    }

    /// The whole trail's colour.
    pub fn colour(self, rgba: u32) -> Self {
        self.set(Settings::COLOUR.key, &hex(&rgba))
    }

    /// Up to eight colours from head to tail, which multiply `colour`.
    pub fn colour_curve(self, keys: &[u32]) -> Self {
        self.set(Settings::COLOUR_CURVE.key, &list(keys, hex))
    }
}

impl Builder<Classic> {
    setters! { "classic.";
        /// How far the emitter moves before a point is laid.
        min_distance: f32,
        /// What an expired point does.
        tail: Tail,
    }
}

impl Builder<Hermite> {
    setters! { "hermite.";
        /// How many points hold the spline, the head included.
        control_points: u32,
        /// How they move.
        points: ControlPoints,
    }
}

impl Builder<Homeworld> {
    setters! { "homeworld.";
        /// What the interval between shifts counts.
        clock: Clock,
        /// The time between shifts, in frames at 60 fps.
        interval: u32,
        /// The most that each shift moves a point by chance, along each axis.
        waviness: f32,
        /// It decides the waviness.
        seed: u32,
        /// How slots move towards the tail.
        storage: Storage,
    }
}

impl Builder<Steady> {
    setters! { "steady.";
        /// How far inside a right angle the trail passes, in widths.
        smoothing: f32,
        /// The age in seconds after which a cut moves no more.
        smoothing_duration: f32,
        /// Steps of less than so many widths are damped.
        tremor: f32,
        /// What a jump that the velocity does not explain does.
        corrections: Corrections,
        /// How much of its opacity the trail has lost at its tail.
        fade: f32,
    }
}

macro_rules! particle_setters {
    () => {
        setters! { "ronimo.";
            /// The minimum distance between particles.
            min_distance: f32,
            /// How fast a particle moves to the middle of its neighbours, per second.
            smoothing_strength: f32,
            /// The age in seconds up to which a particle is smoothed.
            smoothing_duration: f32,
            /// The most particles laid in a second.
            max_rate: f32,
            /// What an expired particle does.
            tail: Tail,
            /// It fills in the physics that is not set.
            preset: Preset,
            /// The length at which the trail is cut off.
            max_length: f32,
            /// The acceleration of laid particles.
            gravity: vector,
            /// The velocity at which particles are shot.
            launch: vector,
            /// The fraction of the emitter's velocity that a particle starts with.
            inherit: f32,
            /// The velocity of the air.
            wind: vector,
            /// How fast a particle loses its speed through the air, per second.
            drag: f32,
            /// How far particles are thrown to either side over a lifetime.
            waviness: f32,
            /// How often a second that swings to and fro.
            wave_frequency: f32,
        }
    };
}

impl Builder<Ronimo> {
    particle_setters!();
}

impl Builder<Resampled> {
    particle_setters!();
    setters! { "resampled.";
        /// Where the cuts lie.
        anchor: Anchor,
        /// The distance between cuts under the `Head` and `World` anchors.
        spacing: f32,
    }
}
