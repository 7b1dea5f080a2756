//! Holds a large file to the limits before it is loaded, so that one past them is never held.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::{Format, TapeSource, bvh, fbx, gltf, is_glb, table};
use crate::support::json::Nesting;
use crate::support::text::{self, unreadable};
use crate::support::{Error, limits};

/// So much of each end holds any header, and the first and last times.
const EXCERPT_BYTES: u64 = 2 << 20;

pub(super) fn check(source: &TapeSource) -> Result<(), Error> {
    let path = Path::new(&source.source);
    // A sample takes at least two bytes.
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 2 * limits::SAMPLES as u64) {
        return Ok(());
    }
    let mut file = text::open(path, limits::TAPE_BYTES)?;
    let [start, end] =
        [SeekFrom::Start(0), SeekFrom::End(-(EXCERPT_BYTES as i64))].map(|place| excerpt(&mut file, place));
    let start = start.map_err(unreadable)?;
    let end = end.map_err(unreadable)?;
    let limit = |outcome: Result<(), Error>, last_line: usize| {
        outcome.err().and_then(|error| error.beyond_an_excerpt(last_line)).map_or(Ok(()), Err)
    };
    if is_glb(&start) {
        return limit(gltf::check_opening(&start), 0);
    }
    if fbx::is_binary(&start) {
        return Ok(());
    }
    let start = text::decode(&start).0;
    let end = String::from_utf8_lossy(&end);
    let whole_lines = start.rsplit_once('\n').map_or(start.as_str(), |(whole, _)| whole);
    let last_line = whole_lines.lines().count();
    match Format::of(&start, source) {
        // Their lines do not tell how many samples they have.
        Format::Console(_) | Format::Fbx => Ok(()),
        Format::Bvh => limit(bvh::read(whole_lines, source).map(drop), last_line),
        Format::Json => {
            let mut nesting = Nesting::default();
            stream(file, |bytes| nesting.add(bytes))
        }
        Format::Table => {
            let both_ends = format!("{whole_lines}\n{}", end.split_once('\n').unwrap_or_default().1);
            limit(table::read_text(&both_ends, source).map(drop), last_line)?;
            let mut rows = Rows::default();
            stream(file, |bytes| rows.add(bytes))
        }
    }
}

fn excerpt(file: &mut File, place: SeekFrom) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(place)?;
    file.take(EXCERPT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn stream(mut file: File, mut visit: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
    file.rewind().map_err(unreadable)?;
    let mut file = BufReader::with_capacity(1 << 16, file);
    while let bytes @ [_, ..] = file.fill_buf().map_err(unreadable)? {
        let length = bytes.len();
        visit(bytes)?;
        file.consume(length);
    }
    Ok(())
}

/// Counts the lines that hold a digit, outside any comment.
#[derive(Default)]
struct Rows {
    count: usize,
    line_is_settled: bool,
}

impl Rows {
    fn add(&mut self, bytes: &[u8]) -> Result<(), Error> {
        for byte in bytes {
            self.count += usize::from(byte.is_ascii_digit() && !self.line_is_settled);
            self.line_is_settled |= byte.is_ascii_digit() || *byte == b'#';
            self.line_is_settled &= !matches!(byte, b'\n' | b'\r');
        }
        limits::check_samples(self.count)
    }
}
