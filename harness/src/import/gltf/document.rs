//! The part of glTF 2.0 that moves nodes, and the GLB container.
//!
//! What is said of meshes is kept as it is, and materials are never looked at, so no file is refused for them.
//! The specification lets an integer be written as `3.0`.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_with::As;

use crate::support::error::quoted;
use crate::support::lenient::Number;
use crate::support::{Error, json};

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub nodes: Vec<Node>,
    pub meshes: serde_json::Value,
    pub animations: Vec<Animation>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    extensions_required: Vec<String>,
}

/// Words in the names of extensions that are read, or that move no node. A compressed buffer is refused where a clip needs it.
const HARMLESS: [&str; 14] = [
    "animation_pointer",
    "material",
    "texture",
    "mesh",
    "draco",
    "light",
    "xmp",
    "visibility",
    "selectability",
    "hoverability",
    "audio",
    "technique",
    "gaussian_splatting",
    "_lod",
];

/// Read before the rest, which another version lays out differently.
#[derive(Deserialize)]
struct Signature<V> {
    asset: Asset<V>,
}

#[derive(Deserialize)]
struct Asset<V> {
    version: V,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Node {
    pub name: String,
    #[serde(deserialize_with = "As::<Vec<Number>>::deserialize")]
    pub children: Vec<usize>,
    pub mesh: serde_json::Value,
    pub skin: Option<IgnoredAny>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    #[serde(default)]
    pub name: String,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    pub node: Option<usize>,
    pub path: String,
    #[serde(default)]
    pub extensions: serde_json::Value,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub input: usize,
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub output: usize,
    #[serde(default)]
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Deserialize, Default, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    pub buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "As::<Number>::deserialize")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
    #[serde(default)]
    pub min: serde_json::Value,
    #[serde(default)]
    pub max: serde_json::Value,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "As::<Number>::deserialize")]
    pub byte_offset: usize,
    #[serde(default, deserialize_with = "As::<Number>::deserialize")]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "As::<Number>::deserialize")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "As::<Number>::deserialize")]
    pub byte_length: usize,
    #[serde(default, deserialize_with = "As::<Option<Number>>::deserialize")]
    pub byte_stride: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

impl Document {
    /// Whether this JSON is glTF rather than a list of samples.
    pub(super) fn is_in(text: &str) -> bool {
        text.trim_start().starts_with('{') && serde_json::from_str::<Signature<IgnoredAny>>(text).is_ok()
    }

    pub(super) fn check_extensions(&self) -> Result<(), Error> {
        for name in &self.extensions_required {
            ensure!(
                HARMLESS.iter().any(|word| name.contains(word)),
                "the file requires the extension {}, which may bear on motion and is not read; bake the animation, and export it without",
                quoted(name)
            );
        }
        Ok(())
    }

    pub(super) fn parse(text: &[u8]) -> Result<Self, Error> {
        let refuse = |error: serde_json::Error| {
            error!("this is not valid glTF: {}", json::cause(&error)).on_line(error.line())
        };
        let Signature::<String> { asset } = serde_json::from_slice(text).map_err(refuse)?;
        ensure!(
            asset.version.starts_with('2'),
            "this is glTF {}; only version 2 is read",
            quoted(&asset.version)
        );
        serde_json::from_slice(text).map_err(refuse)
    }
}

/// The item that an index in the file stands for.
pub(super) fn item<'a, T>(list: &'a [T], kind: &str, index: usize) -> Result<&'a T, Error> {
    list.get(index).ok_or_else(|| error!("there is no {kind} {index}; the file has {}", list.len()))
}

fn word(glb: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*glb.get(at..)?.first_chunk()?) as usize)
}

/// The kind and the bytes of the chunk that starts here.
fn chunk(glb: &[u8], at: usize) -> Option<(&[u8], &[u8])> {
    Some((glb.get(at + 4..at + 8)?, glb.get(at + 8..)?.get(..word(glb, at)?)?))
}

pub(super) fn json_chunk(glb: &[u8]) -> Option<&[u8]> {
    let (_, json) = chunk(glb, 12)?;
    // The padding should be spaces, but some exporters write zeros.
    Some(&json[..=json.iter().rposition(|byte| *byte != 0)?])
}

/// A GLB's JSON, and its binary chunk if it has one.
pub(super) fn chunks(glb: &[u8]) -> Result<(&[u8], Option<&[u8]>), Error> {
    let cut_short = || error!("the GLB is cut short, at {} bytes", glb.len());
    let [Some(version), Some(length), Some(json_length)] = [4, 8, 12].map(|at| word(glb, at)) else {
        return Err(cut_short());
    };
    ensure!(version == 2, "this is GLB version {version}; only version 2 is read");
    let json = json_chunk(glb).filter(|_| length <= glb.len()).ok_or_else(cut_short)?;
    let second = 20 + json_length;
    let binary = (second < length).then(|| chunk(glb, second).ok_or_else(cut_short)).transpose()?;
    Ok((json, binary.filter(|(kind, _)| *kind == b"BIN\0").map(|(_, bytes)| bytes)))
}
