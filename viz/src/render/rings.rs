//! Each streamed fleet's texture, and the pass that scatters a frame's writes into it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use trailbench_algorithms::StreamWrite;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::Gpu;
use super::gpu::{kept, pass_over};
use super::pipelines::{TEXEL_FORMAT, scatterer};
use super::uploads::bind;

/// One frame of a stream.
#[derive(Clone, Default)]
pub(crate) struct StreamFrame {
    pub writes: Vec<StreamWrite>,
    pub size: [u32; 2],
    pub quads: u32,
    pub trails: u32,
    /// It builds on the frame whose number is one less, unless its own is 0.
    pub number: u64,
    /// The renderer sets this if it never got that frame. All frames of one stream share it.
    pub is_lost: Arc<AtomicBool>,
}

struct Ring {
    stream: Weak<AtomicBool>,
    texels: wgpu::TextureView,
    last_number: Option<u64>,
}

pub(super) struct Rings {
    gpu: Gpu,
    scatter: wgpu::RenderPipeline,
    rings: Vec<Ring>,
}

impl Rings {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), scatter: scatterer(&gpu.device), rings: Vec::new() }
    }

    /// The texture of this frame's stream. It is made anew if the stream is new or has another size.
    pub(super) fn texels(&mut self, frame: &StreamFrame) -> wgpu::TextureView {
        self.ring_of(frame).texels.clone()
    }

    fn ring_of(&mut self, frame: &StreamFrame) -> &mut Ring {
        let is_own = |ring: &Ring| ring.stream.as_ptr() == Arc::as_ptr(&frame.is_lost);
        let size_of = |ring: &Ring| [ring.texels.texture().width(), ring.texels.texture().height()];
        let last_number = self.rings.iter().find(|ring| is_own(ring)).and_then(|ring| ring.last_number);
        self.rings
            .retain(|ring| ring.stream.strong_count() > 0 && (!is_own(ring) || size_of(ring) == frame.size));
        let place = self.rings.iter().position(is_own).unwrap_or(self.rings.len());
        if place == self.rings.len() {
            let texels = self.gpu.target(frame.size, TEXEL_FORMAT, 1).create_view(&Default::default());
            self.rings.push(Ring { stream: Arc::downgrade(&frame.is_lost), texels, last_number });
        }
        &mut self.rings[place]
    }

    pub(super) fn apply(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &StreamFrame) {
        let last = self.ring_of(frame).last_number.replace(frame.number);
        if frame.number > 0 && last != Some(frame.number) && last != Some(frame.number - 1) {
            frame.is_lost.store(true, Ordering::Relaxed);
        }
        if frame.writes.is_empty() {
            return;
        }
        let view = &self.texels(frame);
        let buffer = |contents: &[u8], usage: wgpu::BufferUsages| {
            self.gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let size = buffer(bytemuck::cast_slice(&[frame.size; 2]), wgpu::BufferUsages::UNIFORM);
        let writes = buffer(bytemuck::cast_slice(&frame.writes), wgpu::BufferUsages::VERTEX);
        let bindings = bind(&self.gpu, &self.scatter.get_bind_group_layout(0), [size.as_entire_binding()]);
        let mut pass = pass_over(encoder, kept(view));
        pass.set_pipeline(&self.scatter);
        pass.set_bind_group(0, &bindings, &[]);
        pass.set_vertex_buffer(0, writes.slice(..));
        pass.draw(0..frame.writes.len() as u32, 0..1);
    }
}
