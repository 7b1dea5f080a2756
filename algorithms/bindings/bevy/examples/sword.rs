//! Swings a sword. In the checkout, `cargo build --workspace --example sword` builds it with the viewer's Bevy.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use trailbench_bevy::{Trail, TrailPlugin, TrailStyle};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TrailPlugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, swing)
        .run()
}

fn set_up(
    mut commands: Commands,
    mut styles: ResMut<Assets<TrailStyle>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let look = [("facing", "blade"), ("blade_base", "0,0.3,0"), ("blade_tip", "0,2,0"), ("lifetime", "0.3")];
    let fade = [("colour_curve", "d8f4ffe0,3c8cff80,2030c000")];
    let style = styles.add(TrailStyle::new("steady", &[&look[..], &fade].concat())?);
    let sword = meshes.add(Mesh::from(Cuboid::new(0.08, 2.0, 0.03)).translated_by(Vec3::Y));
    commands.spawn((Trail::new(style), Mesh3d(sword), MeshMaterial3d(materials.add(Color::WHITE))));
    commands.spawn((Camera3d::default(), Tonemapping::None, Transform::from_xyz(0.0, 0.5, 6.0)));
    commands.spawn(DirectionalLight::default());
    Ok(())
}

fn swing(time: Res<Time>, mut sword: Single<&mut Transform, With<Trail>>) {
    let beat = 4.0 * time.elapsed_secs();
    sword.rotation =
        Quat::from_rotation_y(0.6 * (0.5 * beat).sin()) * Quat::from_rotation_z(2.0 * beat.sin());
}
