// Draws streamed trails from their texture. Add this text to a shader that declares
//
//     var trail_texels: texture_2d<u32>;
//
// Draw a list of triangles with no culling, with `Stream::vertices_per_trail` vertices and an instance for each trail.
// The vertex shader returns `trail_vertex(instance_index, vertex_index, camera)`, and the fragment shader passes that
// to `trail_fragment`.
//
// The texture starts with 20 texels of style, and one with the fleet's clock and frame. Then each trail has
//
//     a header     its window; how far its clock lags the fleet's; its tint as RGBA8; its width scale
//     4 drafts     the newest knots, of which the head is at the frame modulo 4
//     a ring       the other knots, from newest to oldest
//
// The window has the ring's newest place in bits 0 to 13, the count of all knots in bits 14 to 27, and then that of
// the drafts. A knot has these texels, of which the style says whether the last two are there:
//
//     place        x, y and z; its birth, whose last bit says whether it is joined to the next older knot
//     shape        for each axis, the upper halves of both bends; its count of quads. For a blade: from base to tip
//     distances    the emitter's travel; the trail's length; both bends of the travel; the length where its piece starts
//
// Clocks, births, counts of quads, travels and lengths are counters that wrap, so only their differences mean anything.

struct TrailCamera {
    // It takes positions less `origin`.
    clip_from_world: mat4x4f,
    // Less `origin`, with a `w` of 1. For an orthographic camera: the direction towards it, with a `w` of 0.
    eye: vec4f,
    // A fragment's position, times `xy` and plus `zw`, is the x and y of its normalised device coordinates.
    ndc_from_pixel: vec4f,
    // Zero will do. Near the camera, it keeps the precision far from the world's origin.
    origin: vec3f,
    // 1 with MSAA, so that round edges are as smooth as straight ones; else 0.
    smooth_edges: f32,
}

struct TrailVertex {
    @builtin(position) clip: vec4f,
    // Before scrolling, under `stretch`, `age`, `tile` and `world`. Only those that the settings read are right.
    @location(0) us: vec4f,
    // `v`; and for the quad's newer and older end, zero unless it is near a tight turn.
    @location(1) edges: vec3f,
    // The trail, the quad and the tint.
    @location(2) @interpolate(flat, either) quad: vec3u,
}

// `uv`, `second_uv` and `colour` are those of `Corner`.
struct TrailPoint {
    uv: vec2f,
    second_uv: vec2f,
    colour: vec4f,
    us: vec4f,
    // Multiply the alpha by it. Where it is 0, discard the fragment if you write depth.
    coverage: f32,
}

const TRAIL_IS_DRAWN = 1u;
const TRAIL_FACES_CAMERA = 2u;
const TRAIL_IS_BLADE = 4u;
const TRAIL_HAS_CURVES = 8u;
const TRAIL_HAS_DISTANCES = 16u;
const TRAIL_ROUND_JOINS = 32u;
const TRAIL_ROUND_CAPS = 64u;
const TRAIL_TICKS_PER_LIFETIME = 16777216.0;
// To a quad, and to a tile.
const TRAIL_TICKS = 65536.0;
// In widths. A quad that is shorter than the first is not there. Within the second, under plain joins and under round
// ones, a direction is only noise.
const TRAIL_NOTHING = 1e-5;
const TRAIL_COINCIDENT = 1e-3;
const TRAIL_ONE_JOINT = 0.02;
// The cosines of the sharpest turn that is mitred under round joins, under plain ones, and that one pass can make.
const TRAIL_GENTLE = 0.9238795;
const TRAIL_CREASE = -0.56;
const TRAIL_HAIRPIN = -0.737;
// In half-widths: how far from a turn of that angle its inner edges meet.
const TRAIL_REACH = 2.6;
// No search goes over more cuts than this.
const TRAIL_MAX_NEIGHBOURS = 64;

// The trail that is being drawn. Its knots and its cuts are counted from the head.
struct Trail {
    flags: u32,
    choices: u32,
    ring: u32,
    texels_per_knot: u32,
    width: f32,
    tile_length: f32,
    length_of_tick: f32,
    taper_to: f32,
    plane_normal: vec3f,
    widest: f32,
    origin: vec3f,
    first_slot: u32,
    frame: u32,
    clock: u32,
    newest: u32,
    count: u32,
    drafts: u32,
    tint: u32,
    width_scale: f32,
    // The readings at cut 0.
    first_quad: u32,
    first_tile: u32,
    first_length: u32,
    // Where it starts and ends, in quads from there.
    head: f32,
    tail: f32,
    last_cut: i32,
    length: f32,
}

var<private> trail: Trail;

// A place where the trail is cut into quads. Positions are less the origin, and in widths.
struct TrailCut {
    position: vec3f,
    radius: f32,
    us: vec4f,
    across: vec3f,
    // Whether a quad joins it to the next.
    runs_on: bool,
}

fn trail_has(flag: u32) -> bool {
    return (trail.flags & flag) != 0u;
}

// The two mappings, what the curves run over, and how many keys the colours and the widths have.
fn trail_choice(index: u32) -> u32 {
    return (trail.choices >> (4u * index)) & 15u;
}

fn trail_texel(slot: u32) -> vec4u {
    let width = textureDimensions(trail_texels).x;
    return textureLoad(trail_texels, vec2u(slot & (width - 1u), slot / width), 0);
}

// The colour curve is 0, and the width curve 1.
fn trail_curve(curve: u32, us: vec4f) -> vec4f {
    let place = saturate(us[trail_choice(2u)]) * f32(trail_choice(3u + curve) - 1u);
    let key = min(u32(place), 6u);
    let slot = 4u + 8u * curve + key;
    return mix(bitcast<vec4f>(trail_texel(slot)), bitcast<vec4f>(trail_texel(slot + 1u)), place - f32(key));
}

fn trail_radius(us: vec4f) -> f32 {
    return 0.5 * trail.width_scale * select(trail_curve(1u, us).x, trail.widest, trail_choice(4u) == 1u);
}

fn trail_slot(knot: u32) -> u32 {
    let place = select(4u + (trail.newest + knot - trail.drafts) % trail.ring, (trail.frame - knot) & 3u, knot < trail.drafts);
    return trail.first_slot + 1u + place * trail.texels_per_knot;
}

fn trail_distances(knot: u32) -> vec4u {
    return trail_texel(trail_slot(knot) + trail.texels_per_knot - 1u);
}

// A new knot may seem a few ticks too young.
fn trail_age(birth: u32) -> f32 {
    return max(f32(trail.clock - birth + 64u) - 64.0, 0.0) / TRAIL_TICKS_PER_LIFETIME;
}

// How many quads a knot is from cut 0.
fn trail_quads_to(knot: u32) -> f32 {
    if !trail_has(TRAIL_HAS_CURVES) {
        return f32(knot);
    }
    return f32(trail.first_quad - trail_texel(trail_slot(knot) + 1u).w) / TRAIL_TICKS;
}

fn trail_bends(words: vec4u) -> mat2x4f {
    return mat2x4f(bitcast<vec4f>(words & vec4u(0xffff0000u)), bitcast<vec4f>(words << vec4u(16u)));
}

// How far a cubic Hermite span is from its chord, a fraction `s` of its time back from its newer end.
fn trail_bend(words: vec4u, s: f32) -> vec4f {
    return trail_bends(words) * (vec2f(s, s - 1.0) * (s * (1.0 - s)));
}

// From the head, and behind the emitter in tiles.
fn trail_along(knot: u32, s: f32) -> vec2f {
    let newer = trail_distances(knot);
    let older = trail_distances(knot + 1u);
    let lengths = vec2f(vec2u(trail.first_length) - vec2u(newer.y, older.y)) * trail.length_of_tick;
    let tiles = vec2f(bitcast<vec2i>(vec2u(trail.first_tile) - vec2u(newer.x, older.x))) / TRAIL_TICKS;
    let pace = trail_bend(vec4u(newer.z), s).x;
    return vec2f(clamp(mix(lengths.x, lengths.y, s) - pace, lengths.x, lengths.y), mix(tiles.x, tiles.y, s) - pace / trail.tile_length);
}

fn trail_read_style() {
    let words = trail_texel(0u);
    trail.flags = words.x;
    trail.choices = words.y;
    trail.ring = words.z;
    trail.texels_per_knot = words.w;
}

// Makes it the trail that the other functions read, and says whether it has any quad.
fn trail_open(number: u32, origin: vec3f) -> bool {
    trail_read_style();
    trail.first_slot = 21u + number * (1u + (4u + trail.ring) * trail.texels_per_knot);
    let header = trail_texel(trail.first_slot);
    trail.count = (header.x >> 14u) & 0x3fffu;
    if trail.count < 2u {
        return false;
    }
    let sizes = bitcast<vec4f>(trail_texel(1u));
    let plane = bitcast<vec4f>(trail_texel(2u));
    let now = trail_texel(20u);
    trail.width = sizes.x;
    trail.tile_length = sizes.y;
    trail.length_of_tick = sizes.z;
    trail.taper_to = sizes.w;
    trail.plane_normal = plane.xyz;
    trail.widest = plane.w;
    trail.origin = origin;
    trail.frame = now.y;
    trail.clock = now.x - header.y;
    trail.newest = header.x & 0x3fffu;
    trail.drafts = header.x >> 28u;
    trail.tint = header.z;
    trail.width_scale = bitcast<f32>(header.w);
    if trail_has(TRAIL_HAS_CURVES) {
        trail.first_quad = (trail_texel(trail_slot(0u) + 1u).w + 0xffffu) & 0xffff0000u;
    }

    // The tail glides along the oldest span that is drawn.
    var birth = trail_texel(trail_slot(trail.count - 2u)).w;
    while (birth & 1u) == 0u || trail_age(birth) >= 1.0 {
        trail.count -= 1u;
        if trail.count < 2u {
            return false;
        }
        birth = trail_texel(trail_slot(trail.count - 2u)).w;
    }
    let oldest = trail.count - 2u;
    let ages = vec2f(trail_age(birth), trail_age(trail_texel(trail_slot(oldest + 1u)).w));
    let s = saturate((1.0 - ages.x) / max(ages.y - ages.x, 1e-9));
    trail.head = trail_quads_to(0u);
    trail.tail = mix(trail_quads_to(oldest), trail_quads_to(oldest + 1u), s);
    trail.last_cut = i32(ceil(trail.tail - 1e-4));
    if trail_has(TRAIL_HAS_DISTANCES) {
        let head = trail_distances(0u);
        trail.first_tile = head.x & 0xffff0000u;
        trail.first_length = head.y;
        trail.length = trail_along(oldest, s).x;
    }
    return true;
}

// Where the piece with this knot starts and ends, from the head.
fn trail_stroke(knot: u32) -> vec2f {
    let piece = trail_distances(knot).w;
    var range = vec2u(0u, knot);
    while range.x < range.y {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(middle + 1u, range.y), vec2u(range.x, middle), trail_distances(middle).w == piece);
    }
    let ends = vec2f(vec2u(trail.first_length) - vec2u(trail_distances(range.x).y, piece)) * trail.length_of_tick;
    return vec2f(ends.x, min(ends.y, trail.length));
}

// Cuts past an end are all on that end.
fn trail_cut(index: i32) -> TrailCut {
    let quads = clamp(f32(index), trail.head, trail.tail);
    // The oldest knot that is no further from the head.
    var knots = vec2u(min(u32(quads), trail.count - 2u));
    if trail_has(TRAIL_HAS_CURVES) {
        knots = vec2u(0u, trail.count - 2u);
        while knots.x < knots.y {
            let middle = (knots.x + knots.y + 1u) / 2u;
            knots = select(vec2u(knots.x, middle - 1u), vec2u(middle, knots.y), trail_quads_to(middle) <= quads);
        }
    }
    let knot = knots.x;
    let slots = vec2u(trail_slot(knot), trail_slot(knot + 1u));
    let newer = trail_texel(slots.x);
    let older = trail_texel(slots.y);
    let past = quads - trail_quads_to(knot);
    let is_joined = (newer.w & 1u) == 1u;
    let s = select(f32(past >= 1.0), saturate(past / max(trail_quads_to(knot + 1u) - (quads - past), 1e-9)), is_joined);

    var cut: TrailCut;
    cut.runs_on = (is_joined || s == 1.0) && index >= 0 && index < trail.last_cut;
    cut.position = mix(bitcast<vec3f>(newer.xyz) - trail.origin, bitcast<vec3f>(older.xyz) - trail.origin, s);
    if trail_has(TRAIL_HAS_CURVES) {
        cut.position += trail_bend(trail_texel(slots.x + 1u), s).xyz;
    }
    cut.position /= trail.width;
    cut.us.y = mix(trail_age(newer.w), trail_age(older.w), s);
    if trail_has(TRAIL_HAS_DISTANCES) {
        let along = trail_along(knot, s);
        var stroke = vec2f(0.0, trail.length);
        if trail_has(TRAIL_IS_BLADE) {
            stroke = trail_stroke(knot);
        }
        cut.us = vec4f((along.x - stroke.x) / max(stroke.y - stroke.x, 1e-30), cut.us.y, along.x / trail.tile_length, along.y);
    }
    cut.radius = trail_radius(cut.us);
    if trail_has(TRAIL_IS_BLADE) {
        cut.across = mix(bitcast<vec3f>(trail_texel(slots.x + 1u).xyz), bitcast<vec3f>(trail_texel(slots.y + 1u).xyz), s) / trail.width;
        cut.position += cut.across * (trail.taper_to * (1.0 - 2.0 * cut.radius));
    }
    return cut;
}

fn trail_unit(vector: vec3f) -> vec3f {
    let size = length(vector);
    return select(vec3f(), vector / max(size, 1e-20), size > 1e-20);
}

fn trail_flatten(offset: vec3f, view: vec3f) -> vec3f {
    return offset - view * dot(offset, view);
}

// Whether a quad joins a cut to the next in a direction, which is 1 towards the tail and -1 towards the head.
fn trail_is_joined(cut: TrailCut, next: TrailCut, step: i32) -> bool {
    return select(next.runs_on, cut.runs_on, step > 0);
}

// The direction towards the tail, as it is seen, to the first cut of the piece that is `apart`; or zero.
fn trail_leg(index: i32, cut: TrailCut, step: i32, view: vec3f, apart: f32) -> vec3f {
    var last = cut;
    for (var count = 1; count <= TRAIL_MAX_NEIGHBOURS; count++) {
        let next = trail_cut(index + count * step);
        if !trail_is_joined(last, next, step) {
            break;
        }
        let leg = trail_flatten(next.position - cut.position, view);
        if length(leg) > apart {
            return normalize(leg) * f32(step);
        }
        last = next;
    }
    return vec3f();
}

// The direction of the quad that starts at a cut. A short one has that of the path round it.
fn trail_direction(index: i32, cut: TrailCut, view: vec3f) -> vec3f {
    var direction = vec3f();
    for (var step = 1; step >= -1 && all(direction == vec3f()); step -= 2) {
        direction = trail_leg(index, cut, step, view, select(TRAIL_COINCIDENT, TRAIL_ONE_JOINT, trail_has(TRAIL_ROUND_JOINS)));
    }
    return direction;
}

// The nearest quad to one side of a cut, by its newer end; or -1 at the end of a piece.
fn trail_beyond(index: i32, cut: TrailCut, step: i32, view: vec3f) -> i32 {
    var last = cut;
    for (var count = 1; count <= TRAIL_MAX_NEIGHBOURS; count++) {
        let next = trail_cut(index + count * step);
        if !trail_is_joined(last, next, step) {
            break;
        }
        if length(trail_flatten(next.position - last.position, view)) > TRAIL_NOTHING {
            return index + count * step - max(step, 0);
        }
        last = next;
    }
    return -1;
}

// The direction of that quad, or zero.
fn trail_direction_beyond(index: i32, cut: TrailCut, step: i32, view: vec3f) -> vec3f {
    let quad = trail_beyond(index, cut, step, view);
    if quad < 0 {
        return vec3f();
    }
    return trail_direction(quad, trail_cut(quad), view);
}

// Whether the quads to one side of a cut keep to their side of its mitre, which lies across `along`, and have no key
// of the width curve in them.
fn trail_is_clear(index: i32, cut: TrailCut, step: i32, view: vec3f, along: vec3f) -> bool {
    var last = cut;
    var joint = cut.position;
    var reached = 0.0;
    for (var count = 1; count <= TRAIL_MAX_NEIGHBOURS && reached <= TRAIL_REACH * cut.radius; count++) {
        let next = trail_cut(index + count * step);
        if !trail_is_joined(last, next, step) {
            break;
        }
        let keys = floor(vec2f(cut.us[trail_choice(2u)], next.us[trail_choice(2u)]) * 0.9999 * f32(trail_choice(4u) - 1u));
        if count == 1 && keys.x != keys.y {
            return false;
        }
        last = next;
        let span = trail_flatten(next.position - joint, view);
        if length(span) > TRAIL_ONE_JOINT {
            let cosine = dot(normalize(span), along) * f32(step);
            let lean = cut.radius * sqrt(max(1.0 - cosine, 0.0) / max(1.0 + cosine, 1e-6));
            // The first quad may give each of its mitres half its length.
            if lean > select(0.8 * reached, 0.25 * length(span), reached == 0.0) {
                return false;
            }
            reached += length(span);
            joint = next.position;
        }
    }
    return true;
}

fn trail_clip(position: vec3f, camera: TrailCamera) -> vec4f {
    return camera.clip_from_world * vec4f(position * trail.width, 1.0);
}

// The size of a pixel there, in widths.
fn trail_pixel(position: vec3f, camera: TrailCamera) -> f32 {
    let up = transpose(camera.clip_from_world)[1].xyz * trail.width;
    return abs(trail_clip(position, camera).w * camera.ndc_from_pixel.y) / length(up);
}

// A blade that turned about a point of its own draws two triangles that meet there, and not a bow tie.
fn trail_blade_vertex(start: TrailCut, end: TrailCut, corner: u32, camera: TrailCamera) -> TrailVertex {
    let moved = end.position - start.position;
    let turned = end.across * end.radius - start.across * start.radius;
    let stillest = -dot(moved, turned) / max(dot(turned, turned), 1e-30);
    let has_hub = abs(stillest) < 0.5 && length(moved + turned * stillest) < 0.1 * length(turned);
    // How far it is to the older end, and `v`.
    var at = vec2f(f32((0x32u >> corner) & 1u), f32((0x2cu >> corner) & 1u));
    if has_hub && (corner == 2u || corner == 4u) {
        at = vec2f(0.5, 0.5 + 0.5 * stillest);
    }
    let to_tip = mix(start.across * start.radius, end.across * end.radius, at.x);
    let position = select(start.position, end.position, at.x == 1.0) + select(vec3f(), 0.5 * moved, at.x == 0.5);
    return TrailVertex(trail_clip(position + to_tip * (2.0 * at.y - 1.0), camera), mix(start.us, end.us, at.x), vec3f(at.y, 0.0, 0.0), vec3u());
}

// A joint that is clear of any tight turn is mitred. At any other, the quad covers all that it may own.
fn trail_ribbon_vertex(quad: i32, start: TrailCut, end: TrailCut, corner: u32, camera: TrailCamera) -> TrailVertex {
    let is_older = ((0x32u >> corner) & 1u) == 1u;
    let left = select(-1.0, 1.0, ((0x2cu >> corner) & 1u) == 1u);
    let index = quad + i32(is_older);
    var cut = start;
    if is_older {
        cut = end;
    }
    let to_eye = camera.eye.xyz / trail.width - cut.position * camera.eye.w;
    let view = select(trail.plane_normal, trail_unit(to_eye), trail_has(TRAIL_FACES_CAMERA));
    let apart = select(TRAIL_COINCIDENT, TRAIL_ONE_JOINT, trail_has(TRAIL_ROUND_JOINS));
    let before = trail_leg(index, cut, -1, view, apart);
    let after = trail_leg(index, cut, 1, view, apart);
    let is_end = all(before == vec3f()) || all(after == vec3f());
    let along = trail_unit(before + after);
    var is_tight = is_end && any(along != vec3f()) && trail_has(TRAIL_ROUND_CAPS);
    if trail_has(TRAIL_ROUND_JOINS) && !is_tight {
        is_tight = !is_end && dot(before, after) < TRAIL_GENTLE;
        for (var step = -1; step <= 1 && !is_tight; step += 2) {
            is_tight = !trail_is_clear(index, cut, step, view, along);
        }
    }
    if !is_tight {
        let mitre = cross(view, before + after) / (1.0 + max(dot(before, after), TRAIL_CREASE));
        return TrailVertex(trail_clip(cut.position + mitre * (left * cut.radius), camera), cut.us, vec3f(0.5 + 0.5 * left, 0.0, 0.0), vec3u());
    }

    let own = trail_direction(quad, start, view);
    let radius = select(max(start.radius, end.radius), 0.5 * trail.widest * trail.width_scale, trail_choice(4u) > 2u);
    // A quad owns the outside of the joint at its newer end, and the cap of either.
    let beyond = trail_direction_beyond(index, cut, select(-1, 1, is_older), view);
    var overhang = select(select(1.0, length(cross(beyond, own)), dot(beyond, own) > 0.0), 0.0, is_older);
    overhang = select(overhang, f32(trail_has(TRAIL_ROUND_CAPS)), all(beyond == vec3f()));
    // With MSAA a pixel's owner has to cover all its samples.
    let margin = trail_pixel(cut.position, camera) * mix(0.1, 1.0, camera.smooth_edges);
    let offset = vec2f(select(-1.0, 1.0, is_older) * (overhang * radius + margin), left * (radius + margin));
    let us = cut.us + (end.us - start.us) * (offset.x / max(dot(end.position - start.position, own), TRAIL_ONE_JOINT));
    let edges = vec3f(0.5 + 0.5 * offset.y / max(radius, 1e-6), f32(!is_older), f32(is_older));
    return TrailVertex(trail_clip(cut.position + own * offset.x + cross(view, own) * offset.y, camera), us, edges, vec3u());
}

// The quads come from the tail on, so that the newer part of a trail lies on top.
fn trail_vertex(number: u32, vertex: u32, camera: TrailCamera) -> TrailVertex {
    var built = TrailVertex(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(), vec3f(), vec3u());
    if !trail_open(number, camera.origin) || !trail_has(TRAIL_IS_DRAWN) {
        return built;
    }
    let quad = min(trail.last_cut, i32(trail.ring)) - 1 - i32(vertex / 6u);
    let start = trail_cut(quad);
    if !start.runs_on {
        return built;
    }
    let end = trail_cut(quad + 1);
    if trail_has(TRAIL_IS_BLADE) {
        built = trail_blade_vertex(start, end, vertex % 6u, camera);
    } else {
        built = trail_ribbon_vertex(quad, start, end, vertex % 6u, camera);
    }
    built.quad = vec3u(number, u32(quad), trail.tint);
    return built;
}

// The ray through a pixel, as the two planes that meet in it. Every quad gets the very same, so all agree on its owner.
struct TrailRay {
    planes: mat2x4f,
    // From a point's distances to those planes, the way from it to the ray, within the ribbon's face.
    to_ray: mat2x3f,
    view: vec3f,
}

fn trail_ray(pixel: vec2f, cut: TrailCut, camera: TrailCamera) -> TrailRay {
    let ndc = pixel * camera.ndc_from_pixel.xy + camera.ndc_from_pixel.zw;
    let rows = transpose(camera.clip_from_world);
    let in_widths = vec4f(vec3f(trail.width), 1.0);
    let first = (rows[0] - ndc.x * rows[3]) * in_widths;
    let second = (rows[1] - ndc.y * rows[3]) * in_widths;
    let planes = mat2x4f(first / length(first.xyz), second / length(second.xyz));
    let direction = normalize(cross(planes[0].xyz, planes[1].xyz));
    let to_eye = camera.eye.xyz / trail.width - cut.position * camera.eye.w;
    let view = select(trail.plane_normal, direction * sign(dot(direction, to_eye)), trail_has(TRAIL_FACES_CAMERA));
    let ways = mat2x3f(cross(planes[1].xyz, view), cross(view, planes[0].xyz));
    return TrailRay(planes, ways * (-1.0 / dot(planes[0].xyz, ways[0])), view);
}

fn trail_offset(ray: TrailRay, cut: TrailCut) -> vec3f {
    return ray.to_ray * (vec4f(cut.position, 1.0) * ray.planes);
}

// Whether an offset from a joint lies outside its turn. A leg that is zero is a piece's end.
fn trail_is_outside(offset: vec3f, before: vec3f, after: vec3f) -> bool {
    let is_joint = any(before != vec3f()) && any(after != vec3f());
    return (is_joint || trail_has(TRAIL_ROUND_CAPS)) && dot(offset, before) >= 0.0 && dot(offset, after) <= 0.0;
}

// In half-widths: how near the pixel is to the quads and the joints to one side of a quad, within the same pass.
fn trail_nearest(index: i32, cut: TrailCut, step: i32, ray: TrailRay, own: vec3f) -> f32 {
    var nearest = 2.0;
    var last = cut;
    var heading = own;
    var reached = 0.0;
    for (var count = 1; count <= TRAIL_MAX_NEIGHBOURS && reached < 2.0 * TRAIL_REACH * cut.radius; count++) {
        let next = trail_cut(index + count * step);
        let is_end = !trail_is_joined(last, next, step);
        let span = trail_flatten(next.position - last.position, ray.view);
        if is_end || length(span) > TRAIL_NOTHING {
            var start = last;
            if step < 0 {
                start = next;
            }
            var direction = vec3f();
            if !is_end {
                direction = trail_direction(index + count * step - max(step, 0), start, ray.view);
            }
            let offset = trail_offset(ray, last);
            let is_same_pass = dot(direction, own) >= TRAIL_HAIRPIN;
            let is_outside = trail_is_outside(offset, select(direction, heading, step > 0), select(heading, direction, step > 0));
            if reached > 0.0 && is_outside && (is_same_pass || step < 0) {
                nearest = min(nearest, length(offset) / max(last.radius, 1e-6));
            }
            if is_end || !is_same_pass {
                break;
            }
            let from_start = trail_offset(ray, start);
            let t = dot(from_start, direction) / max(dot(span, direction) * f32(step), 1e-9);
            if t >= 0.0 && t <= 1.0 {
                let radius = trail_radius(mix(last.us, next.us, select(1.0 - t, t, step > 0)));
                nearest = min(nearest, abs(dot(from_start, cross(ray.view, direction))) / max(radius, 1e-6));
            }
            heading = direction;
            reached += length(span);
        }
        last = next;
    }
    return nearest;
}

// Near a tight turn, a pixel belongs to the quad that is nearest. So there is one layer inside it, and two at a crossing.
fn trail_point_if_owned(vertex: TrailVertex, camera: TrailCamera) -> TrailPoint {
    var point: TrailPoint;
    let quad = i32(vertex.quad.y);
    // A helper fragment of an empty trail may get here.
    if !trail_open(vertex.quad.x, camera.origin) {
        return point;
    }
    let start = trail_cut(quad);
    let end = trail_cut(quad + 1);
    let ray = trail_ray(vertex.clip.xy, start, camera);
    let span = trail_flatten(end.position - start.position, ray.view);
    let own = trail_direction(quad, start, ray.view);
    if length(span) <= TRAIL_NOTHING || all(own == vec3f()) {
        return point;
    }
    let size = max(dot(span, own), 1e-9);
    let is_tight = vertex.edges.yz != vec2f();
    let offset = trail_offset(ray, start);
    let t = dot(offset, own) / size;
    var across = dot(offset, cross(ray.view, own));
    var distance = abs(across);
    // How far it is inside a flat end.
    var inside = 1e9;
    let pixel = max(trail_pixel(start.position, camera) * camera.smooth_edges, 1e-9);
    let is_older = t > 0.5;
    if select(is_tight.x && t * size < pixel, is_tight.y && (1.0 - t) * size < pixel, is_older) {
        var cut = start;
        if is_older {
            cut = end;
        }
        let beyond = trail_direction_beyond(quad + i32(is_older), cut, select(-1, 1, is_older), ray.view);
        let is_end = all(beyond == vec3f());
        if is_end && !trail_has(TRAIL_ROUND_CAPS) {
            inside = min(t, 1.0 - t) * size;
        } else if t < 0.0 || t > 1.0 {
            if !is_end && (is_older || !trail_is_outside(offset, beyond, own)) {
                return point;
            }
            distance = length(trail_offset(ray, cut));
            across = select(dot(cross(own, beyond), ray.view), across, is_end);
        }
    }
    point.us = mix(start.us, end.us, saturate(t));
    let radius = max(trail_radius(point.us), 1e-6);
    point.uv.y = 0.5 + 0.5 * select(-1.0, 1.0, across > 0.0) * min(distance / radius, 1.0);
    point.coverage = saturate(0.5 + (radius - distance) / pixel) * saturate(0.5 + inside / pixel);
    if point.coverage > 0.0 && trail_has(TRAIL_ROUND_JOINS) {
        // The newer quad wins a tie.
        let loses = is_tight.x && trail_nearest(quad, start, -1, ray, own) <= distance / radius;
        point.coverage *= f32(!(loses || (is_tight.y && trail_nearest(quad + 1, end, 1, ray, own) < distance / radius)));
    }
    return point;
}

fn trail_uvs(us: vec4f, v: f32) -> mat2x2f {
    let scrolled = bitcast<vec2f>(trail_texel(3u).xy);
    return mat2x2f(us[trail_choice(0u)] - scrolled.x, v, us[trail_choice(1u)] - scrolled.y, v);
}

// Both sets of UVs with no seam in them. Take the derivatives for a texture's level of detail from these.
fn trail_unbroken_uvs(vertex: TrailVertex) -> mat2x2f {
    trail_read_style();
    return trail_uvs(vertex.us, vertex.edges.x);
}

fn trail_fragment(vertex: TrailVertex, camera: TrailCamera) -> TrailPoint {
    trail_read_style();
    var point = TrailPoint(vec2f(0.0, vertex.edges.x), vec2f(), vec4f(), vertex.us, 1.0);
    if any(vertex.edges.yz != vec2f()) {
        point = trail_point_if_owned(vertex, camera);
    }
    let uvs = trail_uvs(point.us, point.uv.y);
    let tint = vec4f((vec4u(vertex.quad.z) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
    return TrailPoint(uvs[0], uvs[1], trail_curve(0u, point.us) * tint, point.us, point.coverage);
}
