//! Frames as PNG, animated PNG or GIF. Every frame is kept, since skipping some would hide flicker.

use std::io::Write;

use trailbench_harness::internal::Failure;

use crate::viewer::Format;

/// Browsers show a GIF's shorter frames for a tenth of a second.
const MIN_GIF_CENTISECONDS: f64 = 2.0;
/// From 1, for the best palette, to 30, for the quickest.
const GIF_SPEED: i32 = 10;

impl Format {
    /// Writes a frame for each duration in seconds. Returns a remark, if the format has one.
    pub(super) fn write(
        self,
        out: &mut dyn Write,
        size: [u32; 2],
        durations: &[f64],
        mut rgb_of: impl FnMut(usize) -> Result<Vec<u8>, Failure>,
    ) -> Result<&'static str, Failure> {
        if self == Self::Gif {
            return write_gif(out, size, durations, rgb_of);
        }
        let mut encoder = png::Encoder::new(out, size[0], size[1]);
        encoder.set_color(png::ColorType::Rgb);
        if self == Self::AnimatedPng {
            encoder.set_animated(durations.len() as u32, 0).map_err(Failure::other)?;
            encoder.set_compression(png::Compression::Fast);
        }
        let mut writer = encoder.write_header().map_err(Failure::other)?;
        for (index, seconds) in durations.iter().enumerate() {
            if self == Self::AnimatedPng {
                // 60,000 parts a second hold the usual frame rates exactly.
                let parts = (60_000.0 / seconds.ceil()).round();
                writer
                    .set_frame_delay((seconds * parts).round() as u16, parts as u16)
                    .map_err(Failure::other)?;
            }
            writer.write_image_data(&rgb_of(index)?).map_err(Failure::other)?;
        }
        writer.finish().map_err(Failure::other)?;
        Ok("")
    }
}

fn write_gif(
    out: &mut dyn Write,
    size: [u32; 2],
    durations: &[f64],
    mut rgb_of: impl FnMut(usize) -> Result<Vec<u8>, Failure>,
) -> Result<&'static str, Failure> {
    let [width, height] = size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(Failure::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(Failure::other)?;
    let mut keeps_time = true;
    for (index, seconds) in durations.iter().enumerate() {
        // Each is rounded alone: making up the difference later would add a judder of its own.
        let delay = (100.0 * seconds).round().max(MIN_GIF_CENTISECONDS);
        keeps_time &= (delay / (100.0 * seconds) - 1.0).abs() < 0.02;
        let frame = gif::Frame::from_rgb_speed(width, height, &rgb_of(index)?, GIF_SPEED);
        encoder.write_frame(&gif::Frame { delay: delay as u16, ..frame }).map_err(Failure::other)?;
    }
    encoder.into_inner().map_err(Failure::other)?;
    Ok(if keeps_time {
        ""
    } else {
        ". A GIF counts in steps of 10 ms from 20 ms, so its speed is off; a .png keeps it"
    })
}
