//! Finds a table's header and delimiter, below any title and comments.

use std::borrow::Cow;

use itertools::Itertools;

use super::columns::{Columns, Header};
use super::names::{Part, name_and_unit, split_unit};
use super::number::DecimalMark;
use super::times::Stamp;
use super::vector::{self, Parts};
use crate::import::TapeSource;
use crate::support::Error;
use crate::tape::Reading;

/// How far down a header is looked for, and how long it may be.
const SEARCHED_LINES: usize = 200;
const LONGEST_HEADER: usize = 1 << 16;
const TUM: [&str; 8] = ["timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw"];
const EUROC: [&str; 8] = ["timestamp[ns]", "px", "py", "pz", "qw", "qx", "qy", "qz"];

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
        text.lines().map(|line| line.split_ascii_whitespace().join(" ") + "\n").collect()
    }

    fn split(self, line: &str) -> Vec<String> {
        let line = self.prepare(line);
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).delimiter(self.byte()).from_reader(line.as_bytes());
        let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
        let mut joined = csv::StringRecord::new();
        vector::rejoin(&record, self.byte(), &mut joined);
        let mut cells: Vec<String> =
            joined.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        // Between spaces, the unit of `Time (ms)` would be a cell of its own.
        cells.dedup_by(|unit, name| {
            let is_unit = self == Self::Spaces
                && unit.starts_with(['(', '['])
                && !is_numeric(unit)
                && !name.ends_with([')', ']']);
            name.extend([" ", unit].into_iter().filter(|_| is_unit));
            is_unit
        });
        cells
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
        let numbered = numbered_columns(options);
        let mut offset = 0;
        let mut line_above = "";
        for (index, whole_line) in text.split_inclusive('\n').take(SEARCHED_LINES).enumerate() {
            let line_number = index + 1;
            let line_start = offset;
            offset += whole_line.len();
            if whole_line.len() > LONGEST_HEADER {
                return Err(Error::past_a_limit(format!(
                    "the line is too long for a table, whose limit is {LONGEST_HEADER} bytes; give each track rows of its own, and a column `track`"
                )).on_line(line_number));
            }
            let line = whole_line.trim_end_matches('\n').trim_start_matches(['#', '/', '%']);
            let numbers = Delimiter::ALL.into_iter().find(|delimiter| match &numbered {
                Some(columns) => has_numbers_in(&delimiter.split(line), columns),
                None => is_numbers(&delimiter.split(line)),
            });
            // Columns that are given by number need no header, so a line that hardly looks like one is none.
            if let Some(delimiter) = numbers.filter(|_| numbered.is_some() && !is_comment(whole_line)) {
                let cells = delimiter.split(line).len();
                found.take_if(|found| {
                    found.delimiter != delimiter
                        || (found.header.cells.len() != cells && found.header.likeness() < 2)
                });
            }
            let is_sample = numbers.is_some() || found.as_ref().is_some_and(|found| found.fits(line));
            if let Some(found) = found.take_if(|_| is_sample && !is_comment(whole_line)) {
                return Ok(found);
            }
            if let Some(delimiter) = numbers.filter(|_| !is_comment(whole_line)) {
                let header = Header::new(unstated_header(&delimiter.split(line), options, refusal.0.0 > 1));
                if let Ok(columns) = header.columns(options) {
                    let header_line = line_number;
                    let body_line = line_number;
                    let body_offset = line_start;
                    return Ok(Self { delimiter, header, columns, header_line, body_line, body_offset });
                }
                if refusal.0 == (0, 0) {
                    let hint = "give the columns by number, as in --time 1 --position 2,3,4";
                    refusal = ((0, 1), error!("there is no header; {hint}").on_line(line_number));
                }
                continue;
            }
            // A line of a log, such as `Time: 1, Position: (1, 2, 3)`, names no columns.
            if Delimiter::Spaces.split(line).iter().any(|cell| is_vector(cell)) {
                continue;
            }
            // Once there is a header, a row of units or a remark must not take its place.
            let to_beat = found.as_ref().map_or(0, |found| found.header.likeness().max(1));
            for delimiter in Delimiter::ALL {
                let header = Header::new(under_groups(delimiter.split(line), &delimiter.split(line_above)));
                let likeness = (header.likeness(), header.cells.len());
                match header.columns(options) {
                    // One cell is a title, or a header that another delimiter splits.
                    Ok(columns)
                        if likeness.0 >= to_beat && (likeness.1 > 1 || delimiter == Delimiter::Spaces) =>
                    {
                        let header_line = line_number;
                        let body_line = line_number + 1;
                        let body_offset = offset;
                        found =
                            Some(Self { delimiter, header, columns, header_line, body_line, body_offset });
                        break;
                    }
                    Err(error) if likeness > refusal.0 => refusal = (likeness, error.on_line(line_number)),
                    _ => {}
                }
            }
            line_above = line;
        }
        found.ok_or(refusal.1)
    }

    /// Whether the line has a position where this header says.
    pub(super) fn fits(&self, line: &str) -> bool {
        let cells = self.delimiter.split(line);
        self.columns.bodies[0]
            .position
            .iter()
            .all(|column| cells.get(*column).is_some_and(|cell| is_numeric(cell)))
    }

    pub(super) fn describe(&self) -> Reading {
        let mut reading = Reading::of_format(if self.header.has_names(&TUM) { "tum" } else { "csv" });
        reading.choices.insert("delimiter", format!("{:?}", self.delimiter).to_lowercase());
        if self.header_line == self.body_line && !self.header.cells[0].is_empty() {
            let columns = self.header.cells[..TUM.len()].join(" ");
            reading.warn(format!(
                "with no header, the columns are read as `{columns}`; if not, give --time and --position"
            ));
        }
        reading
    }
}

/// The columns of the position and of any time, from 0, if the options give them all by number.
fn numbered_columns(options: &TapeSource) -> Option<Vec<usize>> {
    let time = options.time.as_deref();
    let all = options
        .position
        .as_ref()
        .filter(|_| time.is_some() || options.sample_rate.is_some())?
        .split(',')
        .chain(time);
    all.map(|number| number.trim().parse::<usize>().ok()?.checked_sub(1)).collect()
}

fn has_numbers_in(cells: &[String], columns: &[usize]) -> bool {
    let is_value = |cell: &String| is_numeric(cell) || Stamp::parse(cell, DecimalMark::Point).is_some();
    columns.iter().all(|column| cells.get(*column).is_some_and(is_value))
}

/// The names for a file that has none: those of TUM or EuRoC if a unit quaternion shows it to be
/// one of those, and else empty.
fn unstated_header(row: &[String], options: &TapeSource, follows_a_header: bool) -> Vec<String> {
    let squares = row.iter().skip(4).take(4).map(|cell| Some(cell.parse::<f64>().ok()?.powi(2)));
    let is_pose =
        row.len() >= TUM.len() && squares.sum::<Option<f64>>().is_some_and(|sum| (sum - 1.0).abs() < 0.02);
    let is_in_nanoseconds = row[0].len() > 15 && row[0].parse::<u64>().is_ok();
    let names: &[&str] = match (is_in_nanoseconds, row.len()) {
        _ if !is_pose || follows_a_header || options.time.is_some() || options.position.is_some() => &[],
        (true, _) => &EUROC,
        (false, 8) => &TUM,
        _ => &[],
    };
    (0..row.len()).map(|column| names.get(column).copied().unwrap_or_default().to_owned()).collect()
}

/// Where `x` stands more than once, the row above says whose each is. So it does in TRC, over `,,X1,Y1,Z1`.
fn under_groups(mut cells: Vec<String>, above: &[String]) -> Vec<String> {
    let is_trc = above.len() > 2
        && matches!(&cells[..], [frame, time, x, ..] if frame.is_empty() && time.is_empty() && x == "X1");
    if is_trc {
        cells.iter_mut().for_each(|cell| cell.retain(|c| !c.is_ascii_digit()));
    }
    if is_trc || above.len() > 1 && cells.iter().filter(|cell| name_and_unit(cell).0 == "x").count() > 1 {
        let mut group = "";
        for (column, cell) in cells.iter_mut().enumerate() {
            group = above.get(column).map(String::as_str).filter(|name| !name.is_empty()).unwrap_or(group);
            if cell.is_empty() {
                cell.extend(above.get(column).map(String::as_str));
            } else if Part::named(cell).is_some() {
                *cell = format!("{group} {cell}");
            }
        }
    }
    cells
}

/// A row that starts with a spreadsheet's error, such as `#DIV/0!`, is damaged and no comment.
pub(super) fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return line.starts_with("//") };
    let after_word = rest.trim_start_matches(|c: char| c.is_ascii_uppercase() || matches!(c, '/' | '0'));
    !(rest.starts_with("N/A") || (after_word.len() < rest.len() && after_word.starts_with(['!', '?'])))
}

/// Whether the cells are a row of samples: at least two numbers, and more numbers than words.
fn is_numbers(cells: &[String]) -> bool {
    let numbers = cells.iter().filter(|cell| is_numeric(cell)).count();
    numbers >= 2 && 2 * numbers > cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// A number, a clock time, or a vector.
fn is_numeric(cell: &str) -> bool {
    let is_clock_time = !cell.contains(' ') && Stamp::parse(cell, DecimalMark::Point).is_some();
    is_number(split_unit(cell).0) || is_clock_time || is_vector(cell)
}

fn is_number(text: &str) -> bool {
    DecimalMark::Point.parse(text).or(DecimalMark::Comma.parse(text)).is_some()
}

fn is_vector(cell: &str) -> bool {
    cell.contains([')', ']', '>', '}', '='])
        && matches!(Parts::in_cell(cell).texts(), [x, y, ..] if is_number(x) && is_number(y))
}
