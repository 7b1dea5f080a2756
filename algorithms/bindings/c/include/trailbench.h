// Trailbench's trails for C and C++. docs/bindings.md has the guide. MIT licence.
//
// Every pointer must be null or valid for its type, and a null is an error. One pool may be used by one thread
// at a time. A call that fails returns its reason, and leaves a message for `trailbench_last_error`.

#ifndef TRAILBENCH_H
#define TRAILBENCH_H

// cbindgen writes this file, in a test of `trailbench-c`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// It drew nothing during the frame.
#define TRAILBENCH_NOT_EMITTING 1

// It jumped during the frame. The trail breaks, and the old piece fades where it is.
#define TRAILBENCH_TELEPORTED 2

// `stopped` is given.
#define TRAILBENCH_STOPPED 4

// `started` is given.
#define TRAILBENCH_STARTED 8

// `position` and `tip` are a blade's two ends.
#define TRAILBENCH_BLADE 16

// The most slots that can be reserved at once.
#define TRAILBENCH_MAX_RESERVED 1000000

// How a call went. A later release may add to these.
typedef enum TrailbenchStatus {
  // It did its work.
  TRAILBENCH_STATUS_OK = 0,
  // A pointer was null.
  TRAILBENCH_STATUS_NULL_POINTER = 1,
  // An algorithm, a setting or a value was refused.
  TRAILBENCH_STATUS_BAD_SETTING = 2,
  // A slot or a count was out of range.
  TRAILBENCH_STATUS_BAD_INDEX = 3,
  // The trail has been released, or has faded. Nothing was changed.
  TRAILBENCH_STATUS_STALE_TRAIL = 4,
  // These settings cannot be streamed.
  TRAILBENCH_STATUS_NOT_STREAMED = 5,
  // The library has a fault. Free the pool.
  TRAILBENCH_STATUS_PANIC = 6,
} TrailbenchStatus;

// Trails that share an algorithm and its settings, and that come and go.
typedef struct TrailbenchPool TrailbenchPool;

// The thing that draws a trail, as it is at the end of a frame. Start from `trailbench_emitter`.
typedef struct TrailbenchEmitter {
  // Where it is.
  float position[3];
  // The smooth velocity that moved it during the frame, or zero. Only `hermite.advance=velocity` needs it.
  float velocity[3];
  // A quaternion's x, y, z and w, for the shapes that follow that. All zero means none.
  float orientation[4];
  // Where it stopped drawing within the frame, or jumped from; and then the fraction of the frame at which it did.
  float stopped[4];
  // The same for where it started, or arrived.
  float started[4];
  // sRGB and alpha, which multiply the trail's colour.
  uint8_t tint[4];
  // It multiplies the trail's width.
  float width_scale;
  // Any of `TRAILBENCH_NOT_EMITTING`, `_TELEPORTED`, `_STOPPED`, `_STARTED` and `_BLADE`.
  uint32_t flags;
  // A blade's tip, in the world.
  float tip[3];
  // The part of the frame's step that was a jump to set it right, as a server makes one.
  float correction[3];
  // This trail's own rate of time. At 0 it holds still.
  float time_scale;
} TrailbenchEmitter;

// A vertex, in 24 bytes.
typedef struct TrailbenchVertex {
  // In the emitters' space.
  float position[3];
  // `u` grows from head to tail; `v` is 0 on one edge and 1 on the other.
  float uv[2];
  // sRGB and alpha, not premultiplied.
  uint8_t colour[4];
} TrailbenchVertex;

// A list of triangles. Its pointers last until the pool builds another or is freed.
typedef struct TrailbenchMesh {
  // Of all trails.
  const struct TrailbenchVertex *vertices;
  // How many there are.
  size_t vertex_count;
  // Three for each triangle.
  const uint32_t *indices;
  // How many there are.
  size_t index_count;
  // How many slots the pool has, for `trailbench_mesh_part`.
  size_t slot_count;
} TrailbenchMesh;

// Names one trail of a pool. It goes stale once the trail has been released and has faded. 0 is always stale.
typedef uint64_t TrailbenchTrail;

// Where one trail is in the mesh, to cull or sort it. It is all zero if the slot draws nothing.
typedef struct TrailbenchPart {
  // Its first index.
  uint32_t first_index;
  // How many it has.
  uint32_t index_count;
  // The lowest corner of the box round it.
  float min[3];
  // The highest.
  float max[3];
} TrailbenchPart;

// A texel and its place in the GPU's texture, in 20 bytes.
typedef struct TrailbenchWrite {
  // Its index, row after row.
  uint32_t slot;
  // The top of `trail.wgsl` says what its words mean.
  uint32_t texel[4];
} TrailbenchWrite;

// One frame's upload for trails that stay on the GPU. Its pointers last until the pool streams again or is freed.
typedef struct TrailbenchStream {
  // What has changed, for the shader `scatter`.
  const struct TrailbenchWrite *writes;
  // How many there are.
  size_t write_count;
  // The width of the GPU's texture, of four 32-bit unsigned integers a texel. When its size changes, the writes hold everything.
  size_t texture_width;
  // Its height.
  size_t texture_height;
  // How many instances to draw.
  size_t instance_count;
  // How many vertices each has in this frame, as a list of triangles with no indices.
  size_t vertices_per_instance;
  // The lowest corner of a box round all trails, or zero if nothing is drawn.
  float min[3];
  // The highest.
  float max[3];
} TrailbenchStream;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// An emitter that is at rest here and draws, with no tint and with scales of 1.
struct TrailbenchEmitter trailbench_emitter(float x, float y, float z);

// Builds every trail's ribbon, as seen from the camera's x, y and z.
enum TrailbenchStatus trailbench_build_mesh(struct TrailbenchPool *pool,
                                            float x,
                                            float y,
                                            float z,
                                            struct TrailbenchMesh *mesh);

// Finds the slot of a trail that is held or still fading.
enum TrailbenchStatus trailbench_slot(struct TrailbenchPool *pool,
                                      TrailbenchTrail trail,
                                      size_t *slot);

// Finds a slot's part of the mesh that was last built.
enum TrailbenchStatus trailbench_mesh_part(struct TrailbenchPool *pool,
                                           size_t slot,
                                           struct TrailbenchPart *part);

// Gives what has changed since the last call, in place of a mesh. With `is_whole`, for a GPU that has
// lost its texture or missed a call, it gives everything.
enum TrailbenchStatus trailbench_stream(struct TrailbenchPool *pool,
                                        bool is_whole,
                                        struct TrailbenchStream *stream);

// Fails, and names the setting, if the shaders lack the pool's style.
enum TrailbenchStatus trailbench_check_streaming(struct TrailbenchPool *pool);

// The shader that applies a stream's writes.
const char *trailbench_scatter_wgsl(void);

// The functions that draw a streamed trail, for your own shaders.
const char *trailbench_trail_wgsl(void);

// Makes a pool with no trails. `settings` are `KEY=VALUE`, divided by semicolons or newlines, and may be empty.
// On an error, `*pool` is null.
//
// # Safety
// Both texts end on a NUL.
enum TrailbenchStatus trailbench_pool_new(const char *algorithm,
                                          const char *settings,
                                          struct TrailbenchPool **pool);

// Frees a pool and all that it has handed out. As with `free`, a null is ignored.
void trailbench_pool_free(struct TrailbenchPool *pool);

// Changes these settings while the trails go on, and leaves the others as they were. It allocates.
//
// # Safety
// The text ends on a NUL.
enum TrailbenchStatus trailbench_set_settings(struct TrailbenchPool *pool, const char *settings);

// Grows to so many slots, so that spawning does not allocate.
enum TrailbenchStatus trailbench_reserve(struct TrailbenchPool *pool, size_t slots);

// Starts a trail where the emitter is. It draws from there in the next update.
enum TrailbenchStatus trailbench_spawn(struct TrailbenchPool *pool,
                                       const struct TrailbenchEmitter *emitter,
                                       TrailbenchTrail *trail);

// Says where a trail's emitter is at the end of this frame. One that is not set stays where it was.
enum TrailbenchStatus trailbench_set_emitter(struct TrailbenchPool *pool,
                                             TrailbenchTrail trail,
                                             const struct TrailbenchEmitter *emitter);

// Lets a trail fade out. It then frees its slot by itself.
enum TrailbenchStatus trailbench_release(struct TrailbenchPool *pool, TrailbenchTrail trail);

// Takes a trail away at once, held or fading.
enum TrailbenchStatus trailbench_remove(struct TrailbenchPool *pool, TrailbenchTrail trail);

// Takes every trail away at once.
enum TrailbenchStatus trailbench_clear(struct TrailbenchPool *pool);

// Says whether a trail draws nothing: it has not moved yet, it has faded, or it is stale.
enum TrailbenchStatus trailbench_is_empty(struct TrailbenchPool *pool,
                                          TrailbenchTrail trail,
                                          bool *is_empty);

// Moves every trail in the next update, because the game has moved its world. Call it before this frame's emitters are set.
enum TrailbenchStatus trailbench_shift_world(struct TrailbenchPool *pool,
                                             float x,
                                             float y,
                                             float z);

// Advances every trail by `dt` seconds.
enum TrailbenchStatus trailbench_update(struct TrailbenchPool *pool, float dt);

// Why this thread's last call failed, in UTF-8. It lasts until the next one fails.
const char *trailbench_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TRAILBENCH_H */
