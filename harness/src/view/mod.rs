//! How a trail is seen. One view serves the figures, the report's pictures and the viewer.

mod eye;
mod image;
mod texture;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use colorvideovdp::DisplayModel;
use glam::{UVec2, Vec3, Vec4};
use trailbench_algorithms::{Keys, Range, Setting, Settings, Value};

use crate::support::Error;
use crate::support::error::quoted;
pub(crate) use eye::Eye;
pub use image::Image;
pub use texture::Texture;

const WIDTH_PX: Setting =
    Setting::new("width_px", Range::Number(0.1, 2000.0), "40", "The trail's width on the screen.")
        .with_unit("px");
const CAMERA: Setting = Setting::new(
    "camera",
    Range::Choice(&["fixed", "follow", "orthographic"]),
    "fixed",
    "A game camera, which decides the trail's width in place of `width_px`.",
);
const DISTANCE: Setting = Setting::new(
    "distance",
    Range::Number(1e-9, 1e12),
    "auto",
    "From the game camera to what it looks at. Auto: 1.5 times the size of the motion, or of a second of it if the camera follows.",
)
.with_unit("units");
const FOV: Setting =
    Setting::new("fov", Range::Number(1.0, 170.0), "60", "The game camera's vertical field of view.")
        .with_unit("degrees");
const BLEND: Setting = Setting::new(
    "blend",
    Range::Choice(&["alpha", "additive"]),
    "alpha",
    "How the trail mixes with what is behind it.",
);
const BACKGROUND: Setting =
    Setting::new("background", Range::Colour, "282828", "The colour behind the trail.");
const FADE: Setting = Setting::new(
    "fade",
    Range::Choice(&["age", "off"]),
    "age",
    "Whether opacity falls from head to tail, where no `colour_curve` gives it.",
);
const CORNERS: Setting = Setting::new(
    "corners",
    Range::Choice(&["keep", "round"]),
    "keep",
    "Whether the game wants the corners of a motion drawn as corners or as curves.",
);
const CORNER_RADIUS: Setting =
    Setting::new("corner_radius", Range::Number(0.01, 100.0), "1", "The radius of those curves.")
        .with_unit("widths");
const RESOLUTION: &str = "resolution";
const DISPLAY: &str = "display";
const TEXTURE: &str = "texture";

const DEFAULT_RESOLUTION: UVec2 = UVec2::new(1920, 1080);
const MAX_RESOLUTION: u32 = 16_384;
/// These decide the trail's size on the screen, as `width_px` does.
const LENS: [&str; 3] = [DISTANCE.key, FOV.key, RESOLUTION];
/// The colour of `glow`, whose texels are white.
const GLOW: Vec3 = Vec3::new(0.745, 0.882, 1.0);

/// How the player sees a trail: its size on the screen, its look, and the display.
///
/// ```
/// let mut view = trailbench_harness::View::default();
/// view.set("width_px", 12)?;
/// view.set("corners", "round")?;
/// # Ok::<(), trailbench_harness::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    values: BTreeMap<&'static str, Value>,
    resolution: Option<UVec2>,
    texture: Option<Texture>,
}

impl View {
    pub(crate) const DEFAULT_DISPLAY: &str = "standard_fhd";
    /// The keys that have a range. The others are `resolution`, `display` and `texture`.
    #[doc(hidden)]
    pub const SETTINGS: &[Setting] =
        &[WIDTH_PX, CAMERA, DISTANCE, FOV, BLEND, BACKGROUND, FADE, CORNERS, CORNER_RADIUS];

    /// Sets one key, as `--view KEY=VALUE` does.
    pub fn set(&mut self, key: &str, value: impl ToString) -> Result<(), Error> {
        self.set_from(Path::new(""), key, &value.to_string())
    }

    /// The same, where a texture's path starts at `folder`.
    pub(crate) fn set_from(&mut self, folder: &Path, key: &str, text: &str) -> Result<(), Error> {
        let keys = || Self::SETTINGS.iter().map(|setting| setting.key).chain([RESOLUTION, DISPLAY, TEXTURE]);
        let key = keys()
            .find(|known| known.eq_ignore_ascii_case(key))
            .ok_or_else(|| Error::unknown("view key", key, keys()))?;
        let has_lens = LENS.iter().any(|key| self.has(key));
        if key == WIDTH_PX.key && has_lens || LENS.contains(&key) && self.has(WIDTH_PX.key) {
            return Err(Error::new(
                "`width_px` and a camera's `distance`, `fov` or `resolution` both decide the trail's size; give one or the other",
            ));
        }
        if let Some(setting) = Self::SETTINGS.iter().find(|setting| setting.key == key) {
            match setting.parse(text)? {
                Value::Curve(_) => return Err(error!("`{key}` cannot change over time")),
                Value::Auto => self.values.remove(key),
                value => self.values.insert(key, value),
            };
        } else if key == DISPLAY {
            let names = DisplayModel::names().unwrap_or_default();
            let name = names.iter().find(|name| name.eq_ignore_ascii_case(text.trim()));
            let name = name.ok_or_else(|| Error::unknown("display", text, names.iter().copied()))?;
            self.values.insert(key, Value::Choice(name));
        } else if key == RESOLUTION {
            self.resolution = Some(parse_resolution(text)?);
        } else {
            self.texture = Some(Texture::open(Path::new(text), folder)?);
        }
        Ok(())
    }

    /// Takes every key that `other` has chosen. Its way of giving the trail's size replaces this one's.
    pub fn overlay(&mut self, other: &Self) {
        if other.has(WIDTH_PX.key) {
            self.values.retain(|key, _| !LENS.contains(key));
            self.resolution = None;
        } else if other.has_game_camera() {
            self.values.remove(WIDTH_PX.key);
        }
        self.values.extend(other.values.clone());
        self.resolution = other.resolution.or(self.resolution);
        self.texture = other.texture.clone().or(self.texture.take());
    }

    /// The keys that were set, with their values as [`set`](Self::set) takes them.
    pub fn chosen(&self) -> BTreeMap<String, String> {
        let texture = self.texture.as_ref().map(|texture| match texture {
            Texture::File(path, _) => (TEXTURE, path.to_string_lossy().into_owned()),
            _ => (TEXTURE, texture.name().to_owned()),
        });
        let resolution = self.resolution.map(|size| (RESOLUTION, format!("{}x{}", size.x, size.y)));
        let all =
            self.values.iter().map(|(key, value)| (*key, value.to_string())).chain(texture).chain(resolution);
        all.map(|(key, value)| (key.to_owned(), value)).collect()
    }

    fn has(&self, key: &str) -> bool {
        self.values.contains_key(key) || key == RESOLUTION && self.resolution.is_some()
    }

    fn value(&self, setting: &Setting) -> Value {
        self.values.get(setting.key).cloned().or_else(|| setting.default_value().ok()).unwrap_or(Value::Auto)
    }

    fn number(&self, setting: &Setting) -> Option<f64> {
        if let Value::Number(number) = self.value(setting) { Some(number) } else { None }
    }

    fn is(&self, setting: &Setting, choice: &str) -> bool {
        matches!(self.value(setting), Value::Choice(own) if own == choice)
    }

    fn has_game_camera(&self) -> bool {
        self.has(CAMERA.key) || LENS.iter().any(|key| self.has(key))
    }

    pub(crate) fn display(&self) -> &'static str {
        if let Some(Value::Choice(name)) = self.values.get(DISPLAY) { name } else { Self::DEFAULT_DISPLAY }
    }

    /// The settings with the view's fade as their `colour_curve`, unless they have one. So the trail that is judged is
    /// the one that they build.
    pub(crate) fn with_fade(&self, settings: &Settings) -> Settings {
        let mut faded = settings.clone();
        if settings.colour_curve.is_none() {
            let keys = if self.is(&FADE, "age") { "ffffffff,ffffff00" } else { "ffffffff,ffffffff" };
            faded.set(&Settings::COLOUR_CURVE, keys).expect("these are two colours");
        }
        faded
    }

    /// In widths, if corners are to be round.
    pub(crate) fn corner_radius(&self) -> Option<f64> {
        self.number(&CORNER_RADIUS).filter(|_| self.is(&CORNERS, "round"))
    }
}

/// What the report and the viewer draw by. It is not part of the stable API.
#[doc(hidden)]
impl View {
    /// Whether any key says how large the trail is on the screen.
    pub fn gives_size(&self) -> bool {
        self.has(WIDTH_PX.key) || self.has_game_camera()
    }

    pub fn texture(&self) -> Texture {
        self.texture.clone().unwrap_or(Texture::Glow)
    }

    pub fn set_texture(&mut self, texture: Texture) {
        self.texture = Some(texture);
    }

    pub fn set_additive(&mut self, is_additive: bool) {
        self.values.insert(BLEND.key, Value::Choice(if is_additive { "additive" } else { "alpha" }));
    }

    pub fn is_additive(&self) -> bool {
        self.is(&BLEND, "additive")
    }

    /// In sRGB, from 0 to 1.
    pub fn background(&self) -> Vec3 {
        if let Value::Colour(colour) = self.value(&BACKGROUND) { colour.truncate() } else { Vec3::ZERO }
    }

    /// The trail's colour and opacity from head to tail. `glow` lends its colour to a curve that has none.
    pub fn colours(&self, settings: &Settings) -> Keys<Vec4> {
        let colours = self.with_fade(settings).colours();
        let is_white = settings
            .colour_curve
            .is_none_or(|curve| curve.keys().iter().all(|key| key.truncate() == Vec3::ONE));
        let tint =
            if is_white && matches!(self.texture, None | Some(Texture::Glow)) { GLOW } else { Vec3::ONE };
        Keys::new(colours.keys().iter().map(|key| key * tint.extend(1.0))).unwrap_or(colours)
    }
}

/// Of the default display, for a name that is not known.
pub(crate) fn pixels_per_degree(display: &str) -> f64 {
    static ALL: LazyLock<BTreeMap<&str, f64>> = LazyLock::new(|| {
        let of_name = |name| Some((name, DisplayModel::from_name(name).ok()?.geometry.pixels_per_degree()));
        DisplayModel::names().unwrap_or_default().into_iter().filter_map(of_name).collect()
    });
    ALL.get(display).copied().unwrap_or(ALL[View::DEFAULT_DISPLAY])
}

fn parse_resolution(text: &str) -> Result<UVec2, Error> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_RESOLUTION).contains(side));
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(x, y)| Some(UVec2::new(side(x)?, side(y)?)));
    sides.ok_or_else(|| {
        error!("`{RESOLUTION}` must be as in 1920x1080, up to {MAX_RESOLUTION} a side, not {}", quoted(text))
    })
}
