//! A streamed fleet's records on the GPU, and the pass that scatters a frame's writes into them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use trailbench_algorithms::{Stream, StreamStyle, StreamWrite};

use super::Gpu;
use super::pipelines::compute;
use super::uploads::bind;

const RECORD_BYTES: u64 = 24;
const WRITES_PER_WORKGROUP: usize = 64;
const MAX_WORKGROUPS_IN_A_ROW: usize = 1 << 15;

/// One frame of a stream.
#[derive(Clone, Default)]
pub(crate) struct StreamFrame {
    pub writes: Vec<StreamWrite>,
    pub style: StreamStyle,
    pub slots: usize,
    pub vertices_per_trail: usize,
    pub trails: usize,
    /// It builds on the frame whose number is one less, unless its own is 0.
    pub number: u64,
    /// The renderer sets this if it never got that frame.
    pub is_lost: Arc<AtomicBool>,
}

pub(super) struct Rings {
    gpu: Gpu,
    scatter: wgpu::ComputePipeline,
    writes: wgpu::Buffer,
    records: wgpu::Buffer,
    style: wgpu::Buffer,
    last_number: Option<u64>,
}

impl Rings {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let scatter = compute(&gpu.device, Stream::SCATTER_WGSL, None);
        let storage = || gpu.buffer(RECORD_BYTES, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
        let style = gpu.buffer(
            size_of::<StreamStyle>() as u64,
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        );
        Self { gpu: gpu.clone(), scatter, writes: storage(), records: storage(), style, last_number: None }
    }

    /// A scene holds one streamed fleet at most.
    pub(super) fn apply(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &StreamFrame) {
        let Self { gpu, scatter, writes, records, style, last_number } = self;
        let bytes: &[u8] = bytemuck::cast_slice(&frame.writes);
        for (buffer, size) in
            [(&mut *writes, bytes.len() as u64), (&mut *records, RECORD_BYTES * frame.slots as u64)]
        {
            if buffer.size() < size {
                *buffer = gpu.buffer(size, buffer.usage());
            }
        }
        gpu.queue.write_buffer(style, 0, bytemuck::bytes_of(&frame.style));
        let last = last_number.replace(frame.number);
        if frame.number > 0 && last != Some(frame.number) && last != Some(frame.number - 1) {
            frame.is_lost.store(true, Ordering::Relaxed);
        }
        let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) else { return };
        gpu.queue.write_buffer(writes, 0, bytes);
        let written = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: writes,
            offset: 0,
            size: Some(size),
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(scatter);
        pass.set_bind_group(
            0,
            &bind(gpu, &scatter.get_bind_group_layout(0), [written, records.as_entire_binding()]),
            &[],
        );
        let groups = frame.writes.len().div_ceil(WRITES_PER_WORKGROUP);
        pass.dispatch_workgroups(
            groups.min(MAX_WORKGROUPS_IN_A_ROW) as u32,
            groups.div_ceil(MAX_WORKGROUPS_IN_A_ROW) as u32,
            1,
        );
    }

    /// For a shader that has `trail_style` and `trail_records` in this layout.
    pub(super) fn bindings(&self, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
        bind(&self.gpu, layout, [self.style.as_entire_binding(), self.records.as_entire_binding()])
    }
}
