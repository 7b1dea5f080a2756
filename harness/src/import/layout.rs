//! Finds a table's header and delimiter, below any title and comments.

use std::borrow::Cow;

use super::TapeSource;
use super::columns::{Columns, Header};
use super::number::DecimalMark;
use crate::Error;
use crate::tape::Reading;

/// How far down a header is looked for, and how long it may be.
const SEARCHED_LINES: usize = 200;
const LONGEST_HEADER: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delimiter {
    Comma,
    Semicolon,
    Tab,
    Bar,
    Spaces,
}

impl Delimiter {
    const ALL: [Self; 5] = [Self::Tab, Self::Semicolon, Self::Comma, Self::Bar, Self::Spaces];

    /// The byte between cells once the text is [prepared](Self::prepare).
    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Bar => b'|',
            Self::Spaces => b' ',
        }
    }

    /// The text, with every run of spaces made one where those separate cells.
    pub(super) fn prepare(self, text: &str) -> Cow<'_, str> {
        if self != Self::Spaces {
            return text.into();
        }
        text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
    }

    fn split(self, line: &str) -> Vec<String> {
        let line = self.prepare(line);
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).delimiter(self.byte()).from_reader(line.as_bytes());
        let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
        record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
    }
}

pub(super) struct Layout {
    pub delimiter: Delimiter,
    pub header: Header,
    pub columns: Columns,
    pub header_line: usize,
    /// Where the rows start, as a line and as a byte.
    pub body_line: usize,
    pub body_offset: usize,
}

impl Layout {
    /// The last line before the numbers that names the columns needed.
    pub(super) fn find(text: &str, options: &TapeSource) -> Result<Self, Error> {
        let mut found: Option<Self> = None;
        // The refusal of whichever line looks most like a header.
        let mut refusal = ((0, 0), Error::new("there is no header such as `time,x,y,z`, and no rows"));
        let mut offset = 0;
        for (index, whole_line) in text.split_inclusive('\n').take(SEARCHED_LINES).enumerate() {
            let (line_number, line_start) = (index + 1, offset);
            offset += whole_line.len();
            if whole_line.len() > LONGEST_HEADER {
                return Err(Error::new("the line is too long for a table").on_line(line_number));
            }
            let line = whole_line.trim_end_matches('\n').trim_start_matches(['#', '/', '%']);
            let numbers = Delimiter::ALL.into_iter().find(|delimiter| is_numbers(&delimiter.split(line)));
            if let Some(delimiter) = numbers.filter(|_| !is_comment(whole_line)) {
                if let Some(found) = found {
                    return Ok(found);
                }
                let header = Header::new(vec![String::new(); delimiter.split(line).len()]);
                if let Ok(columns) = header.columns(options) {
                    let (header_line, body_line, body_offset) = (line_number, line_number, line_start);
                    return Ok(Self { delimiter, header, columns, header_line, body_line, body_offset });
                }
                if refusal.0 == (0, 0) {
                    let hint = "give the columns by number, as in --time 1 --position 2,3,4";
                    refusal =
                        ((0, 1), Error::new(format!("there is no header; {hint}")).on_line(line_number));
                }
                continue;
            }
            // Once there is a header, a row of units or a remark must not take its place.
            let to_beat = found.as_ref().map_or(0, |found| found.header.likeness().max(1));
            for delimiter in Delimiter::ALL {
                let header = Header::new(delimiter.split(line));
                let likeness = (header.likeness(), header.cells.len());
                match header.columns(options) {
                    Ok(columns) if likeness.0 >= to_beat => {
                        let (header_line, body_line) = (line_number, line_number + 1);
                        found = Some(Self {
                            delimiter,
                            header,
                            columns,
                            header_line,
                            body_line,
                            body_offset: offset,
                        });
                        break;
                    }
                    Err(error) if likeness > refusal.0 => refusal = (likeness, error.on_line(line_number)),
                    _ => {}
                }
            }
        }
        found.ok_or(refusal.1)
    }

    pub(super) fn describe(&self) -> Reading {
        let labels = |columns: &[usize]| -> String {
            columns.iter().map(|column| self.header.label(*column)).collect::<Vec<_>>().join(", ")
        };
        let Columns { time, position, velocity, orientation, event, .. } = &self.columns;
        let choices = [
            ("format", "csv".to_owned()),
            ("delimiter", format!("{:?}", self.delimiter).to_lowercase()),
            ("time_column", labels(time.as_slice())),
            ("position_columns", labels(position)),
            ("velocity_columns", labels(velocity)),
            ("orientation_columns", labels(orientation.as_slice().as_flattened())),
            ("event_column", labels(event.as_slice())),
        ];
        Reading {
            choices: choices.into_iter().filter(|(_, text)| !text.is_empty()).collect(),
            ..Reading::default()
        }
    }
}

/// A row that starts with a spreadsheet's error, such as `#DIV/0!`, is damaged and no comment.
pub(super) fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return line.starts_with("//") };
    let after_word = rest.trim_start_matches(|c: char| c.is_ascii_uppercase() || matches!(c, '/' | '0'));
    !(rest.starts_with("N/A") || (after_word.len() < rest.len() && after_word.starts_with(['!', '?'])))
}

/// Whether the cells are a row of samples: at least two numbers, and more numbers than words.
fn is_numbers(cells: &[String]) -> bool {
    let is_number =
        |cell: &&String| DecimalMark::Point.parse(cell).or(DecimalMark::Comma.parse(cell)).is_some();
    let numbers = cells.iter().filter(is_number).count();
    numbers >= 2 && 2 * numbers > cells.iter().filter(|cell| !cell.is_empty()).count()
}
