//! How trails are dressed. One look serves every contender, and no figure depends on it.
//! Mappings, scrolling and curves are settings, since they shape the mesh.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use clap::ValueEnum;
use glam::Vec4;
use trailbench_algorithms::{Keys, Settings, Value};
use trailbench_harness::internal::Failure;

use super::Image;

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub(crate) enum Shape {
    /// The triangles that the report measures, built on the CPU
    #[default]
    Mesh,
    /// The same ribbon, built in the vertex shader
    Planes,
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
pub(crate) enum Texture {
    Checker,
    Glow,
    Flame,
    File(String, Arc<Image>),
}

impl Texture {
    pub(crate) const BUILT_IN: [Self; 3] = [Self::Checker, Self::Glow, Self::Flame];

    /// A built-in texture by its name, or else a PNG.
    pub(crate) fn open(name: &Path) -> Result<Self, Failure> {
        let text = name.to_string_lossy();
        if let Some(texture) =
            Self::BUILT_IN.into_iter().find(|texture| texture.name().eq_ignore_ascii_case(&text))
        {
            return Ok(texture);
        }
        if name.extension().is_none() && !name.exists() {
            return Err(trailbench_algorithms::Error::unknown(
                "texture",
                &text,
                Self::BUILT_IN.iter().map(Self::name),
            )
            .into());
        }
        let file_name = name.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::File(file_name, Arc::new(Image::read_png(name)?)))
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Checker => "checker",
            Self::Glow => "glow",
            Self::Flame => "flame",
            Self::File(name, _) => name,
        }
    }

    pub(crate) fn image(&self) -> Arc<Image> {
        static IMAGES: LazyLock<[Arc<Image>; 3]> =
            LazyLock::new(|| [Image::checker(), Image::glow(), Image::flame()].map(Arc::new));
        Arc::clone(match self {
            Self::Checker => &IMAGES[0],
            Self::Glow => &IMAGES[1],
            Self::Flame => &IMAGES[2],
            Self::File(_, image) => image,
        })
    }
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

    /// The settings' colours; where `colour_curve` is auto, times a fade that suits the look.
    pub(crate) fn colours(&self, settings: &Settings) -> Keys<Vec4> {
        let colours = settings.colours();
        let fade: &[u32] = match (self.shape, &self.first) {
            _ if settings.value(&Settings::COLOUR_CURVE) != Value::Auto => &[],
            (Shape::Cylinders, _) | (_, Texture::Glow) => &[0xbee1ffff, 0x5aa0ffaa, 0x3264ff3c, 0x283cff00],
            (_, Texture::Flame) => &[0xffffffff, 0xffc8aaaa, 0xff785a00],
            // No fade, which would hide what the tail does.
            _ => &[],
        };
        let tinted = |key: &u32| Vec4::from(key.to_be_bytes().map(f32::from)) / 255.0 * colours.at(0.0);
        Keys::new(fade.iter().map(tinted)).unwrap_or(colours)
    }
}
