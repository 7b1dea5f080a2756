//! What a game says: a style, and a trail on an entity.

use bevy::prelude::*;
use trailbench_algorithms::{Algorithm, ColouredVertex, Emitter, Error, Registry, Settings, glam};

/// An algorithm, its settings and its look. It may be changed while its trails run.
#[derive(Asset, Clone, TypePath)]
#[non_exhaustive]
pub struct TrailStyle {
    /// With another, the trails start afresh.
    pub algorithm: Algorithm,
    /// Its settings.
    pub settings: Settings,
    /// The trail's head is on its left.
    pub texture: Option<Handle<Image>>,
    /// Whether it adds its light, rather than covering what is behind it.
    pub is_additive: bool,
    /// Whether 2D cameras draw it, rather than 3D ones.
    pub is_2d: bool,
    /// A trail that does is meshed on the CPU.
    pub casts_shadows: bool,
}

impl TrailStyle {
    /// A built-in algorithm by name, with settings by key, such as `("width", "0.5")`.
    pub fn new(algorithm: &str, given: &[(&str, &str)]) -> Result<Self, Error> {
        let (algorithm, mut settings) = (*Registry::builtin().algorithm(algorithm)?, Settings::default());
        for (key, value) in given {
            settings.set(algorithm.description().setting(key)?, value)?;
        }
        settings.check_effects().and(settings.check_vertex::<ColouredVertex>())?;
        Ok(Self {
            algorithm,
            settings,
            texture: None,
            is_additive: false,
            is_2d: false,
            casts_shadows: false,
        })
    }
}

/// Draws a trail behind its entity. When that or this component goes, the trail fades out and frees itself.
#[derive(Clone, Component)]
#[require(Transform)]
pub struct Trail {
    /// How it looks.
    pub style: Handle<TrailStyle>,
    /// Under `facing=blade`: the blade runs to this entity, in place of the style's `blade_base` and `blade_tip`.
    pub tip: Option<Entity>,
    /// While it is false, nothing is added.
    pub emitting: bool,
    /// It multiplies the trail's colour.
    pub tint: Color,
    /// It multiplies the trail's width.
    pub width_scale: f32,
    /// This trail's own rate of time. At 0 it holds still.
    pub time_scale: f32,
    pub(crate) has_jumped: bool,
    pub(crate) is_cleared: bool,
}

impl Trail {
    /// A trail that emits.
    pub fn new(style: Handle<TrailStyle>) -> Self {
        let (tint, has_jumped, is_cleared) = (Color::WHITE, false, false);
        Self {
            style,
            tip: None,
            emitting: true,
            tint,
            width_scale: 1.0,
            time_scale: 1.0,
            has_jumped,
            is_cleared,
        }
    }

    /// A blade from its own entity to `tip`.
    pub fn blade(style: Handle<TrailStyle>, tip: Entity) -> Self {
        Self { tip: Some(tip), ..Self::new(style) }
    }

    /// This frame's move is a jump, and is not drawn.
    pub fn teleport(&mut self) {
        self.has_jumped = true;
    }

    /// Takes away what it has drawn.
    pub fn clear(&mut self) {
        self.is_cleared = true;
    }

    pub(crate) fn emitter(&self, pose: &GlobalTransform, tip: Option<&GlobalTransform>) -> Emitter {
        let place = |own: &GlobalTransform| own.translation().to_array();
        let mut emitter = tip.map_or(Emitter::at(place(pose)), |tip| Emitter::blade(place(pose), place(tip)));
        emitter.orientation = Some(glam::Quat::from_array(pose.rotation().to_array()));
        emitter.tint = self.tint.to_srgba().to_u8_array();
        (emitter.emitting, emitter.teleported) = (self.emitting, self.has_jumped);
        (emitter.width_scale, emitter.time_scale) = (self.width_scale, self.time_scale);
        emitter
    }
}
