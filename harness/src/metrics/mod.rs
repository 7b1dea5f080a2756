//! What is measured. Metrics see only a tape and triangles; `docs/method.md` defines each.
//!
//! Inside this module lengths are in widths, and positions are settled (see the `tape` module).

mod face;
mod ideal;
mod ideal_trail;
mod live_scorer;
mod matching;
mod mesh_centreline;
mod metric;
mod overdraw;
mod pixels;
mod probe_history;
mod projection;
mod scorer;
mod screen;
mod shape;
mod statistics;
mod surface;

use glam::DVec2;

pub(crate) use ideal::Ideal;
pub use live_scorer::LiveFigures;
pub(crate) use live_scorer::LiveScorer;
pub use metric::{Metric, Metrics};
pub(crate) use overdraw::Overdraw;
pub(crate) use pixels::PixelScorer;
pub(crate) use scorer::Scorer;
pub(crate) use screen::Screen;

/// The size of the texture in which UV errors are counted.
const TEXELS: DVec2 = DVec2::new(256.0, 64.0);
