//! One take of a log whose time starts again, as after a reload.

use std::collections::HashMap;
use std::ops::Range;

use super::columns::{Columns, Header};
use super::number::DecimalMark;
use super::rows::RowParser;
use super::tracks::is_totals;
use super::{Table, Visit, cell};
use crate::import::TapeSource;
use crate::import::choice::{Odometer, choose_clip};
use crate::support::error::{counted, quoted};
use crate::support::{Error, limits};
use crate::tape::{Events, Motion, Reading};

pub(super) struct Take<'a> {
    table: &'a dyn Table,
    /// How many rows come before any sample. Every take needs them, for their units.
    preamble: usize,
    rows: Range<usize>,
}

impl<'a> Take<'a> {
    /// Takes count from 1. Each is listed with the path of its first body.
    pub(super) fn find(
        table: &'a dyn Table,
        wanted: &str,
        options: &TapeSource,
        reading: &mut Reading,
    ) -> Result<Self, Error> {
        let columns = table.columns();
        let mut parser = RowParser::new(table.header(), columns, table.decimal_mark()?, options);
        let mut odometers: HashMap<(String, usize), Odometer> = HashMap::new();
        let mut takes = Vec::new();
        let mut starts = vec![0];
        let mut preamble = 0;
        let mut count = 0;
        table.for_each_record(&mut |record, _| {
            count += 1;
            if preamble + 1 == count && parser.takes_units(record) {
                preamble += 1;
                return Ok(());
            }
            let body = record.bodies().map_or(Some(&0), <[usize]>::first).filter(|_| !is_totals(record));
            let Some(&body) = body else { return Ok(()) };
            let Ok(row) = parser.parse(record, &columns.bodies[body], count, Events::NONE)? else {
                return Ok(());
            };
            let track = (columns.track.map_or("", |column| cell(record, column)).to_owned(), body);
            if odometers
                .get(&track)
                .and_then(|odometer| odometer.last)
                .is_some_and(|(time, _)| row.time < time)
            {
                takes.push(summary(takes.len(), std::mem::take(&mut odometers)));
                starts.push(count - 1);
            }
            odometers.entry(track).or_default().add(row.time, row.position);
            limits::check_tracks(takes.len().max(odometers.len()))
        })?;
        takes.push(summary(takes.len(), odometers));
        starts.push(count);

        let numbered = |text: &str| {
            let place = text.trim().parse::<usize>().ok().filter(|number| (1..=takes.len()).contains(number));
            place.map(|number| number - 1).ok_or_else(|| {
                let takes = counted(takes.len(), "take");
                error!(
                    "the file has no clips, and {takes} counted from 1, so --clip {} cannot apply",
                    quoted(text)
                )
            })
        };
        let chosen = choose_clip(&takes, Some(wanted), numbered, reading)?;
        reading.clips = takes;
        Ok(Self { table, preamble, rows: starts[chosen]..starts[chosen + 1] })
    }
}

fn summary(place: usize, odometers: HashMap<(String, usize), Odometer>) -> Motion {
    let busiest = odometers.into_iter().max_by(|a, b| a.1.length.total_cmp(&b.1.length).then(a.0.cmp(&b.0)));
    busiest.unwrap_or_default().1.motion(&(place + 1).to_string())
}

impl Table for Take<'_> {
    fn header(&self) -> &Header {
        self.table.header()
    }

    fn columns(&self) -> &Columns {
        self.table.columns()
    }

    fn header_line(&self) -> usize {
        self.table.header_line()
    }

    fn decimal_mark(&self) -> Result<DecimalMark, Error> {
        self.table.decimal_mark()
    }

    fn for_each_record(&self, visit: Visit) -> Result<(), Error> {
        let mut places = 0..;
        self.table.for_each_record(&mut |record, line| {
            let is_in =
                places.next().is_some_and(|place| place < self.preamble || self.rows.contains(&place));
            if is_in { visit(record, line) } else { Ok(()) }
        })
    }
}
