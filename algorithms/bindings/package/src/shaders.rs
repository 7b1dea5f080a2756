//! The streamed trails' shaders in GLSL and HLSL, translated from their one source.

use anyhow::{Context, Result};
use naga::back::{glsl, hlsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};

const TRAIL: &str = include_str!("../../../src/gpu/trail.wgsl");
const DRAW: &str = include_str!("../../../src/gpu/draw.wgsl");
const SCATTER: &str = include_str!("../../../src/gpu/scatter.wgsl");

/// Only what an entry point uses is translated. These are cut off again.
const CALLERS: &str = "
    @group(0) @binding(0) var trail_texels: texture_2d<u32>;
    @vertex fn call_vertex() -> @builtin(position) vec4f { return trail_vertex(0u, 0u, TrailCamera()).clip; }
    @fragment fn call_fragment() -> @location(0) vec4f { return trail_fragment(TrailVertex(), TrailCamera()).colour; }";

/// Each file's name and text. Those named `trail` hold functions, and the others whole shaders.
pub fn all() -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for (name, source) in [("draw", format!("{TRAIL}{DRAW}")), ("scatter", SCATTER.to_owned())] {
        let (module, info) = parse(&source)?;
        let mut text = String::new();
        hlsl::Writer::new(&mut text, &hlsl::Options::default(), &Default::default())
            .write(&module, &info, None)?;
        files.extend([(format!("{name}.hlsl"), text), (format!("{name}.wgsl"), source)]);
    }
    files.push(("trail.wgsl".to_owned(), TRAIL.to_owned()));
    for (stage, short, ending) in [(ShaderStage::Vertex, "vs", "vert"), (ShaderStage::Fragment, "fs", "frag")]
    {
        let resource = format!("_group_0_binding_0_{short}");
        let whole = to_glsl(&format!("{TRAIL}{CALLERS}"), stage)?.replace(&resource, "trail_texels");
        let functions = &whole[..whole.find("void main").context("no entry point")?];
        let lines = functions.lines().filter(|line| !line.starts_with("layout(location"));
        files.push((format!("trail.{ending}.glsl"), lines.flat_map(|line| [line, "\n"]).collect()));
        let scatter = to_glsl(SCATTER, stage)?.replace(&resource, "scatter_size");
        let plain = |line| if str::contains(line, "std140") { "uniform uvec4 scatter_size;" } else { line };
        files.push((
            format!("scatter.{ending}.glsl"),
            scatter.lines().flat_map(|line| [plain(line), "\n"]).collect(),
        ));
    }
    Ok(files)
}

fn parse(source: &str) -> Result<(Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(source)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    Ok((module, info))
}

/// For WebGL2, without the line that says so.
fn to_glsl(source: &str, shader_stage: ShaderStage) -> Result<String> {
    let (module, info) = parse(source)?;
    let entry =
        module.entry_points.iter().find(|entry| entry.stage == shader_stage).context("no entry point")?;
    let options = glsl::Options {
        version: glsl::Version::Embedded { version: 300, is_webgl: true },
        writer_flags: glsl::WriterFlags::ADJUST_COORDINATE_SPACE | glsl::WriterFlags::FORCE_POINT_SIZE,
        ..Default::default()
    };
    let pipeline = glsl::PipelineOptions { shader_stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())?.write()?;
    Ok(text.replace("#version 300 es", ""))
}
