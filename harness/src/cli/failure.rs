//! Why a command stopped, and what it says on stderr.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::support::Error;

/// Why a command stopped. It decides the exit status.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// Bad arguments or input.
    #[error("{0}")]
    Input(String),
    /// Whoever read stdout has gone, which is not an error.
    #[error("the pipe is closed")]
    ClosedPipe,
    /// Anything else, such as a full disk.
    #[error("{0}")]
    Other(String),
}

impl Failure {
    /// The failure to write the file at `path`.
    pub fn cannot_write(path: &Path, error: io::Error) -> Self {
        Self::Other(format!("cannot write {}: {error}", path.display()))
    }

    /// A failure that is not the fault of the input.
    pub fn other(cause: impl Display) -> Self {
        Self::Other(cause.to_string())
    }
}

/// Parses a command line and runs it. The status is 0 when done, 2 for bad input, and otherwise 1.
pub fn run_command<A: Parser>(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    run: impl FnOnce(A) -> Result<(), Failure>,
) -> ExitCode {
    match A::try_parse_from(arguments.into_iter().map(Into::<OsString>::into)).map(run) {
        Ok(Ok(()) | Err(Failure::ClosedPipe)) => ExitCode::SUCCESS,
        Ok(Err(failure)) => {
            say("error", &failure.to_string());
            ExitCode::from(if matches!(failure, Failure::Input(_)) { 2 } else { 1 })
        }
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            ExitCode::from(if usage.use_stderr() { 2 } else { 0 })
        }
    }
}

/// A user's text without the control characters that would steer a terminal or break XML.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

/// Prints one line on stderr.
pub fn warn(message: &str) {
    say("warning", message);
}

fn say(kind: &str, message: &str) {
    // Unlike `eprintln!`, this does not panic when stderr is closed.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(message));
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::other(error) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<trailbench_algorithms::Error> for Failure {
    fn from(error: trailbench_algorithms::Error) -> Self {
        Self::Input(error.to_string())
    }
}
