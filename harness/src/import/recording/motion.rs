//! The emitter and the camera in one frame of a recording.

use glam::{Mat3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;
use serde_with::As;

use super::parse;
use crate::support::lenient::Number;
use crate::support::{Error, limits};
use crate::tape::{Events, Row};

#[derive(Deserialize)]
struct Motion {
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    time: f64,
    #[serde(deserialize_with = "position")]
    emitter: [f64; 3],
    event: Option<String>,
    /// One of the wrong shape is passed over, since an engine may log its own under that name.
    orientation: Option<Value>,
    stretch: Option<Value>,
    time_scale: Option<Value>,
    camera: Option<Value>,
    stopped: Option<Value>,
    started: Option<Value>,
}

/// Where and when within a frame the emitter stopped or started to draw.
#[derive(Serialize, Deserialize)]
pub(crate) struct RecordedBreak {
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub time: f64,
    #[serde(deserialize_with = "position")]
    pub emitter: [f64; 3],
}

/// In 2D, `z` is 0.
fn position<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f64; 3], D::Error> {
    let parts: Vec<f64> = As::<Vec<Number>>::deserialize(deserializer)?;
    match parts[..] {
        [x, y] => Ok([x, y, 0.0]),
        [x, y, z] => Ok([x, y, z]),
        _ => Err(de::Error::invalid_length(parts.len(), &"2 or 3 numbers")),
    }
}

/// Returns the frame's row, and adds its part of the path to `path_rows`. Both are in the trail's own time, and
/// `game_time` is that of the frame before.
pub(super) fn read(
    line: &str,
    before: Option<&Row>,
    game_time: &mut Option<f64>,
    path_rows: &mut Vec<Row>,
    events_of: impl FnOnce(&str) -> Events,
) -> Result<Row, Error> {
    let Motion { time, emitter, event, orientation, stretch, time_scale, camera, stopped, started } =
        parse(line)?;
    let [orientation, stretch, time_scale, camera, stopped, started] =
        [orientation, stretch, time_scale, camera, stopped, started].map(Option::unwrap_or_default);
    let since = game_time.replace(time).unwrap_or(time);
    ensure!(time >= since, "time runs backwards, to {time}");
    let rate = time_scale.as_f64().filter(|rate| (0.0..=limits::TIME_SCALE).contains(rate));
    let own_since = before.map_or(time, |before| before.time);
    let own = |then: f64| match rate {
        None if own_since == since => then,
        _ => own_since + (then - since) * rate.unwrap_or(1.0),
    };
    let within_limit = |key: &str, position: [f64; 3]| {
        // A camera stands off from an emitter that is at the limit.
        let limit = if key == "camera" { 2.0 } else { 1.0 } * limits::COORDINATE;
        let cause = || error!("`{key}` is past the limit of {limit:e}");
        position.iter().all(|part| part.abs() <= limit).then_some(position.into()).ok_or_else(cause)
    };
    let camera = As::<[Number; 3]>::deserialize(camera).ok();
    let row = Row {
        orientation: serde_json::from_value(orientation)
            .ok()
            .and_then(|parts| Vec4::from_array(parts).try_normalize())
            .map(Into::into),
        scale: serde_json::from_value(stretch).ok().map(|parts| Mat3::from_cols_array(&parts)),
        camera: camera.map(|camera| within_limit("camera", camera)).transpose()?,
        events: events_of(&event.unwrap_or_default()),
        ..Row::at(own(time), within_limit("emitter", emitter)?)
    };
    let mut breaks = [None; 2];
    for (found, (key, value)) in breaks.iter_mut().zip([("stopped", stopped), ("started", started)]) {
        let Ok(RecordedBreak { time: then, emitter }) = serde_json::from_value(value) else { continue };
        ensure!(
            (since..=time).contains(&then),
            "`{key}` is at {then}, outside its frame from {since} to {time}"
        );
        *found = Some((own(then), within_limit(key, emitter)?));
    }
    path_rows.extend(row.with_breaks(own_since, breaks));
    Ok(row)
}
