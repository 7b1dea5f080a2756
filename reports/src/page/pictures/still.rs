//! One contender at its worst: the frame with its most visible fault, as a player sees it.

use base64::prelude::{BASE64_STANDARD, Engine};
use trailbench_harness::internal::{Failure, Picture};
use trailbench_harness::{Inputs, Metric};

use super::seconds_around;
use crate::charts::Entry;
use crate::text::candidate::in_full;

const SIZE: [u32; 2] = [280, 240];
/// The frames of a space-time picture, each some rows of pixels.
const FRAMES: usize = 60;
const GROUND: [u8; 3] = [40; 3];
/// The squares of the checker, as in `player.js`.
const SQUARES: [[u8; 3]; 2] = [[240; 3], [62, 104, 170]];

pub(crate) struct Still {
    pub label: String,
    pub caption: String,
    /// PNGs, as URLs.
    pub still: String,
    pub beside: String,
    /// What the second one shows.
    pub beside_is: &'static str,
}

impl Still {
    /// `None` for a contender that draws nothing.
    pub(super) fn new(inputs: &Inputs, entry: &Entry) -> Result<Option<Self>, Failure> {
        let worst = entry.setup.worst_moment().and_then(|(run, _)| Some((run, run.worst_moment?)));
        let Some((run, moment)) = worst else { return Ok(None) };
        let footage = inputs.footage(run)?;
        let Some([still, ideal]) = footage.pictures(&moment, SIZE)? else { return Ok(None) };
        // No single frame shows flicker.
        let (beside, beside_is) = match moment.fault {
            Metric::FlickerPx => {
                let frames = footage.textures(seconds_around(footage.times(), moment.time, FRAMES))?;
                (space_time(&frames), "its texture over time")
            }
            _ => (ideal, "the ideal trail"),
        };
        Ok(Some(Self {
            label: in_full(entry.candidate),
            caption: format!("{}, at {:.2} s on {}", moment.fault.noun(), moment.time, run.tape),
            still: data_url(&still)?,
            beside: data_url(&beside)?,
            beside_is,
        }))
    }
}

/// A row for each frame, with the head on the left. Between probes, `u` is taken to be linear.
fn space_time(frames: &[Vec<(f64, f64)>]) -> Picture {
    let [width, height] = SIZE.map(|side| side as usize);
    let mut pixels = vec![GROUND; width * height];
    for (rows, frame) in pixels.chunks_mut(width * height / FRAMES).zip(frames) {
        for &[(from, first_u), (to, last_u)] in frame.array_windows() {
            for x in (from * width as f64).round() as usize..((to * width as f64).round() as usize).min(width)
            {
                let u = first_u + (last_u - first_u) * (x as f64 / width as f64 - from) / (to - from);
                let colour = SQUARES[usize::from((u * 16.0).rem_euclid(2.0) >= 1.0)];
                rows.chunks_mut(width).for_each(|row| row[x] = colour);
            }
        }
    }
    Picture { size: SIZE, pixels }
}

fn data_url(picture: &Picture) -> Result<String, Failure> {
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture.to_png().map_err(Failure::other)?)))
}
