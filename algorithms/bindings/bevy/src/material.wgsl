// Unlit trails, streamed or meshed. The text of `Stream::TRAIL_WGSL` follows this.

#import bevy_render::view::View
#ifdef SRGB_OUTPUT
#import bevy_render::color_operations::linear_to_srgb
#endif

@group(0) @binding(0) var<uniform> bevy_view: View;
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var trail_texels: texture_2d<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var image: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var image_sampler: sampler;

fn blended(uv: vec2f, along_x: vec2f, along_y: vec2f, srgb: vec4f) -> vec4f {
#ifdef TRAILS_REPEAT
    let place = vec2f(fract(uv.x), uv.y);
#else
    let place = uv;
#endif
    let texel = textureSampleGrad(image, image_sampler, place, along_x, along_y);
    var light = texel.rgb * select(pow((srgb.rgb + 0.055) / 1.055, vec3f(2.4)), srgb.rgb / 12.92, srgb.rgb <= vec3f(0.04045));
#ifdef SRGB_OUTPUT
    light = linear_to_srgb(light);
#endif
    let alpha = texel.a * srgb.a;
#ifdef TRAILS_ADDITIVE
    return vec4f(light * alpha, 0.0);
#else
    return vec4f(light * alpha, alpha);
#endif
}

#ifdef TRAILS_STREAMED
fn this_camera() -> TrailCamera {
    let eye = select(vec4f(bevy_view.world_position, 1.0), bevy_view.world_from_view[2], bevy_view.clip_from_view[3].w == 1.0);
    let to_ndc = vec2f(2.0, -2.0) / bevy_view.main_pass_viewport.zw;
    let pixels = vec4f(to_ndc, vec2f(-1.0, 1.0) - bevy_view.main_pass_viewport.xy * to_ndc);
#ifdef TRAILS_SMOOTH
    return TrailCamera(bevy_view.clip_from_world, eye, pixels, vec3f(), 1.0);
#else
    return TrailCamera(bevy_view.clip_from_world, eye, pixels, vec3f(), 0.0);
#endif
}

@vertex
fn vertex(@location(0) numbers: vec2f) -> TrailVertex {
    return trail_vertex(u32(numbers.x), u32(numbers.y), this_camera());
}

@fragment
fn fragment(built: TrailVertex) -> @location(0) vec4f {
    let point = trail_fragment(built, this_camera());
    return blended(point.uv, point.along_x.xy, point.along_y.xy, point.colour) * point.coverage;
}
#else
struct Meshed {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) colour: vec4f,
}

// With a `w` of 1, a vertex is only for the camera that has `behind` one unit behind it.
@vertex
fn vertex(@location(0) uv: vec2f, @location(1) position: vec3f, @location(2) colour: vec4f, @location(3) behind: vec4f) -> Meshed {
    let own = bevy_view.world_position + normalize(bevy_view.world_from_view[2].xyz);
    let is_shown = behind.w * distance(behind.xyz, own) <= 1e-3 + 1e-6 * length(own);
    return Meshed(select(vec4f(2.0, 2.0, 2.0, 1.0), bevy_view.clip_from_world * vec4f(position, 1.0), is_shown), uv, colour);
}

@fragment
fn fragment(built: Meshed) -> @location(0) vec4f {
    return blended(built.uv, dpdx(built.uv), dpdy(built.uv), built.colour);
}
#endif

