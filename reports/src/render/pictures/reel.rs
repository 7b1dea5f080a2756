//! Some seconds of every contender on one tape, packed for `player.js`.
//!
//! A reel is 32-bit integers, little-endian and deflated. For each frame and then each contender
//! it holds the camera's x and y, and six lists: the vertices' x, y, u, v and weight, and the
//! indices. A list is its length, and then each value less the one a stride before. So a ribbon
//! that lies still repeats its bytes from frame to frame.

use std::io::Write;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use trailbench_algorithms::glam::{DVec2, Vec3};
use trailbench_harness::internal::{Failure, sum_of_chords};
use trailbench_harness::{FlatMesh, FlatVertex, Player, Run};

use super::{Studio, bounds, frames_around, subject};

const MAX_FRAMES: usize = 150;
/// Over all reels of a page. Heavier meshes get fewer frames.
const MAX_VERTICES: usize = 800_000;
/// As in `player.js`: a view in the units of a place, and what 1 is for the other values.
const VIEW: DVec2 = DVec2::new(6400.0, 4800.0);
const ONE: f64 = 4096.0;

pub(crate) struct Reel {
    pub tape: String,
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

impl Reel {
    pub(super) fn new(
        studio: &Studio,
        contenders: Range<usize>,
        tape: usize,
        reels: usize,
    ) -> Result<Self, Failure> {
        let mut players: Vec<Player> =
            contenders.clone().map(|who| studio.player(who, tape)).collect::<Result<_, _>>()?;
        let runs: Vec<&Run> = contenders.filter_map(|who| studio.run(who, tape)).collect();
        // Not before the trails have grown.
        let grown = players[0].settings().lifetime() + 0.5 * MAX_FRAMES as f64 / studio.study.fps;
        let middle = telling_moment(&runs, &mut players[0]).map_or(grown, |time| time.max(grown));
        let frames = frames_around(&players[0], middle, MAX_FRAMES);

        let (mut shots, mut vertices): (Vec<Vec<Shot>>, usize) = (Vec::new(), 0);
        for frame in frames.clone() {
            let shoot = |player: &mut Player| {
                player.seek(frame);
                Shot { mesh: player.flat_mesh(), path: subject(player) }
            };
            shots.push(players.iter_mut().map(shoot).collect());
            vertices += shots[shots.len() - 1].iter().map(|shot| shot.mesh.vertices.len()).sum::<usize>();
            if vertices > MAX_VERTICES / reels {
                break;
            }
        }
        let widest = players.iter().map(|player| player.settings().width()).fold(0.0, f64::max);
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&pack(&shots, widest).into_iter().flat_map(i32::to_le_bytes).collect::<Vec<_>>())?;
        let tape = studio.standings.tape_name(tape).to_owned();
        let data = BASE64_STANDARD.encode(packed.finish()?);
        Ok(Self { tape, first: frames.start, fps: studio.study.fps, data })
    }
}

/// When the contenders together flicker most, among the times at which there is a trail to see.
fn telling_moment(runs: &[&Run], player: &mut Player) -> Option<f64> {
    let mut is_long = |time: f64| {
        player.seek(player.frame_at(time));
        let path = player.true_path();
        let chords = path.iter().flat_map(|piece| piece.array_windows()).map(|ends| ends.map(Vec3::as_dvec3));
        sum_of_chords(chords) > 0.5 * f64::from(player.framing().longest_trail)
    };
    let together = |span: usize| -> f64 {
        runs.iter().filter_map(|run| run.flicker_over_time.get(span)?.1).map(f64::sqrt).sum()
    };
    let spans = runs.first()?.flicker_over_time.iter().enumerate().filter(|(_, (time, _))| is_long(*time));
    spans.max_by(|(a, _), (b, _)| together(*a).total_cmp(&together(*b))).map(|(_, (time, _))| *time)
}

/// All contenders have one scale. Cameras stay if that costs little of it, and else follow.
fn pack(frames: &[Vec<Shot>], width: f64) -> Vec<i32> {
    let paths = |who: usize| frames.iter().filter_map(move |shots| shots[who].path);
    let scale_for = |[low, high]: [DVec2; 2]| (VIEW / (high - low + 3.0 * width)).min_element();
    let everywhere: Vec<[DVec2; 2]> =
        (0..frames[0].len()).map(|who| bounds(paths(who).flatten()).unwrap_or_default()).collect();
    let staying = everywhere.iter().copied().map(scale_for).fold(f64::INFINITY, f64::min);
    let following =
        (0..everywhere.len()).flat_map(paths).map(scale_for).fold(VIEW.y / (3.0 * width), f64::min);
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
                [place.x, place.y, vertex.uv.x * ONE, vertex.uv.y * ONE, weight * ONE]
                    .map(|value| value.round() as i32)
            };
            let vertices: Vec<[i32; 5]> = mesh.vertices.iter().map(values).collect();
            for part in 0..5 {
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
