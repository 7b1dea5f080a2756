//! The trails' material, for 2D and 3D alike.

use bevy::asset::uuid_handle;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendState, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin};
use trailbench_algorithms::Stream;

const SHADER: Handle<Shader> = uuid_handle!("6f1d2c0e-5b7a-4c39-9e41-8a3d7b20c5f6");

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<TrailMaterial>::default(),
        Material2dPlugin::<TrailMaterial>::default(),
    ));
    let shader = Shader::from_wgsl([include_str!("material.wgsl"), Stream::TRAIL_WGSL].concat(), file!());
    let added = app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader);
    added.expect("a handle with a UUID is always valid");
}

#[derive(Asset, AsBindGroup, Clone, Default, PartialEq, TypePath)]
#[bind_group_data(Kind)]
pub(crate) struct TrailMaterial {
    #[texture(0, sample_type = "u_int")]
    pub texels: Handle<Image>,
    #[texture(1)]
    #[sampler(2)]
    pub texture: Option<Handle<Image>>,
    pub kind: Kind,
}

/// What a pipeline hangs on.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub is_additive: bool,
    pub is_streamed: bool,
    /// Whether the texture repeats along the trail, whatever its sampler does.
    pub repeats: bool,
}

impl From<&TrailMaterial> for Kind {
    fn from(material: &TrailMaterial) -> Self {
        material.kind
    }
}

impl Kind {
    fn specialize(
        self,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        // A shadow is cast by Bevy's own shader.
        let Some(fragment) = descriptor.fragment.as_mut().filter(|_| descriptor.vertex.shader == SHADER)
        else {
            return Ok(());
        };
        let all =
            [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_COLOR, Mesh::ATTRIBUTE_TANGENT];
        let read = all.iter().zip(0..if self.is_streamed { 1 } else { 4 });
        let read: Vec<_> = read.map(|(attribute, location)| attribute.at_shader_location(location)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&read)?];
        let smooth = descriptor.multisample.count > 1;
        let flags = [
            ("TRAILS_STREAMED", self.is_streamed),
            ("TRAILS_ADDITIVE", self.is_additive),
            ("TRAILS_SMOOTH", smooth),
            ("TRAILS_REPEAT", self.repeats),
        ];
        for defs in [&mut descriptor.vertex.shader_defs, &mut fragment.shader_defs] {
            defs.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| (*name).into()));
        }
        fragment
            .targets
            .iter_mut()
            .flatten()
            .for_each(|target| target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING));
        Ok(())
    }
}

impl Material for TrailMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.specialize(descriptor, layout)
    }
}

impl Material2d for TrailMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.specialize(descriptor, layout)
    }
}
