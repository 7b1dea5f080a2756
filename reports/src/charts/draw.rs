//! Draws the two kinds of chart, lines and stems, as SVG.
//!
//! Charts are narrow so that they can be read on a phone. Text is left to the viewer's own
//! sans-serif, so making them needs no font.

use itertools::Itertools;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use trailbench_harness::Interval;
use trailbench_harness::internal::{Failure, floored, printable};

use super::axis::Axis;
use super::look::{Canvas, DrawError, Drawn, Look};

const WIDTH: i32 = 440;
const HEADER: i32 = 46;
const LINE_PLOT: i32 = 280;
const X_LABELS: i32 = 44;
const TEXT_ROW: i32 = 18;
/// A stem has its label above it.
const STEM_ROW: i32 = 30;
const INK: RGBColor = RGBColor(32, 36, 40);
const FAINT_INK: RGBColor = RGBColor(90, 96, 104);
const GRID: RGBColor = RGBColor(226, 229, 233);

pub(crate) struct Chart {
    pub file_name: String,
    /// For readers who cannot see it.
    pub description: String,
    pub svg: String,
}

/// Marks a chart as ours. It holds the name, so that a copy under another name is the user's.
pub(crate) fn signature(file_name: &str) -> String {
    format!("<!-- Trailbench chart {file_name} -->")
}

/// What every chart has round its plot.
pub(super) struct Frame {
    pub name: String,
    pub title: String,
    pub subtitle: String,
    pub legend: Vec<(String, Look)>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub figure: Interval,
    pub is_ranked: bool,
}

pub(super) struct Lines {
    /// An axis, and its label.
    pub x: (Axis, String),
    pub y: (Axis, String),
    /// One for each entry of the legend. `None` is a missing value, and breaks the line.
    pub series: Vec<Vec<Option<(f64, Mark)>>>,
}

pub(super) struct Stems {
    pub x: (Axis, String),
    /// A heading, and a mark for each entry of the legend.
    pub groups: Vec<(Option<String>, Vec<Option<Mark>>)>,
    /// A dotted line at one value, and a note that says what it is.
    pub rule: Option<(f64, &'static str)>,
}

/// What is drawn over lines, and notes that say what it is.
#[derive(Default)]
pub(super) struct Marks {
    /// Points that get a ring and a name.
    pub rings: Vec<((f64, f64), &'static str)>,
    /// Dotted lines at one `x`, and at one `y`.
    pub rule: Option<f64>,
    pub level: Option<f64>,
    pub notes: Vec<&'static str>,
}

impl Frame {
    pub(super) fn lines(&self, mut lines: Lines, over: &Marks) -> Result<Chart, Failure> {
        for point in lines.series.iter_mut().flatten() {
            *point = point.filter(|(x, mark)| lines.x.0.holds(*x) && lines.y.0.holds(mark.figure.value));
        }
        let marks: Vec<Option<Mark>> =
            lines.series.iter().flatten().map(|point| point.map(|(_, mark)| mark)).collect();
        let mut notes: Vec<&str> = over.notes.iter().copied().chain(hollow_note(&marks)).collect();
        if marks.iter().any(Option::is_none) {
            notes.push("Where a line has a gap, there was nothing to measure.");
        }
        self.draw(LINE_PLOT, &self.legend, &notes, |canvas, plot| {
            let pixel = draw_axes(plot, &lines.x, Some(&lines.y))?;
            let far = [f64::MIN_POSITIVE, f64::MAX];
            let rules =
                [over.rule.map(|x| far.map(|y| pixel(x, y))), over.level.map(|y| far.map(|x| pixel(x, y)))];
            rules.into_iter().flatten().try_for_each(|ends| dotted(canvas, ends))?;
            draw_series(canvas, &pixel, self, &lines)?;
            let centres: Vec<(i32, i32)> = over.rings.iter().map(|((x, y), _)| pixel(*x, *y)).collect();
            for (&(x, y), (_, name)) in centres.iter().zip(&over.rings) {
                canvas.draw(&Circle::new((x, y), 12, INK.stroke_width(2)))?;
                // Away from the other ring, and inside the chart.
                let is_lower = centres.iter().any(|other| (other.1, other.0) < (y, x));
                let centred = style(15.0, INK).pos(Pos::new(HPos::Center, VPos::Center));
                let place = (x.clamp(120, WIDTH - 48), y + if is_lower { 23 } else { -21 });
                canvas.draw_text(name, &centred, place)?;
            }
            Ok(())
        })
    }

    pub(super) fn stems(&self, stems: &Stems) -> Result<Chart, Failure> {
        let marks: Vec<Option<Mark>> = stems.groups.iter().flat_map(|(_, marks)| marks.clone()).collect();
        let headings = stems.groups.iter().filter(|(heading, _)| heading.is_some()).count() as i32;
        let height = headings * (TEXT_ROW + 4) + marks.len() as i32 * STEM_ROW + 6 + X_LABELS;
        let notes: Vec<&str> =
            stems.rule.map(|(_, note)| note).into_iter().chain(hollow_note(&marks)).collect();
        self.draw(height, &[], &notes, |canvas, plot| draw_stems(canvas, plot, self, stems))
    }

    fn draw(
        &self,
        plot_height: i32,
        legend: &[(String, Look)],
        notes: &[&str],
        plot: impl FnOnce(&Canvas, &Canvas) -> Drawn,
    ) -> Result<Chart, Failure> {
        let has_long_label = legend.iter().any(|(label, _)| label.chars().count() > 22);
        let columns = if has_long_label { 1 } else { 2 };
        let legend_rows = legend.len().div_ceil(columns) as i32;
        let legend_top = HEADER + plot_height + 20;
        let height = legend_top + (legend_rows + notes.len() as i32) * TEXT_ROW;
        let mut svg = String::new();
        let draw = |canvas: Canvas| -> Drawn {
            canvas.fill(&WHITE)?;
            canvas.draw_text(&shortened(&self.title, 46), &style(19.0, INK), (10, 14))?;
            canvas.draw_text(&shortened(&self.subtitle, 62), &style(15.0, FAINT_INK), (10, 33))?;
            plot(&canvas, &canvas.clone().shrink((0, HEADER), (WIDTH - 12, plot_height)))?;
            for (index, (label, look)) in (0..).zip(legend) {
                let x = 12 + index / legend_rows * WIDTH / 2;
                let y = legend_top + index % legend_rows * TEXT_ROW;
                look.line(&canvas, vec![(x, y), (x + 32, y)])?;
                look.marker(&canvas, (x + 34, y), true)?;
                canvas.draw_text(&shortened(label, 52), &style(16.0, INK), (x + 46, y))?;
            }
            for (row, note) in (legend_rows..).zip(notes) {
                canvas.draw_text(note, &style(15.0, FAINT_INK), (10, legend_top + row * TEXT_ROW))?;
            }
            canvas.present()
        };
        draw(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area())
            .map_err(Failure::other)?;

        let file_name = format!("{}.svg", self.name);
        svg.insert_str(svg.find('>').map_or(0, |end| end + 1), &signature(&file_name));
        Ok(Chart { file_name, description: printable(&format!("{}. {}", self.title, self.subtitle)), svg })
    }
}

fn hollow_note(marks: &[Option<Mark>]) -> Vec<&'static str> {
    let has_hollow = marks.iter().flatten().any(|mark| !mark.is_ranked);
    has_hollow.then_some("Hollow: out of bounds or over a limit, and so ruled out.").into_iter().collect()
}

fn style(size: f64, colour: RGBColor) -> TextStyle<'static> {
    TextStyle { color: colour.to_backend_color(), ..("sans-serif", size).into() }
        .pos(Pos::new(HPos::Left, VPos::Center))
}

/// Cuts from the middle, since names often differ only at their ends.
fn shortened(text: &str, max: usize) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
    if characters.len() <= max {
        return characters.into_iter().collect();
    }
    characters[..max / 2].iter().chain(&['…']).chain(&characters[characters.len() + 1 - max / 2..]).collect()
}

/// Draws the grid, the axes and their labels, and returns the way from values to pixels.
fn draw_axes(
    plot: &Canvas,
    x: &(Axis, String),
    y: Option<&(Axis, String)>,
) -> Result<impl Fn(f64, f64) -> (i32, i32) + use<>, DrawError> {
    let mut builder = ChartBuilder::on(plot);
    builder.x_label_area_size(X_LABELS).margin_left(8).y_label_area_size(if y.is_some() { 76 } else { 0 });
    let mut chart =
        builder.build_cartesian_2d(x.0.clone(), y.map_or(Axis::from_zero(1.0), |y| y.0.clone()))?;
    let mut mesh = chart.configure_mesh();
    mesh.bold_line_style(GRID).axis_style(FAINT_INK).label_style(style(16.0, INK)).x_desc(&x.1);
    match y {
        Some((_, label)) => mesh.y_desc(label),
        None => mesh.disable_y_mesh().disable_y_axis(),
    };
    mesh.draw()?;
    let coordinates = chart.as_coord_spec().clone();
    Ok(move |x: f64, y: f64| coordinates.translate(&(x, y)))
}

fn dotted(canvas: &Canvas, ends: [(i32, i32); 2]) -> Drawn {
    canvas.draw(&plotters::element::DashedPathElement::new(ends, 3, 3, INK.stroke_width(2)))
}

fn draw_series(
    canvas: &Canvas,
    pixel: &impl Fn(f64, f64) -> (i32, i32),
    frame: &Frame,
    lines: &Lines,
) -> Drawn {
    let looks_and_series = || frame.legend.iter().map(|(_, look)| *look).zip(&lines.series);
    for (look, series) in looks_and_series() {
        for unbroken in series.split(Option::is_none) {
            let points = unbroken.iter().flatten().map(|(x, mark)| pixel(*x, mark.figure.value));
            look.line(canvas, points.collect())?;
        }
    }
    // Small markers go last, so that they show where two contenders have the same value.
    for (look, series) in looks_and_series().sorted_by_key(|(look, _)| look.variant) {
        for &(x, Mark { figure, is_ranked }) in series.iter().flatten() {
            if figure.low < figure.high {
                canvas
                    .draw(&PathElement::new([pixel(x, figure.low), pixel(x, figure.high)], look.colour()))?;
            }
            look.marker(canvas, pixel(x, figure.value), is_ranked)?;
        }
    }
    Ok(())
}

fn draw_stems(canvas: &Canvas, plot: &Canvas, frame: &Frame, stems: &Stems) -> Drawn {
    let pixel = draw_axes(plot, &stems.x, None)?;
    let left = pixel(0.0, 0.0).0;
    if let Some((value, _)) = stems.rule {
        dotted(canvas, [0.0, 1.0].map(|y| pixel(value, y)))?;
    }
    let mut top = HEADER;
    for (heading, marks) in &stems.groups {
        if let Some(heading) = heading {
            let band = [(8, top + 2), (WIDTH - 12, top + TEXT_ROW + 2)];
            canvas.draw(&Rectangle::new(band, RGBColor(241, 243, 245).filled()))?;
            canvas.draw_text(&shortened(heading, 56), &style(16.0, INK), (12, top + 2 + TEXT_ROW / 2))?;
            top += TEXT_ROW + 4;
        }
        for ((label, look), mark) in frame.legend.iter().zip(marks) {
            let value = floored(mark.map(|mark| mark.figure.value), stems.x.0.floor());
            let text = format!("{}: {value}", shortened(label, 48));
            canvas.draw_text(&text, &style(15.0, INK), (left + 4, top + 11))?;
            if let Some(mark) = mark {
                let end = (pixel(mark.figure.value, 0.0).0, top + STEM_ROW - 6);
                look.line(canvas, vec![(left.min(end.0), end.1), end])?;
                look.marker(canvas, end, mark.is_ranked)?;
            }
            top += STEM_ROW;
        }
    }
    Ok(())
}
