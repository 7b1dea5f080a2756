//! Sorts a table's rows into tracks, and keeps the one that is used.

use std::collections::HashMap;

use super::number::DecimalMark;
use super::objects::{Suspect, taking_turns};
use super::rows::RowParser;
use super::{Record, Table, cell};
use crate::import::TapeSource;
use crate::import::choice::{Odometer, choose};
use crate::support::error::{counted, quoted};
use crate::support::{Error, limits};
use crate::tape::{Events, Motion, Reading, Row, Rows, SHORT_LIVED, UnknownEvents, median_step};

/// A step this many times the usual one is a gap.
const GAP: f64 = 3.5;
/// Objects come and go if none lasts for this share of the log.
const SHORT_LIFE: f64 = 0.5;
/// So many columns are tried as the one that tells tracks apart.
const MAX_TRIES: usize = 4;
const TRACK_HINT: &str = "; if the file holds several tracks, call their column `track`";

#[derive(Default)]
struct Track {
    name: String,
    body: usize,
    odometer: Odometer,
    /// How many rows have no whole sample, and the first one's line and empty column.
    skipped: Option<(usize, usize, usize)>,
    /// It refuses this track alone.
    fault: Option<Error>,
}

impl Track {
    fn new(group: &str, table: &dyn Table, body: usize) -> Self {
        let own = &table.columns().bodies[body].name;
        let joint = if group.is_empty() || own.is_empty() { "" } else { "/" };
        Self { name: format!("{group}{joint}{own}"), body, ..Self::default() }
    }
}

/// What all the bodies of one row share.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    row_number: usize,
    events: Events,
}

/// The rows that share a name in the track column. Each of their bodies is a track.
struct Group {
    /// Or just a number of its own, where its tracks are made as they are met.
    first_track: usize,
    rows_seen: usize,
}

/// One pass over the table.
struct Scan<'a> {
    parser: RowParser<'a>,
    track_column: Option<usize>,
    tracks: Vec<Track>,
    /// The samples of one track alone, since a file may hold hundreds.
    kept: usize,
    rows: Rows,
    /// Over all tracks.
    samples: usize,
    repeated_times: usize,
    totals_line: Option<usize>,
    unknown_events: UnknownEvents,
    /// With no track column, those that might be one.
    suspects: Vec<Suspect>,
}

pub(super) fn read(table: &dyn Table, options: &TapeSource, reading: &mut Reading) -> Result<Rows, Error> {
    let header = table.header();
    let columns = table.columns();
    let mark = table.decimal_mark()?;
    let scan = |track_column: Option<usize>, kept: usize| Scan::new(table, options, mark, track_column, kept);
    let mut first = scan(columns.track, 0);
    // Only times that clash show that a column such as `id` or `name` means a track.
    if columns.track.is_none()
        && (options.track.is_some() && columns.bodies.len() == 1
            || first
                .as_ref()
                .map_or(true, |scan| scan.clashes() || scan.tracks.iter().all(|own| own.fault.is_some())))
    {
        let sorts = |scan: &Scan| {
            !scan.clashes()
                && scan.tracks.iter().any(|own| own.fault.is_none())
                && scan.samples >= 2 * scan.tracks.len()
        };
        let mut tries = header.possible_tracks().take(MAX_TRIES).map(|column| scan(Some(column), 0));
        first = tries.find(|scan| scan.as_ref().is_ok_and(sorts)).unwrap_or(first);
    }
    let mut scanned = first?;
    if let Some(column) =
        scanned.suspects.iter().find(|suspect| suspect.tells_objects_apart()).map(|suspect| suspect.column)
    {
        drop(scanned);
        scanned = scan(Some(column), 0)?;
    }
    let tracks: Vec<Motion> = scanned.tracks.iter().map(|track| track.odometer.motion(&track.name)).collect();
    let chosen = choose("track", &tracks, options.track.as_deref(), reading)?;
    if let Some(fault) = scanned.tracks.get_mut(chosen).and_then(|track| track.fault.take()) {
        return Err(fault);
    }
    let ends = || {
        scanned.tracks.iter().filter_map(|track| Some([track.odometer.first_time, track.odometer.last?.0]))
    };
    let span = ends().flatten().fold(f64::MIN, f64::max) - ends().flatten().fold(f64::MAX, f64::min);
    if tracks.len() > 2 && tracks.iter().all(|track| track.duration_s < SHORT_LIFE * span) {
        reading.choices.insert(SHORT_LIVED, counted(tracks.len(), "object"));
    }
    if chosen != scanned.kept {
        let track_column = scanned.track_column;
        drop(scanned);
        scanned = scan(track_column, chosen)?;
    }
    if tracks.iter().any(|track| !track.name.is_empty()) {
        reading.tracks = tracks;
    }
    reading.choices.insert("decimal_mark", if mark == DecimalMark::Point { "point" } else { "comma" }.into());
    scanned.finish(table, reading)
}

impl<'a> Scan<'a> {
    fn new(
        table: &'a dyn Table,
        options: &'a TapeSource,
        mark: DecimalMark,
        track_column: Option<usize>,
        kept: usize,
    ) -> Result<Self, Error> {
        let columns = table.columns();
        let mut scan = Self {
            parser: RowParser::new(table.header(), columns, mark, options),
            track_column,
            tracks: Vec::new(),
            kept,
            rows: Rows::default(),
            samples: 0,
            repeated_times: 0,
            totals_line: None,
            unknown_events: UnknownEvents::default(),
            suspects: if track_column.is_none() { Suspect::all(table) } else { Vec::new() },
        };
        let mut groups: HashMap<String, Group> = HashMap::new();
        // Where a row need not tell of every body, a track is made when it is first met.
        let mut met: HashMap<[usize; 2], usize> = HashMap::new();
        table.for_each_record(&mut |record, line| {
            if groups.is_empty() && scan.parser.takes_units(record) {
                return Ok(());
            }
            if track_column != Some(0) && is_totals(record) {
                scan.totals_line = Some(line);
                return Ok(());
            }
            let name = track_column.map_or("", |column| cell(record, column));
            if !groups.contains_key(name) {
                let first_track = if record.bodies().is_some() { groups.len() } else { scan.tracks.len() };
                groups.insert(name.to_owned(), Group { first_track, rows_seen: 0 });
                if record.bodies().is_none() {
                    scan.tracks.extend((0..columns.bodies.len()).map(|body| Track::new(name, table, body)));
                }
            }
            let Some(Group { first_track, rows_seen }) = groups.get_mut(name) else { return Ok(()) };
            let place = Place {
                line,
                row_number: *rows_seen,
                events: scan.parser.events(record, line, &mut scan.unknown_events),
            };
            *rows_seen += 1;
            limits::check_samples(*rows_seen)?;
            limits::check_tracks(scan.tracks.len())?;
            let Some(bodies) = record.bodies() else {
                return (0..columns.bodies.len())
                    .try_for_each(|body| scan.add(table, record, place, *first_track + body));
            };
            bodies.iter().try_for_each(|body| {
                let track = *met.entry([*first_track, *body]).or_insert_with(|| {
                    scan.tracks.push(Track::new(name, table, *body));
                    scan.tracks.len() - 1
                });
                scan.add(table, record, place, track)
            })
        })?;
        Ok(scan)
    }

    fn clashes(&self) -> bool {
        10 * self.repeated_times > self.samples
    }

    /// A fault in one of several tracks waits until that is chosen.
    fn add(
        &mut self,
        table: &dyn Table,
        record: &dyn Record,
        place: Place,
        index: usize,
    ) -> Result<(), Error> {
        if self.tracks[index].fault.is_some() {
            return Ok(());
        }
        let is_alone = self.track_column.is_none() && table.columns().bodies.len() == 1;
        self.read(table, record, place, index).or_else(|fault| {
            self.tracks[index].fault = Some(fault.clone().on_line(place.line));
            if is_alone { Err(fault) } else { Ok(()) }
        })
    }

    fn read(
        &mut self,
        table: &dyn Table,
        record: &dyn Record,
        place: Place,
        index: usize,
    ) -> Result<(), Error> {
        let Place { line, row_number, events } = place;
        let track = &mut self.tracks[index];
        let columns = table.columns();
        let sample = self.parser.parse(record, &columns.bodies[track.body], row_number, events)?;
        let row = match sample {
            Ok(row) => Row { line: line as u32, ..row },
            Err(column) => {
                track.skipped.get_or_insert((0, line, column)).0 += 1;
                return Ok(());
            }
        };
        let before = track.odometer.last.map(|(time, _)| time);
        if before.is_some_and(|before| row.time < before) {
            let time = quoted(columns.time.map_or("", |time| cell(record, time)));
            let hint = if self.track_column.is_none() { TRACK_HINT } else { "" };
            return Err(error!(
                "time runs backwards, to {time}; if a new take starts here, pick one by its number, as in --clip 1 or --clip 2{hint}"
            ));
        }
        track.odometer.add(row.time, row.position);
        limits::check_duration(row.time - track.odometer.first_time, limits::TIME_UNIT_HINT)?;
        self.samples += 1;
        self.repeated_times += usize::from(before == Some(row.time));
        self.suspects.retain_mut(|suspect| suspect.add(cell(record, suspect.column), &row));
        self.rows.extend((index == self.kept).then_some(row));
        Ok(())
    }

    fn finish(mut self, table: &dyn Table, reading: &mut Reading) -> Result<Rows, Error> {
        let header = table.header();
        let columns = table.columns();
        let Some(track) = self.tracks.get(self.kept) else {
            return Err(Error::new("there are no rows below the header").on_line(table.header_line()));
        };
        let body = &columns.bodies[track.body];
        if let Some((count, line, column)) = track.skipped {
            let label = quoted(&header.label(column));
            if self.rows.len() < 2 {
                let hint = "to leave a column out, name the others with --position or --time";
                return Err(
                    error!("column {label} is empty, which leaves under two samples; {hint}").on_line(line)
                );
            }
            reading.warn(format!(
                "skipped {} with no position or no time, from line {line} on, where {label} has no value",
                counted(count, "row")
            ));
        }
        let unturned = self.rows.iter().filter(|row| row.orientation.is_none()).count();
        let unfilmed = self.rows.iter().filter(|row| row.camera.is_none()).count();
        let used = [
            ("time_column", columns.time.as_slice()),
            ("position_columns", &body.position),
            ("velocity_columns", &body.velocity),
            ("orientation_columns", if unturned < self.rows.len() { &body.orientation } else { &[] }),
            ("camera_columns", if unfilmed < self.rows.len() { &columns.camera } else { &[] }),
            ("time_scale_column", columns.time_scale.as_slice()),
            ("event_column", columns.event.as_slice()),
            ("track_column", self.track_column.as_slice()),
        ];
        reading
            .choices
            .extend(used.iter().filter(|(_, at)| !at.is_empty()).map(|(key, at)| (*key, header.labels(at))));
        // One cell that never holds four numbers is an angle, or three.
        let lacks_turns = unturned > 0 && (body.orientation.len() == 4 || unturned < self.rows.len());
        if let Some(count) = taking_turns(&self.rows).filter(|_| self.track_column.is_none()) {
            let cause =
                format!("the rows go back and forth between {count} paths, but no column names the objects");
            return Err(
                Error::new(cause + "; log a column `track`").on_line(self.rows.samples()[1].line as usize)
            );
        }
        let doubts = [
            self.unknown_events.warning(),
            (1..self.rows.len()).contains(&unfilmed).then(|| {
                format!("the camera is bridged over {} in which it has no position", counted(unfilmed, "row"))
            }),
            self.totals_line.map(|line| format!("the totals in line {line} are skipped")),
            (self.track_column.is_none() && self.clashes() && self.repeated_times > 1)
                .then(|| format!("many rows share their time{TRACK_HINT}")),
            (body.is_guess && columns.bodies.len() == 1).then(|| {
                format!(
                    "{} are taken for the position; if not, give --position",
                    quoted(&header.labels(&body.position))
                )
            }),
            header
                .has_part_of_quaternion()
                .then(|| "an orientation needs each of qx, qy, qz and qw once, so none is read".into()),
            lacks_turns
                .then(|| format!("{unturned} rows have no usable orientation, and keep the one before")),
        ];
        reading.warnings.extend(doubts.into_iter().flatten());
        self.parser.times.describe(&mut self.rows, reading)?;
        reading.warnings.extend(gaps(&self.rows));
        Ok(self.rows)
    }
}

pub(super) fn is_totals(record: &dyn Record) -> bool {
    ["total", "totals", "sum"]
        .iter()
        .any(|word| cell(record, 0).trim_end_matches(':').eq_ignore_ascii_case(word))
}

fn gaps(rows: &Rows) -> Option<String> {
    let rows = rows.samples();
    let steps =
        || rows.array_windows().map(|[before, row]| (row.time - before.time, before.time - rows[0].time));
    // With under three steps, none is the usual one.
    steps().filter(|(step, _)| *step > 0.0).nth(2)?;
    let usual = median_step(rows.iter().map(|row| row.time))?;
    let gaps = || steps().filter(|(step, _)| *step > GAP * usual);
    let (longest, start) = gaps().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!(
        "drew straight across {} of over {GAP} times the usual step; the longest is {longest:.3} s, at {start:.3} s",
        counted(gaps().count(), "gap")
    ))
}
