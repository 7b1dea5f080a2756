//! JSON as engines and people write it: with comments, `NaN`, trailing commas, or a value a line.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::text::line_of;
use crate::{Error, limits};

/// Makes the text strict JSON, with every byte in its place. What is not finite becomes `""`.
pub(crate) fn tidy(text: String) -> Result<String, Error> {
    let mut bytes = text.into_bytes();
    let (mut at, mut depth, mut comma) = (0, 0_usize, None);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let length = match byte {
            b'"' => string_length(rest),
            b'#' | b'/' | 0xc2 => {
                let length = ignored_length(rest);
                bytes[at..at + length]
                    .iter_mut()
                    .filter(|byte| **byte != b'\n')
                    .for_each(|byte| *byte = b' ');
                at += length.max(1);
                continue;
            }
            b'-' | b'+' | b'n' | b'N' | b'i' | b'I' => match non_finite_length(rest) {
                Some(length) => {
                    bytes[at..at + length].fill(b' ');
                    bytes[at..at + 2].fill(b'"');
                    length
                }
                None => 1,
            },
            b'[' | b'{' => {
                depth += 1;
                check_depth(depth)
                    .map_err(|error| error.on_line(bytes[..at].split(|b| *b == b'\n').count()))?;
                1
            }
            b']' | b'}' => {
                depth = depth.saturating_sub(1);
                comma.into_iter().for_each(|comma: usize| bytes[comma] = b' ');
                1
            }
            b',' if depth == 0 => {
                bytes[at] = b' ';
                1
            }
            _ => 1,
        };
        if !byte.is_ascii_whitespace() {
            comma = (byte == b',').then_some(at);
        }
        at += length;
    }
    String::from_utf8(bytes).map_err(|error| Error::new(error.to_string()))
}

/// A string that is not closed ends with its line, where the parser will then refuse it.
fn string_length(bytes: &[u8]) -> usize {
    let mut length = 1;
    while let Some(byte) = bytes.get(length) {
        length += if *byte == b'\\' { 2 } else { 1 };
        if matches!(byte, b'"' | b'\n') {
            break;
        }
    }
    length.min(bytes.len())
}

/// The length of the comment or the no-break space that `bytes` start with.
fn ignored_length(bytes: &[u8]) -> usize {
    match bytes {
        [0xc2, 0xa0, ..] => 2,
        [0xc2, ..] => 0,
        [b'/', b'*', rest @ ..] => {
            rest.windows(2).position(|two| two == b"*/").map_or(bytes.len(), |at| at + 4)
        }
        _ => bytes.iter().position(|byte| *byte == b'\n').unwrap_or(bytes.len()),
    }
}

fn non_finite_length(bytes: &[u8]) -> Option<usize> {
    let sign = usize::from(matches!(bytes[0], b'-' | b'+'));
    let word = bytes[sign..].iter().take(9).take_while(|byte| byte.is_ascii_alphabetic()).count();
    let is_word = |known: &str| bytes[sign..sign + word].eq_ignore_ascii_case(known.as_bytes());
    ["nan", "inf", "infinity"].into_iter().any(is_word).then_some(sign + word)
}

fn check_depth(depth: usize) -> Result<(), Error> {
    if depth > limits::NESTING {
        return Err(Error::new(format!("the JSON is nested deeper than the limit of {}", limits::NESTING)));
    }
    Ok(())
}

/// Follows JSON as it streams by, for its depth and the length of its lists.
#[derive(Default)]
pub(super) struct Nesting {
    /// The commas so far in each list or object that is open.
    commas: Vec<usize>,
    outermost_values: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    pub(super) fn add(&mut self, bytes: &[u8]) -> Result<(), Error> {
        for byte in bytes {
            if self.in_string {
                self.in_string = self.is_escaped || !matches!(byte, b'"' | b'\n');
                self.is_escaped = !self.is_escaped && *byte == b'\\';
                continue;
            }
            match (byte, self.commas.last_mut()) {
                (b'"', _) => self.in_string = true,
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
            Error::new(format!("{}; a file or a line must hold one whole JSON object or list", cause(&error)))
                .on_line(line)
        })?);
    }
    Ok(values)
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
pub(super) fn fields(value: &str) -> Option<Vec<(String, &str)>> {
    value.starts_with('{').then(|| serde_json::from_str(value).ok())?.map(|Fields(fields)| fields)
}

struct Fields<'a>(Vec<(String, &'a str)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}
