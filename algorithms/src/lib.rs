#![doc = include_str!("../README.md")]

mod algorithm;
mod builder;
mod centreline;
mod emitter;
mod fleet;
mod methods;
mod output;
mod pool;
mod registry;
mod ribbon;
mod ring;
mod settings;

pub use algorithm::{Description, Knob, TrailAlgorithm, Variant};
pub use builder::{
    Anchor, Builder, Caps, ChangesApply, Clock, ControlPoints, Corrections, CurvesBy, Joins, Preset, Sides,
    Storage, Tail, Uvs,
};
pub use centreline::{Centreline, Cubic, DrawnPath, Sample};
pub use emitter::{Emitter, Step, Waypoint};
pub use fleet::Fleet;
pub use glam;
pub use methods::{Classic, Hermite, History, Homeworld, Resampled, Ronimo, Steady};
#[doc(hidden)]
pub use output::check_mesh;
pub use output::{
    Changes, CurveControlPoint, CurvePiece, CurveSample, Curves, Mesh, MeshPart, MeshTrail, SplitMesh,
    Stream, StreamStyle, StreamWrite, Upload,
};
pub use pool::{Pool, TrailHandle};
pub use registry::{Algorithm, Registry};
pub use ribbon::{BasicVertex, ColouredVertex, Corner, Positioned, Vertex};
pub use settings::{Error, Facing, Keys, Mapping, Range, Setting, Settings, TimeCurve, Value, nearest_name};

/// The most keys that a curve along a trail can have.
pub const MOST_KEYS: usize = settings::MAX_KEYS;
