//! Draws a trail on the CPU as the view dresses it: textured, faded, blended and anti-aliased.

use std::ops::ControlFlow;

use fast_srgb8::{f32_to_srgb8, srgb8_to_f32};
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec4};
use trailbench_algorithms::Mapping;

use crate::mesh::FlatMesh;
use crate::metrics::{CROSSING, Ideal, IdealMesh};

/// Samples along each side of a pixel.
const FINE: i32 = 3;
/// The colours along a trail are looked up among so many.
const COLOURS: usize = 1024;

/// A picture in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Its width and height.
    pub size: [u32; 2],
    /// In sRGB, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(file)
    }
}

/// The part of the screen that is drawn.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// From the middle of the screen, in pixels.
    pub centre: DVec2,
    /// Pixels to a unit.
    pub scale: f64,
}

/// The ideal trail's nearest point to a sample, in the pass that is being drawn.
#[derive(Clone, Copy)]
struct Nearest {
    pass: f64,
    values: DVec3,
}

pub(super) struct Canvas {
    /// In samples.
    size: IVec2,
    /// Linear light.
    samples: Vec<Vec3>,
    nearest: Vec<Option<Nearest>>,
    paint: Paint,
}

struct Paint {
    background: Vec3,
    is_additive: bool,
    repeats: bool,
    texture_size: IVec2,
    /// Both are linear light, with premultiplied alpha.
    texels: Vec<Vec4>,
    colours: Vec<Vec4>,
}

fn light(colour: Vec3) -> Vec3 {
    colour.map(|part| srgb8_to_f32((part * 255.0).round() as u8))
}

impl Canvas {
    /// `width_px` is the trail's width, which decides how much of the texture's detail shows.
    pub(super) fn new(pixels: [u32; 2], ideal: &Ideal, width_px: f64) -> Self {
        let view = &ideal.view;
        let image = view.texture().image();
        let (texture_size, texels) = image.level_within((width_px * f64::from(FINE)) as u32);
        let texel =
            |[r, g, b, a]: &[u8; 4]| Vec3::from([*r, *g, *b].map(srgb8_to_f32)).extend(f32::from(*a) / 255.0);
        let paint = Paint {
            background: light(view.background()),
            is_additive: view.is_additive(),
            repeats: ideal.wraps() || ideal.mapping == Mapping::Tile,
            texture_size: glam::UVec2::from(texture_size).as_ivec2(),
            texels: texels.iter().map(texel).collect(),
            colours: Vec::new(),
        };
        let size = glam::UVec2::from(pixels).as_ivec2() * FINE;
        Self { size, samples: Vec::new(), nearest: vec![None; size.element_product() as usize], paint }
    }

    /// The mesh, and then the ideal trail.
    pub(super) fn draw_both(
        &mut self,
        mesh: &FlatMesh,
        ideal_mesh: &IdealMesh,
        ideal: &Ideal,
        window: Window,
    ) -> [Picture; 2] {
        let colour = |index: usize| {
            let colour = ideal.now.colours.at(index as f32 / (COLOURS - 1) as f32);
            light(colour.truncate()).extend(1.0) * colour.w
        };
        self.paint.colours = (0..COLOURS).map(colour).collect();
        let size = self.size;
        let to_samples = |place: DVec2| {
            (place * window.scale - window.centre) * DVec2::new(1.0, -1.0) * f64::from(FINE)
                + 0.5 * size.as_dvec2()
        };
        let bounds = [IVec2::ZERO, size];
        let place_of = |sample: IVec2| (sample.y * size.x + sample.x) as usize;

        self.clear();
        let _ = mesh.shade(to_samples, bounds, |_, sample, values| {
            self.paint.blend(&mut self.samples[place_of(sample)], values);
            ControlFlow::Continue(())
        });
        let drawn = self.picture();

        self.clear();
        let mut touched = Vec::new();
        let _ = ideal_mesh.flat.shade(to_samples, bounds, |triangle, sample, values| {
            let place = place_of(sample);
            let offered = Nearest { pass: ideal_mesh.passes[triangle], values };
            match self.nearest[place].replace(offered) {
                None => touched.push(place),
                Some(kept) if (kept.pass - offered.pass).abs() > CROSSING => {
                    self.paint.blend(&mut self.samples[place], kept.values)
                }
                Some(kept) if (kept.values.y - 0.5).abs() < (values.y - 0.5).abs() => {
                    self.nearest[place] = Some(kept)
                }
                Some(_) => {}
            }
            ControlFlow::Continue(())
        });
        for place in touched {
            if let Some(last) = self.nearest[place].take() {
                self.paint.blend(&mut self.samples[place], last.values);
            }
        }
        [drawn, self.picture()]
    }

    fn clear(&mut self) {
        self.samples.clear();
        self.samples.resize(self.nearest.len(), self.paint.background);
    }

    fn picture(&self) -> Picture {
        let size = self.size / FINE;
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        let mut sums = vec![Vec3::ZERO; size.x as usize];
        for rows in self.samples.chunks((self.size.x * FINE) as usize) {
            sums.fill(Vec3::ZERO);
            for row in rows.chunks(self.size.x as usize) {
                for (sum, [a, b, c]) in sums.iter_mut().zip(row.as_chunks::<{ FINE as usize }>().0) {
                    *sum += a.min(Vec3::ONE) + b.min(Vec3::ONE) + c.min(Vec3::ONE);
                }
            }
            pixels.extend(sums.iter().map(|sum| (*sum / (FINE * FINE) as f32).to_array().map(f32_to_srgb8)));
        }
        Picture { size: size.as_uvec2().into(), pixels }
    }
}

impl Paint {
    /// `values` are `u`, `v`, and the place along the colours.
    #[inline]
    fn blend(&self, sample: &mut Vec3, values: DVec3) {
        let along = (values.z * (COLOURS - 1) as f64 + 0.5) as usize;
        let colour = self.texel(values.truncate()) * self.colours[along.min(COLOURS - 1)];
        if colour.is_finite() {
            *sample = colour.truncate() + *sample * if self.is_additive { 1.0 } else { 1.0 - colour.w };
        }
    }

    #[inline]
    fn texel(&self, uv: DVec2) -> Vec4 {
        let size = self.texture_size;
        let u = if self.repeats { uv.x - uv.x.floor() } else { uv.x.clamp(0.0, 1.0) };
        // From the centre of the texel before the first, so that a cast rounds down.
        let place = Vec2::new(u as f32, uv.y.clamp(0.0, 1.0) as f32) * size.as_vec2() + 0.5;
        let next = place.as_ivec2();
        let t = place - next.as_vec2();
        let at = |x: i32, y: i32| {
            let x = if self.repeats { (x + size.x) % size.x } else { x.clamp(0, size.x - 1) };
            self.texels[(y.clamp(0, size.y - 1) * size.x + x) as usize]
        };
        let row = |y: i32| at(next.x - 1, y).lerp(at(next.x, y), t.x);
        row(next.y - 1).lerp(row(next.y), t.y)
    }
}
