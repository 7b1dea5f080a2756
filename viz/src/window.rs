//! The nannou window. It hands input to the viewer, and the viewer's scene to the renderer.

use std::panic;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nannou::prelude::bevy_render::view::Msaa;
use nannou::prelude::{App, Entity, Frame, KeyCode, PresentMode, RenderApp, UpdateMode, World};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;
use trailbench_harness::internal::Failure;

use crate::render::{Gpu, Renderer, Scene, cannot_show};
use crate::ui;
use crate::viewer::Viewer;

/// While nothing moves, the window wakes this often, for figures that come in late.
const IDLE: Duration = Duration::from_millis(200);

/// nannou takes a plain function to make its model, which can capture nothing.
static OPENING: Mutex<Option<(Viewer, [u32; 2])>> = Mutex::new(None);

/// nannou copies this to its render thread on every frame.
#[derive(Clone)]
struct Model {
    window: Entity,
    viewer: Arc<Mutex<Viewer>>,
    renderer: Arc<Mutex<Renderer>>,
    scene: Arc<Scene>,
    title: String,
}

/// Runs until the window is closed.
pub(crate) fn open(viewer: Viewer, size: [u32; 2]) -> Result<(), Failure> {
    let needs_x11 = cfg!(all(unix, not(target_os = "macos")));
    if needs_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(cannot_show("there is no display to open a window on"));
    }
    Gpu::open()?;
    quieten_engine();
    *lock(&OPENING) = Some((viewer, size));

    // The engine panics if the display does not answer, or a library that it needs is missing.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let started = panic::catch_unwind(|| nannou::app(model).update(update).render(render));
    panic::set_hook(usual_hook);
    let app = started.map_err(|cause| {
        let cause = cause.downcast_ref::<String>().and_then(|text| text.lines().next()).unwrap_or_default();
        let missing = cause.split_whitespace().find(|word| word.contains(".so"));
        cannot_show(missing.map_or("the display cannot be opened".to_owned(), |name| {
            format!("the library {name} is missing")
        }))
    })?;
    app.run();
    Ok(())
}

/// Unless `RUST_LOG` asks for the engine's log, only its errors are shown.
fn quieten_engine() {
    if std::env::var_os("RUST_LOG").is_none() {
        // These report a logger that is already set, and an OpenGL that is not used.
        let harmless = ["bevy_log", "wgpu_hal::gles"].map(|target| (target, LevelFilter::OFF));
        let errors = Targets::new().with_default(LevelFilter::ERROR).with_targets(harmless);
        let to_stderr = tracing_subscriber::fmt::layer().with_ansi(false).with_writer(std::io::stderr);
        // A program that calls the viewer may have a logger of its own.
        drop(tracing_subscriber::registry().with(to_stderr).with(errors).try_init());
    }
}

fn model(app: &App) -> Model {
    let Some((mut viewer, [width, height])) = lock(&OPENING).take() else {
        unreachable!("`open` has left a viewer")
    };
    let title = viewer.title();
    let window = app
        .new_window::<Model>()
        .primary()
        .size(width, height)
        .title(&title)
        .present_mode(PresentMode::AutoVsync)
        .build();
    // The renderer smooths its own edges, and only copies a finished picture to the window.
    app.command_scope(|mut commands| {
        commands.queue(|world: &mut World| {
            world.query::<&mut Msaa>().iter_mut(world).for_each(|mut msaa| *msaa = Msaa::Off)
        });
    });
    let gpu = Gpu { device: app.window(window).device().clone(), queue: app.window(window).queue().clone() };
    viewer.driver = gpu.driver();
    let renderer = Renderer::new(&gpu, !viewer.driver.is_software);
    viewer.gpu_clock = renderer.gpu_clock();
    Model {
        window,
        viewer: Arc::new(Mutex::new(viewer)),
        renderer: Arc::new(Mutex::new(renderer)),
        scene: Arc::default(),
        title,
    }
}

fn update(app: &App, model: &mut Model) {
    if app.window_count() == 0 {
        return;
    }
    let context = app.egui_for_window(model.window);
    restore_quick_control(app, &context);
    log_input(&context);
    let everything =
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.content_rect());
    let mut viewer = lock(&model.viewer);
    model.scene =
        Arc::new(ui::frame(&mut viewer, &mut egui::Ui::new(context, egui::Id::new("window"), everything)));
    app.set_update_mode(if viewer.is_moving() {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(IDLE)
    });
    if viewer.title() != model.title {
        model.title = viewer.title();
        app.window(model.window).set_title(&model.title);
    }
}

/// With `RUST_LOG=trailbench_viz=debug`, this shows which input each frame has taken.
fn log_input(context: &egui::Context) {
    tracing::debug!(
        "input: pointer={} pressed={} typing={}",
        context.pointer_latest_pos().map_or("none".to_owned(), |at| format!("{},{}", at.x, at.y)),
        context.input(|input| input.pointer.primary_down()),
        context.text_edit_focused(),
    );
}

/// egui is told the modifiers as they are at the end of a frame. When frames are slow, Ctrl is up
/// again by then, and Ctrl+S would be taken for S.
fn restore_quick_control(app: &App, context: &egui::Context) {
    let control = if cfg!(target_os = "macos") {
        [KeyCode::SuperLeft, KeyCode::SuperRight]
    } else {
        [KeyCode::ControlLeft, KeyCode::ControlRight]
    };
    if app.keys().any_just_released(control) {
        context.input_mut(|input| {
            input.events.retain(|event| !matches!(event, egui::Event::Text(_)));
            for event in &mut input.events {
                if let egui::Event::Key { modifiers, .. } = event {
                    modifiers.command = true;
                }
            }
        });
    }
}

/// All GPU work is done here, on the render thread: a submission from another thread while the
/// window is being resized would fail.
fn render(_: &RenderApp, model: &Model, frame: Frame) {
    let mut renderer = lock(&model.renderer);
    renderer.draw(&model.scene);
    let black = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
    renderer.present(&mut frame.command_encoder(), frame.color_attachment(black));
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
