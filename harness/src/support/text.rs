//! Text files in the encodings and line endings that people save them in.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use flate2::bufread::MultiGzDecoder;

use super::Error;

/// So much of a file shows whether it is text, and of which format.
const OPENING_BYTES: u64 = 4096;

pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String, Error> {
    Ok(decode(&read_bytes(path, max_bytes, |_| false)?).0)
}

/// The text of a file that may be gzip, and whether that ends as it should. A game that quits leaves
/// its gzip unfinished, which is read as far as it goes.
pub(crate) fn read_log(path: &Path, max_bytes: u64) -> Result<(String, bool), Error> {
    let mut bytes = Vec::new();
    let read = unzipped(open(path, max_bytes)?).and_then(|file| fill(&mut bytes, file, max_bytes, |_| false));
    let is_whole = !read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::UnexpectedEof);
    if is_whole {
        read.map_err(unreadable)??;
    }
    Ok((decode(&bytes).0, is_whole))
}

/// The bytes of a text file, or of a binary one whose opening `is_known`.
pub(crate) fn read_bytes(
    path: &Path,
    max_bytes: u64,
    is_known: impl Fn(&[u8]) -> bool,
) -> Result<Vec<u8>, Error> {
    let file = open(path, max_bytes)?;
    let mut bytes = Vec::with_capacity(file.metadata().map_err(unreadable)?.len() as usize);
    fill(&mut bytes, file, max_bytes, is_known).map_err(unreadable)??;
    Ok(bytes)
}

/// The inner error is for what was read, and is refused.
fn fill(
    bytes: &mut Vec<u8>,
    mut file: impl Read,
    max_bytes: u64,
    is_known: impl Fn(&[u8]) -> bool,
) -> io::Result<Result<(), Error>> {
    file.by_ref().take(OPENING_BYTES).read_to_end(bytes)?;
    if Encoding::for_bom(bytes).is_none() && bytes.contains(&0) && !is_known(bytes) {
        return Ok(Err(Error::new("this is a binary file, not text; UTF-16 needs its byte-order mark")));
    }
    file.take(max_bytes).read_to_end(bytes)?;
    Ok(if bytes.len() as u64 > max_bytes { Err(too_large(max_bytes)) } else { Ok(()) })
}

/// The start of a file's text. A pipe has none, since it can be read only once.
pub(crate) fn opening(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| File::open(path).and_then(unzipped))?.ok()?;
    // What is wrong further on is for the file's reader to say.
    let _ = file.take(OPENING_BYTES).read_to_end(&mut bytes);
    Some(decode(&bytes).0)
}

fn unzipped(file: File) -> io::Result<Box<dyn Read>> {
    let mut file = BufReader::new(file);
    Ok(if file.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    })
}

pub(crate) fn open(path: &Path, max_bytes: u64) -> Result<File, Error> {
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > max_bytes { Err(too_large(max_bytes)) } else { Ok(file) }
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    error!("cannot be read: {error}")
}

fn too_large(max_bytes: u64) -> Error {
    error!("the file is larger than the limit of {} MiB", max_bytes >> 20)
}

/// The text with `\n` line endings, and the name of its encoding.
pub(crate) fn decode(bytes: &[u8]) -> (String, &'static str) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    // A Western domain makes it choose Windows-1252 where a few letters leave doubt.
    let (text, encoding, _) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Old tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    remove_fence(&mut text);
    (text, encoding.name())
}

/// Text that was copied from Markdown may still be in its code fence. The fence's lines stay.
fn remove_fence(text: &mut String) {
    let Some(fenced) = text.trim_start().strip_prefix("```") else { return };
    let start = text.len() - fenced.len() - "```".len();
    let end = text.len() - fenced.trim_start_matches(|c: char| c != '\n').len();
    text.replace_range(start..end, "");
    text.truncate(text.trim_end().trim_end_matches('`').len());
}

/// The text from its first line that is neither blank nor a comment.
pub(crate) fn without_leading_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'/', b'*', ..] => "*/",
            [b'#' | b'/', ..] => "\n",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// The line, counted from 1, on which this byte stands.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

/// The line on which `part`, a slice of `text`, starts.
pub(crate) fn line_of(text: &str, part: &str) -> usize {
    line_at(text, offset_of(text, part))
}

pub(crate) fn offset_of(text: &str, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(text.as_ptr().addr())
}

/// The ASCII character for a full-width one, as East Asian keyboards type them.
pub(crate) fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        other => other,
    }
}

/// A keyword without what typing adds to it: spaces, a full stop, full-width letters.
pub(crate) fn keyword(text: &str) -> String {
    text.chars().map(narrow).collect::<String>().trim().trim_end_matches('.').to_owned()
}
