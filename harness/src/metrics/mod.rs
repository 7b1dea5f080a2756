//! What is measured. Metrics see only a tape and triangles; `docs/method.md` defines each.
//!
//! Inside this module lengths are in widths, and positions are settled (see the `tape` module).

mod course;
mod ends;
mod face;
mod facets;
mod faults;
mod fit;
mod frames;
mod ideal;
mod ideal_mesh;
mod ideal_trail;
mod live_scorer;
mod matching;
mod mesh_centreline;
mod metric;
mod outline_faults;
mod overdraw;
mod overlap;
mod path_error;
#[cfg(test)]
mod pixels;
mod probe_history;
mod projection;
mod scene;
mod scorer;
mod screen;
mod shape;
mod silhouette;
mod skew;
mod spine;
mod statistics;
mod stroke;
mod surface;
mod untextured;
mod visibility;

use glam::DVec2;

pub(crate) use course::CROSSING;
pub(crate) use fit::{Fit, MappingFit};
pub(crate) use ideal::Ideal;
pub(crate) use ideal_mesh::IdealMesh;
pub(crate) use ideal_trail::IdealTrail;
pub use live_scorer::LiveFigures;
pub(crate) use live_scorer::LiveScorer;
pub use metric::{Metric, Metrics};
pub(crate) use overdraw::Overdraw;
#[cfg(test)]
pub(crate) use pixels::PixelScorer;
pub(crate) use scene::Scene;
pub(crate) use scorer::{Scorer, Scores};
pub use screen::GameCamera;
pub(crate) use screen::Screen;
pub(crate) use visibility::{Sight, severity, to_two_digits};
pub use visibility::{Thresholds, WorstMoment};

/// The size of the texture in which UV errors are counted.
const TEXELS: DVec2 = DVec2::new(256.0, 64.0);
