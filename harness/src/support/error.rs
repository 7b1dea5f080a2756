//! The error for input that cannot be used.

use std::fmt;

use serde::Deserialize;
use serde_with::As;

use super::lenient::Number;

/// Bad input: a file, a name or a value. It names the file and line where there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    file: Option<String>,
    line: Option<usize>,
    cause: String,
    is_past_a_limit: bool,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into(), is_past_a_limit: false }
    }

    /// For a name that is not among the `known` ones. It suggests the nearest.
    pub(crate) fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        trailbench_algorithms::Error::unknown(kind, name, known).into()
    }

    pub(crate) fn past_a_limit(cause: impl Into<String>) -> Self {
        Self { is_past_a_limit: true, ..Self::new(cause) }
    }

    /// Of an error in an excerpt: what holds for the whole file too. Its line does up to `last_line`.
    pub(crate) fn beyond_an_excerpt(self, last_line: usize) -> Option<Self> {
        self.is_past_a_limit.then(|| Self { line: self.line.filter(|line| *line <= last_line), ..self })
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    pub(crate) fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn with_hint(self, hint: &str) -> Self {
        Self { cause: self.cause + hint, ..self }
    }

    /// For text that stands inside another file, whose own lines would mislead.
    pub(crate) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    pub(crate) fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_string())), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: {}", self.cause),
            (Some(file), None) => write!(f, "{file}: {}", self.cause),
            (None, Some(line)) => write!(f, "line {line}: {}", self.cause),
            (None, None) => f.write_str(&self.cause),
        }
    }
}

impl From<trailbench_algorithms::Error> for Error {
    fn from(error: trailbench_algorithms::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// An [`Error`] with a formatted cause.
macro_rules! error {
    ($($cause:tt)+) => { $crate::support::Error::new(format!($($cause)+)) };
}

/// Returns such an error unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($cause:tt)+) => { match $holds { true => (), false => return Err(error!($($cause)+)) } };
}

/// A user's text in backticks, short enough for a message and with no control characters.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let cut = if text.chars().nth(60).is_some() { "…" } else { "" };
    format!("`{shown}{cut}`")
}

/// `1 row`, or `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What a file is. It is read before the rest, which a newer version may lay out differently.
#[derive(Deserialize)]
pub(crate) struct Signature {
    pub format: Option<String>,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    pub version: Option<u32>,
}

/// Refuses a file that is not of the expected format.
pub(crate) fn check_format(format: &str, expected: &str) -> Result<(), Error> {
    ensure!(format == expected, "the format is {}, not `{expected}`", quoted(format));
    Ok(())
}

/// Refuses a version of `format` that cannot be read.
pub(crate) fn check_version(format: &str, version: u32, newest: u32) -> Result<(), Error> {
    ensure!(
        (1..=newest).contains(&version),
        "this is version {version} of `{format}`; this Trailbench reads up to version {newest}"
    );
    Ok(())
}
