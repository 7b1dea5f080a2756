//! Settings: what each one accepts, the values that a game chooses, and those that all algorithms share.

mod chosen;
mod error;
mod keys;
mod setting;
mod style;
mod time_curve;

pub use chosen::{Facing, Mapping, Settings};
pub use error::{Error, nearest_name};
pub use keys::Keys;
pub(crate) use keys::MAX_KEYS;
pub use setting::{Range, Setting, Value};
pub use time_curve::TimeCurve;
