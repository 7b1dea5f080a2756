//! The README's first picture, and those of each fault round its threshold, pixel for pixel as they are measured.

use std::fmt::Write;
use std::fs::{self, File};

use base64::prelude::{BASE64_STANDARD, Engine};
use trailbench_algorithms::Registry;
use trailbench_harness::internal::Specimen;
use trailbench_harness::{Clock, Metric, Pacing, Replay, TapeSource, Thresholds, View};

use super::Outcome;
use super::blocks::{Block, checkout};
use super::quality::with_round_joins;

/// A fault's picture has so many of its specimen's rows, from the top.
const ROWS: u32 = 112;
const COLUMNS: u32 = 4;
const WIDTH: u32 = 250;
const LABEL_HEIGHT: u32 = 28;
/// Each part's tape, time, middle and height.
const PARTS: [(&str, f64, [f64; 3], u32); 2] =
    [("sword", 44.0 / 60.0, [-1.45, -0.1, 0.0], 310), ("zigzag", 25.0 / 60.0, [-18.2, 0.35, 0.0], 130)];

pub fn write(writes_files: bool) -> Outcome<Vec<Block>> {
    Metric::FAULTS.iter().filter(|_| writes_files).try_for_each(|fault| write_picture(*fault))?;
    Ok(vec![slash_and_corner()?])
}

fn slash_and_corner() -> Outcome<Block> {
    let registry = Registry::builtin();
    let cell_height = LABEL_HEIGHT + PARTS.iter().map(|(.., height)| height).sum::<u32>();
    let mut cells = String::new();
    for (index, algorithm) in (0..).zip(registry.algorithms()) {
        let x = index % COLUMNS * (WIDTH + 2);
        let mut y = index / COLUMNS * (cell_height + 2);
        let description = algorithm.description();
        let own_budget = if description.has_segment_per_frame { ", a segment for each frame" } else { "" };
        let name = format!("{}{own_budget}", description.name);
        write!(cells, r##"<rect x="{x}" y="{y}" width="{WIDTH}" height="{cell_height}" fill="#282828"/>"##)?;
        writeln!(cells, r##"<text x="{}" y="{}" fill="#eee">{name}</text>"##, x + 10, y + 21)?;
        y += LABEL_HEIGHT;
        for (tape, time, middle, height) in PARTS {
            let tape = TapeSource::new(tape).load(1)?;
            let clock = Clock::new(60.0, Pacing::Steady, 1)?;
            let footage = Replay::new(&tape, algorithm, &with_round_joins()?.settings, clock)?.footage();
            let mut moment = footage.score()?.1.ok_or("nothing is drawn")?;
            moment.time = time;
            moment.position = middle;
            let [drawn, _] = footage.pictures(&moment, [WIDTH, height])?.ok_or("no frame is at that time")?;
            let data = BASE64_STANDARD.encode(drawn.to_png()?);
            writeln!(
                cells,
                r#"<image x="{x}" y="{y}" width="{WIDTH}" height="{height}" href="data:image/png;base64,{data}"/>"#
            )?;
            y += height;
        }
    }
    let width = COLUMNS * (WIDTH + 2) - 2;
    let height = (registry.algorithms().len() as u32).div_ceil(COLUMNS) * (cell_height + 2) - 2;
    let text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"16\">\n{cells}</svg>\n"
    );
    Ok(Block { file: "docs/slash-and-corner.svg", name: None, text })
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
