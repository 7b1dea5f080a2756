//! Everything that one picture shows, as plain data for the renderer.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice};
use trailbench_algorithms::{Curves, Mapping, Mesh, Settings};

use crate::model::{Blend, Lens, Look};

#[derive(Clone, Default)]
pub(crate) struct Scene {
    /// In pixels.
    pub size: [u32; 2],
    pub views: Vec<View>,
}

/// One panel.
#[derive(Clone)]
pub(crate) struct View {
    /// Left, top, width and height, in pixels.
    pub viewport: [f32; 4],
    pub lens: Lens,
    pub grid: Option<Grid>,
    pub trails: Vec<Trails>,
}

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// With none, the ground is plain.
    pub spacing: Option<f32>,
    /// The height of a floor; with none, the grid lies in the XY plane.
    pub floor: Option<f32>,
}

/// One contender's trail, or its fleet.
#[derive(Clone)]
pub(crate) struct Trails {
    pub geometry: Geometry,
    pub settings: Settings,
    /// The mapping that the contender is measured under.
    pub mapping: Mapping,
    pub look: Look,
    /// In seconds, for scrolling.
    pub time: f64,
    /// Linear red, green and blue.
    pub tint: [f32; 3],
    /// Colours from head to tail, which replace the textures and the colour curve.
    pub heat: Option<Vec<[f32; 4]>>,
}

impl Trails {
    /// Gives the trail one colour, and lets the others in its panel shine through it.
    pub(crate) fn share_panel(&mut self, colour: glam::Vec3) {
        self.tint = colour.into();
        self.look.chosen_blend = Some(Blend::Additive);
        self.look.brightness *= 0.15;
        let mut colours = self.look.colour_curve();
        colours.keys_mut().iter_mut().for_each(|key| key[..3].fill(255));
        self.look.chosen_colours = Some(colours);
    }
}

#[derive(Clone)]
pub(crate) enum Geometry {
    /// The measured triangles, with what two textures and the curves need.
    Styled(Arc<StyledMesh>),
    /// The measured triangles in the 20 bytes a vertex that the report counts.
    Basic(Arc<Mesh>),
    /// For the vertex shader to build the look's shape from.
    Curves(Arc<Curves>),
}

#[derive(Default)]
pub(crate) struct StyledMesh {
    pub vertices: Vec<StyledVertex>,
    pub indices: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StyledVertex {
    pub position: [f32; 3],
    pub v: f32,
    /// Under each of [`MAPPINGS`].
    pub u: [f32; 4],
}

/// The order in which shaders hold a point's `u` under each mapping.
pub(crate) const MAPPINGS: [Mapping; 4] = [Mapping::Stretch, Mapping::Age, Mapping::Tile, Mapping::World];

impl Geometry {
    /// The two buffers that are uploaded each frame: vertices and indices, or pieces and points.
    pub(super) fn buffers(&self) -> [&[u8]; 2] {
        match self {
            Self::Styled(mesh) => [cast_slice(&mesh.vertices), cast_slice(&mesh.indices)],
            Self::Basic(mesh) => [cast_slice(mesh.vertices()), cast_slice(mesh.indices())],
            Self::Curves(curves) if self.is_spline() => {
                [cast_slice(&curves.pieces), cast_slice(&curves.control_points)]
            }
            Self::Curves(curves) => [cast_slice(&curves.pieces), cast_slice(&curves.samples)],
        }
    }

    pub(crate) fn upload_bytes(&self) -> usize {
        self.buffers().iter().map(|bytes| bytes.len()).sum()
    }

    pub(crate) fn is_spline(&self) -> bool {
        matches!(self, Self::Curves(curves) if !curves.control_points.is_empty())
    }
}
