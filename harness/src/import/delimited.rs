//! Tapes from tables of text, whatever separates their cells.

use std::borrow::Cow;
use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord};
use glam::DVec3;

use super::columns::{Columns, Header, bare_unit};
use super::layout::{Layout, is_comment};
use super::number::{DecimalMark, is_missing};
use super::{TapeSource, TimeUnit};
use crate::error::{check_format, quoted};
use crate::event::Events;
use crate::tape::{Reading, Row};
use crate::{Error, limits};

const FORMAT: &str = "trailbench-tape";
const VERSION: u32 = 1;

pub(super) fn read(text: &str, options: &TapeSource) -> Result<(Vec<Row>, Reading), Error> {
    check_version(text)?;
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
    let mut tracks: BTreeMap<String, Vec<Row>> = BTreeMap::new();
    let (mut rows_seen, mut missing) = (0, 0);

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
        let rows = tracks.entry(track.to_owned()).or_default();
        let Some(row) = parser.parse(record, rows.len() + missing)? else {
            missing += 1;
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
    let mut rows = choose_track(tracks, options.track.as_deref(), &mut reading)?;
    let (unit, per_second) =
        time_scale(options, stated_unit.as_deref()).map_err(|e| e.on_line(layout.header_line))?;
    rows.iter_mut().for_each(|row| row.time /= per_second);
    reading.epoch = parser.epoch.unwrap_or_default() as f64 / per_second;
    reading.choices.insert("time_unit", unit);
    reading.choices.insert("decimal_mark", if mark == DecimalMark::Point { "point" } else { "comma" }.into());
    if missing > 0 {
        reading.warnings.push(format!("{missing} rows have no position, and are skipped"));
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
fn check_version(text: &str) -> Result<(), Error> {
    let first_line = text.lines().next().unwrap_or_default().trim_start_matches(['#', ' ', '"']);
    let Some(rest) = first_line.strip_prefix(FORMAT) else { return Ok(()) };
    let version = rest.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
    check_format(FORMAT, FORMAT, version, VERSION).map_err(|error| error.on_line(1))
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
    mut tracks: BTreeMap<String, Vec<Row>>,
    wanted: Option<&str>,
    reading: &mut Reading,
) -> Result<Vec<Row>, Error> {
    let travel =
        |rows: &[Row]| -> f64 { rows.windows(2).map(|two| two[0].position.distance(two[1].position)).sum() };
    let name = match wanted {
        Some(name) if tracks.contains_key(name) => name.to_owned(),
        Some(name) => {
            let names = tracks.keys().map(String::as_str).filter(|name| !name.is_empty());
            return Err(trailbench_algorithms::Error::unknown("track", name, names).into());
        }
        None => {
            let travels = tracks.iter().map(|(name, rows)| (name, travel(rows)));
            travels.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name.clone()).unwrap_or_default()
        }
    };
    if wanted.is_none() && tracks.len() > 1 {
        let (count, name) = (tracks.len(), quoted(&name));
        reading
            .warnings
            .push(format!("of {count} tracks, {name} moves most and is used; choose with --track"));
    }
    let rows = tracks.remove(&name).unwrap_or_default();
    if !name.is_empty() {
        reading.choices.insert("track", name);
    }
    Ok(rows)
}

fn cell(record: &StringRecord, column: usize) -> &str {
    record.get(column).unwrap_or_default().trim().trim_matches('"')
}

/// The lines below the header.
struct Table<'a> {
    body: Cow<'a, str>,
    layout: &'a Layout,
}

impl<'a> Table<'a> {
    fn new(text: &'a str, layout: &'a Layout) -> Self {
        Self { body: layout.delimiter.prepare(&text[layout.body_offset..]), layout }
    }

    /// Visits each row that holds something, and puts its line on any error.
    fn for_each_record(
        &self,
        mut visit: impl FnMut(&StringRecord) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.layout.delimiter.byte()).comment(Some(b'#'));
        let mut reader = builder.from_reader(self.body.as_bytes());
        let mut record = StringRecord::new();
        let header = &self.layout.header.cells;
        while reader.read_record(&mut record).map_err(|error| Error::new(error.to_string()))? {
            let mut cells = (0..record.len()).map(|column| cell(&record, column));
            let repeats_header = cells.clone().eq(header.iter().map(String::as_str));
            if repeats_header || is_comment(cell(&record, 0)) || cells.all(str::is_empty) {
                continue;
            }
            let outcome = if (header.len()..record.len()).any(|column| !cell(&record, column).is_empty()) {
                let (found, expected) = (record.len(), header.len());
                let hint = "decimal commas need quotes, or semicolons between cells";
                Err(Error::new(format!("the row has {found} cells where the header has {expected}; {hint}")))
            } else {
                visit(&record)
            };
            outcome.map_err(|error| error.on_line(self.line_of(&record)))?;
        }
        Ok(())
    }

    fn line_of(&self, record: &StringRecord) -> usize {
        // A record's position is where the one before it ended, ahead of blank lines and comments.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let rest = self.body.get(offset..).unwrap_or_default();
        let skipped = rest.lines().take_while(|line| line.is_empty() || line.starts_with('#')).count();
        self.layout.body_line + super::text::line_at(&self.body, offset) - 1 + skipped
    }

    /// Decided for the whole file, since `1,234` alone could be either.
    fn decimal_mark(&self) -> Result<DecimalMark, Error> {
        let semicolons = self.layout.delimiter.byte() == b';';
        if !self.body.contains(if self.layout.delimiter.byte() == b',' { '"' } else { ',' }) {
            return Ok(DecimalMark::Point);
        }
        let mut shown: Option<DecimalMark> = None;
        let mut doubt: Option<Error> = None;
        self.for_each_record(|record| {
            for text in self.layout.columns.numeric().map(|column| cell(record, column)) {
                shown = shown.or_else(|| DecimalMark::shown_by(text));
                if doubt.is_none() && text.contains(',') && DecimalMark::Comma.parse(text).is_some() {
                    let cause =
                        "could have a decimal comma or a thousands separator; save the file without either";
                    doubt =
                        Some(Error::new(format!("{} {cause}", quoted(text))).on_line(self.line_of(record)));
                }
            }
            Ok(())
        })?;
        match (shown, doubt) {
            (Some(mark), _) => Ok(mark),
            (None, Some(_)) if semicolons => Ok(DecimalMark::Comma),
            (None, Some(doubt)) => Err(doubt),
            (None, None) => Ok(DecimalMark::Point),
        }
    }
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
        let time = match self.columns.time {
            Some(column) => {
                let split = self.mark.parse_split(cell(record, column));
                let (whole, rest) = split.ok_or_else(|| self.bad_cell(record, column, "is not a number"))?;
                (whole - *self.epoch.get_or_insert(whole)) as f64 + rest
            }
            None => row_number as f64,
        };
        match self.vector(record, &self.columns.position)? {
            Some(position) => Ok(Some(Row {
                time,
                position,
                velocity: self.vector(record, &self.columns.velocity)?,
                events,
            })),
            None if events == Events::NONE => Ok(None),
            None => Err(Error::new("a row with an event needs a position")),
        }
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
