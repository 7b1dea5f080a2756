//! From a table's cells to one sample.

use glam::{DVec3, DVec4};

use super::columns::{Body, Columns, Header};
use super::names::{bare_unit, split_unit};
use super::number::{DecimalMark, is_missing};
use super::times::{Stamp, Times};
use super::vector::Parts;
use super::{Record, cell};
use crate::import::TapeSource;
use crate::support::error::quoted;
use crate::support::{Error, limits};
use crate::tape::{Events, Row, UnknownEvents};

const NO_NUMBER: &str = "is not a number";

/// A sample, or else the column in which it has no value.
pub(super) type Sample = Result<Row, usize>;

pub(super) struct RowParser<'a> {
    header: &'a Header,
    columns: &'a Columns,
    mark: DecimalMark,
    pub times: Times<'a>,
    /// For each column: by the header, or else by the first cell that has one.
    units: Vec<Option<String>>,
}

impl<'a> RowParser<'a> {
    pub(super) fn new(
        header: &'a Header,
        columns: &'a Columns,
        mark: DecimalMark,
        options: &'a TapeSource,
    ) -> Self {
        let times = Times::new(options, columns.time.and_then(|time| header.unit(time)));
        let units = (0..header.cells.len()).map(|column| header.unit(column).map(str::to_owned)).collect();
        Self { header, columns, mark, times, units }
    }

    /// Takes the unit of time from a row of units, and says whether it is one.
    pub(super) fn takes_units(&mut self, record: &dyn Record) -> bool {
        let mut cells = self.columns.numeric().map(|column| cell(record, column));
        let has_unit = cells.clone().any(|text| !is_missing(text));
        let is_units = has_unit && cells.all(|text| !text.contains(char::is_numeric) || text.contains('^'));
        let unit = self
            .columns
            .time
            .map(|time| bare_unit(cell(record, time)))
            .filter(|unit| is_units && !unit.is_empty());
        self.times.stated_unit = self.times.stated_unit.take().or(unit.map(str::to_owned));
        is_units
    }

    pub(super) fn events(&self, record: &dyn Record, line: usize, unknown: &mut UnknownEvents) -> Events {
        let text = self.columns.event.map(|event| cell(record, event)).filter(|text| !is_missing(text));
        text.map_or(Events::NONE, |text| unknown.parse(text, || line))
    }

    /// `row_number` counts the track's rows, and stands in for a time column.
    pub(super) fn parse(
        &mut self,
        record: &dyn Record,
        body: &Body,
        row_number: usize,
        events: Events,
    ) -> Result<Sample, Error> {
        let time = match self.columns.time {
            Some(column) if is_missing(cell(record, column)) => Err(column),
            Some(column) => {
                let text = self.without_unit(cell(record, column), column)?;
                if self.times.stated_unit.is_none() {
                    self.times.stated_unit.clone_from(&self.units[column]);
                }
                let fault = if text.contains(':') {
                    "is no time such as 12:30:05.25 or 2026-01-31T12:30:05Z"
                } else {
                    NO_NUMBER
                };
                let stamp =
                    Stamp::parse(text, self.mark).ok_or_else(|| self.bad_cell(text, column, fault))?;
                Ok(self.times.seconds(stamp)?)
            }
            None => Ok(self.times.of_row(row_number)?),
        };
        let position = self.vector(record, &body.position)?;
        let velocity = self.vector(record, &body.velocity)?.ok();
        let orientation = self.orientation(record, body);
        // A track that is itself the camera is not seen from there.
        let camera = Some(&self.columns.camera).filter(|camera| **camera != body.position);
        let camera = camera.and_then(|camera| self.vector(record, camera).ok()?.ok());
        let time_scale = self.time_scale(record)?;
        let sample = time.and_then(|time| {
            Ok(Row { velocity, orientation, time_scale, camera, events, ..Row::at(time, position?) })
        });
        if sample.is_err() && events != Events::NONE {
            return Err(Error::new("a row with an event needs a time and a position"));
        }
        Ok(sample)
    }

    fn time_scale(&self, record: &dyn Record) -> Result<Option<f64>, Error> {
        let given = self.columns.time_scale.map(|column| (cell(record, column), column));
        let read = |(text, column): (&str, usize)| {
            let rate = DecimalMark::shown_by(text).unwrap_or(self.mark).parse(text);
            let fault = format!("is no rate of time from 0 to {}", limits::TIME_SCALE);
            rate.filter(|rate| (0.0..=limits::TIME_SCALE).contains(rate))
                .ok_or_else(|| self.bad_cell(text, column, &fault))
        };
        given.filter(|(text, _)| !is_missing(text)).map(read).transpose()
    }

    /// Most shapes need none, so a bad one is counted in a warning rather than refused.
    fn orientation(&self, record: &dyn Record, body: &Body) -> Option<[f32; 4]> {
        let number = |text: &str| DecimalMark::shown_by(text).unwrap_or(self.mark).parse(text);
        let [x, y, z, w] =
            <[&str; 4]>::try_from(Parts::of(record, &body.orientation).texts()).ok()?.map(number);
        Some(DVec4::new(x?, y?, z?, w?).try_normalize()?.as_vec4().to_array())
    }

    /// The vector, or else the first of its columns that has no value.
    fn vector(&mut self, record: &dyn Record, columns: &[usize]) -> Result<Result<DVec3, usize>, Error> {
        let Some(&first) = columns.first() else { return Ok(Err(0)) };
        let parts = Parts::of(record, columns);
        let is_one_cell = columns.len() == 1;
        match parts.texts() {
            _ if is_one_cell && is_missing(cell(record, first)) => return Ok(Err(first)),
            [_, _] | [_, _, _] => {}
            _ => {
                let fault =
                    "is no vector such as (1, 2, 3); name a column for each axis with --position X,Y[,Z]";
                return Err(self.bad_cell(cell(record, first), first, fault));
            }
        }
        let mut vector = Ok(DVec3::ZERO);
        for (axis, (text, &column)) in parts.texts().iter().zip(columns.iter().cycle()).enumerate() {
            let text = self.without_unit(text, column)?;
            // An engine that prints a vector groups no thousands.
            let mark = if is_one_cell { DecimalMark::in_plain(text) } else { self.mark };
            match mark.parse(text) {
                Some(number) if number.abs() <= limits::COORDINATE => {
                    vector.iter_mut().for_each(|vector| vector[axis] = number)
                }
                Some(_) => {
                    let fault = format!("is past the limit of {:e}", limits::COORDINATE);
                    return Err(self.bad_cell(text, column, &fault));
                }
                None if is_missing(text) => vector = vector.and(Err(column)),
                None => return Err(self.bad_cell(text, column, NO_NUMBER)),
            }
        }
        Ok(vector)
    }

    fn without_unit<'t>(&mut self, text: &'t str, column: usize) -> Result<&'t str, Error> {
        let (number, Some(unit)) = split_unit(text) else { return Ok(text) };
        let stated = self.units[column].get_or_insert_with(|| unit.to_owned());
        if stated == unit {
            return Ok(number);
        }
        let fault = format!("is not in {}, as the rest are", quoted(stated));
        Err(self.bad_cell(text, column, &fault))
    }

    fn bad_cell(&self, text: &str, column: usize, fault: &str) -> Error {
        let mixed = fault == NO_NUMBER && DecimalMark::shown_by(text).is_some_and(|mark| mark != self.mark);
        let fault = if mixed { "has another decimal mark than the rows before" } else { fault };
        error!("{} in column {} {fault}", quoted(text), quoted(&self.header.label(column)))
    }
}
