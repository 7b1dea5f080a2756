// Trails that stay on the GPU. The functions that read them and build the ribbon come with the algorithms.

@group(1) @binding(0) var trail_texels: texture_2d<u32>;

fn camera() -> TrailCamera {
    let depth = vec4f(draw.forward * draw.per_width, 0.0);
    let right = vec4f(draw.right * (draw.per_width / draw.tan_x), 0.0);
    let up = vec4f(draw.up * (draw.per_width / draw.tan_y), 0.0);
    let clip_from_world = transpose(mat4x4f(right, up, 0.5 * vec4f(depth.xyz, -NEAR), depth));
    let scale = vec2f(2.0, -2.0) / draw.viewport.zw;
    let ndc_from_pixel = vec4f(scale, vec2f(-1.0, 1.0) - draw.viewport.xy * scale);
    return TrailCamera(clip_from_world, vec4f(0.0, 0.0, 0.0, 1.0), ndc_from_pixel, draw.eye, draw.smooth_edges);
}

@vertex
fn streamed_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> TrailVertex {
    return trail_vertex(number, index, camera());
}

@fragment
fn streamed_fragment(vertex: TrailVertex) -> @location(0) vec4f {
    let point = trail_fragment(vertex, camera());
    return shade(Surface(vertex.clip, point.us, point.uv.y, 1.0), point.along_x, point.along_y) * point.coverage;
}

// The trail between two cuts, for a star or a cylinder. Directions are unit vectors towards the tail.
struct Segment {
    start: TrailCut,
    end: TrailCut,
    is_drawn: bool,
    axis: vec3f,
    // The normals of the planes on which it meets its neighbours.
    start_cap: vec3f,
    end_cap: vec3f,
}

// Both segments get the same one, short of a hairpin.
fn joint_normal(axis: vec3f, neighbour: vec3f) -> vec3f {
    return normalize(axis + select(axis, neighbour, dot(axis, neighbour) >= TRAIL_CREASE));
}

// They are counted from the tail, so that the newer part of a trail lies on top.
fn segment_at(number: u32, from_tail: u32) -> Segment {
    var segment = Segment(TrailCut(), TrailCut(), false, vec3f(1.0, 0.0, 0.0), vec3f(1.0, 0.0, 0.0), vec3f(1.0, 0.0, 0.0));
    if !trail_open(number, draw.eye) {
        return segment;
    }
    let index = trail.last_cut - 1 - i32(from_tail);
    var axes = array<vec3f, 3>();
    for (var beside = 0; beside < 3; beside++) {
        let quad = trail_quad(index - 1 + beside, vec3f());
        axes[beside] = quad.direction;
        if beside == 1 {
            segment.start = quad.start;
            segment.end = quad.end;
        }
    }
    if all(axes[1] == vec3f()) {
        return segment;
    }
    return Segment(segment.start, segment.end, true, axes[1], joint_normal(axes[1], axes[0]), joint_normal(axes[1], axes[2]));
}

fn any_across(direction: vec3f) -> vec3f {
    return normalize(cross(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), abs(direction.z) > 0.99), direction));
}
