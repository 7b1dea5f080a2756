//! The ideal trail as triangles: a rectangle for each step, and a fan round the outside of each turn.

use std::f64::consts::PI;

use glam::{DQuat, DVec2, DVec3};
use trailbench_algorithms::{Caps, Facing};

use super::Screen;
use super::course::CROSSING;
use super::ideal_trail::IdealTrail;
use crate::mesh::{FlatMesh, FlatVertex};
use crate::tape::{OutlinePoint, angle};

/// The most that one triangle of a round join turns, in radians.
const FAN_STEP: f64 = 0.15;
/// A step of fewer widths than this has no direction.
const NO_STEP: f64 = 1e-6;
/// Longer steps are divided, in widths, unless the trail would then have more than so many sections.
const MAX_STEP: f64 = 0.25;
const MAX_SECTIONS: f64 = 4000.0;
/// A rounded path comes back to the emitter over so many times its corners' radius.
const HEAD_BLEND: f64 = 2.0;

/// Its triangles overlap on the inside of a turn. Within one pass, only the nearest to its centreline counts.
#[derive(Default)]
pub(crate) struct IdealMesh {
    pub flat: FlatMesh,
    /// For each triangle. Two are in one pass if theirs differ by no more than [`CROSSING`].
    pub passes: Vec<f64>,
}

/// The ideal trail at one point.
#[derive(Clone, Copy)]
struct Section {
    point: OutlinePoint,
    /// For a shape that follows the emitter's orientation, the ribbon's full width.
    across: Option<DVec3>,
}

impl IdealMesh {
    pub(super) fn new(trail: &IdealTrail, screen: &Screen) -> Self {
        let mut starts = Vec::new();
        trail.course().passes(trail.course_points(), screen, &mut starts);
        let viewer = trail.ideal.viewer(&trail.now);
        let mut mesh = Self::default();
        // From the head on, as a ribbon's indices are.
        for piece in sections(trail).chunk_by(|a, b| a.point.piece == b.point.piece) {
            let mut last_side: Option<DVec3> = None;
            for [newer, older] in piece.array_windows() {
                let middle = newer.point.drawn.midpoint(older.point.drawn);
                let pass = middle + 2.0 * CROSSING * starts.partition_point(|start| *start < middle) as f64;
                let step = older.point.position - newer.point.position;
                let ground = trail.ideal.ground(newer.point.time);
                let view = ground.unwrap_or_else(|| viewer.seen_from(newer.point.position));
                let side = view.cross(step).try_normalize().filter(|_| step.length() > NO_STEP);
                let sides = newer.across.zip(older.across).or(side.map(|side| (side, side)));
                let Some((near, far)) = sides else { continue };
                let vertex =
                    |section: &Section, across: DVec3, v: f64| section.vertex(trail, screen, across, v);
                let [a, b] = [0.0, 1.0].map(|v| vertex(newer, near, v));
                let [c, d] = [0.0, 1.0].map(|v| vertex(older, far, v));
                for corners in [[a, b, c], [c, b, d]] {
                    // A swept shape has no joins. Where it lies over itself, as a blade seen edge on does, both layers are real.
                    let own_pass = 2.0 * CROSSING * mesh.passes.len() as f64;
                    mesh.push(corners, if newer.across.is_some() { own_pass } else { pass });
                }
                if newer.across.is_some() {
                    continue;
                }
                // A cap is the join of a hairpin.
                let is_capped = trail.ideal.caps == Some(Caps::Round);
                let before = last_side.replace(near).or(is_capped.then_some(-near));
                let after = (is_capped && std::ptr::eq(older, &piece[piece.len() - 1]))
                    .then_some((older, near, -near));
                for (section, from, to) in before.map(|before| (newer, before, near)).into_iter().chain(after)
                {
                    let turn =
                        if from == -to { -PI } else { angle(from, to).copysign(from.cross(to).dot(view)) };
                    let outside = if turn > 0.0 { 0.0 } else { 1.0 };
                    let parts = (turn.abs() / FAN_STEP).ceil();
                    let rim = |part: usize| {
                        let turned = DQuat::from_axis_angle(view, turn * part as f64 / parts);
                        vertex(section, turned * from, outside)
                    };
                    (0..parts as usize).for_each(|part| {
                        mesh.push([vertex(section, to, 0.5), rim(part), rim(part + 1)], pass)
                    });
                }
            }
        }
        mesh
    }

    fn push(&mut self, corners: [FlatVertex; 3], pass: f64) {
        self.flat.indices.extend((self.flat.vertices.len() as u32..).take(3));
        self.flat.vertices.extend(corners);
        self.passes.push(pass);
    }
}

/// From the head to the tail.
fn sections(trail: &IdealTrail) -> Vec<Section> {
    let ideal = &trail.ideal;
    let course = trail.course();
    let section =
        |index: usize| Section { point: course.points[index], across: course.across.get(index).copied() };
    let mut sections: Vec<Section> = trail.course_points().rev().map(section).collect();
    let [head_time, tail_time] = [trail.now.time, trail.now.time - ideal.now.lifetime];
    if sections.len() < 2 {
        return Vec::new();
    }
    for (end, next, time) in [(0, 1, head_time), (sections.len() - 1, sections.len() - 2, tail_time)] {
        let [outer, inner] = [sections[end], sections[next]];
        let t = (time - outer.point.time) / (inner.point.time - outer.point.time);
        if outer.point.piece == inner.point.piece && (0.0..=1.0).contains(&t) {
            sections[end] = outer.lerp(&inner, t);
        }
    }
    let max_step = MAX_STEP.max(trail.length() / MAX_SECTIONS);
    let divided = sections.array_windows().flat_map(|[newer, older]| {
        let parts = ((newer.point.drawn - older.point.drawn) / max_step).ceil().max(1.0);
        (1..=parts as usize).map(move |part| newer.lerp(older, part as f64 / parts))
    });
    let mut sections: Vec<Section> = std::iter::once(sections[0]).chain(divided).collect();
    if let Some(radius) = ideal.view.corner_radius() {
        for Section { point, .. } in &mut sections {
            let rounded = ((trail.head_drawn() - point.drawn) / (HEAD_BLEND * radius)).clamp(0.0, 1.0);
            let [sharp, round] =
                [&ideal.head_path, &ideal.path].map(|path| path.at(point.time).settled / ideal.width);
            point.position += (sharp - round) * (1.0 - rounded);
        }
    }
    sections
}

impl Section {
    fn lerp(&self, other: &Self, t: f64) -> Self {
        let across = self.across.zip(other.across).map(|(own, other)| own.lerp(other, t));
        Self { point: self.point.lerp(&other.point, t), across }
    }

    fn vertex(&self, trail: &IdealTrail, screen: &Screen, across: DVec3, v: f64) -> FlatVertex {
        let ideal = &trail.ideal;
        let OutlinePoint { position, drawn, time, .. } = self.point;
        let distance = trail.head_drawn() - drawn;
        let edge = if ideal.facing == Facing::Blade {
            let width = trail.width_curve_at(time, distance);
            position + across * ((v - 0.5) * width + ideal.taper_shift(width))
        } else {
            position + across.normalize_or_zero() * (v - 0.5) * trail.width_of(time, distance)
        };
        let travelled = self.point.travelled * ideal.width;
        let u =
            trail.u_of(trail.fraction_of(time, distance, ideal.mapping), distance * ideal.width, travelled);
        let along = trail.fraction_of(time, distance, ideal.curves_by);
        FlatVertex { along, ..screen.vertex(edge * ideal.width, DVec2::new(u, v), 1.0) }
    }
}
