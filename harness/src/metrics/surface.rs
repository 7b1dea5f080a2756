//! A frame's triangles, arranged along their centreline from head to tail.

use std::ops::Range;

use super::face::{Face, Point};
use super::ideal_trail::IdealTrail;
use super::mesh_centreline::{Crossing, Cut, Threader, is_central};
use crate::mesh::Triangles;
use crate::tape::Moment;
use glam::DVec3;
use trailbench_algorithms::Mapping;

/// Ends this near each other touch.
pub(super) const TOUCHING: f64 = 1e-2;
/// How many triangles away from the centreline a triangle may be, and still be found.
const MAX_COLUMNS: usize = 16;
/// In widths: as far as the two legs of a hairpin can be apart and still overlap.
const OTHER_LAYER: f64 = 1.0;

/// A straight part of the centreline.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub start: DVec3,
    /// The unit vector towards the tail.
    pub direction: DVec3,
    pub length: f64,
    pub start_u: f64,
    pub u_per_length: f64,

    /// The length of centreline before it.
    pub distance_from_head: f64,
    /// Whether it starts where the link before it ends.
    pub is_connected: bool,
}

impl Link {
    pub(super) fn end(&self) -> DVec3 {
        self.start + self.direction * self.length
    }

    /// How far along the link its nearest point to `probe` lies.
    pub(super) fn reach_towards(&self, probe: DVec3) -> f64 {
        (probe - self.start).dot(self.direction).clamp(0.0, self.length)
    }
}

/// Where the centreline crosses a side of a quad. Diagonals have none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rung {
    pub position: DVec3,
    /// The vertex with `v` under 0.5, then the other.
    pub edge: [u32; 2],
    /// How many links come before it.
    pub link: usize,
    pub starts_run: bool,
}

/// Reused from frame to frame, for its buffers.
#[derive(Default)]
pub(super) struct Surface {
    pub points: Vec<Point>,
    pub faces: Vec<Face>,
    /// Triangles with a corner that is not finite. They are in no other list.
    pub broken_faces: usize,
    /// The cuts, in connected runs that `runs` lists from head to tail.
    pub cuts: Vec<Cut>,
    pub runs: Vec<Range<usize>>,
    pub links: Vec<Link>,
    pub rungs: Vec<Rung>,
    /// Whether some runs were left out as copies of others.
    has_copies: bool,
    /// Pairs of link and face, in order. Each face belongs to the link in or beside it.
    pub link_faces: Vec<(usize, usize)>,
    first_face_of_link: Vec<usize>,
    distinct: Vec<(usize, [u32; 3])>,
    unthreaded: Vec<Cut>,
    threader: Threader,
}

impl Surface {
    pub(super) fn rebuild(&mut self, triangles: &Triangles, now: &Moment, trail: &IdealTrail) {
        let ideal = &trail.ideal;
        self.points.clear();
        self.points.extend(triangles.positions.iter().zip(&triangles.uvs).enumerate().map(
            |(index, (position, uv))| {
                let q = triangles.q.get(index).copied().unwrap_or(1.0);
                Point { position: (position - now.carry.all) / ideal.width, uv: *uv, q }
            },
        ));
        let points = &self.points;
        let viewer = ideal.viewer(now);
        let are_all_finite = points.iter().all(Point::is_finite);
        let all = &mut self.distinct;
        without_backs(triangles.indices.as_chunks().0, all);
        let finite = all.iter().map(|(_, corners)| corners).filter(|corners| {
            are_all_finite || corners.iter().all(|corner| points[*corner as usize].is_finite())
        });
        self.faces.clear();
        self.faces.extend(finite.map(|corners| Face::new(*corners, points, viewer)));
        self.broken_faces = all.len() - self.faces.len();

        self.unthreaded.clear();
        self.unthreaded
            .extend(self.faces.iter().enumerate().filter_map(|(at, face)| Cut::through(at, face, points)));
        let u_repeats = ideal.mapping == Mapping::Tile || ideal.wraps();
        self.threader.thread(&self.unthreaded, points, u_repeats, &mut self.cuts, &mut self.runs);
        self.arrange_runs(trail, u_repeats);
        self.lay_links();
        self.lay_rungs();
    }

    /// The triangles that draw something, less the backs of a double-sided mesh and a star's other planes.
    pub(super) fn seen_faces(&self) -> impl Iterator<Item = &Face> {
        let (all, linked) =
            if self.has_copies { (&[][..], &self.link_faces[..]) } else { (&self.faces[..], &[][..]) };
        all.iter().filter(|face| face.has_area()).chain(linked.iter().map(|(_, face)| &self.faces[*face]))
    }

    /// The rung from where `v` is 0 to where it is 1, also where its own edge spans less.
    pub(super) fn across(&self, rung: &Rung) -> DVec3 {
        let [low, high] = rung.edge.map(|vertex| &self.points[vertex as usize]);
        (high.position - low.position) / (high.uv.y - low.uv.y)
    }

    /// Of the edges that triangles share, a diagonal is the one along which `u` changes, unless
    /// the centreline has a vertex on it.
    pub(super) fn ends_on_diagonal(&self, cut: &Cut) -> bool {
        let [entry, exit] = cut.ends.map(|end| {
            let [low, high] = end.edge.map(|vertex| self.points[vertex as usize].uv.x);
            (low - high).abs()
        });
        exit > entry + 1e-12 && !is_central(&self.points, cut.ends[1].edge)
    }

    fn lay_rungs(&mut self) {
        let mut rungs = std::mem::take(&mut self.rungs);
        rungs.clear();
        let mut link = 0;
        for cuts in self.runs.iter().map(|run| &self.cuts[run.clone()]) {
            let Crossing { position, edge, .. } = cuts[0].ends[0];
            rungs.push(Rung { position, edge, link, starts_run: true });
            for (index, cut) in cuts.iter().enumerate() {
                link += usize::from(cut.has_length());
                if index + 1 == cuts.len() || !self.ends_on_diagonal(cut) {
                    let Crossing { position, edge, .. } = cut.ends[1];
                    rungs.push(Rung { position, edge, link, starts_run: false });
                }
            }
        }
        self.rungs = rungs;
    }

    pub(super) fn faces_of(&self, links: Range<usize>) -> impl Iterator<Item = &Face> {
        let pairs =
            &self.link_faces[self.first_face_of_link[links.start]..self.first_face_of_link[links.end]];
        pairs.iter().map(|(_, face)| &self.faces[*face])
    }

    /// Turns each run to run from head to tail, and puts the runs in that order too.
    fn arrange_runs(&mut self, trail: &IdealTrail, u_repeats: bool) {
        let Self { cuts, runs, has_copies, .. } = self;
        *has_copies = false;
        runs.retain(|run| cuts[run.clone()].iter().any(Cut::has_length));
        for run in runs.iter() {
            let run = &mut cuts[run.clone()];
            let rise = |cut: &Cut| (cut.ends[1].u - cut.ends[0].u) * 1e9;
            // Each cut votes by its length, so that one wrapped `u` cannot turn a run round.
            let mut vote: f64 =
                run.iter().map(|cut| rise(cut).trunc().clamp(-1.0, 1.0) * cut.span().length()).sum();
            if vote == 0.0 {
                let [first, last] = ends_of(run);
                vote = place_on(trail, last) - place_on(trail, first);
            }
            if vote < 0.0 {
                run.reverse();
                run.iter_mut().for_each(|cut| *cut = cut.reversed());
            }
        }
        if runs.len() < 2 {
            return;
        }
        // A `u` that repeats, or starts again with each stroke, says nothing of order. There the ideal trail decides.
        let starts = runs.iter().filter(|run| cuts[run.start].ends[0].u.abs() < 1e-6).count();
        let u_repeats = u_repeats || starts > 1;
        let order = |run: &Range<usize>| -> (f64, f64) {
            let run = &cuts[run.clone()];
            let u = if u_repeats { 0.0 } else { run[0].ends[0].u + run[run.len() - 1].ends[1].u };
            (u, ends_of(run).into_iter().map(|end| place_on(trail, end)).sum())
        };
        let mut ordered: Vec<_> = runs.drain(..).map(|run| (order(&run), run)).collect();
        ordered.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        runs.extend(ordered.into_iter().map(|(_, run)| run));
        // The two faces of a double-sided mesh, and the planes of a star, have one centreline.
        runs.dedup_by(|other, kept| {
            let [a, b] = [&*other, &*kept].map(|run| ends_of(&cuts[run.clone()]));
            let is_same = a[0].distance(b[0]) + a[1].distance(b[1]) < 0.01 * TOUCHING;
            // Rounding must not choose another of them from frame to frame.
            if is_same && cuts[other.start].face < cuts[kept.start].face {
                std::mem::swap(other, kept);
            }
            *has_copies |= is_same;
            is_same
        });
    }

    fn lay_links(&mut self) {
        self.links.clear();
        self.link_faces.clear();
        for cut in self.runs.iter().flat_map(|run| &self.cuts[run.clone()]) {
            let start = cut.ends[0].position;
            if cut.has_length() {
                let length = cut.span().length();
                let before = self.links.last();
                let link = Link {
                    start,
                    direction: cut.span() / length,
                    start_u: cut.ends[0].u,
                    u_per_length: (cut.ends[1].u - cut.ends[0].u) / length,
                    length,
                    distance_from_head: before.map_or(0.0, |link| link.distance_from_head + link.length),
                    is_connected: before
                        .is_some_and(|link| link.end().distance_squared(start) < TOUCHING * TOUCHING),
                };
                self.link_faces.push((self.links.len(), cut.face));
                self.links.push(link);
            }
        }
        if self.link_faces.len() < self.faces.len() {
            self.attach_other_faces();
        }
        self.link_faces.retain(|(_, face)| self.faces[*face].has_area());
        self.first_face_of_link.clear();
        let mut first = 0;
        for link in 0..=self.links.len() {
            first += self.link_faces[first..].iter().take_while(|pair| pair.0 < link).count();
            self.first_face_of_link.push(first);
        }
    }

    /// Gives each triangle that the centreline misses to a link near that of a triangle it touches.
    fn attach_other_faces(&mut self) {
        let mut link_at_vertex: Vec<Option<usize>> = vec![None; self.points.len()];
        let mut is_waiting: Vec<bool> = self.faces.iter().map(Face::has_area).collect();
        let mut marked = 0;
        for _ in 0..MAX_COLUMNS {
            for &(link, face) in &self.link_faces[marked..] {
                is_waiting[face] = false;
                for corner in self.faces[face].corners {
                    link_at_vertex[corner as usize].get_or_insert(link);
                }
            }
            marked = self.link_faces.len();
            for (index, face) in self.faces.iter().enumerate().filter(|(index, _)| is_waiting[*index]) {
                let link = face.corners.iter().filter_map(|corner| link_at_vertex[*corner as usize]).max();
                let [a, b, c] = face.corners.map(|corner| &self.points[corner as usize]);
                let centre = a.lerp(b, 0.5).lerp(c, 1.0 / 3.0);
                self.link_faces.extend(link.map(|link| (nearest_around(&self.links, link, &centre), index)));
            }
            if marked == self.link_faces.len() {
                break;
            }
        }
        self.link_faces.sort_by_key(|(link, _)| *link);
    }
}

/// The triangles with their places, less any on the same vertices as an earlier one. Through a
/// sliver, a centreline could otherwise run along a quad's front and return along its back.
fn without_backs(triangles: &[[u32; 3]], distinct: &mut Vec<(usize, [u32; 3])>) {
    let vertices = |(_, [a, b, c]): &(usize, [u32; 3])| [*a.min(b).min(c), *a.max(b).max(c), a ^ b ^ c];
    distinct.clear();
    distinct.extend(triangles.iter().copied().enumerate());
    if !distinct.is_sorted_by(|first, second| vertices(first) < vertices(second)) {
        distinct.sort_by_key(vertices);
        distinct.dedup_by_key(|triangle| vertices(triangle));
        distinct.sort_unstable();
    }
}

/// Of this link and those a quad or two away, the one nearest to `point`.
fn nearest_around(links: &[Link], link: usize, point: &Point) -> usize {
    let distance = |index: &usize| {
        let link = &links[*index];
        let us = [0.0, link.length].map(|reach| link.start_u + link.u_per_length * reach);
        point.position.distance(link.start + link.direction * link.reach_towards(point.position))
            + other_layer_cost(us, point.uv.x)
    };
    let around = link.saturating_sub(4)..links.len().min(link + 5);
    around.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(link)
}

/// What a stretch of centreline counts as further from a point, if it does not have the point's `u`.
pub(super) fn other_layer_cost([from, to]: [f64; 2], u: f64) -> f64 {
    if (from - u) * (to - u) > 1e-12 { OTHER_LAYER } else { 0.0 }
}

fn ends_of(run: &[Cut]) -> [DVec3; 2] {
    [run[0].ends[0].position, run[run.len() - 1].ends[1].position]
}

/// Roughly how far from the ideal trail's head `point` lies, along that trail.
fn place_on(trail: &IdealTrail, point: DVec3) -> f64 {
    let stations = trail.stations.iter().map(|station| (station.centre, trail.distance_from_head(station)));
    let ends =
        std::iter::once((trail.head(), 0.0)).chain(trail.tail().map(|(tail, _)| (tail, trail.length())));
    let nearest = ends
        .chain(stations)
        .min_by(|a, b| a.0.distance_squared(point).total_cmp(&b.0.distance_squared(point)));
    nearest.map_or(0.0, |(_, distance)| distance)
}
