// Every call of the header, used well and badly. It is run under valgrind.

#include <assert.h>
#include <math.h>
#include <string.h>

#include <trailbench.h>

#define OK TRAILBENCH_STATUS_OK

static void refuses(TrailbenchStatus status, TrailbenchStatus expected, const char *words) {
    assert(status == expected && strstr(trailbench_last_error(), words));
}

static void nulls_are_errors(TrailbenchPool *pool) {
    TrailbenchEmitter emitter = trailbench_emitter(0, 0, 0);
    TrailbenchPool *made = pool;
    TrailbenchTrail trail;
    TrailbenchMesh mesh;
    TrailbenchPart part;
    TrailbenchStream stream;
    size_t slot;
    bool is_empty;
    const TrailbenchStatus statuses[] = {
        trailbench_pool_new(NULL, "", &made), trailbench_pool_new("steady", NULL, &made),
        trailbench_pool_new("steady", "", NULL), trailbench_set_settings(NULL, ""), trailbench_set_settings(pool, NULL),
        trailbench_reserve(NULL, 1), trailbench_spawn(NULL, &emitter, &trail), trailbench_spawn(pool, NULL, &trail),
        trailbench_spawn(pool, &emitter, NULL), trailbench_set_emitter(NULL, 0, &emitter),
        trailbench_set_emitter(pool, 0, NULL), trailbench_release(NULL, 0), trailbench_is_empty(NULL, 0, &is_empty),
        trailbench_is_empty(pool, 0, NULL), trailbench_shift_world(NULL, 0, 0, 0), trailbench_update(NULL, 1),
        trailbench_build_mesh(NULL, 0, 0, 0, &mesh), trailbench_build_mesh(pool, 0, 0, 0, NULL),
        trailbench_slot(NULL, 0, &slot), trailbench_slot(pool, 0, NULL), trailbench_mesh_part(NULL, 0, &part),
        trailbench_mesh_part(pool, 0, NULL), trailbench_stream(NULL, false, &stream), trailbench_stream(pool, false, NULL),
    };
    for (size_t call = 0; call < sizeof statuses / sizeof *statuses; call++) {
        refuses(statuses[call], TRAILBENCH_STATUS_NULL_POINTER, "is null");
    }
    assert(made == NULL);
    trailbench_pool_free(NULL);
}

int main(void) {
    TrailbenchPool *pool;
    refuses(trailbench_pool_new("stedy", "", &pool), TRAILBENCH_STATUS_BAD_SETTING, "did you mean `steady`");
    refuses(trailbench_pool_new("steady", "width=-1", &pool), TRAILBENCH_STATUS_BAD_SETTING, "`width` must be");
    refuses(trailbench_pool_new("steady", "width", &pool), TRAILBENCH_STATUS_BAD_SETTING, "KEY=VALUE");
    refuses(trailbench_pool_new("\xff", "", &pool), TRAILBENCH_STATUS_BAD_SETTING, "unknown algorithm");
    TrailbenchStatus status = trailbench_pool_new("history", " width = 0.5 ;facing=plane\r\nlifetime=1;", &pool);
    status |= trailbench_reserve(pool, 2);
    refuses(trailbench_reserve(pool, SIZE_MAX), TRAILBENCH_STATUS_BAD_INDEX, "over the limit");
    nulls_are_errors(pool);

    // Three steps of 1 along X, at twice the width.
    TrailbenchEmitter emitter = trailbench_emitter(0, 0, 0);
    emitter.width_scale = 2;
    emitter.tint[1] = 7;
    TrailbenchTrail trail;
    status |= trailbench_spawn(pool, &emitter, &trail);
    for (int frame = 1; frame <= 3; frame++) {
        emitter.position[0] = (float)frame;
        status |= trailbench_set_emitter(pool, trail, &emitter);
        status |= trailbench_update(pool, 0.1f);
    }
    status |= trailbench_shift_world(pool, 0, 10, 0);
    status |= trailbench_update(pool, 0);
    TrailbenchMesh mesh;
    TrailbenchPart part;
    size_t slot;
    status |= trailbench_build_mesh(pool, 0, 0, 9, &mesh);
    status |= trailbench_slot(pool, trail, &slot);
    status |= trailbench_mesh_part(pool, slot, &part);
    assert(status == OK && mesh.vertex_count == 8 && mesh.index_count == 18 && mesh.vertices[7].colour[1] == 7);
    assert(part.index_count == 18 && part.max[0] == 3 && fabsf(part.min[1] - 9.5f) < 1e-5f);
    refuses(trailbench_mesh_part(pool, mesh.slot_count, &part), TRAILBENCH_STATUS_BAD_INDEX, "no slot 2");

    // The style, two headers, four samples and the clock; then only the clock.
    TrailbenchStream stream;
    const size_t expected[] = {27, 1, 27};
    for (int call = 0; call < 3; call++) {
        status |= trailbench_stream(pool, call == 2, &stream);
        assert(stream.write_count == expected[call] && stream.writes[stream.write_count - 1].slot < stream.texture_width * stream.texture_height);
    }
    assert(strstr(trailbench_scatter_wgsl(), "fn scatter") && strstr(trailbench_trail_wgsl(), "fn trail_vertex"));
    status |= trailbench_set_settings(pool, "joins=mitre");
    refuses(trailbench_stream(pool, false, &stream), TRAILBENCH_STATUS_NOT_STREAMED, "joins=mitre");

    bool is_empty[2];
    status |= trailbench_release(pool, trail);
    status |= trailbench_is_empty(pool, trail, &is_empty[0]);
    status |= trailbench_update(pool, 2);
    status |= trailbench_is_empty(pool, trail, &is_empty[1]);
    assert(status == OK && !is_empty[0] && is_empty[1]);
    refuses(trailbench_set_emitter(pool, trail, &emitter), TRAILBENCH_STATUS_STALE_TRAIL, "released");
    refuses(trailbench_release(pool, UINT64_MAX), TRAILBENCH_STATUS_STALE_TRAIL, "released");
    refuses(trailbench_slot(pool, trail, &slot), TRAILBENCH_STATUS_STALE_TRAIL, "released");
    trailbench_pool_free(pool);
    return 0;
}
