//! The buffers that a game uploads: triangles, or curves from which a vertex shader builds them.

mod check;
mod curves;
mod mesh;

pub use check::check_mesh;
pub use curves::{CurveControlPoint, CurvePiece, CurveSample, Curves};
pub use mesh::{Mesh, MeshPart, SplitMesh};
