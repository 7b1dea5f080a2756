//! A trail's texture, by name or from a file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::Image;
use crate::support::Error;

/// A built-in texture, or a PNG.
#[derive(Clone, Debug, PartialEq)]
pub enum Texture {
    /// Squares, which show every slip.
    Checker,
    /// A bright core, the same all along.
    Glow,
    /// Tongues of fire.
    Flame,
    /// The file's absolute path, and its texels.
    File(PathBuf, Arc<Image>),
}

impl Texture {
    /// Those that need no file.
    pub const BUILT_IN: [Self; 3] = [Self::Checker, Self::Glow, Self::Flame];

    /// A built-in texture by its name, or else a PNG whose path starts at `folder`.
    pub fn open(name: &Path, folder: &Path) -> Result<Self, Error> {
        let text = name.to_string_lossy();
        let known = Self::BUILT_IN;
        if let Some(texture) = known.iter().find(|texture| texture.name().eq_ignore_ascii_case(text.trim())) {
            return Ok(texture.clone());
        }
        let path = folder.join(name);
        if name.extension().is_none() && !path.exists() {
            return Err(Error::unknown("texture", &text, known.iter().map(Self::name)));
        }
        let image = Arc::new(Image::read_png(&path).map_err(|error| error.in_file(path.display()))?);
        Ok(Self::File(std::path::absolute(&path).unwrap_or(path), image))
    }

    /// Its name, or that of its file.
    pub fn name(&self) -> &str {
        match self {
            Self::Checker => "checker",
            Self::Glow => "glow",
            Self::Flame => "flame",
            Self::File(path, _) => path.file_name().and_then(|name| name.to_str()).unwrap_or("file"),
        }
    }

    /// Its texels.
    pub fn image(&self) -> Arc<Image> {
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
