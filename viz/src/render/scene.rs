//! Everything that one picture shows, as plain data for the renderer.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Vec3, Vec4};
use trailbench_algorithms::{BasicVertex, Keys, Mapping, Mesh, Settings};

use super::StreamFrame;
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
    /// In sRGB.
    pub background: Vec3,
    /// With none, the ground is plain.
    pub spacing: Option<f32>,
    /// The height of a floor; with none, the grid lies in the XY plane.
    pub floor: Option<f32>,
}

/// One contender's trail, or its fleet.
#[derive(Clone)]
pub(crate) struct Trails {
    pub geometry: Geometry,
    /// As they are at this frame.
    pub settings: Settings,
    /// For the two textures.
    pub mappings: [Mapping; 2],
    pub scrolled: [Option<f32>; 2],
    pub look: Look,
    /// From head to tail: sRGB, and alpha.
    pub colours: Keys<Vec4>,
    /// Linear colours along the length, which replace the textures and the colour curve.
    pub heat: Option<Vec<[f32; 4]>>,
}

impl Trails {
    /// Gives the trail one colour, and lets the others in its panel shine through it.
    pub(crate) fn share_panel(&mut self, colour: Vec3) {
        self.look.chosen_blend = Some(Blend::Additive);
        self.look.brightness *= 0.15;
        self.colours =
            Keys::new(self.colours.keys().iter().map(|key| colour.extend(key.w))).unwrap_or(self.colours);
    }
}

#[derive(Clone)]
pub(crate) enum Geometry {
    /// The measured triangles, with `u` under every mapping.
    Styled(Arc<StyledMesh>),
    /// The measured triangles in 20 bytes a vertex.
    Basic(Arc<Mesh<BasicVertex>>),
    /// What has changed of the texels that the GPU keeps.
    Streamed(Arc<StreamFrame>),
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
    pub q: f32,
}

/// The order in which shaders hold a point's `u` under each mapping.
pub(crate) const MAPPINGS: [Mapping; 4] = [Mapping::Stretch, Mapping::Age, Mapping::Tile, Mapping::World];

impl Geometry {
    /// The two buffers that are uploaded each frame: vertices and indices.
    pub(super) fn buffers(&self) -> [&[u8]; 2] {
        match self {
            Self::Styled(mesh) => [cast_slice(&mesh.vertices), cast_slice(&mesh.indices)],
            Self::Basic(mesh) => [cast_slice(mesh.vertices()), cast_slice(mesh.indices())],
            Self::Streamed(_) => [&[], &[]],
        }
    }

    pub(crate) fn upload_bytes(&self) -> usize {
        match self {
            Self::Streamed(frame) => size_of_val(&frame.writes[..]),
            _ => self.buffers().iter().map(|bytes| bytes.len()).sum(),
        }
    }
}
