//! The ideal trail with one fault of a known size put on it, and nothing else wrong.
//!
//! It runs round a circle that fits the scored window, so that its head and its tail are always
//! in view. It does not fade, so a fault's size is its figure.

use glam::{DVec2, DVec3};
use trailbench_algorithms::{Mapping, Settings};

use super::canvas::Picture;
use super::clip::{Clip, DURATION, SIZE};
use crate::mesh::Triangles;
use crate::metrics::{Ideal, Metric, Screen};
use crate::support::Error;
use crate::tape::{Reading, Row, Tape};
use crate::view::{Texture, View};

/// Lengths are in widths. The speed, and the length of the texture, are those of a default trail.
const RADIUS: f64 = 2.5;
const SPEED: f64 = 20.0;
const TILE_LENGTH: f64 = 20.0;
const LIFETIME: f64 = 0.6;
const SAMPLE_RATE: f64 = 2400.0;
/// The length of a quad, or nearly.
const STEP: f64 = 0.05;
/// A spike or a notch tapers off over this length to either side.
const TAPER: f64 = 0.5;
/// A fault that has one place is this far along the circle: at its top.
const PLACE: f64 = 0.25 * LAP;
const LAP: f64 = std::f64::consts::TAU * RADIUS;
/// The times at which the top of the circle has the trail's two ends, and its middle.
const ENDS_ON_TOP: f64 = 0.88;
const MIDDLE_ON_TOP: f64 = 1.28;
/// A skewed quad is a width long, and is drawn in so many columns.
const SKEWED_COLUMNS: u32 = 10;

/// A trail with one fault.
pub struct Specimen {
    ideal: Ideal,
    fault: Metric,
    /// In widths, or in square widths.
    size: f64,
    fps: f64,
    /// Whether the fault shows for one frame alone.
    is_flash: bool,
}

impl Specimen {
    /// `size` is in pixels of the view. Flicker and skew do not show on `glow`, so they get `flame` instead.
    pub fn new(view: &View, fps: f64, fault: Metric, size: f64) -> Result<Self, Error> {
        let mut view = view.clone();
        view.set("fade", "off")?;
        if matches!(fault, Metric::FlickerPx | Metric::SkewPx) && view.texture() == Texture::Glow {
            view.set_texture(Texture::Flame);
        }
        let times = (0..=(2.0 * SAMPLE_RATE) as usize).map(|sample| sample as f64 / SAMPLE_RATE);
        let rows: Vec<Row> = times.map(|time| Row::at(time, outward(SPEED * time) * RADIUS)).collect();
        let tape = Tape::from_rows("circle", rows, Reading::default())?;
        let mut settings = Settings::default();
        settings.set(&Settings::WIDTH, 1.0)?;
        settings.set(&Settings::LIFETIME, LIFETIME)?;
        settings.set(&Settings::TILE_LENGTH, TILE_LENGTH)?;
        settings.set(&Settings::FACING, "plane")?;
        let ideal = Ideal::new(&tape, &settings, Mapping::Tile, &view, fps, true);
        let scale = Screen::of_frame(&ideal, &tape.at(0.0)).scale;
        let size = size / if fault == Metric::OverlapPx2 { scale * scale } else { scale };
        Ok(Self { ideal, fault, size, fps, is_flash: false })
    }

    /// The same, with the fault in one frame alone.
    #[must_use]
    pub fn in_one_frame(self) -> Self {
        Self { is_flash: true, ..self }
    }

    /// The first frame in which the fault is at the top.
    fn frame_on_top(&self) -> usize {
        let is_at_an_end = matches!(self.fault, Metric::HeadGapPx | Metric::TailPopPx);
        (if is_at_an_end { ENDS_ON_TOP } else { MIDDLE_ON_TOP } * self.fps).round() as usize
    }

    /// How many times as large the fault could be, and still be put on the trail.
    pub(super) fn headroom(&self) -> f64 {
        let largest = match self.fault {
            Metric::NotchPx => 0.5 * TAPER / TAPER.hypot(0.5),
            Metric::FacetPx => 0.5,
            _ => RADIUS,
        };
        largest / self.size
    }

    /// What the fault costs.
    pub fn lost_jod(&self) -> Result<f64, Error> {
        let mut clip = Clip::around(&self.ideal, 0.0, self.middle(), LIFETIME..LIFETIME + DURATION);
        self.frames().for_each(|(time, mesh)| clip.add(time, &mesh));
        Ok(clip.jod()?.map_or(f64::NAN, |jod| 10.0 - jod))
    }

    /// Two frames in a row, at the size that a player sees, with the fault at the top.
    pub fn pictures(&self) -> Vec<Picture> {
        let picture = |(time, mesh): (f64, Triangles)| {
            let mut clip = Clip::still(&self.ideal, time, self.middle(), SIZE);
            clip.add(time, &mesh);
            clip.into_still().map(|[drawn, _]| drawn)
        };
        self.frames().skip(self.frame_on_top()).take(2).filter_map(picture).collect()
    }

    fn middle(&self) -> DVec3 {
        -self.ideal.path.origin
    }

    fn frames(&self) -> impl Iterator<Item = (f64, Triangles)> {
        (0..((LIFETIME + DURATION) * self.fps) as usize)
            .map(|frame| (frame as f64 / self.fps, self.mesh(frame)))
    }

    fn mesh(&self, frame: usize) -> Triangles {
        let time = frame as f64 / self.fps;
        let shows = !self.is_flash || frame == self.frame_on_top();
        let size_of = |fault: Metric| if shows && self.fault == fault { self.size } else { 0.0 };
        // A shift by ±a on alternate frames is a jitter of 4a, and one by a in one frame is a jitter of 2a.
        let jitter =
            |fault: Metric| size_of(fault) * if self.is_flash { 0.5 } else { [0.25, -0.25][frame % 2] };
        let columns = if self.fault == Metric::SkewPx { SKEWED_COLUMNS } else { 1 };
        let head = SPEED * time - size_of(Metric::HeadGapPx);
        let tail = (SPEED * (time - LIFETIME) + jitter(Metric::TailPopPx)).max(0.0);

        // A polygon that is moved out by two thirds of its sagitta straddles the circle.
        let sagitta = size_of(Metric::FacetPx);
        let outer = RADIUS + sagitta * 2.0 / 3.0;
        let side = if sagitta > 0.0 { 2.0 * RADIUS * (1.0 - sagitta / outer).acos() } else { STEP };
        let step = side / (side / STEP).round().max(1.0);
        // A notch is measured to the nearest of its slopes, which is less than its depth.
        let depth = size_of(Metric::NotchPx) / (1.0 - (size_of(Metric::NotchPx) / TAPER).powi(2)).sqrt();
        let rung = |distance: f64| {
            let from_middle = ((distance - PLACE).rem_euclid(side) - 0.5 * side) / RADIUS;
            let polygon = if sagitta > 0.0 { (outer - sagitta) / from_middle.cos() } else { RADIUS };
            let nearness = (1.0 - from_place(distance).abs() / TAPER).max(0.0);
            let half_width = 0.5 * polygon / RADIUS + nearness * (size_of(Metric::SpikePx) - depth);
            let radius = polygon + jitter(Metric::SwimPx) + size_of(Metric::PathErrorPx);
            let u = (SPEED * time - distance + jitter(Metric::FlickerPx)) / TILE_LENGTH;
            let into_quad = distance.rem_euclid(1.0);
            (0..=columns).map(move |column| {
                let v = f64::from(column) / f64::from(columns);
                // What two affine triangles differ by from their quad.
                let skew = 4.0 * size_of(Metric::SkewPx) * (into_quad.min(v) - into_quad * v);
                let place = outward(distance) * (radius + (2.0 * v - 1.0) * half_width) + self.middle();
                (place, DVec2::new(u + skew / TILE_LENGTH, v))
            })
        };
        // Rungs stand still on the circle, with one at the fault's place in the lap that is seen.
        let place = PLACE + if sagitta > 0.0 { 0.0 } else { LAP * ((head - PLACE) / LAP).floor() };
        let fixed = (((tail - place) / step).ceil() as i64..=((head - place) / step).floor() as i64)
            .map(|index| place + index as f64 * step);
        let inner = fixed.rev().filter(|distance| (tail + 1e-6..head - 1e-6).contains(distance));
        let mut distances: Vec<f64> =
            [head].into_iter().chain(inner).chain([tail]).filter(|_| head > tail).collect();

        // A fold runs back for half its area and then on again, which draws that stretch twice more.
        let fold = 0.5 * size_of(Metric::OverlapPx2);
        if fold > 0.0 && place - fold > tail && place < head {
            distances.retain(|distance| !(place - fold - 1e-6..=place + 1e-6).contains(distance));
            let at = distances.partition_point(|distance| *distance > place);
            distances.splice(at..at, [place, place - fold, place, place - fold]);
        }
        let (positions, uvs) = distances.iter().flat_map(|distance| rung(*distance)).unzip();
        let row = columns + 1;
        let quads =
            (0..(distances.len() as u32).saturating_sub(1) * row).filter(|first| first % row < columns);
        let indices =
            quads.flat_map(|first| [0, 1, row, row, 1, row + 1].map(|corner| first + corner)).collect();
        Triangles { positions, uvs, q: Vec::new(), indices }
    }
}

/// The unit vector from the circle's middle to the point this far along it.
fn outward(distance: f64) -> DVec3 {
    DVec2::from_angle(distance / RADIUS).extend(0.0)
}

/// The way along the circle from the fault's place, in the nearest lap.
fn from_place(distance: f64) -> f64 {
    (distance - PLACE + 0.5 * LAP).rem_euclid(LAP) - 0.5 * LAP
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::{Scorer, Thresholds};

    #[test]
    fn each_specimens_figure_is_its_threshold() {
        // The skewed one is drawn finely, to look as a few large quads would.
        let faults = Metric::FAULTS.iter().filter(|fault| **fault != Metric::SkewPx);
        for (&fault, is_flash) in faults.flat_map(|fault| [(fault, false), (fault, true)]) {
            let thresholds = Thresholds::shipped(&View::default(), 60.0);
            let size = thresholds.size(fault).unwrap();
            // A flash at its own threshold counts as a lasting fault at that one's.
            let drawn = if is_flash { thresholds.flash_size(fault).unwrap() } else { size };
            let specimen =
                Specimen { is_flash, ..Specimen::new(&View::default(), 60.0, fault, drawn).unwrap() };
            let mut scorer = Scorer::new(&specimen.ideal);
            specimen.frames().for_each(|(time, mesh)| scorer.add(time, &mesh));
            let figure = scorer.finish().metrics.get(fault).unwrap();
            assert!((figure / size - 1.0).abs() < 0.1, "{} is {figure}, not {size}", fault.name());
        }
    }
}
