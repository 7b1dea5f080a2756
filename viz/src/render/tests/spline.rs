//! The vertex shader's spline against the CPU's.

use trailbench_algorithms::Mesh;

use super::*;
use crate::render::styled_mesh;

/// Calls the function that all three vertex shaders take their positions from.
const READ_BACK: &str = "
    @group(1) @binding(0) var<storage, read_write> cuts: array<Cut>;
    @compute @workgroup_size(1)
    fn read_back(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) count: vec3u) {
        cuts[id.y * count.x + id.x] = cut_at(pieces[id.y], id.x);
    }";

/// Each piece's cuts: a position, and `u` under each mapping.
fn cuts_on_gpu(
    renderer: &mut Renderer,
    pipeline: &wgpu::ComputePipeline,
    trails: &Trails,
) -> Vec<Vec<(Vec3, [f32; 4])>> {
    let Geometry::Curves(curves) = &trails.geometry else { unreachable!() };
    let (gpu, count) = (renderer.gpu.clone(), trails.settings.segments() + 1);
    let size = (32 * count * curves.pieces.len().max(1)) as u64;
    let output = gpu.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let view =
        View { viewport: [1.0; 4], lens: looking(Vec3::ZERO, Vec3::Z, 1.0), grid: None, trails: Vec::new() };
    renderer.uploads.start_frame();
    let uploaded = renderer.upload(&view, trails);
    let bytes = gpu.read(size, |encoder, readable| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &uploaded.bindings, &[]);
        pass.set_bind_group(
            1,
            &bind(&gpu, &pipeline.get_bind_group_layout(1), [output.as_entire_binding()]),
            &[],
        );
        pass.dispatch_workgroups(count as u32, curves.pieces.len() as u32, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&output, 0, readable, 0, size);
    });
    let cut = |bytes: &[u8]| {
        let in_widths: Vec3 = bytemuck::pod_read_unaligned(&bytes[..12]);
        (in_widths * trails.settings.width() as f32, bytemuck::pod_read_unaligned(&bytes[16..]))
    };
    bytes
        .unwrap()
        .chunks(32 * count)
        .take(curves.pieces.len())
        .map(|piece| piece.chunks(32).map(cut).collect())
        .collect()
}

fn read_back_pipeline(renderer: &Renderer) -> wgpu::ComputePipeline {
    let device = &renderer.gpu.device;
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: false },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entries =
        [wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }];
    let output =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let bind_group_layouts = &[Some(&renderer.pipelines.bindings), Some(&output)];
    let layout = device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
    pipelines::compute(device, &[pipelines::TRAIL_SHADERS, READ_BACK].concat(), Some(&layout))
}

#[test]
fn positions_agree_with_the_cpu_to_a_ten_thousandth_of_the_length() {
    let Some(mut renderer) = renderer(false) else { return };
    let pipeline = read_back_pipeline(&renderer);
    let (mut worst, mut compared, mut broken_trails) = (0.0_f32, 0, 0);
    let setups = [
        &[][..],
        &[("segments", "200"), ("hermite.control_points", "5")],
        &[("segments", "7"), ("hermite.control_points", "60"), ("lifetime", "2")],
    ];
    for (tape, changes) in ["dogfight", "sword", "teleport", "server-lag", "stop-and-go"]
        .into_iter()
        .flat_map(|tape| setups.map(|changes| (tape, changes)))
    {
        let mut player = player("hermite", tape, &[changes, &[("joins", "mitre")]].concat(), 0);
        for frame in (1..360).step_by(13) {
            player.seek(frame);
            let trails = packed(&player, Look::default());
            assert!(trails.geometry.is_spline());
            let pieces = cuts_on_gpu(&mut renderer, &pipeline, &trails);
            let length: f32 = pieces
                .iter()
                .flat_map(|piece| piece.windows(2))
                .map(|pair| pair[0].0.distance(pair[1].0))
                .sum();
            // The CPU draws no stub, and a ratio to one would be of rounding errors alone.
            if length < player.settings().width() as f32 {
                continue;
            }
            let (mesh, _) = styled_mesh(player.fleet(), Vec3::Z * 100.0);
            let centre = |pair: &[StyledVertex]| {
                let middle = (0.5 - pair[0].v) / (pair[1].v - pair[0].v);
                (Vec3::from(pair[0].position).lerp(pair[1].position.into(), middle), pair[0].u)
            };
            let (on_cpu, on_gpu): (Vec<_>, _) =
                (mesh.vertices.chunks(2).map(centre).collect(), pieces.concat());
            for (from, to) in [(&on_cpu, &on_gpu), (&on_gpu, &on_cpu)] {
                for (position, [_, age, _, world]) in from {
                    let same_u =
                        to.iter().filter(|(_, u)| (u[1] - age).abs() < 1e-5 && (u[3] - world).abs() < 1e-4);
                    let miss = same_u
                        .map(|(other, _)| other.distance(*position) / length)
                        .fold(f32::INFINITY, f32::min);
                    assert!(
                        miss < 1e-4,
                        "{tape} {changes:?}, frame {frame}, age {age}: off by {miss} of the length"
                    );
                    (worst, compared) = (worst.max(miss), compared + 1);
                }
            }
            broken_trails += usize::from(pieces.len() > 1);
        }
    }
    println!("the worst of {compared} positions is off by {worst:e} of the length");
    assert!(compared > 10_000 && broken_trails > 10);
}

#[test]
fn planes_from_the_shader_are_the_measured_mesh_for_every_algorithm_and_mapping() {
    let Some(mut renderer) = renderer(false) else { return };
    // A change of 0.05 in it is one of 0.016 in `u`. That allows for a spline's `stretch` and
    // `tile`, which the shader measures along the curve, and the CPU along its chords.
    let waves = painted(|u, v| {
        Vec3::from(((0.5 + 0.5 * Vec2::from_angle(std::f32::consts::TAU * u)), v)).extend(1.0)
    });
    for algorithm in Registry::builtin().algorithms().iter().map(|algorithm| algorithm.description().name) {
        for (tape, frame) in [("dogfight", 200), ("circle", 100)] {
            for mapping in Mapping::ALL {
                let player = player(
                    algorithm,
                    tape,
                    &[("mapping", mapping.name()), ("width_curve", "1,1.5,1")],
                    frame,
                );
                let lens = crate::model::Camera::default().lens(&player, Vec2::splat(200.0));
                let on_gpu = packed(&player, Look { first: waves.clone(), ..plain(Shape::Planes) });
                let mut basic = Mesh::default();
                player.fleet().build_mesh(lens.eye, &mut basic).unwrap();
                let styled = Geometry::Styled(Arc::new(styled_mesh(player.fleet(), lens.eye).0));
                let expected =
                    Picture::take(&mut renderer, 200, lens, &[Trails { geometry: styled, ..on_gpu.clone() }]);
                for trails in
                    [Trails { geometry: Geometry::Basic(Arc::new(basic)), ..on_gpu.clone() }, on_gpu]
                {
                    let picture = Picture::take(&mut renderer, 200, lens, &[trails]);
                    let unlike = picture
                        .pixels
                        .iter()
                        .zip(&expected.pixels)
                        .filter(|(a, b)| a.distance(**b) > 0.05)
                        .count();
                    assert!(
                        expected.lit() > 500 && unlike * 50 < expected.lit(),
                        "{algorithm} {tape} {mapping:?}: {unlike} pixels"
                    );
                }
            }
        }
    }
}

#[test]
fn only_control_points_are_uploaded() {
    let player = player("hermite", "line", &[("segments", "1000"), ("hermite.control_points", "6")], 200);
    let bytes = packed(&player, Look::default()).geometry.upload_bytes();
    assert!(bytes <= 44 + 6 * 36 && Some(bytes) == player.fleet().shader_bytes(), "{bytes}");
}
