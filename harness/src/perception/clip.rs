//! A short film of a trail and of the ideal trail, round one place, and its score.

use std::ops::Range;

use colorvideovdp::{Color, Cvvdp, DisplayModel, Image, Options};
use glam::DVec3;

use super::canvas::{Canvas, Picture, Window};
use crate::mesh::Triangles;
use crate::metrics::{Ideal, Scene, Screen};
use crate::support::Error;
use crate::view::{View, pixels_per_degree};

/// The score is pooled over all pixels and frames, so every scored clip has this size and length.
pub(super) const SIZE: [u32; 2] = [248, 248];
pub(super) const DURATION: f64 = 0.9;
/// ColorVideoVDP's loss grows with this power of an error's RMS over the picture.
const LOSS_EXPONENT: f64 = 0.93;
/// So much of a clip comes before its moment. A fault in a trail is mostly seen after it is laid.
const LEAD: f64 = 0.3;
/// A frame that comes sooner than this after the last is left out, as a 144 Hz display would.
const MIN_FRAME_TIME: f64 = 1.0 / 145.0;
/// Logs round their times to the microsecond.
const SAME_TIME: f64 = 1e-5;

pub(crate) struct Clip {
    scene: Scene,
    canvas: Canvas,
    /// At the clip's moment. A camera that does not move stays so.
    screen: Screen,
    window: Window,
    span: Range<f64>,
    times: Vec<f64>,
    /// The mesh, and the ideal trail.
    frames: Vec<[Picture; 2]>,
}

impl Clip {
    /// The clip that is scored, round a time and a settled position, within the `played` times.
    pub(crate) fn around(ideal: &Ideal, time: f64, position: DVec3, played: Range<f64>) -> Self {
        let start = (time - LEAD).min(played.end - DURATION).max(played.start);
        Self::new(ideal, time, position, SIZE, start - SAME_TIME..start + DURATION - SAME_TIME)
    }

    /// The frame at this time alone.
    pub(crate) fn still(ideal: &Ideal, time: f64, position: DVec3, size: [u32; 2]) -> Self {
        Self::new(ideal, time, position, size, time - SAME_TIME..time + SAME_TIME)
    }

    fn new(ideal: &Ideal, time: f64, position: DVec3, size: [u32; 2], span: Range<f64>) -> Self {
        let screen = Screen::of_frame(ideal, &ideal.path.at(time));
        Self {
            scene: Scene::of(ideal),
            canvas: Canvas::new(size, ideal, screen.scale * ideal.width),
            window: Window { centre: screen.pixels(position / ideal.width), scale: screen.scale },
            screen,
            span,
            times: Vec::new(),
            frames: Vec::new(),
        }
    }

    pub(crate) fn span(&self) -> Range<f64> {
        self.span.clone()
    }

    /// Draws the frame, if it belongs to the clip.
    pub(crate) fn add(&mut self, time: f64, triangles: &Triangles) {
        if !self.span.contains(&time) || self.times.last().is_some_and(|last| time - last < MIN_FRAME_TIME) {
            return;
        }
        self.scene.show(time, triangles);
        let scene = &self.scene;
        let screen = if scene.ideal().eye.moves() { scene.screen } else { self.screen };
        let window = Window { scale: screen.scale, ..self.window };
        let mesh = scene.flat_mesh(triangles, &screen);
        self.frames.push(self.canvas.draw_both(&mesh, &scene.ideal_mesh(&screen), scene.ideal(), window));
        self.times.push(time);
    }

    /// The mesh and the ideal trail in the last frame.
    pub(crate) fn into_still(mut self) -> Option<[Picture; 2]> {
        self.frames.pop()
    }

    /// `None` for a clip of under two frames.
    pub(crate) fn jod(&self) -> Result<Option<f64>, Error> {
        let [first, .., last] = self.times[..] else { return Ok(None) };
        let fps = (self.times.len() - 1) as f64 / (last - first);
        score(&self.frames, fps, self.scene.ideal().view.display()).map(Some)
    }
}

/// ColorVideoVDP's score for the first picture of each pair against the second.
///
/// It pools over the picture, which on a finer display takes less of the eye's field. So the loss is scaled to that of
/// a picture which takes as much as on the default display, and has no other fault.
pub fn score(frames: &[[Picture; 2]], fps: f64, display: &str) -> Result<f64, Error> {
    let image = |Picture { size, pixels }: &Picture| {
        let values = pixels.as_flattened().iter().map(|byte| f32::from(*byte) / 255.0);
        Image::new(size[0] as usize, size[1] as usize, 3, values.collect())
    };
    let predict = || {
        let [test, reference] =
            [0, 1].map(|side| frames.iter().map(|pair| image(&pair[side])).collect::<Result<Vec<_>, _>>());
        let metric = Cvvdp::new(DisplayModel::from_name(display)?, Options::default())?;
        metric.predict_video(&test?, &reference?, fps as f32, Color::Srgb)
    };
    let prediction = predict().map_err(|error| error!("the clip cannot be scored: {error}"))?;
    let smaller = pixels_per_degree(View::DEFAULT_DISPLAY) / pixels_per_degree(display);
    Ok(10.0 - (10.0 - f64::from(prediction.jod)) * smaller.powf(LOSS_EXPONENT))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A glowing line, whose right half shakes by `shift` pixels.
    fn line(frame: usize, shift: f64) -> Picture {
        let pixel = |index: usize| {
            let shift = if index % 96 < 48 { 0.0 } else { [shift, -shift][frame % 2] };
            let glow = (-(((index / 96) as f64 - 32.0 - shift) / 8.0).powi(2)).exp();
            [150.0, 180.0, 210.0].map(|part: f64| (40.0 + part * glow).round() as u8)
        };
        Picture { size: [96, 64], pixels: (0..96 * 64).map(pixel).collect() }
    }

    #[test]
    fn the_score_is_that_of_the_authors_own_program() {
        // ColorVideoVDP 0.5.7 from PyPI gave this for the same frames.
        let authors = 6.5578;
        let frames: Vec<_> = (0..20).map(|frame| [line(frame, 3.0), line(frame, 0.0)]).collect();
        let jod = score(&frames, 60.0, "standard_fhd").unwrap();
        assert!((jod - authors).abs() < 1e-3, "{jod}");
    }

    #[test]
    fn a_finer_display_loses_about_what_it_does_in_a_picture_of_the_same_angle() {
        // This one has twice the pixels to a degree, so that picture has twice the side.
        let padded = |Picture { pixels, .. }: Picture| {
            let pixel = |index: usize| {
                *pixels.get(index / 192 * 96 + index % 192).filter(|_| index % 192 < 96).unwrap_or(&[40; 3])
            };
            Picture { size: [192, 128], pixels: (0..192 * 128).map(pixel).collect() }
        };
        // Dark at its sides, so that the padding adds no edge.
        let dark = |mut picture: Picture| {
            picture
                .pixels
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| index % 96 > 80)
                .for_each(|(_, pixel)| *pixel = [40; 3]);
            picture
        };
        let frames: Vec<_> = (0..20).map(|frame| [line(frame, 1.0), line(frame, 0.0)].map(dark)).collect();
        let larger: Vec<_> = frames.iter().map(|pair| pair.clone().map(padded)).collect();
        let [scaled, twice_scaled] =
            [frames, larger].map(|frames| 10.0 - score(&frames, 60.0, "standard_4k").unwrap());
        let ratio = scaled / (twice_scaled / 0.5_f64.powf(LOSS_EXPONENT));
        assert!((ratio - 1.0).abs() < 0.15, "{ratio}");
    }
}
