//! `overlap_px2`: the area that is drawn in more layers than the path makes passes over it.
//!
//! A strip lies on itself only near a place where it flips over, breaks, or has triangles beside
//! it. Round each such place the triangles are drawn on a grid, and its cells count their layers.

use std::cell::LazyCell;
use std::ops::{Deref, Range};

use glam::{DVec2, DVec3, IVec2};
use trailbench_algorithms::Facing;

use super::Screen;
use super::course::CROSSING;
use super::faults::Sighting;
use super::ideal_trail::IdealTrail;
use super::mesh_centreline::Cut;
use super::spine::{SeenVertex, Spine};
use super::surface::Surface;
use crate::mesh::{Coverage, Raster};

/// The mesh may turn this many widths before or after the path does.
const PASS_SLACK: f64 = 0.5;
/// A mitre reaches a width from the centreline. This leaves it a margin.
const REACH: f64 = 1.25;
/// Cells to a width: for a first look, and where that finds nearly enough to matter.
const COARSE: f64 = 8.0;
const FINE: f64 = 40.0;
const NEARLY: f64 = 0.7;
const MAX_CELLS_A_SIDE: f64 = 384.0;
/// The grid is turned by this, so that no edge along an axis falls into step with it.
const GRID_TURN: DVec2 = DVec2::new(0.850_650_808, 0.525_731_112);
/// In square widths: a triangle under this has no way round.
const SLIVER: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Where along the spine its latest pass starts and ends, plus the offset of that drawing.
    span: [f64; 2],
    layers: usize,
}

/// Reused from frame to frame, for its buffers.
#[derive(Default)]
pub(super) struct Overlap {
    /// Stretches of the spine in which the mesh may lie on itself.
    suspects: Vec<Range<f64>>,
    coverage: Coverage,
    /// For each row of each triangle: its cells, and `along` and the weight at X = 0 and as they grow with X and Y.
    rows: Vec<(i32, Range<i32>, [DVec2; 3])>,
    cells: Vec<Cell>,
    /// Grows with each drawing, so that older cells count as another pass and need no clearing.
    offset: f64,
}

impl Overlap {
    /// Raises `worst` to this frame's overlap, which is put at the stretch that has the most.
    pub(super) fn find(
        &mut self,
        spine: &Spine,
        surface: &Surface,
        trail: &IdealTrail,
        screen: &Screen,
        worst: &mut Sighting,
    ) {
        self.find_suspects(spine, surface);
        if self.suspects.is_empty() {
            return;
        }
        let suspected = [self.suspects[self.suspects.len() - 1].end, self.suspects[0].start];
        let passes = LazyCell::new(|| pass_starts(suspected, spine, trail, screen));
        if self.measure(spine, surface, &passes, COARSE).size >= NEARLY * worst.size {
            let Sighting { size, position } = self.measure(spine, surface, &passes, FINE);
            worst.offer(size, position);
        }
    }

    fn find_suspects(&mut self, spine: &Spine, surface: &Surface) {
        let suspects = &mut self.suspects;
        suspects.clear();
        let vertex = |index: u32| &spine.vertices[index as usize];
        let mut suspect = |corners: &[u32]| {
            let alongs = corners.iter().map(|corner| vertex(*corner).along);
            let (low, high) =
                alongs.fold((f64::MAX, f64::MIN), |(low, high), own| (low.min(own), high.max(own)));
            suspects.push(low - CROSSING..high + CROSSING);
        };
        let sliver = SLIVER * spine.nodes[0].local.scale.powi(2);
        for (index, cuts) in surface.runs.iter().map(|run| &surface.cuts[run.clone()]).enumerate() {
            if index > 0 {
                suspect(&cuts[0].ends[0].edge);
            }
            let mut before: Option<(&Cut, bool)> = None;
            for cut in cuts {
                let [[low, high], exit] = cut.ends.map(|end| end.edge);
                let third = if exit[0] == low { exit[1] } else { exit[0] };
                let [low, high, third] = [low, high, third].map(|corner| vertex(corner).place);
                let area = (high - low).perp_dot(third - low);
                if area.abs() > sliver
                    && let Some((earlier, was_positive)) = before.replace((cut, area > 0.0))
                    && was_positive != (area > 0.0)
                {
                    suspect([earlier.ends[0].edge, cut.ends[1].edge].as_flattened());
                }
            }
        }
        if surface.runs.iter().map(Range::len).sum::<usize>() < surface.faces.len() {
            let is_beside = |corners: &[u32; 3]| {
                let high =
                    corners.iter().filter(|corner| surface.points[**corner as usize].uv.y > 0.5).count();
                let low =
                    corners.iter().filter(|corner| surface.points[**corner as usize].uv.y < 0.5).count();
                high == 0 || low == 0
            };
            surface
                .seen_faces()
                .filter(|face| is_beside(&face.corners))
                .for_each(|face| suspect(&face.corners));
        }
        suspects.sort_by(|a, b| a.start.total_cmp(&b.start));
        suspects.dedup_by(|next, kept| {
            let joins = next.start < kept.end;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
    }

    fn measure(
        &mut self,
        spine: &Spine,
        surface: &Surface,
        passes: &impl Deref<Target = Vec<f64>>,
        cells_to_a_width: f64,
    ) -> Sighting {
        let mut largest = Sighting::at_most(0.0);
        let mut total = 0.0;
        for index in 0..self.suspects.len() {
            let (area, along) =
                self.draw(self.suspects[index].clone(), spine, surface, passes, cells_to_a_width);
            total += area;
            largest.offer(area, point_at(spine, along).0);
        }
        Sighting { size: total, ..largest }
    }

    /// The area of the extra layers in one stretch, and where along the spine its middle is.
    fn draw(
        &mut self,
        stretch: Range<f64>,
        spine: &Spine,
        surface: &Surface,
        passes: &impl Deref<Target = Vec<f64>>,
        cells_to_a_width: f64,
    ) -> (f64, f64) {
        let within = spine.nodes.iter().filter(|node| stretch.contains(&node.along));
        let ends = [stretch.start, stretch.end].map(|along| point_at(spine, along).1);
        let places =
            within.clone().map(|node| node.local.place).chain(ends).map(|place| GRID_TURN.rotate(place));
        let [low, high] =
            places.fold([DVec2::MAX, DVec2::MIN], |[low, high], place| [low.min(place), high.max(place)]);
        let width = within.clone().map(|node| node.local.scale).fold(0.0, f64::max);
        let margin = REACH * width * within.map(|node| node.widths[1]).fold(1.0, f64::max);
        let size = high - low + 2.0 * margin;
        let cell = (width / cells_to_a_width).max(size.max_element() / MAX_CELLS_A_SIDE);
        if !(cell.is_normal() && size.is_finite()) {
            return (0.0, 0.0);
        }
        let grid = (size / cell).ceil().as_ivec2();
        self.cells.resize(self.cells.len().max(grid.element_product() as usize), Cell::default());
        let offset = self.offset + 2.0 * CROSSING - stretch.start;
        self.offset = offset + stretch.end;

        self.coverage.clear(grid);
        self.rows.clear();
        for face in surface.seen_faces() {
            let corners: [&SeenVertex; 3] = face.corners.map(|corner| &spine.vertices[corner as usize]);
            if corners.iter().all(|corner| corner.along < stretch.start)
                || corners.iter().all(|corner| corner.along > stretch.end)
            {
                continue;
            }
            let Some(triangle) =
                Raster::new(corners.map(|corner| (GRID_TURN.rotate(corner.place) - low + margin) / cell))
            else {
                continue;
            };
            let plane = triangle.plane(corners.map(|corner| DVec2::new(corner.along, corner.weight)));
            for (y, row) in triangle.rows([IVec2::ZERO, grid]).filter(|(_, row)| !row.is_empty()) {
                self.coverage.add(y, row.clone());
                self.rows.push((y, row, plane));
            }
        }
        let mut area = 0.0;
        let mut moment = 0.0;
        for (y, row, [first, per_x, per_y]) in self.rows.iter().filter(|_| self.coverage.has_layers()) {
            for x in self.coverage.layered(*y, row.clone()) {
                let DVec2 { x: along, y: weight } = first + per_x * f64::from(x) + per_y * f64::from(*y);
                let cell = &mut self.cells[(y * grid.x + x) as usize];
                if stretch.contains(&along) && cell.is_extra(along + offset, offset, passes) {
                    area += weight;
                    moment += weight * along;
                }
            }
        }
        (area * cell * cell, moment / area)
    }
}

impl Cell {
    /// Takes a layer, and says whether there are now more than the passes.
    #[inline]
    fn is_extra(&mut self, along: f64, offset: f64, pass_starts: &[f64]) -> bool {
        if along > self.span[1] + CROSSING || along < self.span[0] - CROSSING {
            *self = Self { span: [along; 2], layers: 1 };
            return false;
        }
        self.span = [self.span[0].min(along), self.span[1].max(along)];
        self.layers += 1;
        let [from, to] = [self.span[0] - offset - PASS_SLACK, self.span[1] - offset + PASS_SLACK];
        let passed = pass_starts[pass_starts.partition_point(|start| *start < from)..].iter();
        self.layers > 1 + passed.take(self.layers).take_while(|start| **start <= to).count()
    }
}

/// Where along the spine the path starts another pass, between an older place and a newer one.
fn pass_starts(between: [f64; 2], spine: &Spine, trail: &IdealTrail, screen: &Screen) -> Vec<f64> {
    let course = trail.course();
    let on_trail = trail.course_points();
    let [first, last] = between.map(|along| {
        let drawn = trail.head_drawn() - spine.to_ideal(along);
        on_trail.start + course.points[on_trail.clone()].partition_point(|point| point.drawn < drawn)
    });
    let mut starts = Vec::new();
    let points = first.saturating_sub(1)..(last + 1).min(on_trail.end);
    course.passes(points.clone(), screen, &mut starts);
    if trail.ideal.facing == Facing::Blade {
        course.pivots(points, screen, &mut starts);
        starts.sort_by(f64::total_cmp);
    }
    starts.iter().rev().map(|start| spine.to_own(trail.head_drawn() - start)).collect()
}

/// The spine's point at this length, or its nearer end: in widths, and on the screen.
fn point_at(spine: &Spine, along: f64) -> (DVec3, DVec2) {
    let next = spine.nodes.partition_point(|node| node.along < along).clamp(1, spine.nodes.len() - 1);
    let [from, to] = [next - 1, next].map(|node| &spine.nodes[node]);
    let t = ((along - from.along) / (to.along - from.along).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (from.rung.position.lerp(to.rung.position, t), from.local.place.lerp(to.local.place, t))
}
