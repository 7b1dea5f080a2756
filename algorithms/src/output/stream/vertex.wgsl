// Builds streamed trails from their records, with plain mitres. Add this text to a shader that declares
//
//     var<uniform> trail_style: TrailStyle;                    // `Stream::style`
//     var<storage, read> trail_records: array<array<u32, 6>>;
//
// Draw a list of triangles, with `Stream::vertices_per_trail` vertices and an instance for each trail,
// and call `trail_vertex(instance_index, vertex_index, camera)`.
//
// A trail has `2 + ring_size` records of six words:
//
//     header   the x, y and z of a gliding tail; the clock; the tail's travel; the window
//     look     the tint as RGBA8; the width scale
//     ring     a sample's x, y and z; its birth; its travel; its length
//
// The window has the head's place in the ring in bits 0 to 13, and the count of samples in bits 14 to 27.
// Bit 28 says that there is a gliding tail, and bit 29 that its quad's length is its travel and not its chord.
// The last bit of a birth says whether the trail runs on to the next sample. Clocks, births, travels and
// lengths are counters that wrap, so only their differences mean anything.

struct TrailStyle {
    colours: array<vec4f, 8>,
    widths: array<vec4f, 2>,
    plane_normal: vec3f,
    faces_camera: u32,
    mappings: vec2u,
    scrolled: vec2f,
    colour_keys: u32,
    width_keys: u32,
    curves_by: u32,
    ring_size: u32,
    width: f32,
    tile_length: f32,
    length_of_tick: f32,
}

// The fields are those of `Corner`. A quad that is not drawn has all its vertices in one place.
struct TrailVertex {
    position: vec3f,
    uv: vec2f,
    second_uv: vec2f,
    colour: vec4f,
    // Before scrolling, under `stretch`, `age`, `tile` and `world`. The first and the third are only
    // right if the settings have a mapping or a curve that needs lengths.
    u_by_mapping: vec4f,
}

struct TrailWindow {
    first_slot: u32,
    head: u32,
    // Without the gliding tail, and with it.
    stored: u32,
    count: u32,
}

const TRAIL_TICKS_PER_LIFETIME = 16777216.0;
const TRAIL_TICKS_PER_TILE = 65536.0;
// Samples nearer than this, in widths, lie in one place.
const TRAIL_COINCIDENT = 1e-3;
// Below this squared sine, a leg points at the camera.
const TRAIL_END_ON = 1e-8;
// The cosine of the sharpest turn that is mitred in full.
const TRAIL_CREASE_COSINE = -0.56;

fn trail_window(trail: u32) -> TrailWindow {
    let first_slot = trail * (2u + trail_style.ring_size);
    let bits = trail_records[first_slot][5];
    let stored = extractBits(bits, 14u, 14u);
    return TrailWindow(first_slot, extractBits(bits, 0u, 14u), stored, stored + extractBits(bits, 28u, 1u));
}

// The header has the gliding tail's position and travel where a sample has its own.
fn trail_slot(window: TrailWindow, index: u32) -> u32 {
    return window.first_slot + select(0u, 2u + (window.head + index) % trail_style.ring_size, index < window.stored);
}

fn trail_position(window: TrailWindow, index: u32) -> vec3f {
    let slot = trail_slot(window, index);
    return bitcast<vec3f>(vec3u(trail_records[slot][0], trail_records[slot][1], trail_records[slot][2]));
}

fn trail_runs_on(window: TrailWindow, index: u32) -> bool {
    return index + 1u < window.count && (trail_records[trail_slot(window, index)][3] & 1u) == 1u;
}

// From the head, along the trail.
fn trail_distance(window: TrailWindow, index: u32) -> f32 {
    let stored = min(index, window.stored - 1u);
    let slot = trail_slot(window, stored);
    let reached = f32(trail_records[slot][5] - trail_records[trail_slot(window, 0u)][5]) * trail_style.length_of_tick;
    if index == stored {
        return reached;
    }
    let tiles = f32(bitcast<i32>(trail_records[slot][4] - trail_records[window.first_slot][4])) / TRAIL_TICKS_PER_TILE;
    let chord = distance(trail_position(window, stored), trail_position(window, index));
    let is_by_travel = extractBits(trail_records[window.first_slot][5], 29u, 1u) == 1u;
    return reached + select(chord, tiles * trail_style.tile_length, is_by_travel);
}

fn trail_us(window: TrailWindow, index: u32) -> vec4f {
    let slot = trail_slot(window, index);
    let ticks = bitcast<i32>((trail_records[window.first_slot][3] | 1u) - (trail_records[slot][3] | 1u));
    let age = select(1.0, f32(ticks) / TRAIL_TICKS_PER_LIFETIME, index < window.stored);
    let whole_tiles = trail_records[trail_slot(window, 0u)][4] & 0xffff0000u;
    let world = f32(bitcast<i32>(whole_tiles - trail_records[slot][4])) / TRAIL_TICKS_PER_TILE;
    let along = trail_distance(window, index);
    return vec4f(along / max(trail_distance(window, window.count - 1u), 1e-30), age, along / trail_style.tile_length, world);
}

// The offset to the nearest sample of the piece that lies elsewhere, in widths; zero if there is none.
fn trail_leg(window: TrailWindow, index: u32, is_older: bool) -> vec3f {
    let centre = trail_position(window, index);
    var other = index;
    while select(other > 0u && trail_runs_on(window, other - 1u), trail_runs_on(window, other), is_older) {
        other = select(other - 1u, other + 1u, is_older);
        let leg = (trail_position(window, other) - centre) / trail_style.width;
        if dot(leg, leg) > TRAIL_COINCIDENT * TRAIL_COINCIDENT {
            return leg;
        }
    }
    return vec3f();
}

fn trail_unit(vector: vec3f, min_squared: f32) -> vec3f {
    let squared = dot(vector, vector);
    return select(vec3f(), vector * inverseSqrt(max(squared, 1e-30)), squared > min_squared);
}

// A key's index, and the fraction of the way to the next.
fn trail_key(along: f32, keys: u32) -> vec2f {
    let place = saturate(along) * f32(keys - 1u);
    let key = min(floor(place), 6.0);
    return vec2f(key, place - key);
}

fn trail_width_key(key: u32) -> f32 {
    return trail_style.widths[key / 4u][key % 4u];
}

// The vertex on one edge of a sample, where `v` is 0 or 1.
fn trail_corner(window: TrailWindow, index: u32, v: f32, camera: vec3f) -> TrailVertex {
    let centre = trail_position(window, index);
    let faced = select(trail_style.plane_normal, (camera - centre) / trail_style.width, trail_style.faces_camera == 1u);
    let view = trail_unit(faced, 0.0);
    let before = trail_unit(cross(view, trail_unit(-trail_leg(window, index, false), 0.0)), TRAIL_END_ON);
    let after = trail_unit(cross(view, trail_unit(trail_leg(window, index, true), 0.0)), TRAIL_END_ON);
    let mitre = (before + after) / (1.0 + max(dot(before, after), TRAIL_CREASE_COSINE));

    let us = trail_us(window, index);
    let width_key = trail_key(us[trail_style.curves_by], trail_style.width_keys);
    let width = mix(trail_width_key(u32(width_key.x)), trail_width_key(u32(width_key.x) + 1u), width_key.y);
    let colour_key = trail_key(us[trail_style.curves_by], trail_style.colour_keys);
    let colour = mix(trail_style.colours[u32(colour_key.x)], trail_style.colours[u32(colour_key.x) + 1u], colour_key.y);
    let look = window.first_slot + 1u;
    return TrailVertex(
        centre + mitre * ((v - 0.5) * width * bitcast<f32>(trail_records[look][1]) * trail_style.width),
        vec2f(us[trail_style.mappings.x] - trail_style.scrolled.x, v),
        vec2f(us[trail_style.mappings.y] - trail_style.scrolled.y, v),
        colour * unpack4x8unorm(trail_records[look][0]),
        us,
    );
}

fn trail_vertex(trail: u32, vertex: u32, camera: vec3f) -> TrailVertex {
    let window = trail_window(trail);
    let quad = vertex / 6u;
    if !trail_runs_on(window, quad) {
        return TrailVertex();
    }
    let corner = array(0u, 2u, 1u, 1u, 2u, 3u)[vertex % 6u];
    return trail_corner(window, quad + corner / 2u, f32(corner % 2u), camera);
}
