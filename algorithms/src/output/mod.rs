//! The triangles that a game uploads, and the check that every mesh must pass.

mod check;
mod mesh;

pub use check::check_mesh;
pub(crate) use mesh::Part;
pub use mesh::{Mesh, MeshPart, MeshTrail, SplitMesh};
