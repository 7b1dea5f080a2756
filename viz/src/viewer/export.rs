//! An order for a picture or an animation, and the thread that carries it out beside the window.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread;

use trailbench_harness::internal::Failure;

use crate::files;
use crate::model::Setup;

/// Writes an order's file and says what was written, and tells the fraction done as it goes.
///
/// It has to draw the whole viewer, so the viewer is given it and does not call it by name.
pub(crate) type Exporter = fn(&Order, Setup, &dyn Fn(f32)) -> Result<String, Failure>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Png,
    AnimatedPng,
    Gif,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    /// The frame that the setup is at.
    Frame,
    /// Every simulated frame of these seconds.
    Span { from: f64, until: f64 },
}

pub(crate) struct Order {
    pub path: PathBuf,
    pub subject: Subject,
    pub size: [u32; 2],
}

impl Order {
    pub(crate) fn format(&self) -> Result<Format, Failure> {
        let refuse = |cause: &str| Err(Failure::Input(format!("{}: {cause}", self.path.display())));
        match self.subject {
            Subject::Frame if files::has_extension(&self.path, &["png"]) => Ok(Format::Png),
            Subject::Frame => refuse("a picture's name must end in .png"),
            Subject::Span { from, until } if from >= until => {
                refuse(&format!("the animation must end after its start at {from} s, not at {until} s"))
            }
            Subject::Span { .. } if files::has_extension(&self.path, &["png", "apng"]) => {
                Ok(Format::AnimatedPng)
            }
            Subject::Span { .. } if files::has_extension(&self.path, &["gif"]) => Ok(Format::Gif),
            Subject::Span { .. } => refuse("an animation's name must end in .png, .apng or .gif"),
        }
    }
}

enum Report {
    Progress(f32),
    Outcome(Result<String, Failure>),
}

/// An order that is being carried out beside the window, on a device of its own.
pub(crate) struct Export {
    reports: Receiver<Report>,
    pub progress: f32,
}

impl Export {
    pub(crate) fn start(exporter: Exporter, order: Order, setup: Setup) -> Result<Self, Failure> {
        order.format()?;
        let (sender, reports): (Sender<Report>, _) = channel();
        thread::spawn(move || {
            // A send fails only once the window has closed.
            let outcome = exporter(&order, setup, &|fraction| drop(sender.send(Report::Progress(fraction))));
            drop(sender.send(Report::Outcome(outcome)));
        });
        Ok(Self { reports, progress: 0.0 })
    }

    /// How it ended, once it has.
    pub(crate) fn outcome(&mut self) -> Option<Result<String, Failure>> {
        loop {
            match self.reports.try_recv() {
                Ok(Report::Progress(fraction)) => self.progress = fraction,
                Ok(Report::Outcome(outcome)) => return Some(outcome),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    return Some(Err(Failure::other("writing the file stopped")));
                }
            }
        }
    }
}
