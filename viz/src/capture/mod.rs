//! Pictures and animations of the viewer. They need a graphics adapter, but no display.

mod encode;
mod studio;

use trailbench_harness::internal::{Failure, StagedFile};

use crate::model::Setup;
use crate::viewer::{Order, Subject, Viewer};
use studio::Studio;

const MAX_FRAMES: usize = 3600;
/// The frames before a fleet's picture, over which its timings are taken.
const TIMED_FRAMES: usize = 8;

/// Writes the file, and says what was written. `progress` is told the fraction that is done.
pub(crate) fn carry_out(order: &Order, mut setup: Setup, progress: &dyn Fn(f32)) -> Result<String, Failure> {
    let format = order.format()?;
    setup.shows_controls &= order.subject == Subject::Frame;
    let mut viewer = Viewer::new(setup, carry_out)?;
    let lead = viewer.stage.lead();
    let transport = viewer.setup.transport;
    let times = lead.times().to_vec();
    let frame_time = viewer.setup.study.fps.recip();
    let frames = match order.subject {
        Subject::Frame => lead.frame_at(transport.time)..lead.frame_at(transport.time) + 1,
        Subject::Span { from, until } => lead.frame_at(from)..lead.frame_at(until) + 1,
    };
    if frames.len() > MAX_FRAMES {
        let count = frames.len();
        return Err(Failure::Input(format!(
            "the animation has {count} frames, over the limit of {MAX_FRAMES}; choose a shorter span"
        )));
    }
    let shown_for =
        |frame: usize| times.get(frame + 1).map_or(frame_time, |next| next - times[frame]) / transport.speed;
    let durations: Vec<f64> = frames.clone().map(shown_for).collect();

    let mut file = StagedFile::create(&order.path)?;
    let mut studio = Studio::new(order.size, &mut viewer)?;
    let is_fleet = viewer.setup.fleet().is_some();
    if !is_fleet {
        viewer.stage.wait_for_scores();
    }
    // The controls take two frames to find their sizes.
    for before in (0..if is_fleet { TIMED_FRAMES } else { 2 }).rev() {
        studio.draw(&mut viewer, times[frames.start.saturating_sub(before + 1)])?;
    }
    let remark = format.write(file.writer(), order.size, &durations, |index| {
        progress(index as f32 / durations.len() as f32);
        studio.draw(&mut viewer, times[frames.start + index])?;
        studio.pixels()
    })?;
    file.commit()?;
    let path = order.path.display();
    let [first, last] = [times[frames.start], times[frames.end - 1]];
    Ok(match order.subject {
        Subject::Frame => format!("Wrote {path}: frame {}, at {first:.3} s", frames.start),
        Subject::Span { .. } => {
            format!("Wrote {path}: {} frames, from {first:.3} to {last:.3} s{remark}", frames.len())
        }
    })
}
