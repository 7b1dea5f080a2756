//! Motion that is drawn by hand, one sample at a time.

use std::fmt::Write;

use glam::DVec2;
use itertools::Itertools;

use super::{Events, Reading, Row, Tape};
use crate::support::Error;

/// Strokes in the XY plane, which become a tape or a tape's file.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    rows: Vec<Row>,
    pen_is_down: bool,
}

impl Sketch {
    /// Lets `dt` seconds pass, after which the pen is down at this point, or lifted.
    ///
    /// The sketch starts when the pen first comes down. What is not finite is passed over.
    pub fn advance(&mut self, dt: f64, pen: Option<DVec2>) {
        let pen = pen.filter(|point| point.is_finite()).map(|point| point.extend(0.0));
        let (time, position) = match (self.rows.last(), pen) {
            (None, Some(point)) => (0.0, point),
            // Times are kept to the microsecond, so that the file is short and still exact.
            (Some(last), _) if dt >= 1e-5 && dt.is_finite() => {
                (((last.time + dt) * 1e6).round() / 1e6, pen.unwrap_or(last.position))
            }
            _ => return,
        };
        let events = match (self.pen_is_down, pen.is_some()) {
            (true, false) => Events::STOP,
            (false, true) if time > 0.0 => Events::TELEPORT.with(Events::START),
            _ => Events::NONE,
        };
        self.pen_is_down = pen.is_some();
        self.rows.push(Row { events, ..Row::at(time, position) });
    }

    /// The time of the last sample.
    pub fn duration(&self) -> f64 {
        self.rows.last().map_or(0.0, |row| row.time)
    }

    /// The tape so far, once there are two samples.
    pub fn tape(&self, name: &str) -> Result<Tape, Error> {
        Tape::from_rows(name, self.rows.clone(), Reading::of_format("drawn"))
    }

    /// The tape in its clean form, which reads back to the same samples.
    pub fn to_csv(&self) -> String {
        let mut text = "# trailbench-tape version 1\ntime,x,y,event\n".to_owned();
        for Row { time, position, events, .. } in &self.rows {
            let events = events.names().join("+");
            // Writing to a string cannot fail.
            let _ = writeln!(text, "{time},{},{},{events}", position.x, position.y);
        }
        text
    }
}
