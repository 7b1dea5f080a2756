//! Flicker as a colour. The scale is fixed, so that panels, tapes and screenshots compare.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Rgba, vec2};

use super::FAINT;
use crate::render::COLOURS;

/// The powers of ten, in texels, at the ends of the scale.
const DECADES: [i32; 2] = [-2, 1];
/// Ever lighter, so that it reads without colour too.
const RAMP: [[u8; 3]; 5] = [[36, 60, 180], [130, 64, 190], [222, 84, 112], [252, 160, 56], [246, 246, 110]];
const UNMEASURED: Color32 = Color32::from_gray(70);
/// A reading colours the ribbon up to this fraction of its length away.
const REACH: f64 = 0.06;

/// Where a flicker lies on the scale, from 0 to 1.
pub(super) fn level(flicker: f64) -> f32 {
    ((flicker.log10() - f64::from(DECADES[0])) / f64::from(DECADES[1] - DECADES[0])).clamp(0.0, 1.0) as f32
}

pub(super) fn colour(level: f32) -> Color32 {
    let place = level * (RAMP.len() - 1) as f32;
    let [cooler, hotter] = [place.floor(), place.ceil()]
        .map(|stop| RAMP[stop as usize])
        .map(|[r, g, b]| Color32::from_rgb(r, g, b));
    cooler.lerp_to_gamma(hotter, place.fract())
}

/// Evenly spaced colours from head to tail, each that of the nearest reading.
pub(super) fn along_ribbon(readings: &[(f64, f64)]) -> Vec<[f32; 4]> {
    let colour_at = |index: usize| {
        let distance = |(along, _): &&(f64, f64)| (along - index as f64 / (COLOURS - 1) as f64).abs();
        let nearest = readings
            .iter()
            .filter(|reading| distance(reading) < REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        Rgba::from(nearest.map_or(UNMEASURED, |(_, flicker)| colour(level(*flicker)))).to_array()
    };
    (0..COLOURS).map(colour_at).collect()
}

/// The scale, in the panel's top right corner.
pub(super) fn legend(painter: &Painter, panel: Rect) {
    let bar = Rect::from_min_size(panel.right_top() + vec2(-164.0, 26.0), vec2(144.0, 8.0));
    let write = |place: Pos2, align: Align2, text: &str| {
        painter.text(place, align, text, FontId::proportional(11.0), FAINT)
    };
    write(bar.center_top() - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, "flicker, texels; grey: no probes");
    for step in (0..bar.width() as usize).step_by(4) {
        let patch = Rect::from_min_size(bar.min + vec2(step as f32, 0.0), vec2(4.0, bar.height()));
        painter.rect_filled(patch, 0.0, colour(step as f32 / (bar.width() - 4.0)));
    }
    for flicker in (DECADES[0]..=DECADES[1]).map(|decade| 10_f64.powi(decade)) {
        let place = bar.left_bottom() + vec2(level(flicker) * bar.width(), 2.0);
        write(place, Align2::CENTER_TOP, &flicker.to_string());
    }
}
