//! Settings: what each one accepts, the values that a game chooses, and those that all algorithms share.

mod builder;
mod chosen;
mod declare;
mod error;
mod keys;
mod setting;
mod shared;
mod time_curve;

pub use builder::Builder;
pub use chosen::Settings;
pub(crate) use declare::{Field, as_written, choice, settings};
pub use error::{Error, nearest_name};
pub use keys::{Keys, MAX_KEYS};
pub use setting::{Range, Setting, Value};
pub use shared::{
    Caps, ChangesApply, Corrections, CurvesBy, Facing, Joins, Mapping, MappingChoice, SharedSettings, Sides,
    Uvs,
};
pub use time_curve::TimeCurve;
