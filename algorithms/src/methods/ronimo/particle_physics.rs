//! How Ronimo's particles move once they are laid: shot, blown, pulled and slowed.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4, vec3};

use crate::settings::{Range, Setting, Settings};

const SPEED: Range = Range::Vector(-1e9, 1e9);

pub(super) const PRESET: Setting = Setting::new(
    "ronimo.preset",
    Range::Choice(&["none", "flame", "flag", "cape"]),
    "none",
    "Fills in the settings below that are auto, in proportion to the width. Up is Y.",
);
pub(super) const GRAVITY: Setting = Setting::new(
    "ronimo.gravity",
    SPEED,
    "0,0,0",
    "The acceleration of laid particles, on top of a preset's.",
)
.with_unit("units per second²");
pub(super) const LAUNCH: Setting = Setting::new(
    "ronimo.launch",
    SPEED,
    "auto",
    "The velocity at which particles are shot, also from an emitter that stands still. Auto: none.",
)
.with_unit("units per second");
pub(super) const INHERIT: Setting = Setting::new(
    "ronimo.inherit",
    Range::Number(-2.0, 2.0),
    "auto",
    "The fraction of the emitter's velocity that a particle starts with. Auto: none.",
);
pub(super) const WIND: Setting = Setting::new(
    "ronimo.wind",
    SPEED,
    "auto",
    "The velocity of the air, which carries every particle along. Auto: none.",
)
.with_unit("units per second");
pub(super) const DRAG: Setting = Setting::new(
    "ronimo.drag",
    Range::Number(0.0, 1000.0),
    "auto",
    "How fast a particle loses its speed through the air. Auto: none.",
)
.with_unit("per second");
pub(super) const WAVINESS: Setting = Setting::new(
    "ronimo.waviness",
    Range::Number(0.0, 1e12),
    "auto",
    "How far particles are thrown to either side over a lifetime, before drag. Auto: not at all.",
)
.with_unit("units");
pub(super) const WAVE_FREQUENCY: Setting = Setting::new(
    "ronimo.wave_frequency",
    Range::Number(0.0, 60.0),
    "auto",
    "How often that swings to and fro. Auto: twice a second.",
)
.with_unit("per second");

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
    pub(super) fn new(settings: &Settings) -> Self {
        let width = settings.width() as f32;
        let calm = Self { wave_frequency: 2.0, ..Self::default() };
        // In widths.
        let preset = match settings.choice(&PRESET) {
            Some("flame") => Self {
                launch: Vec3::Y * 5.0,
                gravity: Vec3::Y * 6.0,
                inherit: 0.5,
                drag: 1.5,
                waviness: 1.2,
                wave_frequency: 2.7,
                ..calm
            },
            Some("flag") => Self {
                wind: vec3(-7.0, 0.0, 0.0),
                gravity: Vec3::Y * -1.5,
                waviness: 0.8,
                max_length: Some(6.0),
                ..calm
            },
            Some("cape") => Self {
                launch: Vec3::Y * -2.0,
                gravity: Vec3::Y * -24.0,
                inherit: 0.6,
                drag: 4.0,
                max_length: Some(4.0),
                ..calm
            },
            _ => calm,
        };
        let number_or =
            |setting: &Setting, auto: f32| settings.number(setting).map_or(auto, |number| number as f32);
        Self {
            gravity: settings.vector(&GRAVITY).unwrap_or_default() + preset.gravity * width,
            launch: settings.vector(&LAUNCH).unwrap_or(preset.launch * width),
            inherit: number_or(&INHERIT, preset.inherit),
            wind: settings.vector(&WIND).unwrap_or(preset.wind * width),
            drag: number_or(&DRAG, preset.drag),
            waviness: number_or(&WAVINESS, preset.waviness * width),
            wave_frequency: number_or(&WAVE_FREQUENCY, preset.wave_frequency),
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
