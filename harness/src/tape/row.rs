//! Samples as files give them, before they become a tape.

use glam::{DVec3, Mat3, Quat};

use super::Events;
use crate::support::statistics::median;

/// One sample as a file gives it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row {
    /// Seconds; never less than in the row before.
    pub time: f64,
    pub position: DVec3,
    pub velocity: Option<DVec3>,
    /// A quaternion as x, y, z and w, of any length but zero.
    pub orientation: Option<[f32; 4]>,
    /// The scale, shear and mirror that come before that, which a blade takes on.
    pub scale: Option<Mat3>,
    /// The trail's own rate of time, in the step that ends here.
    pub time_scale: Option<f64>,
    /// Where the game's camera is.
    pub camera: Option<DVec3>,
    pub events: Events,
    /// Of the file, from 1; 0 where it has none.
    pub line: u32,
}

impl Row {
    /// A sample with nothing but its position.
    pub(crate) fn at(time: f64, position: DVec3) -> Self {
        Self { time, position, ..Self::default() }
    }

    /// From the emitter to a point that is fixed in its own axes.
    pub(crate) fn offset_of(&self, point: DVec3) -> DVec3 {
        let turn = self.orientation.map_or(Quat::IDENTITY, |turn| Quat::from_array(turn).normalize());
        (turn * (self.scale.unwrap_or_default() * point.as_vec3())).as_dvec3()
    }

    /// The rows of the frame that runs from `since` to this row, given the time and place of a stop
    /// and of a start within it. An event bears on the step that ends on its row.
    pub(crate) fn with_breaks(self, since: f64, [stop, start]: [Option<(f64, DVec3)>; 2]) -> Vec<Self> {
        let end = Some((self.time, self.position));
        let off = Events::STOP.with(self.events.only(Events::TELEPORT));
        let parts = match (stop, start) {
            (None, None) => return vec![self],
            (Some((stopped, _)), Some((started, _))) if started < stopped => {
                [(start, off), (stop, Events::START), (end, Events::STOP)]
            }
            // With no `stop` event, the frame ends in a jump.
            (_, None) if !self.events.has(Events::STOP) => {
                [(stop, Events::START), (end, Events::TELEPORT), (None, off)]
            }
            (_, None) => [(stop, Events::START), (end, off), (None, off)],
            _ => [(stop, Events::START), (start, off), (end, Events::START)],
        };
        // Rows at one time would be taken for repeats, and a jump between them would be lost.
        let apart = 1e-3 * (self.time - since);
        let mut rows: Vec<Self> = Vec::new();
        for (place, events) in parts {
            let Some((time, position)) = place else { continue };
            let time = time.clamp(since + apart, self.time - 3.0 * apart);
            let time = rows.last().map_or(time, |last| time.max(last.time + apart));
            rows.push(Self { time, position, events, ..self });
        }
        // The breaks are given after any shift of the world, so that comes first.
        rows[0].events = rows[0].events.with(self.events.only(Events::SHIFT.with(Events::CORRECTION)));
        rows.last_mut().into_iter().for_each(|last| last.time = self.time);
        rows
    }
}

/// The usual step between these times. Those that repeat do not count.
pub(crate) fn median_step(times: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    median(times.clone().zip(times.skip(1)).map(|(before, time)| time - before).filter(|step| *step > 0.0))
}
