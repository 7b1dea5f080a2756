//! What a renderer gets from a pool: the mesh, or what is streamed.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use trailbench_algorithms::{ColouredVertex, Stream, StreamWrite, TrailHandle};

use crate::pool::{TrailbenchPool, TrailbenchTrail, refused, stale, with_pool};
use crate::status::{TrailbenchStatus, given};

/// A vertex, in 24 bytes.
#[repr(C)]
pub struct TrailbenchVertex {
    /// In the emitters' space.
    pub position: [f32; 3],
    /// `u` grows from head to tail; `v` is 0 on one edge and 1 on the other.
    pub uv: [f32; 2],
    /// sRGB and alpha, not premultiplied.
    pub colour: [u8; 4],
}

/// A texel and its place in the GPU's texture, in 20 bytes.
#[repr(C)]
pub struct TrailbenchWrite {
    /// Its index, row after row.
    pub slot: u32,
    /// The top of `trail.wgsl` says what its words mean.
    pub texel: [u32; 4],
}

const _: () = assert!(
    size_of::<TrailbenchVertex>() == size_of::<ColouredVertex>()
        && size_of::<TrailbenchWrite>() == size_of::<StreamWrite>()
);

/// A list of triangles. Its pointers last until the pool builds another or is freed.
#[repr(C)]
pub struct TrailbenchMesh {
    /// Of all trails.
    pub vertices: *const TrailbenchVertex,
    /// How many there are.
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    /// How many there are.
    pub index_count: usize,
    /// How many slots the pool has, for `trailbench_mesh_part`.
    pub slot_count: usize,
}

/// Where one trail is in the mesh, to cull or sort it. It is all zero if the slot draws nothing.
#[derive(Default)]
#[repr(C)]
pub struct TrailbenchPart {
    /// Its first index.
    pub first_index: u32,
    /// How many it has.
    pub index_count: u32,
    /// The lowest corner of the box round it.
    pub min: [f32; 3],
    /// The highest.
    pub max: [f32; 3],
}

/// One frame's upload for trails that stay on the GPU. Its pointers last until the pool streams again or is freed.
#[repr(C)]
pub struct TrailbenchStream {
    /// What has changed, for the shader `scatter`.
    pub writes: *const TrailbenchWrite,
    /// How many there are.
    pub write_count: usize,
    /// The width of the GPU's texture, of four 32-bit unsigned integers a texel. When its size changes, the writes hold everything.
    pub texture_width: usize,
    /// Its height.
    pub texture_height: usize,
    /// How many instances to draw.
    pub instance_count: usize,
    /// How many vertices each has in this frame, as a list of triangles with no indices.
    pub vertices_per_instance: usize,
    /// The lowest corner of a box round all trails, or zero if nothing is drawn.
    pub min: [f32; 3],
    /// The highest.
    pub max: [f32; 3],
}

/// Builds every trail's ribbon, as seen from the camera's x, y and z.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_build_mesh(
    pool: Option<&mut TrailbenchPool>,
    x: f32,
    y: f32,
    z: f32,
    mesh: Option<&mut MaybeUninit<TrailbenchMesh>>,
) -> TrailbenchStatus {
    with_pool(pool, |TrailbenchPool { pool, mesh: built, .. }| {
        let mesh = given(mesh, "mesh")?;
        pool.fleet().build_mesh([x, y, z], built).map_err(refused)?;
        mesh.write(TrailbenchMesh {
            vertices: built.vertices().as_ptr().cast(),
            vertex_count: built.vertices().len(),
            indices: built.indices().as_ptr(),
            index_count: built.indices().len(),
            slot_count: pool.fleet().trail_count(),
        });
        Ok(())
    })
}

/// Finds the slot of a trail that is held or still fading.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_slot(
    pool: Option<&mut TrailbenchPool>,
    trail: TrailbenchTrail,
    slot: Option<&mut MaybeUninit<usize>>,
) -> TrailbenchStatus {
    with_pool(pool, |own| {
        given(slot, "slot")?.write(own.pool.number(TrailHandle::from_bits(trail)).ok_or_else(stale)?);
        Ok(())
    })
}

/// Finds a slot's part of the mesh that was last built.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_mesh_part(
    pool: Option<&mut TrailbenchPool>,
    slot: usize,
    part: Option<&mut MaybeUninit<TrailbenchPart>>,
) -> TrailbenchStatus {
    with_pool(pool, |TrailbenchPool { pool, mesh, .. }| {
        let slots = pool.fleet().trail_count();
        if slot >= slots {
            return Err(TrailbenchStatus::BadIndex
                .because(format_args!("there is no slot {slot}; the pool has {slots}")));
        }
        let found = mesh.trail(slot).map(|trail| {
            let [min, max] = mesh.bounds(&trail).map(Into::into);
            TrailbenchPart {
                first_index: trail.indices.start as u32,
                index_count: trail.indices.len() as u32,
                min,
                max,
            }
        });
        given(part, "part")?.write(found.unwrap_or_default());
        Ok(())
    })
}

/// Gives what has changed since the last call, in place of a mesh. With `is_whole`, for a GPU that has
/// lost its texture or missed a call, it gives everything.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_stream(
    pool: Option<&mut TrailbenchPool>,
    is_whole: bool,
    stream: Option<&mut MaybeUninit<TrailbenchStream>>,
) -> TrailbenchStatus {
    with_pool(pool, |TrailbenchPool { pool, stream: own, .. }| {
        let stream = given(stream, "stream")?;
        if is_whole {
            own.reset();
        }
        pool.fleet().stream(own).map_err(|error| TrailbenchStatus::NotStreamed.because(error))?;
        let [texture_width, texture_height] = own.texture_size().map(|side| side as usize);
        let [min, max] = own.bounds().unwrap_or_default().map(Into::into);
        stream.write(TrailbenchStream {
            min,
            max,
            writes: own.writes().as_ptr().cast(),
            write_count: own.writes().len(),
            texture_width,
            texture_height,
            instance_count: pool.fleet().trail_count(),
            vertices_per_instance: own.vertices_per_trail(),
        });
        Ok(())
    })
}

/// Fails, and names the setting, if the shaders lack the pool's style.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_check_streaming(pool: Option<&mut TrailbenchPool>) -> TrailbenchStatus {
    with_pool(pool, |own| {
        own.pool
            .fleet()
            .settings()
            .check_streaming()
            .map_err(|error| TrailbenchStatus::NotStreamed.because(error))
    })
}

/// The shader that applies a stream's writes.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_scatter_wgsl() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| CString::new(Stream::SCATTER_WGSL).unwrap_or_default());
    TEXT.as_ptr()
}

/// The functions that draw a streamed trail, for your own shaders.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_trail_wgsl() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| CString::new(Stream::TRAIL_WGSL).unwrap_or_default());
    TEXT.as_ptr()
}
