//! Tapes from glTF and GLB: the path of one node in one clip.

mod buffers;
mod curve;
mod document;
mod mesh;
mod scene;

use std::path::Path;

use super::TapeSource;
use super::animation;
use crate::support::{Error, limits};
use crate::tape::{Reading, Rows};
use buffers::Buffers;
use document::{Document, item};
use scene::Clip;

pub(super) fn is_gltf(text: &str) -> bool {
    Document::is_in(text)
}

/// Checks the counts in a GLB of which only the start is at hand.
pub(super) fn check_opening(glb: &[u8]) -> Result<(), Error> {
    document::json_chunk(glb).map_or(Ok(()), |json| check_counts(&Document::parse(json)?))
}

pub(super) fn read_binary(glb: &[u8], options: &TapeSource) -> Result<(Rows, Reading), Error> {
    let (json, binary_chunk) = document::chunks(glb)?;
    read(json, binary_chunk, options)
}

pub(super) fn read(
    json: &[u8],
    binary_chunk: Option<&[u8]>,
    options: &TapeSource,
) -> Result<(Rows, Reading), Error> {
    let document = Document::parse(json)?;
    document.check_extensions()?;
    let rig = scene::rig(&document)?;
    check_counts(&document)?;
    let buffers = Buffers::new(&document, binary_chunk, Path::new(&options.source));
    let names = document.animations.iter().map(|clip| clip.name.as_str());
    let read_clip = |clip: usize| Clip::read(&document.animations[clip], &document.nodes, &buffers);
    let read_prop = |node: usize| mesh::prop(&document, &document.nodes[node], &buffers);
    animation::read("glTF", &rig, names, read_clip, read_prop, options)
}

/// Holds the counts that the file states to the limits, before anything is made that large.
fn check_counts(document: &Document) -> Result<(), Error> {
    limits::check_poses(document.animations.len() as f64 * document.nodes.len() as f64)?;
    let mut keys = 0_usize;
    for animation in &document.animations {
        for channel in &animation.channels {
            let sampler = item(&animation.samplers, "sampler", channel.sampler)?;
            let count =
                |accessor: usize| Ok::<_, Error>(item(&document.accessors, "accessor", accessor)?.count);
            if scene::target_of(channel)?.is_some() {
                let times = count(sampler.input)?;
                let values = count(sampler.output)?;
                keys = keys.saturating_add(times.max(values));
                limits::check_samples(times.max(values / 3))?;
            }
        }
    }
    if keys > limits::KEYS {
        return Err(Error::past_a_limit(format!(
            "the clips have more than the limit of {} keys",
            limits::KEYS
        )));
    }
    Ok(())
}
