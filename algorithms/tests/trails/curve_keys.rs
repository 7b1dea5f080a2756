use crate::rig::*;

#[test]
fn a_key_of_a_width_or_colour_curve_has_its_full_value_in_every_frame_within_the_budget() {
    for (segments, by, facing) in
        [(8, "age", "plane"), (32, "age", "emitter"), (9, "length", "camera"), (32, "length", "plane")]
    {
        let curves = "width_curve=0,3,1,1,1,1,1,0 colour_curve=000000,ff0000,000000";
        for mut rig in every_rig(&format!("{curves} segments={segments} curves_by={by} facing={facing}")) {
            rig.fly(line, 60.0, 70);
            for _ in 0..20 {
                let widest = rig.fly(line, 60.0, 1).widest();
                rig.near(widest, 3.0 * WIDTH, 0.005 * WIDTH);
                rig.near(rig.corners().iter().map(|corner| corner.colour.x).fold(0.0, f32::max), 1.0, 1e-3);
                rig.near(rig.centres()[0].distance(line(rig.time)), 0.0, 1e-4);
                assert!(rig.gaps().len() <= segments, "{}", rig.label);
            }
        }
    }
}

#[test]
fn keys_that_are_in_line_move_no_pair() {
    let [plain, straight] = ["1,0", "1,0.75,0.5,0.25,0"].map(|curve| {
        let mut rigs = every_rig(&format!("width_curve={curve}"));
        rigs.iter_mut().map(|rig| rig.fly(line, 60.0, 77).us()).collect::<Vec<_>>()
    });
    assert_eq!(plain, straight);
}
