//! One declaration for each setting. Its field, its builder's method and its text all follow from that.

use glam::{Vec3, Vec4};

use super::{Keys, Range, Value};

/// The type of a setting's field.
pub(crate) trait Field: Sized {
    /// What it accepts, unless its declaration says otherwise.
    const RANGE: Range;

    fn value(&self) -> Value;

    /// `None` for a value of another type.
    fn read(value: &Value) -> Option<Self>;
}

pub(crate) type Widths = Keys<f32>;
pub(crate) type Colour = Vec4;
pub(crate) type Colours = Keys<Vec4>;

macro_rules! fields {
    ($($type:ty: $variant:ident, $range:expr;)*) => {$(
        impl Field for $type {
            const RANGE: Range = $range;

            fn value(&self) -> Value {
                Value::$variant(*self)
            }

            fn read(value: &Value) -> Option<Self> {
                if let Value::$variant(own) = value { Some(*own) } else { None }
            }
        }
    )*};
}

fields! {
    f64: Number, Range::LENGTH;
    u32: Whole, Range::Whole(0, u32::MAX);
    Widths: Keys, Range::Keys(0.0, 3.0);
    Colour: Colour, Range::Colour;
    Colours: Colours, Range::Colours;
}

impl Field for Vec3 {
    const RANGE: Range = Range::Vector(-1e9, 1e9);

    fn value(&self) -> Value {
        Value::Vector(self.to_array().map(as_written))
    }

    fn read(value: &Value) -> Option<Self> {
        if let Value::Vector(parts) = value { Some(parts.map(|part| part as f32).into()) } else { None }
    }
}

/// `None` is `auto`.
impl<T: Field> Field for Option<T> {
    const RANGE: Range = T::RANGE;

    fn value(&self) -> Value {
        self.as_ref().map_or(Value::Auto, T::value)
    }

    fn read(value: &Value) -> Option<Self> {
        Some(T::read(value))
    }
}

/// The decimal that an `f32` stands for. Merely widened, a lifetime of 0.6 s would last over 36 frames.
pub(crate) fn as_written(number: f32) -> f64 {
    let wide = f64::from(number);
    let scale = 10_f64.powi(5 - wide.abs().log10().floor().clamp(-17.0, 5.0) as i32);
    Some((wide * scale).round() / scale).filter(|short| *short as f32 == number).unwrap_or(wide)
}

/// Declares an enum that a setting chooses from. As text, a variant is its name in lower case.
macro_rules! choice {
    ($(#[$about:meta])* $name:ident { $($(#[$meaning:meta])* $variant:ident,)* }) => { pastey::paste! {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$meaning])* $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in `--set` and in files.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!([<$variant:lower>]),)* }
            }

            /// The variant of this name.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|own| own.name().eq_ignore_ascii_case(name))
            }
        }

        impl $crate::settings::Field for $name {
            const RANGE: $crate::settings::Range = $crate::settings::Range::Choice(&[$(Self::$variant.name()),*]);

            fn value(&self) -> $crate::settings::Value {
                $crate::settings::Value::Choice(self.name())
            }

            fn read(value: &$crate::settings::Value) -> Option<Self> {
                if let $crate::settings::Value::Choice(name) = value { Self::from_name(name) } else { None }
            }
        }
    }};
}

/// Declares a struct of settings. Each is `name: Type = default, range, "unit";`, where the last two are optional.
///
/// Each also gets a [`Setting`](super::Setting) as a constant of the type after `in`, with the prefix in its key and
/// the comment as its `about`, and a method in each `impl` of the builder.
macro_rules! settings {
    ($(#[$about:meta])* $visible:vis $name:ident in $owner:ty, $prefix:literal, $([$($builder:tt)*]),+ => $fields:tt) => {
        settings!(@struct $(#[$about])* $visible $name, $owner, $prefix, $fields);
        $($($builder)* { settings!(@methods $owner, $fields); })+
    };
    (@struct $(#[$about:meta])* $visible:vis $name:ident, $owner:ty, $prefix:literal, {$(
        $(#[doc = $line:literal])+
        $field:ident: $type:ty = $default:expr $(, $range:expr $(, $unit:literal)?)?;
    )*}) => { pastey::paste! {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        $visible struct $name {
            $($(#[doc = $line])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $owner {$(
            $(#[doc = $line])+
            pub const [<$field:upper>]: $crate::settings::Setting = $crate::settings::Setting::of_field::<$type>(
                concat!($prefix, stringify!($field)),
                || $crate::settings::Field::value(&$name::default().$field),
                concat!($($line),+).trim_ascii(),
            )$(.with_range($range)$(.with_unit($unit))?)?;
        )*}

        impl $name {
            pub(crate) const ALL: &[$crate::settings::Setting] = &[$($owner::[<$field:upper>]),*];

            /// The chosen values over the defaults.
            pub(crate) fn of(settings: &$crate::settings::Settings) -> Self {
                Self { $($field: settings.read(&$owner::[<$field:upper>]).unwrap_or($default),)* }
            }
        }
    }};
    (@methods $owner:ty, {$(
        $(#[$about:meta])+ $field:ident: $type:ident $(<$inner:ident>)? = $($rest:expr),+;
    )*}) => { pastey::paste! {
        $(settings!(@method $(#[$about])+ $field, <$owner>::[<$field:upper>], $($inner)? $type);)*
    }};
    // A method takes what a game has at hand, and never an `Option`.
    (@method $(#[$about:meta])+ $field:ident, $setting:expr, $type:ident $(Option)?) => {
        settings!(@takes $(#[$about])+ $field, $setting, $type);
    };
    (@takes $(#[$about:meta])+ $field:ident, $setting:expr, f64) => {
        settings!(@fn $(#[$about])+ $field, $setting, |value: f32| Some($crate::settings::as_written(value)));
    };
    (@takes $(#[$about:meta])+ $field:ident, $setting:expr, Vec3) => {
        settings!(@fn $(#[$about])+ $field, $setting, |value: impl Into<Vec3>| Some::<Vec3>(value.into()));
    };
    (@takes $(#[$about:meta])+ $field:ident, $setting:expr, Widths) => {
        settings!(@fn $(#[$about])+ $field, $setting, |keys: &[f32]| Keys::new(keys.iter().copied()));
    };
    (@takes $(#[$about:meta])+ $field:ident, $setting:expr, Colour) => {
        settings!(@fn $(#[$about])+ $field, $setting, |rgba: u32| Some(colour_of(rgba)));
    };
    (@takes $(#[$about:meta])+ $field:ident, $setting:expr, Colours) => {
        settings!(@fn $(#[$about])+ $field, $setting, |keys: &[u32]| Keys::new(keys.iter().copied().map(colour_of)));
    };
    (@takes $(#[$about:meta])+ $field:ident, $setting:expr, MappingChoice) => {
        settings!(@takes $(#[$about])+ $field, $setting, Mapping);
    };
    (@takes $(#[$about:meta])+ $field:ident, $setting:expr, $type:ident) => {
        settings!(@fn $(#[$about])+ $field, $setting, |value: $type| Some(value));
    };
    (@fn $(#[$about:meta])+ $field:ident, $setting:expr, |$given:ident: $type:ty| $value:expr) => {
        $(#[$about])+
        pub fn $field(self, $given: $type) -> Self {
            self.with(&$setting, $value)
        }
    };
}

pub(crate) use {choice, settings};
