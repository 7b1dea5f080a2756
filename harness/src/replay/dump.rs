//! Writes a replay as a recording.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_with::skip_serializing_none;
use trailbench_algorithms::{Emitter, Facing, Settings, Value};

use super::Replay;
use crate::import::{IDEAL_SETTINGS, RECORDING_FORMAT, RECORDING_VERSION, RecordedBreak};
use crate::tape::Break;

#[skip_serializing_none]
#[derive(Serialize)]
struct Header {
    format: &'static str,
    version: u32,
    contender: &'static str,
    lifetime: f64,
    /// The trail may well miss it.
    confirmed_lifetime: f64,
    width: f64,
    mapping: &'static str,
    tile_length: f64,
    camera: Option<[f64; 3]>,
    ribbon_settings: BTreeMap<&'static str, String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Frame<'a> {
    time: f64,
    time_scale: Option<f64>,
    emitter: [f64; 3],
    orientation: Option<[f32; 4]>,
    stretch: Option<[f64; 9]>,
    #[serde(skip_serializing_if = "String::is_empty")]
    event: String,
    stopped: Option<RecordedBreak>,
    started: Option<RecordedBreak>,
    camera: Option<[f64; 3]>,
    positions: Vec<[f64; 3]>,
    uvs: Vec<[f64; 2]>,
    #[serde(skip_serializing_if = "<[f64]>::is_empty")]
    q: &'a [f64],
    indices: &'a [u32],
}

impl Replay<'_> {
    /// Writes every frame's mesh, in the tape's own coordinates.
    pub fn write_recording(&self, mut out: impl Write) -> io::Result<()> {
        let ideal = self.ideal();
        let origin = self.tape.origin;
        let header = Header {
            format: RECORDING_FORMAT,
            version: RECORDING_VERSION,
            contender: self.algorithm.description().name,
            lifetime: ideal.now.lifetime,
            confirmed_lifetime: ideal.now.lifetime,
            width: ideal.now.width,
            mapping: ideal.mapping.name(),
            tile_length: ideal.now.tile_length,
            ribbon_settings: beyond_the_header(&self.settings),
            camera: ideal.camera().map(|camera| (camera + origin).into()),
        };
        write_line(&mut out, &header)?;
        let mut game_times = self.tape.stage.own_time.as_ref().map(|_| self.clock.times());
        let mut before = [0.0; 2];
        self.play(|frame, _, triangles| {
            let own = frame.moment.time;
            let time = game_times.as_mut().and_then(Iterator::next).unwrap_or(own);
            let [since, own_since] = std::mem::replace(&mut before, [time, own]);
            let time_scale =
                (game_times.is_some() && time > since).then(|| (own - own_since) / (time - since));
            let in_game =
                |then: f64| time_scale.map_or(then, |rate| (since + (then - own_since) / rate).min(time));
            let recorded =
                |at: Break| RecordedBreak { time: in_game(at.time), emitter: (at.position + origin).into() };
            let [stopped, started] = frame.breaks.map(|at| at.map(recorded));
            let Emitter { blade, orientation, .. } = frame.emitter;
            let line = Frame {
                stopped,
                started,
                camera: ideal.eye.moves().then(|| (ideal.eye.at(&frame.moment) + origin).into()),
                time,
                time_scale,
                stretch: blade.and(self.tape.stretch_at(&frame.moment)).map(|own| own.to_cols_array()),
                emitter: (frame.moment.position() + origin).into(),
                event: frame.events.names().join("+"),
                positions: triangles.positions.iter().map(|position| (position + origin).into()).collect(),
                uvs: triangles.uvs.iter().map(|uv| uv.to_array()).collect(),
                q: &triangles.q,
                orientation: orientation.filter(|_| ideal.facing.follows_orientation()).map(Into::into),
                indices: &triangles.indices,
            };
            write_line(&mut out, &line)
        })?;
        out.flush()
    }
}

/// The settings that bear on the ideal trail, and that the header's own keys cannot tell.
fn beyond_the_header(settings: &Settings) -> BTreeMap<&'static str, String> {
    let is_told = |key: &str, value: &Value| match key {
        "lifetime" | "width" | "tile_length" => !matches!(value, Value::Curve(_)),
        "facing" => matches!(settings.facing(), Facing::Camera | Facing::Plane),
        _ => IDEAL_SETTINGS.iter().all(|setting| setting.key != key),
    };
    settings
        .chosen()
        .filter(|(key, value)| !is_told(key, value))
        .map(|(key, value)| (key, value.to_string()))
        .chain([(Settings::CAPS.key, settings.caps.name().to_owned())])
        .collect()
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}
