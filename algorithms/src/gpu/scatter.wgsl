// Applies one frame's writes to the trails' texture, by drawing a point on each texel.
//
// Draw a list of points into that texture, which is `rgba32uint`, with no blending and without clearing it. The vertex
// buffer is `Stream::writes`, with a stride of 20 bytes.

// In `xy`, the texture's width and height.
@group(0) @binding(0) var<uniform> size: vec4u;

struct Write {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) texel: vec4u,
}

@vertex
fn scatter_vertex(@location(0) slot: u32, @location(1) texel: vec4u) -> Write {
    let place = (vec2f(vec2u(slot % size.x, slot / size.x)) + 0.5) / vec2f(size.xy);
    return Write(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.5, 1.0), texel);
}

@fragment
fn scatter_fragment(write: Write) -> @location(0) vec4u {
    return write.texel;
}
