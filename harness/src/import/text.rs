//! Text files in the encodings and line endings that people save them in.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

/// The file's text with `\n` line endings, and the name of its encoding.
pub(crate) fn read(path: &Path, most_bytes: u64) -> Result<(String, &'static str), Error> {
    let unreadable = |error: std::io::Error| Error::new(format!("cannot be read: {error}"));
    let too_large = || Error::new(format!("the file is larger than the limit of {} MiB", most_bytes >> 20));
    let mut file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > most_bytes {
        return Err(too_large());
    }
    // The start alone shows a file that is not text, before the rest is read.
    let mut bytes = Vec::new();
    file.by_ref().take(4096).read_to_end(&mut bytes).map_err(unreadable)?;
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding).or_else(|| unmarked_utf16(&bytes));
    if marked.is_none() && bytes.contains(&0) {
        return Err(Error::new("this is a binary file, not text"));
    }
    file.take(most_bytes).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > most_bytes {
        return Err(too_large());
    }

    let encoding =
        marked.unwrap_or_else(|| if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 });
    let decoded = encoding.decode(&bytes).0;
    // Old tools end a file with Ctrl-Z.
    let mut text = decoded.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n");
    if text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    Ok((text, encoding.name()))
}

fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [1..=255, 0, 1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The line, counted from 1, on which this byte stands.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}
