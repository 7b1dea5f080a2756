//! Strokes one trail: runs of mitred pairs, and between them the stretch round each tight turn.
//!
//! A stretch ends on samples whose mitres its joins leave as they are, so the mesh is the one that the joins would make
//! of the whole piece. If a join reaches further, the stretch is made longer.

use std::ops::Range;

use fearless_simd::dispatch;
use glam::{Vec3, Vec3A};

use super::edges::Edges;
use super::joins::{Joiner, REACH, TooShort};
use super::strip::Frame;
use super::{Beyond, Output, Ribbon, Strip, Texturing, Vertex, between, blade, star};
use crate::centreline::{Centreline, Rung};
use crate::settings::Facing;

/// What one thread builds with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stroker {
    edges: Edges,
    joiner: Joiner,
}

impl Stroker {
    /// Makes sure of the memory for trails of so many segments.
    pub(crate) fn reserve(&mut self, ribbon: &Ribbon, segments: usize) {
        let samples = segments + 1 + ribbon.keys.count();
        self.edges.reserve(samples);
        self.joiner.reserve(samples, ribbon.has_round_joins);
    }

    #[inline(always)]
    pub(crate) fn stroke<V: Vertex>(
        &mut self,
        ribbon: &Ribbon,
        line: &mut Centreline,
        camera: Vec3,
        output: &mut Output<V>,
    ) {
        if V::READS_EXTRAS || ribbon.reads_distances() {
            line.measure();
        }
        // Plain joins have one pair for each sample, and no other.
        if ribbon.keys.count() > 0 && !ribbon.has_plain_joins {
            ribbon.keys.pin(line, ribbon.segments);
        }
        for number in 0..line.pieces.len() {
            let range = line.pieces[number].clone();
            // Each piece of a blade is a stroke of its own, with the whole of a texture or a curve that is stretched.
            let stretched =
                if ribbon.facing == Facing::Blade { range.clone() } else { 0..line.rungs().len() };
            let distances = line.rungs()[stretched.start].distance..line.rungs()[stretched.end - 1].distance;
            let (texturing, level) = (Texturing::new(ribbon, distances, line.odometer), output.level);
            let strip = &mut Strip::new(texturing, output);
            if ribbon.facing == Facing::Star {
                star::lay(&line.rungs()[range], strip);
                continue;
            }
            if ribbon.facing == Facing::Blade {
                blade::taper(&mut line.rungs_mut()[range.clone()], strip);
            }
            let (piece, padded) = (&line.rungs()[range.clone()], line.padded_from(range.start));
            dispatch!(level, simd => self.edges.find(simd, &texturing, padded, piece.len(), line.has_looks, camera));
            match ribbon.facing {
                Facing::Blade => blade::lay_blade(piece, &self.edges, strip),
                Facing::Emitter | Facing::Heading if ribbon.joints(piece).next().is_none() => {}
                _ if self.edges.tight.is_empty() => self.lay_run(piece, 0..piece.len(), None, strip),
                _ => self.lay_with_joins(piece, camera, strip),
            }
        }
    }

    /// Lays pairs, which go on from the `last_pair`, and caps the ends that are among them.
    #[inline(always)]
    fn lay_run<V: Vertex>(
        &self,
        piece: &[Rung],
        run: Range<usize>,
        last_pair: Option<u32>,
        strip: &mut Strip<'_, '_, V>,
    ) {
        let ribbon = strip.ribbon();
        strip.lay_run(piece, &self.edges, run.clone(), last_pair, |index| ribbon.along(piece, index));
        let ends = [(0, -1.0, run.start == 0), (piece.len() - 1, 1.0, run.end == piece.len())];
        for (end, outward, _) in ends.into_iter().filter(|(.., is_laid)| ribbon.has_round_caps && *is_laid) {
            let side = self.edges.to_edge(end).normalize_or_zero();
            strip.cap_end(&piece[end], Frame::square_to(side, ribbon.along(piece, end)), outward);
        }
    }

    #[inline(never)]
    fn lay_with_joins<V: Vertex>(&mut self, piece: &[Rung], camera: Vec3, strip: &mut Strip<'_, '_, V>) {
        let started = strip.output.written();
        // A projective quad shares no pair with a stretch.
        if strip.ribbon().is_projective || self.try_stretches(piece, camera, strip).is_none() {
            strip.output.move_to(started);
            self.joiner.lay(piece, Beyond::NOTHING, camera, strip).ok();
        }
    }

    /// `None` if a stretch grows back into the one before.
    fn try_stretches<V: Vertex>(
        &mut self,
        piece: &[Rung],
        camera: Vec3,
        strip: &mut Strip<'_, '_, V>,
    ) -> Option<()> {
        let ribbon = strip.ribbon();
        let leg_to = |older: usize| match piece.get(older.wrapping_sub(1)..=older) {
            Some([from, to]) => ribbon.offset_in_widths(from.sample.position, to.sample.position),
            _ => Vec3A::ZERO,
        };
        let (mut taken, mut next, mut last_pair) = (0, 0, None);
        while let Some(&first) = self.edges.tight.get(taken) {
            let mut stretch = self.reach_of(piece, first, strip);
            taken += 1;
            for growth in (0..).map(|doublings| 1 << doublings) {
                while let Some(other) =
                    self.edges.tight.get(taken).map(|other| self.reach_of(piece, *other, strip))
                    && other.start < stretch.end
                {
                    stretch = stretch.start.min(other.start)..stretch.end.max(other.end);
                    taken += 1;
                }
                // A run has its caps after its pairs, and the tail may have no leg of its own.
                let start =
                    if stretch.start <= 1 || ribbon.has_round_caps && next == 0 { 0 } else { stretch.start };
                stretch = start..if stretch.end + 1 >= piece.len() { piece.len() } else { stretch.end };
                if stretch.start < next {
                    return None;
                }
                let before = strip.output.written();
                let mut pair_before = last_pair;
                if next < stretch.start {
                    self.lay_run(piece, next..stretch.start, last_pair, strip);
                    pair_before = Some(strip.output.vertex_count as u32 - 2);
                }
                pair_before.into_iter().for_each(|pair| strip.quad(pair, strip.output.vertex_count as u32));
                let beyond = Beyond { incoming: leg_to(stretch.start), outgoing: leg_to(stretch.end) };
                match self.joiner.lay(&piece[stretch.clone()], beyond, camera, strip) {
                    Ok(pair) => {
                        last_pair = Some(pair);
                        break;
                    }
                    Err(TooShort([head, tail])) => {
                        strip.output.move_to(before);
                        stretch.start = stretch.start.saturating_sub(growth * usize::from(head));
                        stretch.end += growth * usize::from(tail);
                    }
                }
            }
            next = stretch.end;
        }
        if next < piece.len() {
            self.lay_run(piece, next..piece.len(), last_pair, strip);
        }
        Some(())
    }

    /// The samples that a tight one's join most likely reaches, and one more at each end. That is as far as its mitre.
    #[inline(always)]
    fn reach_of<V: Vertex>(&self, piece: &[Rung], sample: usize, strip: &Strip<'_, '_, V>) -> Range<usize> {
        let radius = strip.radius_at(&piece[sample]) * strip.ribbon().width;
        let reach = self.edges.to_edge(sample).length().min(REACH * radius);
        let [mut start, mut end] = [sample, sample + 1];
        let [mut newer, mut older] = [0.0; 2];
        while newer <= reach && start > 0 {
            newer += piece[start].place().distance(piece[start - 1].place());
            start -= 1;
        }
        while older <= reach && end < piece.len() {
            older += piece[end].place().distance(piece[end - 1].place());
            end += 1;
        }
        start..end
    }
}

impl Ribbon {
    /// The direction towards the tail at a sample.
    pub(super) fn along(&self, piece: &[Rung], index: usize) -> Vec3A {
        let offset_to =
            |other: &Rung| self.offset_in_widths(piece[index].sample.position, other.sample.position);
        let is_apart = |leg: &Vec3A| leg.length_squared() > self.coincident * self.coincident;
        let newer = piece[..index].iter().rev().map(offset_to).find(is_apart);
        let older = piece[index..].iter().map(offset_to).find(is_apart);
        between([-newer.unwrap_or_default(), older.unwrap_or_default()])
    }
}
