//! Strokes one trail: runs of mitred pairs, and between them the stretch round each tight turn.
//!
//! A stretch ends on samples whose mitres its joins leave as they are, so the mesh is the one that the joins would make
//! of the whole piece. If a join reaches further, the stretch is made longer.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::joins::{Joiner, REACH, TooShort};
use super::mitres::Mitres;
use super::strip::Frame;
use super::{Beyond, Output, Ribbon, Strip, Texturing, Vertex, between, oriented, star};
use crate::centreline::{Centreline, Rung};
use crate::settings::Facing;

/// What one thread builds with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stroker {
    mitres: Mitres,
    joiner: Joiner,
}

impl Stroker {
    /// Makes sure of the memory for trails of so many segments.
    pub(crate) fn reserve(&mut self, ribbon: &Ribbon, segments: usize) {
        let samples = segments + 1 + ribbon.keys.count();
        self.mitres.reserve(samples);
        self.joiner.reserve(samples, ribbon.has_round_joins);
    }

    /// No rung of `line` has a greater `width_scale`.
    #[inline(always)]
    pub(crate) fn stroke<V: Vertex>(
        &mut self,
        ribbon: &Ribbon,
        line: &mut Centreline,
        width_scale: f32,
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
        if ribbon.facing == Facing::Blade {
            return oriented::lay_blades(ribbon, line, output);
        }
        let mut strip = Strip::new(Texturing::new(ribbon, 0.0..line.length(), line.odometer), output);
        for piece in line.pieces.iter().map(|piece| &line.rungs()[piece.clone()]) {
            match ribbon.facing {
                Facing::Star => star::lay(piece, &mut strip),
                Facing::Emitter | Facing::Heading => oriented::lay(piece, &mut strip),
                _ => {
                    self.mitres.find(ribbon, piece, camera.into(), ribbon.widest * width_scale);
                    if self.mitres.tight.is_empty() {
                        self.lay_run(piece, 0..piece.len(), None, &mut strip);
                    } else {
                        self.lay_with_joins(piece, camera, &mut strip);
                    }
                }
            }
        }
    }

    /// Lays mitred pairs, which go on from the `last_pair`.
    #[inline(always)]
    fn lay_run<V: Vertex>(&self, piece: &[Rung], run: Range<usize>, last_pair: Option<u32>, strip: &mut Strip<'_, '_, V>) {
        let (ribbon, across) = (strip.ribbon(), &self.mitres.across()[..piece.len()]);
        strip.lay_run(piece, run.clone(), last_pair, |index| (across[index], ribbon.along(piece, index)));
        let ends = [(0, -1.0, run.start == 0), (piece.len() - 1, 1.0, run.end == piece.len())];
        for (end, outward, _) in ends.into_iter().filter(|(.., is_laid)| ribbon.has_round_caps && *is_laid) {
            strip.cap_end(&piece[end], Frame::square_to(across[end], ribbon.along(piece, end)), outward);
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
    fn try_stretches<V: Vertex>(&mut self, piece: &[Rung], camera: Vec3, strip: &mut Strip<'_, '_, V>) -> Option<()> {
        let ribbon = strip.ribbon();
        let leg_to = |older: usize| match piece.get(older.wrapping_sub(1)..=older) {
            Some([from, to]) => ribbon.offset_in_widths(from.sample.position, to.sample.position),
            _ => Vec3A::ZERO,
        };
        let (mut taken, mut next, mut last_pair) = (0, 0, None);
        while let Some(&first) = self.mitres.tight.get(taken) {
            let mut stretch = self.reach_of(piece, first, strip);
            taken += 1;
            for growth in (0..).map(|doublings| 1 << doublings) {
                while let Some(other) = self.mitres.tight.get(taken).map(|other| self.reach_of(piece, *other, strip))
                    && other.start < stretch.end
                {
                    stretch = stretch.start.min(other.start)..stretch.end.max(other.end);
                    taken += 1;
                }
                // A run has its caps after its pairs, and the tail may have no leg of its own.
                let start = if stretch.start <= 1 || ribbon.has_round_caps && next == 0 { 0 } else { stretch.start };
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
        let reach = radius * self.mitres.across()[sample].length().min(REACH);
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
    /// The direction towards the tail at a sample. Nothing here can panic, so it is compiled away where it is not read.
    #[inline(always)]
    pub(super) fn along(&self, piece: &[Rung], index: usize) -> Vec3A {
        let leg = |older: usize| match (piece.get(older.wrapping_sub(1)), piece.get(older)) {
            (Some(from), Some(to)) if !self.are_in_one_place(from.sample.position, to.sample.position) => {
                self.offset_in_widths(from.sample.position, to.sample.position)
            }
            _ => Vec3A::ZERO,
        };
        between([leg(index), leg(index.wrapping_add(1))]).normalize_or(leg(index.wrapping_sub(1)).normalize_or_zero())
    }
}
