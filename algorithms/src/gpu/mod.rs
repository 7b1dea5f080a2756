//! Trails that stay in a texture on the GPU, of which only what has changed is uploaded.

mod bounds;
mod ring;
mod style;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::centreline::Inbox;
use crate::ribbon::Ribbon;
use bounds::Extent;
use ring::{Kept, Sent};
use style::{Layout, STYLE_TEXELS};

type Texel = [u32; 4];

/// One frame's upload for trails that shaders build, filled by [`Fleet::stream`](crate::Fleet::stream).
///
/// The GPU keeps an `rgba32uint` texture of [`texture_size`](Self::texture_size). In each frame, draw the
/// [`writes`](Self::writes) into that with [`SCATTER_WGSL`](Self::SCATTER_WGSL), and then draw the trails with
/// [`TRAIL_WGSL`](Self::TRAIL_WGSL). A `Stream` remembers what its texture holds, so every list of writes must reach
/// that. If one does not, call [`reset`](Self::reset).
///
/// ```
/// use trailbench_algorithms::{Emitter, History, Stream};
///
/// let mut fleet = History::builder().lifetime(2.0).fleet(1)?;
/// let mut stream = Stream::default();
/// let mut gpu = Vec::new();
/// for frame in 0..200 {
///     fleet.update(1.0 / 60.0, &[Emitter::at([frame as f32, 0.0, 0.0])]);
///     fleet.stream(&mut stream)?;
///     gpu.resize(stream.texture_size().iter().product::<u32>() as usize, [0; 4]);
///     stream.writes().iter().for_each(|write| gpu[write.slot as usize] = write.texel);
/// }
/// // Of 121 samples, only the newest is sent, with the trail's header and the fleet's clock.
/// assert_eq!(stream.writes().len(), 3);
/// # Ok::<(), trailbench_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stream {
    writes: Vec<StreamWrite>,
    source: Source,
    layout: Layout,
    /// As the texture has it.
    style: Option<[Texel; STYLE_TEXELS]>,
    sent: Vec<Sent>,
    /// For each place of each trail's ring.
    kept: Vec<Kept>,
    /// The fleet's clock, and how many frames it has been streamed in.
    clock: u32,
    frame: u32,
    /// Of the trail that has most.
    quads: u32,
    extent: Extent,
    /// The width, and the highest key of its curve.
    widths: (f32, f32),
    inbox: Inbox,
}

/// A texel and where it goes, in 20 bytes. This layout is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct StreamWrite {
    /// Its index in the texture, row after row. No slot is written twice in one list.
    pub slot: u32,
    /// The top of [`Stream::TRAIL_WGSL`] says what its words mean.
    pub texel: [u32; 4],
}

/// All that the texels hang on besides their layout. If any of it changes, everything is sent again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Source {
    /// No two fleets have the same, and none has 0.
    pub fleet: u32,
    pub trails: usize,
    pub max_segments: usize,
    /// How many points a trail stores.
    pub points: usize,
    pub lifetime: f32,
    pub has_curves: bool,
}

impl Stream {
    /// A whole shader that applies the writes, by drawing them as points. Its first lines say how.
    pub const SCATTER_WGSL: &str = include_str!("scatter.wgsl");
    /// Functions for your own vertex and fragment shaders. Its first lines say how to call them.
    pub const TRAIL_WGSL: &str = include_str!("trail.wgsl");
    /// Put after [`TRAIL_WGSL`](Self::TRAIL_WGSL), it makes a whole shader that draws the trails with one texture.
    pub const DRAW_WGSL: &str = include_str!("draw.wgsl");

    /// What has changed since the last call of `stream`. It may be nothing.
    pub fn writes(&self) -> &[StreamWrite] {
        &self.writes
    }

    /// The size of the writes that are the trails' own, without the fleet's clock and style.
    pub fn trail_bytes(&self) -> usize {
        self.writes.iter().filter(|write| write.slot as usize > STYLE_TEXELS).count()
            * size_of::<StreamWrite>()
    }

    /// The texture's width and height. When this changes, the writes hold everything.
    pub fn texture_size(&self) -> [u32; 2] {
        let texels = (STYLE_TEXELS + 1 + self.source.trails * self.layout.stride()) as u32;
        let width = texels.isqrt().next_power_of_two();
        [width, texels.div_ceil(width)]
    }

    /// How many vertices to draw for each trail in this frame, as a list of triangles with no indices.
    pub fn vertices_per_trail(&self) -> usize {
        6 * self.quads as usize
    }

    /// The lowest and the highest corner of a box round all trails, to cull and sort them; `None` if nothing is drawn.
    ///
    /// It may still hold where they were a lifetime ago.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        (self.quads > 0).then(|| self.extent.drawn(&self.layout, self.widths.0, self.widths.1))
    }

    /// Makes the next writes hold everything, for a GPU that has lost its texture.
    pub fn reset(&mut self) {
        self.source = Source::default();
    }

    /// Starts a frame at this `time` of the fleet. A style that is not `drawn` gets no triangles.
    pub(crate) fn begin(&mut self, source: Source, ribbon: &Ribbon, time: f64, is_drawn: bool) {
        let layout = Layout::new(ribbon, &source);
        self.writes.clear();
        if source != self.source || !self.layout.can_stand_for(&layout) {
            (self.source, self.layout, self.style) = (source, layout, None);
            self.sent.clear();
            self.sent.resize(source.trails, Sent::default());
            self.kept.resize(source.trails * layout.ring, Kept::default());
            self.writes.reserve(STYLE_TEXELS + 1 + source.trails * layout.stride());
            self.inbox.reserve(source.max_segments, source.points);
        }
        (self.inbox.segments, self.inbox.needs_distances) = (ribbon.segments, layout.has_distances);
        (self.clock, self.frame) =
            (ring::ticks(time / f64::from(source.lifetime)), self.frame.wrapping_add(1));
        (self.quads, self.extent) = (0, Extent::default());
        self.widths = (ribbon.width, style::widest(ribbon));
        let style = self.layout.style(ribbon, is_drawn);
        let last = self.style.replace(style);
        let changed =
            (0..).zip(style).filter(|(slot, texel)| last.is_none_or(|last| last[*slot as usize] != *texel));
        self.writes.extend(changed.map(|(slot, texel)| StreamWrite { slot, texel }));
    }

    pub(crate) fn end(&mut self) {
        if self.quads > 0 {
            self.writes
                .push(StreamWrite { slot: STYLE_TEXELS as u32, texel: [self.clock, self.frame, 0, 0] });
        }
    }
}
