// The ray-traced look: each segment is a capped cylinder that glows by the ray's length inside.
//
// Neighbours are capped by one plane, which halves the angle between them. So they fill the trail
// with no gap and no overlap, and their lengths add up to the ray's length in the whole. A width
// curve tapers each into a cone.

const ENDLESS: f32 = 1e30;
// Anticlockwise from outside.
const BOX = array<u32, 36>(0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6);

struct Cylinder {
    @builtin(position) clip: vec4f,
    // The centres of the ends, with the radius there in `w`.
    @location(0) @interpolate(flat) start: vec4f,
    @location(1) @interpolate(flat) end: vec4f,
    // The caps' normals, which point towards the tail.
    @location(2) @interpolate(flat) start_cap: vec3f,
    @location(3) @interpolate(flat) end_cap: vec3f,
    @location(4) @interpolate(flat) start_u: vec4f,
    @location(5) @interpolate(flat) end_u: vec4f,
}

// A corner of the box round the cylinder: bit 0 is the end, and bits 1 and 2 the sides. Only the
// box's far faces are drawn, which still cover the cylinder when the eye is inside.
@vertex
fn cylinder_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Cylinder {
    let segment = segment_at(number, index / 36u);
    let start = vec4f(segment.start.position, segment.start.radius);
    let end = vec4f(segment.end.position, segment.end.radius);
    let start_cap = segment.start_cap;
    let end_cap = segment.end_cap;

    let bits = BOX[index % 36u];
    let at_end = (bits & 1u) != 0u;
    let signs = vec3f((vec3u(bits) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
    // A pixel is lit by the ray through its centre, but only where the box covers its samples.
    let pixel = 2.0 * draw.tan_y / draw.viewport.w * max(length(start.xyz), length(end.xyz));
    let radius = max(start.w, end.w);
    let cap = select(start_cap, end_cap, at_end);
    let overhang = length(cross(cap, segment.axis)) / dot(cap, segment.axis);
    let across = any_across(segment.axis);
    let reach = signs * (radius * vec3f(overhang, 1.0, 1.0) + pixel);
    let outwards = mat3x3f(segment.axis, across, cross(segment.axis, across)) * reach;
    let corner = to_clip(select(start.xyz, end.xyz, at_end) + outwards);
    let clip = select(NOWHERE, corner, segment.is_drawn);
    return Cylinder(clip, start, end, start_cap, end_cap, segment.start.us, segment.end.us);
}

fn overlap(first: vec2f, second: vec2f) -> vec2f {
    return vec2f(max(first.x, second.x), min(first.y, second.y));
}

// The span of t in which `height + climb * t` is not negative.
fn above(height: f32, climb: f32) -> vec2f {
    let crossing = -height / select(climb, 1e-12, abs(climb) < 1e-12);
    return select(vec2f(crossing, ENDLESS), vec2f(-ENDLESS, crossing), climb <= -1e-12);
}

// The span of t in which `origin + ray * t` is within the endless cone round `axis`, whose radius
// is `radius` at the zero vector and grows by `taper` for each unit along.
fn within_side(origin: vec3f, ray: vec3f, axis: vec3f, radius: f32, taper: f32) -> vec2f {
    let offset = cross(origin, axis);
    let drift = cross(ray, axis);
    let size = radius + taper * dot(origin, axis);
    let growth = taper * dot(ray, axis);
    // Inside, a·t² + 2b·t + c is negative. Along the axis `a` vanishes, and the roots run off.
    let exact_a = dot(drift, drift) - growth * growth;
    let a = select(exact_a, 1e-12, abs(exact_a) < 1e-12);
    let b = dot(offset, drift) - size * growth;
    let c = dot(offset, offset) - size * size;
    let discriminant = b * b - a * c;
    if discriminant <= 0.0 {
        // A ray steeper than the cone can miss its surface only by going through the tip.
        return select(vec2f(ENDLESS, -ENDLESS), above(size, growth), a < 0.0);
    }
    let q = -b - select(-1.0, 1.0, b >= 0.0) * sqrt(discriminant);
    let roots = vec2f(min(q / a, c / q), max(q / a, c / q));
    if a < 0.0 {
        return select(vec2f(-ENDLESS, roots.x), vec2f(roots.y, ENDLESS), growth > 0.0);
    }
    // The equation also holds in the mirrored cone beyond the tip.
    return overlap(roots, above(size, growth));
}

@fragment
fn cylinder_fragment(cylinder: Cylinder) -> @location(0) vec4f {
    let ray = ray_through(cylinder.clip.xy);
    let span = cylinder.end.xyz - cylinder.start.xyz;
    // t counts from the ray's nearest point to the start, so that squares of it stay small.
    let from_eye = dot(cylinder.start.xyz, ray);
    let origin = ray * from_eye - cylinder.start.xyz;
    let heights = vec2f(dot(origin, cylinder.start_cap), dot(span - origin, cylinder.end_cap));
    let climbs = vec2f(dot(ray, cylinder.start_cap), -dot(ray, cylinder.end_cap));

    let taper = (cylinder.end.w - cylinder.start.w) / length(span);
    var inside = within_side(origin, ray, normalize(span), cylinder.start.w, taper);
    inside = overlap(inside, overlap(above(heights.x, climbs.x), above(heights.y, climbs.y)));
    inside.x = max(inside.x, -from_eye);
    if inside.y <= inside.x {
        return vec4f(0.0);
    }
    // Going by the distances to both caps keeps the fade continuous across a slanted joint.
    let to_caps = heights + climbs * 0.5 * (inside.x + inside.y);
    let u = mix(cylinder.start_u, cylinder.end_u, saturate(to_caps.x / max(to_caps.x + to_caps.y, 1e-9)));
    return vec4f(colour_at(u).rgb * (draw.brightness * (inside.y - inside.x)), 0.0);
}
