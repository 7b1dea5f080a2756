//! The samples of a JSON file, as a table. Only the cells that it has are stored, since objects come and go.

use super::columns::{Columns, Header};
use super::sheets::{self, Keys, plain};
use super::{Record, Table, Visit};
use crate::import::TapeSource;
use crate::import::choice::distinct_names;
use crate::support::{Error, limits, text};

/// The limit on a file's size keeps these within 32 bits.
struct Cell {
    column: u32,
    length: u32,
}

struct Span {
    line: u32,
    cells: u32,
}

pub(super) struct Flattened {
    header: Header,
    columns: Columns,
    /// The values of all cells, end to end.
    values: String,
    cells: Vec<Cell>,
    rows: Vec<Span>,
    /// Each sheet's name and count of rows.
    sheets: Vec<(String, usize)>,
    /// Where there are several sheets, the column that holds their names.
    sheet_column: Option<usize>,
}

impl Flattened {
    pub(super) fn new(text: &str, options: &TapeSource) -> Result<Self, Error> {
        let found = sheets::find(text, options)?;
        let names = distinct_names("track", found.iter().map(|(name, _)| name.as_str()));
        let mut keys = Keys::default();
        let mut values = String::new();
        let mut cells = Vec::new();
        let mut rows = Vec::new();
        let mut sheets = Vec::new();
        let mut lines = Lines { text, offset: 0, line: 1 };
        for ((_, sheet), name) in found.into_iter().zip(names) {
            limits::check_samples(sheet.len())?;
            let rows_before = rows.len();
            for sample in (0..sheet.len()).map(|index| sheet.sample(index)) {
                let Some(line) = sample.first().map(|(_, value)| lines.at(value)) else { continue };
                rows.push(Span { line: line as u32, cells: sample.len() as u32 });
                for (key, value) in sample {
                    let column = keys.place_of(key).map_err(|error| error.on_line(line))? as u32;
                    let value = plain(value);
                    cells.push(Cell { column, length: value.len() as u32 });
                    values.push_str(&value);
                }
            }
            sheets.push((name, rows.len() - rows_before));
        }
        let sheet_column = (sheets.len() > 1).then(|| keys.place_of("track".to_owned())).transpose()?;
        let header = Header::new(keys.into_names());
        Ok(Self { columns: header.columns(options)?, header, values, cells, rows, sheets, sheet_column })
    }
}

/// A row with a place for every column, of which few are filled.
struct Sparse<'a> {
    texts: Vec<&'a str>,
    bodies: Option<Vec<usize>>,
}

impl Record for Sparse<'_> {
    fn text(&self, column: usize) -> Option<&str> {
        self.texts.get(column).copied()
    }

    fn bodies(&self) -> Option<&[usize]> {
        self.bodies.as_deref()
    }
}

/// Counts lines from the last place asked for, since most places follow each other.
struct Lines<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl Lines<'_> {
    fn at(&mut self, part: &str) -> usize {
        let offset = text::offset_of(self.text, part);
        let between = text::line_at(&self.text[offset.min(self.offset)..], offset.abs_diff(self.offset)) - 1;
        self.line = if offset < self.offset { self.line - between } else { self.line + between };
        self.offset = offset;
        self.line
    }
}

impl Table for Flattened {
    fn header(&self) -> &Header {
        &self.header
    }

    fn columns(&self) -> &Columns {
        &self.columns
    }

    fn for_each_record(&self, visit: Visit) -> Result<(), Error> {
        let bodies = &self.columns.bodies;
        let mut owners: Vec<Option<usize>> = vec![None; self.header.cells.len()];
        for (place, body) in bodies.iter().enumerate() {
            body.position.iter().for_each(|column| owners[*column] = Some(place));
        }
        let mut record = Sparse { texts: vec![""; owners.len()], bodies: (bodies.len() > 1).then(Vec::new) };
        let mut values = self.values.as_str();
        let mut cells = self.cells.as_slice();
        let names = self.sheets.iter().flat_map(|(name, rows)| std::iter::repeat_n(name, *rows));
        for (span, name) in self.rows.iter().zip(names) {
            let own = cells.split_off(..span.cells as usize).unwrap_or_default();
            for cell in own {
                let (value, rest) = values.split_at(cell.length as usize);
                record.texts[cell.column as usize] = value;
                values = rest;
            }
            self.sheet_column.into_iter().for_each(|column| record.texts[column] = name);
            if let Some(present) = &mut record.bodies {
                present.clear();
                present.extend(own.iter().filter_map(|cell| owners[cell.column as usize]));
                present.sort_unstable();
                present.dedup();
            }
            visit(&record, span.line as usize).map_err(|error| error.on_line(span.line as usize))?;
            own.iter().for_each(|cell| record.texts[cell.column as usize] = "");
        }
        Ok(())
    }
}
