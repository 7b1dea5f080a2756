//! The usual ribbon in vector code, across a whole batch of trails.
//!
//! It gives what [`billboard`](super::billboard) gives, to rounding. A sample is hard if it is
//! repeated, has a segment that points at the camera, or has a joint that is round, creased or may fold.
//! The stretch round such a sample is handed to the scalar code, in [`stretches`]. No multiply and
//! add are fused, so every CPU gives the same bits.

mod kernels;
mod mitres;
mod paint;
mod pairs;
mod prefetch;
mod stretches;
#[cfg(test)]
mod tests;
mod wide;

use fearless_simd::{Level, Simd, dispatch};
use glam::{Vec3, Vec3A};

use super::strip::Texturing;
use super::{Output, Ribbon, ScalarBuilder, Vertex};
use crate::centreline::{Aligned, Centreline, MAX_LANES};
use crate::emitter::Look;
use crate::settings::Mapping;
pub(crate) use kernels::SPARE_INDICES;
use kernels::UNJOINED;
use mitres::{Samples, Tile};
use pairs::Batch;
pub(crate) use prefetch::{Upcoming, prefetch};

/// The buffers of the vector code, with an entry for each sample of the batch.
#[derive(Clone, Debug, Default)]
pub(super) struct SimdBuilder {
    axes: kernels::Axes,
    squared_chords: Aligned<f32>,
    /// In the order of `Mapping::ALL`. Only those that are read are worked out.
    us: [Aligned<f32>; 4],
    widths: Aligned<f32>,
    tile: Box<Tile>,
    to_edges: Aligned<[f32; 4]>,
    colours: Aligned<u32>,
    hard: Vec<usize>,
}

impl SimdBuilder {
    /// Makes sure of the memory for batches of so many samples.
    pub(super) fn reserve(&mut self, capacity: usize) {
        if self.to_edges.len() < capacity {
            *self = Self {
                axes: [(); _].map(|()| Aligned::zeroed(capacity + MAX_LANES)),
                squared_chords: Aligned::zeroed(capacity),
                us: [(); _].map(|()| Aligned::zeroed(capacity)),
                widths: Aligned::zeroed(capacity),
                tile: Box::default(),
                to_edges: Aligned::zeroed(capacity),
                colours: Aligned::zeroed(capacity),
                hard: Vec::with_capacity(capacity),
            };
        }
    }

    pub(super) fn build<V: Vertex>(
        &mut self,
        level: Level,
        ribbon: &Ribbon,
        line: &mut Centreline,
        scalar: &mut ScalarBuilder,
        camera: Vec3,
        output: &mut Output<V>,
    ) {
        let upcoming = [Upcoming::new(&output.vertices[output.vertex_count..], 2.0), output.next_states];
        self.shape(level, ribbon, V::READS_EXTRAS, line, camera, upcoming);
        let batch = Batch { builder: self, ribbon, line, camera };
        dispatch!(level, simd => batch.write(simd, scalar, output));
    }

    /// All that does not hang on the vertex format, so that it is compiled once.
    #[inline(never)]
    fn shape(
        &mut self,
        level: Level,
        ribbon: &Ribbon,
        needs_every_u: bool,
        line: &mut Centreline,
        camera: Vec3,
        upcoming: [Upcoming; 2],
    ) {
        let count = line.len.next_multiple_of(MAX_LANES);
        if !line.looks.is_empty() {
            line.looks.resize(count, Look::PLAIN);
        }
        dispatch!(level, simd => {
            kernels::transpose(simd, &line.points[..count], &mut self.axes, &mut self.us[Mapping::Age as usize]);
            kernels::squared_chords(simd, &self.axes, &mut self.squared_chords[..count]);
            self.squared_chords[line.len..][..=MAX_LANES].fill(UNJOINED);
            line.pieces.iter().for_each(|piece| self.squared_chords[piece.start] = UNJOINED);
            self.map(simd, ribbon, needs_every_u, line);
            let on_curves = &self.us[ribbon.curves_by as usize];
            paint::widths(simd, ribbon, on_curves, &line.looks, &mut self.widths[..count]);
            paint::colours(simd, ribbon, on_curves, &line.looks, &mut self.colours[..count]);
        });
        // A sliding tail often lies right on the sample before it, and then shares its edge.
        let coincident = (ribbon.coincident * ribbon.width).powi(2);
        for piece in line.pieces.iter().filter(|piece| piece.len() > 2) {
            if self.squared_chords[piece.end - 1] <= coincident {
                self.squared_chords[piece.end - 1] = UNJOINED;
            }
        }
        self.hard.clear();
        let samples =
            Samples { axes: &self.axes, squared_chords: &self.squared_chords, widths: &self.widths };
        let written = (&mut *self.tile, &mut self.to_edges[..count], &mut self.hard);
        dispatch!(level, simd => mitres::mitres(simd, ribbon, camera, samples, written, upcoming));
        for last in line.pieces.iter().map(|piece| piece.end - 1) {
            if self.squared_chords[last] == UNJOINED {
                self.share_edge(last);
            }
        }
    }

    /// Works out `u` under each mapping that is read.
    #[inline(always)]
    fn map<S: Simd>(&mut self, simd: S, ribbon: &Ribbon, needs_every_u: bool, line: &mut Centreline) {
        let [stretches, tiles, is_fixed] = [Mapping::Stretch, Mapping::Tile, Mapping::World]
            .map(|mapping| needs_every_u || ribbon.mappings[0] == mapping || ribbon.curves_by == mapping);
        if !(stretches || tiles || is_fixed) {
            return;
        }
        let [stretched, _, tiled, fixed] = &mut self.us;
        for trail in &line.trails {
            let samples = trail.samples.clone();
            if (stretches || tiles) && !trail.has_distances {
                kernels::running_sum(
                    simd,
                    &self.squared_chords[samples.clone()],
                    &mut line.distances[samples],
                );
            }
        }
        for trail in &line.trails {
            let (start, count) = (trail.samples.start, trail.samples.len());
            let texturing = Texturing::new(ribbon, line.distances[trail.samples.end - 1], trail.odometer);
            if stretches {
                let factors = [texturing.inv_length, 0.0];
                kernels::scale(simd, &line.distances[start..], factors, count, &mut stretched[start..]);
            }
            if is_fixed {
                let factors = [ribbon.inv_tile_length, texturing.world_phase];
                kernels::scale(simd, &line.distances_behind[start..], factors, count, &mut fixed[start..]);
            }
        }
        if tiles {
            kernels::scale(simd, &line.distances, [ribbon.inv_tile_length, 0.0], line.len, tiled);
        }
    }

    /// Gives a sample the mitre of the one before it, at its own width.
    #[inline(always)]
    fn share_edge(&mut self, sample: usize) {
        let to_edge =
            Vec3A::from_slice(&self.to_edges[sample - 1]) * (self.widths[sample] / self.widths[sample - 1]);
        self.to_edges[sample] = to_edge.extend(0.0).into();
    }
}
