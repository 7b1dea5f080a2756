//! Some seconds of every contender on one tape, packed for `player.js`.
//!
//! A clip is 32-bit integers, little-endian and deflated. For each frame and then each contender
//! it holds the camera's x and y, and seven lists: the vertices' x, y, u, v, weight and place along the
//! colours, and the indices. A list is its length, and then each value less the one a stride before. So a ribbon
//! that lies still repeats its bytes from frame to frame.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use trailbench_algorithms::Facing;
use trailbench_algorithms::glam::DVec2;
use trailbench_harness::internal::Failure;
use trailbench_harness::{FlatFrame, FlatMesh, FlatVertex, Footage, Inputs};

use super::playlist::Item;
use super::seconds_around;
use crate::charts::Entry;

/// Over all clips of a page. Heavier meshes get fewer frames.
const MAX_VERTICES: f64 = 900_000.0;
/// As in `player.js`: a view in the units of a place, and what 1 is for the other values and for `along`.
const VIEW: DVec2 = DVec2::new(6400.0, 4800.0);
const ONE: f64 = 4096.0;
const ALONG: f64 = 64.0;

pub(crate) struct Clip {
    pub title: String,
    /// The panel whose worst moment it is.
    pub worst_of: Option<usize>,
    /// The frame of its moment, counted from its first.
    pub moment: usize,
    /// The first frame's number, and frames a second.
    pub first: usize,
    pub fps: f64,
    pub data: String,
}

/// One contender in one frame.
struct Shot {
    mesh: FlatMesh,
    /// Round the longest piece of its true path.
    path: Option<[DVec2; 2]>,
}

impl Clip {
    /// `all_frames` are those of the page's clips together.
    pub(super) fn new(
        inputs: &Inputs,
        entries: &[&Entry],
        item: Item,
        all_frames: usize,
    ) -> Result<Self, Failure> {
        let vertices: f64 = entries.iter().filter_map(|entry| entry.candidate.vertices).sum();
        let fraction = (MAX_VERTICES / (vertices * all_frames as f64)).min(1.0);
        let count = ((item.frames as f64 * fraction) as usize).max(2);
        let (own, fps) = (inputs.footage(item.case)?, item.case.fps);
        let grown = own.settings().lifetime + 0.5 * count as f64 / fps;
        let span = seconds_around(own.times(), item.moment.unwrap_or(grown), count);
        let times: Vec<f64> = own.times().iter().copied().filter(|time| span.contains(time)).collect();

        let mut shots: Vec<Vec<Shot>> = times.iter().map(|_| Vec::new()).collect();
        let mut margin = 0.0_f64;
        for entry in entries {
            // A recording has only its own frames, and shows nothing on others.
            let run = entry.setup.runs.iter().find(|run| run.is_same_case(item.case));
            let footage = run.map(|run| inputs.footage(run)).transpose()?;
            let frames = footage.as_ref().map(|footage| footage.flat_frames(span.clone())).transpose()?;
            let mut frames = frames.into_iter().flatten();
            shots.iter_mut().for_each(|shots| shots.push(Shot::new(frames.next().unwrap_or_default())));
            margin = footage.iter().map(margin_of).fold(margin, f64::max);
        }
        Ok(Self {
            title: item.title,
            worst_of: item.worst_of,
            moment: item.moment.map_or(0, |time| times.partition_point(|own| *own < time)),
            first: times.first().map_or(0.0, |time| time * fps).round() as usize,
            fps,
            data: deflated(&pack(&shots, margin).into_iter().flat_map(i32::to_le_bytes).collect::<Vec<_>>())?,
        })
    }
}

impl Shot {
    fn new(FlatFrame { mesh, path, .. }: FlatFrame) -> Self {
        // A box round all pieces would be mostly a teleport's gap. An emitter at rest has no path, but may have a flame.
        let of_mesh = || mesh.vertices.iter().map(|vertex| vertex.place).collect();
        Self { path: bounds(path.into_iter().max_by_key(Vec::len).unwrap_or_else(of_mesh)), mesh }
    }
}

/// A blade reaches half its length to either side of the path.
fn margin_of(footage: &Footage) -> f64 {
    match (footage.settings().facing(), footage.settings().blade()) {
        (Facing::Blade, [base, tip]) => 1.2 * f64::from(base.distance(tip)),
        _ => 3.0 * footage.settings().width(),
    }
}

/// The corners of the box round these points, if there is one.
fn bounds(points: impl IntoIterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    let corners = points.into_iter().filter(|point| point.is_finite()).map(|point| [point; 2]);
    corners.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

/// Bytes as `player.js` unpacks them.
pub(super) fn deflated(bytes: &[u8]) -> Result<String, Failure> {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::default());
    packed.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(packed.finish()?))
}

/// All contenders have one scale. Cameras stay if that costs little of it, and else follow.
fn pack(frames: &[Vec<Shot>], margin: f64) -> Vec<i32> {
    let paths = |who: usize| frames.iter().filter_map(move |shots| shots[who].path);
    let scale_for = |[low, high]: [DVec2; 2]| (VIEW / (high - low + margin)).min_element();
    let everywhere: Vec<[DVec2; 2]> = (0..frames.first().map_or(0, Vec::len))
        .map(|who| bounds(paths(who).flatten()).unwrap_or_default())
        .collect();
    let staying = everywhere.iter().copied().map(scale_for).fold(f64::INFINITY, f64::min);
    let following = (0..everywhere.len()).flat_map(paths).map(scale_for).fold(VIEW.y / margin, f64::min);
    let follows = following > 1.4 * staying;
    let scale = if follows { following } else { staying };

    let mut cameras: Vec<DVec2> = everywhere.iter().map(|[low, high]| low.midpoint(*high)).collect();
    // Far from the origin, a place would not fit its integer.
    let origins = cameras.clone();
    let mut numbers = Vec::new();
    for shots in frames {
        for ((Shot { mesh, path }, camera), origin) in shots.iter().zip(&mut cameras).zip(&origins) {
            *camera = path.filter(|_| follows).map_or(*camera, |[low, high]| low.midpoint(high));
            numbers.extend(((*camera - origin) * scale).round().as_ivec2().to_array());
            let values = |vertex: &FlatVertex| {
                let place = (vertex.place - origin) * scale;
                let weight = if place.is_finite() { vertex.weight } else { 0.0 };
                [place.x, place.y, vertex.uv.x * ONE, vertex.uv.y * ONE, weight * ONE, vertex.along * ALONG]
                    .map(|value| value.round() as i32)
            };
            let vertices: Vec<[i32; 6]> = mesh.vertices.iter().map(values).collect();
            for part in 0..6 {
                push_list(&vertices.iter().map(|vertex| vertex[part]).collect::<Vec<_>>(), 2, &mut numbers);
            }
            push_list(&mesh.indices.iter().map(|index| *index as i32).collect::<Vec<_>>(), 6, &mut numbers);
        }
    }
    numbers
}

fn push_list(values: &[i32], stride: usize, numbers: &mut Vec<i32>) {
    numbers.push(values.len() as i32);
    numbers.extend(
        values
            .iter()
            .zip(std::iter::repeat_n(&0, stride).chain(values))
            .map(|(value, before)| value.wrapping_sub(*before)),
    );
}
