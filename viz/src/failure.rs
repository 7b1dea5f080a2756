//! Why something could not be done.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(Clone, Debug)]
pub(crate) enum Failure {
    /// Bad arguments or input.
    Input(String),
    Other(String),
}

impl Failure {
    pub(crate) fn other(cause: impl Display) -> Self {
        Self::Other(cause.to_string())
    }

    /// The machine lacks what the viewer needs.
    pub(crate) fn cannot_show(cause: impl Display) -> Self {
        Self::Other(format!(
            "{cause}; `trailbench` needs no display or GPU, and writes its report to trailbench-report/index.html"
        ))
    }

    pub(crate) fn report(self) -> ExitCode {
        say("error", &self.to_string());
        ExitCode::from(if matches!(self, Self::Input(_)) { 2 } else { 1 })
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(message) | Self::Other(message)) = self;
        f.write_str(message)
    }
}

impl From<trailbench_harness::Error> for Failure {
    fn from(error: trailbench_harness::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<trailbench_algorithms::Error> for Failure {
    fn from(error: trailbench_algorithms::Error) -> Self {
        trailbench_harness::Error::from(error).into()
    }
}

/// One line on stderr, which a user's text cannot break or steer.
pub(crate) fn say(kind: &str, message: &str) {
    drop(writeln!(io::stderr(), "{kind}: {}", message.replace(char::is_control, " ")));
}
