use trailbench_algorithms::glam::Vec3;

use crate::rig::*;

const EVERY_FRAME: &str = "segments=60";

#[test]
fn joints_are_mitred_or_creased_and_both_legs_keep_their_width() {
    for degrees in [30.0f32, 90.0, 115.0, 125.0, 170.0, 180.0] {
        let mut rig = Rig::new("homeworld", EVERY_FRAME);
        let pairs = rig.fly(corner(degrees), 60.0, 90).pairs();
        let (sin, cos) = (degrees / 2.0).to_radians().sin_cos();
        rig.near(pairs[30][0].distance(pairs[30][1]), WIDTH / if degrees < 120.0 { cos } else { sin }, 1e-3);
        assert_eq!(pairs.len(), if degrees < 120.0 { 61 } else { 62 });
        assert_eq!(rig.gaps().len(), 60);

        let centres = rig.centres();
        for quad in rig.mesh.indices().chunks(6) {
            let first = quad[0] as usize / 2;
            let left = Vec3::Z.cross(centres[first + 1] - centres[first]).normalize();
            for [from, to] in &pairs[first..first + 2] {
                rig.near((to - from).dot(left), WIDTH, 1e-3);
            }
        }
    }
}

#[test]
fn a_camera_facing_ribbon_lies_across_the_path_and_the_view() {
    let direction = Vec3::new(2.0, 3.0, 6.0) / 7.0;
    let mut rig = Rig::new("homeworld", "facing=camera");
    for [left, right] in rig.fly(|time| direction * 10.0 * time as f32, 60.0, 90).pairs() {
        rig.near(left.distance(right), WIDTH, 1e-4);
        rig.near((right - left).dot(direction), 0.0, 1e-4);
        rig.near((right - left).dot((CAMERA - left.midpoint(right)).normalize()), 0.0, 1e-4);
    }
}

#[test]
fn a_path_straight_through_the_camera_keeps_a_finite_width() {
    let mut rig = Rig::new("homeworld", "facing=camera");
    let pairs = rig.fly(|time| CAMERA + Vec3::Z * 10.0 * (time - 1.0) as f32, 60.0, 90).pairs();
    assert_eq!(pairs.len(), 33);
    pairs.iter().for_each(|[left, right]| rig.near(left.distance(*right), WIDTH, 1e-4));
}
