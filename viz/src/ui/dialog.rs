//! Asks for a file's name.

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Ui};

use super::{ERROR, FAINT, WARNING};
use crate::viewer::{Dialog, FileJob, Viewer};

enum Answer {
    Go,
    Cancel,
}

impl Dialog {
    fn ask(&mut self, ui: &mut Ui) -> Option<Answer> {
        let [title, verb, _] = self.job.words();
        ui.set_width(440.0);
        ui.heading(title);
        let mut field = egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).show(ui);
        if std::mem::take(&mut self.wants_focus) {
            field.response.request_focus();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()));
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), field.response.id);
        }
        if let Ok(folder) = std::env::current_dir() {
            ui.colored_label(FAINT, format!("Names are relative to {}", folder.display()));
        }
        if self.job == FileJob::SaveAnimation {
            for (seconds, text) in self.span.iter_mut().zip(["from", "until"]) {
                ui.add(egui::Slider::new(seconds, 0.0..=self.end).suffix(" s").text(text));
            }
        }
        let replaces = self.to_replace == Some(self.path());
        if replaces {
            ui.colored_label(WARNING, "That file exists. Replace it?");
        }
        if let Some(error) = &self.error {
            ui.colored_label(ERROR, error);
        }
        let entered = field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let buttons = ui.horizontal(|ui| {
            [if replaces { "Replace" } else { verb }, "Cancel"].map(|text| ui.button(text).clicked())
        });
        match buttons.inner {
            [_, true] => Some(Answer::Cancel),
            [go, _] => ((go || entered) && !self.name.trim().is_empty()).then_some(Answer::Go),
        }
    }
}

pub(super) fn show(viewer: &mut Viewer, context: &egui::Context) {
    let Some(mut dialog) = viewer.dialog.take() else { return };
    let shown = egui::Modal::new(egui::Id::new("file")).show(context, |ui| dialog.ask(ui));
    match if shown.should_close() { Some(Answer::Cancel) } else { shown.inner } {
        Some(Answer::Cancel) => return,
        Some(Answer::Go) => {
            let path = dialog.path();
            dialog.error = None;
            dialog.wants_focus = true;
            if dialog.job != FileJob::Open && path.is_file() && dialog.to_replace.as_ref() != Some(&path) {
                dialog.to_replace = Some(path);
            } else if let Err(failure) = viewer.carry_out(dialog.job, &path, dialog.span) {
                dialog.error = Some(failure.to_string());
            } else {
                return;
            }
        }
        None => {}
    }
    viewer.dialog = Some(dialog);
}
