//! A file's samples, stored so that a long log pays only for the columns that it has.

use glam::{DAffine3, DVec3, Mat3};

use super::pose::rotation_and_scale;
use super::{Events, Row};

/// What every row has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub time: f64,
    pub position: DVec3,
    pub events: Events,
    pub line: u32,
}

/// It is only as long as its last value needs.
#[derive(Clone, Debug, Default)]
struct Column<T>(Vec<Option<T>>);

impl<T: Copy> Column<T> {
    fn set_last(&mut self, index: usize, value: Option<T>) {
        self.0.truncate(index);
        if value.is_some() {
            self.0.resize(index, None);
            self.0.push(value);
        }
    }

    fn get(&self, index: usize) -> Option<T> {
        self.0.get(index).copied().flatten()
    }
}

/// Rows at rising times.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    samples: Vec<Sample>,
    velocities: Column<DVec3>,
    orientations: Column<[f32; 4]>,
    scales: Column<Mat3>,
    time_scales: Column<f64>,
    cameras: Column<DVec3>,
    /// How many were replaced by a later one at the same time.
    pub repeats: usize,
    /// Whether the last pose was a mirror image.
    is_mirrored: Option<bool>,
}

impl Rows {
    pub(crate) fn push(&mut self, row: Row) {
        let Row { time, position, velocity, orientation, scale, time_scale, camera, mut events, line } = row;
        if let Some(repeated) = self.samples.pop_if(|last| last.time == time) {
            events = events.with(repeated.events);
            self.repeats += 1;
        }
        let index = self.samples.len();
        self.samples.push(Sample { time, position, events, line });
        self.velocities.set_last(index, velocity);
        self.orientations.set_last(index, orientation);
        self.scales.set_last(index, scale);
        self.time_scales.set_last(index, time_scale);
        self.cameras.set_last(index, camera);
    }

    /// A sample of a joint or a node. One that is scaled to nothing has no orientation. A mirror's flip is a jump.
    pub(crate) fn push_pose(&mut self, time: f64, pose: &DAffine3) {
        let parts = rotation_and_scale(pose.matrix3);
        let volume = pose.matrix3.determinant();
        let flips = volume != 0.0 && self.is_mirrored.replace(volume < 0.0) == Some(volume > 0.0);
        self.push(Row {
            orientation: parts.map(|(rotation, _)| rotation.as_quat().to_array()),
            scale: Some(parts.map_or(Mat3::ZERO, |(_, scale)| scale.as_mat3())),
            events: if flips { Events::TELEPORT } else { Events::NONE },
            ..Row::at(time, pose.translation)
        });
    }

    pub(crate) fn samples(&self) -> &[Sample] {
        &self.samples
    }

    pub(crate) fn len(&self) -> usize {
        self.samples.len()
    }

    fn row(&self, index: usize, Sample { time, position, events, line }: Sample) -> Row {
        Row {
            time,
            position,
            velocity: self.velocities.get(index),
            orientation: self.orientations.get(index),
            scale: self.scales.get(index),
            time_scale: self.time_scales.get(index),
            camera: self.cameras.get(index),
            events,
            line,
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = Row> + Clone {
        self.samples.iter().enumerate().map(|(index, sample)| self.row(index, *sample))
    }

    /// The same, but it gives its memory back as it goes.
    pub(super) fn drain(mut self) -> impl Iterator<Item = Row> {
        self.samples.reverse();
        (0..).map_while(move |index: usize| {
            if index.is_multiple_of(1 << 18) {
                self.samples.shrink_to_fit();
            }
            let sample = self.samples.pop()?;
            Some(self.row(index, sample))
        })
    }
}

impl Extend<Row> for Rows {
    fn extend<I: IntoIterator<Item = Row>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.push(row));
    }
}

impl FromIterator<Row> for Rows {
    fn from_iter<I: IntoIterator<Item = Row>>(all: I) -> Self {
        let mut rows = Self::default();
        rows.extend(all);
        rows
    }
}

impl From<Vec<Row>> for Rows {
    fn from(rows: Vec<Row>) -> Self {
        rows.into_iter().collect()
    }
}
