//! Threads the line where `v` is 0.5 through triangles that come in any order.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::DVec3;

use super::face::{Face, Point};
use super::statistics::wrap;

/// A cut shorter than this has no direction.
const NO_LENGTH: f64 = 1e-9;
/// Two values of `u` this close are the same.
const SAME_U: f64 = 1e-6;
/// How many ends on one edge are tried as partners; more come only from degenerate meshes.
const MAX_CANDIDATES: usize = 8;

/// Where the centreline crosses a triangle's edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub position: DVec3,
    pub u: f64,
    /// The vertex with `v` under 0.5, then the other.
    pub edge: [u32; 2],
}

impl Crossing {
    #[inline(always)]
    fn on(edge: [u32; 2], points: &[Point]) -> Self {
        let low = &points[edge[0] as usize];
        let high = &points[edge[1] as usize];
        let below = (0.5 - low.uv.y) * low.q;
        let above = (high.uv.y - 0.5) * high.q;
        let point = low.lerp(high, below / (below + above));
        Self { position: point.position, u: point.uv.x, edge }
    }
}

/// Whether the centreline crosses this edge at a vertex of its own.
pub(super) fn is_central(points: &[Point], [_, high]: [u32; 2]) -> bool {
    points[high as usize].uv.y == 0.5
}

/// The centreline's way through one triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub face: usize,
    pub ends: [Crossing; 2],
}

impl Cut {
    pub(super) fn through(index: usize, face: &Face, points: &[Point]) -> Option<Self> {
        let is_high = |corner: u32| points[corner as usize].uv.y >= 0.5;
        let [a, b, c] = face.corners;
        let [first, second] = match [is_high(a), is_high(b), is_high(c)] {
            [false, false, false] | [true, true, true] => return None,
            [true, false, false] => [[b, a], [c, a]],
            [false, true, true] => [[a, b], [a, c]],
            [false, true, false] => [[a, b], [c, b]],
            [true, false, true] => [[b, a], [b, c]],
            [false, false, true] => [[b, c], [a, c]],
            [true, true, false] => [[c, b], [c, a]],
        };
        // A triangle that only touches the centreline at a corner, as in a fan, has none of it.
        if first[1] == second[1] && is_central(points, first) {
            return None;
        }
        Some(Self { face: index, ends: [Crossing::on(first, points), Crossing::on(second, points)] })
    }

    pub(super) fn span(&self) -> DVec3 {
        self.ends[1].position - self.ends[0].position
    }

    pub(super) fn has_length(&self) -> bool {
        self.span().length_squared() > NO_LENGTH * NO_LENGTH
    }

    pub(super) fn reversed(self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], ..self }
    }
}

/// Joins cuts end to end. An end is numbered `2 * cut + side`.
#[derive(Default)]
pub(super) struct Threader {
    partners: Vec<Option<usize>>,
    keyed_ends: Vec<(u64, usize)>,
    visited: Vec<bool>,
}

impl Threader {
    /// Fills `threaded` with the cuts in connected runs, and `runs` with those runs.
    ///
    /// With `u_repeats`, a jump in `u` by a whole number is a seam in the texture, not a break.
    pub(super) fn thread(
        &mut self,
        cuts: &[Cut],
        points: &[Point],
        u_repeats: bool,
        threaded: &mut Vec<Cut>,
        runs: &mut Vec<Range<usize>>,
    ) {
        self.partners.clear();
        self.partners.resize(2 * cuts.len(), None);
        let shared = |edge: [u32; 2]| if is_central(points, edge) { [edge[1]; 2] } else { edge };
        self.pair_ends(cuts, u_repeats, |edge| {
            let [low, high] = shared(edge).map(u64::from);
            low << 32 | high
        });
        // Meshes that repeat their vertices, at seams or everywhere, share edges only in space.
        self.pair_ends(cuts, u_repeats, |edge| {
            let hashes = shared(edge).map(|corner| {
                let bits = (points[corner as usize].position + 0.0).to_array().map(f64::to_bits);
                foldhash::quality::FixedState::default().hash_one(bits)
            });
            hashes[0].wrapping_add(hashes[1])
        });

        threaded.clear();
        runs.clear();
        self.visited.clear();
        self.visited.resize(cuts.len(), false);
        let all_ends = 0..self.partners.len();
        // Loose ends first; whatever is left is a closed loop.
        for start in all_ends.clone().filter(|end| self.partners[*end].is_none()).chain(all_ends) {
            let first = threaded.len();
            let mut next = Some(start);
            while let Some(end) = next.filter(|end| !self.visited[end / 2]) {
                self.visited[end / 2] = true;
                threaded.push(from_end(cuts, end));
                next = self.partners[end ^ 1];
            }
            if threaded.len() > first {
                runs.push(first..threaded.len());
            }
        }
    }

    fn pair_ends(&mut self, cuts: &[Cut], u_repeats: bool, key_of: impl Fn([u32; 2]) -> u64) {
        let Self { partners, keyed_ends, .. } = self;
        keyed_ends.clear();
        let loose = (0..partners.len()).filter(|end| partners[*end].is_none());
        keyed_ends.extend(loose.map(|end| (key_of(cuts[end / 2].ends[end % 2].edge), end)));
        // This leaves a plain strip in order, which the sort then only has to see.
        keyed_ends.as_chunks_mut().0.iter_mut().for_each(|[a, b]| (*a, *b) = ((*a).min(*b), (*a).max(*b)));
        keyed_ends.sort_unstable();
        for (place, &(key, end)) in keyed_ends.iter().enumerate() {
            if partners[end].is_some() {
                continue;
            }
            let same_edge =
                keyed_ends[place + 1..].iter().take(MAX_CANDIDATES).take_while(|other| other.0 == key);
            let fits = |other: &usize| {
                partners[*other].is_none()
                    && continues(&from_end(cuts, end), &from_end(cuts, *other), u_repeats)
            };
            if let Some(other) = same_edge.map(|other| other.1).find(fits) {
                partners[end] = Some(other);
                partners[other] = Some(end);
            }
        }
    }
}

/// The cut that this end belongs to, running away from that end.
fn from_end(cuts: &[Cut], end: usize) -> Cut {
    if end.is_multiple_of(2) { cuts[end / 2] } else { cuts[end / 2].reversed() }
}

/// Whether two cuts that start on the same edge are one line, and not the two faces of a
/// double-sided mesh, nor a head that happens to touch a tail.
fn continues(a: &Cut, b: &Cut, u_repeats: bool) -> bool {
    let jump = a.ends[0].u - b.ends[0].u;
    let [rise_a, rise_b] = [a, b].map(|cut| cut.ends[1].u - cut.ends[0].u);
    let rise_alike = rise_a.min(rise_b) > SAME_U || rise_a.max(rise_b) < -SAME_U;
    let back_to_back = rise_alike && a.span().dot(b.span()) >= 0.0;
    (if u_repeats { wrap(jump) } else { jump }).abs() < SAME_U && !back_to_back
}
