//! The README's pictures, and those of each fault round its threshold, pixel for pixel as they are measured.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use tempfile::TempDir;
use trailbench_algorithms::{Algorithm, Facing, Mapping, Registry, Settings, Steady};
use trailbench_harness::internal::{Picture, Specimen};
use trailbench_harness::{Clock, Metric, Pacing, Replay, TapeSource, Thresholds, View};

use super::Outcome;
use super::blocks::{Block, checkout};

/// A fault's picture has so many of its specimen's rows, from the top.
const ROWS: u32 = 112;
const WIDTH: u32 = 250;
/// Each part's tape, time, middle and height.
const PARTS: [(&str, f64, [f64; 3], u32); 2] =
    [("sword", 44.0 / 60.0, [-1.45, -0.1, 0.0], 310), ("zigzag", 25.0 / 60.0, [-18.2, 0.35, 0.0], 130)];

/// A clip of the knight, with a time late in its strike and the middle of the picture.
const ATTACK: (&str, f64, [f64; 3]) = ("1H_Melee_Attack_Slice_Diagonal", 0.5, [0.0, 0.17, 0.42]);

/// A label over some pictures.
type Cell = (String, Vec<Picture>);

pub fn write(writes_files: bool) -> Outcome<Vec<Block>> {
    Metric::FAULTS.iter().filter(|_| writes_files).try_for_each(|fault| write_picture(*fault))?;
    let mut blocks = vec![Block { file: "docs/slash-and-corner.svg", name: None, text: slash_and_corner()? }];
    let knight = checkout().join("../shared/clips/knight.glb");
    if knight.exists() {
        blocks.push(Block { file: "docs/knight.svg", name: None, text: attack(&knight)? });
    }
    Ok(blocks)
}

fn slash_and_corner() -> Outcome<String> {
    let cell = |algorithm: &Algorithm| {
        let picture = |(tape, time, middle, height): (&str, f64, [f64; 3], u32)| {
            let tape = TapeSource::new(tape).load(1)?;
            still(
                Replay::new(&tape, algorithm, &Settings::default(), clock()?)?,
                time,
                middle,
                [WIDTH, height],
            )
        };
        let description = algorithm.description();
        let segments = description.at_frame_rate(&Settings::default(), 60.0).segments();
        Ok((
            format!("{}, {segments} segments", description.name),
            PARTS.map(picture).into_iter().collect::<Outcome<_>>()?,
        ))
    };
    grid(&Registry::builtin().algorithms().iter().map(cell).collect::<Outcome<Vec<Cell>>>()?, 4)
}

fn attack(knight: &Path) -> Outcome<String> {
    let folder = TempDir::new()?;
    let streak = |index: u32| {
        let [u, v] = [index % 256, index / 256].map(|texel| texel as f32 / 256.0);
        let light = 0.55 + 0.3 * (v * 75.0).sin() * (v * 29.0).cos() + 0.15 * (u * 60.0).sin();
        [200.0, 225.0, 255.0].map(|part| (part * light) as u8)
    };
    let texture = folder.path().join("streaks.png");
    fs::write(&texture, Picture { size: [256; 2], pixels: (0..256 * 256).map(streak).collect() }.to_png()?)?;
    let mut view = View::default();
    view.set("width_px", "250")?;
    view.set("texture", texture.to_string_lossy())?;
    let blade =
        Steady::builder().facing(Facing::Blade).blade_base([0.0, 0.2, 0.0]).blade_tip([0.0, 1.4, 0.0]);
    let settings = blade.lifetime(0.3).mapping(Mapping::Age).settings()?;
    let (clip, time, middle) = ATTACK;
    let mut source = TapeSource::new(knight.to_string_lossy());
    (source.track, source.clip) = (Some("1H_Sword".to_owned()), Some(clip.to_owned()));
    let tape = source.load(1)?;
    let cell = |name: &str| {
        let replay = Replay::new(&tape, Registry::builtin().algorithm(name)?, &settings, clock()?)?;
        Ok((name.to_owned(), vec![still(replay.with_view(&view), time, middle, [700, 500])?]))
    };
    grid(&["steady", "spline", "classic"].map(cell).into_iter().collect::<Outcome<Vec<Cell>>>()?, 3)
}

fn clock() -> Outcome<Clock> {
    Ok(Clock::new(60.0, Pacing::Steady, 1)?)
}

fn still(replay: Replay, time: f64, middle: [f64; 3], size: [u32; 2]) -> Outcome<Picture> {
    let footage = replay.footage();
    let mut moment = footage.score()?.1.ok_or("nothing is drawn")?;
    (moment.time, moment.position) = (time, middle);
    let [drawn, _] = footage.pictures(&moment, size)?.ok_or("no frame is at that time")?;
    Ok(drawn)
}

fn grid(cells: &[Cell], columns: u32) -> Outcome<String> {
    let width = cells[0].1[0].size[0];
    let label_height = columns * width / 35;
    let height = label_height + cells[0].1.iter().map(|picture| picture.size[1]).sum::<u32>();
    let [all_width, all_height] =
        [columns * (width + 2), (cells.len() as u32).div_ceil(columns) * (height + 2)].map(|side| side - 2);
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {all_width} {all_height}\" width=\"{all_width}\" font-family=\"sans-serif\" font-size=\"{}\">\n",
        all_width / 63
    );
    for (index, (label, pictures)) in (0..).zip(cells) {
        let [x, mut y] = [index % columns * (width + 2), index / columns * (height + 2)];
        write!(text, r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#282828"/>"##)?;
        writeln!(
            text,
            r##"<text x="{}" y="{}" fill="#eee">{label}</text>"##,
            x + 10,
            y + label_height * 4 / 5
        )?;
        y += label_height;
        for picture in pictures {
            let (data, height) = (BASE64_STANDARD.encode(picture.to_png()?), picture.size[1]);
            writeln!(
                text,
                r#"<image x="{x}" y="{y}" width="{width}" height="{height}" href="data:image/png;base64,{data}"/>"#
            )?;
            y += height;
        }
    }
    Ok(text + "</svg>\n")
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
