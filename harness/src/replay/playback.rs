//! Lays a recording over its tape, and measures it.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use trailbench_algorithms::{Facing, Mapping, Settings};

use super::header_check;
use crate::import::{Recording, Shape, Widening};
use crate::mesh::{DrawSize, Triangles};
use crate::metrics::{Fit, Ideal, Metric, Metrics, Scene, Scorer, Scores, WorstMoment};
use crate::support::error::quoted;
use crate::support::statistics::median;
use crate::support::{Error, limits};
use crate::tape::{CameraPath, Reading, Row, Rows, Stage, Tape, median_step};
use crate::view::View;

const FLICKERS: [Metric; 2] = [Metric::Flicker, Metric::FlickerPx];
const OF_THE_TEXTURE: [Metric; 3] = [Metric::UvError, Metric::Skew, Metric::SkewPx];
/// The joins of a tube, or of a strip that a shader widens, would be ours and not the engine's.
const OF_THE_JOINS: [Metric; 6] =
    [Metric::OverlapPx2, Metric::SpikePx, Metric::NotchPx, Metric::Folds, Metric::Skew, Metric::SkewPx];

/// Measures the recording in this file. Without a `tape`, its own emitter positions are the tape.
pub fn score_recording(path: &Path, tape: Option<&Tape>) -> Result<Metrics, Error> {
    Ok(RecordingScore::new(path, tape, &View::default(), false)?.metrics)
}

/// What a player sees of one recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecordingScore {
    /// Its figures.
    pub metrics: Metrics,
    /// Its most visible fault in any frame.
    pub worst_moment: Option<WorstMoment>,
    /// For each visible fault by name, the time at which it is largest.
    pub visible_at: BTreeMap<String, f64>,
    /// How its meshes were read.
    pub mesh: MeshReading,
}

/// What a recording's meshes were found to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MeshReading {
    /// In a sentence.
    pub found: String,
    /// The same, as a header's `layout` would give it.
    pub layout: BTreeMap<String, String>,
    /// The mapping that it is measured under; `None` with no texture along the trail.
    pub mapping: Option<String>,
    /// What was skipped, and where the meshes do not fit the header.
    pub warnings: Vec<String>,
}

impl RecordingScore {
    /// As [`score_recording`], under any view. `with_jod` adds [`Metric::Jod`], round the worst moment.
    pub fn new(path: &Path, tape: Option<&Tape>, view: &View, with_jod: bool) -> Result<Self, Error> {
        let recording = Arc::new(Recording::open(path)?);
        let tape = tape.cloned().map_or_else(|| recording.own_tape(), Ok)?;
        let playback = recording.on(&tape, view)?;
        let mut scorer = Scorer::new(&playback.ideal);
        playback.play(.., |time, triangles, _| scorer.add(time, triangles))?;
        let Scores { metrics, moments, .. } = scorer.finish();
        let worst_moment = moments.first().copied();
        let jod =
            worst_moment.filter(|_| with_jod).map_or(Ok(None), |moment| playback.footage().jod(&moment))?;
        let visible_at = metrics.visible_at(&moments);
        Ok(Self {
            metrics: metrics.with(Metric::Jod, jod),
            worst_moment,
            visible_at,
            mesh: playback.reading(),
        })
    }
}

/// A recording on the tape that it was made on.
pub(crate) struct Playback {
    pub recording: Arc<Recording>,
    pub ideal: Ideal,
    /// On the tape's clock.
    pub times: Vec<f64>,
    pub scored_from: f64,
    /// How far the emitter typically is from the tape's, in widths.
    pub miss: f64,
    /// The time on its own clock at which the tape starts.
    pub offset: f64,
    origin: DVec3,
    warnings: Vec<String>,
}

impl Recording {
    pub(crate) fn own_tape(&self) -> Result<Tape, Error> {
        let last = self.path_rows[self.path_rows.len() - 1];
        // A single frame is a tape on which nothing moves.
        let rest = (last.time == self.path_rows[0].time).then(|| Row::at(last.time + 1.0, last.position));
        let rows: Rows = self.path_rows.iter().copied().chain(rest).collect();
        Tape::from_rows(&self.file_name(), rows, Reading::of_format("recording"))
            .map_err(|error| error.in_file(self.path.display()))
    }

    /// By its typical frame, in whole frames a second.
    pub(crate) fn fps(&self) -> f64 {
        let step = median_step(self.rows.iter().map(|row| row.time)).unwrap_or(1.0);
        step.recip().round().clamp(*limits::FPS.start(), *limits::FPS.end())
    }

    /// Its times may count from the tape's start, or share the tape's clock.
    pub(crate) fn on(self: &Arc<Self>, tape: &Tape, view: &View) -> Result<Playback, Error> {
        let aim = &self.aim;
        let tape = &*tape.played_out(&aim.settings);
        let [from_start, same_clock] = [0.0, tape.start_time].map(|offset| {
            let misses = self
                .rows
                .iter()
                .map(|row| tape.at(row.time - offset).position().distance(row.position - tape.origin));
            let outside = self.rows.iter().position(|row| !tape.covers(row.time - offset));
            (median(misses).unwrap_or_default() / aim.settings.width(), outside, offset)
        });
        let prefers_same_clock =
            (same_clock.0, same_clock.1.is_some()) < (from_start.0, from_start.1.is_some());
        let (miss, outside, offset) = if prefers_same_clock { same_clock } else { from_start };
        if miss > 1.0 {
            let name = quoted(&tape.name);
            let cause = format!(
                "the recording was not made on the tape {name}: its emitter is typically {miss:.1} widths from the \
                 tape's; for a built-in tape, give the same --seed"
            );
            return Err(Error::new(cause).in_file(self.path.display()));
        }
        if let Some(frame) = outside {
            let time = self.rows[frame].time;
            let duration = tape.duration();
            return Err(self.locate(error!("time {time} is outside the tape's {duration} s"), frame));
        }
        let mut filmed = tape.clone();
        self.set_camera(&mut filmed.stage, offset, tape.origin);
        let is_flat = aim.camera.is_none() && aim.settings.facing() != Facing::Camera;
        let ideal = |settings: &Settings, mapping: Mapping| {
            let mut ideal = Ideal::new(&filmed, settings, mapping, view, self.fps(), is_flat);
            ideal
                .hidden
                .extend(FLICKERS.iter().filter(|_| !self.layout.is_textured() || self.layout.is_frozen));
            ideal.hidden.extend(OF_THE_TEXTURE.iter().filter(|_| !self.layout.is_textured()));
            ideal.hidden.extend(OF_THE_JOINS.iter().filter(|_| self.layout.shape != Shape::Ribbon));
            ideal
        };
        let given = aim.mapping.filter(|_| self.layout.is_textured());
        let times: Vec<f64> = self.rows.iter().map(|row| row.time - offset).collect();
        let mut playback = Playback {
            recording: Arc::clone(self),
            ideal: ideal(&aim.settings, given.unwrap_or(Mapping::Stretch)),
            scored_from: times[0],
            times,
            miss,
            offset,
            origin: tape.origin,
            warnings: Vec::new(),
        };
        // A trail that is there from the first frame was drawn by motion that the tape lacks.
        if playback.times[0] <= 0.0 && spans_more_than(&playback.ribbon(0)?.0, 2.0 * playback.ideal.width) {
            playback.scored_from = playback.ideal.now.lifetime;
        }
        let (found, warnings) = header_check::check(self, &playback.ideal, &playback.fit())?;
        playback.warnings = [self.warnings.clone(), warnings].concat();
        if let Some(found) = found {
            let mut settings = aim.settings.clone();
            if matches!(found.mapping, Mapping::Tile | Mapping::World) {
                settings.set(&Settings::TILE_LENGTH, found.tile_length)?;
            }
            playback.ideal = ideal(&settings, found.mapping);
        }
        Ok(playback)
    }

    /// Gives a tape the camera that these ribbons face. The tape starts at `offset`, and lies round `origin`.
    pub(crate) fn set_camera(&self, stage: &mut Stage, offset: f64, origin: DVec3) {
        stage.camera = self.aim.camera.map(|camera| camera - origin);
        stage.is_camera_recorded = stage.camera.is_some();
        let of_tape = stage.camera_path.take().filter(|_| !stage.is_camera_recorded);
        stage.camera_path = CameraPath::from_rows(self.rows.iter().copied(), offset)
            .map(|path| path.around(origin))
            .or(of_tape);
    }
}

impl Playback {
    fn ribbon(&self, frame: usize) -> Result<(Triangles, DrawSize), Error> {
        let ideal = &self.ideal;
        let time = self.times[frame];
        let widening = Widening {
            camera: ideal.camera_at(&ideal.path.at(time)),
            plane_normal: ideal.now.plane_normal,
            width: ideal.settings.at(time).width(),
            width_curve: ideal.width_curve,
            curves_by_u: ideal.curves_by == ideal.mapping && self.recording.layout.is_textured(),
        };
        self.recording.ribbon(frame, self.origin, &widening)
    }

    fn fit(&self) -> Fit {
        let mut fit = Fit::new(&self.ideal);
        for frame in self.recording.surveyed_frames() {
            // A frame that cannot be read is refused when it is played, so that the first such is named.
            if self.times[frame] >= self.scored_from
                && let Ok((ribbon, _)) = self.ribbon(frame)
            {
                fit.add(self.times[frame], &ribbon);
            }
        }
        fit
    }

    pub(crate) fn reading(&self) -> MeshReading {
        let Recording { layout, aim, .. } = &*self.recording;
        let mapping = layout.is_textured().then(|| self.ideal.mapping.name().to_owned());
        let fitted = mapping
            .as_ref()
            .filter(|_| aim.mapping.is_none())
            .map(|name| format!(", which fits the {name} mapping"));
        MeshReading {
            found: format!("The mesh is {}{}.", layout.in_words(), fitted.unwrap_or_default()),
            layout: layout.keys(),
            mapping,
            warnings: self.warnings.clone(),
        }
    }

    /// Calls `visit` with the time, the ribbon and the engine's own size of every frame of `span` that counts.
    pub(crate) fn play(
        &self,
        span: impl RangeBounds<f64>,
        mut visit: impl FnMut(f64, &Triangles, DrawSize),
    ) -> Result<(), Error> {
        let mut scene = (!self.recording.layout.is_textured()).then(|| Scene::of(&self.ideal));
        for (frame, &time) in self.times.iter().enumerate().filter(|(_, time)| span.contains(time)) {
            let (mut ribbon, size) = self.ribbon(frame)?;
            if time >= self.scored_from {
                scene.iter_mut().for_each(|scene| scene.lay_u_by_length(time, &mut ribbon));
                visit(time, &ribbon, size);
            }
        }
        Ok(())
    }
}

fn spans_more_than(triangles: &Triangles, length: f64) -> bool {
    let mut corners = triangles.indices.iter().map(|index| triangles.positions[*index as usize]);
    corners.next().is_some_and(|first| corners.any(|corner| corner.distance(first) > length))
}
