//! Writes a batch whose edges are known: a pair of vertices for each sample, and the quads between them.

use std::ops::Range;

use fearless_simd::Simd;
use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::SimdBuilder;
use super::kernels::{self, UNJOINED};
use crate::centreline::Centreline;
use crate::ribbon::{Corner, Output, Ribbon, ScalarBuilder, Vertex};

pub(super) struct Batch<'a> {
    pub builder: &'a SimdBuilder,
    pub ribbon: &'a Ribbon,
    pub line: &'a Centreline,
    pub camera: Vec3,
}

/// The samples from this one on have their places in the mesh, from this vertex on, but are not written yet.
/// A run goes on across trails, so that its loop seldom ends.
#[derive(Clone, Copy)]
struct Run {
    sample: usize,
    vertex: usize,
}

impl Batch<'_> {
    #[inline(always)]
    pub(super) fn write<S: Simd, V: Vertex>(
        &self,
        simd: S,
        scalar: &mut ScalarBuilder,
        output: &mut Output<V>,
    ) {
        let mut hard = &self.builder.hard[..];
        let mut run = Run { sample: 0, vertex: output.vertex_count };
        for trail in &self.line.trails {
            for piece in &self.line.pieces[trail.pieces.clone()] {
                let own = hard.iter().take_while(|sample| **sample < piece.end).count();
                if own == 0 {
                    if !output.keeps_strip(piece.len()) {
                        Self::join(simd, piece.len(), piece.len() - 1, output);
                    }
                    continue;
                }
                self.write_pairs(run.sample..piece.start, &mut output.vertices[run.vertex..]);
                output.strips.forget_the_rest();
                self.write_in_stretches(trail, piece.clone(), &hard[..own], scalar, output);
                hard = &hard[own..];
                run = Run { sample: piece.end, vertex: output.vertex_count };
            }
            output.end_trail(trail.number);
        }
        self.write_pairs(run.sample..self.line.len, &mut output.vertices[run.vertex..]);
    }

    /// Takes the places of so many pairs, and writes so many quads from the first on.
    #[inline(always)]
    pub(super) fn join<S: Simd, V>(simd: S, pairs: usize, quads: usize, output: &mut Output<V>) {
        kernels::quads(simd, output.vertex_count as u32, quads, &mut output.indices[output.index_count..]);
        output.vertex_count += 2 * pairs;
        output.index_count += 6 * quads;
    }

    /// Nothing in the loop can panic, so whatever the vertex format does not read is compiled away.
    #[inline(always)]
    pub(super) fn write_pairs<V: Vertex>(&self, samples: Range<usize>, vertices: &mut [V]) {
        let Self { builder, ribbon, line, .. } = *self;
        let (start, count) = (samples.start, samples.len());
        let pairs = &mut vertices.as_chunks_mut::<2>().0[..count];
        let points = &line.points[start..][..count];
        let to_edges = &builder.to_edges[start..][..count];
        let colours = &builder.colours[start..][..count];
        let own_us = &builder.us[ribbon.mappings[0] as usize][start..][..count];
        for index in 0..count {
            let point = Vec4::from(points[index]);
            let to_edge = Vec4::from(to_edges[index]);
            let sample = start + index;
            let us = builder.us.each_ref().map(|us| us.get(sample).copied().unwrap_or_default());
            let look = line.looks.get(sample).copied().unwrap_or_default();
            let normal = self.along(sample).cross(Vec3A::from_vec4(to_edge) * ribbon.inv_width);
            let corner = ribbon.centre(point.truncate(), us, look, normal);

            // With `u` beside the position, each edge is one sum and one store.
            let centre = point.with_w(own_us[index] - ribbon.scrolled[0]);
            let vertex = |edge: Vec4, v: f32| {
                let uv = Vec2::new(edge.w, v);
                let second_uv = corner.second_uv.with_y(v);
                let rgba8 = colours[index].to_le_bytes();
                V::from_corner(&Corner { position: edge.truncate(), uv, second_uv, rgba8, ..corner })
            };
            pairs[index] = [vertex(centre - to_edge, 0.0), vertex(centre + to_edge, 1.0)];
        }
    }

    /// The direction towards the tail at a sample.
    #[inline(always)]
    fn along(&self, sample: usize) -> Vec3A {
        let is_joined =
            |older: usize| self.builder.squared_chords.get(older).is_some_and(|chord| *chord != UNJOINED);
        let place =
            |index: usize| self.line.points.get(index).map_or(Vec3::ZERO, |point| Vec3::from_slice(point));
        let leg = |older: usize| {
            let leg = self.ribbon.offset_in_widths(place(older.wrapping_sub(1)), place(older));
            if is_joined(older) { leg.normalize_or_zero() } else { Vec3A::ZERO }
        };
        // A tail that shares its edge has no leg of its own.
        let joint = sample.wrapping_sub(usize::from(!is_joined(sample) && !is_joined(sample + 1)));
        (leg(joint) + leg(joint.wrapping_add(1))).normalize_or_zero()
    }
}
