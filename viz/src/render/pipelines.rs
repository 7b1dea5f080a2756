//! The shaders, compiled.

use trailbench_algorithms::{BasicVertex, Stream, StreamWrite};

use super::scene::StyledVertex;

/// Light adds up past white, and in steps too fine for eight bits.
pub(super) const LIGHT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(super) const TEXEL_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

const TRAIL_SHADERS: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/backdrop.wgsl"),
    include_str!("shaders/surface.wgsl"),
    include_str!("shaders/streamed.wgsl"),
    include_str!("shaders/star.wgsl"),
    include_str!("shaders/cylinders.wgsl"),
);

pub(super) struct Pipelines {
    pub bindings: wgpu::BindGroupLayout,
    /// For a stream's texture.
    pub texels: wgpu::BindGroupLayout,
    pub backdrop: wgpu::RenderPipeline,
    pub styled: wgpu::RenderPipeline,
    pub basic: wgpu::RenderPipeline,
    /// Each with its count of vertices for a quad of the trail.
    pub streamed: (wgpu::RenderPipeline, u32),
    pub star: (wgpu::RenderPipeline, u32),
    pub cylinders: (wgpu::RenderPipeline, u32),
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, samples: u32) -> Self {
        let uniforms = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let image = texture(wgpu::TextureSampleType::Float { filterable: true });
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let bindings = layout_of(device, &[uniforms, image, image, sampler, sampler]);
        let texels = layout_of(device, &[texture(wgpu::TextureSampleType::Uint)]);
        let [layout, streamed_layout] =
            [&[Some(&bindings)][..], &[Some(&bindings), Some(&texels)]].map(|bind_group_layouts| {
                device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                })
            });
        let module = compile(device, &[TRAIL_SHADERS, Stream::TRAIL_WGSL].concat());
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = wgpu::ColorTargetState { blend, ..LIGHT_FORMAT.into() };
        let program = Program { device, layout: Some(&layout), module: &module, target, samples };
        let on_stream = Program { layout: Some(&streamed_layout), ..program.clone() };

        let styled = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x4, 3 => Float32];
        let basic = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2];
        let triangles = wgpu::PrimitiveState::default();
        let far_faces = wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Front), ..triangles };
        let surface = |vertex: &str, buffers: &[wgpu::VertexBufferLayout<'_>]| {
            program.pipeline([vertex, "surface_fragment"], buffers, triangles)
        };
        Self {
            backdrop: program.pipeline(["backdrop_vertex", "backdrop_fragment"], &[], triangles),
            styled: surface("styled_vertex", &[vertex_layout::<StyledVertex>(&styled)]),
            basic: surface("basic_vertex", &[vertex_layout::<BasicVertex>(&basic)]),
            streamed: (on_stream.pipeline(["streamed_vertex", "streamed_fragment"], &[], triangles), 6),
            star: (on_stream.pipeline(["star_vertex", "surface_fragment"], &[], triangles), 18),
            cylinders: (on_stream.pipeline(["cylinder_vertex", "cylinder_fragment"], &[], far_faces), 36),
            bindings,
            texels,
        }
    }
}

/// The pipeline that draws a stream's writes into its texture.
pub(super) fn scatterer(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = compile(device, Stream::SCATTER_WGSL);
    let program = Program { device, layout: None, module: &module, target: TEXEL_FORMAT.into(), samples: 1 };
    let points = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() };
    let write = wgpu::vertex_attr_array![0 => Uint32, 1 => Uint32x4];
    program.pipeline(["scatter_vertex", "scatter_fragment"], &[vertex_layout::<StreamWrite>(&write)], points)
}

/// The pipeline that copies a finished picture to a target of this kind.
pub(super) fn presenter(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    samples: u32,
) -> wgpu::RenderPipeline {
    let module = compile(device, include_str!("shaders/present.wgsl"));
    let program = Program { device, layout: None, module: &module, target: format.into(), samples };
    program.pipeline(["present_vertex", "present_fragment"], &[], Default::default())
}

fn compile(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

/// What the pipelines of one shader module have in common.
#[derive(Clone)]
struct Program<'a> {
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
        primitive: wgpu::PrimitiveState,
    ) -> wgpu::RenderPipeline {
        let module = self.module;
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: self.layout,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(self.target.clone())],
            }),
            primitive,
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

fn texture(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

fn layout_of(device: &wgpu::Device, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(types.iter().copied())
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
