//! Trails for Bevy, in 2D and 3D. Add [`TrailPlugin`], and put a [`Trail`] on an entity.
//!
//! All trails of one [`TrailStyle`] are drawn in one call. Shaders build them, unless the style needs a mesh.

#![cfg(feature = "plugin")]

mod batch;
mod material;
mod scatter;
mod trail;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

pub use trail::{Trail, TrailStyle};

/// Moves every [`Trail`] after animation, and draws it. Add it after `DefaultPlugins`.
pub struct TrailPlugin;

impl Plugin for TrailPlugin {
    fn build(&self, app: &mut App) {
        let systems = (batch::advance, batch::draw).chain().after(TransformSystems::Propagate);
        app.init_asset::<TrailStyle>()
            .init_resource::<batch::Batches>()
            .add_plugins((material::plugin, scatter::plugin))
            .add_systems(
                PostUpdate,
                systems.before(VisibilitySystems::VisibilityPropagate).before(AssetEventSystems),
            );
    }
}
