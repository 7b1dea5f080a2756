//! What the shaders are told for one draw.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use trailbench_algorithms::{Facing, Mapping};

use super::scene::{Geometry, Grid, MAPPINGS, Trails, View};
use crate::model::{Blend, Combine, Layer, MOST_KEYS, Shape};

/// The most colours along a trail, which a heat map uses.
pub(crate) const MOST_COLOURS: usize = 64;

/// What a ray gathers in one width of cylinder, before the colour.
pub(super) const LIGHT_PER_WIDTH: f32 = 0.7;

/// Mirrors `Uniforms` in `shaders/common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    eye: Vec3,
    per_width: f32,
    right: Vec3,
    tan_x: f32,
    up: Vec3,
    tan_y: f32,
    forward: Vec3,
    brightness: f32,
    viewport: [f32; 4],
    /// The plane's height, the spacing, 1 if it is the XY plane, and 1 if it has lines.
    grid: [f32; 4],
    /// Each picks one of a point's four `u`, by a dot product.
    layer_mappings: [[f32; 4]; 2],
    curve_mapping: [f32; 4],
    scroll: [f32; 2],
    repeats: [u32; 2],
    lifetime: f32,
    per_tile: f32,

    faces_camera: u32,
    /// None, one, two multiplied or two added.
    textures: u32,
    additive: u32,
    width_keys: u32,
    colour_keys: u32,
    padding: u32,
    colour_mapping: [f32; 4],
    widths: [f32; MOST_KEYS],
    colours: [[f32; 4]; MOST_COLOURS],
}

impl Uniforms {
    fn of_view(view: &View) -> Self {
        let lens = view.lens;
        Self {
            eye: lens.eye,
            right: lens.right,
            tan_x: lens.tan_half.x,
            up: lens.up,
            tan_y: lens.tan_half.y,
            forward: lens.forward,
            viewport: view.viewport,
            ..Self::zeroed()
        }
    }

    pub(super) fn of_grid(view: &View, grid: Grid) -> Self {
        let [in_xy, lines] = [grid.floor.is_none(), grid.spacing.is_some()].map(f32::from);
        Self {
            grid: [grid.floor.unwrap_or(0.0), grid.spacing.unwrap_or(1.0), in_xy, lines],
            ..Self::of_view(view)
        }
    }

    pub(super) fn of_trails(view: &View, trails: &Trails) -> Self {
        let Trails { look, settings, geometry, heat, .. } = trails;
        // A basic vertex has only the contender's own `u`, which serves for everything.
        let is_basic = matches!(geometry, Geometry::Basic(_));
        let mapping_of = |layer: &Layer| layer.mapping.filter(|_| !is_basic).unwrap_or(trails.mapping);
        let curve_mapping =
            if is_basic && tiles(trails.mapping) { [0.0; 4] } else { selector(look.curves_by.mapping()) };
        let layers = [&look.first, look.second.as_ref().unwrap_or(&look.first)];

        let [red, green, blue] = trails.tint;
        let tinted = |[r, g, b, a]: [f32; 4]| [r * red, g * green, b * blue, a];
        let colours = heat.clone().unwrap_or_else(|| look.colour_curve().linear_keys().map(tinted).collect());
        let widths = look.width_curve.keys();
        let exposure = match (look.shape, look.blend()) {
            (Shape::Cylinders, _) => LIGHT_PER_WIDTH,
            // Three planes lie over each other wherever one of them would.
            (Shape::Star, Blend::Additive) => 0.5,
            _ => 1.0,
        };
        Self {
            per_width: settings.width().recip() as f32,
            brightness: if heat.is_some() { 1.0 } else { look.brightness * exposure },
            layer_mappings: layers.map(|layer| selector(mapping_of(layer))),
            curve_mapping,
            scroll: layers.map(|layer| (f64::from(layer.scroll) * trails.time).rem_euclid(1.0) as f32),
            repeats: layers.map(|layer| u32::from(layer.scroll != 0.0 || tiles(mapping_of(layer)))),
            lifetime: settings.lifetime() as f32,
            per_tile: settings.tile_length().recip() as f32,

            faces_camera: (settings.facing() == Facing::Camera).into(),
            textures: match (heat, &look.second, look.combine) {
                (Some(_), ..) => 0,
                (_, None, _) => 1,
                (.., Combine::Multiply) => 2,
                (.., Combine::Add) => 3,
            },
            additive: (heat.is_none() && look.blend() == Blend::Additive).into(),
            width_keys: widths.len() as u32,
            colour_keys: colours.len() as u32,
            colour_mapping: if heat.is_some() { selector(Mapping::Stretch) } else { curve_mapping },
            widths: padded(widths),
            colours: padded(&colours),
            ..Self::of_view(view)
        }
    }
}

fn tiles(mapping: Mapping) -> bool {
    matches!(mapping, Mapping::Tile | Mapping::World)
}

fn selector(mapping: Mapping) -> [f32; 4] {
    MAPPINGS.map(|other| f32::from(other == mapping))
}

fn padded<T: Pod, const N: usize>(values: &[T]) -> [T; N] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or(T::zeroed()))
}
