//! Takes each frame's writes to the render world, and draws them into the trails' textures.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, Render, RenderApp, RenderStartup, RenderSystems};
use trailbench_algorithms::{Stream, StreamWrite};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

#[derive(Clone)]
pub(crate) struct Upload {
    pub texels: Handle<Image>,
    pub writes: Vec<StreamWrite>,
}

/// In the main world, this frame's. In the render world, those that wait for their texture.
#[derive(Default, Resource)]
pub(crate) struct Uploads(pub Vec<Upload>);

#[derive(Resource)]
struct Scatter(wgpu::RenderPipeline);

pub(crate) fn plugin(app: &mut App) {
    let extract =
        |mut waiting: ResMut<Uploads>, new: Extract<Res<Uploads>>| waiting.0.extend_from_slice(&new.0);
    if let Some(render) = app.init_resource::<Uploads>().get_sub_app_mut(RenderApp) {
        render
            .init_resource::<Uploads>()
            .add_systems(RenderStartup, compile)
            .add_systems(ExtractSchedule, extract);
        render.add_systems(Render, scatter.in_set(RenderSystems::PrepareResources));
    }
}

pub(crate) fn texels([width, height]: [u32; 2]) -> Image {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(size, wgpu::TextureDimension::D2, FORMAT, RenderAssetUsages::all());
    image.texture_descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
    image
}

fn compile(mut commands: Commands, device: Res<RenderDevice>) {
    let source = wgpu::ShaderSource::Wgsl(Stream::SCATTER_WGSL.into());
    let module =
        &device.wgpu_device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let buffers = &[wgpu::VertexBufferLayout {
        array_stride: size_of::<StreamWrite>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Uint32, 1 => Uint32x4],
    }];
    let targets = &[Some(FORMAT.into())];
    commands.insert_resource(Scatter(device.wgpu_device().create_render_pipeline(
        &wgpu::RenderPipelineDescriptor {
            label: Some("trail scatter"),
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..default() },
            depth_stencil: None,
            multisample: default(),
            multiview_mask: None,
            cache: None,
        },
    )));
}

fn scatter(
    mut waiting: ResMut<Uploads>,
    pipeline: Res<Scatter>,
    images: Res<RenderAssets<GpuImage>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let device = device.wgpu_device();
    let buffer = |contents: &[u8], usage: wgpu::BufferUsages| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let mut encoder = None;
    waiting.0.retain(|Upload { texels, writes }| {
        let Some(image) = images.get(texels).filter(|_| !writes.is_empty()) else {
            return !writes.is_empty();
        };
        let size = [image.texture.width(), image.texture.height(), 0, 0];
        let size = buffer(bytemuck::cast_slice(&size), wgpu::BufferUsages::UNIFORM);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: size.as_entire_binding() }];
        let layout = &pipeline.0.get_bind_group_layout(0);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment {
            view: &image.texture_view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let encoder = encoder.get_or_insert_with(|| device.create_command_encoder(&default()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..default()
        });
        pass.set_pipeline(&pipeline.0);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
        pass.set_vertex_buffer(0, buffer(bytemuck::cast_slice(writes), wgpu::BufferUsages::VERTEX).slice(..));
        pass.draw(0..writes.len() as u32, 0..1);
        false
    });
    encoder.into_iter().for_each(|encoder| _ = queue.submit([encoder.finish()]));
}
