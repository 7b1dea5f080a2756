//! The buffers that a game uploads: triangles, or the curves or records from which a vertex shader builds them.

mod check;
mod curves;
mod mesh;
mod stream;

pub use check::check_mesh;
pub use curves::{CurveControlPoint, CurvePiece, CurveSample, Curves};
pub(crate) use mesh::Part;
pub use mesh::{Mesh, MeshPart, MeshTrail, SplitMesh};
pub(crate) use stream::Source;
pub use stream::{Changes, Stream, StreamStyle, StreamWrite, Upload};
