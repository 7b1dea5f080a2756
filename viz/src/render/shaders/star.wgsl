// Three planes in a star, with a quad in each for every segment.

const SIXTY_DEGREES: f32 = 1.0471976;

@vertex
fn star_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Surface {
    let segment = segment_at(number, index / 18u);
    // Bit 0 is the end, and bit 1 the edge. Quads are split as the CPU splits them.
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index % 6u];
    var cut = segment.start;
    var normal = segment.start_cap;
    var across = any_across(normal);
    var angle = f32(index / 6u % 3u) * SIXTY_DEGREES;
    if (corner & 1u) != 0u {
        // A star looks the same every 60°. Joining to the nearest of those turns keeps the planes
        // from twisting where `any_across` swings round, and needs nothing from other segments.
        let at_start = across;
        cut = segment.end;
        normal = segment.end_cap;
        across = any_across(normal);
        let twist = atan2(dot(at_start, cross(normal, across)), dot(at_start, across));
        angle += round(twist / SIXTY_DEGREES) * SIXTY_DEGREES;
    }
    let v = f32(corner >> 1u);
    let position = cut.position + (across * cos(angle) + cross(normal, across) * sin(angle)) * cut.radius * (2.0 * v - 1.0);
    return Surface(select(NOWHERE, to_clip(position), segment.is_drawn), cut.us, v, 1.0);
}
