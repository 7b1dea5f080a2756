use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trailbench_algorithms::Emitter;
use trailbench_algorithms::glam::Vec3;

use crate::rig::{Rig, every_setup};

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
        lifetime in prop::sample::select(vec!["0.01", "0.3", "1", "60"]),
        width in prop::sample::select(vec!["1e-9", "0.5", "1e12"]),
        mapping in prop::sample::select(vec!["stretch", "age", "tile", "world"]),
        facing in prop::sample::select(vec!["camera", "plane"]),
    ) {
        let budget = segments.to_string();
        let shared =
            [("segments", &*budget), ("lifetime", lifetime), ("width", width), ("mapping", mapping), ("facing", facing)];
        for (name, changes) in every_setup() {
            let mut rig = Rig::new(name, &[changes, &shared].concat());
            let mut position = Vec3::ZERO;
            for (dt, step, velocity, event) in &frames {
                let mut emitter = Emitter::new(position + step, *velocity);
                emitter.teleported = *event == 0;
                emitter.emitting = *event != 1;
                emitter.world_shift = if *event == 2 { *step } else { Vec3::ZERO };
                position = if step.is_finite() { emitter.position } else { position };
                rig.frame(*dt, emitter);

                let (vertices, indices) = (rig.mesh.vertices(), rig.mesh.indices());
                prop_assert!(indices.len() <= 6 * segments && vertices.len() <= 4 * segments, "{}", rig.label);
                prop_assert!(indices.iter().all(|index| (*index as usize) < vertices.len()), "{}", rig.label);
                let mut numbers = vertices.iter().flat_map(|vertex| vertex.position.iter().chain(&vertex.uv));
                prop_assert!(numbers.all(|number| number.is_finite()), "{}", rig.label);
            }
        }
    }
}
