//! The command line. The comments on its fields are the `--help` text.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, Parser};
use trailbench_algorithms::{Algorithm, Registry};
use trailbench_harness::internal::{Failure, select_contenders};
use trailbench_harness::{Changes, Contender, Pacing, Study, TapeOptions, TapeSource, ViewOptions};

use crate::capture;
use crate::model::{
    Blend, Blind, Camera, Combine, Layout, Look, MAX_SHIPS, OpenTape, Overlay, Setup, Shape, Texture,
    Transport, Viewpoint, push_with_free_label,
};
use crate::viewer::{Order, Subject, Viewer};

/// It has smooth arcs and sharp corners, so every algorithm's habits show within seconds.
const FIRST_TAPE: &str = "platformer";
const SIDES: RangeInclusive<u32> = 64..=4096;

/// Shows trail algorithms side by side. In the window, ? lists the keys.
#[derive(Parser)]
#[command(name = "trailbench-viz", version, allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// A tape file, or the name of a built-in tape [default: the study's first, or else platformer]
    tape: Option<String>,
    /// Show only this algorithm; may be repeated [default: all]
    #[arg(long = "algorithm", value_name = "NAME")]
    algorithms: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    view: ViewOptions,
    /// A study to open; the other options override it
    #[arg(long, value_name = "FILE")]
    study: Option<PathBuf>,
    /// The simulated frame rate [default: 60]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// How evenly frames come: even, jittered or dropped
    #[arg(long, default_value = "even")]
    pacing: Pacing,
    /// Pause at this time; with --export, start there
    #[arg(long, value_name = "SECONDS")]
    at: Option<f64>,
    /// Write one frame to this PNG and exit [default time: the middle of the tape]
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Write the panels from --at to --until as an animated PNG or GIF, and exit
    #[arg(long, value_name = "FILE", conflicts_with = "screenshot")]
    export: Option<PathBuf>,
    /// Where --export ends [default: the end of the tape]
    #[arg(long, value_name = "SECONDS", requires = "export")]
    until: Option<f64>,
    /// Play this much faster; 0.25 is slow motion
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = within(Transport::SPEEDS))]
    speed: f64,
    /// The size of the window or the picture
    #[arg(long, value_name = "WxH", default_value = "1280x800")]
    pub size: Size,
    #[command(flatten)]
    layout: LayoutOptions,
    #[command(flatten)]
    look: LookOptions,
    #[command(flatten)]
    reading: TapeOptions,
}

#[derive(Args)]
#[command(next_help_heading = "View")]
struct LayoutOptions {
    /// How the contenders share the window
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    /// Show the fleet scene with this many ships, for the first contender
    #[arg(long, value_name = "SHIPS", value_parser = within(1..=MAX_SHIPS), conflicts_with = "layout")]
    fleet: Option<usize>,
    /// Start a blind test
    #[arg(long, conflicts_with_all = ["layout", "fleet"])]
    blind: bool,
    /// Where the camera is [default: game if the view gives the trail a size; else stay, or follow where the motion roams far]
    #[arg(long, value_enum)]
    camera: Option<Viewpoint>,
    /// Overlays, with commas between them
    #[arg(long, value_enum, value_name = "OVERLAYS", value_delimiter = ',')]
    show: Vec<Overlay>,
    /// Show the panels alone
    #[arg(long)]
    hide_controls: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Look")]
struct LookOptions {
    /// What a trail is made of [default: mesh, and streamed for a fleet]
    #[arg(long, value_enum)]
    shape: Option<Shape>,
    /// checker, glow, flame, or a PNG with the trail's head on its left [default: the view's]
    #[arg(long, value_name = "NAME|FILE")]
    texture: Option<PathBuf>,
    /// A texture to combine with the first; the settings second_mapping and second_scroll place it
    #[arg(long, value_name = "NAME|FILE")]
    second_texture: Option<PathBuf>,
    /// How the two textures are combined
    #[arg(long, value_enum, default_value_t, requires = "second_texture")]
    combine: Combine,
    /// [default: the view's; with --texture, additive for glow and flame]
    #[arg(long, value_enum)]
    blend: Option<Blend>,
    /// Multiplies the trail's light
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = within(Look::BRIGHTNESS))]
    brightness: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Size(pub [u32; 2]);

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) =
            text.split_once(['x', 'X', '×']).ok_or("a size is WIDTHxHEIGHT, as in 1280x800")?;
        Ok(Self([within(SIDES)(width)?, within(SIDES)(height)?]))
    }
}

fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Clone + std::fmt::Display,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("`{text}` is not a number from {} to {}", range.start(), range.end()))
    }
}

impl Arguments {
    /// The viewer as the command line sets it up, and any warnings.
    pub(crate) fn viewer(&self, registry: &Registry) -> Result<(Viewer, Vec<String>), Failure> {
        let study = self.study(registry)?;
        let mut source = match (&self.tape, &self.study) {
            (None, Some(_)) => Setup::first_tape(&study)?,
            (tape, _) => TapeSource::new(tape.as_deref().unwrap_or(FIRST_TAPE)),
        };
        self.reading.apply_to(&mut source);
        let tape = OpenTape::load(source, study.seed)?;
        let algorithms: Vec<Algorithm> =
            study.contenders.iter().map(|contender| contender.algorithm).collect();
        let warnings = [Changes::unused(&study.settings, &algorithms), tape.warnings.clone()].concat();

        let mut setup = Setup::new(registry, study, tape)?;
        setup.pacing = self.pacing;
        setup.transport.speed = self.speed;
        let view = &self.layout;
        setup.set_layout(if view.fleet.is_some() { Layout::Fleet } else { view.layout });
        setup.look = self.look.over(setup.look)?;
        setup.ships = view.fleet.unwrap_or(setup.ships);
        setup.camera = Camera::at(view.camera.or(setup.camera.viewpoint));
        setup.overlays.extend(&view.show);
        setup.shows_controls = !view.hide_controls;
        if view.blind {
            let count = setup.study.contenders.len();
            setup.start_blind_test(Blind::new(count, self.reading.seed));
        }

        let mut viewer = Viewer::new(setup, capture::carry_out)?;
        let name = &viewer.setup.tape.name;
        let end = if viewer.setup.fleet().is_some() { viewer.end() } else { viewer.setup.tape.duration };
        for (option, time) in [("--at", self.at), ("--until", self.until)] {
            // The end as the message rounds it is accepted too.
            if let Some(time) = time.filter(|time| !(0.0..=end + 5e-4).contains(time)) {
                let cause = format!("{option} {time} is outside {name}, which plays from 0 to {end:.3} s");
                return Err(Failure::Input(cause));
            }
        }
        if let Some(time) = self.at.or(self.screenshot.as_ref().map(|_| 0.5 * viewer.end())) {
            viewer.setup.transport.pause_at(time);
        }
        Ok((viewer, warnings))
    }

    /// The picture or the animation to write, in place of opening a window.
    pub(crate) fn order(&self, viewer: &Viewer) -> Option<Order> {
        let span = Subject::Span { from: self.at.unwrap_or(0.0), until: self.until.unwrap_or(viewer.end()) };
        let subject = if self.screenshot.is_some() { Subject::Frame } else { span };
        let path = self.screenshot.clone().or(self.export.clone())?;
        Some(Order { path, subject, size: self.size.0 })
    }

    fn study(&self, registry: &Registry) -> Result<Study, Failure> {
        let mut study = self.changes.study(self.study.as_deref(), registry)?;
        study.view.overlay(&self.view.view()?);
        study.seed = self.reading.seed.unwrap_or(study.seed);
        study.fps = self.fps.unwrap_or(study.fps);
        if self.study.is_none() {
            study.tapes.clear();
            study.contenders = registry.algorithms().iter().map(Contender::plain).collect();
        }
        if !self.algorithms.is_empty() {
            let offered = std::mem::take(&mut study.contenders);
            for contender in select_contenders(&self.algorithms, offered, registry)? {
                push_with_free_label(&mut study.contenders, contender);
            }
        }
        Ok(study)
    }
}

impl LookOptions {
    /// These options over the view's look.
    fn over(&self, look: Look) -> Result<Look, Failure> {
        let open = |name: &PathBuf| Texture::open(name, Path::new(""));
        Ok(Look {
            shape: self.shape.unwrap_or(look.shape),
            first: self.texture.as_ref().map_or(Ok(look.first), open)?,
            second: self.second_texture.as_ref().map(open).transpose()?,
            combine: self.combine,
            brightness: self.brightness,
            chosen_blend: self.blend.or(look.chosen_blend.filter(|_| self.texture.is_none())),
        })
    }
}
