//! Trails that stay in rings on the GPU, of which only the records that changed are uploaded.

mod style;
mod upload;

use bytemuck::{Pod, Zeroable};

use crate::centreline::Centreline;
use crate::emitter::Look;
use crate::ribbon::Ribbon;
use crate::settings::Mapping;
pub use style::StreamStyle;
pub use upload::{Changes, Upload};
use upload::{RING_START, Sent, Ticks};

/// A ring holds the samples of a full budget in so many pieces. With more, the oldest quads are left out.
const SPARE_RECORDS: usize = 8;

/// One frame's upload for trails that a vertex shader builds, filled by [`Fleet::stream`](crate::Fleet::stream).
///
/// The GPU keeps a buffer of [`slot_count`](Self::slot_count) records of 24 bytes. In each frame, upload
/// [`writes`](Self::writes) and [`style`](Self::style), run [`SCATTER_WGSL`](Self::SCATTER_WGSL), and draw
/// with [`VERTEX_WGSL`](Self::VERTEX_WGSL). A `Stream` remembers what its buffer holds, so every list of
/// writes must reach that. If one does not, call [`reset`](Self::reset).
///
/// ```
/// use trailbench_algorithms::{Emitter, History, Stream};
///
/// let mut fleet = History::builder().lifetime(2.0).fleet(1)?;
/// let mut stream = Stream::default();
/// let mut gpu = Vec::new();
/// for frame in 0..200 {
///     fleet.update(1.0 / 60.0, &[Emitter::new([frame as f32, 0.0, 0.0], [60.0, 0.0, 0.0])]);
///     fleet.stream(&mut stream)?;
///     gpu.resize(stream.slot_count(), [0; 6]);
///     stream.writes().iter().for_each(|write| gpu[write.slot as usize] = write.record);
/// }
/// // Of 121 samples, only the newest is sent, with the trail's header.
/// assert_eq!(stream.writes().len(), 2);
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stream {
    writes: Vec<StreamWrite>,
    sent: Vec<Sent>,
    /// The length in each record of each ring, where a mapping reads that.
    lengths: Vec<u32>,
    source: Source,
    ticks: Ticks,
    style: StreamStyle,
    line: Centreline,
}

/// A record and where it goes, in 28 bytes. This layout is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct StreamWrite {
    /// Its index in the GPU's buffer. No slot is written twice in one list.
    pub slot: u32,
    /// The top of [`Stream::VERTEX_WGSL`] says what its words mean.
    pub record: [u32; 6],
}

/// All that the records hang on. If any of it changes, everything is sent again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Source {
    /// No two fleets have the same, and none has 0.
    pub fleet: u32,
    pub trails: usize,
    pub max_segments: usize,
    pub lifetime: f32,
}

impl Stream {
    /// A whole compute shader that applies the writes. Its first lines give its bindings.
    pub const SCATTER_WGSL: &str = include_str!("scatter.wgsl");
    /// Functions for your vertex shader, which age, widen, join and map the records. Its first lines say how to call them.
    pub const VERTEX_WGSL: &str = include_str!("vertex.wgsl");

    /// What has changed since the last call of `stream`.
    pub fn writes(&self) -> &[StreamWrite] {
        &self.writes
    }

    /// The vertex shader's uniforms.
    pub fn style(&self) -> &StreamStyle {
        &self.style
    }

    /// How many records the GPU's buffer must hold. When this changes, the writes hold everything.
    pub fn slot_count(&self) -> usize {
        self.source.trails * (RING_START + self.ring_size())
    }

    /// How many vertices to draw for each trail, as a list of triangles with no indices.
    pub fn vertices_per_trail(&self) -> usize {
        6 * self.ring_size()
    }

    /// Makes the next writes hold everything, for a GPU that has lost its buffer.
    pub fn reset(&mut self) {
        self.source = Source::default();
    }

    fn ring_size(&self) -> usize {
        self.source.max_segments + SPARE_RECORDS
    }

    pub(crate) fn begin(&mut self, source: Source, ribbon: &Ribbon) {
        let reads = |mapping: Mapping| ribbon.mappings.contains(&mapping) || ribbon.curves_by == mapping;
        let ticks = Ticks::new(ribbon, reads(Mapping::Stretch) || reads(Mapping::Tile));
        self.writes.clear();
        if source != self.source || !self.ticks.can_stand_for(&ticks) {
            self.source = source;
            self.ticks = ticks;
            self.sent.clear();
            self.sent.resize(source.trails, Sent::default());
            self.lengths.resize(if ticks.has_lengths { source.trails * self.ring_size() } else { 0 }, 0);
            self.writes.reserve(self.slot_count());
            self.line.start_batch(source.max_segments);
        }
        self.ticks.segments = ribbon.segments;
        self.style = StreamStyle::new(ribbon, self.ring_size(), self.ticks.per_length);
    }

    /// A trail's `generation` changes whenever it is cleared or moved as a whole.
    #[inline(always)]
    pub(crate) fn upload(&mut self, trail: usize, generation: u32, look: Look) -> Upload<'_> {
        Upload::new(self, trail, generation, look)
    }
}
