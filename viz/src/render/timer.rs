//! How long the GPU took over a pass, by its own clock and without waiting for it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::Gpu;

const BYTES: u64 = 2 * size_of::<u64>() as u64;

/// The GPU's time for the latest scene that it has finished. Clones read the same clock.
#[derive(Clone, Default)]
pub(crate) struct GpuClock(Arc<Mutex<Option<Duration>>>);

impl GpuClock {
    pub(crate) fn latest(&self) -> Option<Duration> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    pub clock: GpuClock,
}

impl Timer {
    /// `None` where the device has no clock to read.
    pub(super) fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer(BYTES, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC),
            clock: GpuClock::default(),
        })
    }

    pub(super) fn around_pass(&self) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    /// Asks for the time of the pass that `encoder` has just recorded.
    pub(super) fn collect(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let readable = gpu.buffer(BYTES, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &readable, 0, BYTES);
        let buffer = readable.clone();
        let GpuClock(latest) = self.clock.clone();
        let tick_ns = f64::from(gpu.queue.get_timestamp_period());
        encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |mapped| {
            if mapped.is_ok() {
                let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&buffer.get_mapped_range(..));
                *latest.lock().unwrap_or_else(PoisonError::into_inner) = time_between(start, end, tick_ns);
            }
        });
    }
}

/// A timestamp of zero was never written, as happens under Metal.
fn time_between(start: u64, end: u64, tick_ns: f64) -> Option<Duration> {
    let ticks = end.checked_sub(start).filter(|_| start > 0)?;
    Some(Duration::from_nanos((ticks as f64 * tick_ns) as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_that_are_zero_or_run_backwards_are_no_measurement() {
        assert_eq!(time_between(100, 150, 2.0), Some(Duration::from_nanos(100)));
        assert_eq!([(0, 0), (0, 150), (150, 0)].map(|(start, end)| time_between(start, end, 2.0)), [None; 3]);
    }
}
