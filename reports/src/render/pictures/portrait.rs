//! One contender at its worst: a still, and the texture along the path as time goes by.

use std::ops::ControlFlow;

use trailbench_algorithms::glam::{DVec2, IVec2};
use trailbench_algorithms::{Settings, Value};
use trailbench_harness::internal::{Failure, floored};
use trailbench_harness::{Metric, Player, Run};

use super::canvas::{Canvas, Colour, FINE, checker};
use super::{Studio, bounds, frames_around, subject};

const SIZE: IVec2 = IVec2::new(480, 300);
const PATH: Colour = [255, 80, 60];
/// The frames of a space-time picture, each some rows of pixels.
const FRAMES: usize = 60;

pub(crate) struct Portrait {
    pub label: String,
    pub caption: String,
    /// PNGs, as URLs.
    pub still: String,
    pub space_time: String,
}

impl Portrait {
    /// `None` for a contender whose flicker could be measured nowhere.
    pub(super) fn new(studio: &Studio, who: usize) -> Result<Option<Self>, Failure> {
        let standings = studio.standings;
        let moments = standings.all_tapes().filter_map(|tape| {
            let run = studio.run(who, tape)?;
            Some((run.unranked.is_none(), tape, worst_moment(run)?))
        });
        // A run that is out of bounds fails in plainer ways, and is shown only if there is no other.
        let worst = moments.max_by(|(ranked, _, (_, flicker)), (other_ranked, _, (_, other))| {
            ranked.cmp(other_ranked).then(flicker.total_cmp(other))
        });
        let Some((is_ranked, tape, (time, flicker))) = worst else { return Ok(None) };
        let mut player = studio.player(who, tape)?;
        player.seek(player.frame_at(time));
        let name = standings.tape_name(tape);
        let flicker = floored(Some(flicker), Metric::Flicker.floor());
        Ok(Some(Self {
            label: standings.label(who).to_owned(),
            caption: format!(
                "{flicker} texels, on {name} at {time:.2} s{}",
                if is_ranked { "" } else { "; not ranked" }
            ),
            still: still(&player).to_data_url()?,
            space_time: space_time(&mut player, time).to_data_url()?,
        }))
    }
}

/// The time and the size of a run's worst flicker, once its trail has grown if the tape allows.
fn worst_moment(run: &Run) -> Option<(f64, f64)> {
    let grown = if let Some(Value::Number(lifetime)) = run.settings.get(Settings::LIFETIME.key) {
        *lifetime
    } else {
        0.0
    };
    let moments = run.flicker_over_time.iter().filter_map(|(time, flicker)| Some((*time, (*flicker)?)));
    moments.max_by(|a, b| (a.0 > grown).cmp(&(b.0 > grown)).then(a.1.total_cmp(&b.1)))
}

fn still(player: &Player) -> Canvas {
    let mut canvas = Canvas::new(SIZE);
    let mesh = player.flat_mesh();
    let path = player.flat_path();
    let Some([low, high]) = subject(player) else { return canvas };
    let is_near = |place: &DVec2| {
        place.distance(low.midpoint(high)) < low.distance(high) + 3.0 * player.settings().width()
    };
    let places = mesh.vertices.iter().map(|vertex| vertex.place).filter(is_near);
    let [low, high] = bounds(places.chain([low, high])).unwrap_or_default();
    let size = canvas.size;
    let scale = 0.9 * (size.as_dvec2() / (high - low)).min_element();
    let to_pixels =
        |place: DVec2| (place - low.midpoint(high)) * DVec2::new(scale, -scale) + 0.5 * size.as_dvec2();
    let _ = mesh.rasterise(to_pixels, [IVec2::ZERO, size], |sample, uv| {
        canvas.set(sample, checker(uv));
        ControlFlow::Continue(())
    });
    path.iter()
        .flat_map(|piece| piece.array_windows())
        .for_each(|ends| canvas.line(ends.map(to_pixels), PATH));
    canvas
}

/// A row for each frame, with the head on the left. Between probes, `u` is taken to be linear.
fn space_time(player: &mut Player, time: f64) -> Canvas {
    let mut canvas = Canvas::new(SIZE);
    let size = canvas.size;
    let frames = frames_around(player, time, FRAMES);
    let rows = SIZE.y / FRAMES as i32 * FINE;
    for (top, frame) in (0..).step_by(rows as usize).zip(frames) {
        player.seek(frame);
        for &[(from, first_u), (to, last_u)] in
            player.live_figures().unwrap_or_default().texture_along.array_windows()
        {
            for x in (from * f64::from(size.x)).round() as i32..(to * f64::from(size.x)).round() as i32 {
                let fraction = (f64::from(x) / f64::from(size.x) - from) / (to - from);
                let colour = checker(DVec2::new(first_u + (last_u - first_u) * fraction, 0.0));
                (top..top + rows).for_each(|y| canvas.set(IVec2::new(x, y), colour));
            }
        }
    }
    canvas
}
