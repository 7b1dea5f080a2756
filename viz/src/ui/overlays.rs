//! Lines and dots over a trail.

use egui::{Color32, Painter, Pos2, Rect, Stroke, vec2};
use glam::Vec3;

use crate::model::Lens;
use crate::render::StyledMesh;

const PATH: Color32 = Color32::from_rgb(255, 70, 70);
const OUTLINE: Color32 = Color32::from_black_alpha(200);

/// Paints things of the world into one panel.
pub(super) struct Tracer<'a> {
    pub painter: &'a Painter,
    pub panel: Rect,
    pub lens: &'a Lens,
}

impl Tracer<'_> {
    fn project(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let half = 0.5 * self.panel.size();
        Some(self.lens.project(ends)?.map(|end| self.panel.center() + vec2(end.x, -end.y) * half))
    }

    fn line(&self, ends: [Vec3; 2], stroke: Stroke) {
        if let Some(ends) = self.project(ends) {
            self.painter.line_segment(ends, stroke);
        }
    }

    /// The triangles' edges; without `inner` ones, only the ribbon's two sides.
    pub(super) fn edges(&self, mesh: &StyledMesh, inner: bool, colour: Color32) {
        let stroke = Stroke::new(if inner { 1.0 } else { 1.5 }, colour);
        for edge in mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            let [from, to] = edge.map(|index| mesh.vertices[index as usize]);
            if inner || from.v == to.v {
                self.line([from.position.into(), to.position.into()], stroke);
            }
        }
    }

    pub(super) fn points(&self, points: &[Vec3], colour: Color32) {
        for [centre, _] in points.iter().filter_map(|point| self.project([*point; 2])) {
            self.painter.circle(centre, 3.0, colour, Stroke::new(1.0, OUTLINE));
        }
    }

    pub(super) fn path(&self, pieces: &[Vec<Vec3>]) {
        pieces
            .iter()
            .flat_map(|piece| piece.array_windows())
            .for_each(|ends| self.line(*ends, Stroke::new(1.5, PATH)));
    }
}
