//! Tapes from tables: text with any delimiter, JSON that holds a list of samples, or a console log.

mod columns;
mod console;
mod delimited;
mod flattened;
mod layout;
mod names;
mod number;
mod objects;
mod pattern;
mod rows;
mod sheets;
mod suggestion;
mod takes;
mod times;
mod tracks;
mod vector;

use csv::StringRecord;

use super::TapeSource;
use crate::support::Error;
use crate::support::error::check_version;
use crate::tape::{Reading, Rows};
use columns::{Columns, Header};
use console::Console;
use delimited::Delimited;
use flattened::Flattened;
use layout::Layout;
use suggestion::Suggestion;
use takes::Take;

const FORMAT: &str = "trailbench-tape";
const VERSION: u32 = 1;

type Visit<'a> = &'a mut dyn FnMut(&dyn Record, usize) -> Result<(), Error>;

/// One row's cells.
trait Record {
    fn text(&self, column: usize) -> Option<&str>;

    /// The bodies that it tells of, where that need not be all.
    fn bodies(&self) -> Option<&[usize]> {
        None
    }
}

impl Record for StringRecord {
    fn text(&self, column: usize) -> Option<&str> {
        self.get(column)
    }
}

/// Rows of cells under a header.
trait Table {
    fn header(&self) -> &Header;
    fn columns(&self) -> &Columns;

    fn header_line(&self) -> usize {
        1
    }

    /// Decided for the whole file, since `1,234` alone could be either.
    fn decimal_mark(&self) -> Result<number::DecimalMark, Error> {
        Ok(number::DecimalMark::Point)
    }
    /// Visits each row that holds something with its line, and puts that line on any error.
    fn for_each_record(&self, visit: Visit) -> Result<(), Error>;
}

fn cell(record: &dyn Record, column: usize) -> &str {
    record.text(column).unwrap_or_default().trim().trim_matches('"')
}

pub(super) fn read_text(text: &str, options: &TapeSource) -> Result<(Rows, Reading), Error> {
    check_stated_version(text)?;
    let layout = Layout::find(text, options).map_err(|error| match Suggestion::find(text) {
        Some(suggestion) => suggestion.in_place_of(error),
        None => error,
    })?;
    read(&Delimited::new(text, &layout), options, layout.describe()).map_err(|error| {
        // One of a console log's other lines may pass for a header.
        match Suggestion::find(text).filter(|suggestion| !layout.fits(&suggestion.example)) {
            Some(suggestion) => suggestion.beside(error),
            None => error,
        }
    })
}

/// Takes the text, so that it is freed before the rows are made.
pub(super) fn read_json(text: String, options: &TapeSource) -> Result<(Rows, Reading), Error> {
    let table = Flattened::new(&text, options)?;
    drop(text);
    read(&table, options, Reading::of_format("json"))
}

/// Likewise.
pub(super) fn read_console(
    text: String,
    pattern: &str,
    options: &TapeSource,
) -> Result<(Rows, Reading), Error> {
    let table = Console::new(&text, pattern, options)?;
    drop(text);
    read(&table, options, table.describe())
}

fn read(table: &dyn Table, options: &TapeSource, mut reading: Reading) -> Result<(Rows, Reading), Error> {
    let rows = match &options.clip {
        Some(wanted) => {
            tracks::read(&Take::find(table, wanted, options, &mut reading)?, options, &mut reading)
        }
        None => tracks::read(table, options, &mut reading),
    }?;
    Ok((rows, reading))
}

/// A tape may open with `# trailbench-tape version N`. Without that it is version 1.
fn check_stated_version(text: &str) -> Result<(), Error> {
    let first_line = text.trim_start().lines().next().unwrap_or_default().trim_start_matches(['#', ' ', '"']);
    let Some(rest) = first_line.strip_prefix(FORMAT) else { return Ok(()) };
    let version = rest.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
    check_version(FORMAT, version, VERSION).map_err(|error| error.on_line(1))
}
