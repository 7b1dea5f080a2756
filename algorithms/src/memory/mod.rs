//! Rings of points, and fetching them ahead of their turn.

mod prefetch;
mod ring;

pub(crate) use prefetch::{AHEAD, prefetch};
pub(crate) use ring::{around, ring_place};
