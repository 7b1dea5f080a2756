//! Tapes from tables: text with any delimiter, or JSON that holds a list of samples.

mod columns;
mod delimited;
mod flattened;
mod layout;
mod names;
mod number;
mod rows;
mod sheets;
mod times;
mod tracks;
mod vector;

use csv::StringRecord;

use super::TapeSource;
use crate::support::Error;
use crate::support::error::check_version;
use crate::tape::{Reading, Row};
use columns::{Columns, Header};
use delimited::Delimited;
use flattened::Flattened;
use layout::Layout;

const FORMAT: &str = "trailbench-tape";
const VERSION: u32 = 1;

type Visit<'a> = &'a mut dyn FnMut(&StringRecord, usize) -> Result<(), Error>;

/// Rows of cells under a header.
trait Table {
    fn header(&self) -> &Header;
    fn columns(&self) -> &Columns;
    fn header_line(&self) -> usize;
    /// Decided for the whole file, since `1,234` alone could be either.
    fn decimal_mark(&self) -> Result<number::DecimalMark, Error>;
    /// Visits each row that holds something with its line, and puts that line on any error.
    fn for_each_record(&self, visit: Visit) -> Result<(), Error>;
}

fn cell(record: &StringRecord, column: usize) -> &str {
    record.get(column).unwrap_or_default().trim().trim_matches('"')
}

pub(super) fn read_text(text: &str, options: &TapeSource) -> Result<(Vec<Row>, Reading), Error> {
    check_stated_version(text)?;
    let layout = Layout::find(text, options)?;
    read(&Delimited::new(text, &layout), options, layout.describe())
}

/// Takes the text, so that it is freed before the rows are made.
pub(super) fn read_json(text: String, options: &TapeSource) -> Result<(Vec<Row>, Reading), Error> {
    let table = Flattened::new(&text, options)?;
    drop(text);
    read(&table, options, Reading::of_format("json"))
}

fn read(
    table: &impl Table,
    options: &TapeSource,
    mut reading: Reading,
) -> Result<(Vec<Row>, Reading), Error> {
    options.refuse_clip()?;
    let rows = tracks::read(table, options, &mut reading)?;
    Ok((rows, reading))
}

/// A tape may open with `# trailbench-tape version N`. Without that it is version 1.
fn check_stated_version(text: &str) -> Result<(), Error> {
    let first_line = text.trim_start().lines().next().unwrap_or_default().trim_start_matches(['#', ' ', '"']);
    let Some(rest) = first_line.strip_prefix(FORMAT) else { return Ok(()) };
    let version = rest.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
    check_version(FORMAT, version, VERSION).map_err(|error| error.on_line(1))
}
