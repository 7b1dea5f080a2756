//! An order for a picture or an animation, and the thread that carries it out beside the window.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread::{self, JoinHandle};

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

/// An order that is being carried out beside the window, on a device of its own.
pub(crate) struct Export {
    thread: JoinHandle<Result<String, Failure>>,
    percent: Arc<AtomicU8>,
}

impl Export {
    pub(crate) fn start(exporter: Exporter, order: Order, setup: Setup) -> Result<Self, Failure> {
        order.format()?;
        let percent = Arc::new(AtomicU8::new(0));
        let shared = Arc::clone(&percent);
        let tell = move |fraction: f32| shared.store((100.0 * fraction) as u8, Ordering::Relaxed);
        Ok(Self { thread: thread::spawn(move || exporter(&order, setup, &tell)), percent })
    }

    pub(crate) fn progress(&self) -> f32 {
        f32::from(self.percent.load(Ordering::Relaxed)) / 100.0
    }

    /// How the export ended, once it has. It is then taken.
    pub(crate) fn outcome(export: &mut Option<Self>) -> Option<Result<String, Failure>> {
        let ended = export.take_if(|export| export.thread.is_finished())?.thread.join();
        Some(ended.unwrap_or_else(|_| Err(Failure::other("writing the file stopped"))))
    }
}
