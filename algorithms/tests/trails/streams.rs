//! A stream's records, decoded as its shader's first lines say, against the mesh.

use trailbench_algorithms::glam::{Vec2, Vec3};
use trailbench_algorithms::{Corner, Emitter, Fleet, Mapping, Mesh, Registry, Stream, Waypoint};

use crate::rig::{CAMERA, Changes, circle, every_setup, settings};

const TILE_LENGTH: f32 = 2.0;

/// What the GPU would hold.
#[derive(Default)]
struct Gpu {
    stream: Stream,
    records: Vec<[u32; 6]>,
}

/// A point on the centreline, with its `u` by age, by the world and by length.
#[derive(Clone, Copy, Debug)]
struct Point {
    position: Vec3,
    us: Vec3,
}

impl Gpu {
    fn receive(&mut self, fleet: &Fleet) {
        fleet.stream(&mut self.stream).unwrap();
        self.records.resize(self.stream.slot_count(), [u32::MAX; 6]);
        let mut slots: Vec<u32> = self.stream.writes().iter().map(|write| write.slot).collect();
        slots.sort_unstable();
        assert!(slots.array_windows().all(|[a, b]| a != b), "a slot is written twice");
        self.stream.writes().iter().for_each(|write| self.records[write.slot as usize] = write.record);
    }

    fn quads(&self, width: f32) -> Vec<[Point; 2]> {
        let ring_size = self.stream.vertices_per_trail() / 6;
        let mut quads = Vec::new();
        for trail in self.records.chunks(2 + ring_size) {
            let [.., clock, _, window] = trail[0];
            let record = |index: u32| trail[2 + ((window & 0x3fff) + index) as usize % ring_size];
            let point = |[x, y, z, birth, travel, length]: [u32; 6]| Point {
                position: [x, y, z].map(f32::from_bits).into(),
                us: Vec3::new(
                    (clock | 1).wrapping_sub(birth | 1) as i32 as f32 / (1 << 24) as f32,
                    -f32::from(travel as u16) / 65536.0,
                    length.wrapping_sub(record(0)[5]) as f32 / 4096.0 * width / TILE_LENGTH,
                ),
            };
            let mut points: Vec<Point> = (0..window >> 14 & 0x3fff).map(record).map(point).collect();
            if let Some(last) = points.last().filter(|_| window >> 28 & 1 == 1) {
                let Point { position, us } = point(trail[0]);
                let tiles = match window >> 29 & 1 {
                    1 => record(points.len() as u32 - 1)[4].wrapping_sub(trail[0][4]) as f32 / 65536.0,
                    _ => last.position.distance(position) / TILE_LENGTH,
                };
                points.push(Point { position, us: Vec3::new(1.0, us.y, last.us.z + tiles) });
            }
            let joined = (0..).zip(points.array_windows()).filter(|(index, _)| record(*index)[3] & 1 == 1);
            quads.extend(joined.map(|(_, quad)| *quad));
        }
        quads
    }
}

fn quads_of_mesh(fleet: &Fleet) -> Vec<[Point; 2]> {
    let mut mesh: Mesh<Corner> = Mesh::default();
    fleet.build_mesh(CAMERA, &mut mesh).unwrap();
    let point = |first: u32| {
        let [left, right] = [first, first + 1].map(|index| mesh.vertices()[index as usize]);
        let us = [Mapping::Age, Mapping::World, Mapping::Tile].map(|mapping| left.u(mapping));
        Point { position: left.position.midpoint(right.position), us: us.into() }
    };
    mesh.indices().chunks(6).map(|quad| [point(quad[0]), point(quad[1])]).collect()
}

fn fleet(name: &str, changes: Changes, trails: usize) -> Fleet {
    let shared = [("joins", "plain"), ("tile_length", "2")];
    Registry::builtin().algorithm(name).unwrap().fleet(&settings(&[&shared, changes].concat()), trails)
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
fn the_records_hold_the_mesh_through_wraps_breaks_long_frames_and_frames_that_are_not_streamed() {
    let own: [(&str, Changes); 4] = [
        ("homeworld", &[("homeworld.storage", "ring")]),
        ("homeworld", &[("homeworld.storage", "ring"), ("homeworld.waviness", "0.02")]),
        ("classic", &[("corrections", "carry")]),
        ("steady", &[("corrections", "draw")]),
    ];
    let styles: [Changes; 4] = [
        &[("mapping", "tile")],
        &[("mapping", "tile"), ("segments", "9")],
        &[("mapping", "age"), ("lifetime", "0.2")],
        &[("mapping", "world"), ("segments", "8@0/40@2/8@4/loop")],
    ];
    for ((name, changes), style) in
        every_setup().into_iter().chain(own).flat_map(|setup| styles.map(|style| (setup, style)))
    {
        let mut fleet = fleet(name, &[changes, style].concat(), 3);
        let mut emitters = [Emitter::new(Vec3::ZERO, Vec3::ZERO); 3];
        let mut gpus = [1, 2, 7].map(|every| (every, Gpu::default()));
        let mut compared = 0;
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
                let [streamed, meshed] = [gpu.quads(0.5), quads_of_mesh(&fleet)].map(|mut quads| {
                    quads.retain(|[newer, older]| newer.position.distance(older.position) > 0.003);
                    quads
                });
                let case = format!("{name} {changes:?} {style:?} on frame {frame}, streamed every {every}");
                assert_eq!(streamed.len(), meshed.len(), "{case}:\n{streamed:?}\n{meshed:?}");
                for (own, expected) in streamed.as_flattened().iter().zip(meshed.as_flattened()) {
                    let mut miss = own.us - expected.us;
                    miss.y -= miss.y.round();
                    miss.z *= f32::from(style[0].1 == "tile");
                    let is_near = own.position.distance(expected.position) < 1e-3 && miss.length() < 1e-3;
                    assert!(is_near, "{case}: {own:?} for {expected:?}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 5000, "{name} {changes:?} {style:?}: {compared}");
    }
}

#[test]
fn a_frame_uploads_a_few_records_at_any_budget_and_allocates_nothing() {
    for (name, segments) in ["homeworld", "classic", "history", "steady"]
        .into_iter()
        .flat_map(|name| [(name, "32"), (name, "256")])
    {
        let mut fleet =
            fleet(name, &[("segments", segments), ("lifetime", if segments == "32" { "1" } else { "8" })], 1);
        let mut stream = Stream::default();
        let mut bytes = 0;
        for frame in 0..1000 {
            let [from, to] = [frame, frame + 1].map(|frame| circle(f64::from(frame) / 60.0));
            let allocations = allocation_counter::measure(|| {
                fleet.update(1.0 / 60.0, &[Emitter::new(to, (to - from) * 60.0)]);
                fleet.stream(&mut stream).unwrap();
            });
            assert_eq!(allocations.count_total > 0, frame == 0, "{name} on frame {frame}");
            bytes += if frame >= 500 { size_of_val(stream.writes()) } else { 0 };
        }
        // `steady` sends its drafts and its open span in every frame, and all older quads when it gives one up.
        let allowed = if name == "steady" { if segments == "32" { 256 } else { 257 * 28 / 4 } } else { 128 };
        assert!(bytes <= 500 * allowed, "{name} at {segments} segments: {} bytes", bytes / 500);
    }
}

#[test]
fn a_stream_starts_afresh_after_a_reset_and_for_another_fleet() {
    let mut first = fleet("history", &[], 1);
    let mut stream = Stream::default();
    for frame in 0..11 {
        first.update(1.0 / 60.0, &[Emitter::new([frame as f32, 0.0, 0.0], [60.0, 0.0, 0.0])]);
    }
    let written = |fleet: &Fleet, stream: &mut Stream| fleet.stream(stream).map(|()| stream.writes().len());
    // A header, a look and eleven samples; then only the header.
    assert_eq!([written(&first, &mut stream), written(&first, &mut stream)], [Ok(13), Ok(1)]);
    stream.reset();
    assert_eq!([written(&first, &mut stream), written(&first.clone(), &mut stream)], [Ok(13), Ok(13)]);
}

#[test]
fn a_style_that_the_shader_cannot_draw_is_refused_by_name() {
    for (key, value) in [("facing", "blade"), ("joins", "round"), ("caps", "round"), ("sides", "two")] {
        let refusal = fleet("steady", &[(key, value)], 1).stream(&mut Stream::default()).unwrap_err();
        assert!(refusal.to_string().contains(&format!("`{key}={value}` cannot be streamed")), "{refusal}");
    }
}
