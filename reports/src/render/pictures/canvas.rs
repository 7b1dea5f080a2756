//! A small picture in memory, which becomes a PNG inside the page.

use base64::prelude::{BASE64_STANDARD, Engine};
use trailbench_algorithms::glam::{DVec2, IVec2, UVec3};
use trailbench_harness::internal::Failure;

pub(super) type Colour = [u8; 3];

pub(super) const GROUND: Colour = [24, 27, 34];
pub(super) const LIGHT: Colour = [240, 240, 240];
pub(super) const DARK: Colour = [62, 104, 170];
/// Samples along each side of a pixel.
pub(super) const FINE: i32 = 3;

/// Sixteen squares by two, as in the viewer and in `player.js`.
pub(super) fn checker(uv: DVec2) -> Colour {
    if ((uv.x * 16.0).floor() + (uv.y.clamp(0.0, 0.99) * 2.0).floor()).rem_euclid(2.0) == 0.0 {
        LIGHT
    } else {
        DARK
    }
}

pub(super) struct Canvas {
    /// In samples.
    pub size: IVec2,
    samples: Vec<Colour>,
}

impl Canvas {
    pub(super) fn new(pixels: IVec2) -> Self {
        let size = pixels * FINE;
        Self { size, samples: vec![GROUND; size.element_product() as usize] }
    }

    /// Sets one sample, if it is on the canvas. Y is down.
    pub(super) fn set(&mut self, at: IVec2, colour: Colour) {
        if at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all() {
            self.samples[(at.y * self.size.x + at.x) as usize] = colour;
        }
    }

    pub(super) fn line(&mut self, [from, to]: [DVec2; 2], colour: Colour) {
        let steps = from.distance(to).min(f64::from(self.size.element_sum())).ceil() as i32;
        let pen = (-FINE..=FINE)
            .flat_map(|x| (-FINE..=FINE).map(move |y| IVec2::new(x, y)))
            .filter(|dot| dot.length_squared() < FINE * FINE);
        for step in 0..=steps {
            let centre = from.lerp(to, f64::from(step) / f64::from(steps.max(1))).as_ivec2();
            pen.clone().for_each(|dot| self.set(centre.saturating_add(dot), colour));
        }
    }

    pub(super) fn to_data_url(&self) -> Result<String, Failure> {
        let pixels = self.size / FINE;
        let mean = |pixel: i32| {
            let corner = IVec2::new(pixel % pixels.x, pixel / pixels.x) * FINE;
            let sample = |index: i32| {
                self.samples[((corner.y + index / FINE) * self.size.x + corner.x + index % FINE) as usize]
            };
            let sum: UVec3 = (0..FINE * FINE).map(|index| UVec3::from(sample(index).map(u32::from))).sum();
            (sum / (FINE * FINE) as u32).to_array().map(|part| part as u8)
        };
        let (bytes, mut file): (Vec<u8>, _) =
            ((0..pixels.element_product()).flat_map(mean).collect(), Vec::new());
        let mut encoder = png::Encoder::new(&mut file, pixels.x as u32, pixels.y as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::NoFilter);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&bytes))
            .map_err(Failure::other)?;
        Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file)))
    }
}
