//! The controls beside the panels.

use std::path::Path;

use clap::ValueEnum;
use egui::Ui;
use itertools::Itertools;

use super::labels::name_and_help;
use super::{FAINT, action_button, contenders};
use crate::model::{Camera, Layout, Look, MAX_SHIPS, Overlay, Shape, Texture};
use crate::viewer::{Action, FileJob, Viewer};

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui) {
    ui.add_space(6.0);
    ui.spacing_mut().slider_width = 70.0;
    tape(viewer, ui);
    ui.separator();
    view(viewer, ui);
    ui.separator();
    egui::CollapsingHeader::new("Look")
        .default_open(true)
        .show_unindented(ui, |ui| look(&mut viewer.setup.look, ui));
    ui.separator();
    if viewer.setup.hides_names() {
        ui.colored_label(FAINT, "Contenders are hidden until you pick.");
    } else {
        contenders::show(viewer, ui);
    }
}

fn tape(viewer: &mut Viewer, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let tapes = egui::ComboBox::from_id_salt("tape")
            .selected_text(&viewer.setup.tape.name)
            .width(180.0)
            .height(400.0);
        // The box would otherwise grow with a long name, and push its neighbours out.
        ui.allocate_ui([180.0, 20.0].into(), |ui| {
            tapes.truncate().show_ui(ui, |ui| tape_choices(viewer, ui))
        });
        action_button(viewer, ui, "Draw", viewer.drawing.is_some(), Action::Draw);
        action_button(viewer, ui, "? Keys", viewer.shows_help, Action::Help);
    });
    ui.horizontal_wrapped(|ui| {
        action_button(viewer, ui, "Open", false, Action::Ask(FileJob::Open));
        action_button(viewer, ui, "Save study", false, Action::Ask(FileJob::SaveStudy));
        action_button(viewer, ui, "Picture", false, Action::Ask(FileJob::SavePicture));
        action_button(viewer, ui, "Animation", false, Action::Ask(FileJob::SaveAnimation));
        if viewer.setup.sketch.is_some() || viewer.drawing.is_some() {
            action_button(viewer, ui, "Save drawing", false, Action::Ask(FileJob::SaveDrawing));
        }
    });
}

fn tape_choices(viewer: &mut Viewer, ui: &mut Ui) {
    let current = viewer.setup.tape.source.clone();
    if viewer.setup.sketch.is_some() && ui.selectable_label(current.is_none(), "drawing").clicked() {
        viewer.act(Action::ShowDrawing);
    }
    for source in viewer.setup.known_tapes() {
        let name = Path::new(&source.source).file_name().unwrap_or_default().to_string_lossy();
        let name = [&name.into_owned()].into_iter().chain(&source.track).chain(&source.clip).join(", ");
        if ui.selectable_label(current.as_ref() == Some(&source), name).clicked() {
            viewer.act(Action::ShowTape(source));
        }
    }
}

fn view(viewer: &mut Viewer, ui: &mut Ui) {
    let is_blind = viewer.setup.blind.is_some();
    ui.horizontal(|ui| {
        for (text, layout) in [
            ("Panels", Layout::Panels),
            ("Overlay", Layout::Overlay),
            ("A/B", Layout::Flip),
            ("Fleet", Layout::Fleet),
        ] {
            let action = if layout == Layout::Flip { Action::Flip } else { Action::Layout(layout) };
            action_button(viewer, ui, text, viewer.setup.layout == layout && !is_blind, action);
        }
        action_button(viewer, ui, "Blind test", is_blind, Action::BlindTest);
    });
    let viewpoint = viewer.setup.camera.viewpoint_for(viewer.stage.lead());
    if let Some(viewpoint) = choose(ui, "camera", viewpoint) {
        viewer.setup.camera = Camera::at(Some(viewpoint));
    }
    if viewer.setup.fleet().is_some() {
        let ships = egui::Slider::new(&mut viewer.setup.ships, 1..=MAX_SHIPS).logarithmic(true);
        ui.add(ships.update_while_editing(false).text("ships"));
    } else if !viewer.setup.hides_names() {
        row(ui, "show", |ui| {
            for &overlay in Overlay::value_variants() {
                let is_on = viewer.setup.shows(overlay);
                action_button(viewer, ui, &name_and_help(&overlay).0, is_on, Action::Toggle(overlay));
            }
        });
    }
}

fn look(look: &mut Look, ui: &mut Ui) {
    look.shape = choose(ui, "shape", look.shape).unwrap_or(look.shape);
    if look.shape != Shape::Cylinders {
        texture(ui, "texture", &mut look.first);
        ui.horizontal(|ui| {
            let mut has_second = look.second.is_some();
            if ui.checkbox(&mut has_second, "second texture").changed() {
                look.second = has_second.then_some(Texture::Glow);
            }
            if let Some(second) = &mut look.second
                && ui.button("swap").on_hover_text("A PNG that you open becomes the first texture").clicked()
            {
                std::mem::swap(&mut look.first, second);
            }
        });
        if let Some(second) = &mut look.second {
            texture(ui, "second", second);
            look.combine = choose(ui, "combine", look.combine).unwrap_or(look.combine);
        }
        look.chosen_blend = choose(ui, "blend", look.blend()).or(look.chosen_blend);
    }
    let brightness = egui::Slider::new(&mut look.brightness, Look::BRIGHTNESS).logarithmic(true);
    row(ui, "light", |ui| ui.add(brightness.clamping(egui::SliderClamping::Edits)));
}

fn texture(ui: &mut Ui, name: &str, chosen: &mut Texture) {
    row(ui, name, |ui| {
        for texture in Texture::BUILT_IN {
            if ui.selectable_label(texture.name() == chosen.name(), texture.name()).clicked() {
                *chosen = texture;
            }
        }
        if matches!(chosen, Texture::File(..)) {
            ui.selectable_label(true, "PNG").on_hover_text(chosen.name());
        }
    });
}

/// A name, and controls that line up with those of the other rows.
fn row<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal(|ui| {
        let taken = ui.label(name).rect.width();
        ui.add_space((48.0 - taken).max(0.0));
        ui.spacing_mut().item_spacing.x = 4.0;
        // A long row would else push the sidebar over the panels.
        ui.horizontal_wrapped(controls).inner
    })
    .inner
}

/// A row of all of a type's choices. Returns the one that was clicked.
fn choose<T: ValueEnum + PartialEq>(ui: &mut Ui, name: &str, current: T) -> Option<T> {
    row(ui, name, |ui| {
        let mut clicked = None;
        for choice in T::value_variants() {
            let (name, help) = name_and_help(choice);
            let label = ui.selectable_label(*choice == current, name);
            if help.into_iter().fold(label, egui::Response::on_hover_text).clicked() {
                clicked = Some(choice.clone());
            }
        }
        clicked
    })
}
