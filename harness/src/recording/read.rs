//! Reads a recording from any engine, and measures it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, DVec3, Vec4};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use trailbench_algorithms::{Mapping, Settings};

use super::{FORMAT, IDEAL_SETTINGS, VERSION};
use crate::error::{check_format, check_version, quoted};
use crate::event::Events;
use crate::import::text;
use crate::metrics::{Ideal, Scorer, Triangles};
use crate::tape::{Reading, Row};
use crate::{Error, Metrics, Tape, limits};

/// Read before the rest of the header, which a newer version may lay out differently.
#[derive(Deserialize)]
struct Signature {
    format: Option<String>,
    version: Option<Whole>,
}

#[derive(Deserialize)]
struct Header {
    lifetime: f64,
    width: f64,
    mapping: String,
    tile_length: Option<f64>,
    camera: Option<[f64; 3]>,
    #[serde(default)]
    ribbon_settings: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
struct Motion {
    time: f64,
    emitter: [f64; 3],
    event: Option<String>,
    /// Unless it is four numbers it is passed over, since an engine may log its own under this name.
    #[serde(default)]
    orientation: serde_json::Value,
}

/// `null` stands for a number that is not finite, which JSON cannot hold.
#[derive(Deserialize)]
struct Geometry {
    positions: Vec<[Option<f64>; 3]>,
    uvs: Vec<[Option<f64>; 2]>,
    q: Option<Vec<Option<f64>>>,
    indices: Vec<Whole>,
}

/// Some engines' JSON has only one kind of number, and writes 3 as `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Whole(u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_whole = f64::from(number as u32) == number;
        is_whole
            .then_some(Self(number as u32))
            .ok_or_else(|| format!("{number} is not a whole number from 0 up"))
    }
}

/// Measures the recording in this file. Without a `tape`, its own emitter positions are the tape.
pub fn score_recording(path: &Path, tape: Option<&Tape>) -> Result<Metrics, Error> {
    let read = || score(&nulls_for_non_finite(&text::read(path, limits::RECORDING_BYTES)?.0), tape);
    read().map_err(|error| error.in_file(path.display()))
}

fn score(text: &str, given_tape: Option<&Tape>) -> Result<Metrics, Error> {
    let numbered = text.lines().map(str::trim).zip(1..);
    let mut lines = numbered.filter(|(line, _)| !line.is_empty() && !line.starts_with(['#', '/']));
    let (header, header_line) = lines.next().ok_or_else(|| Error::new("the recording is empty"))?;
    let (settings, mapping, camera) = read_header(header).map_err(|error| error.on_line(header_line))?;

    let mut rows: Vec<Row> = Vec::new();
    for (line, number) in lines.clone() {
        rows.push(read_motion(line, rows.last()).map_err(|error| error.on_line(number))?);
    }
    let first_time = rows.first().ok_or_else(|| Error::new("the recording has a header but no frames"))?.time;
    let (tape, time_offset) = match given_tape {
        Some(tape) => (Cow::Borrowed(tape), align_clocks(&rows, tape, settings.width())?),
        None => (Cow::Owned(Tape::from_rows("recording", rows.clone(), Reading::default())?), first_time),
    };
    let ideal = Ideal::new(&tape, &settings, mapping, camera.map(|camera| camera - tape.origin));

    let mut scorer = Scorer::new(&ideal);
    let mut skip_until = f64::NEG_INFINITY;
    for (index, (row, (line, number))) in rows.iter().zip(lines).enumerate() {
        let time = row.time - time_offset;
        if !tape.covers(time) {
            let (time, duration) = (row.time, tape.duration());
            return Err(Error::new(format!("time {time} is outside the tape's {duration} s")).on_line(number));
        }
        let triangles = read_geometry(line, tape.origin).map_err(|error| error.on_line(number))?;
        // A trail that is there from the first frame was drawn by motion that the tape lacks.
        if index == 0 && time <= 0.0 && spans_more_than(&triangles, 2.0 * ideal.width) {
            skip_until = ideal.now.lifetime;
        }
        if time >= skip_until {
            scorer.add(time, &triangles);
        }
    }
    Ok(scorer.finish())
}

fn parse<T: DeserializeOwned>(line: &str) -> Result<T, Error> {
    serde_json::from_str(line).map_err(|error| {
        let message = error.to_string().replace("expected f64", "expected a finite number");
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause: String = cause.chars().take(200).collect();
        let before = line.get(..error.column()).unwrap_or_default();
        let key = before.rsplit_once("\":").and_then(|(ahead, _)| ahead.rsplit('"').next());
        Error::new(match key.filter(|_| !cause.starts_with("missing")) {
            _ if !error.is_data() => {
                format!("{cause} at column {}; each line must hold one whole JSON object", error.column())
            }
            Some(key) => format!("in {}: {cause}", quoted(key)),
            None => cause,
        })
    })
}

/// The settings, the mapping and the camera.
fn read_header(line: &str) -> Result<(Settings, Mapping, Option<DVec3>), Error> {
    let Signature { format: Some(format), version: Some(Whole(version)) } = parse(line)? else {
        return Err(Error::new(format!(
            "a recording starts with {{\"format\":\"{FORMAT}\",\"version\":{VERSION},…}}"
        )));
    };
    check_format(&format, FORMAT)?;
    check_version(FORMAT, version, VERSION)?;
    let header: Header = parse(line)?;
    let mapping = Mapping::from_name(header.mapping.trim()).ok_or_else(|| {
        Error::new(format!(
            "`mapping` must be one of stretch, age, tile, world, not {}",
            quoted(&header.mapping)
        ))
    })?;
    let mut settings = Settings::default();
    settings.set(&Settings::LIFETIME, header.lifetime)?;
    settings.set(&Settings::WIDTH, header.width)?;
    settings.set(&Settings::FACING, if header.camera.is_some() { "camera" } else { "plane" })?;
    if matches!(mapping, Mapping::Tile | Mapping::World) {
        let missing = || Error::new(format!("the `{}` mapping needs a `tile_length`", mapping.name()));
        settings.set(&Settings::TILE_LENGTH, header.tile_length.ok_or_else(missing)?)?;
    }
    for (key, value) in &header.ribbon_settings {
        let unknown = || {
            trailbench_algorithms::Error::unknown(
                "ribbon setting",
                key,
                IDEAL_SETTINGS.map(|setting| setting.key),
            )
        };
        let setting = IDEAL_SETTINGS.iter().find(|setting| setting.key == key).ok_or_else(unknown)?;
        settings.set(setting, value.as_str().map_or_else(|| value.to_string(), str::to_owned))?;
    }
    Ok((settings, mapping, header.camera.map(DVec3::from)))
}

fn read_motion(line: &str, before: Option<&Row>) -> Result<Row, Error> {
    let Motion { time, emitter, event, orientation } = parse(line)?;
    if before.is_some_and(|before| time < before.time) {
        return Err(Error::new(format!("time runs backwards, to {time}")));
    }
    if emitter.iter().any(|coordinate| coordinate.abs() > limits::COORDINATE) {
        return Err(Error::new(format!("`emitter` is past the limit of {:e}", limits::COORDINATE)));
    }
    Ok(Row {
        time,
        position: emitter.into(),
        velocity: None,
        orientation: serde_json::from_value(orientation)
            .ok()
            .and_then(|parts| Vec4::from_array(parts).try_normalize())
            .map(Into::into),
        events: Events::parse(&event.unwrap_or_default())?,
    })
}

fn read_geometry(line: &str, origin: DVec3) -> Result<Triangles, Error> {
    let Geometry { positions, uvs, q, indices } = parse(line)?;
    let indices: Vec<u32> = indices.into_iter().map(|Whole(index)| index).collect();
    let (vertices, q) = (positions.len(), q.unwrap_or_default());
    let fault = if uvs.len() != vertices {
        format!("there are {vertices} `positions` but {} `uvs`", uvs.len())
    } else if !q.is_empty() && q.len() != vertices {
        format!("there are {vertices} `positions` but {} values of `q`", q.len())
    } else if let Some(weight) = q.iter().flatten().find(|weight| **weight < 0.0) {
        format!("`q` must not be negative, but one is {weight}")
    } else if !indices.len().is_multiple_of(3) {
        format!("{} `indices` are not a whole number of triangles", indices.len())
    } else if indices.len() > 3 * limits::TRIANGLES_PER_FRAME {
        format!("the frame has more than the limit of {} triangles", limits::TRIANGLES_PER_FRAME)
    } else if let Some(index) = indices.iter().find(|index| **index as usize >= vertices) {
        format!("index {index} is past the frame's {vertices} vertices")
    } else {
        // What no renderer's f32 could square is as broken as a NaN.
        let number = |value: Option<f64>| value.filter(|value| value.abs() < 1e18).unwrap_or(f64::NAN);
        return Ok(Triangles {
            positions: positions
                .into_iter()
                .map(|position| DVec3::from(position.map(number)) - origin)
                .collect(),
            uvs: uvs.into_iter().map(|uv| DVec2::from(uv.map(number))).collect(),
            // A taper's tip has a weight of 0, which must not be divided by.
            q: q.into_iter().map(|weight| number(weight) + 1e-30).collect(),
            indices,
        });
    };
    Err(Error::new(fault))
}

fn spans_more_than(triangles: &Triangles, length: f64) -> bool {
    let mut corners = triangles.indices.iter().map(|index| triangles.positions[*index as usize]);
    corners.next().is_some_and(|first| corners.any(|corner| corner.distance(first) > length))
}

/// What to take off the recording's times: it may count from the tape's start, or share its clock.
fn align_clocks(rows: &[Row], tape: &Tape, width: f64) -> Result<f64, Error> {
    let [from_start, same_clock] = [0.0, tape.start_time].map(|offset| {
        let miss = |row: &Row| tape.at(row.time - offset).position().distance(row.position - tape.origin);
        let mut misses: Vec<f64> = rows.iter().map(miss).collect();
        let middle = misses.len() / 2;
        let outside = rows.iter().any(|row| !tape.covers(row.time - offset));
        (*misses.select_nth_unstable_by(middle, f64::total_cmp).1 / width, outside, offset)
    });
    let prefers_same_clock = (same_clock.0, same_clock.1) < (from_start.0, from_start.1);
    let (miss, _, offset) = if prefers_same_clock { same_clock } else { from_start };
    if miss > 1.0 {
        let name = quoted(&tape.name);
        return Err(Error::new(format!(
            "the recording was not made on the tape {name}: its emitter is typically {miss:.1} widths from the \
             tape's; for a built-in tape, give the same --seed"
        )));
    }
    Ok(offset)
}

/// Python and C print `NaN` and `inf` where JSON allows neither.
fn nulls_for_non_finite(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 4] = ["Infinity", "NaN", "nan", "inf"];
    if !WORDS.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    // Names and labels may be changed too, but none that is read holds these words.
    WORDS
        .iter()
        .fold(text.to_owned(), |text, word| text.replace(word, "null"))
        .replace("-null", "null")
        .into()
}
