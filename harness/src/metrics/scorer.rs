//! Takes a run's meshes one frame after another, and sums up the metrics.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};
use trailbench_algorithms::{Facing, Mapping};

use super::ideal_trail::{COUNTED_LIFE, IdealTrail, PROBE_OFFSETS};
use super::matching::Aligner;
use super::probe_history::ProbeHistory;
use super::projection::Projection;
use super::statistics::{History, Mean, circular_deviations, wrap};
use super::surface::Surface;
use super::{Ideal, Metric, Metrics, TEXELS, shape};
use crate::mesh::Triangles;
use crate::tape::Moment;

/// How many stations the longest trail of a tape has.
const STATIONS: f64 = 64.0;
/// Where the ideal ribbon is narrower than these, it has no probes at all, and none to the sides.
const NO_WIDTH: f64 = 0.05;
const MIN_WIDTH_FOR_SIDES: f64 = 0.6;
/// A ribbon that is meant to be seen narrower than this, as a blade in a thrust, has no width to judge.
const EDGEWISE: f64 = 0.2;
/// An emitter that goes less than this in a frame is not moving.
const AT_REST: f64 = 2e-3;
/// Flicker over time is given for spans of at least this many seconds, and for at most this many.
const MIN_SPAN: f64 = 0.1;
const MAX_SPANS: f64 = 120.0;

/// Means of the values, or of their squares where the metric is an RMS.
#[derive(Default)]
struct Sums {
    flicker: Mean,
    uv_error: Mean,
    swim: Mean,
    path_error: Mean,
    head_gap: Option<f64>,
    tail_pop: Mean,
    length_error: Mean,
    width_error: Mean,
    coverage: Mean,
    roughness: Mean,
    skew: Mean,
    folds: Mean,
}

/// What one station added to the sums in one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct StationReading {
    pub station: u64,
    /// Along the mesh's centreline.
    pub distance_from_head: f64,
    /// Squares, like the sums.
    pub flicker: Mean,
    pub path_error: Mean,
    /// The station's fraction along the ideal trail, and the mesh's `u` there.
    pub texture: Option<(f64, f64)>,
}

pub(crate) struct Scorer {
    /// Of the last frame, from head to tail.
    pub(super) readings: Vec<StationReading>,
    /// In the last frame.
    pub(super) centreline_length: f64,
    trail: IdealTrail,
    /// One for each of the trail's stations.
    histories: VecDeque<ProbeHistory>,
    surface: Surface,
    aligner: Aligner,
    legs: Vec<shape::Leg>,
    sums: Sums,
    previous: Option<Moment>,
    tail_offsets: History<DVec3>,
    tail_piece: u32,
    /// Under `world`: errors in `u` that wait for their mean, and since when.
    world_errors: Vec<f64>,
    world_errors_since: f64,
    span: f64,
    flicker_by_span: Vec<Mean>,
}

impl Scorer {
    pub(crate) fn new(ideal: &Ideal) -> Self {
        let tape = &ideal.path;
        let spans = (tape.duration() / MIN_SPAN).round().clamp(1.0, MAX_SPANS);
        Self {
            readings: Vec::new(),
            centreline_length: 0.0,
            trail: IdealTrail::new(ideal.clone(), STATIONS),
            histories: VecDeque::new(),
            surface: Surface::default(),
            aligner: Aligner::default(),
            legs: Vec::new(),
            sums: Sums::default(),
            previous: None,
            tail_offsets: History::default(),
            tail_piece: 0,
            world_errors: Vec::new(),
            world_errors_since: 0.0,
            span: tape.duration() / spans,
            flicker_by_span: vec![Mean::default(); spans as usize],
        }
    }

    /// Adds the mesh drawn at this time of the tape, which must not be before the last.
    pub(crate) fn add(&mut self, time: f64, triangles: &Triangles) {
        let now = self.trail.advance_to(time);
        self.surface.rebuild(triangles, &now, &self.trail);
        if time - self.world_errors_since > self.trail.ideal.now.lifetime + 1e-6 {
            self.settle_world_errors();
            self.world_errors_since = time;
        }
        self.measure_probes(time);
        self.measure_head(&now);
        self.measure_tail(time);
        let length = shape::trace_centreline(&self.surface, &mut self.legs, &mut self.sums.roughness);
        self.centreline_length = length;
        if !self.trail.is_stub() {
            self.sums.length_error.add(length / self.trail.length() - 1.0);
        }

        shape::add_skew(&self.surface, &mut self.sums.skew);
        shape::add_folds(&self.surface, &mut self.sums.folds);
        self.previous = Some(now);
    }

    fn measure_probes(&mut self, time: f64) {
        let Self { trail, histories, surface, sums, .. } = self;
        ProbeHistory::follow(histories, &trail.stations);
        let Ideal { facing, mapping, .. } = trail.ideal;
        let wraps = trail.ideal.wraps();
        let is_world = mapping == Mapping::World;
        let span = ((time / self.span) as usize).min(self.flicker_by_span.len() - 1);
        let aligned = self.aligner.align(trail, &surface.links);
        self.readings.clear();
        for (index, (station, past)) in trail.stations.iter().zip(histories).enumerate() {
            let life = trail.life(station);
            let width = trail.width_at(station);
            if !COUNTED_LIFE.contains(&life) || width < NO_WIDTH {
                past.forget();
                continue;
            }
            let ideal_u = trail.u(station);
            let along = trail.fraction_along(station, mapping);
            // A ribbon that is laid at a slant to its path is that much narrower.
            let slant = if facing.follows_orientation() {
                station.side.cross(station.tailward.normalize_or_zero()).length()
            } else {
                1.0
            };
            let projection =
                aligned.get(index).map(|link| Projection::nearest(&surface.links, *link, station, ideal_u));
            // Errors are measured on the nearest stretch, and jitter on the one that was followed.
            let followed = projection.and_then(|projection| {
                projection.hopped_from(
                    past.last_projection.as_ref()?,
                    &surface.links,
                    station,
                    ideal_u,
                    wraps,
                )
            });
            past.last_projection = followed.or(projection);
            match past.last_projection {
                Some(projection) => {
                    let jitter = past.offsets.push(time, projection.position - station.centre);
                    jitter.into_iter().for_each(|jitter| sums.swim.add(jitter.length_squared()));
                }
                None => past.offsets.forget(),
            }
            let [nearest, followed] = [projection, followed]
                .map(|projection| projection.map(|projection| projection.stretch(&surface.links)));
            let mut flicker = Mean::default();
            let mut path_error = Mean::default();
            let mut texture = None;
            let tip = station.centre + station.side * 0.5 * width;
            let at_tip = nearest
                .filter(|_| facing == Facing::Blade)
                .and_then(|stretch| stretch.to_far_edge(surface, tip));
            let at_centre = projection.map(|projection| projection.position.distance_squared(station.centre));
            at_centre.into_iter().chain(at_tip).for_each(|square| path_error.add(square));

            // No one of a star's planes is the ideal one.
            let has_sides = width >= MIN_WIDTH_FOR_SIDES && facing != Facing::Star;
            for (across, history) in PROBE_OFFSETS.into_iter().zip(&mut past.uv_errors) {
                if across != 0.0 && !has_sides {
                    history.forget();
                    continue;
                }
                let probe = station.centre + station.side * across;
                let hit = nearest.and_then(|stretch| stretch.nearest(surface, probe));
                let covering = hit.filter(|hit| hit.distance_squared <= 1.0);
                sums.coverage.add(f64::from(u8::from(covering.is_some())));
                if let Some(hit) = covering.filter(|_| slant > EDGEWISE) {
                    sums.width_error.add(hit.width / (width * slant) - 1.0);
                }
                let Some(hit) = hit else {
                    history.forget();
                    continue;
                };
                let steady_hit = followed.and_then(|stretch| stretch.nearest(surface, probe)).unwrap_or(hit);
                texture.get_or_insert((along, steady_hit.uv.x));
                let mut error = steady_hit.uv - DVec2::new(ideal_u, 0.5 + across / width);
                if let Some(latest) = history.latest().filter(|_| wraps) {
                    error.x = latest.x + wrap(error.x - latest.x);
                }
                let u_error = hit.uv.x - ideal_u;
                if is_world {
                    self.world_errors.push(u_error);
                } else {
                    sums.uv_error.add((if wraps { wrap(u_error) } else { u_error } * TEXELS.x).powi(2));
                }
                history
                    .push(time, error)
                    .into_iter()
                    .for_each(|jitter| flicker.add((jitter * TEXELS).length_squared()));
            }
            sums.path_error.merge(path_error);
            sums.flicker.merge(flicker);
            self.flicker_by_span[span].merge(flicker);
            let reading = |projection: Projection| StationReading {
                station: station.index,
                distance_from_head: projection.distance_from_head,
                flicker,
                path_error,
                texture,
            };
            self.readings.extend(projection.map(reading));
        }
    }

    /// The mean is taken off one lifetime at a time. Frames cut corners, so every odometer falls
    /// slowly behind the tape's; nobody can see that, yet one mean for the run would count it.
    fn settle_world_errors(&mut self) {
        circular_deviations(&self.world_errors)
            .for_each(|error| self.sums.uv_error.add((error * TEXELS.x).powi(2)));
        self.world_errors.clear();
    }

    fn measure_head(&mut self, now: &Moment) {
        let width = self.trail.ideal.width;
        // On the frame of a teleport or a start, the new piece is one point and cannot be drawn.
        let drew_all_frame = self.previous.is_some_and(|before| {
            before.piece == now.piece && !now.vanishing && now.drawn - before.drawn > AT_REST * width
        });
        if let Some(head) = self.surface.links.first().filter(|_| drew_all_frame) {
            let gap = head.start.distance(now.settled / width);
            self.sums.head_gap = Some(self.sums.head_gap.map_or(gap, |largest| largest.max(gap)));
        }
    }

    fn measure_tail(&mut self, time: f64) {
        let (Some(last), Some((ideal_tail, piece))) = (self.surface.links.last(), self.trail.tail()) else {
            return self.tail_offsets.forget();
        };
        let tail = last.end();
        let same_piece = std::mem::replace(&mut self.tail_piece, piece) == piece;
        // Tails that cross a teleport a frame apart would otherwise pop by the teleport's size.
        let across_a_break =
            self.trail.across_breaks(piece).any(|end| end.distance(tail) < ideal_tail.distance(tail));
        if across_a_break || !same_piece {
            self.tail_offsets.forget();
        } else if let Some(jitter) = self.tail_offsets.push(time, tail - ideal_tail) {
            self.sums.tail_pop.add(jitter.length_squared());
        }
    }

    /// The middle of each span of time, and the flicker in it.
    pub(crate) fn flicker_over_time(&self) -> Vec<(f64, Option<f64>)> {
        let spans = self.flicker_by_span.iter().enumerate();
        spans.map(|(index, squares)| ((index as f64 + 0.5) * self.span, squares.root())).collect()
    }

    pub(crate) fn finish(mut self) -> Metrics {
        self.settle_world_errors();
        let sums = &self.sums;
        Metrics::from_fn(|metric| match metric {
            Metric::Flicker => sums.flicker.root(),
            Metric::UvError => sums.uv_error.root(),
            Metric::Swim => sums.swim.root(),
            Metric::PathError => sums.path_error.root(),
            Metric::HeadGap => sums.head_gap,
            Metric::TailPop => sums.tail_pop.root(),
            Metric::LengthError => sums.length_error.get(),
            Metric::WidthError => sums.width_error.get(),
            Metric::Coverage => sums.coverage.get(),
            Metric::Roughness => sums.roughness.root(),
            Metric::Skew => sums.skew.root(),
            Metric::Folds => sums.folds.get(),
        })
    }
}
