/* Facts read back as they were set, and counts, recordings and warnings say what happened. */

#include "game.h"

/* The one handle in a list. */
static uint64_t only(uint32_t list, uint64_t of) {
    uint64_t handle;
    size_t count;
    CHECK(rlv_list(world(), list, of, &handle, 1, &count) == RLV_OK && count == 1);
    return handle;
}

static void objects(void) {
    const RlvObject pawn = spawn_at(net, 7, 10), pet = spawn_at(net, 8, 0);
    const RlvObjectDesc desc = {.size = sizeof desc, .parent = pawn};
    RlvObjectInfo info = {.size = sizeof info};
    RlvOverrides own = {.size = sizeof own};
    RlvObject part;
    uint32_t order;
    size_t count;
    OK(rlv_spawn(net, &desc, &part));
    OK(rlv_set_owner(net, pawn, player));
    OK(rlv_set_period(net, pawn, 3));
    OK(rlv_set_period_for(net, pawn, player, 5));
    OK(rlv_set_audience(net, pawn, RLV_AUDIENCE_ONLY, &player, 1));
    OK(rlv_add_dependency(net, pet, pawn, RLV_ORDER_BEFORE));

    OK(rlv_get_object(world(), pawn, &info));
    CHECK(info.key == 7 && info.owner == player && info.has_position && info.position[0] == 10);
    CHECK(info.cull_distance == 100 && info.period == 3 && info.audience == RLV_AUDIENCE_ONLY);
    CHECK(rlv_get_object(world(), part, &info) == RLV_OK && info.parent == pawn);
    OK(rlv_get_overrides(world(), pawn, player, &own));
    CHECK(own.period == 5 && own.cull_distance == RLV_UNSET_FLOAT && !own.is_dormant);
    CHECK(only(RLV_LIST_SUBOBJECTS, pawn) == part && only(RLV_LIST_AUDIENCE, pawn) == player);
    CHECK(only(RLV_LIST_DEPENDENTS, pawn) == pet && only(RLV_LIST_DEPENDENCIES, pet) == pawn);
    CHECK(only(RLV_LIST_OWNED, player) == pawn && only(RLV_LIST_CONNECTIONS, 0) == player);
    CHECK(rlv_dependency_order(world(), pet, pawn, &order) == RLV_OK && order == RLV_ORDER_BEFORE);

    FAILS(rlv_dependency_order(world(), pawn, pet, &order), NOT_FOUND, "dependency");
    FAILS(rlv_list(world(), RLV_LIST_OBJECTS, 0, NULL, 0, &count), BUFFER_TOO_SMALL, "for 3");
    FAILS(rlv_list(world(), 0, 0, NULL, 0, &count), INVALID_ARGUMENT, "RLV_LIST");
    FAILS(rlv_get_object(NULL, pawn, &info), NULL, "`world`");
    FAILS(rlv_get_object(world(), player, &info), STALE_OBJECT, "stale");
}

static void connections_and_groups(void) {
    const RlvObject pawn = spawn_at(net, 1, 0);
    RlvConnectionInfo client = {.size = sizeof client};
    RlvGroupInfo info = {.size = sizeof info};
    RlvConnection child;
    RlvGroup room;
    RlvBool yes;
    char name[8];
    size_t count;
    OK(rlv_connect_child(net, player, &child));
    OK(rlv_set_cap(net, player, 9));
    OK(rlv_get_connection(world(), player, &client));
    CHECK(client.cap == 9 && client.budget == RLV_UNSET && client.parent == RLV_NONE);
    OK(rlv_get_connection(world(), child, &client));
    CHECK(client.parent == player && client.index == 1 && only(RLV_LIST_CHILDREN, player) == child);

    OK(rlv_create_group(net, RLV_GROUP_ROOM, "Cave", &room));
    CHECK(rlv_group_contains(world(), room, pawn, &yes) == RLV_OK && !yes);
    OK(rlv_add_to_group(net, room, pawn));
    OK(rlv_allow(net, room, child, 1));
    CHECK(rlv_group_contains(world(), room, pawn, &yes) == RLV_OK && yes);
    CHECK(rlv_group_allows(world(), room, player, &yes) == RLV_OK && yes);
    CHECK(rlv_get_group(world(), room, &info) == RLV_OK && info.kind == RLV_GROUP_ROOM);
    CHECK(rlv_group_name(world(), room, name, 8, &count) == RLV_OK && !strcmp(name, "Cave"));
    CHECK(only(RLV_LIST_MEMBERS, room) == pawn && only(RLV_LIST_GROUPS_OF, pawn) == room);
    CHECK(only(RLV_LIST_GROUPS, 0) == room);
}

static void counts(void) {
    const RlvObject near = spawn_at(net, 1, 10), secret = spawn_at(net, 2, 10);
    RlvStats all = {.size = sizeof all};
    RlvConnectionStats own = {.size = sizeof own};
    RlvClassStats classes[2] = {{.size = sizeof classes[0]}};
    RlvExplanation why = {.size = sizeof why};
    uint64_t handle, tick;
    uint32_t threads;
    RlvBool yes;
    size_t count;
    char fault[4];
    OK(rlv_set_validate(net, 1));
    OK(rlv_set_audience(net, secret, RLV_AUDIENCE_OWNER, NULL, 0));
    OK(rlv_tick(net));
    OK(rlv_get_explanation(net, player, near, &why));
    CHECK(why.in_scope && why.is_waiting && !why.is_forbidden);
    CHECK(rlv_get_explanation(net, player, secret, &why) == RLV_OK && why.is_forbidden);
    CHECK(rlv_changes(net, &handle, 1, &count) == RLV_OK && count == 1 && handle == player);
    CHECK(rlv_relevant(net, &handle, 1, &count) == RLV_OK && count == 1 && handle == near);
    CHECK(rlv_stage(net, player, RLV_STAGE_PENDING, &handle, 1, &count) == RLV_OK && handle == near);
    FAILS(rlv_stage(net, player, 0, &handle, 1, &count), INVALID_ARGUMENT, "RLV_STAGE");
    CHECK(rlv_holds(net, player, near, &yes) == RLV_OK && !yes);

    exchange();
    CHECK(rlv_holds(net, player, near, &yes) == RLV_OK && yes);
    CHECK(rlv_changes(net, NULL, 0, &count) == RLV_OK && count == 0);
    CHECK(rlv_stats(net, &all) == RLV_OK && all.objects == 2 && all.connections == 1);
    OK(rlv_connection_stats(net, player, &own));
    CHECK(own.in_scope == 1 && own.forbidden == 1 && own.items == 1 && own.bytes == 10);
    CHECK(rlv_class_stats(net, classes, 2, &count) == RLV_OK && count == 2);
    CHECK(classes[0].objects == 2 && classes[0].in_scope == 1);
    CHECK(classes[1].size == sizeof classes[1] && classes[1].objects == 0);
    CHECK(rlv_world_tick(world(), &tick) == RLV_OK && tick == 2);
    CHECK(rlv_threads(net, &threads) == RLV_OK && threads == 1);
    CHECK(rlv_inconsistency(net, fault, sizeof fault, &count) == RLV_OK && fault[0] == 0);
}

typedef struct {
    char text[8192];
    size_t length, room;
} Page;

static RlvBool RLV_CALL write_log(void *user, const uint8_t *bytes, size_t count) {
    Page *page = user;
    if (page->length + count >= page->room) return 0;
    memcpy(page->text + page->length, bytes, count);
    page->length += count;
    return 1;
}

static void RLV_CALL write_warning(void *user, const char *message) {
    write_log(user, (const uint8_t *)message, strlen(message));
}

static void recordings(void) {
    Page log = {.room = sizeof log.text}, warnings = log;
    RlvBool yes;
    OK(rlv_set_warning_callback(write_warning, &warnings));
    OK(rlv_record(net, write_log, &log));
    spawn_at(net, 77, 10);
    OK(rlv_tick(net));
    CHECK(rlv_is_recording(net, &yes) == RLV_OK && yes && warnings.length == 0);
    CHECK(strstr(log.text, "{\"op\":\"spawn\",\"obj\":77,") != NULL);

    log.room = log.length;
    OK(rlv_tick(net));
    CHECK(rlv_is_recording(net, &yes) == RLV_OK && !yes);
    CHECK(strstr(warnings.text, "the recording has stopped") != NULL);
    FAILS(rlv_stop_recording(net), IO, "could not write");
    OK(rlv_set_warning_callback(NULL, NULL));
}

static const char *log_path;

static void recordings_in_files(void) {
    char line[16] = "";
    FAILS(rlv_record_file(net, "no-such-folder/game.jsonl"), IO, "no-such-folder");
    OK(rlv_record_file(net, log_path));
    for (int tick = 0; tick < 100; tick++) OK(rlv_tick(net));
    OK(rlv_set_cap(net, player, 1));
    OK(rlv_record_file(net, log_path));
    OK(rlv_stop_recording(net));
    FILE *file = fopen(log_path, "r");
    CHECK(file != NULL && fgets(line, sizeof line, file) && !strcmp(line, "{\"op\":\"config\","));
    for (int byte = fgetc(file); byte != EOF; byte = fgetc(file)) CHECK(byte != 0);
    CHECK(fclose(file) == 0 && remove(log_path) == 0);
}

int main(int argc, char **argv) {
    void (*const tests[])(void) = {
        objects, connections_and_groups, counts, recordings, recordings_in_files, NULL,
    };
    static char path[4096];
    CHECK(argc > 0 && snprintf(path, sizeof path, "%s.jsonl", argv[0]) > 0);
    log_path = path;
    return run("(threads: 1, classes: {\"Pawn\": (cull_distance: 100), \"Rock\": ()})", tests);
}
