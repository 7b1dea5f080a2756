//! The shaders, by reading their results back from wgpu.

mod cylinders;
mod perceived;
mod streamed;
mod surfaces;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use trailbench_algorithms::{Emitter, Fleet, Keys, Mapping, Registry, Settings};
use trailbench_harness::{Clock, Pacing, Player, Replay, TapeSource};

use super::*;
use crate::model::{Image, Lens, Look};
use crate::testing::or_skip;

fn renderer(smooth_edges: bool) -> Option<Renderer> {
    or_skip(Gpu::open().ok(), "there is no graphics adapter").map(|gpu| Renderer::new(&gpu, smooth_edges))
}

fn player_of(source: &TapeSource, algorithm: &str, changes: &str) -> Player {
    let (registry, tape) = (Registry::builtin(), source.load(1).unwrap());
    let clock = Clock::new(60.0, Pacing::Jittered, 1).unwrap();
    Replay::new(&tape, registry.algorithm(algorithm).unwrap(), &settings(changes), clock).unwrap().player()
}

fn player(algorithm: &str, tape: &str, changes: &str, frame: usize) -> Player {
    let mut player = player_of(&TapeSource::new(tape), algorithm, changes);
    player.seek(frame);
    player
}

fn painted(paint: fn(f32, f32) -> Vec4) -> Texture {
    Texture::File(Default::default(), Arc::new(Image::painted(paint)))
}

fn plain(shape: Shape) -> Look {
    Look { shape, ..Look::default() }
}

/// From words such as `caps=round`.
fn settings(changes: &str) -> Settings {
    let (registry, mut settings) = (Registry::builtin(), Settings::default());
    for (key, value) in changes.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        settings.set(registry.setting(key).unwrap(), value).unwrap();
    }
    settings
}

/// At a time of 2.5 s, and with no fade unless the settings give one.
fn dressed(fleet: &Fleet, geometry: Geometry, look: Look) -> Trails {
    let settings = fleet.settings().clone();
    Trails {
        geometry,
        mappings: settings.mappings(fleet.description().native_mapping),
        scrolled: settings.scrolled(2.5),
        colours: if settings.colour_curve.is_some() {
            settings.colours()
        } else {
            Keys::constant(settings.colour)
        },
        settings,
        look,
        heat: None,
    }
}

fn streamed(fleet: &Fleet, look: Look) -> Trails {
    dressed(fleet, Geometries::default().stream(0, fleet, look.shape).unwrap(), look)
}

fn meshed(fleet: &Fleet, eye: Vec3, look: Look) -> Trails {
    dressed(fleet, Geometry::Styled(Arc::new(styled_mesh(fleet, eye).0)), look)
}

/// A trail one unit wide in the XY plane, which ages evenly over these points.
fn fleet_through(points: &[Vec3], changes: &str) -> Fleet {
    let segments = points.len().max(2);
    let settings = settings(&format!("facing=plane segments={segments} {changes}"));
    let mut fleet = Registry::builtin().algorithm("history").unwrap().fleet(&settings, 1);
    points
        .iter()
        .rev()
        .for_each(|point| fleet.update(1.0 / (points.len() - 1) as f32, &[Emitter::at(*point)]));
    fleet
}

fn polyline(points: &[Vec3], look: Look, changes: &str) -> Trails {
    streamed(&fleet_through(points, changes), look)
}

/// The middle pixel's ray starts at `eye` and runs along `forward`.
fn looking(eye: Vec3, forward: Vec3, tan_half: f32) -> Lens {
    let (forward, right) = (forward.normalize(), forward.normalize().any_orthonormal_vector());
    Lens { eye, right, up: right.cross(forward), forward, tan_half: Vec2::splat(tan_half), distance: 1.0 }
}

/// Linear light, as it is presented.
struct Picture {
    side: usize,
    pixels: Vec<Vec3>,
    lens: Lens,
}

impl Picture {
    fn take(renderer: &mut Renderer, side: u32, lens: Lens, trails: &[Trails]) -> Self {
        let view = View {
            viewport: [0.0, 0.0, side as f32, side as f32],
            lens,
            grid: None,
            trails: trails.to_vec(),
        };
        renderer.draw(&Scene { size: [side; 2], views: vec![view] });
        let gpu = renderer.gpu.clone();
        let target = gpu.target([side; 2], wgpu::TextureFormat::Rgba32Float, 1);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.present(&mut encoder, cleared(&target.create_view(&Default::default())));
        gpu.queue.submit([encoder.finish()]);
        let bytes = gpu.read_texture(&target).unwrap();
        let pixels = bytes.chunks(16).map(|pixel| bytemuck::pod_read_unaligned(&pixel[..12])).collect();
        Self { side: side as usize, pixels, lens }
    }

    /// The pixel in which this point of the world is seen.
    fn at(&self, point: Vec3) -> Vec3 {
        let [centred, _] = self.lens.project([point; 2]).unwrap();
        assert!(centred.abs().max_element() < 1.0, "{point} is out of view");
        let [column, row] =
            [centred.x, -centred.y].map(|fraction| ((0.5 + 0.5 * fraction) * self.side as f32) as usize);
        self.pixels[row * self.side + column]
    }

    /// How many pixels are unlike another picture's.
    fn unlike(&self, other: &Self) -> usize {
        self.pixels.iter().zip(&other.pixels).filter(|(a, b)| a.distance(**b) > 0.05).count()
    }

    fn lit(&self) -> usize {
        self.pixels.iter().filter(|pixel| pixel.max_element() > 0.0).count()
    }
}
