// Textured triangles, whether the CPU or a vertex shader made them.

@group(0) @binding(1) var first_texture: texture_2d<f32>;
@group(0) @binding(2) var second_texture: texture_2d<f32>;
@group(0) @binding(3) var repeating: sampler;
@group(0) @binding(4) var clamping: sampler;

// The values of `draw.textures`. With the next, the two are added.
const NO_TEXTURE = 0u;
const ONE_TEXTURE = 1u;
const MULTIPLIED = 2u;

struct Surface {
    @builtin(position) clip: vec4f,
    // The coordinates are multiplied by `q` until they reach a pixel.
    @location(0) @interpolate(perspective, centroid) u: vec4f,
    @location(1) @interpolate(perspective, centroid) v: f32,
    @location(2) @interpolate(perspective, centroid) q: f32,
}

@vertex
fn styled_vertex(
    @location(0) position: vec3f,
    @location(1) v: f32,
    @location(2) u: vec4f,
    @location(3) q: f32,
) -> Surface {
    return Surface(to_clip(from_world(position)), u * q, v * q, q);
}

@vertex
fn basic_vertex(@location(0) position: vec3f, @location(1) uv: vec2f) -> Surface {
    return Surface(to_clip(from_world(position)), vec4f(uv.x), uv.y, 1.0);
}

fn uv_of(surface: Surface, layer: u32) -> vec2f {
    return vec2f(dot(surface.u, draw.layer_mappings[layer]) - draw.scroll[layer], surface.v);
}

fn texel(image: texture_2d<f32>, layer: u32, surface: Surface, along_x: vec2f, along_y: vec2f) -> vec4f {
    let uv = uv_of(surface, layer);
    // A texture that is laid on once must not bleed from its head into its tail.
    if draw.repeats[layer] == 0u {
        return textureSampleGrad(image, clamping, uv, along_x, along_y);
    }
    return textureSampleGrad(image, repeating, uv, along_x, along_y);
}

@fragment
fn surface_fragment(weighted: Surface) -> @location(0) vec4f {
    let surface = Surface(weighted.clip, weighted.u / weighted.q, weighted.v / weighted.q, 1.0);
    let uvs = vec4f(uv_of(surface, 0u), uv_of(surface, 1u));
    return shade(surface, dpdx(uvs), dpdy(uvs));
}

// The gradients are of both textures' coordinates.
fn shade(surface: Surface, along_x: vec4f, along_y: vec4f) -> vec4f {
    var colour = vec4f(1.0);
    if draw.textures != NO_TEXTURE {
        colour = texel(first_texture, 0u, surface, along_x.xy, along_y.xy);
    }
    if draw.textures > ONE_TEXTURE {
        let second = texel(second_texture, 1u, surface, along_x.zw, along_y.zw);
        colour = select(saturate(colour + second), colour * second, draw.textures == MULTIPLIED);
    }
    colour *= colour_at(surface.u);
    // Light with no alpha hides nothing behind it, so one blend state serves both modes.
    return vec4f(colour.rgb * draw.brightness, select(colour.a, 0.0, draw.additive != 0u));
}
