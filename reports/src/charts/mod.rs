//! The charts, as SVG.

mod axis;
mod draw;
mod intervals;
mod look;
mod pareto;
mod setups;

pub(crate) use draw::{Chart, signature};
pub use intervals::{Series, interval_chart};
pub(crate) use pareto::pareto_chart;
pub(crate) use setups::{Charts, Entry};
