//! How trails are dressed. One look serves every contender, and no figure depends on it.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use clap::ValueEnum;
use trailbench_algorithms::Mapping;

use super::{ColourCurve, Curve, Image, WidthCurve};
use crate::failure::Failure;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub(crate) enum CurvesBy {
    #[default]
    Age,
    Length,
}

impl CurvesBy {
    pub(crate) fn mapping(self) -> Mapping {
        if self == Self::Age { Mapping::Age } else { Mapping::Stretch }
    }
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

#[derive(Clone, Debug, Default)]
pub(crate) enum Texture {
    #[default]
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

/// One of the two textures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub texture: Texture,
    /// With none, the mapping that the contender is measured under.
    pub mapping: Option<Mapping>,
    /// Repeats a second, towards the tail.
    pub scroll: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub shape: Shape,
    pub first: Layer,
    pub second: Option<Layer>,
    pub combine: Combine,
    pub brightness: f32,
    pub width_curve: WidthCurve,
    pub curves_by: CurvesBy,
    /// With none of these two, what suits the shape and the texture.
    pub chosen_blend: Option<Blend>,
    pub chosen_colours: Option<ColourCurve>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            shape: Shape::default(),
            first: Layer::default(),
            second: None,
            combine: Combine::default(),
            brightness: 1.0,
            width_curve: Curve::new([1.0; 3]),
            curves_by: CurvesBy::default(),
            chosen_blend: None,
            chosen_colours: None,
        }
    }
}

impl Look {
    pub(crate) const BRIGHTNESS: std::ops::RangeInclusive<f32> = 0.02..=20.0;
    pub(crate) const SCROLL: std::ops::RangeInclusive<f32> = -10.0..=10.0;

    pub(crate) fn blend(&self) -> Blend {
        let shines = matches!(self.first.texture, Texture::Glow | Texture::Flame);
        match self.chosen_blend {
            _ if self.shape == Shape::Cylinders => Blend::Additive,
            Some(blend) => blend,
            None if shines => Blend::Additive,
            None => Blend::Alpha,
        }
    }

    pub(crate) fn colour_curve(&self) -> ColourCurve {
        const ENGINE: [[u8; 4]; 4] =
            [[190, 225, 255, 255], [90, 160, 255, 170], [50, 100, 255, 60], [40, 60, 255, 0]];
        const WHITE: [u8; 4] = [255; 4];
        self.chosen_colours.clone().unwrap_or_else(|| match (self.shape, &self.first.texture) {
            (Shape::Cylinders, _) | (_, Texture::Glow) => Curve::new(ENGINE),
            (_, Texture::Flame) => Curve::new([WHITE, [255, 200, 170, 170], [255, 120, 90, 0]]),
            // No fade, which would hide what the tail does.
            _ => Curve::new([WHITE; 3]),
        })
    }
}
