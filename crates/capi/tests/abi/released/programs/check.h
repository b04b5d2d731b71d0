/* What the C tests share. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "relevancy.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == RLV_OK)

enum { PAWN, SECRET };

static void check(int holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s (last error: %s)\n", file, line, condition, rlv_last_error());
        exit(EXIT_FAILURE);
    }
}

static RlvReplicator *new_world(uint32_t driver) {
    RlvConfig *config;
    RlvReplicator *world;
    OK(rlv_config_load("tests/abi/config.ron", &config));
    OK(rlv_config_set_driver(config, driver));
    OK(rlv_replicator_new(config, &world));
    rlv_config_free(config);
    return world;
}

static RlvObject spawn_at(RlvReplicator *world, uint64_t key, float x) {
    RlvObjectDesc desc = {.size = sizeof desc, .class_index = PAWN, .key = key, .position = {x}};
    RlvObject object;
    OK(rlv_spawn(world, &desc, &object));
    return object;
}
