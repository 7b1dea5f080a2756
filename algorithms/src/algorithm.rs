//! The trait that every algorithm implements, and how it describes itself.

use std::ops::Range;

use glam::Vec3;

use crate::centreline::{Centreline, Upload};
use crate::emitter::Step;
use crate::settings::{Error, Facing, Mapping, Setting, Settings, SharedSettings};

/// A blade's texture needs a quad for every three degrees that it turns.
const BLADE_SEGMENTS: f64 = 128.0;

/// The rules of one kind of trail.
///
/// A value of this type holds only what its settings decide. Each trail's memory, one `State`
/// and [`capacity`](Self::capacity) `Point`s, belongs to a [`Fleet`](crate::Fleet), which keeps
/// all trails in two contiguous arrays and starts each from `Default`.
pub trait TrailAlgorithm: Send + Sync + Sized + 'static {
    /// Name, settings and the rest that commands and charts show.
    const DESCRIPTION: Description;
    /// What a trail stores once.
    type State: Copy + Default + Send + Sync;
    /// What a trail stores many of.
    type Point: Copy + Default + Send + Sync;

    /// Reads the settings, which are always within their ranges.
    fn new(settings: &Settings) -> Self;

    /// How many points each trail gets.
    ///
    /// Where settings change over time, `new` is called again on every frame, while the trails'
    /// memory stays. They then get the most points that were asked for, which may be more than this.
    fn capacity(&self) -> usize;

    /// Advances one trail by one frame.
    fn update(&self, state: &mut Self::State, points: &mut [Self::Point], step: &Step);

    /// Moves the whole trail, because the game moved its world, or corrected the emitter.
    fn translate(&self, state: &mut Self::State, points: &mut [Self::Point], offset: Vec3);

    /// Pushes the trail's samples, from head to tail, onto an empty `line`.
    fn centreline(&self, state: &Self::State, points: &[Self::Point], line: &mut Centreline);

    /// Whether its samples are meant to lie on the emitter's path, and are not blown about. A blade's are then put
    /// exactly where the blade was.
    fn keeps_to_path(&self) -> bool {
        false
    }

    /// Says what has changed, for a trail that stays on the GPU, and for a blade. By default all of it is sent in every frame.
    #[inline]
    fn stream(&self, state: &Self::State, points: &[Self::Point], upload: Upload<'_>) {
        upload.send_all(|line| self.centreline(state, points, line));
    }

    /// The points that the next update will most likely touch, which a large fleet fetches ahead. It is only
    /// a hint, and by default names them all.
    #[inline(always)]
    fn busy_points(&self, _state: &Self::State) -> [Range<usize>; 2] {
        [0..self.capacity(), 0..0]
    }

    /// The positions that the trail stores, for a viewer to show. `None` where those are the
    /// samples of its centreline.
    fn stored_positions(&self, _state: &Self::State, _points: &[Self::Point]) -> Option<Vec<Vec3>> {
        None
    }
}

/// What an algorithm says about itself.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Description {
    /// The name on the command line, which also prefixes its own settings.
    pub name: &'static str,
    /// One sentence on how it works.
    pub summary: &'static str,
    /// The mapping that `mapping=native` stands for.
    pub native_mapping: Mapping,
    /// The settings that it reads besides [`Settings::SHARED`].
    pub settings: &'static [Setting],
    /// Other set-ups that the default comparison shows beside the plain one.
    pub variants: &'static [Variant],
    /// The settings that a recommendation tunes, besides `segments`.
    pub knobs: &'static [Knob],
    /// Whether its budget, unless `segments` is given, is one segment for each frame of a lifetime.
    pub has_segment_per_frame: bool,
    /// Whether a correction carries its trail along, unless `corrections` is given.
    pub carries: bool,
    /// Whether the knots that it streams have bends and quads of their own.
    pub has_curves: bool,
    /// Its budget for a lifetime, unless `segments` is given.
    budget: Option<fn(f64) -> f64>,
}

impl Description {
    /// A description with no settings or variants of its own.
    pub const fn new(name: &'static str, summary: &'static str, native_mapping: Mapping) -> Self {
        Self {
            name,
            summary,
            native_mapping,
            settings: &[],
            variants: &[],
            knobs: &[],
            has_segment_per_frame: false,
            carries: false,
            has_curves: false,
            budget: None,
        }
    }

    /// Lists the algorithm's own settings.
    pub const fn with_settings(self, settings: &'static [Setting]) -> Self {
        Self { settings, ..self }
    }

    /// Lists the algorithm's variants.
    pub const fn with_variants(self, variants: &'static [Variant]) -> Self {
        Self { variants, ..self }
    }

    /// Lists the settings that are worth tuning.
    pub const fn with_knobs(self, knobs: &'static [Knob]) -> Self {
        Self { knobs, ..self }
    }

    /// Makes the budget one segment for each frame of a lifetime, unless `segments` is given.
    pub const fn with_segment_per_frame(self) -> Self {
        Self { has_segment_per_frame: true, ..self }
    }

    /// Makes the budget follow the lifetime, unless `segments` is given.
    pub const fn with_budget(self, of_lifetime: fn(f64) -> f64) -> Self {
        Self { budget: Some(of_lifetime), ..self }
    }

    /// Makes a correction carry its trail along, unless `corrections` is given.
    pub const fn with_carrying(self) -> Self {
        Self { carries: true, ..self }
    }

    /// Has the shaders read the bends and the quads of its [`Knot`](crate::Knot)s. Otherwise a span is one straight quad.
    pub const fn with_curves(self) -> Self {
        Self { has_curves: true, ..self }
    }

    /// Its budget at this frame rate where none is given.
    pub(crate) fn default_segments(&self, settings: &Settings, fps: f64) -> u32 {
        let lifetime = settings.longest_lifetime();
        let own = match self.budget {
            _ if self.has_segment_per_frame => lifetime * fps,
            Some(of_lifetime) => of_lifetime(lifetime),
            None => SharedSettings::default().segments.into(),
        };
        let least = if settings.facing() == Facing::Blade { BLADE_SEGMENTS } else { 0.0 };
        (own.max(least) - 1e-6).ceil() as u32
    }

    /// The settings with the budget that the algorithm has at this frame rate. A [`Fleet`](crate::Fleet)
    /// does not know the frame rate, and takes 60.
    pub fn at_frame_rate(&self, settings: &Settings, fps: f64) -> Settings {
        let mut fitted = settings.clone();
        fitted.default_to_segments(self.default_segments(settings, fps));
        fitted
    }

    /// Every setting that bears on the algorithm, the shared ones first.
    pub fn all_settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        Settings::SHARED.iter().chain(self.settings)
    }

    /// The one of those with this key.
    pub fn setting(&self, key: &str) -> Result<&'static Setting, Error> {
        find_setting(key, || self.all_settings())
    }
}

/// The setting with this key, or an error that suggests the nearest of them `all`.
pub(crate) fn find_setting<I>(key: &str, all: impl Fn() -> I) -> Result<&'static Setting, Error>
where
    I: Iterator<Item = &'static Setting>,
{
    let found = all().find(|setting| setting.key == key);
    found.ok_or_else(|| Error::unknown("setting", key, all().map(|setting| setting.key)))
}

/// A named departure from an algorithm's defaults.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// A word or two, shown after the algorithm's name.
    pub label: &'static str,
    /// Keys and values, as `--set` takes them.
    pub settings: &'static [(&'static str, &'static str)],
}

impl Variant {
    /// A variant that changes these settings.
    pub const fn new(label: &'static str, settings: &'static [(&'static str, &'static str)]) -> Self {
        Self { label, settings }
    }
}

/// A setting that is worth tuning, and the values to try besides its default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Knob {
    /// One of the algorithm's own settings.
    pub setting: Setting,
    /// As `--set` takes them. They must suit a game of any scale.
    pub values: &'static [&'static str],
}

impl Knob {
    /// A knob with these positions.
    pub const fn new(setting: Setting, values: &'static [&'static str]) -> Self {
        Self { setting, values }
    }
}
