//! The options that the command and the viewer share. The comments on fields are the `--help` text.

use std::path::Path;

use clap::Args;
use trailbench_algorithms::{Algorithm, Registry, Settings};

use crate::import::{TapeSource, TimeUnit};
use crate::study::{Contender, Study};
use crate::support::Error;
use crate::tape::{Jumps, Plane};
use crate::view::View;

/// `--set`.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct Changes {
    /// Change a setting; may be repeated. `trailbench list` shows them all
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Changes {
    /// The settings that were given, checked.
    pub fn settings(&self, registry: &Registry) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        for change in &self.set {
            let (key, value) = key_and_value(change, "--set", "segments=16")?;
            settings.set(registry.setting(key)?, value)?;
        }
        Ok(settings)
    }

    /// The study in `file`, or else the standard one, with these settings over its own.
    pub fn study(&self, file: Option<&Path>, registry: &Registry) -> Result<Study, Error> {
        let settings = self.settings(registry)?;
        let mut study = match file {
            Some(path) => Study::read(path, registry)?,
            None => Study::standard(registry, settings.clone())?,
        };
        study.change_settings(&settings);
        Ok(study)
    }

    /// A warning for each chosen setting that none of these algorithms reads.
    pub fn unused(settings: &Settings, algorithms: &[Algorithm]) -> Vec<String> {
        let read = || algorithms.iter().flat_map(|algorithm| algorithm.description().all_settings());
        let unused = settings.chosen().filter(|(key, _)| !read().any(|setting| setting.key == *key));
        unused
            .map(|(key, _)| {
                format!("`{key}` has no effect, since it belongs to an algorithm that is not run")
            })
            .collect()
    }
}

/// `--view`.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct ViewOptions {
    /// Say how the player sees the trail, as in width_px=12; may be repeated. `trailbench list` shows the keys
    #[arg(long, value_name = "KEY=VALUE")]
    view: Vec<String>,
}

impl ViewOptions {
    /// The keys that were given, checked.
    pub fn view(&self) -> Result<View, Error> {
        let mut view = View::default();
        for change in &self.view {
            let (key, value) = key_and_value(change, "--view", "width_px=12")?;
            view.set(key, value)?;
        }
        Ok(view)
    }
}

fn key_and_value<'a>(text: &'a str, option: &str, example: &str) -> Result<(&'a str, &'a str), Error> {
    let malformed = || error!("{option} takes KEY=VALUE, as in {example}, not `{text}`");
    text.split_once('=').map(|(key, value)| (key.trim(), value)).ok_or_else(malformed)
}

/// `--algorithm`: for each name in turn, the `offered` contenders that use it, or else the plain algorithm.
pub fn select_contenders(
    names: &[String],
    mut offered: Vec<Contender>,
    registry: &Registry,
) -> Result<Vec<Contender>, Error> {
    let mut selected = Vec::new();
    for name in names {
        let algorithm = registry.algorithm(name)?;
        let before = selected.len();
        selected.extend(
            offered.extract_if(.., |own| own.algorithm.description().name == algorithm.description().name),
        );
        if selected.len() == before {
            selected.push(Contender::plain(algorithm));
        }
    }
    Ok(selected)
}

/// How a tape is read.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Reading tapes", about = None, long_about = None)]
pub struct TapeOptions {
    /// The time column, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The position columns, by name or by number from 1
    #[arg(long, value_name = "X,Y[,Z]")]
    position: Option<String>,
    /// The time column's unit [default: as the header says, or else s]
    #[arg(long, value_name = "s|ms|us|ns")]
    time_unit: Option<TimeUnit>,
    /// Samples a second, for a file with frame numbers or with no times
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    sample_rate: Option<f64>,
    /// Read a console log by a template, as in 'Time: {time} Position: ({x}, {y}, {z})'; {_} skips a field
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    pattern: Option<String>,
    /// The plane in which ribbons lie [default: that of a flat motion, or else none]
    #[arg(long, value_name = "xy|xz|yz|none")]
    plane: Option<Plane>,
    /// The track to use, in a file with several [default: the weapon or the joint that moves most]
    #[arg(long, value_name = "NAME")]
    track: Option<String>,
    /// The clip to use, or the take of a log by its number; may be repeated. Each match of a glob or of {a,b} is a motion
    #[arg(long, value_name = "NAME|GLOB")]
    clip: Vec<String>,
    /// Make the trail a blade: along the mesh that the track carries, or between two tracks
    #[arg(long, value_name = "auto|BASE,TIP")]
    blade: Option<String>,
    /// When each clip emits: between these seconds, or while it is fast [default: swing with --blade auto, or else all]
    #[arg(long, value_name = "FROM-TO[,FROM-TO…]|swing|all")]
    emit: Option<String>,
    /// What a jump with no event is [default: break]
    #[arg(long, value_name = "break|draw", hide_possible_values = true)]
    jumps: Option<Jumps>,
    /// Play a file's motion this many times
    #[arg(long = "loop", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    loops: Option<u32>,
    /// Seeds the built-in tapes and uneven frames [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: Option<u64>,
}

impl TapeOptions {
    /// Overrides the source's options with those that were given.
    pub fn apply_to(&self, source: &mut TapeSource) {
        source.time = self.time.clone().or(source.time.take());
        source.position = self.position.clone().or(source.position.take());
        source.time_unit = self.time_unit.or(source.time_unit);
        source.sample_rate = self.sample_rate.or(source.sample_rate);
        if self.track.is_some() || self.blade.is_some() {
            // A blade along a mesh goes with any track.
            let is_auto = |blade: &Option<String>| blade.as_deref() == Some("auto");
            source.track = self.track.clone().or(source.track.take().filter(|_| is_auto(&self.blade)));
            source.blade = self.blade.clone().or(Some(source.blade.take()).filter(is_auto).flatten());
        }
        source.pattern = self.pattern.clone().or(source.pattern.take());
        source.plane = self.plane.or(source.plane);
        source.loops = self.loops.or(source.loops);
        source.emit = self.emit.clone().or(source.emit.take());
        source.jumps = self.jumps.or(source.jumps);
        source.clip = match &self.clip[..] {
            [] => source.clip.take(),
            [clip] => Some(clip.clone()),
            clips => Some(format!("{{{}}}", clips.join(","))),
        };
    }

    /// The seed that was given, or else the default.
    pub fn seed_or_default(&self) -> u64 {
        self.seed.unwrap_or(Study::DEFAULT_SEED)
    }
}
