// The two flat looks: a quad for each segment that faces the camera, or three in a star.
//
// A vertex holds only a segment's number and a corner: bit 0 is the end, bit 1 the edge, and the
// rest the star's plane.

const SIXTY_DEGREES: f32 = 1.0471976;

fn surface_corner(segment: Segment, corner: u32, across: vec3f) -> Surface {
    let at_end = (corner & 1u) != 0u;
    let u = select(segment.start.u, segment.end.u, at_end);
    let v = f32((corner >> 1u) & 1u);
    let position = select(segment.start.position, segment.end.position, at_end) + across * radius_at(u) * (2.0 * v - 1.0);
    return Surface(select(NOWHERE, to_clip(position), segment.length > COINCIDENT), u, v, 1.0);
}

fn side(direction: vec3f, view: vec3f) -> vec3f {
    let across = cross(view, direction);
    return select(any_across(view), normalize(across), dot(across, across) > 1e-8);
}

// Joints are mitred or creased as the CPU's ribbon builder does it.
@vertex
fn plane_vertex(@location(0) vertex: vec2u, @builtin(instance_index) piece: u32) -> Surface {
    let segment = segment_at(pieces[piece], vertex.x);
    let at_end = (vertex.y & 1u) != 0u;
    let centre = select(segment.start.position, segment.end.position, at_end);
    let view = select(direction_or(-centre, -draw.forward), draw.plane_normal.xyz, draw.plane_normal.w > 0.0);
    let own = side(segment.axis, view);
    let other = side(select(segment.before, segment.after, at_end), view);
    let joined = select(other, -other, dot(own, other) < CREASE_COSINE);
    return surface_corner(segment, vertex.y, (own + joined) / (1.0 + dot(own, joined)));
}

@vertex
fn star_vertex(@location(0) vertex: vec2u, @builtin(instance_index) piece: u32) -> Surface {
    let segment = segment_at(pieces[piece], vertex.x);
    var normal = joint_normal(segment.axis, segment.before);
    var across = any_across(normal);
    var angle = f32(vertex.y >> 2u) * SIXTY_DEGREES;
    if (vertex.y & 1u) != 0u {
        // A star looks the same every 60°. Joining to the nearest of those turns keeps the planes
        // from twisting where `any_across` swings round, and needs nothing from other segments.
        let at_start = across;
        normal = joint_normal(segment.axis, segment.after);
        across = any_across(normal);
        let twist = atan2(dot(at_start, cross(normal, across)), dot(at_start, across));
        angle += round(twist / SIXTY_DEGREES) * SIXTY_DEGREES;
    }
    return surface_corner(segment, vertex.y, across * cos(angle) + cross(normal, across) * sin(angle));
}
