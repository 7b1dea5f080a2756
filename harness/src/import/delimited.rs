//! Tapes from tables of text, whatever separates their cells.

use std::collections::BTreeMap;

use csv::StringRecord;
use glam::{DVec3, DVec4};

use super::columns::{Columns, Header, bare_unit};
use super::layout::Layout;
use super::number::{DecimalMark, is_missing};
use super::table::{Table, cell};
use super::{TapeSource, TimeUnit};
use crate::error::{check_version, quoted};
use crate::event::Events;
use crate::tape::{Reading, Row};
use crate::{Error, limits};

const FORMAT: &str = "trailbench-tape";
const VERSION: u32 = 1;

#[derive(Default)]
struct Track {
    rows: Vec<Row>,
    /// Rows with no position.
    missing: usize,
}

pub(super) fn read(text: &str, options: &TapeSource) -> Result<(Vec<Row>, Reading), Error> {
    check_stated_version(text)?;
    if let Some(clip) = &options.clip {
        return Err(Error::new(format!("a table has no clips, so --clip {} cannot apply", quoted(clip))));
    }
    if let Some(rate) = options.sample_rate.filter(|rate| !(1e-3..=1e9).contains(rate)) {
        return Err(Error::new(format!("--sample-rate must be a number from 0.001 to 1e9, not `{rate}`")));
    }
    let layout = Layout::find(text, options)?;
    let table = Table::new(text, &layout);
    let mark = table.decimal_mark()?;
    let mut parser = RowParser { header: &layout.header, columns: &layout.columns, mark, epoch: None };
    let mut stated_unit = layout.columns.time.and_then(|time| layout.header.unit(time)).map(str::to_owned);
    let mut tracks: BTreeMap<String, Track> = BTreeMap::new();
    let mut rows_seen = 0;

    table.for_each_record(|record| {
        if rows_seen == 0 && parser.is_units_row(record) {
            let unit = layout.columns.time.map(|time| bare_unit(cell(record, time)));
            stated_unit = stated_unit.take().or(unit.filter(|unit| !unit.is_empty()).map(str::to_owned));
            return Ok(());
        }
        rows_seen += 1;
        if rows_seen > limits::SAMPLES {
            return Err(Error::new(format!(
                "the tape has more than the limit of {} samples",
                limits::SAMPLES
            )));
        }
        let track = layout.columns.track.map_or("", |track| cell(record, track));
        let Track { rows, missing } = tracks.entry(track.to_owned()).or_default();
        let Some(row) = parser.parse(record, rows.len() + *missing)? else {
            *missing += 1;
            return Ok(());
        };
        if rows.last().is_some_and(|before| row.time < before.time) {
            let time = layout.columns.time.map_or("", |time| cell(record, time));
            return Err(Error::new(format!("time runs backwards, to {}", quoted(time))));
        }
        rows.push(row);
        Ok(())
    })?;

    let mut reading = layout.describe();
    let Track { mut rows, missing } = choose_track(tracks, options.track.as_deref(), &mut reading)?;
    let (unit, per_second) =
        time_scale(options, stated_unit.as_deref()).map_err(|e| e.on_line(layout.header_line))?;
    rows.iter_mut().for_each(|row| row.time /= per_second);
    reading.epoch = parser.epoch.unwrap_or_default() as f64 / per_second;
    reading.choices.insert("time_unit", unit);
    reading.choices.insert("decimal_mark", if mark == DecimalMark::Point { "point" } else { "comma" }.into());
    if missing > 0 {
        reading.warnings.push(format!("{missing} rows have no position, and are skipped"));
    }
    if layout.header.has_part_of_quaternion() {
        reading.warnings.push("an orientation needs each of qx, qy, qz and qw once, so none is read".into());
    }
    let unturned = rows.iter().filter(|row| row.orientation.is_none()).count();
    if unturned > 0 && layout.columns.orientation.is_some() {
        reading.warnings.push(format!("{unturned} rows have no usable orientation, and keep the one before"));
    }
    if let [first, .., last] = rows[..] {
        let step = (last.time - first.time) / (rows.len() - 1) as f64;
        if step > 1.0 && rows.len() > 9 && options.time_unit.is_none() && stated_unit.is_none() {
            let hint = "if times are not in seconds, give --time-unit";
            reading.warnings.push(format!("samples are {step:.1} s apart; {hint}"));
        }
    }
    Ok((rows, reading))
}

/// A tape may open with `# trailbench-tape version N`. Without that it is version 1.
fn check_stated_version(text: &str) -> Result<(), Error> {
    let first_line = text.lines().next().unwrap_or_default().trim_start_matches(['#', ' ', '"']);
    let Some(rest) = first_line.strip_prefix(FORMAT) else { return Ok(()) };
    let version = rest.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
    check_version(FORMAT, version, VERSION).map_err(|error| error.on_line(1))
}

/// The name of the time column's unit, and how many of it make a second.
fn time_scale(options: &TapeSource, stated: Option<&str>) -> Result<(String, f64), Error> {
    if let Some(rate) = options.sample_rate {
        return Ok((format!("frames at {rate} Hz"), rate));
    }
    let unit = match (options.time_unit, stated) {
        (Some(unit), _) => unit,
        (None, None) => TimeUnit::Seconds,
        (None, Some(stated)) => stated.parse().map_err(|_| {
            Error::new(format!("times are in {}; give --time-unit or --sample-rate", quoted(stated)))
        })?,
    };
    let (symbol, per_second) = unit.symbol_and_rate();
    Ok((symbol.to_owned(), per_second))
}

/// The track that was asked for, or else the one that moves most.
fn choose_track(
    mut tracks: BTreeMap<String, Track>,
    wanted: Option<&str>,
    reading: &mut Reading,
) -> Result<Track, Error> {
    let travel =
        |rows: &[Row]| -> f64 { rows.windows(2).map(|two| two[0].position.distance(two[1].position)).sum() };
    let name = match wanted {
        Some(name) if tracks.contains_key(name) => name.to_owned(),
        Some(name) => {
            let names = tracks.keys().map(String::as_str).filter(|name| !name.is_empty());
            return Err(trailbench_algorithms::Error::unknown("track", name, names).into());
        }
        None => {
            let travels = tracks.iter().map(|(name, track)| (name, travel(&track.rows)));
            travels.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name.clone()).unwrap_or_default()
        }
    };
    if wanted.is_none() && tracks.len() > 1 {
        let (count, name) = (tracks.len(), quoted(&name));
        reading
            .warnings
            .push(format!("of {count} tracks, {name} moves most and is used; choose with --track"));
    }
    let track = tracks.remove(&name).unwrap_or_default();
    if !name.is_empty() {
        reading.choices.insert("track", name);
    }
    Ok(track)
}

struct RowParser<'a> {
    header: &'a Header,
    columns: &'a Columns,
    mark: DecimalMark,
    /// The whole part of the first time, which is taken off all times before they become `f64`.
    epoch: Option<i64>,
}

impl RowParser<'_> {
    fn is_units_row(&self, record: &StringRecord) -> bool {
        let mut cells = self.columns.numeric().map(|column| cell(record, column));
        let has_unit = cells.clone().any(|text| !is_missing(text));
        has_unit && cells.all(|text| !text.contains(|c: char| c.is_ascii_digit()))
    }

    /// The row, with its time still in the file's unit; `None` for a missing sample.
    fn parse(&mut self, record: &StringRecord, row_number: usize) -> Result<Option<Row>, Error> {
        let events = match self.columns.event.map(|event| cell(record, event)) {
            Some(text) if !is_missing(text) => Events::parse(text)?,
            _ => Events::NONE,
        };
        let Some(position) = self.vector(record, &self.columns.position)? else {
            let lost_event = events != Events::NONE;
            return if lost_event {
                Err(Error::new("a row with an event needs a position"))
            } else {
                Ok(None)
            };
        };
        let time = match self.columns.time {
            Some(column) => {
                let split = self.mark.parse_split(cell(record, column));
                let (whole, rest) = split.ok_or_else(|| self.bad_cell(record, column, "is not a number"))?;
                (whole - *self.epoch.get_or_insert(whole)) as f64 + rest
            }
            None => row_number as f64,
        };
        Ok(Some(Row {
            time,
            position,
            velocity: self.vector(record, &self.columns.velocity)?,
            orientation: self.orientation(record),
            events,
        }))
    }

    /// Most shapes need none, so a bad one is counted in a warning rather than refused.
    fn orientation(&self, record: &StringRecord) -> Option<[f32; 4]> {
        let number = |text: &str| DecimalMark::shown_by(text).unwrap_or(self.mark).parse(text);
        let [x, y, z, w] = self.columns.orientation?.map(|column| number(cell(record, column)));
        Some(DVec4::new(x?, y?, z?, w?).try_normalize()?.as_vec4().to_array())
    }

    /// `None` where every cell is missing.
    fn vector(&self, record: &StringRecord, columns: &[usize]) -> Result<Option<DVec3>, Error> {
        if columns.iter().all(|column| is_missing(cell(record, *column))) {
            return Ok(None);
        }
        let mut vector = DVec3::ZERO;
        for (axis, &column) in columns.iter().enumerate() {
            let number = self.mark.parse(cell(record, column));
            vector[axis] = number.ok_or_else(|| self.bad_cell(record, column, "is not a number"))?;
            if vector[axis].abs() > limits::COORDINATE {
                return Err(self.bad_cell(
                    record,
                    column,
                    &format!("is past the limit of {:e}", limits::COORDINATE),
                ));
            }
        }
        Ok(Some(vector))
    }

    fn bad_cell(&self, record: &StringRecord, column: usize, fault: &str) -> Error {
        let (text, label) = (cell(record, column), quoted(&self.header.label(column)));
        if text.is_empty() {
            return Error::new(format!("column {label} is empty"));
        }
        let mixed = DecimalMark::shown_by(text).is_some_and(|mark| mark != self.mark);
        let fault = if mixed { "has another decimal mark than the rows before" } else { fault };
        Error::new(format!("{} in column {label} {fault}", quoted(text)))
    }
}
