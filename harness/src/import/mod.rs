//! Where tapes come from.

mod animation;
mod blade;
mod bvh;
mod choice;
mod fbx;
mod foreign;
mod gltf;
mod moveset;
mod recording;
mod size_check;
mod skeleton;
mod table;

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::As;
use trailbench_algorithms::nearest_name;

use crate::support::error::quoted;
use crate::support::lenient::Number;
use crate::support::{Error, json, limits, text};
use crate::tape::{BuiltinTape, Jumps, OwnTime, Plane, Reading, Rows, Tape};
pub use recording::is_recording;
pub(crate) use recording::{
    IDEAL_SETTINGS, RECORDING_FORMAT, RECORDING_VERSION, RecordedBreak, Recording, Shape, Widening,
};

/// The unit of a file's time column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TimeUnit {
    /// `s`.
    #[serde(rename = "s")]
    Seconds,
    /// `ms`.
    #[serde(rename = "ms")]
    Milliseconds,
    /// `us`.
    #[serde(rename = "us")]
    Microseconds,
    /// `ns`.
    #[serde(rename = "ns")]
    Nanoseconds,
}

impl TimeUnit {
    fn symbol_and_rate(self) -> (&'static str, f64) {
        match self {
            Self::Seconds => ("s", 1.0),
            Self::Milliseconds => ("ms", 1e3),
            Self::Microseconds => ("us", 1e6),
            Self::Nanoseconds => ("ns", 1e9),
        }
    }
}

impl FromStr for TimeUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().as_str() {
            "s" | "sec" | "secs" | "second" | "seconds" => Ok(Self::Seconds),
            "ms" | "msec" | "millis" | "milliseconds" => Ok(Self::Milliseconds),
            "us" | "µs" | "μs" | "usec" | "micros" | "microseconds" => Ok(Self::Microseconds),
            // The `µs` of Windows-1252 is also a letter of Big5 and of GBK, and may have been decoded as that.
            "盜" | "祍" => Ok(Self::Microseconds),
            "ns" | "nsec" | "nanos" | "nanoseconds" => Ok(Self::Nanoseconds),
            _ => Err(error!("a time unit must be one of s, ms, us, ns, not {}", quoted(text))),
        }
    }
}

/// A built-in tape's name or a file's path, and whatever settles how the file is read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TapeSource {
    /// The name or the path. A name in [`BuiltinTape::ALL`] wins over a file's.
    pub source: String,
    /// The time column, by name or by number from 1.
    pub time: Option<String>,
    /// The position columns, as `X,Y` or `X,Y,Z`, or one that holds a vector.
    pub position: Option<String>,
    /// The unit of the time column.
    pub time_unit: Option<TimeUnit>,
    /// Samples a second, for a file with frame numbers or with no times.
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    pub sample_rate: Option<f64>,
    /// A template for the lines of a console log, such as `{time} ({x}, {y})`.
    pub pattern: Option<String>,
    /// The plane in which ribbons lie. With none given, that of a flat motion is found.
    pub plane: Option<Plane>,
    /// Which of the file's tracks to use.
    pub track: Option<String>,
    /// Which of the file's clips or takes to use. In a study or a profile, each match of a glob or of `{a,b}` is a motion.
    pub clip: Option<String>,
    /// Two tracks, as `BASE,TIP`, between which the trail is a blade; or `auto`, for the mesh that the track carries.
    pub blade: Option<String>,
    /// When the motion emits: `FROM-TO[,FROM-TO…]` in seconds, `swing` or `all`.
    pub emit: Option<String>,
    /// What a jump that no event marks is.
    pub jumps: Option<Jumps>,
    /// How many times the motion is played.
    #[serde(rename = "loop", default, deserialize_with = "As::<Option<Number>>::deserialize")]
    pub loops: Option<u32>,
}

impl TapeSource {
    /// A source with no options.
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// The built-in tape that is meant, where paths start at `folder`.
    pub(crate) fn builtin(&self, folder: &Path) -> Option<&'static BuiltinTape> {
        let named = |tapes: &'static [BuiltinTape]| tapes.iter().find(|tape| tape.name == self.source);
        named(BuiltinTape::ALL)
            .or_else(|| named(BuiltinTape::HARD).filter(|_| !folder.join(&self.source).is_file()))
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.builtin(Path::new("")).is_some()
    }

    pub(crate) fn check_exists(&self) -> Result<(), Error> {
        let path = Path::new(&self.source);
        if self.is_builtin() || path.exists() {
            return Ok(());
        }
        ensure!(path.extension().is_none(), "there is no file `{}`", self.source);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let nearest = nearest_name(&name, BuiltinTape::every().map(|tape| tape.name)).unwrap_or_default();
        Err(error!("{} is no file and no built-in tape; did you mean `{nearest}`?", quoted(&name)))
    }

    /// Reads the file, or makes the built-in tape from `seed`. A file's content tells its format.
    pub fn load(&self, seed: u64) -> Result<Tape, Error> {
        if let Some(builtin) = self.builtin(Path::new("")) {
            let mut tape = builtin.tape(seed)?;
            if self.plane.is_some() {
                tape.set_plane(self.plane);
            }
            return Ok(tape);
        }
        self.check_exists()?;
        let name = Path::new(&self.source).file_name().unwrap_or_default().to_string_lossy();
        self.read(&name).map_err(|error| error.in_file(&self.source))
    }

    fn read(&self, name: &str) -> Result<Tape, Error> {
        let (mut rows, mut reading, blade) = self.read_with_blade()?;
        // A recording's meshes were drawn on its positions as they are.
        if self.jumps != Some(Jumps::Draw) && !reading.is_recording() {
            rows = rows.without_jumps(&mut reading);
        }
        rows = self.emitting(rows, blade.as_ref().map(|blade| blade.tip), &mut reading)?;
        if let Some(loops) = self.loops {
            rows = moveset::looped(rows, loops, &mut reading)?;
        }
        reading.is_whole = reading.tells_of_whole();
        let (rows, own_time) = OwnTime::of(rows);
        let mut tape = Tape::from_rows(name, rows, reading)?;
        tape.stage.own_time = own_time;
        blade.map_or(Ok(()), |blade| blade.fit_to(&mut tape))?;
        tape.set_plane(self.plane);
        Ok(tape)
    }

    fn read_rows(&self) -> Result<(Rows, Reading), Error> {
        if let Some(rate) = self.sample_rate.filter(|rate| !(1e-3..=1e9).contains(rate)) {
            return Err(error!("--sample-rate must be a number from 0.001 to 1e9, not `{rate}`"));
        }
        let path = Path::new(&self.source);
        if recording::is_recording(path) {
            return recording::read_rows(path);
        }
        foreign::refuse(path)?;
        size_check::check(self)?;
        let bytes =
            text::read_bytes(path, limits::TAPE_BYTES, |start| is_glb(start) || fbx::is_binary(start))?;
        if fbx::is_binary(&bytes) {
            return fbx::read(&bytes, self);
        }
        if is_glb(&bytes) {
            return gltf::read_binary(&bytes, self);
        }
        let (text, encoding) = text::decode(&bytes);
        drop(bytes);
        ensure!(!text.trim().is_empty(), "the file is empty");
        let (rows, mut reading) = match Format::of(&text, self) {
            Format::Console(pattern) => table::read_console(text, pattern, self),
            Format::Fbx => fbx::read(text.as_bytes(), self),
            Format::Table => table::read_text(&text, self),
            Format::Bvh => bvh::read(&text, self),
            Format::Json => match json::to_strict(text)? {
                text if gltf::is_gltf(&text) => gltf::read(text.as_bytes(), None, self),
                text => table::read_json(text, self),
            },
        }?;
        reading.choices.insert("encoding", encoding.to_owned());
        Ok((rows, reading))
    }

    /// For a format that has no clips.
    fn refuse_clip(&self) -> Result<(), Error> {
        self.clip.iter().try_for_each(|clip| choice::find("clip", &[], clip).map(drop))
    }

    fn refuse_column_options(&self, format: &str) -> Result<(), Error> {
        let given = [
            ("--time", self.time.is_some()),
            ("--position", self.position.is_some()),
            ("--time-unit", self.time_unit.is_some()),
            ("--pattern", self.pattern.is_some()),
        ];
        for (option, is_given) in given {
            ensure!(!is_given, "{format} has no columns, so {option} cannot apply; choose with --track");
        }
        Ok(())
    }
}

fn is_glb(bytes: &[u8]) -> bool {
    matches!(bytes, [b'g', b'l', b'T', b'F', _, 0, ..])
}

/// The formats of text.
#[derive(Clone, Copy)]
enum Format<'a> {
    Table,
    /// With its pattern.
    Console(&'a str),
    Fbx,
    Bvh,
    /// Samples, or glTF.
    Json,
}

impl<'a> Format<'a> {
    fn of(text: &str, options: &'a TapeSource) -> Self {
        if let Some(pattern) = &options.pattern {
            return Self::Console(pattern);
        }
        if fbx::is_text(text) {
            return Self::Fbx;
        }
        let opening: String =
            text::without_leading_comments(text).chars().filter(|c| !c.is_whitespace()).take(9).collect();
        match opening.as_bytes() {
            start if start.eq_ignore_ascii_case(b"HIERARCHY") => Self::Bvh,
            [b'{', b'"' | b'}' | b'/', ..] | [b'[', b'{' | b'[' | b']' | b'/', ..] => Self::Json,
            // A title or a clock time may stand in brackets too, but more follows on its line.
            [b'[', ..]
                if text::without_leading_comments(text)
                    .lines()
                    .take(2)
                    .all(|line| json::items(line.trim_end_matches([',', ' '])).is_some()) =>
            {
                Self::Json
            }
            _ => Self::Table,
        }
    }
}
