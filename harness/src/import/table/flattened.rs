//! The samples of a JSON file, laid out as a table.

use csv::StringRecord;

use super::columns::{Columns, Header};
use super::number::DecimalMark;
use super::sheets::{self, Keys, plain};
use super::{Table, Visit};
use crate::import::TapeSource;
use crate::import::choice::distinct_names;
use crate::support::{Error, limits, text};

pub(super) struct Flattened {
    header: Header,
    columns: Columns,
    /// The cells of all rows, end to end, and each row's line and count of them.
    cells: StringRecord,
    rows: Vec<(usize, usize)>,
}

impl Flattened {
    pub(super) fn new(text: &str, options: &TapeSource) -> Result<Self, Error> {
        let found = sheets::find(text, options)?;
        let names = distinct_names("track", found.iter().map(|(name, _)| name.as_str()));
        let mut keys = Keys::default();
        let mut cells = StringRecord::new();
        let mut rows = Vec::new();
        let mut row = Vec::new();
        let mut lines = Lines { text, offset: 0, line: 1 };
        for ((_, sheet), name) in found.iter().zip(names) {
            limits::check_samples(sheet.len())?;
            for sample in (0..sheet.len()).map(|index| sheet.sample(index)) {
                let Some(line) = sample.first().map(|(_, value)| lines.at(value)) else { continue };
                let track = (found.len() > 1).then(|| ("track".to_owned(), name.clone()));
                row.clear();
                for (key, value) in sample.into_iter().map(|(key, value)| (key, plain(value))).chain(track) {
                    let place = keys.place_of(key).map_err(|error| error.on_line(line))?;
                    row.resize(row.len().max(place + 1), String::new());
                    row[place] = value;
                }
                cells.extend(&row);
                rows.push((line, row.len()));
            }
        }
        let header = Header::new(keys.in_order);
        Ok(Self { columns: header.columns(options)?, header, cells, rows })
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

    fn header_line(&self) -> usize {
        1
    }

    fn decimal_mark(&self) -> Result<DecimalMark, Error> {
        Ok(DecimalMark::Point)
    }

    fn for_each_record(&self, visit: Visit) -> Result<(), Error> {
        let mut cells = self.cells.iter();
        let mut record = StringRecord::new();
        self.rows.iter().try_for_each(|&(line, count)| {
            record.clear();
            record.extend(cells.by_ref().take(count));
            visit(&record, line).map_err(|error| error.on_line(line))
        })
    }
}
