//! The names and figures on the panels.

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Painter, Rect, TextFormat, vec2};
use itertools::Itertools;
use trailbench_algorithms::Value;
use trailbench_harness::{LiveFigures, Metric, Metrics};

use super::labels::{MISSING, bytes, figure, milliseconds};
use super::{FAINT, TEXT, WARNING, colour_of, heat};
use crate::model::{Layout, Score, Setup};
use crate::viewer::Viewer;

/// In a panel smaller than this, the figures are brief.
const MIN_SIZE_FOR_DETAIL: [f32; 2] = [385.0, 260.0];
const SHOWN_FAULTS: usize = 3;
const MARGIN: f32 = 8.0;

/// What is known about one contender's trail at this frame.
#[derive(Default)]
pub(super) struct Readout {
    pub contender: usize,
    pub vertices: usize,
    pub upload_bytes: usize,
    pub live: LiveFigures,
    pub score: Score,
}

/// Runs of text in several colours, on a shade that keeps them legible over a trail.
#[derive(Default)]
struct Caption(LayoutJob);

impl Caption {
    fn add(&mut self, text: impl AsRef<str>, font: FontId, colour: Color32) {
        self.0.append(text.as_ref(), 0.0, TextFormat::simple(font, colour));
    }

    fn figures(&mut self, text: impl AsRef<str>, colour: Color32) {
        self.add(text, FontId::monospace(12.0), colour);
    }

    fn remark(&mut self, text: impl AsRef<str>, colour: Color32) {
        self.add(text, FontId::proportional(12.0), colour);
    }

    fn paint(mut self, painter: &Painter, panel: Rect, corner: Align2) -> Rect {
        let inside = panel.shrink(MARGIN);
        self.0.wrap.max_width = inside.width().max(1.0);
        let galley = painter.layout_job(self.0);
        let place = corner.align_size_within_rect(galley.size(), inside);
        painter.rect_filled(place.expand(3.0), 3.0, Color32::from_black_alpha(240));
        painter.galley(place.min, galley, TEXT);
        place
    }
}

fn name(setup: &Setup, contender: usize) -> Caption {
    let mut caption = Caption::default();
    let chosen = &setup.study.contenders[contender];
    caption.add(&chosen.label, FontId::proportional(18.0), colour_of(setup, contender));
    let pair = |(key, value): (&str, &Value)| format!("{}={value}", key.rsplit('.').next().unwrap_or(key));
    let own = chosen.settings.chosen().map(pair).join(", ");
    if !own.is_empty() {
        caption.remark(format!("\n{own}"), FAINT);
    }
    caption
}

/// All that a blind test's panel says before the pick.
pub(super) fn number(painter: &Painter, panel: Rect, number: usize) {
    let mut caption = Caption::default();
    caption.add(number.to_string(), FontId::proportional(18.0), TEXT);
    caption.paint(painter, panel, Align2::LEFT_TOP);
}

/// The captions of a panel with one contender.
pub(super) fn single(painter: &Painter, panel: Rect, setup: &Setup, readout: &Readout) {
    let mut title = name(setup, readout.contender);
    if setup.layout == Layout::Flip && setup.rival != setup.selected {
        title.remark(format!("\nA flips to {}", setup.study.contenders[setup.rival].label), FAINT);
    }
    if setup.blind.as_ref().is_some_and(|blind| blind.picked() == Some(readout.contender)) {
        title.remark("\nyour pick", TEXT);
    }
    title.paint(painter, panel, Align2::LEFT_TOP);

    let mut caption = Caption::default();
    if panel.width() < MIN_SIZE_FOR_DETAIL[0] || panel.height() < MIN_SIZE_FOR_DETAIL[1] {
        brief(&mut caption, readout, "\n");
        caption.paint(painter, panel, Align2::LEFT_BOTTOM);
        return;
    }
    let whole_tape = readout.score.whole_tape.as_ref();
    for fault in shown_faults(whole_tape) {
        let size = figure(whole_tape.and_then(|all| all.get(fault)), fault.floor());
        let mark = if readout.score.leads.contains(&fault) { "*" } else { " " };
        caption.figures(format!("{:<10} {size:>8} {:<3}{mark}  ", fault.noun(), fault.unit()), TEXT);
        match whole_tape.and_then(|all| all.times_threshold(fault)) {
            Some(times) if times >= 1.0 => {
                caption.figures(format!("  worst: visible, {times:.1}×\n"), WARNING)
            }
            Some(_) => caption.figures("  worst: not visible\n", FAINT),
            None => caption.figures("\n", FAINT),
        }
    }
    let flicker = figure(readout.live.flicker, Metric::Flicker.floor());
    caption.figures(format!("flicker    {flicker:>8} texels"), TEXT);
    caption.figures("  last half second\n", FAINT);
    caption.figures(format!("vertices   {:>8}       ", readout.vertices), TEXT);
    caption.figures(format!("  upload {}\n", bytes(readout.upload_bytes)), FAINT);
    caption.figures(format!("cost       {:>8} ns    ", cost(readout)), TEXT);
    caption.figures(if cfg!(debug_assertions) { "  CPU, debug build" } else { "  CPU, a frame" }, FAINT);
    if let Some(reason) = whole_tape.and_then(|all| all.unranked_because()) {
        caption.remark(format!("\nNot ranked: {reason}"), WARNING);
    }
    let place = caption.paint(painter, panel, Align2::LEFT_BOTTOM);
    let track = Rect::from_min_size(place.min - vec2(3.0, 10.0), vec2(place.width() + 6.0, 5.0));
    flicker_bar(painter, track, readout.live.flicker);
}

/// The faults that are nearest to their thresholds or furthest over them, in the tape's worst second.
fn shown_faults(whole_tape: Option<&Metrics>) -> Vec<Metric> {
    let times = |fault: &Metric| whole_tape.and_then(|all| all.times_threshold(*fault)).unwrap_or(0.0);
    Metric::FAULTS
        .iter()
        .copied()
        .sorted_by(|a, b| times(b).total_cmp(&times(a)))
        .take(SHOWN_FAULTS)
        .collect()
}

/// Flicker as a length on the heat map's scale, which compares across panels at a glance.
fn flicker_bar(painter: &Painter, track: Rect, flicker: Option<f64>) {
    painter.rect_filled(track, 2.0, Color32::from_gray(40));
    if let Some(level) = flicker.map(heat::level) {
        let filled = track.with_max_x(track.left() + (level * track.width()).max(3.0));
        painter.rect_filled(filled, 2.0, heat::colour(level));
    }
}

fn cost(readout: &Readout) -> String {
    figure(readout.score.cost.map(|timing| timing.median), None)
}

/// `gap` stands between quality and cost.
fn brief(caption: &mut Caption, readout: &Readout, gap: &str) {
    let whole_tape = readout.score.whole_tape.as_ref();
    let fault = shown_faults(whole_tape)[0];
    let size = figure(whole_tape.and_then(|all| all.get(fault)), fault.floor());
    let is_visible = whole_tape.is_some_and(|all| !all.visible().is_empty());
    let colour = if is_visible { WARNING } else { TEXT };
    caption.figures(format!("{:<10} {size:>6} {:<3}{gap}", fault.noun(), fault.unit()), colour);
    caption.figures(format!("{:>3} vertices {:>5} ns", readout.vertices, cost(readout)), TEXT);
    if readout.score.whole_tape.as_ref().is_some_and(|all| all.unranked_because().is_some()) {
        caption.figures(" not ranked", WARNING);
    }
}

/// A line for each contender in the overlay.
pub(super) fn overlaid(painter: &Painter, panel: Rect, setup: &Setup, readouts: &[Readout]) {
    let labels = || setup.study.contenders.iter().map(|contender| &contender.label);
    let longest = labels().map(|label| label.chars().count()).max().unwrap_or_default().min(32);
    let mut caption = Caption::default();
    for (label, readout) in labels().zip(readouts) {
        let newline = if readout.contender > 0 { "\n" } else { "" };
        caption
            .figures(format!("{newline}{label:<longest$.longest$}  "), colour_of(setup, readout.contender));
        brief(&mut caption, readout, " ");
    }
    caption.paint(painter, panel, Align2::LEFT_BOTTOM);
}

/// The fleet scene's timings and upload. `uploaded` says what the bytes are.
pub(super) fn fleet(painter: &Painter, panel: Rect, viewer: &Viewer, upload_bytes: usize, uploaded: &str) {
    let Viewer { setup, fleet_meter: meter, driver, .. } = viewer;
    name(setup, setup.selected).paint(painter, panel, Align2::LEFT_TOP);
    let mut caption = Caption::default();
    let mut line = |name: &str, value: String, remark: &str| {
        caption.figures(format!("{name:<11}{value:>11}"), TEXT);
        caption.figures(format!("  {remark}\n"), FAINT);
    };
    line("ships", setup.ships.to_string(), "");
    line("frame time", milliseconds(meter.frame.median()), "no less than the screen's refresh");
    line("update", milliseconds(meter.update.median()), "one CPU thread");
    line("build", milliseconds(meter.build.median()), "one CPU thread");
    let draw_time = milliseconds(meter.gpu.median());
    let timed_by = if draw_time == MISSING { "the driver has no clock" } else { "by the driver's clock" };
    line("draw", draw_time, timed_by);
    line("uploaded", bytes(upload_bytes), &format!("a frame: {uploaded}"));
    if driver.is_software {
        caption.remark(format!("Software driver, {}: these are not a GPU's timings.", driver.name), WARNING);
    } else {
        caption.remark(&driver.name, FAINT);
    }
    if cfg!(debug_assertions) {
        caption.remark("\nDebug build: run with --release for the CPU's timings.", WARNING);
    }
    caption.paint(painter, panel, Align2::LEFT_BOTTOM);
}
