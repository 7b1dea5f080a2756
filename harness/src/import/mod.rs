//! Where tapes come from.

mod columns;
mod delimited;
mod layout;
mod number;
mod table;
pub(crate) mod text;

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use trailbench_algorithms::nearest_name;

use crate::error::quoted;
use crate::{BuiltinTape, Error, Tape, limits};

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
            "ns" | "nsec" | "nanos" | "nanoseconds" => Ok(Self::Nanoseconds),
            _ => Err(Error::new(format!("a time unit must be one of s, ms, us, ns, not {}", quoted(text)))),
        }
    }
}

/// A built-in tape's name or a file's path, and whatever settles how the file is read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TapeSource {
    /// The name or the path. A built-in tape's name wins over a file's.
    pub source: String,
    /// The time column, by name or by number from 1.
    pub time: Option<String>,
    /// The position columns, as `X,Y` or `X,Y,Z`.
    pub position: Option<String>,
    /// The unit of the time column.
    pub time_unit: Option<TimeUnit>,
    /// Samples a second, for a file with frame numbers or with no times.
    pub sample_rate: Option<f64>,
    /// Which of the file's tracks to use.
    pub track: Option<String>,
    /// Which of the file's clips to use.
    pub clip: Option<String>,
}

impl TapeSource {
    /// A source with no options.
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    pub(crate) fn is_builtin(&self) -> bool {
        BuiltinTape::named(&self.source).is_some()
    }

    pub(crate) fn check_exists(&self) -> Result<(), Error> {
        let path = Path::new(&self.source);
        if self.is_builtin() || path.exists() {
            return Ok(());
        }
        if path.extension().is_some() {
            return Err(Error::new(format!("there is no file `{}`", self.source)));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let nearest = nearest_name(&name, BuiltinTape::ALL.iter().map(|tape| tape.name)).unwrap_or_default();
        Err(Error::new(format!(
            "{} is no file and no built-in tape; did you mean `{nearest}`?",
            quoted(&name)
        )))
    }

    /// Reads the file, or makes the built-in tape from `seed`.
    pub fn load(&self, seed: u64) -> Result<Tape, Error> {
        if let Some(builtin) = BuiltinTape::named(&self.source) {
            return builtin.tape(seed);
        }
        let path = Path::new(&self.source);
        self.check_exists()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let read = || {
            let (text, encoding) = text::read(path, limits::TAPE_BYTES)?;
            refuse_other_formats(&text)?;
            let (rows, mut reading) = delimited::read(&text, self)?;
            drop(text);
            reading.choices.insert("encoding", encoding.to_owned());
            Tape::from_rows(&name, rows, reading)
        };
        read().map_err(|error| error.in_file(&self.source))
    }
}

/// Names a format that is not read, before the table reader can mistake a line of it for a header.
fn refuse_other_formats(text: &str) -> Result<(), Error> {
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(9).collect();
    for (signature, format) in [("{", "JSON"), ("[{", "JSON"), ("[[", "JSON"), ("HIERARCHY", "BVH")] {
        if opening.starts_with(signature) {
            return Err(Error::new(format!(
                "this is {format}; a tape must be a table, such as CSV with `time,x,y,z`"
            )));
        }
    }
    Ok(())
}
