
// A whole shader for streamed trails with one texture, which follows the text of `Stream::TRAIL_WGSL`.
//
// It returns linear light with premultiplied alpha. Blend with `one` and `one-minus-src-alpha`, or with `one` and `one`
// for a glow. The texture is sRGB, and its alpha is not premultiplied.

@group(0) @binding(0) var trail_texels: texture_2d<u32>;
@group(0) @binding(1) var<uniform> camera: TrailCamera;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var image_sampler: sampler;

@vertex
fn draw_vertex(@builtin(instance_index) number: u32, @builtin(vertex_index) vertex: u32) -> TrailVertex {
    return trail_vertex(number, vertex, camera);
}

@fragment
fn draw_fragment(vertex: TrailVertex) -> @location(0) vec4f {
    let point = trail_fragment(vertex, camera);
    let srgb = point.colour.rgb;
    let light = select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
    let colour = textureSampleGrad(image, image_sampler, point.uv, point.along_x.xy, point.along_y.xy) * vec4f(light, point.colour.a);
    return vec4f(colour.rgb, 1.0) * (colour.a * point.coverage);
}
