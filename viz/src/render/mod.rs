//! Draws a [`Scene`] with wgpu. It knows no window, so pictures and tests use the same code.

mod geometry;
mod gpu;
mod pipelines;
mod rings;
mod scene;
#[cfg(test)]
mod tests;
mod timer;
mod uniforms;
mod uploads;

use crate::model::{Shape, Texture};
pub(crate) use geometry::{Geometries, styled_mesh};
pub(crate) use gpu::{Driver, Gpu, cannot_show, cleared, kept, pass_over};
use pipelines::{LIGHT_FORMAT, Pipelines};
use rings::{Rings, StreamFrame};
pub(crate) use scene::{Geometry, Grid, MAPPINGS, Scene, StyledMesh, StyledVertex, Trails, View};
pub(crate) use timer::GpuClock;
use timer::Timer;
pub(crate) use uniforms::COLOURS;
use uniforms::Uniforms;
use uploads::{Uploaded, Uploads, bind};

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    uploads: Uploads,
    rings: Rings,
    timer: Option<Timer>,
    canvas: Canvas,
    /// Made for the kind of target that was last presented to.
    presenter: Option<((wgpu::TextureFormat, u32), wgpu::RenderPipeline)>,
}

/// Where light is gathered.
struct Canvas {
    size: [u32; 2],
    samples: u32,
    picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Canvas {
    fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Self {
        let view = |samples: u32| gpu.target(size, LIGHT_FORMAT, samples).create_view(&Default::default());
        Self { size, samples, picture: view(1), multisampled: (samples > 1).then(|| view(samples)) }
    }

    fn attachment(&self) -> wgpu::RenderPassColorAttachment<'_> {
        match &self.multisampled {
            Some(view) => {
                wgpu::RenderPassColorAttachment { resolve_target: Some(&self.picture), ..cleared(view) }
            }
            None => cleared(&self.picture),
        }
    }
}

impl Renderer {
    /// With `smooth_edges`, each pixel has four samples.
    pub(crate) fn new(gpu: &Gpu, smooth_edges: bool) -> Self {
        let samples = if smooth_edges { 4 } else { 1 };
        let pipelines = Pipelines::new(&gpu.device, samples);
        Self {
            gpu: gpu.clone(),
            uploads: Uploads::new(gpu, &pipelines.bindings),
            pipelines,
            rings: Rings::new(gpu),
            timer: Timer::new(gpu),
            canvas: Canvas::new(gpu, [1, 1], samples),
            presenter: None,
        }
    }

    /// Where the device has no clock, this one never reads anything.
    pub(crate) fn gpu_clock(&self) -> GpuClock {
        self.timer.as_ref().map(|timer| timer.clock.clone()).unwrap_or_default()
    }

    /// Draws the scene into the renderer's own picture.
    pub(crate) fn draw(&mut self, scene: &Scene) {
        let size = scene.size.map(|pixels| pixels.max(1));
        if size != self.canvas.size {
            self.canvas = Canvas::new(&self.gpu, size, self.canvas.samples);
        }
        self.uploads.start_frame();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for trails in scene.views.iter().flat_map(|view| &view.trails) {
            if let Geometry::Streamed(frame) = &trails.geometry {
                self.rings.apply(&mut encoder, frame);
            }
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(self.canvas.attachment())],
            timestamp_writes: self.timer.as_ref().map(Timer::around_pass),
            ..Default::default()
        });
        for view in scene.views.iter().filter(|view| view.viewport[2].min(view.viewport[3]) >= 1.0) {
            self.draw_view(&mut pass, view);
        }
        drop(pass);
        if let Some(timer) = &self.timer {
            timer.collect(&self.gpu, &mut encoder);
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw_view(&mut self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        let [left, top, width, height] = view.viewport;
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        if let Some(grid) = view.grid {
            let uploaded =
                self.uploads.add(&Uniforms::of_grid(view, grid), [&[], &[]], [&Texture::Checker; 2]);
            pass.set_bind_group(0, &uploaded.bindings, &[]);
            pass.set_pipeline(&self.pipelines.backdrop);
            pass.draw(0..3, 0..1);
        }
        for trails in &view.trails {
            let Uploaded { bindings, geometry: [vertices, indices] } = self.upload(view, trails);
            pass.set_bind_group(0, &bindings, &[]);
            let pipelines = &self.pipelines;
            let (pipeline, index_count) = match &trails.geometry {
                Geometry::Styled(mesh) => (&pipelines.styled, mesh.indices.len()),
                Geometry::Basic(mesh) => (&pipelines.basic, mesh.indices().len()),
                Geometry::Streamed(frame) => {
                    let (pipeline, vertices_per_quad) = match trails.look.shape {
                        Shape::Mesh | Shape::Streamed => &pipelines.streamed,
                        Shape::Star => &pipelines.star,
                        Shape::Cylinders => &pipelines.cylinders,
                    };
                    let texels = wgpu::BindingResource::TextureView(&self.rings.texels(frame));
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(1, &bind(&self.gpu, &pipelines.texels, [texels]), &[]);
                    pass.draw(0..vertices_per_quad * frame.quads, 0..frame.trails);
                    continue;
                }
            };
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..index_count as u32, 0, 0..1);
        }
    }

    fn upload(&mut self, view: &View, trails: &Trails) -> Uploaded {
        let look = &trails.look;
        let textures = [&look.first, look.second.as_ref().unwrap_or(&look.first)];
        let uniforms = Uniforms::of_trails(view, trails, self.canvas.samples > 1);
        self.uploads.add(&uniforms, trails.geometry.buffers(), textures)
    }

    /// Copies the last picture that was drawn to `target`.
    pub(crate) fn present(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: wgpu::RenderPassColorAttachment<'_>,
    ) {
        let kind = (target.view.texture().format(), target.view.texture().sample_count());
        self.presenter.take_if(|(made_for, _)| *made_for != kind);
        let (_, pipeline) = self
            .presenter
            .get_or_insert_with(|| (kind, pipelines::presenter(&self.gpu.device, kind.0, kind.1)));
        let picture = wgpu::BindingResource::TextureView(&self.canvas.picture);
        let mut pass = pass_over(encoder, target);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(&self.gpu, &pipeline.get_bind_group_layout(0), [picture]), &[]);
        pass.draw(0..3, 0..1);
    }
}
