//! The lines of a console log that a pattern matches, as a table.

use csv::StringRecord;

use super::columns::{Columns, Header};
use super::pattern::Pattern;
use super::suggestion::Suggestion;
use super::{Table, Visit};
use crate::import::TapeSource;
use crate::support::error::counted;
use crate::support::{Error, limits};
use crate::tape::Reading;

pub(super) struct Console {
    pattern: Pattern,
    /// A line for each of the file's, with a tab after each field. It is empty where the pattern does not match.
    rows: String,
    /// How many lines that are not blank do not match, and the first of them.
    skipped: Option<(usize, usize)>,
}

impl Console {
    pub(super) fn new(text: &str, template: &str, options: &TapeSource) -> Result<Self, Error> {
        let pattern = Pattern::new(template, options)?;
        let mut rows = String::new();
        let mut matched = 0;
        let mut skipped: Option<(usize, usize)> = None;
        for (number, line) in (1..).zip(text.lines()) {
            match pattern.fields(line) {
                Some(fields) => {
                    matched += 1;
                    limits::check_samples(matched)?;
                    fields.iter().for_each(|field| rows.extend([&field.replace('\t', " "), "\t"]));
                }
                None if line.trim().is_empty() => {}
                None => skipped.get_or_insert((0, number)).0 += 1,
            }
            rows.push('\n');
        }
        if matched == 0 {
            let error = Error::new("--pattern matches no line");
            return Err(match Suggestion::find(text) {
                Some(suggestion) => suggestion.beside(error),
                None => error,
            });
        }
        Ok(Self { pattern, rows, skipped })
    }

    pub(super) fn describe(&self) -> Reading {
        let mut reading = Reading::of_format("console");
        reading.warnings.extend(self.skipped.map(|(count, first)| {
            format!(
                "skipped {} that the pattern does not match, from line {first} on",
                counted(count, "line")
            )
        }));
        reading
    }
}

impl Table for Console {
    fn header(&self) -> &Header {
        &self.pattern.header
    }

    fn columns(&self) -> &Columns {
        &self.pattern.columns
    }

    fn for_each_record(&self, visit: Visit) -> Result<(), Error> {
        let mut record = StringRecord::new();
        (1..).zip(self.rows.lines()).filter(|(_, row)| !row.is_empty()).try_for_each(|(line, row)| {
            record.clear();
            record.extend(row.split_terminator('\t'));
            visit(&record, line).map_err(|error| error.on_line(line))
        })
    }
}
