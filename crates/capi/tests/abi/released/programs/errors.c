/* A bad call gets its code and a message that names the cause, and changes nothing. */

#include <math.h>

#include "check.h"

#define FAILS(call, code, words) \
    (CHECK((call) == RLV_ERROR_##code), CHECK(strstr(rlv_last_error(), (words)) != NULL))

static RlvReplicator *net;
static RlvConnection player;
static RlvObject pawn;

static size_t scope_size(void) {
    RlvObject scope[8];
    size_t count;
    OK(rlv_tick(net));
    OK(rlv_scope(net, player, scope, 8, &count));
    return count;
}

static void configs(void) {
    RlvConfig *config = NULL;
    FAILS(rlv_config_parse(NULL, &config), NULL, "`ron`");
    FAILS(rlv_config_parse("()", NULL), NULL, "`out`");
    FAILS(rlv_config_parse("(\xff)", &config), UTF8, "`ron`");
    FAILS(rlv_config_parse("(bugdet: 1)", &config), CONFIG, "bugdet");
    FAILS(rlv_config_load("no-such.ron", &config), CONFIG, "no-such.ron");
    CHECK(config == NULL);
    OK(rlv_config_parse("()", &config));
    FAILS(rlv_config_set_driver(config, 0), INVALID_ARGUMENT, "RLV_DRIVER");
    rlv_config_free(config);
}

static void nulls(void) {
    RlvReplicator *other;
    RlvObject made;
    RlvBool yes;
    size_t count;
    const RlvObjectDesc desc = {.size = sizeof desc};
    FAILS(rlv_tick(NULL), NULL, "`net`");
    FAILS(rlv_is_in_scope(NULL, player, pawn, &yes), NULL, "`net`");
    FAILS(rlv_replicator_new(NULL, &other), NULL, "`config`");
    FAILS(rlv_spawn(net, NULL, &made), NULL, "`desc`");
    FAILS(rlv_spawn(net, &desc, NULL), NULL, "`out`");
    FAILS(rlv_set_view(net, player, 0, NULL), NULL, "`view`");
    FAILS(rlv_outbox_next(net, player, NULL), NULL, "`item`");
    FAILS(rlv_scope(net, player, NULL, 1, &count), NULL, "`out`");
    FAILS(rlv_scope(net, player, &made, 1, NULL), NULL, "`count`");
    FAILS(rlv_set_audience(net, pawn, RLV_AUDIENCE_ONLY, NULL, 1), NULL, "`connections`");
    FAILS(rlv_set_positions(net, &pawn, NULL, 0, 1, NULL), NULL, "`positions`");
    FAILS(rlv_set_positions(net, NULL, desc.position, 0, 1, NULL), NULL, "`objects`");
    FAILS(rlv_receiver_accept(NULL, 0, &yes), NULL, "`receiver`");
    OK(rlv_set_positions(net, NULL, NULL, 0, 0, NULL));
    rlv_config_free(NULL);
    rlv_replicator_free(NULL);
    rlv_receiver_free(NULL);
}

static void handles(void) {
    RlvReplicator *other = new_world(RLV_DRIVER_IRIS);
    const RlvObject gone = spawn_at(net, 0, 0), foreign = spawn_at(other, 0, 0);
    rlv_replicator_free(other);
    OK(rlv_destroy(net, gone));
    const uint64_t bad[] = {gone, foreign, RLV_NONE, UINT64_MAX};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        FAILS(rlv_destroy(net, bad[i]), STALE_OBJECT, "stale");
        FAILS(rlv_outbox_skip(net, bad[i]), STALE_CONNECTION, "stale");
        FAILS(rlv_add_to_group(net, bad[i], pawn), STALE_GROUP, "stale");
    }
    /* In C the three kinds of handle are one type, so they can be mixed up. */
    FAILS(rlv_destroy(net, player), STALE_OBJECT, "stale");
    FAILS(rlv_disconnect(net, pawn), STALE_CONNECTION, "stale");
}

static void values(void) {
    RlvGroup group;
    uint32_t index;
    FAILS(rlv_find_class(net, "Pwan", &index), NOT_FOUND, "\"Pawn\"");
    FAILS(rlv_find_group(net, "Red", &group), NOT_FOUND, "Red");
    FAILS(rlv_create_group(net, RLV_GROUP_ROOM, "\xc3", &group), UTF8, "`name`");
    FAILS(rlv_create_group(net, 0, "Red", &group), INVALID_ARGUMENT, "RLV_GROUP");
    OK(rlv_create_group(net, RLV_GROUP_ROOM, "Red", &group));
    FAILS(rlv_create_group(net, RLV_GROUP_ROOM, "Red", &group), DUPLICATE, "Red");
    FAILS(rlv_set_position(net, pawn, NAN, 0, 0), INVALID_ARGUMENT, "finite");
    FAILS(rlv_set_cull_distance(net, pawn, 0), INVALID_ARGUMENT, "inf");
    FAILS(rlv_set_audience(net, pawn, 9, NULL, 0), INVALID_ARGUMENT, "RLV_AUDIENCE");
    FAILS(rlv_set_audience(net, pawn, RLV_AUDIENCE_OWNER, &player, 1), INVALID_ARGUMENT, "list");
    FAILS(rlv_add_dependency(net, pawn, pawn, 9), INVALID_ARGUMENT, "RLV_ORDER");
    FAILS(rlv_attach(net, pawn, pawn), CYCLE, "cycle");
    RlvConnection more;
    for (int i = 1; i < 4; i++) {
        OK(rlv_connect(net, &more));
    }
    FAILS(rlv_connect(net, &more), LIMIT, "limits.connections");
}

static void structs(void) {
    RlvObject made;
    RlvObjectDesc desc = {0};
    FAILS(rlv_spawn(net, &desc, &made), INVALID_ARGUMENT, "desc->size");
    desc = (RlvObjectDesc){.size = sizeof desc, .flags = 16};
    FAILS(rlv_spawn(net, &desc, &made), INVALID_ARGUMENT, "flag");
    desc.flags = RLV_OBJECT_DORMANT | RLV_OBJECT_AWAKE;
    FAILS(rlv_spawn(net, &desc, &made), INVALID_ARGUMENT, "both");
    desc = (RlvObjectDesc){.size = sizeof desc, .class_index = 2};
    FAILS(rlv_spawn(net, &desc, &made), NOT_FOUND, "index 2");
    desc = (RlvObjectDesc){.size = sizeof desc, .parent = pawn, .position = {1}};
    FAILS(rlv_spawn(net, &desc, &made), REFUSED, "subobject");
}

/* A program built with a later header has longer structs. */
static void newer_structs(void) {
    struct {
        RlvView view;
        uint64_t added;
    } in = {{.size = sizeof in}, 0};
    OK(rlv_set_view(net, player, 0, &in.view));
    in.added = 1;
    FAILS(rlv_set_view(net, player, 0, &in.view), INVALID_ARGUMENT, "newer version");

    struct {
        RlvItem item;
        uint64_t added;
    } out = {{.size = sizeof out}, 1};
    OK(rlv_outbox_next(net, player, &out.item));
    CHECK(out.item.object == pawn && out.item.size == sizeof out && out.added == 0);
}

static void short_buffers(void) {
    char text[] = "untouched";
    size_t count, whole;
    FAILS(rlv_scope(net, player, NULL, 0, &count), BUFFER_TOO_SMALL, "room for 1");
    CHECK(count == 1);
    FAILS(rlv_explain(net, player, pawn, NULL, 0, &whole), BUFFER_TOO_SMALL, "room");
    FAILS(rlv_explain(net, player, pawn, text, 3, &count), BUFFER_TOO_SMALL, "room");
    CHECK(count == whole && memcmp(text, "in\0ouched", sizeof text) == 0);
}

static void bulk(void) {
    const RlvObject objects[] = {pawn, RLV_NONE, spawn_at(net, 0, 0)};
    const float positions[] = {INFINITY, 0, 0, 0, 0, 0, 500, 0, 0};
    RlvStatus each[3];
    FAILS(rlv_set_positions(net, objects, positions, 3, 3, each), INVALID_ARGUMENT, "bytes");
    FAILS(rlv_set_positions(net, objects, positions, 0, SIZE_MAX, each), INVALID_ARGUMENT, "hold");
    CHECK(scope_size() == 2);
    FAILS(rlv_set_positions(net, objects, positions, 0, 3, each), INVALID_ARGUMENT, "entry 0");
    CHECK(each[0] == RLV_ERROR_INVALID_ARGUMENT && each[1] == RLV_ERROR_STALE_OBJECT);
    CHECK(each[2] == RLV_OK);
}

int main(void) {
    void (*const tests[])(void) = {
        configs, nulls, handles, values, structs, newer_structs, short_buffers, bulk,
    };
    const RlvView view = {.size = sizeof view};
    CHECK(strlen(rlv_last_error()) == 0 && strlen(rlv_version()) > 0);
    net = new_world(RLV_DRIVER_IRIS);
    OK(rlv_connect(net, &player));
    OK(rlv_set_view(net, player, 0, &view));
    pawn = spawn_at(net, 1, 0);
    for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
        tests[i]();
        CHECK(scope_size() == 1);
    }
    rlv_replicator_free(net);
    puts("passed");
    return EXIT_SUCCESS;
}
