//! The bar under the panels: play, step, scrub, and the simulated clock.

use egui::Ui;

use super::action_button;
use crate::model::{PACINGS, Transport};
use crate::viewer::{Action, Viewer};

/// The width that the time takes beside the scrubber.
const READOUT_WIDTH: f32 = 170.0;

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui) {
    ui.add_space(4.0);
    ui.add_enabled_ui(viewer.drawing.is_none(), |ui| ui.horizontal(|ui| playing(viewer, ui)));
    ui.horizontal_wrapped(|ui| clock(viewer, ui));
    ui.add_space(2.0);
}

fn playing(viewer: &mut Viewer, ui: &mut Ui) {
    let Transport { mut time, playing, looping, .. } = viewer.setup.transport;
    action_button(viewer, ui, "⏮", false, Action::Rewind);
    action_button(viewer, ui, "⏴", false, Action::Step(-1));
    action_button(viewer, ui, if playing { "⏸" } else { "▶" }, false, Action::PlayOrPause);
    action_button(viewer, ui, "⏵", false, Action::Step(1));
    action_button(viewer, ui, "loop", looping, Action::Loop);

    let lead = viewer.stage.lead();
    let end = viewer.end();
    ui.spacing_mut().slider_width = (ui.available_width() - READOUT_WIDTH).max(40.0);
    let scrubber = egui::Slider::new(&mut time, 0.0..=end).clamping(egui::SliderClamping::Edits);
    if ui.add(scrubber.show_value(false).smart_aim(false).trailing_fill(true)).changed() {
        viewer.setup.transport.pause_at(time);
    }
    let frame = lead.frame_at(time);
    ui.monospace(format!("{:.3} s  frame {frame}", lead.times()[frame]));
}

fn clock(viewer: &mut Viewer, ui: &mut Ui) {
    let setup = &mut viewer.setup;
    ui.spacing_mut().slider_width = 110.0;
    ui.label("speed");
    let speed = egui::Slider::new(&mut setup.transport.speed, Transport::SPEEDS).logarithmic(true);
    ui.add(speed.clamping(egui::SliderClamping::Edits).suffix("×"));
    ui.separator();
    ui.label("simulated fps");
    // Typing goes past the slider's ends; the clock refuses what is past its own.
    let fps = egui::Slider::new(&mut setup.study.fps, 10.0..=240.0).logarithmic(true).min_decimals(0);
    ui.add(fps.clamping(egui::SliderClamping::Never).update_while_editing(false));
    for &pacing in PACINGS {
        ui.selectable_value(&mut setup.pacing, pacing, pacing.label());
    }
}
