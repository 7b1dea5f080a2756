//! A template for the lines of a console log, such as `Time: {time} Position: ({x}, {y}, {z})`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::columns::{Columns, Header};
use crate::import::{TapeSource, TimeUnit};
use crate::support::Error;

pub(super) const SKIP: &str = "_";
/// Unreal's stamp, or a clock time with any date before it.
pub(super) const CLOCK: &str = r"(?-u:\d{4}\.\d\d\.\d\d-\d\d\.\d\d\.\d\d:\d{3}|(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[T ])?\d+:\d\d(?::\d\d(?::\d{3})?)?(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d| ?[AP]M)?)";
const VECTOR: &str = r"\w*[(\[<{][^)\]>}]*[)\]>}]";
const MAX_TEMPLATE_BYTES: usize = 2000;

/// A number may have a comma in it only where no bare comma separates it from the next.
pub(super) fn number(takes_commas: bool) -> String {
    let digits = if takes_commas { r"\d{1,3}(?:,\d{3})+\.\d+|\d+(?:[.,]\d+)?" } else { r"\d+(?:\.\d*)?" };
    format!(r"[-+−]?(?-u:(?:{digits}|\.\d+)(?:[eE][-+]?\d+)?)")
}

/// A constant of this module, which a test compiles.
pub(super) fn fixed(expression: &str) -> Regex {
    Regex::new(expression).unwrap_or_else(|error| unreachable!("{error}"))
}

/// A line without the codes that colour it in a terminal.
pub(super) fn uncoloured(line: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| fixed(r"\x1b\[[0-9;]*m"));
    COLOUR.replace_all(line, "")
}

pub(super) struct Pattern {
    /// A column for each field that is not skipped.
    pub header: Header,
    pub columns: Columns,
    is_numeric: Vec<bool>,
    regex: Regex,
}

impl Pattern {
    pub(super) fn new(template: &str, options: &TapeSource) -> Result<Self, Error> {
        static FIELD: LazyLock<Regex> = LazyLock::new(|| fixed(r"\{([\w.]+)\}"));
        let in_pattern = |cause: &dyn std::fmt::Display| error!("in --pattern, {cause}");
        if template.len() > MAX_TEMPLATE_BYTES {
            return Err(in_pattern(&format!("there are more than the limit of {MAX_TEMPLATE_BYTES} bytes")));
        }
        let template = template.trim();
        let fields: Vec<&str> =
            FIELD.captures_iter(template).map(|field| field.extract::<1>().1[0]).collect();
        let literals: Vec<&str> = FIELD.split(template).collect();
        // In `{time}ms` the unit is the column's.
        let name = |(field, after): (&&str, &&str)| {
            let unit = after.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            if unit.parse::<TimeUnit>().is_ok() { format!("{field} ({unit})") } else { (*field).to_owned() }
        };
        let header = Header::new(
            fields.iter().zip(&literals[1..]).filter(|(field, _)| **field != SKIP).map(name).collect(),
        );
        if header.cells.is_empty() {
            return Err(in_pattern(
                &"there is no field; write them in braces, as in '{time} ({x}, {y}, {z})'",
            ));
        }
        let columns = header.columns(options).map_err(|error| in_pattern(&error))?;
        let is_numeric: Vec<bool> =
            (0..header.cells.len()).map(|column| columns.is_numeric(column)).collect();
        let is_vector = |column: usize| {
            let mut vectors =
                columns.bodies.iter().flat_map(|body| [&body.position, &body.velocity, &body.orientation]);
            vectors.any(|vector| vector[..] == [column])
        };

        let has_bare_comma = literals.iter().any(|literal| literal.ends_with(','));
        let number = number(!has_bare_comma);
        let mut expression = literal(literals[0]);
        let mut column = 0;
        for (field, [before, after]) in fields.iter().zip(literals.array_windows()) {
            let value = match *field {
                SKIP => None,
                _ if columns.time == Some(column) => Some(format!(r"{CLOCK}|{number}(?: ?[mun]?s\b)?")),
                _ if is_vector(column) => Some(VECTOR.to_owned()),
                _ if is_numeric[column] => Some(format!("{number}|(?i-u:-?nan|-?inf)")),
                // Only text that the template closes on both sides may have spaces in it.
                _ if before.is_empty() || after.is_empty() => Some(r"\S+".to_owned()),
                _ => Some(".*?".to_owned()),
            };
            column += usize::from(value.is_some());
            expression += &value.map_or(".*?".to_owned(), |value| format!(r"\s*({value})"));
            expression += &literal(after);
        }
        let regex = Regex::new(&expression).map_err(|_| in_pattern(&"there are too many fields"))?;
        Ok(Self { header, columns, is_numeric, regex })
    }

    /// The fields of a line that it matches anywhere, as a table would have them.
    pub(super) fn fields(&self, line: &str) -> Option<Vec<String>> {
        let line = uncoloured(line);
        let found = self.regex.captures(&line)?;
        let field = |(text, is_numeric): (Option<regex::Match>, &bool)| {
            let text = text.map_or("", |text| text.as_str());
            if *is_numeric { as_in_a_table(text) } else { text.to_owned() }
        };
        Some(found.iter().skip(1).zip(&self.is_numeric).map(field).collect())
    }
}

/// Engines pad their numbers, so any run of spaces will do. It may be missing too, unless it keeps two numbers apart.
fn literal(text: &str) -> String {
    let is_needed = matches!(text.trim(), "" | ",");
    let gap = if is_needed { r"\s+" } else { r"\s*" };
    let mut words: Vec<String> = text.split(char::is_whitespace).map(regex::escape).collect();
    let last = words.len() - 1;
    let mut places = 0..;
    words.retain(|word| places.next().is_some_and(|place| place == 0 || place == last) || !word.is_empty());
    words.join(gap)
}

fn as_in_a_table(value: &str) -> String {
    static UNREAL: LazyLock<Regex> =
        LazyLock::new(|| fixed(r"^(\d{4})\.(\d\d)\.(\d\d)-(\d\d)\.(\d\d)\.(\d\d):"));
    static MILLISECONDS: LazyLock<Regex> = LazyLock::new(|| fixed(r"(\d:\d\d:\d\d):(\d{3})$"));
    match () {
        () if value.ends_with([')', ']', '>', '}']) => value.to_owned(),
        () if value.contains(':') => {
            MILLISECONDS.replace(&UNREAL.replace(value, "$1-$2-${3}T$4:$5:$6."), "$1.$2").into_owned()
        }
        () => value.replace(',', if value.contains('.') { "" } else { "." }),
    }
}
