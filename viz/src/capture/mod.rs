//! Pictures and animations of the viewer. They need a graphics adapter, but no display.

mod encode;
mod studio;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread;

use crate::failure::Failure;
use crate::files;
use crate::model::Setup;
use crate::viewer::Viewer;
use encode::Format;
use studio::Studio;

const MOST_FRAMES: usize = 3600;
/// The frames before a fleet's picture, over which its timings are taken.
const TIMED_FRAMES: usize = 8;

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
    fn format(&self) -> Result<Format, Failure> {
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

/// Writes the file, and says what was written. `progress` is told the share that is done.
pub(crate) fn carry_out(order: &Order, mut setup: Setup, progress: impl Fn(f32)) -> Result<String, Failure> {
    let format = order.format()?;
    setup.shows_controls &= order.subject == Subject::Frame;
    let mut viewer = Viewer::new(setup)?;
    let (lead, transport) = (viewer.stage.lead(), viewer.setup.transport);
    let (times, frame_time) = (lead.times().to_vec(), viewer.setup.study.fps.recip());
    let frames = match order.subject {
        Subject::Frame => lead.frame_at(transport.time)..lead.frame_at(transport.time) + 1,
        Subject::Span { from, until } => lead.frame_at(from)..lead.frame_at(until) + 1,
    };
    if frames.len() > MOST_FRAMES {
        let count = frames.len();
        return Err(Failure::Input(format!(
            "the animation has {count} frames, over the limit of {MOST_FRAMES}; choose a shorter span"
        )));
    }
    let shown_for =
        |frame: usize| times.get(frame + 1).map_or(frame_time, |next| next - times[frame]) / transport.speed;
    let durations: Vec<f64> = frames.clone().map(shown_for).collect();

    let remark = files::write(&order.path, |out| {
        let mut studio = Studio::new(order.size, &mut viewer)?;
        let is_fleet = viewer.setup.fleet().is_some();
        if !is_fleet {
            viewer.stage.wait_for_scores();
        }
        // The controls take two frames to find their sizes.
        for before in (0..if is_fleet { TIMED_FRAMES } else { 2 }).rev() {
            studio.draw(&mut viewer, times[frames.start.saturating_sub(before + 1)])?;
        }
        format.write(out, order.size, &durations, |index| {
            progress(index as f32 / durations.len() as f32);
            studio.draw(&mut viewer, times[frames.start + index])?;
            studio.pixels()
        })
    })?;
    let (path, [first, last]) = (order.path.display(), [times[frames.start], times[frames.end - 1]]);
    Ok(match order.subject {
        Subject::Frame => format!("Wrote {path}: frame {}, at {first:.3} s", frames.start),
        Subject::Span { .. } => {
            format!("Wrote {path}: {} frames, from {first:.3} to {last:.3} s{remark}", frames.len())
        }
    })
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
    pub(crate) fn start(order: Order, setup: Setup) -> Result<Self, Failure> {
        order.format()?;
        let (sender, reports): (Sender<Report>, _) = channel();
        thread::spawn(move || {
            // A send fails only once the window has closed.
            let outcome = carry_out(&order, setup, |share| drop(sender.send(Report::Progress(share))));
            drop(sender.send(Report::Outcome(outcome)));
        });
        Ok(Self { reports, progress: 0.0 })
    }

    /// How it ended, once it has.
    pub(crate) fn outcome(&mut self) -> Option<Result<String, Failure>> {
        loop {
            match self.reports.try_recv() {
                Ok(Report::Progress(share)) => self.progress = share,
                Ok(Report::Outcome(outcome)) => return Some(outcome),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    return Some(Err(Failure::other("writing the file stopped")));
                }
            }
        }
    }
}
