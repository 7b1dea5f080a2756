#![doc = include_str!("../README.md")]

mod algorithm;
mod centreline;
mod emitter;
mod fleet;
mod gpu;
mod memory;
mod methods;
mod output;
mod pool;
mod registry;
mod ribbon;
mod settings;

pub use algorithm::{Description, Knob, TrailAlgorithm, Variant};
pub use centreline::{Centreline, Changes, Cubic, DrawnPath, Knot, Sample, Upload};
pub use emitter::{Emitter, Step, Waypoint};
pub use fleet::Fleet;
pub use glam;
pub use gpu::{Stream, StreamWrite};
pub use methods::{
    Advance, Anchor, Classic, Clock, ControlPoints, Hermite, History, Homeworld, Overflow, Preset, Resampled,
    Ronimo, Spline, Steady, Storage, Tail, Tangents,
};
#[doc(hidden)]
pub use output::check_mesh;
pub use output::{Mesh, MeshPart, MeshTrail, SplitMesh};
pub use pool::{Pool, TrailHandle};
pub use registry::{Algorithm, Registry};
pub use ribbon::{BasicVertex, ColouredVertex, Corner, Positioned, Vertex};
pub use settings::{
    Builder, Caps, ChangesApply, Corrections, CurvesBy, Error, Facing, Joins, Keys, MAX_KEYS, Mapping,
    MappingChoice, Range, Setting, Settings, SharedSettings, Sides, TimeCurve, Uvs, Value, nearest_name,
};
