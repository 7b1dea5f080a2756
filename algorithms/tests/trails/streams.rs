//! A stream's texels, decoded as its shader's first lines say, against the mesh.

use itertools::{Itertools, iproduct};
use trailbench_algorithms::glam::{Vec2, Vec3, Vec4};
use trailbench_algorithms::{Corner, Emitter, Fleet, Mapping, Mesh, Stream, Waypoint};

use crate::rig::*;

const TILE_LENGTH: f32 = 2.0;

/// What the GPU would hold.
#[derive(Default)]
pub struct Gpu {
    pub stream: Stream,
    texels: Vec<[u32; 4]>,
}

/// A point on the centreline, with its `u` by age, by the world and by length.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: Vec3,
    us: Vec3,
}

/// Its newer and its older end, and the bends of its position and its travel at the older and the newer.
pub struct Span(pub [Point; 2], [Vec4; 2]);

impl Span {
    fn at(&self, age: f32) -> Point {
        let Self([newer, older], [early, late]) = self;
        let s = ((age - newer.us.x) / (older.us.x - newer.us.x).max(1e-9)).clamp(0.0, 1.0);
        let bend = (early * s - late * (1.0 - s)) * s * (1.0 - s);
        let us = newer.us.lerp(older.us, s) - Vec3::new(0.0, 1.0, 1.0) * bend.w / TILE_LENGTH;
        Point { position: newer.position.lerp(older.position, s) + bend.truncate(), us }
    }
}

impl Gpu {
    pub fn receive(&mut self, fleet: &Fleet) {
        fleet.stream(&mut self.stream).unwrap();
        self.texels.resize(self.stream.texture_size().iter().product::<u32>() as usize, [u32::MAX; 4]);
        assert!(self.stream.writes().iter().map(|write| write.slot).all_unique(), "a slot is written twice");
        self.stream.writes().iter().for_each(|write| self.texels[write.slot as usize] = write.texel);
    }

    /// Those that are drawn, from the head on.
    pub fn spans(&self, trail: u32) -> Vec<Span> {
        let ([flags, _, ring, each], [clock, frame, ..]) = (self.texels[0], self.texels[20]);
        let length_of_tick = f32::from_bits(self.texels[1][2]);
        let texels = &self.texels[(21 + trail * (1 + (4 + ring) * each)) as usize..];
        let [window, lag, ..] = texels[0];
        let knot = |index: u32| {
            let in_ring = || 4 + ((window & 0x3fff) + index - (window >> 28)) % ring;
            let place = if index < window >> 28 { frame.wrapping_sub(index) % 4 } else { in_ring() };
            &texels[(1 + place * each) as usize..][..each as usize]
        };
        let distances = |index: u32| if flags & 16 > 0 { knot(index)[each as usize - 1] } else { [0; 4] };
        let point = |index: u32| {
            let ([x, y, z, birth], [travel, length, ..]) = (knot(index)[0], distances(index));
            let age = clock.wrapping_sub(lag).wrapping_sub(birth) as i32 as f32 / (1 << 24) as f32;
            let world = (distances(0)[0] & 0xffff_0000).wrapping_sub(travel) as i32 as f32 / 65536.0;
            let tiles = distances(0)[1].wrapping_sub(length) as f32 * length_of_tick / TILE_LENGTH;
            Point { position: [x, y, z].map(f32::from_bits).into(), us: Vec3::new(age, world, tiles) }
        };
        let span = |index: u32| {
            let [x, y, z, _] = if flags & 8 > 0 { knot(index)[1] } else { [0; 4] };
            let bend = |shift: u32| {
                [x, y, z, distances(index)[2]].map(|word| f32::from_bits(word << shift & 0xffff_0000))
            };
            Span([point(index), point(index + 1)], [0, 16].map(bend).map(Vec4::from))
        };
        let joined =
            (0..(window >> 14 & 0x3fff).saturating_sub(1)).filter(|index| knot(*index)[0][3] & 1 == 1);
        joined.map(span).filter(|Span([newer, _], _)| newer.us.x < 1.0).collect()
    }
}

fn quads_of_mesh(fleet: &Fleet, trail: usize) -> Vec<[Point; 2]> {
    let mesh: Mesh<Corner> = mesh_of(fleet);
    let point = |first: u32| {
        let [left, right] = [first, first + 1].map(|index| mesh.vertices()[index as usize]);
        let us = [Mapping::Age, Mapping::World, Mapping::Tile].map(|mapping| left.u(mapping));
        Point { position: left.position.midpoint(right.position), us: us.into() }
    };
    let indices = &mesh.indices()[mesh.trail(trail).map_or(0..0, |trail| trail.indices)];
    indices.chunks(6).map(|quad| [point(quad[0]), point(quad[1])]).collect()
}

fn fleet(name: &str, changes: &str, trails: usize) -> Fleet {
    crate::rig::fleet(name, &format!("joins=plain tile_length=2 {changes}"), trails)
}

/// Turns, corners, rests, pauses, jumps, corrections and a shifted world, each trail at times of its own.
fn eventful(frame: u32, trail: u32, dt: f32, emitter: &mut Emitter) {
    let phase = (frame + 37 * trail) % 331;
    let heading = (frame as f32 * 0.07).sin() * 1.5 + (frame / 47 * (trail + 1)) as f32 * 1.9;
    let speed = match phase {
        60..75 | 200..290 if trail > 0 => 0.0,
        _ => 9.0 + 6.0 * (frame as f32 * 0.11).cos(),
    };
    *emitter = Emitter::new(emitter.position, Vec2::from_angle(heading).extend(0.0) * speed);
    let from = emitter.position;
    emitter.position += emitter.velocity * dt;
    emitter.emitting = !matches!(phase, 100..110 | 113 | 116);
    match phase {
        30 | 140 | 143 => {
            emitter.teleported = true;
            emitter.position.y = (emitter.position.y + 19.0) % 30.0;
        }
        160 => {
            emitter.correction.x = 0.7;
            emitter.position.x += 0.7;
        }
        170 => {
            emitter.world_shift = -from;
            emitter.position -= from;
        }
        180 => emitter.stopped = Some(Waypoint::new(0.5, from.midpoint(emitter.position))),
        _ => {}
    }
}

#[test]
fn the_texels_hold_the_mesh_through_wraps_breaks_long_frames_and_frames_that_are_not_streamed() {
    let own = [
        ("homeworld", "homeworld.storage=ring"),
        ("homeworld", "homeworld.storage=ring homeworld.waviness=0.02"),
        ("classic", "corrections=carry"),
        ("steady", "corrections=draw"),
    ];
    let styles = [
        "mapping=tile",
        "mapping=tile segments=9",
        "mapping=age lifetime=0.2",
        "mapping=world segments=8@0/40@2/8@4/loop",
    ];
    for ((name, changes), style) in
        iproduct!(every_setup().into_iter().chain(own.map(|(name, own)| (name, own.to_owned()))), styles)
    {
        let mut fleet = fleet(name, &format!("{changes} {style}"), 3);
        let mut emitters = [Emitter::new(Vec3::ZERO, Vec3::ZERO); 3];
        let mut gpus = [1, 2, 7].map(|every| (every, Gpu::default()));
        let (mut compared, setup) = (0, format!("{name} {changes} {style}"));
        for frame in 0..900 {
            let dt = match frame % 400 {
                150 => 0.3,
                350 => 3.0,
                370 => 0.0,
                _ => 1.0 / 60.0,
            };
            (0..).zip(&mut emitters).for_each(|(trail, emitter)| eventful(frame, trail, dt, emitter));
            if frame == 500 {
                fleet.clear(1);
            }
            fleet.update(dt, &emitters);
            for (every, gpu) in gpus.iter_mut().filter(|(every, _)| frame.is_multiple_of(*every)) {
                gpu.receive(&fleet);
                let [min, max] = gpu.stream.bounds().unwrap_or([Vec3::INFINITY; 2]);
                let mesh: Mesh = mesh_of(&fleet);
                for corner in
                    mesh.indices().iter().map(|index| Vec3::from(mesh.vertices()[*index as usize].position))
                {
                    assert_eq!(corner.max(min).min(max), corner, "{setup} on frame {frame}");
                }
                for trail in 0..3 {
                    let case = format!("{setup}, trail {trail} on frame {frame}, streamed every {every}");
                    let (spans, quads) = (gpu.spans(trail), quads_of_mesh(&fleet, trail as usize));
                    // The CPU has thinned a spline, and measures `hermite` along its chords.
                    let has_same_lengths = !matches!(name, "spline" | "hermite");
                    let is_read =
                        [true, style.contains("=world"), style.contains("=tile") && has_same_lengths];
                    let read = Vec3::from(is_read.map(f32::from));
                    for expected in
                        quads.as_flattened().iter().filter(|point| name != "spline" || point.us.x < 1.0)
                    {
                        let is_near = |span: &Span| {
                            let own = span.at(expected.us.x);
                            let miss = (own.us - expected.us)
                                .with_y(own.us.y - expected.us.y - (own.us.y - expected.us.y).round());
                            // A bend has eight bits.
                            let allowed = 1e-3 * (1.0 + span.1[0].length() + span.1[1].length());
                            own.position.distance(expected.position) < allowed
                                && (miss * read).length() < allowed
                        };
                        assert!(spans.iter().any(is_near), "{case}: {expected:?} is not streamed");
                        compared += 1;
                    }
                    // Nothing else is drawn, unless the budget has cut the mesh short.
                    let is_cut = quads.len() + 1 >= fleet.settings().segments()
                        && matches!(name, "hermite" | "ronimo" | "steady" | "spline");
                    for span in spans
                        .iter()
                        .filter(|span| !is_cut && span.0[0].position.distance(span.at(1.0).position) > 0.003)
                    {
                        let age = span.0[0].us.x.midpoint(span.0[1].us.x.min(1.0));
                        let is_meshed = quads
                            .iter()
                            .any(|[newer, older]| (newer.us.x - 1e-4..older.us.x + 1e-4).contains(&age));
                        assert!(is_meshed, "{case}: {:?} is not meshed", span.0);
                    }
                }
            }
        }
        assert!(compared > 5000, "{setup}: {compared}");
    }
}

#[test]
fn a_frame_uploads_a_few_texels_at_any_budget_and_allocates_nothing() {
    for (name, segments) in
        iproduct!(["homeworld", "classic", "history", "steady", "spline", "hermite"], [32, 256])
    {
        let mut fleet = fleet(name, &format!("segments={segments} lifetime={}", segments / 32), 1);
        let mut stream = Stream::default();
        let mut bytes = 0;
        for frame in 0..1000 {
            let [from, to] = [frame, frame + 1].map(|frame| circle(f64::from(frame) / 60.0));
            let allocations = allocation_counter::measure(|| {
                fleet.update(1.0 / 60.0, &[Emitter::new(to, (to - from) * 60.0)]);
                fleet.stream(&mut stream).unwrap();
            });
            assert_eq!(allocations.count_total > 0, frame == 0, "{name} on frame {frame}");
            bytes += if frame >= 500 { stream.trail_bytes() } else { 0 };
        }
        assert!(bytes <= 500 * 96, "{name} at {segments} segments: {} bytes", bytes / 500);
    }
}

#[test]
fn a_stream_starts_afresh_after_a_reset_and_for_another_fleet() {
    let mut first = fleet("history", "", 1);
    let mut stream = Stream::default();
    for frame in 0..11 {
        first.update(1.0 / 60.0, &[Emitter::new([frame as f32, 0.0, 0.0], [60.0, 0.0, 0.0])]);
    }
    let written = |fleet: &Fleet, stream: &mut Stream| fleet.stream(stream).map(|()| stream.writes().len());
    // The style, a header, eleven samples and the clock; then only the clock.
    assert_eq!([written(&first, &mut stream), written(&first, &mut stream)], [Ok(33), Ok(1)]);
    stream.reset();
    assert_eq!([written(&first, &mut stream), written(&first.clone(), &mut stream)], [Ok(33), Ok(33)]);
}

#[test]
fn a_style_that_the_shader_cannot_draw_is_refused_by_name() {
    for style in ["facing=ground", "joins=mitre", "uvs=projective", "changes_apply=onward"] {
        let refusal = fleet("steady", style, 1).stream(&mut Stream::default()).unwrap_err();
        assert!(refusal.to_string().contains(&format!("`{style}` cannot be streamed")), "{refusal}");
    }
}
