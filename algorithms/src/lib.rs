//! Trail algorithms for games, behind one trait.
//!
//! A [`TrailAlgorithm`] turns an emitter's motion into a [`Centreline`]. A [`Fleet`] holds the
//! state of many trails side by side, and one shared builder turns their centrelines into the
//! triangles of a [`Mesh`] that the caller owns. Nothing is allocated after the first frame.
//!
//! ```
//! use trailbench_algorithms::{Emitter, Mesh, Registry, Settings, glam::Vec3};
//!
//! let registry = Registry::builtin();
//! let mut settings = Settings::default();
//! settings.set(registry.setting("width")?, "0.5")?;
//! let mut fleet = registry.algorithm("ronimo")?.fleet(&settings, 1);
//! let mut mesh: Mesh = Mesh::default();
//!
//! let (velocity, dt) = (Vec3::new(10.0, 0.0, 0.0), 1.0 / 60.0);
//! for frame in 0..120 {
//!     fleet.update(dt, &[Emitter::new(velocity * dt * frame as f32, velocity)]);
//!     fleet.build_mesh(Vec3::new(0.0, 0.0, 50.0), &mut mesh);
//! }
//! assert!(!mesh.indices().is_empty());
//! # Ok::<(), trailbench_algorithms::Error>(())
//! ```

mod algorithm;
mod centreline;
mod chain;
mod classic;
mod cubic;
mod curves;
mod emitter;
mod error;
mod fleet;
mod flight;
mod hermite;
mod homeworld;
mod keys;
mod mesh;
mod path;
mod poses;
mod registry;
mod resampled;
mod ribbon;
mod ronimo;
mod setting;
mod settings;
mod steady;
mod style;
mod time_curve;
mod trails;

pub use algorithm::{Description, Knob, TrailAlgorithm, Variant};
pub use centreline::{Centreline, Sample};
pub use curves::{CurveControlPoint, CurvePiece, CurveSample, Curves};
pub use emitter::{Emitter, Step};
pub use error::{Error, nearest_name};
pub use fleet::Fleet;
pub use glam;
pub use keys::{Keys, MOST_KEYS};
pub use mesh::{BasicVertex, ColouredVertex, Corner, Mesh, MeshPart, SplitMesh, Vertex};
pub use registry::{Algorithm, Registry};
pub use setting::{Range, Setting, Value};
pub use settings::{Facing, Mapping, Settings};
pub use time_curve::TimeCurve;
