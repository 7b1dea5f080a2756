//! The panels: where they lie, what the mouse does in them, and what each one shows.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, Painter, PointerButton, Rect, Response, Sense, Stroke, Ui};
use glam::{Vec2, Vec3};

use super::captions::{self, Readout};
use super::overlays::Tracer;
use super::{TEXT, colour_of, heat};
use crate::model::{Drawing, Layout, Lens, Overlay, Score, Shape};
use crate::render::{Geometry, Grid, Scene, Trails, View, styled_mesh};
use crate::viewer::Viewer;

/// The ratio of width to height that panels are arranged for.
const SHAPE: f32 = 1.25;
const GAP: f32 = 2.0;
/// The magnification for a point of the wheel's travel, as a logarithm.
const ZOOM_RATE: f32 = 0.004;
/// How much of its light a trail keeps under lines and dots, which would be lost on white.
const UNDER_LINES: f32 = 0.12;
const GRID_WIDTHS: f32 = 5.0;

/// `count` equal rectangles, in the rows and columns that make them largest.
fn arrange(area: Rect, count: usize) -> Vec<Rect> {
    let size_with = |columns: usize| area.size() / egui::vec2(columns as f32, count.div_ceil(columns) as f32);
    let panel_scale = |columns: &usize| (size_with(*columns).x / SHAPE).min(size_with(*columns).y);
    let columns = (1..=count).max_by(|a, b| panel_scale(a).total_cmp(&panel_scale(b))).unwrap_or(1);
    // Whole points, so that the same trail covers the same pixels in every panel.
    let size = size_with(columns).floor().max(egui::Vec2::splat(GAP));
    let corner = |index: usize| {
        area.min.ceil() + size * egui::vec2((index % columns) as f32, (index / columns) as f32)
    };
    (0..count).map(|index| Rect::from_min_size(corner(index), size).shrink(0.5 * GAP)).collect()
}

fn panel_id(index: usize) -> egui::Id {
    egui::Id::new(("panel", index))
}

/// Where the pen is down, from the middle of the panel that its stroke began in.
pub(super) fn pen(viewer: &Viewer, ui: &Ui) -> Option<Vec2> {
    let mut responses =
        (0..viewer.setup.panels().len()).filter_map(|index| ui.ctx().read_response(panel_id(index)));
    let panel = responses.find(Response::is_pointer_button_down_on)?.rect;
    let pointer = ui.input(|input| input.pointer.latest_pos().filter(|_| input.pointer.primary_down()))?;
    Some(upright(pointer - panel.center()) / panel.height())
}

fn upright(on_screen: egui::Vec2) -> Vec2 {
    Vec2::new(on_screen.x, -on_screen.y)
}

/// Fills what is left of `ui` with the panels, and returns their trails.
pub(super) fn panels(viewer: &mut Viewer, ui: &mut Ui) -> Scene {
    let groups = viewer.setup.panels();
    let rectangles = arrange(ui.available_rect_before_wrap(), groups.len());
    let panel_size = upright(rectangles[0].size()).abs().max(Vec2::ONE);
    for (index, panel) in rectangles.iter().enumerate() {
        let response = ui.interact(*panel, panel_id(index), Sense::CLICK | Sense::DRAG);
        if viewer.drawing.is_none() {
            steer(viewer, &response, panel_size);
            if response.clicked() && viewer.setup.layout == Layout::Panels {
                viewer.setup.choose(index);
            }
        }
    }

    let lens = lens(viewer, panel_size);
    let grid = grid(viewer);
    let scale = ui.ctx().pixels_per_point();
    let mut views = Vec::new();
    for (index, (panel, contenders)) in rectangles.into_iter().zip(groups).enumerate() {
        let tracer = Tracer { painter: &ui.painter_at(panel), panel, lens: &lens };
        let trails = match viewer.setup.fleet() {
            Some(_) => vec![fleet(viewer, &tracer, ui.input(|input| input.unstable_dt))],
            None => comparison(viewer, &tracer, &contenders, index),
        };
        outline(viewer, tracer.painter, panel, &contenders);
        let viewport =
            [panel.left(), panel.top(), panel.width(), panel.height()].map(|points| (points * scale).round());
        views.push(View { viewport, lens, grid: Some(grid), trails });
    }
    let size = ui.ctx().content_rect().size() * scale;
    Scene { size: [size.x, size.y].map(|pixels| pixels.round() as u32), views }
}

fn lens(viewer: &mut Viewer, panel_size: Vec2) -> Lens {
    let lead = viewer.stage.player_at(0, viewer.setup.transport.time);
    match viewer.drawing {
        // The tape is centred anew as it grows, while the paper has to stay where it is.
        Some(_) => Lens::over_plane(-lead.framing().origin.as_vec3(), Drawing::HEIGHT, panel_size),
        None => viewer.setup.camera.lens(lead, panel_size),
    }
}

fn grid(viewer: &Viewer) -> Grid {
    let lead = viewer.stage.lead();
    let framing = lead.framing();
    let width = lead.settings().width() as f32;
    let is_flat = framing.planar || viewer.drawing.is_some();
    let floor = (!is_flat).then(|| lead.world_shift().y - 0.5 * framing.extent.y - 2.0 * width);
    // Paper has no grid, which would slide as the tape is centred anew.
    let spacing = viewer.drawing.is_none().then_some(GRID_WIDTHS * width);
    Grid { background: viewer.setup.study.view.background(), spacing, floor }
}

/// Moves the camera by what the mouse does in one panel.
fn steer(viewer: &mut Viewer, response: &Response, panel_size: Vec2) {
    let in_halves = |on_screen: egui::Vec2| upright(on_screen) / (0.5 * panel_size);
    let (wheel, pinch) = response.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
    let factor = pinch * (ZOOM_RATE * wheel).exp();
    if response.dragged() {
        let lens = lens(viewer, panel_size);
        let drag = in_halves(response.drag_delta());
        if response.dragged_by(PointerButton::Primary) == viewer.stage.lead().framing().planar {
            viewer.setup.camera.pan(&lens, drag);
        } else {
            viewer.setup.camera.orbit(&lens, drag);
        }
    } else if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
        let lens = lens(viewer, panel_size);
        let pointer = in_halves(pointer - response.rect.center());
        viewer.setup.camera.zoom(viewer.stage.lead(), &lens, factor, pointer);
    }
}

/// Marks the panel whose settings the controls show, or else the one that was picked blind.
fn outline(viewer: &Viewer, painter: &Painter, panel: Rect, contenders: &[usize]) {
    let setup = &viewer.setup;
    let stroke = match &setup.blind {
        Some(blind) => {
            blind.picked().filter(|picked| contenders == [*picked]).map(|_| Stroke::new(2.0, TEXT))
        }
        None if setup.shows_controls && setup.layout == Layout::Panels && contenders == [setup.selected] => {
            Some(Stroke::new(1.0, Color32::from_gray(90)))
        }
        None => None,
    };
    if let Some(stroke) = stroke {
        painter.rect_stroke(panel, 0.0, stroke, egui::StrokeKind::Inside);
    }
}

/// One panel's trails, with their overlays and captions.
fn comparison(viewer: &mut Viewer, tracer: &Tracer<'_>, contenders: &[usize], index: usize) -> Vec<Trails> {
    let has_tape = viewer.drawing.as_ref().is_none_or(|drawing| drawing.sketch.duration() > 0.0);
    let measured = |contender: &usize| {
        if has_tape {
            trail(viewer, tracer, *contender)
        } else {
            (None, Readout { contender: *contender, ..Readout::default() })
        }
    };
    let (trails, readouts): (Vec<Option<Trails>>, Vec<Readout>) = contenders.iter().map(measured).unzip();
    let setup = &viewer.setup;
    let &Tracer { painter, panel, .. } = tracer;
    if setup.shows(Overlay::Path) && has_tape {
        tracer.path(&viewer.stage.player(contenders[0]).true_path());
    }
    if setup.shows(Overlay::Flicker) {
        heat::legend(painter, panel);
    }
    match &readouts[..] {
        _ if setup.hides_names() => captions::number(painter, panel, index + 1),
        [readout] => captions::single(painter, panel, setup, readout),
        _ => captions::overlaid(painter, panel, setup, &readouts),
    }
    trails.into_iter().flatten().collect()
}

fn trail(viewer: &mut Viewer, tracer: &Tracer<'_>, contender: usize) -> (Option<Trails>, Readout) {
    // A drawing changes on every frame, so there is no whole tape yet.
    let score = if viewer.drawing.is_some() { Score::default() } else { viewer.stage.score(contender) };
    let setup = &viewer.setup;
    let eye = tracer.lens.eye;
    let player = viewer.stage.player_at(contender, setup.transport.time);
    let live = player.live_figures().unwrap_or_default();
    let (mesh, mesh_bytes) = styled_mesh(player.fleet(), eye);
    if setup.shows(Overlay::Wireframe) || setup.layout == Layout::Overlay {
        tracer.edges(&mesh, setup.shows(Overlay::Wireframe), colour_of(setup, contender));
    }
    if setup.shows(Overlay::Points) {
        tracer.points(&player.fleet().stored_positions(0), colour_of(setup, contender));
    }
    let vertices = mesh.vertices.len();
    let (upload_bytes, geometry) = match setup.look.shape {
        // The heat map is of the measured mesh.
        shape
            if !setup.shows(Overlay::Flicker)
                && let Some(geometry) = viewer.geometries.stream(contender, player.fleet(), shape) =>
        {
            (geometry.upload_bytes(), geometry)
        }
        _ => (mesh_bytes, Geometry::Styled(Arc::new(mesh))),
    };
    let mut trails = dressed(viewer, contender, geometry);
    let setup = &viewer.setup;
    trails.heat = setup.shows(Overlay::Flicker).then(|| heat::along_ribbon(&live.flicker_along));
    if setup.shows(Overlay::Wireframe) || setup.shows(Overlay::Points) {
        trails.look.brightness *= UNDER_LINES;
    }
    if setup.layout == Layout::Overlay {
        trails.share_panel(Vec3::from_slice(&colour_of(setup, contender).to_normalized_gamma_f32()));
    }
    (Some(trails), Readout { contender, vertices, upload_bytes, live, score })
}

fn dressed(viewer: &Viewer, contender: usize, geometry: Geometry) -> Trails {
    let player = viewer.stage.player(contender);
    let native = viewer.setup.study.contenders[contender].algorithm.description().native_mapping;
    let settings = player.fleet().settings().clone();
    let look = viewer.setup.look.clone();
    let scrolled = player.settings().scrolled(player.times()[player.frame()]);
    let colours = look.colours(&settings, &viewer.setup.study.view);
    Trails { geometry, mappings: settings.mappings(native), scrolled, colours, settings, look, heat: None }
}

/// The fleet scene. `dt` is the time since the frame before.
fn fleet(viewer: &mut Viewer, tracer: &Tracer<'_>, dt: f32) -> Trails {
    let setup = &viewer.setup;
    let meter = &mut viewer.fleet_meter;
    meter.watch(&viewer.stage, setup.look.shape);
    let player = viewer.stage.player_at(setup.selected, setup.transport.time);
    let start = Instant::now();
    let streamed = viewer.geometries.stream(0, player.fleet(), setup.look.shape);
    let geometry = streamed.unwrap_or_else(|| viewer.geometries.mesh(player.fleet(), tracer.lens.eye));
    meter.build.add(start.elapsed());
    meter.update.add(player.update_time());
    meter.frame.add(Duration::try_from_secs_f32(dt).unwrap_or_default());
    viewer.gpu_clock.latest().into_iter().for_each(|time| meter.gpu.add(time));
    let uploaded = match geometry {
        Geometry::Streamed(_) => "changed texels",
        _ if setup.look.shape == Shape::Streamed => "a mesh, as this style cannot be streamed",
        _ => "vertices and indices",
    };
    captions::fleet(tracer.painter, tracer.panel, viewer, geometry.upload_bytes(), uploaded);
    dressed(viewer, viewer.setup.selected, geometry)
}
