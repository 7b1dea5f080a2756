//! Reads a recording from any engine: a header, and then each frame's mesh, as JSON Lines.

mod arrays;
mod header;
mod layout;
mod motion;
mod rings;
mod survey;
mod widen;

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DVec3, Quat};
use serde::Deserialize;
use trailbench_algorithms::{Facing, Settings};

use crate::mesh::{DrawSize, Triangles};
use crate::support::error::quoted;
use crate::support::{Error, json, limits, text};
use crate::tape::{Reading, Row, Rows, UnknownEvents};
use arrays::Arrays;
use header::Aim;
pub(crate) use header::IDEAL_SETTINGS;
pub(crate) use layout::Shape;
use layout::{Layout, Topology};
pub(crate) use motion::RecordedBreak;
pub(crate) use widen::Widening;

pub(crate) const RECORDING_FORMAT: &str = "trailbench-meshes";
pub(crate) const RECORDING_VERSION: u32 = 1;

/// So many frames show how a mesh is laid out, and what it fits.
const SURVEYED_FRAMES: usize = 48;

/// A recording whose meshes are still text, and are read one at a time.
pub(crate) struct Recording {
    pub path: PathBuf,
    pub aim: Aim,
    pub layout: Layout,
    /// The emitter in each frame. There is at least one.
    pub rows: Vec<Row>,
    /// The same, with a row for each stop and start within a frame.
    pub path_rows: Vec<Row>,
    /// What was skipped, or looks wrong.
    pub warnings: Vec<String>,
    text: String,
    frames: Vec<Range<usize>>,
}

/// Whether the file starts as a recording does.
pub fn is_recording(path: &Path) -> bool {
    text::opening(path).is_some_and(|opening| {
        let start = text::without_leading_comments(&opening);
        start.starts_with(['{', '[']) && start.contains(&format!("\"{RECORDING_FORMAT}\""))
    })
}

/// The emitter's motion, as a tape.
pub(super) fn read_rows(path: &Path) -> Result<(Rows, Reading), Error> {
    let Recording { path_rows, warnings, .. } = Recording::read(path)?;
    Ok((path_rows.into(), Reading { warnings, ..Reading::of_format("recording") }))
}

impl Recording {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let read = || Self::read(path)?.surveyed();
        read().map_err(|error| error.in_file(path.display()))
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let (text, is_whole) = text::read_log(path, limits::RECORDING_BYTES)?;
        let text = json::to_strict(text)?;
        let (mut values, cut_off) = json::values_up_to_a_cut(&text)?;
        if let [list] = values[..] {
            values = json::items(list).unwrap_or(values);
        }
        let (header, frames) = values.split_first().ok_or_else(|| Error::new("the recording is empty"))?;
        let aim = header::read(header).map_err(|error| error.on_line(text::line_of(&text, header)))?;
        limits::check_samples(frames.len())?;
        let mut rows: Vec<Row> = Vec::new();
        let mut path_rows = Vec::new();
        let mut game_time = None;
        let mut unknown = UnknownEvents::default();
        for frame in frames {
            let events_of = |names: &str| unknown.parse(names, || text::line_of(&text, frame));
            let row = motion::read(frame, rows.last(), &mut game_time, &mut path_rows, events_of);
            rows.push(row.map_err(|error| error.on_line(text::line_of(&text, frame)))?);
        }
        ensure!(!rows.is_empty(), "the recording has a header but no frames");
        let cut_off = cut_off.map(|line| format!("line {line} is cut off, and is left out"));
        let unfinished = (!is_whole).then(|| "the gzip is cut off, and is read as far as it goes".to_owned());
        let warnings = cut_off.or(unfinished).into_iter().chain(unknown.warning()).collect();
        let span = |frame: &&str| text::offset_of(&text, frame)..text::offset_of(&text, frame) + frame.len();
        let frames = frames.iter().map(span).collect();
        Ok(Self {
            path: path.to_owned(),
            aim,
            layout: Layout::default(),
            rows,
            path_rows,
            warnings,
            text,
            frames,
        })
    }

    /// Works out the layout, and what the trail faces.
    fn surveyed(mut self) -> Result<Self, Error> {
        // A frame that cannot be read is refused when it is played, so that the first such is named.
        let read = |frame: usize| Some((self.arrays(frame).ok()?, self.head(frame)));
        let frames: Vec<(Arrays, DVec3)> = self.surveyed_frames().into_iter().filter_map(read).collect();
        self.layout = survey::layout(&frames, &self.aim)?;
        if self.layout.is_frozen {
            self.warnings.push(
                r#"`u` never changes; if no texture runs along the trail, give "layout":{"along":"none"}"#
                    .to_owned(),
            );
        }
        let meshes = || frames.iter().map(|(arrays, _)| &arrays.mesh);
        let has_only_vertices =
            meshes().all(|mesh| mesh.indices.is_empty()) && meshes().any(|mesh| !mesh.positions.is_empty());
        if self.layout.topology == Topology::Indexed && has_only_vertices {
            self.warnings
                .push("`indices` is empty, so nothing is drawn; for a strip, leave that key out".to_owned());
        }
        self.find_facing(&frames)?;
        Ok(self)
    }

    fn find_facing(&mut self, frames: &[(Arrays, DVec3)]) -> Result<(), Error> {
        if self.aim.camera.is_some() || self.aim.names_facing {
            return Ok(());
        }
        let width = self.aim.settings.width();
        // With no camera in the header, a ribbon lies in the XY plane, unless something shows otherwise.
        let is_off_plane = |position: &DVec3| (position.z - self.rows[0].position.z).abs() > 1e-3 * width;
        let moves_in_3d = self.rows.iter().any(|row| is_off_plane(&row.position));
        let is_filmed = self.rows.iter().any(|row| row.camera.is_some());
        let is_tilted = |(arrays, _): &(Arrays, DVec3)| {
            let mesh = arrays.clone().into_triangles(self.layout.topology);
            mesh.positions.iter().any(|position| (position.z - mesh.positions[0].z).abs() > 1e-3 * width)
        };
        let faces_camera = match self.layout.shape {
            Shape::Ribbon => is_filmed && (moves_in_3d || frames.iter().any(is_tilted)),
            Shape::Tube | Shape::Line => is_filmed || moves_in_3d,
        };
        if faces_camera {
            self.aim.settings.set(&Settings::FACING, "camera")?;
            // A camera that stands still is the same wherever it is logged.
            if self.rows.iter().all(|row| row.camera == self.rows[0].camera) {
                self.aim.camera = self.rows[0].camera;
                self.rows.iter_mut().chain(&mut self.path_rows).for_each(|row| row.camera = None);
            }
        } else if moves_in_3d {
            self.warnings.push(
                "the motion leaves the XY plane, but with no `camera` the ribbon is measured as if it lay in it".to_owned(),
            );
        }
        Ok(())
    }

    /// In order, and evenly spread over the emitter's way, so that idle time takes few of them.
    pub(crate) fn surveyed_frames(&self) -> Vec<usize> {
        let steps = self.rows.array_windows().map(|[from, to]| from.position.distance(to.position));
        let mut travelled = vec![0.0];
        // A step counts for a width at most, and never for nothing: there may be teleports, or no motion.
        let width = self.aim.settings.width();
        steps.for_each(|step| {
            travelled.push(travelled[travelled.len() - 1] + (step / width).clamp(1e-4, 1.0))
        });
        let reaching = |index: usize| {
            let goal = travelled[travelled.len() - 1] * (index as f64 / SURVEYED_FRAMES as f64);
            travelled.partition_point(|so_far| *so_far < goal)
        };
        let mut frames: Vec<usize> = (1..=SURVEYED_FRAMES).map(reaching).collect();
        frames.dedup();
        frames
    }

    /// Where the trail should start: on the emitter, or in the middle of its blade.
    fn head(&self, frame: usize) -> DVec3 {
        let Row { position, orientation, scale, .. } = self.rows[frame];
        let [base, tip] = self.aim.settings.blade();
        let turn = orientation.filter(|_| self.aim.settings.facing() == Facing::Blade).map(Quat::from_array);
        position
            + turn.map_or(DVec3::ZERO, |turn| {
                (turn * (scale.unwrap_or_default() * base.midpoint(tip))).as_dvec3()
            })
    }

    pub(crate) fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn arrays(&self, frame: usize) -> Result<Arrays, Error> {
        Arrays::read(&self.text[self.frames[frame].clone()], &self.aim.layout, self.rows[frame].position.z)
    }

    /// A frame's mesh as a ribbon with `u` along it, and the size of what the engine drew.
    /// Positions are from `origin`.
    pub(crate) fn ribbon(
        &self,
        frame: usize,
        origin: DVec3,
        widening: &Widening,
    ) -> Result<(Triangles, DrawSize), Error> {
        let arrays = self.arrays(frame).and_then(|arrays| arrays.checked(self.layout.topology));
        let arrays = arrays.map_err(|error| self.locate(error, frame))?;
        let index_count = arrays.mesh.indices.len();
        let mut mesh = arrays.into_triangles(self.layout.topology);
        mesh.positions.iter_mut().for_each(|position| *position -= origin);
        let size = DrawSize { indices: index_count.min(mesh.indices.len()), ..mesh.size() };
        Ok((self.layout.ribbon(mesh, widening), size))
    }

    pub(crate) fn locate(&self, error: Error, frame: usize) -> Error {
        error.on_line(text::line_at(&self.text, self.frames[frame].start)).in_file(self.path.display())
    }
}

fn parse<'a, T: Deserialize<'a>>(object: &'a str) -> Result<T, Error> {
    if !object.starts_with('{') {
        return Err(error!("each line must hold one whole JSON object, not {}", quoted(object)));
    }
    serde_json::from_str(object).map_err(|error| {
        let cause = json::cause(&error);
        let lines_before: usize =
            object.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let before = object.get(..lines_before + error.column()).unwrap_or_default();
        let key = before.rsplit_once("\":").and_then(|(ahead, _)| ahead.rsplit('"').next());
        Error::new(match key.filter(|_| !cause.starts_with("missing")) {
            Some(key) => format!("in {}: {cause}", quoted(key)),
            None => cause,
        })
    })
}
