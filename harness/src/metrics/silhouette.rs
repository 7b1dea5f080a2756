//! The mesh against the ideal trail on the screen, both ways: a spike is there and should not be, and a notch should
//! be there and is not.
//!
//! A blade is its own reference, so all that it swept is compared. A ribbon may lie beside its path, so only its head
//! is, and `stroke` has the rest.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};
use trailbench_algorithms::Caps;

use super::Scene;
use super::facets::MIN_LEG;
use super::faults::Sighting;
use super::frames::Frames;
use super::ideal_trail::COUNTED_LIFE;
use super::spine::SeenVertex;
use super::stroke::{ROUNDING, distance_within};
use crate::mesh::distance_to_chords;

/// In radians: a join is swept in steps of this, which stay within 0.01 widths of its circle.
const JOIN_STEP: f64 = PI / 8.0;
/// In radians: a head that lags by this much lacks a wedge that is a quarter of a width deep.
const MAX_LAG: f64 = 0.5;
/// A mesh may outlast the ideal trail by this fraction of a lifetime, and still be where the blade went.
const OUTLASTING: f64 = 0.25;
/// In widths: the length of path that is the head. Only its newer half is held to the other side.
const HEAD_LENGTH: f64 = 1.0;

/// A cross-section of the ideal trail.
#[derive(Clone, Copy)]
struct Section {
    /// On the screen: an edge, the middle, and the other edge.
    places: [DVec2; 3],
    position: DVec3,
    /// The opacity, or 0 where nothing needs to be drawn.
    weight: f64,
    /// In pixels: how far off a trail may be here through no fault of its outline.
    slack: f64,
    is_joined: bool,
}

#[derive(Clone, Copy)]
struct Probe {
    place: DVec2,
    position: DVec3,
    weight: f64,
    slack: f64,
}

/// Its corners on the screen, and its slack.
type Triangle = ([DVec2; 3], f64);

/// Reused from frame to frame, for its buffers.
#[derive(Default)]
pub(super) struct Silhouette {
    /// From the head on.
    sections: Vec<Section>,
    triangles: Vec<Triangle>,
}

impl Silhouette {
    pub(super) fn compare_blade(&mut self, scene: &Scene, frames: &Frames, faults: [&mut Sighting; 2]) {
        let Scene { trail, screen, .. } = scene;
        let (course, now, lifetime) = (trail.course(), trail.now.time, trail.ideal.now.lifetime);
        self.sections.clear();
        let mut piece = None;
        for index in course.around(now - (1.0 + OUTLASTING) * lifetime, now).rev() {
            let (mut point, mut across) = (course.points[index], course.across[index]);
            if point.time > now {
                let Some(older) =
                    index.checked_sub(1).filter(|older| course.points[*older].piece == point.piece)
                else {
                    continue;
                };
                let t = (point.time - now) / (point.time - course.points[older].time);
                (point, across) =
                    (point.lerp(&course.points[older], t), across.lerp(course.across[older], t));
            }
            let distance = trail.head_drawn() - point.drawn;
            let width = trail.width_curve_at(point.time, distance);
            let half = across * (0.5 * width);
            point.position += across * trail.ideal.taper_shift(width);
            let local = screen.at(point.position);
            let is_needed = now - point.time <= COUNTED_LIFE.end() * lifetime
                && point.time <= now + 1e-9
                && !frames.is_broken_at(point.time);
            let opacity = trail.opacity_at(trail.fraction_of(point.time, distance, trail.ideal.curves_by));
            let [near, far] = [-half, half].map(|half| screen.pixels(point.position + half));
            self.sections.push(Section {
                places: [near, local.place, far],
                position: point.position,
                weight: if is_needed { opacity * local.seen } else { 0.0 },
                slack: frames.stray_at(point.time) * local.scale,
                is_joined: piece.replace(point.piece) == Some(point.piece),
            });
        }
        // The chord of an inner edge bulges out between its ends.
        let Scene { spine, surface, .. } = scene;
        let middles = spine.nodes.array_windows().filter(|[_, to]| !to.rung.starts_run).flat_map(|ends| {
            [0, 1].map(|side| {
                let [from, to] = ends.each_ref().map(|node| vertex_probe(scene, node.rung.edge[side]));
                Probe {
                    place: from.place.midpoint(to.place),
                    weight: from.weight.midpoint(to.weight),
                    ..from
                }
            })
        });
        let corners =
            surface.seen_faces().flat_map(|face| face.corners).map(|corner| vertex_probe(scene, corner));
        self.compare(scene, corners.chain(middles), faults);
    }

    /// The reference is the stroke of the frames' own chords, since no trail knows more of where the head points.
    /// Returns how many pixels of the true head that lacks, where the path has turned back within the last frame.
    pub(super) fn compare_head(&mut self, scene: &Scene, frames: &Frames, faults: [&mut Sighting; 2]) -> f64 {
        let Scene { trail, screen, surface, .. } = scene;
        let moments = frames.recent.iter().map(|frame| frame.moment).filter(|moment| !moment.vanishing);
        let Some(head) = moments.clone().next().filter(|head| head.emitting && trail.now.emitting) else {
            return 0.0;
        };
        let (width, lifetime) = (trail.ideal.width, trail.ideal.now.lifetime);
        let alive = moments.take_while(|old| {
            old.piece == head.piece && head.time - old.time <= COUNTED_LIFE.end() * lifetime
        });
        let position = head.settled / width;
        let at_head = screen.at(position);

        self.sections.clear();
        let mut newer = (head, at_head.place);
        let mut last_side: Option<DVec2> = None;
        let mut first_leg = None;
        let (mut offset, mut turned) = (0.0_f64, 0.0);
        for older in alive {
            let (from, place) = newer;
            let to = screen.pixels(older.settled / width);
            if older.drawn == from.drawn {
                newer.0 = older;
            }
            if place.distance(to) <= MIN_LEG * at_head.scale || !to.is_finite() {
                continue;
            }
            let side = (to - place).normalize().perp();
            first_leg.get_or_insert((older.time, (from.settled - older.settled).normalize()));
            let behind = (head.drawn - from.drawn) / width;
            // Only so much of a long chord is the head.
            let t = ((HEAD_LENGTH - behind) * width / (from.drawn - older.drawn)).min(1.0);
            let mut push = |t: f64, side: DVec2| {
                let time = from.time + (older.time - from.time) * t;
                let distance = behind + (from.drawn - older.drawn) / width * t;
                let (middle, half) =
                    (place.lerp(to, t), side * (0.5 * trail.width_of(time, distance) * at_head.scale));
                let opacity = trail.opacity_at(trail.fraction_of(time, distance, trail.ideal.curves_by));
                let weight = if distance <= 0.5 * HEAD_LENGTH { opacity * at_head.seen } else { 0.0 };
                let places = [middle - half, middle, middle + half];
                self.sections.push(Section { places, position, weight, slack: 0.0, is_joined: true });
            };
            let capped = if trail.ideal.caps == Some(Caps::Round) { -side } else { side };
            let before = last_side.replace(side).unwrap_or(capped);
            let turn = before.perp_dot(side).atan2(before.dot(side));
            turned += if before == -side { 0.0 } else { turn.abs() };
            let steps = (turn.abs() / JOIN_STEP).ceil();
            (0..steps as usize)
                .for_each(|step| push(0.0, DVec2::from_angle(turn * step as f64 / steps).rotate(before)));
            [0.0, t].into_iter().for_each(|t| push(t, side));
            // A ribbon that lies beside its path has path error.
            let near = surface.links.iter().take_while(|link| link.distance_from_head <= 2.0 * HEAD_LENGTH);
            for point in [from.settled, from.settled.lerp(older.settled, t)] {
                let chords = near.clone().map(|link| [link.start, link.end()]);
                offset = offset.max(distance_to_chords(chords, point / width));
            }
            newer = (older, to);
            if t < 1.0 {
                break;
            }
        }
        let Some((since, direction)) = first_leg else { return 0.0 };

        // Any direction that the path had within the first leg is as right as the chord's.
        let points = &trail.course().points[trail.course().around(since, head.time)];
        let steps = points
            .array_windows()
            .filter_map(|[from, to]| at_head.project(to.position - from.position).try_normalize());
        let direction = at_head.project(direction).normalize_or_zero();
        let swing = steps.map(|step| step.distance(direction)).fold(0.0, f64::max);
        let radius = self.sections[0].places[0].distance(at_head.place);
        let slack = radius * ((2.0 * swing).min(1.0) + at_head.stretch - 1.0) + offset * at_head.scale;
        self.sections.iter_mut().for_each(|section| section.slack = slack);

        // A recording that names no caps may have either kind.
        let is_beyond = |probe: &Probe| {
            let from_head = probe.place - at_head.place;
            trail.ideal.caps.is_some() && from_head.dot(direction) > 0.0 && from_head.length() < 1.1 * radius
        };
        let reach = (head.drawn - newer.0.drawn).min(HEAD_LENGTH * width) / width - 0.5 * HEAD_LENGTH;
        let near_head = (0..surface.points.len() as u32)
            .filter(|vertex| scene.spine.vertices[*vertex as usize].along < reach);
        // With no reference, nobody can tell that a head lags a little behind its turn.
        let lag = radius * turned.min(MAX_LAG) * self.sections[0].weight;
        let mut found = faults.each_ref().map(|worst| Sighting::at_most(worst.size.max(lag)));
        let drawn = near_head.map(|vertex| vertex_probe(scene, vertex)).filter(is_beyond);
        self.compare(scene, drawn, found.each_mut());
        for (worst, found) in faults.into_iter().zip(found).filter(|(_, found)| found.position.is_finite()) {
            *worst = found;
        }
        if swing > 1.0 { radius * at_head.seen } else { 0.0 }
    }

    fn compare(
        &mut self,
        scene: &Scene,
        drawn: impl Iterator<Item = Probe>,
        [spike, notch]: [&mut Sighting; 2],
    ) {
        let Self { sections, triangles } = self;
        triangles.clear();
        for [newer, older] in sections.array_windows().filter(|[_, older]| older.is_joined) {
            let slack = newer.slack.max(older.slack);
            for half in 0..2 {
                let [[a, b], [c, d]] =
                    [newer, older].map(|section| [section.places[2 * half], section.places[1]]);
                triangles.extend([([a, b, c], slack), ([b, c, d], slack)]);
            }
        }
        furthest_outside(drawn, triangles, spike);

        let on_screen =
            |corners: [u32; 3]| (corners.map(|corner| scene.spine.vertices[corner as usize].place), 0.0);
        triangles.clear();
        triangles.extend(scene.surface.seen_faces().map(|face| on_screen(face.corners)));
        let ideal = sections.iter().enumerate().flat_map(|(index, section)| {
            let Section { places: [from, _, to], position, weight, slack, .. } = *section;
            // A wedge may be cut out of any part of the head.
            let parts = if index == 0 { 8 } else { 2 };
            let places = (0..=parts).map(move |part| from.lerp(to, f64::from(part) / f64::from(parts)));
            places.map(move |place| Probe { place, position, weight, slack })
        });
        furthest_outside(ideal, triangles, notch);
    }
}

fn vertex_probe(scene: &Scene, vertex: u32) -> Probe {
    let SeenVertex { place, weight, .. } = scene.spine.vertices[vertex as usize];
    Probe { place, position: scene.surface.points[vertex as usize].position, weight, slack: 0.0 }
}

/// Raises `worst` to the furthest that a probe lies outside all triangles. Both run from the head, so each search
/// starts where the last one ended.
fn furthest_outside(probes: impl Iterator<Item = Probe>, triangles: &[Triangle], worst: &mut Sighting) {
    let mut found = 0_usize;
    'probes: for probe in probes.filter(|probe| probe.weight > 0.0 && probe.place.is_finite()) {
        let allowed = worst.size / probe.weight + probe.slack + ROUNDING;
        let mut least = f64::INFINITY;
        let outwards = (0..triangles.len()).flat_map(|step| [found + step, found.wrapping_sub(step + 1)]);
        for (index, (corners, slack)) in outwards.filter_map(|index| Some((index, triangles.get(index)?))) {
            least = least.min(distance_within(least + slack, *corners, probe.place) - slack);
            if least <= allowed {
                found = index;
                continue 'probes;
            }
        }
        if least.is_finite() {
            worst.offer((least - probe.slack) * probe.weight, probe.position);
        }
    }
}
