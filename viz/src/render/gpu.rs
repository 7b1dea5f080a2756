//! A graphics device, and the plain jobs that are asked of it.

use std::fmt::Display;

use futures_lite::future::block_on;
use trailbench_harness::internal::Failure;

#[derive(Clone)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// Who does the drawing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Driver {
    pub name: String,
    /// Whether it is the CPU that plays the GPU, so that its timings say nothing about one.
    pub is_software: bool,
}

impl Gpu {
    /// A device that needs no window.
    pub(crate) fn open() -> Result<Self, Failure> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= wgpu::Backends::PRIMARY;
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = block_on(wgpu::Instance::new(descriptor).request_adapter(&options))
            .map_err(|_| cannot_show("there is no graphics adapter with Vulkan, Metal or DirectX 12"))?;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        }))
        .map_err(|error| cannot_show(format!("the graphics adapter cannot be used: {error}")))?;
        Ok(Self { device, queue })
    }

    pub(crate) fn driver(&self) -> Driver {
        let info = self.device.adapter_info();
        Driver { name: info.name, is_software: info.device_type == wgpu::DeviceType::Cpu }
    }

    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// A texture to draw into, and then to sample or to read.
    pub(crate) fn target(&self, size: [u32; 2], format: wgpu::TextureFormat, samples: u32) -> wgpu::Texture {
        let read = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT
            | if samples == 1 { read } else { wgpu::TextureUsages::empty() };
        self.device.create_texture(&wgpu::TextureDescriptor {
            sample_count: samples,
            ..flat_texture(size, format, usage)
        })
    }

    pub(crate) fn wait(&self) -> Result<(), Failure> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(Failure::other)
    }

    /// A texture's pixels, row after row.
    pub(crate) fn read_texture(&self, texture: &wgpu::Texture) -> Result<Vec<u8>, Failure> {
        let row = texture.width() * texture.format().block_copy_size(None).unwrap_or_default();
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(padded_row) * u64::from(texture.height());
        let buffer = &self.buffer(size, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
        let (from, to) = (texture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(from, to, texture.size());
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.wait()?;
        mapped.recv().map_err(Failure::other)?.map_err(Failure::other)?;
        let bytes = buffer.get_mapped_range(..);
        Ok(bytes.chunks(padded_row as usize).flat_map(|padded| &padded[..row as usize]).copied().collect())
    }
}

pub(super) fn flat_texture(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// An attachment that starts out black.
pub(crate) fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// An attachment that keeps what it has.
pub(crate) fn kept(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { ops, ..cleared(view) }
}

pub(crate) fn pass_over<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: wgpu::RenderPassColorAttachment<'_>,
) -> wgpu::RenderPass<'a> {
    let color_attachments = &[Some(target)];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}

/// The machine lacks what the viewer needs.
pub(crate) fn cannot_show(cause: impl Display) -> Failure {
    Failure::Other(format!(
        "{cause}; `trailbench` needs no display or GPU, and writes its report to trailbench-report/index.html"
    ))
}
