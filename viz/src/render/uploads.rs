//! What goes to the GPU: each draw's buffers, and the textures.

use std::sync::{Arc, Weak};

use wgpu::util::DeviceExt;

use super::gpu::{Gpu, flat_texture};
use super::uniforms::Uniforms;
use crate::model::{Image, Texture};

/// No buffer is empty, also when there is nothing to draw.
const SMALLEST_BUFFER: u64 = 256;

/// Buffers that are kept from frame to frame, and only ever grow.
pub(super) struct Uploads {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    samplers: [wgpu::Sampler; 2],
    /// For each draw: the uniforms, and the geometry's two.
    buffers: Vec<[wgpu::Buffer; 3]>,
    draws: usize,
    textures: Vec<(Weak<Image>, wgpu::TextureView)>,
}

/// One draw's data, on the GPU.
pub(super) struct Uploaded {
    pub bindings: wgpu::BindGroup,
    pub geometry: [wgpu::Buffer; 2],
}

impl Uploads {
    pub(super) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let sampler = |address_mode_u: wgpu::AddressMode| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                // A ribbon squeezes its texture more across than along, but a CPU is slow at that.
                anisotropy_clamp: if gpu.driver().is_software { 1 } else { 16 },
                ..Default::default()
            })
        };
        let samplers = [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge].map(sampler);
        Self {
            gpu: gpu.clone(),
            layout: layout.clone(),
            samplers,
            buffers: Vec::new(),
            draws: 0,
            textures: Vec::new(),
        }
    }

    pub(super) fn start_frame(&mut self) {
        self.draws = 0;
        self.textures.retain(|(image, _)| image.strong_count() > 0);
    }

    pub(super) fn add(
        &mut self,
        uniforms: &Uniforms,
        geometry: [&[u8]; 2],
        textures: [&Texture; 2],
    ) -> Uploaded {
        let [first, second] = textures.map(|texture| self.view_of(&texture.image()));
        let Self { gpu, buffers, .. } = self;
        let either = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX;
        let usages =
            [wgpu::BufferUsages::UNIFORM, either, either].map(|usage| usage | wgpu::BufferUsages::COPY_DST);
        if buffers.len() == self.draws {
            buffers.push(usages.map(|usage| gpu.buffer(SMALLEST_BUFFER, usage)));
        }
        for (buffer, bytes) in
            buffers[self.draws].iter_mut().zip([bytemuck::bytes_of(uniforms), geometry[0], geometry[1]])
        {
            if buffer.size() < bytes.len() as u64 {
                *buffer = gpu.buffer(bytes.len().next_power_of_two() as u64, buffer.usage());
            }
            gpu.queue.write_buffer(buffer, 0, bytes);
        }
        let [uniforms, geometry @ ..] = buffers[self.draws].clone();
        self.draws += 1;

        let resources = [
            uniforms.as_entire_binding(),
            wgpu::BindingResource::TextureView(&first),
            wgpu::BindingResource::TextureView(&second),
            wgpu::BindingResource::Sampler(&self.samplers[0]),
            wgpu::BindingResource::Sampler(&self.samplers[1]),
        ];
        Uploaded { bindings: bind(&self.gpu, &self.layout, resources), geometry }
    }

    fn view_of(&mut self, image: &Arc<Image>) -> wgpu::TextureView {
        if let Some((_, view)) = self.textures.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(image))
        {
            return view.clone();
        }
        let (format, usage) = (wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING);
        let mut descriptor = flat_texture(image.size, format, usage);
        descriptor.mip_level_count = image.levels;
        let Gpu { device, queue } = &self.gpu;
        let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &image.texels);
        let view = texture.create_view(&Default::default());
        self.textures.push((Arc::downgrade(image), view.clone()));
        view
    }
}

/// Binds the resources in order, from binding 0.
pub(super) fn bind<const N: usize>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
