// `replay record|time ALGORITHM SETTINGS <FRAMES`: writes a recording, or does what time.rs does.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <trailbench.h>

enum { MAX_FRAMES = 4096, TRAILS = 1000, ROUNDS = 20, FRAMES_IN_A_ROUND = 30 };

typedef struct {
    double time;
    float dt;
    float camera[3];
    TrailbenchEmitter emitter;
} Frame;

static Frame frames[MAX_FRAMES];

static void check(TrailbenchStatus status) {
    if (status != TRAILBENCH_STATUS_OK) {
        fprintf(stderr, "%s\n", trailbench_last_error());
        exit(1);
    }
}

static bool read_floats(float *values, int count) {
    while (count > 0 && scanf("%f", values++) == 1) {
        count--;
    }
    return count == 0;
}

static bool read_frame(Frame *frame) {
    TrailbenchEmitter *own = &frame->emitter;
    *own = trailbench_emitter(0, 0, 0);
    return scanf("%lf %f", &frame->time, &frame->dt) == 2 && read_floats(frame->camera, 3) &&
           read_floats(own->position, 3) && read_floats(own->velocity, 3) && read_floats(own->orientation, 4) &&
           read_floats(own->stopped, 4) && read_floats(own->started, 4) && scanf("%u", &own->flags) == 1;
}

static TrailbenchMesh build(TrailbenchPool *pool, const Frame *frame) {
    TrailbenchMesh mesh;
    check(trailbench_build_mesh(pool, frame->camera[0], frame->camera[1], frame->camera[2], &mesh));
    return mesh;
}

static void record(TrailbenchPool *pool, size_t count) {
    TrailbenchTrail trail;
    check(trailbench_spawn(pool, &frames[0].emitter, &trail));
    for (const Frame *frame = frames; frame < frames + count; frame++) {
        check(trailbench_set_emitter(pool, trail, &frame->emitter));
        check(trailbench_update(pool, frame->dt));
        TrailbenchMesh mesh = build(pool, frame);
        const float *at = frame->emitter.position;
        printf("{\"time\":%.17g,\"emitter\":[%.9g,%.9g,%.9g],\"positions\":[", frame->time, at[0], at[1], at[2]);
        for (size_t index = 0; index < mesh.vertex_count; index++) {
            at = mesh.vertices[index].position;
            printf("%s[%.9g,%.9g,%.9g]", index ? "," : "", at[0], at[1], at[2]);
        }
        printf("],\"uvs\":[");
        for (size_t index = 0; index < mesh.vertex_count; index++) {
            printf("%s[%.9g,%.9g]", index ? "," : "", mesh.vertices[index].uv[0], mesh.vertices[index].uv[1]);
        }
        printf("],\"indices\":[");
        for (size_t index = 0; index < mesh.index_count; index++) {
            printf("%s%u", index ? "," : "", mesh.indices[index]);
        }
        printf("]}\n");
    }
}

static double nanoseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return 1e9 * (double)(now.tv_sec % 86400) + (double)now.tv_nsec;
}

static void time_fleet(TrailbenchPool *pool, size_t count) {
    static TrailbenchTrail trails[TRAILS];
    frames[0].emitter.flags |= TRAILBENCH_TELEPORTED;
    for (size_t trail = 0; trail < TRAILS; trail++) {
        check(trailbench_spawn(pool, &frames[trail % count].emitter, &trails[trail]));
    }
    double fastest = INFINITY;
    for (size_t round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (size_t frame = round * FRAMES_IN_A_ROUND; frame < (round + 1) * FRAMES_IN_A_ROUND; frame++) {
            for (size_t trail = 0; trail < TRAILS; trail++) {
                check(trailbench_set_emitter(pool, trails[trail], &frames[(frame + trail + 1) % count].emitter));
            }
            check(trailbench_update(pool, 1.0f / 60.0f));
            build(pool, &frames[count - 1]);
        }
        if (round >= ROUNDS / 4) {
            fastest = fmin(fastest, nanoseconds() - start);
        }
    }
    printf("%.1f\n", fastest / (TRAILS * FRAMES_IN_A_ROUND));
}

int main(int count, char **arguments) {
    char header[4096];
    size_t frame_count = 0;
    if (count != 4 || !fgets(header, sizeof header, stdin)) {
        return 2;
    }
    while (frame_count < MAX_FRAMES && read_frame(&frames[frame_count])) {
        frame_count++;
    }
    if (frame_count == 0) {
        return 2;
    }
    TrailbenchPool *pool;
    check(trailbench_pool_new(arguments[2], arguments[3], &pool));
    if (strcmp(arguments[1], "time") == 0) {
        time_fleet(pool, frame_count);
    } else {
        fputs(header, stdout);
        record(pool, frame_count);
    }
    trailbench_pool_free(pool);
    return 0;
}
