//! Draws the viewer, with its text and controls, into a texture.

use std::time::Instant;

use trailbench_harness::internal::Failure;

use crate::render::{Gpu, Renderer, cleared, kept, pass_over};
use crate::ui;
use crate::viewer::Viewer;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub(super) struct Studio {
    gpu: Gpu,
    renderer: Renderer,
    context: egui::Context,
    painter: egui_wgpu::Renderer,
    target: wgpu::Texture,
    /// The time spent on drawing so far, which the viewer takes for its frames' times.
    seconds: f64,
}

impl Studio {
    pub(super) fn new(size: [u32; 2], viewer: &mut Viewer) -> Result<Self, Failure> {
        let gpu = Gpu::open()?;
        // A fleet is timed, and so is drawn as the window would draw it.
        let renderer = Renderer::new(&gpu, viewer.setup.fleet().is_none() || !gpu.driver().is_software);
        // Another renderer may hold what was streamed so far.
        viewer.geometries = Default::default();
        viewer.driver = gpu.driver();
        viewer.gpu_clock = renderer.gpu_clock();
        let context = egui::Context::default();
        context.all_styles_mut(|style| style.animation_time = 0.0);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = egui_wgpu::Renderer::new(&gpu.device, FORMAT, options);
        Ok(Self { target: gpu.target(size, FORMAT, 1), gpu, renderer, context, painter, seconds: 0.0 })
    }

    /// Draws the viewer paused at `time`, and waits until that is done.
    pub(super) fn draw(&mut self, viewer: &mut Viewer, time: f64) -> Result<(), Failure> {
        let start = Instant::now();
        let Gpu { device, queue } = &self.gpu;
        let size = [self.target.width(), self.target.height()];
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size.map(|side| side as f32).into()));
        viewer.setup.transport.pause_at(time);
        let mut scene = Default::default();
        let input = egui::RawInput { screen_rect, time: Some(self.seconds), ..Default::default() };
        let output = self.context.run_ui(input, |ui| scene = ui::frame(viewer, ui));
        self.renderer.draw(&scene);

        for (id, change) in &output.textures_delta.set {
            self.painter.update_texture(device, queue, *id, change);
        }
        let shapes = self.context.tessellate(output.shapes, 1.0);
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        let view = self.target.create_view(&Default::default());
        self.renderer.present(&mut encoder, cleared(&view));
        self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let pass = pass_over(&mut encoder, kept(&view));
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit([encoder.finish()]);
        self.gpu.wait()?;
        self.seconds += start.elapsed().as_secs_f64();
        Ok(())
    }

    /// Red, green and blue bytes, row after row.
    pub(super) fn pixels(&self) -> Result<Vec<u8>, Failure> {
        let with_alpha = self.gpu.read_texture(&self.target)?;
        Ok(with_alpha.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }
}
