//! A first-person weapon's trail, which lives in the camera's space: `cargo run --example first_person`.
//!
//! A trail lies in whatever space its emitters are given in. In the world's, a running player would leave
//! the slash behind. So give the emitter and the eye in the parent's space, and draw the mesh as that parent's child.

use trailbench_algorithms::glam::{Affine3A, Quat, Vec3};
use trailbench_algorithms::{Emitter, Error, Facing, Mesh, Steady};

const DT: f32 = 1.0 / 60.0;

/// The player runs at 8 units a second, and turns.
fn camera_to_world(time: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(time), Vec3::new(0.0, 1.7, -8.0 * time))
}

/// The hand, as a skeleton would give it: in the world's space.
fn hand_to_world(time: f32) -> Affine3A {
    let swing = Quat::from_rotation_z(1.2 - 8.0 * time);
    camera_to_world(time) * Affine3A::from_rotation_translation(swing, Vec3::new(0.0, -0.4, -0.7))
}

/// How far the slash reaches from the eye, if its trail lives in the space that `parent_to_world` gives.
fn reach(parent_to_world: fn(f32) -> Affine3A) -> Result<f32, Error> {
    let mut fleet = Steady::builder().facing(Facing::Blade).lifetime(0.25).fleet(1)?;
    let mut mesh: Mesh = Mesh::default();
    let mut eye = Vec3::ZERO;
    for frame in 0..=18_u8 {
        let time = f32::from(frame) * DT;
        let world_to_parent = parent_to_world(time).inverse();
        let hand = world_to_parent * hand_to_world(time);
        let [base, tip] = [0.1, 0.8].map(|along| hand.transform_point3(Vec3::Y * along));
        fleet.update(DT, &[Emitter::blade(base, tip)]);
        eye = (world_to_parent * camera_to_world(time)).translation.into();
        fleet.build_mesh(eye, &mut mesh)?;
        // Draw `mesh` with `parent_to_world(time)` as its model matrix.
    }
    Ok(mesh.vertices().iter().map(|vertex| eye.distance(vertex.position.into())).fold(0.0, f32::max))
}

fn main() -> Result<(), Error> {
    println!("In the camera's space, the slash stays within {:.2} of the eye.", reach(camera_to_world)?);
    println!("In the world's space, it would trail up to {:.2} from it.", reach(|_| Affine3A::IDENTITY)?);
    Ok(())
}

#[test]
fn the_slash_stays_where_the_blade_was_as_the_player_saw_it() {
    // The tip is furthest at the end of the swing, 1.2 radians from upright.
    let tip = Vec3::new(0.0, -0.4, -0.7) + Quat::from_rotation_z(-1.2) * Vec3::Y * 0.8;
    assert!((reach(camera_to_world).unwrap() - tip.length()).abs() < 1e-3);
    assert!(reach(|_| Affine3A::IDENTITY).unwrap() > 1.3 * tip.length());
}
