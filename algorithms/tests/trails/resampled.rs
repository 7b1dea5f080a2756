use trailbench_algorithms::glam::Vec3;

use crate::rig::*;

fn speeding_up(time: f64) -> Vec3 {
    Vec3::X * (2.0 * time * time) as f32
}

#[test]
fn even_divides_the_length_equally() {
    let mut rig = Rig::new("resampled", "ronimo.smoothing_strength=0");
    rig.fly(speeding_up, 60.0, 120);
    assert_eq!(rig.gaps().len(), 32);
    rig.gaps().iter().for_each(|gap| rig.near(*gap, (8.0 - 2.0) / 32.0, 1e-4));
}

#[test]
fn head_and_world_keep_their_cuts() {
    for (anchor, origin_follows_head) in [("head", true), ("world", false)] {
        let mut rig = Rig::new(
            "resampled",
            &format!("resampled.anchor={anchor} resampled.spacing=0.4 ronimo.smoothing_strength=0"),
        );
        rig.fly(speeding_up, 60.0, 100);
        for _ in 0..20 {
            let centres = rig.fly(speeding_up, 60.0, 1).centres();
            let origin = if origin_follows_head { centres[0].x } else { 0.0 };
            assert!(centres.len() > 10);
            for centre in &centres[1..centres.len() - 1] {
                let spacings = (centre.x - origin) / 0.4;
                rig.near(spacings, spacings.round(), 1e-3);
            }
            rig.gaps().iter().for_each(|gap| assert!(*gap < 0.401));
        }
    }
}

#[test]
fn automatic_spacing_grows_to_fit_but_a_given_one_cuts_the_trail_short() {
    for anchor in ["head", "world"] {
        let mut narrow = Rig::new("resampled", &format!("resampled.anchor={anchor} width=0.01"));
        narrow.fly(line, 60.0, 100);
        narrow.near(narrow.length(), SPEED, 1e-3);

        let mut given = Rig::new("resampled", &format!("resampled.anchor={anchor} resampled.spacing=0.1"));
        given.fly(line, 60.0, 100);
        given.near(given.length(), 3.15, 0.051);
    }
}
