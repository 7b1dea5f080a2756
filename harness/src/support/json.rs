//! JSON as engines and people write it: with comments, `NaN`, trailing commas, or a value a line.

use serde_json::value::RawValue;
use serde_with::{As, Map, Same};

use super::text::line_of;
use super::{Error, limits};

/// Makes the text strict JSON, with every byte in its place so that errors can name their line.
pub(crate) fn to_strict(text: String) -> Result<String, Error> {
    let mut bytes = text.into_bytes();
    replace_unusual_tokens(&mut bytes);
    // It fails only after a string that is not closed, which the parser will refuse with its line.
    let _ = json_strip_comments::strip_slice(&mut bytes);

    let mut nesting = Nesting::default();
    for (number, line) in (1..).zip(bytes.split_inclusive_mut(|byte| *byte == b'\n')) {
        for byte in line {
            // Some logs put a comma after each line's value.
            if *byte == b',' && nesting.commas.is_empty() && !nesting.strings.is_open {
                *byte = b' ';
            }
            nesting.add(&[*byte]).map_err(|error| error.on_line(number))?;
        }
    }
    String::from_utf8(bytes).map_err(|error| Error::new(error.to_string()))
}

/// What no library takes: a bare `NaN` or `Infinity` becomes `""`, a no-break space a plain one, and
/// a lone `/` the start of a comment.
fn replace_unusual_tokens(mut bytes: &mut [u8]) {
    let mut strings = Strings::default();
    while let Some(&first) = bytes.first() {
        let (length, replacement): (usize, &[u8]) = match bytes {
            _ if strings.contain(first) => (1, b""),
            [b'/', b'*', rest @ ..] => {
                let length =
                    rest.array_windows().position(|end| end == b"*/").map_or(bytes.len(), |at| at + 4);
                // The library would blank the comment's line breaks too.
                bytes[..length].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
                (length, b"")
            }
            [b'/' | b'#', ..] => (bytes.iter().take_while(|byte| **byte != b'\n').count(), b"#"),
            [0xc2, 0xa0, ..] => (2, b"  "),
            [b'-' | b'+' | b'n' | b'N' | b'i' | b'I', ..] => {
                non_finite_length(bytes).map_or((1, b""), |length| (length, &b"\"\"       "[..length]))
            }
            _ => (1, b""),
        };
        bytes[..replacement.len()].copy_from_slice(replacement);
        bytes = &mut bytes[length..];
    }
}

fn non_finite_length(bytes: &[u8]) -> Option<usize> {
    let sign = usize::from(matches!(bytes[0], b'-' | b'+'));
    let word = bytes[sign..].iter().take(9).take_while(|byte| byte.is_ascii_alphabetic()).count();
    let is_word = |known: &str| bytes[sign..sign + word].eq_ignore_ascii_case(known.as_bytes());
    ["nan", "inf", "infinity"].into_iter().any(is_word).then_some(sign + word)
}

/// Tells which bytes belong to strings. One that is not closed ends with its line.
#[derive(Default)]
struct Strings {
    is_open: bool,
    is_escaped: bool,
}

impl Strings {
    /// Takes the next byte. A string's quotes count as part of it.
    #[inline]
    fn contain(&mut self, byte: u8) -> bool {
        if !self.is_open {
            self.is_open = byte == b'"';
            return self.is_open;
        }
        self.is_open = self.is_escaped || !matches!(byte, b'"' | b'\n');
        self.is_escaped = !self.is_escaped && byte == b'\\';
        true
    }
}

fn check_depth(depth: usize) -> Result<(), Error> {
    ensure!(depth <= limits::NESTING, "the JSON is nested deeper than the limit of {}", limits::NESTING);
    Ok(())
}

/// Follows JSON as it streams by, for its depth and the length of its lists.
#[derive(Default)]
pub(crate) struct Nesting {
    /// The commas so far in each list or object that is open.
    commas: Vec<usize>,
    outermost_values: usize,
    strings: Strings,
}

impl Nesting {
    #[inline]
    pub(crate) fn add(&mut self, bytes: &[u8]) -> Result<(), Error> {
        for byte in bytes {
            if self.strings.contain(*byte) {
                continue;
            }
            match (byte, self.commas.last_mut()) {
                (b',', Some(commas)) => {
                    *commas += 1;
                    limits::check_samples(*commas + 1)?;
                }
                (b'[' | b'{', outer) => {
                    self.outermost_values += usize::from(outer.is_none());
                    self.commas.push(0);
                    check_depth(self.commas.len()).and(limits::check_samples(self.outermost_values))?;
                }
                (b']' | b'}', _) => drop(self.commas.pop()),
                _ => {}
            }
        }
        Ok(())
    }
}

/// The values of JSON Lines, or the one of a plain document, each as its text.
pub(crate) fn values(text: &str) -> Result<Vec<&str>, Error> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let mut values = Vec::new();
    while let Some(value) = stream.next() {
        values.push(value.map(RawValue::get).map_err(|error| {
            let start = line_of(text, text[stream.byte_offset()..].trim_start());
            // A line that is cut short only goes wrong on the next.
            let line = if values.is_empty() && !error.is_eof() { error.line() } else { start };
            error!("{}; a file or a line must hold one whole JSON object or list", cause(&error))
                .on_line(line)
        })?);
    }
    Ok(values)
}

/// The same, but a last line that stops in the middle of its object is left out, and its number returned.
pub(crate) fn values_up_to_a_cut(text: &str) -> Result<(Vec<&str>, Option<usize>), Error> {
    // A file system may pad what was never written with zeros.
    let text = text.trim_end_matches(|c: char| c == '\0' || c.is_whitespace());
    let (before, last) = text.rsplit_once('\n').unwrap_or(("", text));
    let is_cut = last.trim_start().starts_with('{') && last.matches('{').count() > last.matches('}').count();
    values(text).map(|whole| (whole, None)).or_else(|error| {
        let whole = values(before).ok().filter(|whole| is_cut && !whole.is_empty());
        Ok((whole.ok_or(error)?, Some(line_of(text, last))))
    })
}

/// What is wrong, without where.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).chars().take(200).collect()
}

/// The items of a value that is a list.
pub(crate) fn items(value: &str) -> Option<Vec<&str>> {
    let items: Vec<&RawValue> = value.starts_with('[').then(|| serde_json::from_str(value).ok())??;
    Some(items.into_iter().map(RawValue::get).collect())
}

/// The keys and values of a value that is an object, in the file's order.
pub(crate) fn fields(value: &str) -> Option<Vec<(String, &str)>> {
    let reader = value.starts_with('{').then(|| serde_json::Deserializer::from_str(value));
    let fields: Vec<(String, &RawValue)> = As::<Map<Same, Same>>::deserialize(&mut reader?).ok()?;
    Some(fields.into_iter().map(|(key, value)| (key, value.get())).collect())
}
