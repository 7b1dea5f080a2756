//! The rows of a table of text, as cells, each with its line.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::columns::{Columns, Header};
use super::layout::{Layout, is_comment};
use super::names::split_unit;
use super::number::DecimalMark;
use super::{Table, Visit, cell, vector};
use crate::support::Error;
use crate::support::error::quoted;

/// The lines below the header.
pub(super) struct Delimited<'a> {
    body: Cow<'a, str>,
    layout: &'a Layout,
}

impl<'a> Delimited<'a> {
    pub(super) fn new(text: &'a str, layout: &'a Layout) -> Self {
        let mut body = layout.delimiter.prepare(&text[layout.body_offset..]);
        // Comments go before the CSV reader can trip over a quote in one. Their lines stay.
        if body.lines().any(is_comment) {
            body = body.lines().flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]).collect();
        }
        Self { body, layout }
    }

    fn line_of(&self, record: &StringRecord) -> usize {
        // A record's position is where the one before it ended, ahead of any blank lines.
        let (line, offset) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let skipped = self.body.as_bytes()[offset..].iter().take_while(|byte| **byte == b'\n').count();
        self.layout.body_line + line - 1 + skipped
    }
}

impl Table for Delimited<'_> {
    fn header(&self) -> &Header {
        &self.layout.header
    }

    fn columns(&self) -> &Columns {
        &self.layout.columns
    }

    fn header_line(&self) -> usize {
        self.layout.header_line
    }

    fn for_each_record(&self, visit: Visit) -> Result<(), Error> {
        let delimiter = self.layout.delimiter.byte();
        let header = &self.layout.header.cells;
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(self.body.as_bytes());
        let mut record = StringRecord::new();
        let mut spare = StringRecord::new();
        let has_vector_cells = self.layout.columns.has_vector_cells();
        while reader.read_record(&mut record).map_err(|error| Error::new(error.to_string()))? {
            let line = self.line_of(&record);
            if has_vector_cells || record.len() > header.len() {
                vector::rejoin(&record, delimiter, &mut spare);
                std::mem::swap(&mut record, &mut spare);
            }
            let mut cells = (0..record.len()).map(|column| cell(&record, column));
            let repeats_header = cells.clone().eq(header.iter().map(String::as_str));
            // Markdown rules a line under its header.
            if repeats_header
                || cells.all(|text| text.is_empty() || text.trim_matches(':').starts_with("---"))
            {
                continue;
            }
            let outcome = if (header.len()..record.len()).any(|column| !cell(&record, column).is_empty()) {
                let found = record.len();
                let expected = header.len();
                let hint = "decimal commas need quotes, or semicolons between cells";
                Err(error!("the row has {found} cells where the header has {expected}; {hint}"))
            } else {
                visit(&record, line)
            };
            outcome.map_err(|error| error.on_line(line))?;
        }
        Ok(())
    }

    fn decimal_mark(&self) -> Result<DecimalMark, Error> {
        let semicolons = self.layout.delimiter.byte() == b';';
        if !self.body.contains(if self.layout.delimiter.byte() == b',' { '"' } else { ',' }) {
            return Ok(DecimalMark::Point);
        }
        let mut shown: Option<DecimalMark> = None;
        let mut doubt: Option<Error> = None;
        self.for_each_record(&mut |record, line| {
            for text in self.layout.columns.numeric().map(|column| split_unit(cell(record, column)).0) {
                shown = shown.or_else(|| DecimalMark::shown_by(text));
                if shown.is_none()
                    && doubt.is_none()
                    && text.contains(',')
                    && DecimalMark::Comma.parse(text).is_some()
                {
                    let cause =
                        "could have a decimal comma or a thousands separator; save the file without either";
                    doubt = Some(error!("{} {cause}", quoted(text)).on_line(line));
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
