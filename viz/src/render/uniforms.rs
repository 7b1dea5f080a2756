//! What the shaders are told for one draw.

use bytemuck::{Pod, Zeroable};
use egui::ecolor::linear_from_gamma;
use glam::{Vec3, Vec4};
use trailbench_algorithms::{Mapping, Settings, Value};

use super::scene::{Geometry, Grid, MAPPINGS, Trails, View};
use crate::model::{Blend, Combine, Shape};

/// How many colours along a trail the shaders get.
pub(crate) const COLOURS: usize = 64;

/// What a ray gathers in one width of cylinder, before the colour.
pub(super) const LIGHT_PER_WIDTH: f32 = 0.7;

/// Mirrors `Uniforms` in `shaders/common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    eye: Vec3,
    inv_width: f32,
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
    scroll: [f32; 2],
    repeats: [u32; 2],
    /// None, one, two multiplied or two added.
    textures: u32,
    additive: u32,
    smooth_edges: f32,
    padding: u32,
    colour_mapping: [f32; 4],
    colours: [[f32; 4]; COLOURS],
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
            colours: padded(&[premultiplied_light(grid.background.extend(1.0))]),
            ..Self::of_view(view)
        }
    }

    pub(super) fn of_trails(view: &View, trails: &Trails, smooth_edges: bool) -> Self {
        let Trails { look, settings, geometry, heat, mappings, scrolled, .. } = trails;
        // A basic vertex has only the first set's `u`, already scrolled, which serves for everything.
        let is_basic = matches!(geometry, Geometry::Basic(_));
        let repeats = [0, 1]
            .map(|set| if is_basic { 0 } else { set })
            .map(|set| scrolled[set].is_some() || tiles(mappings[set]));
        let curve_mapping = if is_basic && repeats[0] { [0.0; 4] } else { selector(settings.curves_by()) };
        // The view's own fade runs over age, whatever the curves run over.
        let fades_by_age = !is_basic && settings.value(&Settings::COLOUR_CURVE) == Value::Auto;
        let colour_mapping = if fades_by_age { selector(Mapping::Age) } else { curve_mapping };
        let colour_at =
            |index: usize| premultiplied_light(trails.colours.at(index as f32 / (COLOURS - 1) as f32));
        let exposure = match (look.shape, look.blend()) {
            (Shape::Cylinders, _) => LIGHT_PER_WIDTH,
            // Three planes lie over each other wherever one of them would.
            (Shape::Star, Blend::Additive) => 0.5,
            _ => 1.0,
        };
        Self {
            inv_width: settings.width().recip() as f32,
            brightness: if heat.is_some() { 1.0 } else { look.brightness * exposure },
            layer_mappings: mappings.map(selector),
            scroll: scrolled.map(|scrolled| scrolled.filter(|_| !is_basic).unwrap_or_default()),
            repeats: repeats.map(u32::from),
            textures: match (heat, &look.second, look.combine) {
                (Some(_), ..) => 0,
                (_, None, _) => 1,
                (.., Combine::Multiply) => 2,
                (.., Combine::Add) => 3,
            },
            additive: (heat.is_none() && look.blend() == Blend::Additive).into(),
            smooth_edges: smooth_edges.into(),
            colour_mapping: if heat.is_some() { selector(Mapping::Stretch) } else { colour_mapping },
            colours: heat.as_deref().map_or_else(|| std::array::from_fn(colour_at), padded),
            ..Self::of_view(view)
        }
    }
}

fn premultiplied_light(colour: Vec4) -> [f32; 4] {
    (colour.truncate().map(linear_from_gamma).extend(1.0) * colour.w).into()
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
