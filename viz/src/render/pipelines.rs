//! The shaders, compiled, and the static vertex buffers that the spline is bent over.

use trailbench_algorithms::{BasicVertex, Range, Settings, Stream};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::scene::{StyledVertex, Trails};

/// Light adds up past white, and in steps too fine for eight bits.
pub(super) const LIGHT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

pub(super) const TRAIL_SHADERS: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/backdrop.wgsl"),
    include_str!("shaders/surface.wgsl"),
    include_str!("shaders/curve.wgsl"),
    include_str!("shaders/joins.wgsl"),
    include_str!("shaders/planes.wgsl"),
    include_str!("shaders/cylinders.wgsl"),
);

/// Corners are numbered as the shaders' comments say. Quads are split as the CPU splits them.
const QUAD: [u32; 6] = [0, 1, 2, 2, 1, 3];
const STAR: [u32; 18] = [0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7, 8, 9, 10, 10, 9, 11];
/// Anticlockwise from outside.
const BOX: [u32; 36] = [
    0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7,
    6,
];

pub(super) struct Pipelines {
    pub bindings: wgpu::BindGroupLayout,
    pub backdrop: wgpu::RenderPipeline,
    pub styled: wgpu::RenderPipeline,
    pub basic: wgpu::RenderPipeline,
    pub streamed: wgpu::RenderPipeline,
    pub planes: Template,
    pub star: Template,
    pub cylinders: Template,
}

/// One look's corners for the longest trail. They are uploaded once, and shared by all instances.
pub(super) struct Template {
    /// For polylines, and for splines.
    pipelines: [wgpu::RenderPipeline; 2],
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    indices_per_segment: u32,
}

impl Template {
    fn new(
        program: &Program<'_>,
        entries: [&str; 2],
        cull_mode: Option<wgpu::Face>,
        pattern: &[u32],
    ) -> Self {
        let attributes = wgpu::vertex_attr_array![0 => Uint32x2];
        let pipeline = |is_spline: f64| {
            let program = Program { constants: &[("IS_SPLINE", is_spline)], ..program.clone() };
            program.pipeline(entries, &[vertex_layout::<[u32; 2]>(&attributes)], cull_mode)
        };
        let Range::Whole(_, segments) = Settings::SEGMENTS.range else {
            unreachable!("segments are counted")
        };
        let corners = pattern.iter().max().map_or(0, |last| last + 1);
        let vertices =
            (0..segments).flat_map(|segment| (0..corners).flat_map(move |corner| [segment, corner]));
        // From the tail on, so that the newer part of a trail lies on top.
        let indices = (0..segments)
            .rev()
            .flat_map(|segment| pattern.iter().map(move |corner| segment * corners + corner));
        let buffer = |words: Vec<u32>, usage: wgpu::BufferUsages| {
            program.device.create_buffer_init(&BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&words),
                usage,
            })
        };
        Self {
            pipelines: [0.0, 1.0].map(pipeline),
            vertices: buffer(vertices.collect(), wgpu::BufferUsages::VERTEX),
            indices: buffer(indices.collect(), wgpu::BufferUsages::INDEX),
            indices_per_segment: pattern.len() as u32,
        }
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, trails: &Trails, pieces: usize) {
        let segments = trails.settings.segments();
        pass.set_pipeline(&self.pipelines[usize::from(trails.geometry.is_spline())]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        let end = (self.indices.size() / size_of::<u32>() as u64) as u32;
        pass.draw_indexed(end - self.indices_per_segment * segments as u32..end, 0, 0..pieces as u32);
    }
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, samples: u32) -> Self {
        let bindings = bindings(device);
        let rings = layout_of(device, &[buffer(wgpu::BufferBindingType::Uniform), STORAGE]);
        let [layout, streamed_layout] =
            [&[Some(&bindings)][..], &[Some(&bindings), Some(&rings)]].map(|bind_group_layouts| {
                device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                })
            });
        let module = compile(
            device,
            &[TRAIL_SHADERS, Stream::VERTEX_WGSL, include_str!("shaders/streamed.wgsl")].concat(),
        );
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = wgpu::ColorTargetState { blend, ..LIGHT_FORMAT.into() };
        let program =
            Program { device, layout: Some(&layout), module: &module, target, samples, constants: &[] };

        let styled = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x4, 3 => Float32];
        let basic = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2];
        let surface = |vertex: &str, buffers: &[wgpu::VertexBufferLayout<'_>]| {
            program.pipeline([vertex, "surface_fragment"], buffers, None)
        };
        Self {
            backdrop: program.pipeline(["backdrop_vertex", "backdrop_fragment"], &[], None),
            styled: surface("styled_vertex", &[vertex_layout::<StyledVertex>(&styled)]),
            basic: surface("basic_vertex", &[vertex_layout::<BasicVertex>(&basic)]),
            streamed: Program { layout: Some(&streamed_layout), ..program.clone() }.pipeline(
                ["streamed_vertex", "surface_fragment"],
                &[],
                None,
            ),
            planes: Template::new(&program, ["plane_vertex", "plane_fragment"], None, &QUAD),
            star: Template::new(&program, ["star_vertex", "surface_fragment"], None, &STAR),
            cylinders: Template::new(
                &program,
                ["cylinder_vertex", "cylinder_fragment"],
                Some(wgpu::Face::Front),
                &BOX,
            ),
            bindings,
        }
    }
}

/// The pipeline that copies a finished picture to a target of this kind.
pub(super) fn presenter(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    samples: u32,
) -> wgpu::RenderPipeline {
    let module = compile(device, include_str!("shaders/present.wgsl"));
    let program =
        Program { device, layout: None, module: &module, target: format.into(), samples, constants: &[] };
    program.pipeline(["present_vertex", "present_fragment"], &[], None)
}

fn compile(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

/// For a shader with one compute function. Without a `layout`, it gets that of its own bindings.
pub(super) fn compute(
    device: &wgpu::Device,
    source: &str,
    layout: Option<&wgpu::PipelineLayout>,
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout,
        module: &compile(device, source),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// What the pipelines of one shader module have in common.
#[derive(Clone)]
struct Program<'a> {
    /// For both stages.
    constants: &'a [(&'a str, f64)],
    device: &'a wgpu::Device,
    layout: Option<&'a wgpu::PipelineLayout>,
    module: &'a wgpu::ShaderModule,
    target: wgpu::ColorTargetState,
    samples: u32,
}

impl Program<'_> {
    fn pipeline(
        &self,
        [vertex, fragment]: [&str; 2],
        buffers: &[wgpu::VertexBufferLayout<'_>],
        cull_mode: Option<wgpu::Face>,
    ) -> wgpu::RenderPipeline {
        let module = self.module;
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: self.layout,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options.clone(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options,
                targets: &[Some(self.target.clone())],
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: None,
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn vertex_layout<Vertex>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    }
}

const fn buffer(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

const STORAGE: wgpu::BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true });

fn bindings(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    layout_of(
        device,
        &[buffer(wgpu::BufferBindingType::Uniform), texture, texture, sampler, sampler, STORAGE, STORAGE],
    )
}

fn layout_of(device: &wgpu::Device, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    // Compute is for reading the spline back in tests.
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
    let entries: Vec<_> = (0..)
        .zip(types.iter().copied())
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
