// Applies one frame's writes to the trails' records.
//
// Bind exactly the bytes of `Stream::writes` as `writes`, since their length is the count. Dispatch
// one workgroup for each 64 writes, rounded up. Any three counts whose product is enough will do.

struct Write {
    slot: u32,
    record: array<u32, 6>,
}

@group(0) @binding(0) var<storage, read> writes: array<Write>;
@group(0) @binding(1) var<storage, read_write> records: array<array<u32, 6>>;

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = id.x + 64u * groups.x * (id.y + groups.y * id.z);
    if index < arrayLength(&writes) {
        records[writes[index].slot] = writes[index].record;
    }
}
