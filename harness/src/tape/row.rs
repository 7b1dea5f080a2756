//! Samples as files give them, before they become a tape.

use glam::{DAffine3, DVec3};

use super::Events;
use crate::support::statistics::median;

/// One sample as a file gives it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// Seconds; never less than in the row before.
    pub time: f64,
    pub position: DVec3,
    pub velocity: Option<DVec3>,
    /// A quaternion as x, y, z and w, of any length but zero.
    pub orientation: Option<[f32; 4]>,
    pub events: Events,
}

impl Row {
    /// A sample with nothing but its position.
    pub(crate) fn at(time: f64, position: DVec3) -> Self {
        Self { time, position, velocity: None, orientation: None, events: Events::NONE }
    }

    /// A sample of a joint or a node. One that is scaled to nothing has no orientation.
    pub(crate) fn posed(time: f64, pose: &DAffine3) -> Self {
        let (_, rotation, position) = pose.to_scale_rotation_translation();
        let orientation = glam::DVec4::from(rotation).try_normalize().map(|parts| parts.as_vec4().to_array());
        Self { orientation, ..Self::at(time, position) }
    }
}

/// The usual time from one row to the next. Rows that repeat a time do not count.
pub(crate) fn median_step(rows: &[Row]) -> Option<f64> {
    median(rows.array_windows().map(|[before, row]| row.time - before.time).filter(|step| *step > 0.0))
}
