/* A game's own filter, prioritizer and node. */

#include "game.h"

/* Selects what is on the near side of a line, which its settings place and a call can move. */
typedef struct {
    float line;
} Fence;

static int fences;

static const char *RLV_CALL create(void *user, const char *settings, void **instance) {
    Fence fence;
    if (sscanf(settings, "{\"line\":%f}", &fence.line) != 1) return "it needs a `line`";
    CHECK((*instance = malloc(sizeof fence)) != NULL);
    memcpy(*instance, &fence, sizeof fence);
    ++*(int *)user;
    return NULL;
}

static void RLV_CALL destroy(void *instance) {
    free(instance);
    fences--;
}

static int selections;

static uint32_t RLV_CALL select_near(void *instance, const RlvViewer *viewer, const RlvBatch *batch) {
    const Fence *fence = instance;
    RlvObjectInfo info = {.size = sizeof info};
    /* Bits of empty lanes must do no harm. */
    uint32_t mask = ~batch->mask;
    CHECK(viewer->size == sizeof *viewer && batch->size == sizeof *batch);
    CHECK(viewer->connection == player && viewer->family_count == 1 && viewer->eye_count == 1);
    FAILS(rlv_tick(net), BUSY, "callback");
    for (uint32_t lane = 0; lane < RLV_LANES; lane++) {
        if (!(batch->placed >> lane & 1)) continue;
        OK(rlv_get_object(viewer->world, batch->objects[lane], &info));
        CHECK(info.key == batch->keys[lane] && batch->space == viewer->eyes[0].space);
        mask |= (uint32_t)(batch->x[lane] < fence->line) << lane;
    }
    selections++;
    return mask;
}

static const char *RLV_CALL move_fence(void *instance, const RlvWorld *all, const RlvCall *call) {
    CHECK(all != NULL);
    if (strcmp(call->name, "move") != 0 || call->number_count != 1) return "it can only move";
    CHECK(call->name_count == 1 && !strcmp(call->names[0], "east") && call->connection == player);
    ((Fence *)instance)->line = (float)call->numbers[0];
    return NULL;
}

static float next_line;

static RlvBool RLV_CALL follow_line(void *instance, const RlvWorld *all) {
    const RlvBool has_moved = next_line != 0;
    CHECK(all != NULL);
    if (has_moved) ((Fence *)instance)->line = next_line;
    next_line = 0;
    return has_moved;
}

static const RlvPart FENCE = {
    .size = sizeof FENCE,
    .flags = RLV_PART_ONLY_REPORTS_CHANGES,
    .user = &fences,
    .create = create,
    .destroy = destroy,
    .prepare = follow_line,
    .call = move_fence,
    .select = select_near,
};

static void selecting(RlvConfig *config, uint32_t driver) {
    const char *const east = "east";
    const double line = 90;
    start_with(config, driver);
    const RlvObject near = spawn_at(net, 1, 10), far = spawn_at(net, 2, 70);
    const RlvObject secret = spawn_at(net, 3, 10);
    OK(rlv_set_audience(net, secret, RLV_AUDIENCE_OWNER, NULL, 0));
    CHECK(sees(near) && !sees(far) && !sees(secret));
    exchange();
    exchange();
    selections = 0;
    CHECK(!sees(far) && selections == 0);

    RlvCall call = {.size = sizeof call, .name = "move", .target = "fence", .connection = player};
    FAILS(rlv_call_driver(net, &call), REFUSED, "it can only move");
    call.names = &east;
    call.numbers = &line;
    call.name_count = call.number_count = 1;
    OK(rlv_call_driver(net, &call));
    CHECK(sees(far));
    next_line = 5;
    CHECK(!sees(near) && fences == 1);
    rlv_replicator_free(net);
    CHECK(fences == 0);
}

#define PAWN_CLASS "threads: 1, classes: {\"Pawn\": (cull_distance: 100, linger: 0)}"

static RlvConfig *with_filter(const char *settings) {
    char ron[512];
    snprintf(ron, sizeof ron,
             "(" PAWN_CLASS ", iris: (filters: {\"fence\": (kind: \"Fence\", settings: %s)},"
             "classes: {\"Pawn\": (filters: [\"Grid\", \"fence\"])}))",
             settings);
    RlvConfig *config = parse(ron);
    OK(rlv_config_add_filter(config, "Fence", &FENCE));
    return config;
}

static RlvConfig *with_node(const char *node, const RlvPart *part) {
    char ron[512];
    snprintf(ron, sizeof ron,
             "(" PAWN_CLASS ", repgraph: (nodes: {\"grid\": (kind: \"GridSpatialization2D\","
             "children: {\"fence\": (kind: \"Own\", %s)})}))",
             node);
    RlvConfig *config = parse(ron);
    OK(rlv_config_add_node(config, "Own", part));
    return config;
}

static void RLV_CALL by_key(void *instance, const RlvViewer *viewer, const RlvBatch *batch,
                            float *priorities) {
    CHECK(viewer->connection == player);
    for (uint32_t lane = 0; lane < RLV_LANES; lane++) {
        if (batch->mask >> lane & 1 && batch->keys[lane] == *(uint64_t *)instance) {
            priorities[lane] = 50;
        }
    }
}

static void prioritizer(void) {
    uint64_t favourite;
    const RlvPart part = {.size = sizeof part, .user = &favourite, .prioritize = by_key};
    RlvConfig *config = parse("(" PAWN_CLASS ", iris: (classes: {\"Pawn\": (prioritizer: \"Key\")}))");
    OK(rlv_config_add_prioritizer(config, "Key", &part));
    start_with(config, RLV_DRIVER_IRIS);
    const RlvObject pawns[] = {spawn_at(net, 0, 10), spawn_at(net, 1, 10)};
    for (int round = 0; round < 4; round++) {
        favourite = (uint64_t)round % 2;
        OK(rlv_mark_dirty(net, pawns[0]));
        OK(rlv_mark_dirty(net, pawns[1]));
        CHECK(exchange().key == favourite || round == 0);
    }
    rlv_replicator_free(net);
}

static uint32_t RLV_CALL every_third(void *instance, const RlvViewer *viewer, const RlvBatch *batch,
                                     const uint32_t *since_sent) {
    uint32_t held = 0;
    (void)instance;
    CHECK(viewer->connection == player);
    for (uint32_t lane = 0; lane < RLV_LANES; lane++) {
        held |= (uint32_t)(since_sent[lane] < 3) << lane;
    }
    return held & batch->mask;
}

static void pacing(void) {
    const RlvPart part = {.size = sizeof part, .hold = every_third};
    start_with(with_node("", &part), RLV_DRIVER_REPGRAPH);
    const RlvObject pawn = spawn_at(net, 1, 10);
    CHECK(exchange().kind == RLV_ITEM_SPAWN);
    for (int tick = 1; tick <= 6; tick++) {
        OK(rlv_mark_dirty(net, pawn));
        CHECK(exchange().kind == (tick % 3 == 0 ? RLV_ITEM_UPDATE : RLV_ITEM_NONE));
    }
    rlv_replicator_free(net);
}

static void refused(RlvConfig *config, const char *words) {
    FAILS(rlv_replicator_new(config, &net), CONFIG, words);
    rlv_config_free(config);
    CHECK(fences == 0);
}

static void errors(void) {
    const RlvPart pacer = {.size = sizeof pacer, .hold = every_third};
    RlvConfig *config = with_filter("(lime: 1)");
    FAILS(rlv_config_add_filter(config, "Pacer", &pacer), INVALID_ARGUMENT, "`select`");
    FAILS(rlv_config_add_prioritizer(config, "Fence", &FENCE), INVALID_ARGUMENT, "`prioritize`");
    FAILS(rlv_config_add_node(config, NULL, &pacer), NULL, "`kind`");
    refused(config, "it needs a `line`");
    refused(with_filter("(line: East)"), "quote");
    refused(with_node("settings: (rate: 2)", &pacer), "rate");
}

int main(void) {
    selecting(with_filter("(line: 50)"), RLV_DRIVER_IRIS);
    selecting(with_node("settings: (line: 50)", &FENCE), RLV_DRIVER_REPGRAPH);
    prioritizer();
    pacing();
    errors();
    puts("passed");
    return EXIT_SUCCESS;
}
