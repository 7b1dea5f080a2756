//! Takes a run's meshes one frame after another, and sums up the metrics.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};
use trailbench_algorithms::{Facing, Mapping};

use super::ends::Ends;
use super::faults::Faults;
use super::frames::Frames;
use super::ideal_trail::{COUNTED_LIFE, EDGEWISE, IdealTrail, PROBE_OFFSETS};
use super::outline_faults::OutlineFaults;
use super::probe_history::ProbeHistory;
use super::projection::Projection;
use super::statistics::{Mean, circular_deviations, wrap};
use super::{Ideal, Metric, Metrics, Scene, TEXELS, WorstMoment, path_error, shape};
use crate::mesh::Triangles;

/// Where the ideal ribbon is narrower than these, it has no probes at all, and none to the sides.
const NO_WIDTH: f64 = 0.05;
const MIN_WIDTH_FOR_SIDES: f64 = 0.6;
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
    length_error: Mean,
    width_error: Mean,
    coverage: Mean,
    roughness: Mean,
    skew: Mean,
    folds: Mean,
    width_px: Mean,
}

/// What one station added to the sums in one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct StationReading {
    pub station: u64,
    /// Along the mesh's centreline.
    pub distance_from_head: f64,
    /// Of squares.
    pub flicker: Mean,
    /// The station's fraction along the ideal trail, and the mesh's `u` there.
    pub texture: Option<(f64, f64)>,
}

/// What a scorer makes of a run.
#[derive(Clone, Default)]
pub(crate) struct Scores {
    pub metrics: Metrics,
    /// Each fault's worst frame, the most visible first.
    pub moments: Vec<WorstMoment>,
    /// The middle of each span of time, and the flicker in it.
    pub flicker_over_time: Vec<(f64, Option<f64>)>,
}

pub(crate) struct Scorer {
    /// Of the last frame, from head to tail.
    pub(super) readings: Vec<StationReading>,
    /// In the last frame.
    pub(super) centreline_length: f64,
    scene: Scene,
    /// One for each of the trail's stations.
    histories: VecDeque<ProbeHistory>,
    outline: Option<OutlineFaults>,
    faults: Faults,
    frames: Frames,
    unavoidable: Option<f64>,
    legs: Vec<shape::Leg>,
    sums: Sums,
    ends: Ends,
    /// Under `world`: errors in `u` that wait for their mean, and since when.
    world_errors: Vec<f64>,
    world_errors_since: f64,
    span: f64,
    flicker_by_span: Vec<Mean>,
}

impl Scorer {
    pub(crate) fn new(ideal: &Ideal) -> Self {
        Self::following(IdealTrail::new(ideal.clone()))
    }

    pub(crate) fn following(trail: IdealTrail) -> Self {
        let duration = trail.ideal.path.duration();
        let spans = (duration / MIN_SPAN).round().clamp(1.0, MAX_SPANS);
        Self {
            readings: Vec::new(),
            centreline_length: 0.0,
            scene: Scene::new(trail),
            histories: VecDeque::new(),
            outline: Some(OutlineFaults::default()),
            faults: Faults::default(),
            frames: Frames::default(),
            unavoidable: None,
            legs: Vec::new(),
            sums: Sums::default(),
            ends: Ends::default(),
            world_errors: Vec::new(),
            world_errors_since: 0.0,
            span: duration / spans,
            flicker_by_span: vec![Mean::default(); spans as usize],
        }
    }

    /// A quicker scorer, which has no sound figures in pixels.
    pub(crate) fn of_probes_alone(self) -> Self {
        Self { outline: None, ..self }
    }

    /// Adds the mesh drawn at this time of the tape, which must not be before the last.
    pub(crate) fn add(&mut self, time: f64, triangles: &Triangles) {
        self.scene.align(time, triangles);
        if self.outline.is_some() {
            self.scene.trace_spine();
            self.frames.add(&self.scene.trail);
        }
        if time - self.world_errors_since > self.scene.ideal().now.lifetime + 1e-6 {
            self.settle_world_errors();
            self.world_errors_since = time;
        }
        self.measure_probes(time);
        self.ends.measure(&self.scene, &mut self.faults);
        let Scene { trail, surface, screen, .. } = &self.scene;
        let length = shape::trace_centreline(surface, &mut self.legs, &mut self.sums.roughness);
        self.centreline_length = length;
        if !trail.is_stub() {
            self.sums.length_error.add(length / trail.middle_length() - 1.0);
            let at_head = screen.at(trail.head());
            self.sums.width_px.add_weighted(at_head.scale.max(0.0), at_head.seen);
        }
        shape::add_skew(surface, &mut self.sums.skew);
        shape::add_folds(surface, &mut self.sums.folds);
        if let Some(outline) = &mut self.outline {
            path_error::from_mesh(&self.scene, &self.frames, &mut self.faults);
            let of_head = outline.measure(&self.scene, &self.frames, &mut self.faults);
            let at_head = screen.at(trail.head());
            let of_path = self.frames.newest_stray() * at_head.scale * at_head.seen;
            self.unavoidable = Some(self.unavoidable.unwrap_or_default().max(of_head).max(of_path));
        }
        self.faults.end_frame(time);
    }

    fn measure_probes(&mut self, time: f64) {
        let Self { scene, histories, sums, faults, frames, .. } = self;
        let Scene { trail, surface, aligner, screen, .. } = &*scene;
        ProbeHistory::follow(histories, &trail.stations);
        let Ideal { facing, mapping, .. } = trail.ideal;
        let wraps = trail.ideal.wraps();
        let is_world = mapping == Mapping::World;
        let span = ((time / self.span) as usize).min(self.flicker_by_span.len() - 1);
        let aligned = &aligner.matches;
        self.readings.clear();
        for (index, (station, past)) in trail.stations.iter().zip(histories).enumerate() {
            let life = trail.life(station);
            let width = trail.width_at(station);
            let ideal_u = trail.u(station);
            let projection =
                aligned.get(index).map(|link| Projection::nearest(&surface.links, *link, station, ideal_u));
            if width >= NO_WIDTH {
                path_error::from_ideal(station, projection.as_ref(), scene, frames, faults);
            }
            if !COUNTED_LIFE.contains(&life) || width < NO_WIDTH {
                past.forget();
                continue;
            }
            let local = screen.at(station.centre);
            let opacity = trail.opacity(station);
            let length_per_u = trail.length_per_u(station);
            let mut note = |fault: Metric, offset: DVec3| {
                if local.seen > 0.0 {
                    let square = local.project(offset).length_squared() * opacity * opacity;
                    faults.note_squared(fault, square, station.centre);
                }
            };
            let along = trail.fraction_along(station, mapping);
            // A ribbon that is laid at a slant to its path is that much narrower. A blade goes by its rungs.
            let slant = if facing.follows_orientation() && facing != Facing::Blade {
                station.side.cross(station.tailward.normalize_or_zero()).length()
            } else {
                1.0
            };
            // Errors are measured on the nearest stretch, and jitter on the one that was followed.
            let followed = projection
                .zip(past.last_projection)
                .and_then(|(own, last)| own.hopped_from(&last, &surface.links, station, ideal_u, wraps));
            past.last_projection = followed.or(projection);
            match past.last_projection {
                Some(projection) => {
                    let jitter = past.offsets.push(time, projection.position - station.centre);
                    if let Some(jitter) = jitter {
                        sums.swim.add(jitter.length_squared());
                        note(Metric::SwimPx, jitter);
                    }
                }
                None => past.offsets.forget(),
            }
            let [nearest, followed] = [projection, followed]
                .map(|projection| projection.map(|projection| projection.stretch(&surface.links)));
            let mut flicker = Mean::default();
            let mut texture = None;
            let tip = station.centre + station.side * 0.5 * width;
            let at_tip = nearest
                .filter(|_| facing == Facing::Blade)
                .and_then(|stretch| stretch.to_far_edge(surface, tip));
            let at_centre = projection.map(|projection| projection.position - station.centre);
            at_centre
                .into_iter()
                .chain(at_tip)
                .for_each(|offset| sums.path_error.add(offset.length_squared()));

            // No one of a star's planes is the ideal one.
            let has_sides = width >= MIN_WIDTH_FOR_SIDES && facing != Facing::Star;
            let mut centre_jump = None;
            for ((across, is_covered), history) in
                PROBE_OFFSETS.into_iter().zip(station.is_covered).zip(&mut past.probes)
            {
                if across != 0.0 && !has_sides {
                    history.uv_errors.forget();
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
                    history.uv_errors.forget();
                    continue;
                };
                let steady_hit = followed.and_then(|stretch| stretch.nearest(surface, probe)).unwrap_or(hit);
                texture.get_or_insert((along, steady_hit.uv.x));
                let ideal_uv = DVec2::new(ideal_u, 0.5 + across / width);
                let layers = |last: DVec3| {
                    followed.or(nearest).into_iter().flat_map(move |own| own.still_at(surface, probe, last))
                };
                let (error, jump) = history.uv_error(steady_hit, ideal_uv, wraps, centre_jump, layers);
                centre_jump.get_or_insert(jump);
                let u_error = hit.uv.x - ideal_u;
                if is_world {
                    self.world_errors.push(u_error);
                } else {
                    sums.uv_error.add((if wraps { wrap(u_error) } else { u_error } * TEXELS.x).powi(2));
                }
                if let Some(jitter) = history.uv_errors.push(time, error).filter(|_| !is_covered) {
                    flicker.add((jitter * TEXELS).length_squared());
                    let slip = station.tailward * (jitter.x * length_per_u);
                    note(Metric::FlickerPx, slip + station.side * (jitter.y * width));
                }
            }
            sums.flicker.merge(flicker);
            self.flicker_by_span[span].merge(flicker);
            let reading = |projection: Projection| StationReading {
                station: station.index,
                distance_from_head: projection.distance_from_head,
                flicker,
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

    /// For each station of the last frame: its fraction of the ideal trail from the head, and the mesh's `u` there.
    pub(crate) fn texture_along(&self) -> Vec<(f64, f64)> {
        self.readings.iter().filter_map(|reading| reading.texture).collect()
    }

    pub(crate) fn finish(mut self) -> Scores {
        self.settle_world_errors();
        let sums = &self.sums;
        let Ideal { hidden, width, sight, .. } = self.scene.ideal();
        let mut metrics = Metrics::from_fn(|metric| match metric {
            _ if hidden.contains(&metric) => None,
            Metric::Flicker => sums.flicker.root(),
            Metric::UvError => sums.uv_error.root(),
            Metric::Swim => sums.swim.root(),
            Metric::PathError => sums.path_error.root(),
            Metric::HeadGap => self.ends.head_gap,
            Metric::TailPop => self.ends.tail_pop(),
            Metric::LengthError => sums.length_error.get(),
            Metric::WidthError => sums.width_error.get(),
            Metric::Coverage => sums.coverage.get(),
            Metric::Roughness => sums.roughness.root(),
            Metric::Skew => sums.skew.root(),
            Metric::Folds => sums.folds.get(),
            Metric::WidthPx => sums.width_px.get(),
            Metric::UnavoidablePx => self.unavoidable.filter(|_| sums.width_px.get().is_some()),
            Metric::Severity | Metric::Jod => None,
            fault => self.faults.figure(fault, sight),
        });
        metrics.sight = *sight;
        let metrics = metrics.summed_up();
        let mut moments = self.faults.worst_moments(&metrics, *width);
        moments.retain(|moment| !hidden.contains(&moment.fault));
        let spans = self.flicker_by_span.iter().enumerate().filter(|_| !hidden.contains(&Metric::Flicker));
        let flicker_over_time =
            spans.map(|(index, squares)| ((index as f64 + 0.5) * self.span, squares.root())).collect();
        Scores { metrics, moments, flicker_over_time }
    }
}
