//! The rows of a table, as cells of text, each with its line.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::layout::{Layout, is_comment};
use super::number::DecimalMark;
use crate::Error;
use crate::error::quoted;

pub(super) fn cell(record: &StringRecord, column: usize) -> &str {
    record.get(column).unwrap_or_default().trim().trim_matches('"')
}

/// The lines below the header.
pub(super) struct Table<'a> {
    body: Cow<'a, str>,
    layout: &'a Layout,
}

impl<'a> Table<'a> {
    pub(super) fn new(text: &'a str, layout: &'a Layout) -> Self {
        let mut body = layout.delimiter.prepare(&text[layout.body_offset..]);
        // Comments go before the CSV reader can trip over a quote in one. Their lines stay.
        if body.lines().any(is_comment) {
            body = body.lines().flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]).collect();
        }
        Self { body, layout }
    }

    /// Visits each row that holds something, and puts its line on any error.
    pub(super) fn for_each_record(
        &self,
        mut visit: impl FnMut(&StringRecord) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.layout.delimiter.byte());
        let mut reader = builder.from_reader(self.body.as_bytes());
        let mut record = StringRecord::new();
        let header = &self.layout.header.cells;
        while reader.read_record(&mut record).map_err(|error| Error::new(error.to_string()))? {
            let mut cells = (0..record.len()).map(|column| cell(&record, column));
            let repeats_header = cells.clone().eq(header.iter().map(String::as_str));
            if repeats_header || cells.all(str::is_empty) {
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
        // A record's position is where the one before it ended, ahead of any blank lines.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let rest = self.body.get(offset..).unwrap_or_default();
        let skipped = rest.lines().take_while(|line| line.is_empty()).count();
        self.layout.body_line + super::text::line_at(&self.body, offset) - 1 + skipped
    }

    /// Decided for the whole file, since `1,234` alone could be either.
    pub(super) fn decimal_mark(&self) -> Result<DecimalMark, Error> {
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
