//! A recording's first line: what its meshes aim at.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::Deserialize;
use serde_with::As;
use trailbench_algorithms::{Mapping, Setting, Settings};

use super::layout::GivenLayout;
use super::{RECORDING_FORMAT, RECORDING_VERSION, parse};
use crate::support::error::{Signature, check_format, check_version, quoted};
use crate::support::lenient::Number;
use crate::support::{Error, json, text};

/// The settings that the ideal trail depends on, besides the mapping.
pub(crate) const IDEAL_SETTINGS: [Setting; 15] = [
    Settings::LIFETIME,
    Settings::WIDTH,
    Settings::TILE_LENGTH,
    Settings::FACING,
    Settings::PLANE_NORMAL,
    Settings::EMITTER_AXIS,
    Settings::BLADE_BASE,
    Settings::BLADE_TIP,
    Settings::WIDTH_CURVE,
    Settings::TAPER_TO,
    Settings::COLOUR,
    Settings::COLOUR_CURVE,
    Settings::CURVES_BY,
    Settings::CAPS,
    Settings::SCROLL,
];

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    contender: serde_json::Value,
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    lifetime: f64,
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    width: f64,
    mapping: Option<String>,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    tile_length: Option<f64>,
    #[serde(default, deserialize_with = "As::<Option<[Number; 3]>>::deserialize")]
    camera: Option<[f64; 3]>,
    #[serde(default)]
    ribbon_settings: BTreeMap<String, serde_json::Value>,
    /// Unless it is an object it is passed over, since an engine may log its own under this name.
    #[serde(default)]
    layout: serde_json::Value,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    confirmed_lifetime: Option<f64>,
}

/// What a recording's meshes aim at.
pub(crate) struct Aim {
    pub contender: Option<String>,
    pub settings: Settings,
    /// `None` where it is left to be found.
    pub mapping: Option<Mapping>,
    pub camera: Option<DVec3>,
    /// It holds even if the meshes contradict it.
    pub confirmed_lifetime: Option<f64>,
    /// Whether the header says which way the ribbons face.
    pub(super) names_facing: bool,
    pub(super) layout: GivenLayout,
}

pub(super) fn read(line: &str) -> Result<Aim, Error> {
    let Signature { format: Some(format), version: Some(version) } = parse(line)? else {
        return Err(error!(
            "a recording starts with {{\"format\":\"{RECORDING_FORMAT}\",\"version\":{RECORDING_VERSION},…}}"
        ));
    };
    check_format(&format, RECORDING_FORMAT)?;
    check_version(RECORDING_FORMAT, version, RECORDING_VERSION)?;
    let header: Header = parse(line)?;
    let known = |name: &String| {
        Mapping::from_name(&text::keyword(name))
            .ok_or_else(|| error!("`mapping` must be one of stretch, age, tile, world, not {}", quoted(name)))
    };
    let mapping = header.mapping.as_ref().map(known).transpose()?;
    let mut settings = Settings::default();
    settings.set(&Settings::LIFETIME, header.lifetime)?;
    settings.set(&Settings::WIDTH, header.width)?;
    settings.set(&Settings::FACING, if header.camera.is_some() { "camera" } else { "plane" })?;
    if let Some(mapping @ (Mapping::Tile | Mapping::World)) = mapping {
        let missing = || error!("the `{}` mapping needs a `tile_length`", mapping.name());
        settings.set(&Settings::TILE_LENGTH, header.tile_length.ok_or_else(missing)?)?;
    }
    for (key, value) in &header.ribbon_settings {
        let unknown = || Error::unknown("ribbon setting", key, IDEAL_SETTINGS.map(|setting| setting.key));
        let setting = IDEAL_SETTINGS.iter().find(|setting| setting.key == key).ok_or_else(unknown)?;
        settings.set(setting, value.as_str().map_or_else(|| value.to_string(), str::to_owned))?;
    }
    let contender =
        header.contender.as_str().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
    let names_facing = header.ribbon_settings.contains_key(Settings::FACING.key);
    let layout = header.layout.is_object().then(|| GivenLayout::deserialize(header.layout)).transpose();
    let layout = layout.map_err(|error| error!("in `layout`: {}", json::cause(&error)))?.unwrap_or_default();
    Ok(Aim {
        contender,
        settings,
        mapping,
        names_facing,
        layout,
        confirmed_lifetime: header.confirmed_lifetime,
        camera: header.camera.map(DVec3::from),
    })
}
