//! How Ronimo's particles move once they are laid: shot, blown, pulled and slowed.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4, vec3};

use super::params::{Params, Preset};
use crate::settings::Settings;

#[derive(Clone, Copy, Default)]
pub(super) struct ParticlePhysics {
    gravity: Vec3,
    launch: Vec3,
    inherit: f32,
    wind: Vec3,
    drag: f32,
    waviness: f32,
    pub wave_frequency: f32,
    /// The greatest length, if there is one.
    pub max_length: Option<f32>,
    lifetime: f32,
    plane_normal: Vec3,
}

/// What one frame does to every particle, exactly, whatever the frame rate.
pub(super) struct Advance {
    /// The fraction of its velocity that a particle keeps, and the time's worth that it moves by it.
    kept: Vec4,
    coasting: Vec4,
    moved: Vec4,
    gained: Vec4,
}

impl Advance {
    /// Takes a position with the age, and a velocity with the way that the emitter has gone since.
    #[inline]
    pub(super) fn apply(&self, place: Vec4, motion: Vec4) -> (Vec4, Vec4) {
        (place + (motion * self.coasting + self.moved), motion * self.kept + self.gained)
    }
}

impl ParticlePhysics {
    pub(super) fn new(settings: &Settings, params: &Params) -> Self {
        let width = settings.width() as f32;
        let calm = Self { wave_frequency: 2.0, ..Self::default() };
        // In widths.
        let preset = match params.preset {
            Preset::Flame => Self {
                launch: Vec3::Y * 5.0,
                gravity: Vec3::Y * 6.0,
                inherit: 0.5,
                drag: 1.5,
                waviness: 1.2,
                wave_frequency: 2.7,
                ..calm
            },
            Preset::Flag => Self {
                wind: vec3(-7.0, 0.0, 0.0),
                gravity: Vec3::Y * -1.5,
                waviness: 0.8,
                max_length: Some(6.0),
                ..calm
            },
            Preset::Cape => Self {
                launch: Vec3::Y * -2.0,
                gravity: Vec3::Y * -24.0,
                inherit: 0.6,
                drag: 4.0,
                max_length: Some(4.0),
                ..calm
            },
            Preset::None => calm,
        };
        let number_or = |given: Option<f64>, auto: f32| given.map_or(auto, |number| number as f32);
        Self {
            gravity: params.gravity + preset.gravity * width,
            launch: params.launch.unwrap_or(preset.launch * width),
            inherit: number_or(params.inherit, preset.inherit),
            wind: params.wind.unwrap_or(preset.wind * width),
            drag: number_or(params.drag, preset.drag),
            waviness: number_or(params.waviness, preset.waviness * width),
            wave_frequency: number_or(params.wave_frequency, preset.wave_frequency),
            max_length: preset.max_length.map(|widths| widths * width),
            lifetime: settings.lifetime() as f32,
            plane_normal: settings.plane_normal(),
        }
    }

    #[inline]
    pub(super) fn advance(&self, dt: f32, laid: f32) -> Advance {
        let decay = self.drag * dt;
        // For little drag the closed form would subtract nearly equal numbers.
        let (coasting, falling) = if decay < 0.01 {
            (dt * (1.0 - decay / 2.0 + decay * decay / 6.0), dt * dt * (0.5 - decay / 6.0))
        } else {
            let coasting = -(-decay).exp_m1() / self.drag;
            (coasting, (dt - coasting) / self.drag)
        };
        Advance {
            kept: Vec3::splat(1.0 - self.drag * coasting).extend(1.0),
            coasting: Vec3::splat(coasting).extend(0.0),
            moved: (self.gravity * falling + self.wind * dt).extend(dt),
            gained: (self.gravity * coasting).extend(laid),
        }
    }

    /// Whether particles stay where they were laid.
    pub(super) fn is_still(&self) -> bool {
        [self.gravity, self.launch, self.wind] == [Vec3::ZERO; 3] && [self.inherit, self.waviness] == [0.0; 2]
    }

    /// How fast a new particle moves, but for waves, from an emitter with this velocity.
    #[inline]
    pub(super) fn drift(&self, emitter: Vec3) -> Vec3 {
        self.launch + self.inherit * emitter + self.wind
    }

    /// A new particle's velocity through the air. `wave_phase` is in turns.
    #[inline]
    pub(super) fn starting_velocity(&self, emitter: Vec3, wave_phase: f32) -> Vec3 {
        let straight = self.launch + self.inherit * emitter;
        if self.waviness == 0.0 {
            return straight;
        }
        let tailward = (self.drift(emitter) - emitter).normalize_or_zero();
        let side = self.plane_normal.cross(tailward).normalize_or(self.plane_normal.any_orthonormal_vector());
        straight + side * (self.waviness / self.lifetime * (TAU * wave_phase).sin())
    }
}
