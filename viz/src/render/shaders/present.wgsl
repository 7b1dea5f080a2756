// Copies the finished picture to the screen. Light past white keeps its hue and then pales, so
// that a trail seen along its length does not burn out into a flat disc.

@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn present_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn present_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    // While the window is being resized, the picture can be a frame behind.
    let light = textureLoad(picture, min(vec2u(pixel.xy), textureDimensions(picture) - 1u), 0).rgb;
    let peak = max(max(light.r, light.g), max(light.b, 1.0));
    return vec4f(mix(light / peak, vec3f(1.0), (peak - 1.0) / (peak + 5.0)), 1.0);
}
