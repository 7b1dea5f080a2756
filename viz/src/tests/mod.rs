//! The viewer under made-up input, with no window and no GPU.

mod controls;
mod files;
mod watching;

use std::path::Path;

use clap::Parser;
use egui::{Event, Key, Modifiers, Pos2, Rect, pos2, vec2};
use glam::Vec3;
use trailbench_algorithms::{
    Centreline, Description, Mapping, Range, Registry, Setting, Settings, Step, TrailAlgorithm, Value,
};
use trailbench_harness::{Metric, Study};

use crate::arguments::Arguments;
use crate::model::{Blind, Drawing};
use crate::render::{Driver, Geometry, Scene, StyledVertex, Trails};
use crate::ui;
use crate::viewer::Viewer;

/// Somewhere in the first and the last of four panels.
const FIRST_PANEL: Pos2 = pos2(550.0, 180.0);
const LAST_PANEL: Pos2 = pos2(1040.0, 550.0);

fn key_event(key: Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

struct User {
    viewer: Viewer,
    context: egui::Context,
    seconds: f64,
    height: f32,
    scene: Scene,
    texts: Vec<(String, Rect)>,
}

impl User {
    /// With four panels, unless the arguments choose.
    fn starts(arguments: &str) -> Self {
        let chooses = arguments.contains("--algorithm") || arguments.contains("--study");
        let four = "--algorithm homeworld --algorithm ronimo --algorithm resampled --algorithm hermite";
        Self::starts_with(&Registry::builtin(), &format!("{arguments} {}", if chooses { "" } else { four }))
    }

    fn starts_with(registry: &Registry, arguments: &str) -> Self {
        let arguments =
            Arguments::parse_from(["trailbench-viz"].into_iter().chain(arguments.split_whitespace()));
        let viewer = arguments.viewer(registry).unwrap().0;
        let mut user = Self {
            viewer,
            context: Default::default(),
            seconds: 0.0,
            height: 800.0,
            scene: Scene::default(),
            texts: Vec::new(),
        };
        user.waits(2);
        user
    }

    fn frame(&mut self, input: egui::RawInput) {
        self.seconds += 1.0 / 60.0;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, self.height)));
        let input = egui::RawInput { screen_rect, time: Some(self.seconds), ..input };
        let output = self.context.run_ui(input, |ui| self.scene = ui::frame(&mut self.viewer, ui));
        let mut shapes: Vec<egui::Shape> = output.shapes.into_iter().map(|clipped| clipped.shape).collect();
        self.texts.clear();
        while let Some(shape) = shapes.pop() {
            match shape {
                egui::Shape::Vec(more) => shapes.extend(more),
                egui::Shape::Text(text) => {
                    self.texts.push((text.galley.text().to_owned(), text.visual_bounding_rect()))
                }
                _ => {}
            }
        }
    }

    fn does(&mut self, event: Event) -> &mut Self {
        self.frame(egui::RawInput { events: vec![event], ..Default::default() });
        self
    }

    fn waits(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| self.frame(Default::default()));
        self
    }

    fn types(&mut self, text: &str) -> &mut Self {
        self.does(Event::Text(text.to_owned())).waits(1)
    }

    fn presses(&mut self, key: Key) -> &mut Self {
        for pressed in [true, false] {
            self.does(key_event(key, pressed, Modifiers::NONE));
        }
        self
    }

    /// Presses at the first place, moves through the others a frame each, and lets go.
    fn drags(&mut self, places: &[Pos2]) -> &mut Self {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.does(Event::PointerMoved(places[0])).does(button(places[0], true));
        places[1..].iter().for_each(|place| _ = self.does(Event::PointerMoved(*place)));
        self.does(button(places[places.len() - 1], false)).waits(3)
    }

    fn finds(&self, text: &str) -> Rect {
        let found = self.texts.iter().find(|(shown, _)| shown == text);
        found.unwrap_or_else(|| panic!("`{text}` is not in {:?}", self.texts)).1
    }

    fn clicks(&mut self, text: &str) -> &mut Self {
        self.drags(&[self.finds(text).center()])
    }

    fn drops(&mut self, path: &Path) -> &mut Self {
        let dropped_files = vec![egui::DroppedFile { path: Some(path.to_owned()), ..Default::default() }];
        self.frame(egui::RawInput { dropped_files, ..Default::default() });
        self.waits(2)
    }

    fn saves(&mut self, button: &str, path: &Path) -> &mut Self {
        self.clicks(button).types(path.to_str().unwrap()).presses(Key::Enter).waits(2)
    }

    fn sees(&self, part: &str) -> bool {
        self.texts.iter().any(|(shown, _)| shown.contains(part))
    }

    /// Every trail on the screen.
    fn meshes(&self) -> Vec<Vec<StyledVertex>> {
        let vertices = |trails: &Trails| match &trails.geometry {
            Geometry::Styled(mesh) => mesh.vertices.clone(),
            _ => panic!("it is not the measured mesh"),
        };
        self.scene.views.iter().flat_map(|view| &view.trails).map(vertices).collect()
    }

    /// Where a point of the world is on the screen, in the last panel.
    fn on_screen(&self, point: Vec3) -> Pos2 {
        let view = self.scene.views.last().unwrap();
        let ([left, top, width, height], [centred, _]) =
            (view.viewport, view.lens.project([point; 2]).unwrap());
        pos2(left + 0.5 * width * (1.0 + centred.x), top + 0.5 * height * (1.0 - centred.y))
    }
}
