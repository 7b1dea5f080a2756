//! Bevy's pictures of a trail against those of the renderer that scores it.

use std::sync::mpsc;
use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use trailbench_bevy::{Trail, TrailPlugin, TrailStyle};
use trailbench_harness::{Clock, Pacing, Replay, TapeSource, View, fleet_frames};

const SIDE: u32 = 256;
const FRAMES: usize = 50;

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        (
            TaskPoolPlugin::default(),
            bevy::diagnostic::FrameCountPlugin,
            bevy::time::TimePlugin,
            TransformPlugin,
        ),
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() },
        AssetPlugin::default(),
        RenderPlugin { synchronous_pipeline_compilation: true, ..default() },
        (
            ImagePlugin::default(),
            bevy::mesh::MeshPlugin,
            bevy::camera::CameraPlugin,
            bevy::light::LightPlugin,
        ),
        (bevy::core_pipeline::CorePipelinePlugin, bevy::sprite_render::Mesh2dRenderPlugin),
        (bevy::pbr::PbrPlugin::default(), TrailPlugin),
    ));
    app.finish();
    app.cleanup();
    app
}

/// An orthographic one, and its picture.
fn camera(
    world: &mut World,
    pose: Transform,
    viewport_height: f32,
    ground: Srgba,
    is_2d: bool,
) -> (Entity, Handle<Image>) {
    let target = world.add_asset(Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None));
    let scaling_mode = ScalingMode::FixedVertical { viewport_height };
    let lens =
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() });
    let own = Camera { clear_color: Color::from(ground).into(), ..default() };
    let parts =
        (own, RenderTarget::from(target.clone()), lens, pose, Tonemapping::None, DebandDither::Disabled);
    let spawned =
        if is_2d { world.spawn((Camera2d, parts)) } else { world.spawn((Camera3d::default(), parts)) };
    (spawned.id(), target)
}

fn step(app: &mut App, dt: f32) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(dt))).update();
}

fn photograph(app: &mut App, target: &Handle<Image>) -> Vec<u8> {
    let (sender, receiver) = mpsc::channel();
    let send = move |taken: On<ScreenshotCaptured>| sender.send(taken.image.data.clone().unwrap()).unwrap();
    app.world_mut().spawn(Screenshot::image(target.clone())).observe(send);
    let poll = |_| {
        step(app, 0.0);
        receiver.recv_timeout(Duration::from_millis(20)).ok()
    };
    (0..500).find_map(poll).unwrap()
}

#[test]
fn a_trail_has_the_pixels_of_our_own_renderer_and_goes_with_its_entity() {
    let mut app = app();
    let (tape, clock) =
        (TapeSource::new("zigzag").load(1).unwrap(), Clock::new(60.0, Pacing::Steady, 1).unwrap());
    let (frames, view) = (fleet_frames(&tape, clock, 1, FRAMES), View::default());
    let centre = frames[FRAMES - 10].1[0].position;
    let width = tape.facts().default_width.to_string();

    // The glow is white, and has its shape in its alpha.
    let image = view.texture().image();
    let ([columns, rows], texels) = image.level_within(64);
    let size = Extent3d { width: columns, height: rows, depth_or_array_layers: 1 };
    let texels = texels.iter().flat_map(|texel| [255, 255, 255, texel[3]]).collect();
    let glow = Image::new(
        size,
        TextureDimension::D2,
        texels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    let glow = app.world_mut().add_asset(glow);

    for (joins, is_2d) in [("round", false), ("round", true), ("mitre", false), ("mitre", true)] {
        let look = [
            ("width", &*width),
            ("joins", joins),
            ("lifetime", "0.5"),
            ("mapping", if is_2d { "tile" } else { "age" }),
            ("colour_curve", "ffc040ff,2060ff00"),
        ];
        let mut style = TrailStyle::new("steady", &look).unwrap();
        (style.texture, style.is_2d, style.is_additive) = (Some(glow.clone()), is_2d, view.is_additive());
        let footage = Replay::new(&tape, &style.algorithm, &style.settings, clock).unwrap().footage();
        let mut moment = footage.score().unwrap().1.unwrap();
        (moment.time, moment.position) = (footage.times()[FRAMES - 1], centre.as_dvec3().into());
        let [expected, _] = footage.pictures(&moment, [SIDE; 2]).unwrap().unwrap();

        // The first camera looks from the side, which must not turn the ribbon away from the second.
        let world = app.world_mut();
        let middle = Vec3::from(centre.to_array());
        let height = width.parse::<f32>().unwrap() * SIDE as f32 / 40.0;
        let background = Srgba::from_f32_array_no_alpha(view.background().into());
        let cameras = [Vec3::X, Vec3::Z].map(|back| {
            let pose = Transform::from_translation(middle + 30.0 * back).looking_at(middle, Vec3::Y);
            camera(world, pose, height, background, is_2d)
        });
        let trail = Trail::new(world.add_asset(style));
        let emitter = world.spawn(trail).id();
        for (dt, emitters) in &frames {
            app.world_mut().get_mut::<Transform>(emitter).unwrap().translation =
                emitters[0].position.to_array().into();
            step(&mut app, *dt);
        }
        let unlike = |taken: &[u8], expected: &[[u8; 3]]| {
            let pairs = taken.chunks(4).zip(expected);
            pairs.filter(|(own, other)| own.iter().zip(*other).any(|(a, b)| a.abs_diff(*b) > 8)).count()
        };
        let (taken, ground) =
            (photograph(&mut app, &cameras[1].1), vec![expected.pixels[0]; expected.pixels.len()]);
        let (lit, wrong) = (unlike(&taken, &ground), unlike(&taken, &expected.pixels));
        assert!(lit > 3000 && 100 * wrong < lit, "{joins}, in 2D: {is_2d}: {wrong} of {lit} pixels");

        app.world_mut().despawn(emitter);
        step(&mut app, 0.1);
        assert!(unlike(&photograph(&mut app, &cameras[1].1), &ground) > lit / 3, "it fades");
        (0..5).for_each(|_| step(&mut app, 0.1));
        let world = app.world_mut();
        assert_eq!(world.query_filtered::<(), Or<(With<Mesh2d>, With<Mesh3d>)>>().iter(world).count(), 0);
        cameras.into_iter().for_each(|(camera, _)| _ = world.despawn(camera));
    }
}

#[test]
fn a_trail_casts_a_shadow_only_when_it_is_asked_to() {
    let mut app = app();
    let world = app.world_mut();
    let (_, target) = camera(world, Transform::from_xyz(0.0, 0.0, 5.0), 4.0, Srgba::WHITE, false);
    let wall = Mesh3d(world.add_asset(Rectangle::new(5.0, 5.0)));
    let paint = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE));
    world.spawn((wall, paint));
    let slant = Transform::from_xyz(0.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, slant));
    let look = [("width", "0.5"), ("facing", "plane"), ("lifetime", "9"), ("colour_curve", "ffffff")];
    let style = world.add_asset(TrailStyle::new("steady", &look).unwrap());
    let emitter = world.spawn(Trail::new(style.clone())).id();
    for frame in 0..=20 {
        app.world_mut().get_mut::<Transform>(emitter).unwrap().translation =
            Vec3::new(frame as f32 / 10.0 - 1.0, 0.0, 1.0);
        step(&mut app, 0.05);
    }
    // The ribbon is 2 by 0.5, at 64 pixels a unit.
    for (is_asked, expected) in [(false, 0), (true, 128 * 32), (false, 0)] {
        app.world_mut().resource_mut::<Assets<TrailStyle>>().get_mut(&style).unwrap().casts_shadows =
            is_asked;
        (0..5).for_each(|_| step(&mut app, 0.0));
        let dark = photograph(&mut app, &target).chunks(4).filter(|pixel| pixel[0] < 190).count();
        assert!(dark.abs_diff(expected) <= expected / 10, "{dark} pixels are dark, not {expected}");
    }
}
