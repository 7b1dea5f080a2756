//! The vertices that the shader builds from a stream's records, against the CPU's mesh.

use trailbench_algorithms::{Corner, Emitter, Fleet, Mesh, Stream};

use super::*;

const CAMERA: Vec3 = Vec3::new(3.0, -4.0, 60.0);
const TRAILS: usize = 3;
const WIDTH: f32 = 0.5;

const READ_BACK: &str = "
    @group(0) @binding(0) var<uniform> trail_style: TrailStyle;
    @group(0) @binding(1) var<storage, read> trail_records: array<array<u32, 6>>;
    @group(1) @binding(0) var<storage, read_write> built: array<array<vec4f, 3>>;
    @compute @workgroup_size(1)
    fn read_back(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) count: vec3u) {
        let vertex = trail_vertex(id.y, id.x, vec3f(3.0, -4.0, 60.0));
        built[id.y * count.x + id.x] = array(vec4f(vertex.position, 0.0), vec4f(vertex.uv, vertex.second_uv), vertex.colour);
    }";

/// A position, both sets of UVs, and a colour.
type Built = [Vec4; 3];

/// Runs the scatter pass, and if `is_read` the vertex shader's function for every vertex.
fn on_gpu(
    renderer: &mut Renderer,
    pipeline: &wgpu::ComputePipeline,
    frame: &StreamFrame,
    is_read: bool,
) -> Vec<Built> {
    let gpu = renderer.gpu.clone();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.rings.apply(&mut encoder, frame);
    gpu.queue.submit([encoder.finish()]);
    if !is_read {
        return Vec::new();
    }
    let size = (size_of::<Built>() * frame.vertices_per_trail * TRAILS) as u64;
    let output = gpu.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let bytes = gpu.read(size, |encoder, readable| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &renderer.rings.bindings(&pipeline.get_bind_group_layout(0)), &[]);
        pass.set_bind_group(
            1,
            &bind(&gpu, &pipeline.get_bind_group_layout(1), [output.as_entire_binding()]),
            &[],
        );
        pass.dispatch_workgroups(frame.vertices_per_trail as u32, TRAILS as u32, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&output, 0, readable, 0, size);
    });
    let floats = |bytes: &[u8]| bytemuck::pod_read_unaligned::<[[f32; 4]; 3]>(bytes).map(Vec4::from);
    bytes.unwrap().chunks(size_of::<Built>()).map(floats).collect()
}

fn on_cpu(fleet: &Fleet) -> Vec<Built> {
    let mut mesh: Mesh<Corner> = Mesh::default();
    fleet.build_mesh(CAMERA, &mut mesh).unwrap();
    let built = |index: &u32| {
        let Corner { position, uv, second_uv, colour, .. } = mesh.vertices()[*index as usize];
        [position.extend(0.0), Vec4::from((uv, second_uv)), colour]
    };
    mesh.indices().iter().map(built).collect()
}

/// Without the quads that have no length, which the CPU may leave out.
fn drawn(vertices: &[Built]) -> Vec<Built> {
    let has_length = |quad: &&[Built]| {
        let [newer, older] = [[0, 2], [1, 5]].map(|pair| quad[pair[0]][0].midpoint(quad[pair[1]][0]));
        newer.distance(older) > 0.01 * WIDTH
    };
    vertices.chunks(6).filter(has_length).flatten().copied().collect()
}

/// It weaves and climbs, pauses and teleports. If `is_sharp`, it also turns on the spot and rests.
fn advance(emitter: &mut Emitter, frame: u32, trail: u32, dt: f32, is_sharp: bool) {
    let phase = (frame + 41 * trail) % 150;
    let corners = if is_sharp { (frame / 37) as f32 * 2.1 } else { 0.0 };
    let heading = (frame as f32 * 0.03 + trail as f32).sin() + corners;
    let speed = if is_sharp && (20..35).contains(&phase) { 0.0 } else { 11.0 };
    let velocity = Vec2::from_angle(heading).extend(0.2 * heading.cos()) * speed;
    *emitter = Emitter::new(emitter.position + velocity * dt, velocity);
    emitter.emitting = !(60..68).contains(&phase);
    emitter.teleported = phase == 110;
    emitter.position *= if emitter.teleported { -0.1 } else { 1.0 };
    emitter.tint = [255, 200 - 60 * trail as u8, 255, 250];
    emitter.width_scale = 1.0 - 0.25 * trail as f32;
}

#[test]
fn the_shaders_vertices_are_the_cpus_through_wraps_breaks_and_a_long_frame() {
    let Some(mut renderer) = renderer(false) else { return };
    let pipeline = pipelines::compute(&renderer.gpu.device, &[Stream::VERTEX_WGSL, READ_BACK].concat(), None);
    // Where nothing folds the shader draws the usual mitres, and everywhere the plain ones.
    let styles: [&[(&str, &str)]; 2] = [
        &[("joins", "mitre"), ("mapping", "stretch"), ("second_mapping", "world"), ("width_curve", "1,0.2")],
        &[
            ("joins", "plain"),
            ("facing", "plane"),
            ("mapping", "age"),
            ("second_mapping", "world"),
            ("scroll", "0.3"),
            ("width_curve", "0.5,2,0"),
        ],
    ];
    let registry = Registry::builtin();
    for (algorithm, style) in
        registry.algorithms().iter().flat_map(|algorithm| styles.map(|style| (algorithm, style)))
    {
        let shared = [("width", "0.5"), ("colour_curve", "ffc060ff,20408000"), ("classic.tail", "slide")];
        let mut fleet = algorithm.fleet(&settings(&[&shared, style].concat()), TRAILS);
        let mut geometries = Geometries::default();
        let mut emitters = [Emitter::new(Vec3::ZERO, Vec3::ZERO); TRAILS];
        let mut compared = 0;
        for frame in 0..330 {
            let dt = if frame == 200 { 0.4 } else { 1.0 / 60.0 };
            (0..)
                .zip(&mut emitters)
                .for_each(|(trail, emitter)| advance(emitter, frame, trail, dt, style[0].1 == "plain"));
            fleet.update(dt, &emitters);
            let Geometry::Streamed(writes) = geometries.build(&fleet, CAMERA, Shape::Streamed) else {
                panic!("it is not streamed")
            };
            // This one never reaches the GPU.
            if frame == 122 {
                continue;
            }
            let is_read = frame % 11 == 0 || frame == 200;
            let built = drawn(&on_gpu(&mut renderer, &pipeline, &writes, is_read));
            if !is_read {
                continue;
            }
            let expected = drawn(&on_cpu(&fleet));
            let case = format!("{} with {:?} on frame {frame}", algorithm.description().name, style[0]);
            assert_eq!(built.len(), expected.len(), "{case}");
            for (own, expected) in built.iter().zip(&expected) {
                let mut misses: Built = std::array::from_fn(|part| own[part] - expected[part]);
                // The two may count whole tiles of the world from different places.
                misses[1].z -= misses[1].z.round();
                assert!(misses.iter().all(|miss| miss.length() < 1e-3), "{case}: {own:?} for {expected:?}");
            }
            compared += built.len();
        }
        assert!(compared > 3000, "{compared}");
    }
}

#[test]
fn a_streamed_trail_looks_as_its_mesh_does() {
    let Some(mut renderer) = renderer(false) else { return };
    let player = player("steady", "dogfight", &[], 200);
    let lens = crate::model::Camera::default().lens(&player, Vec2::splat(200.0));
    let [mesh, streamed] = [Shape::Mesh, Shape::Streamed].map(|shape| {
        let geometry = Geometries::default().build(player.fleet(), lens.eye, shape);
        Picture::take(&mut renderer, 200, lens, &[Trails { geometry, ..packed(&player, plain(shape)) }])
    });
    let unlike = mesh.pixels.iter().zip(&streamed.pixels).filter(|(a, b)| a.distance(**b) > 0.05).count();
    assert!(mesh.lit() > 500 && unlike * 50 < mesh.lit(), "{unlike} pixels of {}", mesh.lit());
}
