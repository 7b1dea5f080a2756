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
    // With MSAA, a value that was taken outside a thin quad would speckle it.
    @location(0) @interpolate(perspective, centroid) us: vec4f,
    // `v`; and for the quad's newer and older end, zero unless it is near a tight turn.
    @location(1) @interpolate(perspective, centroid) edges: vec3f,
    // The trail, the quad and the tint.
    @location(2) @interpolate(flat, either) quad: vec3u,
}

// `uv`, `second_uv` and `colour` are those of `Corner`.
struct TrailPoint {
    uv: vec2f,
    second_uv: vec2f,
    colour: vec4f,
    // How `uv` and `second_uv` change from pixel to pixel, with no seam. Sample textures with these gradients.
    along_x: vec4f,
    along_y: vec4f,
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
// No search goes over more quads than this.
const TRAIL_MAX_NEIGHBOURS = 48;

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

struct TrailQuad {
    start: TrailCut,
    end: TrailCut,
    // Towards the tail, as it is seen. A short quad has that of the path after it, and one of no length has none.
    direction: vec3f,
    length: f32,
}

// With a `view` of zero, directions are those in space.
fn trail_quad(index: i32, view: vec3f) -> TrailQuad {
    var quad: TrailQuad;
    let apart = select(TRAIL_COINCIDENT, TRAIL_ONE_JOINT, trail_has(TRAIL_ROUND_JOINS));
    for (var count = 0; count <= TRAIL_MAX_NEIGHBOURS; count++) {
        let cut = trail_cut(index + count);
        if count == 0 {
            quad.start = cut;
        }
        let span = trail_flatten(cut.position - quad.start.position, view);
        if count == 1 {
            quad.end = cut;
            quad.length = length(span);
        }
        if length(span) > apart && quad.start.runs_on {
            quad.direction = normalize(span);
            break;
        }
        if (!cut.runs_on && count > 0) || (count == 1 && (quad.length < TRAIL_NOTHING || !quad.start.runs_on)) {
            break;
        }
    }
    return quad;
}

fn trail_has_direction(quad: TrailQuad) -> bool {
    return any(quad.direction != vec3f());
}

// The older end for a `step` of 1, and the newer for -1.
fn trail_end_of(quad: TrailQuad, step: i32) -> TrailCut {
    if step > 0 {
        return quad.end;
    }
    return quad.start;
}

// What lies round a cut.
struct TrailJoint {
    // The directions of the nearest quads that have one; zero at a piece's end.
    before: vec3f,
    after: vec3f,
    // Whether a quad nearby may reach across its mitre, or one beside it has a key of the width curve in it.
    is_crowded: bool,
}

fn trail_joint(index: i32, cut: TrailCut, view: vec3f) -> TrailJoint {
    var is_crowded = false;
    var legs = array<vec3f, 2>();
    // Once to find the two legs, and then on along each.
    let sweeps = select(2, 4, trail_has(TRAIL_ROUND_JOINS));
    for (var sweep = 0; sweep < sweeps && !is_crowded; sweep++) {
        let is_older = (sweep & 1) == 1;
        let along = trail_unit(legs[0] + legs[1]);
        var reached = 0.0;
        for (var count = 0; count < TRAIL_MAX_NEIGHBOURS && reached <= 2.0 * TRAIL_REACH * cut.radius; count++) {
            let quad = trail_quad(select(index - 1 - count, index + count, is_older), view);
            if !quad.start.runs_on {
                break;
            }
            if !trail_has_direction(quad) {
                continue;
            }
            if sweep < 2 {
                legs[sweep] = quad.direction;
                break;
            }
            let keys = floor(vec2f(quad.start.us[trail_choice(2u)], quad.end.us[trail_choice(2u)]) * 0.9999 * f32(trail_choice(4u) - 1u));
            let cosine = dot(quad.direction, along);
            let lean = cut.radius * sqrt(max(1.0 - cosine, 0.0) / max(1.0 + cosine, 1e-6));
            let ahead = select(dot(cut.position - quad.end.position, along), dot(quad.start.position - cut.position, along), is_older);
            // The first quad may give each of its mitres half its length.
            if min(lean, TRAIL_REACH * cut.radius) > select(0.5 * ahead, 0.25 * quad.length, reached == 0.0) + 1e-3 || (reached == 0.0 && keys.x != keys.y) {
                is_crowded = true;
                break;
            }
            reached += quad.length;
        }
    }
    return TrailJoint(legs[0], legs[1], is_crowded);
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
fn trail_ribbon_vertex(index: i32, start: TrailCut, end: TrailCut, corner: u32, camera: TrailCamera) -> TrailVertex {
    let is_older = ((0x32u >> corner) & 1u) == 1u;
    let left = select(-1.0, 1.0, ((0x2cu >> corner) & 1u) == 1u);
    var cut = start;
    if is_older {
        cut = end;
    }
    let to_eye = camera.eye.xyz / trail.width - cut.position * camera.eye.w;
    let view = select(trail.plane_normal, trail_unit(to_eye), trail_has(TRAIL_FACES_CAMERA));
    let joint = trail_joint(index + i32(is_older), cut, view);
    let cosine = dot(joint.before, joint.after);
    let is_end = all(joint.before == vec3f()) || all(joint.after == vec3f());
    let is_round = select(trail_has(TRAIL_ROUND_JOINS) && cosine < TRAIL_GENTLE, trail_has(TRAIL_ROUND_CAPS), is_end);
    if !is_round && !joint.is_crowded {
        let mitre = cross(view, joint.before + joint.after) / (1.0 + max(cosine, TRAIL_CREASE));
        return TrailVertex(trail_clip(cut.position + mitre * (left * cut.radius), camera), cut.us, vec3f(0.5 + 0.5 * left, 0.0, 0.0), vec3u());
    }

    let own = select(joint.after, joint.before, is_older);
    let radius = select(max(start.radius, end.radius), 0.5 * trail.widest * trail.width_scale, trail_choice(4u) > 2u);
    // A quad owns the outside of the joint at its newer end, and the cap of either.
    let outside = select(sqrt(max(1.0 - cosine * cosine, 0.0)), 1.0, cosine < 0.0) * f32(!is_older);
    let overhang = select(outside, f32(trail_has(TRAIL_ROUND_CAPS)), is_end);
    // With MSAA a pixel's owner has to cover all its samples.
    let margin = trail_pixel(cut.position, camera) * mix(0.1, 1.0, camera.smooth_edges) + TRAIL_ONE_JOINT * 0.25;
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
    let index = min(trail.last_cut, i32(trail.ring)) - 1 - i32(vertex / 6u);
    let quad = trail_quad(index, vec3f());
    if trail_has(TRAIL_IS_BLADE) && quad.start.runs_on {
        built = trail_blade_vertex(quad.start, quad.end, vertex % 6u, camera);
    } else if trail_has_direction(quad) {
        built = trail_ribbon_vertex(index, quad.start, quad.end, vertex % 6u, camera);
    }
    built.quad = vec3u(number, u32(index), trail.tint);
    return built;
}

// The ray through a pixel, as the two planes that meet in it. Every quad gets the very same, so all agree on its owner.
struct TrailRay {
    planes: mat2x4f,
    // From a point's distances to those planes, the way from it to the ray, within the ribbon's face.
    to_ray: mat2x3f,
    view: vec3f,
}

fn trail_ray(pixel: vec2f, camera: TrailCamera) -> TrailRay {
    let ndc = pixel * camera.ndc_from_pixel.xy + camera.ndc_from_pixel.zw;
    let rows = transpose(camera.clip_from_world);
    let in_widths = vec4f(vec3f(trail.width), 1.0);
    let first = (rows[0] - ndc.x * rows[3]) * in_widths;
    let second = (rows[1] - ndc.y * rows[3]) * in_widths;
    let planes = mat2x4f(first / length(first.xyz), second / length(second.xyz));
    let direction = normalize(cross(planes[0].xyz, planes[1].xyz));
    // Depth grows away from a perspective camera.
    let to_eye = select(-rows[3].xyz, camera.eye.xyz, camera.eye.w == 0.0);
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

// Whether a quad that lies `step` from a pixel's own is nearer to it. The newer wins a tie, however that is rounded.
fn trail_beats(other: f32, own: f32, step: i32) -> bool {
    return other + 1e-4 * f32(step) < own;
}

// Near a tight turn, a pixel belongs to the quad that is nearest. So there is one layer inside it, and two at a crossing.
//
// One loop goes over the quad itself, and then over those past each tight end, as far as any may be nearer.
// It fills in `us`, `v` and the coverage, and in `along_x` what the gradients are multiplied by.
fn trail_point_if_owned(vertex: TrailVertex, camera: TrailCamera) -> TrailPoint {
    var point: TrailPoint;
    // A helper fragment of an empty trail may get here.
    if !trail_open(vertex.quad.x, camera.origin) {
        return point;
    }
    let ray = trail_ray(vertex.clip.xy, camera);
    var to_walk = vertex.edges.yz != vec2f();
    var own: TrailQuad;
    // Where the pixel is along the quad, from 0 to 1; to its left; and how far from it, in widths.
    var t = 0.0;
    var across = 0.0;
    var distance = 0.0;
    var radius = 1.0;
    var pixel = 0.0;
    var inside_end = 1e9;
    var step = 0;
    var count = 0;
    var reached = 0.0;
    // The direction of the last quad that was passed, and its far end.
    var heading = vec3f();
    var cut: TrailCut;
    loop {
        let quad = trail_quad(i32(vertex.quad.y) + step * count, ray.view);
        let offset = trail_offset(ray, quad.start);
        let size = max(dot(quad.end.position - quad.start.position, quad.direction), 1e-9);
        let foot = dot(offset, quad.direction) / size;
        let beside = dot(offset, cross(ray.view, quad.direction));
        let us = mix(quad.start.us, quad.end.us, saturate(foot));
        let reach = max(trail_radius(us), 1e-6);
        var is_done = step == 0 || count == TRAIL_MAX_NEIGHBOURS;
        if step == 0 {
            if !trail_has_direction(quad) {
                return point;
            }
            own = quad;
            t = foot;
            across = beside;
            distance = abs(beside);
            radius = reach;
            point.us = us;
            point.along_x = vec4f(1.0);
            pixel = max(trail_pixel(quad.start.position, camera) * camera.smooth_edges, 1e-9);
        } else if trail_has_direction(quad) || !quad.start.runs_on {
            let is_end = !quad.start.runs_on;
            let is_same_pass = dot(quad.direction, own.direction) >= TRAIL_HAIRPIN;
            // The joint that was passed on the way to this quad.
            if step > 0 && !is_end {
                cut = quad.start;
            }
            let to_joint = trail_offset(ray, cut);
            let is_outside = trail_is_outside(to_joint, select(quad.direction, heading, step > 0), select(heading, quad.direction, step > 0));
            if reached == 0.0 {
                let past = select(-t, t - 1.0, step > 0) * length(own.end.position - own.start.position);
                if is_end && !trail_has(TRAIL_ROUND_CAPS) {
                    inside_end = min(inside_end, -past);
                } else if past > 0.0 {
                    if !is_end && (step > 0 || !is_outside) {
                        return point;
                    }
                    distance = length(to_joint);
                    // Round a joint, `u` stands still.
                    point.along_x = vec4f(0.0, 1.0, 0.0, 1.0);
                    across = select(dot(cross(own.direction, quad.direction), ray.view), across, is_end);
                }
            }
            let is_another_joint = (reached > 0.0 || (step > 0 && !is_end)) && (is_same_pass || step < 0);
            if is_another_joint && is_outside && trail_beats(length(to_joint) / max(cut.radius, 1e-6), distance / radius, step) {
                return point;
            }
            let is_rival = !is_end && is_same_pass && trail_has(TRAIL_ROUND_JOINS);
            if is_rival && foot >= 0.0 && foot <= 1.0 && trail_beats(abs(beside) / reach, distance / radius, step) {
                return point;
            }
            heading = quad.direction;
            cut = trail_end_of(quad, step);
            reached += quad.length;
            is_done = is_done || !is_rival || reached > 2.0 * TRAIL_REACH * distance;
        }
        if distance > radius + pixel {
            return point;
        }
        count += 1;
        if is_done {
            // The nearer end comes first, since a pixel beyond it is further away than it seemed.
            let is_older = to_walk.y && (t > 0.5 || !to_walk.x);
            if !any(to_walk) {
                break;
            }
            step = select(-1, 1, is_older);
            to_walk = vec2(to_walk.x && is_older, to_walk.y && !is_older);
            count = 1;
            reached = 0.0;
            heading = own.direction;
            cut = trail_end_of(own, step);
        }
    }
    point.uv.y = 0.5 + 0.5 * select(-1.0, 1.0, across > 0.0) * min(distance / radius, 1.0);
    point.coverage = saturate(0.5 + (radius - distance) / pixel) * saturate(0.5 + inside_end / pixel);
    return point;
}

fn trail_uvs(us: vec4f, v: f32) -> vec4f {
    let scrolled = bitcast<vec2f>(trail_texel(3u).xy);
    return vec4f(us[trail_choice(0u)] - scrolled.x, v, us[trail_choice(1u)] - scrolled.y, v);
}

// It takes derivatives, so call it before any branch.
fn trail_fragment(vertex: TrailVertex, camera: TrailCamera) -> TrailPoint {
    trail_read_style();
    let unbroken = trail_uvs(vertex.us, vertex.edges.x);
    let along_x = dpdx(unbroken);
    let along_y = dpdy(unbroken);
    var point = TrailPoint(unbroken.xy, unbroken.zw, vec4f(), vec4f(1.0), vec4f(), vertex.us, 1.0);
    if any(vertex.edges.yz != vec2f()) {
        point = trail_point_if_owned(vertex, camera);
    }
    let uvs = trail_uvs(point.us, point.uv.y);
    let tint = vec4f((vec4u(vertex.quad.z) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
    let colour = trail_curve(0u, point.us) * tint;
    return TrailPoint(uvs.xy, uvs.zw, colour, along_x * point.along_x, along_y * point.along_x, point.us, point.coverage);
}
