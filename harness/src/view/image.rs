//! The texels of the three textures that are built in, and of a user's PNG.

use std::f32::consts::TAU;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use fast_srgb8::{f32_to_srgb8, srgb8_to_f32};
use glam::{Vec3, Vec4};

use crate::support::{Error, text};

/// The size in which flicker is counted, so that a texel here is a texel there.
const BUILT_IN_SIZE: [u32; 2] = [256, 64];
const LONGEST_SIDE: u32 = 4096;
/// A trail is seldom longer than this many widths, so more texels along it would not show.
const MAX_ASPECT: u32 = 16;

/// A texture with its smaller copies. The trail's head is on its left.
#[derive(Debug, PartialEq)]
pub struct Image {
    /// Of the largest copy.
    pub size: [u32; 2],
    /// How many copies there are.
    pub levels: u32,
    /// Each level after the one twice its size: sRGB, with alpha premultiplied in linear light.
    pub texels: Vec<u8>,
}

impl Image {
    /// Sixteen squares by two, each pair with a hue of its own so that sliding shows too.
    pub(super) fn checker() -> Self {
        Self::painted(|u, v| {
            let column = (u * 16.0) as u32;
            let row = (v * 2.0) as u32;
            let hue = TAU * (column / 2) as f32 / 8.0;
            let dark = Vec3::new(0.0, 1.0, 2.0).map(|third| 0.09 + 0.06 * (hue - TAU * third / 3.0).cos());
            if (column + row).is_multiple_of(2) { Vec4::new(0.9, 0.9, 0.9, 1.0) } else { dark.extend(1.0) }
        })
    }

    /// A bright core with soft edges, the same all along.
    pub(super) fn glow() -> Self {
        Self::painted(|_, v| {
            let inside = 1.0 - (2.0 * v - 1.0).powi(2);
            Vec4::splat(0.45 * inside.powi(2) + 0.55 * inside.powi(12))
        })
    }

    /// Tongues of fire that repeat without a seam.
    pub(super) fn flame() -> Self {
        Self::painted(|u, v| {
            let wave = |along: f32, across: f32, phase: f32| (TAU * (along * u + across * v) + phase).sin();
            let bent = 2.0 * v - 1.0 + 0.16 * wave(3.0, 0.3, 0.0) + 0.1 * wave(7.0, -0.6, 1.0);
            let tongues = 0.16 * wave(5.0, 1.7, 2.0 * wave(2.0, 0.5, 2.0))
                + 0.12 * wave(13.0, -2.3, 1.5 * wave(4.0, 1.0, 4.0));
            let edge = (8.0 * v.min(1.0 - v)).min(1.0);
            let heat = ((0.85 - bent * bent + tongues) * edge).clamp(0.0, 1.0);
            Vec4::new(1.0, 0.03 + 0.75 * heat.powi(4), 0.35 * heat.powi(10), 1.0) * heat.powf(1.5)
        })
    }

    pub(super) fn read_png(path: &Path) -> Result<Self, Error> {
        let broken = |error: png::DecodingError| error!("cannot be read as a PNG: {error}");
        let file = File::open(path).map_err(text::unreadable)?;
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder
            .set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
        let (width, height) = decoder.read_header_info().map_err(broken)?.size();
        let fits = width.max(height) <= LONGEST_SIDE;
        ensure!(fits, "the picture is {width} × {height}, over the limit of {LONGEST_SIDE} a side");
        let mut reader = decoder.read_info().map_err(broken)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes).map_err(broken)?;
        // What is left after the transformations is grey or colour, and then alpha.
        let channels = frame.color_type.samples();
        let texel = |bytes: &[u8]| {
            let colour = Vec3::from([0, 1, 2].map(|part| srgb8_to_f32(bytes[part % (channels - 1)])));
            colour.extend(1.0) * (f32::from(bytes[channels - 1]) / 255.0)
        };
        let texels = bytes[..frame.buffer_size()].chunks(channels).map(texel).collect();
        Ok(Self::with_levels([frame.width, frame.height], texels))
    }

    /// `paint` gives premultiplied linear light for a `u` and a `v`.
    pub fn painted(paint: impl Fn(f32, f32) -> Vec4) -> Self {
        let [width, height] = BUILT_IN_SIZE;
        let centre = |index: u32, count: u32| (index as f32 + 0.5) / count as f32;
        let texels = (0..width * height)
            .map(|index| paint(centre(index % width, width), centre(index / width, height)));
        Self::with_levels(BUILT_IN_SIZE, texels.collect())
    }

    /// The size and the texels of the largest copy that is at most so many texels across the trail.
    pub fn level_within(&self, across: u32) -> ([u32; 2], &[[u8; 4]]) {
        let mut size = self.size;
        let mut texels: &[[u8; 4]] = self.texels.as_chunks().0;
        while size[1] > across.max(1) || size[0] > MAX_ASPECT * across.max(1) {
            texels = &texels[(size[0] * size[1]) as usize..];
            size = size.map(|side| (side / 2).max(1));
        }
        (size, &texels[..(size[0] * size[1]) as usize])
    }

    /// The largest copy as a PNG for an engine, whose alpha is not premultiplied. It names its `maker`.
    pub fn to_png(&self, maker: &str) -> Result<Vec<u8>, png::EncodingError> {
        let straight = |texel: &[u8]| {
            let alpha = f32::from(texel[3].max(1)) / 255.0;
            [0, 1, 2]
                .map(|part| f32_to_srgb8(srgb8_to_f32(texel[part]) / alpha))
                .into_iter()
                .chain([texel[3]])
        };
        let texels = self.texels.chunks(4).take((self.size[0] * self.size[1]) as usize).flat_map(straight);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.add_text_chunk("Software".to_owned(), maker.to_owned())?;
        encoder.write_header()?.write_image_data(&texels.collect::<Vec<u8>>())?;
        Ok(bytes)
    }

    fn with_levels(size: [u32; 2], mut level: Vec<Vec4>) -> Self {
        let mut image = Self { size, levels: 0, texels: Vec::new() };
        let [mut width, mut height] = size.map(|side| side as usize);
        loop {
            image.levels += 1;
            let encoded = |light: &Vec4| {
                let [r, g, b] = light.truncate().to_array().map(f32_to_srgb8);
                [r, g, b, (light.w * 255.0).round() as u8]
            };
            image.texels.extend(level.iter().flat_map(encoded));
            if level.len() == 1 {
                return image;
            }
            let at = |x: usize, y: usize| level[y.min(height - 1) * width + x.min(width - 1)];
            let mean = |x: usize, y: usize| (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4.0;
            let [across, down] = [width, height].map(|side| (side / 2).max(1));
            level =
                (0..across * down).map(|index| mean(2 * (index % across), 2 * (index / across))).collect();
            [width, height] = [across, down];
        }
    }
}

#[cfg(test)]
mod tests {
    use png::{BitDepth, ColorType};

    use super::*;

    fn read(size: [u32; 2], colour: ColorType, depth: BitDepth, bytes: &[u8]) -> Result<Image, Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut encoder = png::Encoder::new(file.as_file(), size[0], size[1]);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
        }
        encoder.write_header().unwrap().write_image_data(bytes).unwrap();
        Image::read_png(file.path())
    }

    #[test]
    fn every_kind_of_png_gives_the_same_texture() {
        let white_then_black: [(ColorType, BitDepth, &[u8]); 7] = [
            (ColorType::Rgba, BitDepth::Eight, &[255, 255, 255, 255, 0, 0, 0, 255]),
            (ColorType::Rgb, BitDepth::Eight, &[255, 255, 255, 0, 0, 0]),
            (ColorType::Rgb, BitDepth::Sixteen, &[255, 255, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0]),
            (ColorType::Grayscale, BitDepth::One, &[0b1000_0000]),
            (ColorType::Grayscale, BitDepth::Sixteen, &[255, 255, 0, 0]),
            (ColorType::GrayscaleAlpha, BitDepth::Eight, &[255, 255, 0, 255]),
            (ColorType::Indexed, BitDepth::Four, &[0x01]),
        ];
        for (colour, depth, bytes) in white_then_black {
            // Half of white's light is 188 in sRGB.
            let expected = [255, 255, 255, 255, 0, 0, 0, 255, 188, 188, 188, 255];
            assert_eq!(read([2, 1], colour, depth, bytes).unwrap().texels, expected, "{colour:?} {depth:?}");
        }
    }

    #[test]
    fn a_clear_texel_lends_no_colour_and_a_huge_picture_is_refused() {
        let image = read([1, 2], ColorType::Rgba, BitDepth::Eight, &[255, 0, 0, 0, 0, 255, 0, 255]).unwrap();
        assert_eq!(image.texels[8..], [0, 188, 0, 128]);
        let refusal = read([4104, 1], ColorType::Grayscale, BitDepth::One, &[0; 513]).unwrap_err();
        assert!(refusal.to_string().contains("4104 × 1, over the limit of 4096"));
    }
}
