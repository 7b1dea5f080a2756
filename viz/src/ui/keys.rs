//! The keys. One table both binds them and lists them.

use egui::{Event, Key, Ui};

use crate::model::{Layout, Overlay};
use crate::viewer::{Action, FileJob};

#[derive(Clone, Copy, PartialEq)]
enum Press {
    /// By the character typed, which is the same on every keyboard layout.
    Typed(char),
    Key(Key),
    Control(Key),
}

const BINDINGS: &[(Press, Action, &str)] = &[
    (Press::Key(Key::Space), Action::PlayOrPause, "Play or pause"),
    (Press::Key(Key::ArrowRight), Action::Step(1), "One frame on"),
    (Press::Key(Key::ArrowLeft), Action::Step(-1), "One frame back"),
    (Press::Key(Key::ArrowUp), Action::ScaleSpeed(2.0), "Faster"),
    (Press::Key(Key::ArrowDown), Action::ScaleSpeed(0.5), "Slower"),
    (Press::Key(Key::Home), Action::Rewind, "Back to the start"),
    (Press::Typed('l'), Action::Loop, "Loop"),
    (Press::Typed('j'), Action::NextPacing, "Steady, jittered or dropped frames"),
    (Press::Typed('n'), Action::NextTape, "Next tape"),
    (Press::Typed('d'), Action::Draw, "Draw a tape with the mouse"),
    (Press::Typed('p'), Action::Layout(Layout::Panels), "Panels"),
    (Press::Typed('o'), Action::Layout(Layout::Overlay), "Overlay"),
    (Press::Typed('a'), Action::Flip, "A/B: flip between the last two selected"),
    (Press::Typed('f'), Action::Layout(Layout::Fleet), "Fleet"),
    (Press::Typed('b'), Action::BlindTest, "Blind test"),
    (Press::Typed('c'), Action::NextViewpoint, "Camera: stay, follow, behind, inside, game"),
    (Press::Typed('r'), Action::ResetCamera, "Reset the camera"),
    (Press::Typed('t'), Action::NextTexture, "Next texture"),
    (Press::Typed('s'), Action::NextShape, "Next shape"),
    (Press::Typed('w'), Action::Toggle(Overlay::Wireframe), "Wireframe"),
    (Press::Typed('k'), Action::Toggle(Overlay::Points), "Particles or control points"),
    (Press::Typed('e'), Action::Toggle(Overlay::Path), "The emitter's true path"),
    (Press::Typed('h'), Action::Toggle(Overlay::Flicker), "Flicker as a heat map"),
    (Press::Typed('u'), Action::Controls, "Hide or show the controls"),
    (Press::Control(Key::O), Action::Ask(FileJob::Open), "Open a tape, study or texture"),
    (Press::Control(Key::S), Action::Ask(FileJob::SaveStudy), "Save a study"),
    (Press::Control(Key::D), Action::Ask(FileJob::SaveDrawing), "Save the drawing as a tape"),
    (Press::Control(Key::P), Action::Ask(FileJob::SavePicture), "Save a picture"),
    (Press::Control(Key::E), Action::Ask(FileJob::SaveAnimation), "Export an animation"),
    (Press::Typed('?'), Action::Help, "This list"),
    (Press::Key(Key::Escape), Action::Dismiss, "Close, or end a drawing or a blind test"),
];

const OTHER_INPUT: [(&str, &str); 5] = [
    ("1 to 9, or click", "Select or pick a contender"),
    ("Drag", "Pan in 2D, orbit in 3D"),
    ("Right drag", "Orbit in 2D, pan in 3D"),
    ("Wheel", "Zoom"),
    ("Drop a file", "Open it"),
];

impl Press {
    fn name(self) -> String {
        match self {
            Self::Typed(character) => character.to_uppercase().to_string(),
            Self::Key(key) => key.name().to_owned(),
            Self::Control(key) => {
                format!("{}+{}", if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" }, key.name())
            }
        }
    }

    fn action(self) -> Option<Action> {
        if let Self::Typed(digit @ '1'..='9') = self {
            return Some(Action::Choose(digit as usize - '1' as usize));
        }
        BINDINGS.iter().find(|(press, ..)| *press == self).map(|(_, action, _)| action.clone())
    }
}

/// What this frame's keys ask for. They are taken, so that no control acts on them as well.
pub(super) fn pressed(ui: &Ui) -> Vec<Action> {
    let mut actions = Vec::new();
    ui.ctx().input_mut(|input| {
        input.events.retain(|event| {
            let presses = match event {
                Event::Text(text) => {
                    text.chars().map(|typed| Press::Typed(typed.to_ascii_lowercase())).collect()
                }
                Event::Key { key, pressed: true, modifiers, .. } if modifiers.command => {
                    vec![Press::Control(*key)]
                }
                Event::Key { key, pressed: true, .. } => vec![Press::Key(*key)],
                _ => Vec::new(),
            };
            let before = actions.len();
            actions.extend(presses.into_iter().filter_map(Press::action));
            actions.len() == before
        });
    });
    actions
}

pub(super) fn hint(action: &Action) -> Option<String> {
    BINDINGS
        .iter()
        .find(|(_, bound, _)| bound == action)
        .map(|(press, _, meaning)| format!("{meaning} ({})", press.name()))
}

pub(super) fn help(is_open: &mut bool, context: &egui::Context) {
    let keys = BINDINGS.iter().map(|(press, _, meaning)| (press.name(), *meaning));
    let rows: Vec<(String, &str)> =
        keys.chain(OTHER_INPUT.map(|(input, meaning)| (input.to_owned(), meaning))).collect();
    let (left, right) = rows.split_at(rows.len().div_ceil(2));
    let window = egui::Window::new("Keys").open(is_open).collapsible(false).resizable(false);
    window.anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO).show(context, |ui| {
        egui::Grid::new("keys").striped(true).show(ui, |ui| {
            for (index, row) in left.iter().enumerate() {
                for (input, meaning) in std::iter::once(row).chain(right.get(index)) {
                    ui.strong(input);
                    ui.label(*meaning);
                }
                ui.end_row();
            }
        });
    });
}
