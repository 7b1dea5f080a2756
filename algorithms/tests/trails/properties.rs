use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trailbench_algorithms::glam::{Quat, Vec3};
use trailbench_algorithms::{Corner, Emitter, check_mesh};

use crate::rig::*;

const STYLES: &str = "uvs=projective changes_apply=onward sides=two colour_curve=ffffff,00000000,ff0000,0000ff \
    curves_by=length width_curve=0,3,0 scroll=-100@0/100@1/loop plane_normal=0,0,0@0/1,0,0@1 \
    blade_tip=1e9,0,-1e9 ronimo.preset=flame ronimo.preset=cape ronimo.drag=0@0/1000@2 \
    ronimo.wind=1e9,0,0 ronimo.tail=drop classic.min_distance=1e-9@0/1e12@1/loop \
    homeworld.waviness=1e12 homeworld.interval=1@0/9@1/loop \
    hermite.control_points=3@0/40@0.3/loop steady.fade=0@0/1@0.5/loop corrections=carry \
    taper_to=1";

fn wild_vector() -> impl Strategy<Value = Vec3> {
    let scale = prop::sample::select(vec![0.0, 1e-6, 0.01, 0.3, 0.3, 0.3, 500.0, 1e11, f32::NAN]);
    (prop::array::uniform3(-1.0f32..1.0), scale).prop_map(|(direction, scale)| Vec3::from(direction) * scale)
}

fn wild_dt() -> impl Strategy<Value = f32> {
    prop_oneof![
        8 => 0.001f32..0.06,
        1 => prop::sample::select(vec![0.0, -1.0, 1e-12, 0.5, 5.0, 1e30, f32::NAN]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_input_gives_a_finite_mesh_within_budget(
        frames in prop::collection::vec((wild_dt(), wild_vector(), wild_vector(), 0..20u8), 1..120),
        segments in 2..70usize,
        lifetime in prop::sample::select(vec!["0.01", "0.3", "1", "3600"]),
        width in prop::sample::select(vec!["1e-9", "0.5", "1e12"]),
        mapping in prop::sample::select(vec!["stretch", "age", "tile", "world"]),
        facing in prop::sample::select(vec!["camera", "plane", "emitter", "heading", "blade", "star", "ground"]),
        joins in prop::sample::select(vec!["mitre", "round", "plain"]),
        caps in prop::sample::select(vec!["flat", "flat", "round"]),
        style in prop::sample::subsequence(STYLES.split(' ').collect::<Vec<_>>(), 0..4),
    ) {
        let shared = format!("segments={segments} lifetime={lifetime} width={width} mapping={mapping}");
        let shape = format!("facing={facing} joins={joins} caps={caps}");
        let style = style.join(" ");
        for (name, ref changes) in every_setup() {
            let mut rig = Rig::new(name, &format!("{changes} {shared} {shape} {style}"));
            let mut position = Vec3::ZERO;
            for (dt, step, velocity, event) in &frames {
                let mut emitter = Emitter::new(position + step, *velocity);
                emitter.teleported = *event == 0;
                emitter.orientation = (*event > 9).then(|| Quat::from_vec4(velocity.extend(step.x)));
                emitter.emitting = *event != 1;
                emitter.width_scale = if *event == 3 { velocity.x } else { 1.0 };
                emitter.world_shift = if *event == 2 { *step } else { Vec3::ZERO };
                emitter.correction = if *event == 4 { *velocity } else { Vec3::ZERO };
                emitter.time_scale = if *event == 5 { velocity.x } else { 1.0 };
                emitter.blade = (*event % 3 == 0).then_some([emitter.position, emitter.position + velocity]);
                position = if step.is_finite() { emitter.position } else { position };
                rig.frame(*dt, emitter);

                let quads = segments * if facing == "star" { 3 } else { 1 };
                let sides = if style.contains("sides=two") { 2 } else { 1 };
                let numbers = |at: &Corner| (at.position + at.normal).to_array().into_iter().chain((at.uv * at.q).to_array());
                let settings = rig.fleet.settings();
                let checked = check_mesh(&rig.corners(), rig.mesh.indices(), settings.max_indices() / 3, numbers);
                prop_assert_eq!(checked, Ok(()), "{}", rig.label);
                prop_assert!(rig.mesh.vertices().len() <= settings.max_vertices(), "{}", rig.label);
                if (joins, caps) == ("mitre", "flat") && facing != "blade" {
                    prop_assert_eq!([settings.max_vertices(), settings.max_indices()], [4 * quads, 6 * sides * quads]);
                }
            }
        }
    }
}
