//! The README's pictures, and those of each fault round its threshold, pixel for pixel as they are measured.

use std::fmt::Write;
use std::fs::{self, File};

use base64::prelude::{BASE64_STANDARD, Engine};
use trailbench_algorithms::{Algorithm, Registry, Settings};
use trailbench_harness::internal::{Picture, Specimen};
use trailbench_harness::{Clock, Metric, Pacing, Replay, TapeSource, Thresholds, View};

use super::Outcome;
use super::blocks::{Block, checkout};

/// A fault's picture has so many of its specimen's rows, from the top.
const ROWS: u32 = 112;
const WIDTH: u32 = 250;
const LABEL_HEIGHT: u32 = 28;
const COLUMNS: u32 = 4;
const PARTS: [Part; 2] =
    [("sword", 44.0 / 60.0, [-1.45, -0.1, 0.0], 310), ("zigzag", 25.0 / 60.0, [-18.2, 0.35, 0.0], 130)];

/// A picture's tape, time, middle and height.
type Part = (&'static str, f64, [f64; 3], u32);

pub fn write(writes_files: bool) -> Outcome<Vec<Block>> {
    Metric::FAULTS.iter().filter(|_| writes_files).try_for_each(|fault| write_picture(*fault))?;
    Ok(vec![Block { file: "docs/slash-and-corner.svg", name: None, text: slash_and_corner()? }])
}

fn slash_and_corner() -> Outcome<String> {
    let registry = Registry::builtin();
    let height = LABEL_HEIGHT + PARTS.iter().map(|part| part.3).sum::<u32>();
    let rows = (registry.algorithms().len() as u32).div_ceil(COLUMNS);
    let [all_width, all_height] = [COLUMNS * (WIDTH + 2) - 2, rows * (height + 2) - 2];
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {all_width} {all_height}\" width=\"{all_width}\" font-family=\"sans-serif\" font-size=\"15\">\n"
    );
    for (index, algorithm) in (0..).zip(registry.algorithms()) {
        let [x, mut y] = [index % COLUMNS * (WIDTH + 2), index / COLUMNS * (height + 2)];
        let description = algorithm.description();
        let segments = description.at_frame_rate(&Settings::default(), 60.0).segments();
        let label = format!("{}, {segments} segments", description.name);
        write!(text, r##"<rect x="{x}" y="{y}" width="{WIDTH}" height="{height}" fill="#282828"/>"##)?;
        writeln!(text, r##"<text x="{}" y="{}" fill="#eee">{label}</text>"##, x + 10, y + 22)?;
        y += LABEL_HEIGHT;
        for part in PARTS {
            let (data, height) = (BASE64_STANDARD.encode(still(algorithm, part)?.to_png()?), part.3);
            let place = format!(r#"x="{x}" y="{y}" width="{WIDTH}" height="{height}""#);
            writeln!(text, r#"<image {place} href="data:image/png;base64,{data}"/>"#)?;
            y += height;
        }
    }
    Ok(text + "</svg>\n")
}

fn still(algorithm: &Algorithm, (tape, time, middle, height): Part) -> Outcome<Picture> {
    let (tape, clock) = (TapeSource::new(tape).load(1)?, Clock::new(60.0, Pacing::Steady, 1)?);
    let replay = Replay::new(&tape, algorithm, &Settings::default(), clock)?;
    let footage = replay.footage();
    let mut moment = footage.score()?.1.ok_or("nothing is drawn")?;
    (moment.time, moment.position) = (time, middle);
    let [drawn, _] = footage.pictures(&moment, [WIDTH, height])?.ok_or("no frame is at that time")?;
    Ok(drawn)
}

/// The fault at half, once and twice its threshold, side by side. Jitter is an animation of two frames.
fn write_picture(fault: Metric) -> Outcome<()> {
    let threshold = match fault {
        Metric::PathErrorPx => 10.0,
        _ => Thresholds::shipped(&View::default(), 60.0).size(fault).ok_or("a fault has no threshold")?,
    };
    let specimens = [0.5, 1.0, 2.0]
        .map(|times| Ok(Specimen::new(&View::default(), 60.0, fault, times * threshold)?.pictures()));
    let specimens: Vec<_> = specimens.into_iter().collect::<Outcome<_>>()?;
    let width = specimens[0][0].size[0];
    let is_jitter = matches!(fault, Metric::FlickerPx | Metric::SwimPx | Metric::TailPopPx);

    let folder = checkout().join("docs/faults");
    fs::create_dir_all(&folder)?;
    let mut encoder =
        png::Encoder::new(File::create(folder.join(format!("{}.png", fault.name())))?, 3 * width, ROWS);
    encoder.set_color(png::ColorType::Rgb);
    if is_jitter {
        encoder.set_animated(2, 0)?;
        encoder.set_frame_delay(1, 60)?;
    }
    let mut writer = encoder.write_header()?;
    for frame in 0..=usize::from(is_jitter) {
        let row = |row: usize| {
            specimens
                .iter()
                .flat_map(move |pictures| &pictures[frame].pixels[row * width as usize..][..width as usize])
        };
        writer.write_image_data(&(0..ROWS as usize).flat_map(row).flatten().copied().collect::<Vec<u8>>())?;
    }
    Ok(writer.finish()?)
}
