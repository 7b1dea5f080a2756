//! The quads that a trail draws in one frame, and plain measures of them.

use glam::DVec3;

use crate::mesh::sum_of_chords;

/// Places this many widths apart are the same.
pub(super) const SAME_PLACE: f64 = 0.01;

/// One frame. Lengths are in widths, and places are in the tape's own coordinates.
#[derive(Clone, PartialEq)]
pub(super) struct Shot {
    pub time: f64,
    pub emitter: DVec3,
    /// From head to tail. Each has its newer edge first, and each edge the end where `v` is 0.
    pub quads: Vec<[Edge; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edge(pub [DVec3; 2]);

impl Edge {
    pub(super) fn centre(&self) -> DVec3 {
        self.0[0].midpoint(self.0[1])
    }

    pub(super) fn across(&self) -> DVec3 {
        self.0[1] - self.0[0]
    }

    /// How far apart their ends are, whichever way round they lie.
    fn gap_to(&self, Self([c, d]): &Self) -> f64 {
        let [a, b] = self.0;
        a.distance(*c).max(b.distance(*d)).min(a.distance(*d).max(b.distance(*c)))
    }
}

impl Shot {
    /// `indices` are the ribbon builder's, and `corner` gives the vertex of one.
    pub(super) fn new(time: f64, emitter: DVec3, indices: &[u32], corner: impl Fn(u32) -> DVec3) -> Self {
        let quad = |&[a, c, b, _, _, d]: &[u32; 6]| [Edge([a, b].map(&corner)), Edge([c, d].map(&corner))];
        Self { time, emitter, quads: indices.as_chunks().0.iter().map(quad).collect() }
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = &Edge> + Clone {
        self.quads.iter().flatten()
    }

    pub(super) fn centres(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.edges().map(Edge::centre)
    }

    pub(super) fn length(&self) -> f64 {
        sum_of_chords(self.quads.iter().map(|quad| quad.map(|edge| edge.centre())))
    }

    pub(super) fn pieces(&self) -> usize {
        self.quads.chunk_by(|[_, end], [start, _]| end.gap_to(start) < SAME_PLACE).count()
    }

    /// With no trail, it is infinite.
    pub(super) fn head_gap(&self) -> f64 {
        self.centres().next().map_or(f64::INFINITY, |head| head.distance(self.emitter))
    }

    /// The fraction of the width that is missing at the narrowest edge.
    pub(super) fn pinch(&self) -> f64 {
        self.edges().map(|edge| 1.0 - edge.across().length()).fold(0.0, f64::max)
    }

    /// How far its vertices are from those of another; infinite if it has other quads.
    pub(super) fn distance_to(&self, other: &Self) -> f64 {
        let ends = self.edges().zip(other.edges()).flat_map(|(own, other)| own.0.into_iter().zip(other.0));
        let furthest = ends.map(|(own, other)| own.distance(other)).fold(0.0, f64::max);
        if self.quads.len() == other.quads.len() { furthest } else { f64::INFINITY }
    }
}

/// The shots from one time up to another, both included.
pub(super) fn during(shots: &[Shot], from: f64, to: f64) -> impl Iterator<Item = &Shot> + Clone {
    shots.iter().filter(move |shot| (from - 1e-9..=to + 1e-9).contains(&shot.time))
}
