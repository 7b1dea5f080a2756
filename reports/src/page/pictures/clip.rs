//! Some seconds of every contender on one tape, packed for `player.js`.
//!
//! A clip is lists of 32-bit integers, little-endian and deflated. A list is its length, and then each value less the
//! one a stride before, so a ribbon that lies still repeats its bytes from frame to frame. The corners of the prop's
//! triangles come first. Each frame then has the camera, the character's points, and for each contender the vertices'
//! x, y, z, u, v, q and place along the colours, and the indices.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use itertools::Itertools;
use trailbench_algorithms::Facing;
use trailbench_algorithms::glam::{DVec2, DVec3};
use trailbench_harness::internal::Failure;
use trailbench_harness::{FlatFrame, Footage, Inputs, Prop};

use super::playlist::Item;
use super::seconds_around;
use crate::charts::Entry;

/// Over all clips of a page. Heavier meshes get fewer frames.
const MAX_VERTICES: f64 = 1_000_000.0;
/// A prop with more is thinned to so many.
const MAX_PROP_TRIANGLES: usize = 3000;
/// As in `player.js`: a view in the units of a place, and what 1 is for the other values and for `along`.
const VIEW: DVec2 = DVec2::new(6400.0, 4800.0);
const ONE: f64 = 4096.0;
const ALONG: f64 = 64.0;

pub(crate) struct Clip {
    pub title: String,
    /// The panels that it holds, with spaces between them, unless it holds all.
    pub only: Option<String>,
    /// In seconds: the moment to open it at, and each frame's time, with spaces between those.
    pub moment: f64,
    pub times: String,
    pub fps: f64,
    /// What the prop's points are multiplied by.
    pub prop_scale: f64,
    pub data: String,
}

impl Item<'_> {
    fn holds(&self, panel: usize) -> bool {
        self.only.is_none_or(|panels| panels.contains(&panel))
    }
}

/// How much of their frames these clips can have.
pub(super) fn share_of_frames(items: &[Item], entries: &[&Entry]) -> f64 {
    let vertices = |item: &Item| {
        let held = entries.iter().enumerate().filter(|(panel, _)| item.holds(*panel));
        let runs = held.map(|(_, entry)| entry.setup.runs.iter().find(|run| run.is_same_case(item.case)));
        runs.map(|run| run.unwrap_or(&item.case).cost.vertices).filter(|own| own.is_finite()).sum::<f64>()
            * item.frames as f64
    };
    (MAX_VERTICES / items.iter().map(vertices).sum::<f64>()).min(1.0)
}

impl Clip {
    pub(super) fn new(inputs: &Inputs, entries: &[&Entry], item: Item, share: f64) -> Result<Self, Failure> {
        let count = ((item.frames as f64 * share) as usize).max(2);
        let (own, case) = (inputs.footage(item.case)?, item.case);
        let grown = own.settings().lifetime + 0.5 * count as f64 / case.fps;
        let moment = item.moment.or(own.fastest_moment().filter(|_| own.prop().is_some()));
        let span = seconds_around(own.times(), moment.unwrap_or(grown), count);
        let times: Vec<f64> = own.times().iter().copied().filter(|time| span.contains(time)).collect();

        let film = |(panel, entry): (usize, &&Entry)| {
            let mut run = entry.setup.runs.iter().find(|run| run.is_same_case(case)).copied().cloned();
            // A motion that does not count is played all the same. A recording has only its own frames.
            if run.is_none() && entry.setup.runs[0].recording.is_none() {
                let other = run.insert(entry.setup.runs[0].clone());
                (other.tape, other.take, other.fps) = (case.tape.clone(), case.take, case.fps);
            }
            let run = run.filter(|_| item.holds(panel));
            run.map_or(Ok(Vec::new()), |run| inputs.footage(&run)?.flat_frames(span.clone()))
        };
        let shots: Vec<Vec<FlatFrame>> = entries.iter().enumerate().map(film).collect::<Result<_, _>>()?;
        let prop = own.prop().cloned().unwrap_or_default();
        let prop_scale =
            ONE / prop.points.iter().map(|point| point.length()).fold(f64::MIN_POSITIVE, f64::max);
        let mut numbers = pack_prop(&prop, prop_scale);
        pack(&shots, margin_of(&own), &mut numbers);
        Ok(Self {
            title: case.tape.clone(),
            only: item.only.map(|[first, second]| format!("{first} {second}")),
            moment: moment.or(times.first().copied()).unwrap_or_default(),
            times: times.iter().map(|time| format!("{time:.4}")).join(" "),
            fps: case.fps,
            prop_scale: prop_scale.min(f64::MAX),
            data: deflated(&numbers.into_iter().flat_map(i32::to_le_bytes).collect::<Vec<_>>())?,
        })
    }
}

fn pack_prop(prop: &Prop, scale: f64) -> Vec<i32> {
    let triangles = prop.indices.as_chunks::<3>().0;
    let kept = triangles.iter().step_by(triangles.len().div_ceil(MAX_PROP_TRIANGLES).max(1));
    let corners = kept.flatten().map(|corner| prop.points[*corner as usize] * scale);
    let mut numbers = Vec::new();
    push_list(corners.flat_map(|corner| corner.to_array()), 3, &mut numbers);
    numbers
}

/// The box round what a frame shows. One round all pieces of the path would be mostly a teleport's gap.
fn framed(frame: &FlatFrame, margin: f64) -> Option<[DVec2; 2]> {
    let of_mesh = || frame.mesh.vertices.iter().map(|vertex| vertex.place);
    // After its bones come the prop's origin and axes.
    let body =
        frame.character.iter().rev().skip(3).map(|point| point.truncate() / (1.0 - point.z * frame.nearness));
    let (points, margin): (Vec<DVec2>, f64) = match frame.path.iter().max_by_key(|piece| piece.len()) {
        _ if frame.character.len() > 4 => (of_mesh().chain(body).collect(), 0.3 * margin),
        Some(piece) => (piece.clone(), margin),
        // An emitter at rest has no path, but may have a flame.
        None => (of_mesh().collect(), margin),
    };
    bounds(points).map(|[low, high]| [low - 0.5 * margin, high + 0.5 * margin])
}

/// All contenders have one camera. It stays if that costs little of its scale, and else follows.
fn pack(shots: &[Vec<FlatFrame>], margin: f64, numbers: &mut Vec<i32>) {
    let shown = |frame: usize| shots.iter().filter_map(move |own| own.get(frame));
    let frames = 0..shots.iter().map(Vec::len).max().unwrap_or_default();
    let boxes: Vec<_> =
        frames.map(|frame| bounds(shown(frame).filter_map(|own| framed(own, margin)).flatten())).collect();
    let everywhere =
        bounds(boxes.iter().flatten().flatten().copied()).unwrap_or([DVec2::ZERO, DVec2::splat(margin)]);
    let scale_for = |[low, high]: [DVec2; 2]| (VIEW / (high - low)).min_element();
    let following = boxes.iter().flatten().copied().map(scale_for).fold(VIEW.y / margin, f64::min);
    let follows = following > 1.4 * scale_for(everywhere);
    let scale = if follows { following } else { scale_for(everywhere) };

    // Far from the origin, a place would not fit its integer.
    let origin = everywhere[0].midpoint(everywhere[1]).extend(0.0);
    let placed = |point: &DVec3| ((point - origin) * scale).to_array();
    let (mut camera, mut depth, nothing) = (origin.truncate(), 0.0, FlatFrame::default());
    for (frame, own) in boxes.iter().enumerate() {
        let first = shown(frame).next().unwrap_or(&nothing);
        if let Some([low, high]) = own.filter(|_| follows) {
            camera = low.midpoint(high);
            depth = first.character.iter().chain(&first.points).next().map_or(depth, |point| point.z);
        }
        // The middle of the picture, the point that it orbits, and then the eye, which is at 0 without perspective.
        let pivot = (camera * (1.0 - depth * first.nearness)).extend(depth);
        let eye = DVec3::Z * if first.nearness > 0.0 { first.nearness.recip() } else { 0.0 };
        push_list([camera.extend(0.0), pivot, eye].iter().flat_map(placed), 3, numbers);
        push_list(first.character.iter().flat_map(placed), 3, numbers);
        for FlatFrame { mesh, points, nearness, .. } in
            shots.iter().map(|own| own.get(frame).unwrap_or(&nothing))
        {
            for part in 0..7 {
                let values = mesh.vertices.iter().zip(points).map(|(vertex, point)| {
                    let ([x, y, z], q) = (placed(point), vertex.weight * (1.0 - point.z * nearness));
                    [x, y, z, vertex.uv.x * ONE, vertex.uv.y * ONE, q * ONE, vertex.along * ALONG][part]
                });
                push_list(values, 2, numbers);
            }
            push_list(mesh.indices.iter().map(|index| f64::from(*index)), 6, numbers);
        }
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

fn push_list(values: impl Iterator<Item = f64>, stride: usize, numbers: &mut Vec<i32>) {
    let values: &[i32] = &values.map(|value| value.round() as i32).collect::<Vec<_>>();
    numbers.push(values.len() as i32);
    let earlier = std::iter::repeat_n(&0, stride).chain(values);
    numbers.extend(values.iter().zip(earlier).map(|(value, before)| value.wrapping_sub(*before)));
}
