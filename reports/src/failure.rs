//! Why a command stopped, and what it says on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::words::printable;

#[derive(Debug)]
pub(crate) enum Failure {
    /// Bad arguments or input.
    Input(String),
    /// Whoever read stdout has gone, which is not an error.
    ClosedPipe,
    Other(String),
}

impl Failure {
    pub(crate) fn other(cause: impl Display) -> Self {
        Self::Other(cause.to_string())
    }

    pub(crate) fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Input(message) => (message, 2),
            Self::Other(message) => (message, 1),
        };
        say("error", &message);
        ExitCode::from(status)
    }
}

pub(crate) fn warn(message: &str) {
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

impl From<trailbench_harness::Error> for Failure {
    fn from(error: trailbench_harness::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<trailbench_algorithms::Error> for Failure {
    fn from(error: trailbench_algorithms::Error) -> Self {
        Self::Input(error.to_string())
    }
}
