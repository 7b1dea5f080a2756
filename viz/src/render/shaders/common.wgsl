// What every shader shares. Positions are relative to the eye and in widths, so that neither a
// tape's scale nor its distance from the origin costs precision.

// Mirrors `Uniforms` in uniforms.rs, which says what each field is.
struct Uniforms {
    eye: vec3f,
    per_width: f32,
    right: vec3f,
    tan_x: f32,
    up: vec3f,
    tan_y: f32,
    forward: vec3f,
    brightness: f32,
    viewport: vec4f,
    grid: vec4f,
    layer_mappings: array<vec4f, 2>,
    scroll: vec2f,
    repeats: vec2<u32>,
    textures: u32,
    additive: u32,
    smooth_edges: f32,
    colour_mapping: vec4f,
    colours: array<vec4f, COLOURS>,
}

@group(0) @binding(0) var<uniform> draw: Uniforms;

const COLOURS = 64u;
const NEAR: f32 = 1e-3;
// A corner here is clipped, and takes its triangle along if the others are too.
const NOWHERE = vec4f(0.0, 0.0, -1.0, 1.0);

fn from_world(position: vec3f) -> vec3f {
    return (position - draw.eye) * draw.per_width;
}

// There is no far plane, and no depth buffer: trails are transparent.
fn to_clip(position: vec3f) -> vec4f {
    let depth = dot(position, draw.forward);
    let x = dot(position, draw.right) / draw.tan_x;
    return vec4f(x, dot(position, draw.up) / draw.tan_y, 0.5 * (depth - NEAR), depth);
}

fn ray_through(pixel: vec2f) -> vec3f {
    let centred = 2.0 * (pixel - draw.viewport.xy) / draw.viewport.zw - 1.0;
    return normalize(draw.forward + draw.right * centred.x * draw.tan_x - draw.up * centred.y * draw.tan_y);
}

// With premultiplied alpha, as all colours here are. `u` holds a point's texture coordinate under each mapping.
fn colour_at(u: vec4f) -> vec4f {
    let place = saturate(dot(u, draw.colour_mapping)) * f32(COLOURS - 1u);
    return mix(draw.colours[u32(place)], draw.colours[min(u32(place) + 1u, COLOURS - 1u)], fract(place));
}
