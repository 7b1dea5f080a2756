// A fleet whose records stay on the GPU. The functions that build its vertices come with the algorithms.

@group(1) @binding(0) var<uniform> trail_style: TrailStyle;
@group(1) @binding(1) var<storage, read> trail_records: array<array<u32, 6>>;

@vertex
fn streamed_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) trail: u32) -> Surface {
    // From the tail on, so that the newer part of a trail lies on top.
    let vertex = trail_vertex(trail, 6u * (trail_style.ring_size - 1u - index / 6u) + index % 6u, draw.eye);
    return Surface(to_clip(from_world(vertex.position)), vertex.u_by_mapping, vertex.uv.y, 1.0);
}
