use crate::rig::*;

#[test]
fn twenty_segments_are_42_vertices_shifted_every_third_frame() {
    let mut rig = Rig::new("homeworld", "segments=20");
    rig.fly(line, 60.0, 90);
    for frame in 91..100 {
        rig.fly(line, 60.0, 1);
        assert_eq!(rig.mesh.vertices().len(), 42);
        let last_shift = (frame - 1) / 3 * 3;
        for (index, (centre, u)) in rig.centres().into_iter().zip(rig.us()).enumerate() {
            let laid = if index == 0 { frame } else { last_shift - 3 * (index - 1) };
            rig.near(centre.x, laid as f32 * SPEED / 60.0, 1e-4);
            rig.near(u, index as f32 / 20.0, 1e-6);
        }
    }
}

#[test]
fn length_follows_the_frame_rate_unless_the_clock_counts_seconds() {
    for fps in [20.0, 30.0, 60.0, 144.0, 240.0] {
        let mut frames = Rig::new("homeworld", "segments=60 homeworld.clock=frames");
        frames.fly(line, fps, 500);
        frames.near(frames.length(), 60.0 * SPEED / fps as f32, 1e-3);

        // The head segment is anything from empty to full.
        let mut seconds = Rig::new("homeworld", "segments=60 homeworld.clock=seconds");
        seconds.fly(line, fps, 500);
        seconds.near(seconds.length(), SPEED * 59.5 / 60.0, SPEED * 0.51 / 60.0);
    }
}

#[test]
fn interval_and_segments_are_tuned_to_the_lifetime() {
    // Budget, then the segments and interval whose product is near 60 frames.
    for (budget, segments, interval) in [(16, 16, 4), (24, 20, 3), (32, 32, 2), (48, 30, 2), (200, 60, 1)] {
        let mut rig = Rig::new("homeworld", &format!("segments={budget} homeworld.clock=frames"));
        rig.fly(line, 60.0, 200);
        assert_eq!(rig.gaps().len(), segments);
        rig.near(rig.gaps()[1], interval as f32 * SPEED / 60.0, 1e-4);
    }
}

#[test]
fn a_ring_draws_the_same_mesh_as_an_array() {
    let styles = ["", "homeworld.clock=seconds", "homeworld.waviness=0.01", "segments=2@0/40@1/loop"];
    for style in styles {
        let mut rigs = ["array", "ring"]
            .map(|storage| Rig::new("homeworld", &format!("{style} homeworld.storage={storage}")));
        for frame in 1..400 {
            for rig in &mut rigs {
                rig.fly_with(circle, if frame % 97 == 0 { 2.0 } else { 60.0 }, 1, |emitter| {
                    (emitter.teleported, emitter.emitting) = (frame % 70 == 0, frame % 150 < 140);
                });
            }
            assert_eq!(rigs[0].corners(), rigs[1].corners(), "{style:?} on frame {frame}");
            assert_eq!(rigs[0].mesh.indices(), rigs[1].mesh.indices());
        }
        assert!(rigs[1].mesh.indices().len() > 12);
    }
}
