//! Who is compared, and with which settings.

use egui::{RichText, Ui};
use trailbench_algorithms::Settings;
use trailbench_harness::Contender;

use super::colour_of;
use super::settings::{self, InEffect};
use crate::model::{MAX_CONTENDERS, Setup};
use crate::viewer::Viewer;

pub(super) fn show(viewer: &mut Viewer, ui: &mut Ui) {
    let setup = &mut viewer.setup;
    // What `auto` comes to on this tape. The stage may be a frame behind, which does no harm here.
    let in_effect = &InEffect {
        settings: viewer.stage.player(setup.selected).settings(),
        colours: setup.look.colours(&Settings::default(), &setup.study.view),
    };
    // The settings up to the shape are those that a comparison usually turns on.
    let (usual, style) = Settings::SHARED.split_at(
        Settings::SHARED.iter().position(|setting| *setting == Settings::FACING).map_or(0, |last| last + 1),
    );
    for (title, group) in [("Settings for all", usual), ("Shape, curves and UVs, for all", style)] {
        egui::CollapsingHeader::new(title).default_open(group == usual).show_unindented(ui, |ui| {
            settings::sliders(ui, group, &mut setup.study.settings, &Settings::default(), in_effect);
        });
    }
    ui.separator();
    list(setup, ui);

    let inherited = &setup.study.settings;
    let Contender { algorithm, settings: own, .. } = &mut setup.study.contenders[setup.selected];
    let description = algorithm.description();
    ui.push_id(setup.selected, |ui| settings::sliders(ui, description.settings, own, inherited, in_effect));
    egui::CollapsingHeader::new("Shared settings, for this one alone").show_unindented(ui, |ui| {
        settings::sliders(ui, Settings::SHARED, own, inherited, in_effect);
    });
}

fn list(setup: &mut Setup, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        for (index, Contender { label, algorithm, .. }) in
            setup.study.contenders.clone().into_iter().enumerate()
        {
            let is_selected = index == setup.selected;
            let text = if is_selected {
                RichText::new(label).strong()
            } else {
                RichText::new(label).color(colour_of(setup, index))
            };
            if ui.selectable_label(is_selected, text).on_hover_text(algorithm.description().summary).clicked()
            {
                setup.select(index);
            }
        }
    });
    ui.horizontal(|ui| {
        ui.add(
            egui::TextEdit::singleline(&mut setup.study.contenders[setup.selected].label)
                .desired_width(120.0),
        );
        let count = setup.study.contenders.len();
        ui.add_enabled_ui(count < MAX_CONTENDERS, |ui| {
            if ui.button("Copy").on_hover_text("Add it again, to give the copy other settings").clicked() {
                setup.add_contender(setup.study.contenders[setup.selected].clone());
            }
            ui.menu_button("Add", |ui| {
                for contender in Contender::lineup(&setup.registry, &Settings::default()).unwrap_or_default()
                {
                    if ui.button(&contender.label).clicked() {
                        setup.add_contender(contender);
                    }
                }
            });
        });
        if ui.add_enabled(count > 1, egui::Button::new("Remove")).clicked() {
            setup.remove_selected();
        }
    });
}
