//! The controls, the panels' text and the overlays, in egui.

mod captions;
mod contenders;
mod curves;
mod dialog;
mod heat;
mod keys;
mod labels;
mod overlays;
mod panels;
mod settings;
mod sidebar;
mod timeline;

use egui::{Color32, Ui};

use crate::model::Setup;
use crate::render::Scene;
use crate::viewer::{Action, Notice, Viewer};

const SIDEBAR_WIDTH: f32 = 310.0;
const TEXT: Color32 = Color32::from_gray(225);
const FAINT: Color32 = Color32::from_gray(155);
const WARNING: Color32 = Color32::from_rgb(255, 200, 90);
const ERROR: Color32 = Color32::from_rgb(255, 130, 120);

/// The report's palette, Okabe and Ito's, in its order, with its dark colours made light.
///
/// An algorithm's first contender has its colour from the charts; the others take those left over.
fn colour_of(setup: &Setup, contender: usize) -> Color32 {
    const COLOURS: [[u8; 3]; 8] = [
        [230, 159, 0],
        [86, 180, 233],
        [0, 158, 115],
        [204, 121, 167],
        [240, 228, 66],
        [213, 94, 0],
        [140, 140, 255],
        [200, 200, 200],
    ];
    let names: Vec<&str> =
        setup.study.contenders.iter().map(|each| each.algorithm.description().name).collect();
    let is_repeat = |index: &usize| names[..*index].contains(&names[*index]);
    let algorithms = setup.registry.algorithms();
    let place = match algorithms.iter().position(|algorithm| algorithm.description().name == names[contender])
    {
        Some(place) if !is_repeat(&contender) => place,
        _ => algorithms.len() + (0..contender).filter(is_repeat).count(),
    };
    let [red, green, blue] = COLOURS[place % COLOURS.len()];
    Color32::from_rgb(red, green, blue)
}

/// Takes the input, lays out the controls and the panels' text, and returns the trails.
pub(crate) fn frame(viewer: &mut Viewer, ui: &mut Ui) -> Scene {
    let before = viewer.setup.clone();
    controls(viewer, ui);
    let pen = viewer.drawing.as_ref().and_then(|_| panels::pen(viewer, ui));
    viewer.advance(f64::from(ui.input(|input| input.unstable_dt)), pen, before);
    let scene = panels::panels(viewer, ui);
    viewer.size = scene.size;
    scene
}

/// Takes keys and dropped files, and shows all but the panels, which get the space that is left.
fn controls(viewer: &mut Viewer, ui: &mut Ui) {
    ui.ctx().set_theme(egui::Theme::Dark);
    ui.ctx().all_styles_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190)
    });
    if viewer.dialog.is_none() && !ui.ctx().text_edit_focused() {
        keys::pressed(ui).into_iter().for_each(|action| viewer.act(action));
    }
    for path in ui.input(|input| input.raw.dropped_files.clone()).into_iter().filter_map(|file| file.path) {
        viewer.act(Action::Open(path));
    }
    dialog::show(viewer, ui.ctx());
    keys::help(&mut viewer.shows_help, ui.ctx());
    if viewer.setup.shows_controls {
        egui::Panel::left("sidebar").resizable(false).exact_size(SIDEBAR_WIDTH).show_inside(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| sidebar::show(viewer, ui));
        });
        egui::Panel::bottom("timeline").show_inside(ui, |ui| timeline::show(viewer, ui));
    }
    messages(viewer, ui);
}

/// A strip over the panels for each thing that the user should know now.
fn messages(viewer: &mut Viewer, ui: &mut Ui) {
    let setup = &viewer.setup;
    let instruction = match (&viewer.drawing, &setup.blind) {
        (Some(_), _) => Some("Drag in any panel to draw. D ends the drawing and plays it.".to_owned()),
        (None, Some(blind)) => Some(match blind.picked() {
            None => "Blind test: click the trail that looks best, or press its number.".to_owned(),
            Some(picked) => format!(
                "You picked {}. B shuffles again; Esc ends the test.",
                setup.study.contenders[picked].label
            ),
        }),
        (None, None) => None,
    };
    if let Some(instruction) = instruction {
        egui::Panel::top("instruction").show_inside(ui, |ui| ui.colored_label(TEXT, instruction));
    }
    if let Some(export) = &viewer.export {
        egui::Panel::top("export")
            .show_inside(ui, |ui| ui.add(egui::ProgressBar::new(export.progress()).text("Writing…")));
    }
    let (colour, text) = match viewer.notice.clone() {
        Some(Notice::Done(text)) => (TEXT, text),
        Some(Notice::Warning(text)) => (WARNING, text),
        Some(Notice::Error(text)) => (ERROR, text),
        None => return,
    };
    egui::Panel::top("notice").show_inside(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            if ui.button("OK").clicked() {
                viewer.notice = None;
            }
            ui.colored_label(colour, text);
        });
    });
}

/// A button that does what its key does, and names that key.
fn action_button(viewer: &mut Viewer, ui: &mut Ui, text: &str, is_on: bool, action: Action) {
    let button = ui.add(egui::Button::new(text).selected(is_on));
    if keys::hint(&action).into_iter().fold(button, egui::Response::on_hover_text).clicked() {
        viewer.act(action);
    }
}
