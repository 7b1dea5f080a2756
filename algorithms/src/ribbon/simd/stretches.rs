//! Hands the stretch round each hard sample to the scalar code, and keeps the rest of its piece.
//!
//! A stretch ends on samples whose mitres its joins leave as they are, so the mesh is the one that
//! the scalar code makes of the whole piece. If a join reaches further, the stretch is made longer.
//! Round joins give their triangles in another order, and leave out a sliver past an end that is simply mitred.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{Vec3, Vec3A};

use super::kernels::UNJOINED;
use super::pairs::Batch;
use crate::centreline::Traced;
use crate::ribbon::joins::TooShort;
use crate::ribbon::strip::{QUAD, Strip, Texturing};
use crate::ribbon::{Beyond, Output, ScalarBuilder, Vertex, billboard};

/// In half-widths: the first guess at how far a join reaches along its legs is its mitre's length, up to this.
const MAX_REACH: f32 = 2.6;

impl Batch<'_> {
    /// `hard` are the piece's hard samples.
    #[inline(never)]
    pub(super) fn write_in_stretches<V: Vertex>(
        &self,
        trail: &Traced,
        piece: Range<usize>,
        hard: &[usize],
        scalar: &mut ScalarBuilder,
        output: &mut Output<V>,
    ) {
        let texturing =
            Texturing::new(self.ribbon, self.line.distances[trail.samples.end - 1], trail.odometer);
        let started = output.written();
        // Plain joins take a neighbour from any distance.
        if self.ribbon.has_plain_joins
            || self.try_stretches(texturing, &piece, hard, scalar, output).is_none()
        {
            output.move_to(started);
            self.lay(texturing, &piece, piece.clone(), scalar, output).ok();
        }
    }

    /// `None` if a stretch grows back into the one before.
    fn try_stretches<V: Vertex>(
        &self,
        texturing: Texturing<'_>,
        piece: &Range<usize>,
        mut hard: &[usize],
        scalar: &mut ScalarBuilder,
        output: &mut Output<V>,
    ) -> Option<()> {
        // A tail that shares its edge goes with the sample before it.
        let last_joint = piece.end - 1 - usize::from(self.builder.squared_chords[piece.end - 1] == UNJOINED);
        let mut next = piece.start;
        let mut last_pair = None;
        while let Some(&first) = hard.first() {
            let mut stretch = self.reach_of(first, piece);
            let mut growth = 1;
            loop {
                while let Some(other) = hard.first().map(|other| self.reach_of(*other, piece))
                    && other.start < stretch.end
                {
                    stretch = stretch.start.min(other.start)..stretch.end.max(other.end);
                    hard = &hard[1..];
                }
                if stretch.end > last_joint {
                    stretch.end = piece.end;
                }
                if stretch.start < next {
                    return None;
                }
                let before = output.written();
                self.write_strip(last_pair, next..stretch.start, true, output);
                match self.lay(texturing, piece, stretch.clone(), scalar, output) {
                    Ok(pair) => break last_pair = Some(pair),
                    Err(TooShort([head, tail])) => {
                        output.move_to(before);
                        stretch.start =
                            stretch.start.saturating_sub(growth * usize::from(head)).max(piece.start);
                        stretch.end += growth * usize::from(tail);
                        growth *= 2;
                    }
                }
            }
            next = stretch.end;
        }
        if next < piece.end {
            self.write_strip(last_pair, next..piece.end, false, output);
        }
        Some(())
    }

    /// The samples that a hard one's join most likely reaches, and one more at each end.
    #[inline(always)]
    fn reach_of(&self, sample: usize, piece: &Range<usize>) -> Range<usize> {
        let chords = &self.builder.squared_chords;
        let radius = 0.5 * self.builder.widths[sample] * self.ribbon.width;
        let reach = Vec3A::from_slice(&self.builder.to_edges[sample]).length().min(MAX_REACH * radius);
        let [mut start, mut end] = [sample, sample + 1];
        let [mut newer, mut older] = [0.0; 2];
        while newer <= reach && start > piece.start {
            newer += chords[start].max(0.0).sqrt();
            start -= 1;
        }
        while older <= reach && end < piece.end {
            older += chords[end].max(0.0).sqrt();
            end += 1;
        }
        start..end
    }

    /// Writes easy samples. They are joined to the `last_pair`, and if the piece `runs_on`, to the pair that comes next.
    fn write_strip<V: Vertex>(
        &self,
        last_pair: Option<u32>,
        samples: Range<usize>,
        runs_on: bool,
        output: &mut Output<V>,
    ) {
        if let Some(pair) = last_pair {
            let next = output.vertex_count as u32;
            output.push_indices(QUAD.map(|corner| [pair, pair + 1, next, next + 1][corner as usize]));
        }
        let (pairs, quads) = (samples.len(), samples.len() - usize::from(!runs_on));
        dispatch!(Level::new(), simd => {
            self.write_pairs(samples, &mut output.vertices[output.vertex_count..]);
            Self::join(simd, pairs, quads, output);
        });
    }

    fn lay<V: Vertex>(
        &self,
        texturing: Texturing<'_>,
        piece: &Range<usize>,
        stretch: Range<usize>,
        ScalarBuilder { path, joiner }: &mut ScalarBuilder,
        output: &mut Output<V>,
    ) -> Result<u32, TooShort> {
        let leg_to = |older: usize| {
            if older == piece.start || older == piece.end {
                return Vec3A::ZERO;
            }
            let [from, to] = [older - 1, older].map(|index| Vec3::from_slice(&self.line.points[index]));
            self.ribbon.offset_in_widths(from, to)
        };
        let beyond = Beyond { incoming: leg_to(stretch.start), outgoing: leg_to(stretch.end) };
        path.rungs.clear();
        path.rungs.extend(stretch.clone().map(|index| self.line.rung(index, index > stretch.start)));
        billboard::lay(&path.rungs, beyond, self.camera, joiner, &mut Strip::new(texturing, output))
    }
}
