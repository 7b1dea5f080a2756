//! How trails are dressed. One look serves every contender. It starts as the study's view has it.
//! Mappings, scrolling and curves are settings, since they shape the mesh.

use clap::ValueEnum;
use glam::Vec4;
use trailbench_algorithms::{Keys, Settings, Value};
use trailbench_harness::View;

use super::Texture;

/// From head to tail. A cylinder has no texture, so its colour is all that it has.
const CYLINDER_COLOURS: [u32; 4] = [0xbee1ffff, 0x5aa0ffaa, 0x3264ff3c, 0x283cff00];

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub(crate) enum Shape {
    /// The triangles that the report measures, built on the CPU
    #[default]
    Mesh,
    /// The same ribbon, built by shaders from points that stay on the GPU
    #[value(alias = "planes")]
    Streamed,
    /// Three planes in a star, built in the vertex shader
    Star,
    /// Ray-traced cylinders that glow by the ray's length inside
    Cylinders,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Blend {
    Alpha,
    Additive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub(crate) enum Combine {
    #[default]
    Multiply,
    Add,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Overlay {
    /// The measured triangles' edges
    Wireframe,
    /// The particles or control points that the algorithm stores
    Points,
    /// Where the emitter really went
    Path,
    /// Flicker, as a heat map on the ribbon
    Flicker,
}

#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub shape: Shape,
    pub first: Texture,
    pub second: Option<Texture>,
    pub combine: Combine,
    pub brightness: f32,
    /// With none, what suits the texture.
    pub chosen_blend: Option<Blend>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            shape: Shape::Mesh,
            first: Texture::Checker,
            second: None,
            combine: Combine::Multiply,
            brightness: 1.0,
            chosen_blend: None,
        }
    }
}

impl Look {
    pub(crate) const BRIGHTNESS: std::ops::RangeInclusive<f32> = 0.02..=20.0;

    pub(crate) fn blend(&self) -> Blend {
        let shines = matches!(self.first, Texture::Glow | Texture::Flame);
        match self.chosen_blend {
            _ if self.shape == Shape::Cylinders => Blend::Additive,
            Some(blend) => blend,
            None if shines => Blend::Additive,
            None => Blend::Alpha,
        }
    }

    /// Takes the view's texture and blend.
    pub(crate) fn follow(&mut self, view: &View) {
        self.first = view.texture();
        self.chosen_blend = Some(if view.is_additive() { Blend::Additive } else { Blend::Alpha });
    }

    /// The view, with this look's texture and blend.
    pub(crate) fn applied_to(&self, view: &View) -> View {
        let mut view = view.clone();
        if self.first.name() != view.texture().name() {
            view.set_texture(self.first.clone());
        }
        let is_additive = self.blend() == Blend::Additive && self.shape != Shape::Cylinders;
        if is_additive != view.is_additive() {
            view.set_additive(is_additive);
        }
        view
    }

    /// The trail's colours from head to tail, as the view has them.
    pub(crate) fn colours(&self, settings: &Settings, view: &View) -> Keys<Vec4> {
        let colours = self.applied_to(view).colours(settings);
        let is_plain_cylinder =
            self.shape == Shape::Cylinders && settings.value(&Settings::COLOUR_CURVE) == Value::Auto;
        let tinted =
            |key: &u32| Vec4::from(key.to_be_bytes().map(f32::from)) / 255.0 * settings.colours().at(0.0);
        Keys::new(CYLINDER_COLOURS.iter().filter(|_| is_plain_cylinder).map(tinted)).unwrap_or(colours)
    }
}
