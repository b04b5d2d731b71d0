/* Each call has its effect. Every test starts with a player at 0, and objects at 10 and 500. */

#include "check.h"

static RlvReplicator *net;
static RlvConnection player;
static RlvObject near, far;

static int sees(RlvObject object) {
    RlvBool in_scope;
    OK(rlv_tick(net));
    OK(rlv_is_in_scope(net, player, object, &in_scope));
    return in_scope == 1;
}

static RlvItem offered(void) {
    RlvItem item = {.size = sizeof item};
    OK(rlv_outbox_next(net, player, &item));
    return item;
}

/* Ticks, sends and acks everything, and returns the last item. */
static RlvItem exchange(void) {
    RlvItem last = {.kind = RLV_ITEM_NONE};
    uint64_t packet;
    OK(rlv_tick(net));
    OK(rlv_outbox_packet_id(net, player, &packet));
    for (RlvItem item = offered(); item.kind != RLV_ITEM_NONE; item = offered()) {
        last = item;
        OK(rlv_outbox_sent(net, player, 10));
    }
    OK(rlv_outbox_close_packet(net, player));
    OK(rlv_ack(net, player, packet));
    return last;
}

static RlvItem after_change(void) {
    OK(rlv_mark_dirty(net, near));
    return exchange();
}

#define SHOWS(call, object) (OK(call), CHECK(sees(object)))
#define HIDES(call, object) (OK(call), CHECK(!sees(object)))
#define SENDS(call, item_kind) (OK(call), CHECK(after_change().kind == (item_kind)))

static void events(void) {
    RlvEvent list[2];
    uint64_t handles[2], key;
    size_t count;
    CHECK(sees(near));
    OK(rlv_entered(net, player, list, 2, &count));
    CHECK(count == 1 && list[0].object == near && list[0].key == 1);
    OK(rlv_scope(net, player, handles, 2, &count));
    CHECK(count == 1 && handles[0] == near);
    OK(rlv_watchers(net, near, handles, 2, &count));
    CHECK(count == 1 && handles[0] == player);
    OK(rlv_recipients(net, near, handles, 2, &count));
    CHECK(count == 1 && handles[0] == player);
    OK(rlv_object_key(net, far, &key));
    CHECK(key == 2);

    OK(rlv_set_position(net, near, 0, 0, 101));
    OK(rlv_destroy(net, far));
    OK(rlv_tick(net));
    OK(rlv_left(net, player, list, 2, &count));
    CHECK(count == 1 && list[0].key == 1);
    OK(rlv_released(net, list, 2, &count));
    CHECK(count == 1 && list[0].key == 2);
}

static void positions(void) {
    const float padded[] = {0, 500, 0, 999, 999, 0, 0, 50};
    const float packed[] = {0, 50, 0, 0, 0, 500};
    const RlvObject both[] = {near, far};
    SHOWS(rlv_set_positions(net, both, padded, 5 * sizeof(float), 2, NULL), far);
    CHECK(!sees(near));
    HIDES(rlv_set_positions(net, both, packed, 0, 2, NULL), far);
    CHECK(sees(near));
    HIDES(rlv_set_space(net, near, 7), near);
}

static void views(void) {
    RlvConnection child;
    RlvView view = {.size = sizeof view, .scale = 5, .direction = {1}, .fov = 90};
    SHOWS(rlv_set_view(net, player, 1, &view), far);
    HIDES(rlv_set_cap(net, player, 1), far);
    SHOWS(rlv_set_cap(net, player, RLV_UNSET), far);
    HIDES(rlv_remove_view(net, player, 1), far);
    view.space = 1;
    HIDES(rlv_set_view(net, player, 1, &view), far);
    view.target = far;
    OK(rlv_connect_child(net, player, &child));
    SHOWS(rlv_set_view(net, child, 0, &view), far);
    HIDES(rlv_disconnect(net, child), far);
    SHOWS(rlv_connect_replay(net, &player), near);
}

static void rules(void) {
    HIDES(rlv_set_audience(net, near, RLV_AUDIENCE_EXCEPT, &player, 1), near);
    SHOWS(rlv_set_audience(net, near, RLV_AUDIENCE_ONLY, &player, 1), near);
    HIDES(rlv_set_audience(net, near, RLV_AUDIENCE_OWNER, NULL, 0), near);
    SHOWS(rlv_set_audience(net, near, RLV_AUDIENCE_EVERYONE, NULL, 0), near);
    SHOWS(rlv_set_owner(net, far, player), far);
    HIDES(rlv_set_owner(net, far, RLV_NONE), far);
    SHOWS(rlv_set_cull_distance(net, far, 500), far);
    HIDES(rlv_set_cull_distance_for(net, far, player, 499), far);
    SHOWS(rlv_set_cull_distance_for(net, far, player, RLV_UNSET_FLOAT), far);
    HIDES(rlv_set_cull_distance(net, far, RLV_UNSET_FLOAT), far);
    SHOWS(rlv_attach(net, far, near), far);
    HIDES(rlv_detach(net, far), far);
    SHOWS(rlv_add_dependency(net, far, near, RLV_ORDER_BEFORE), far);
    CHECK(offered().object == far);
    HIDES(rlv_remove_dependency(net, far, near), far);
}

static void groups(void) {
    RlvGroup group, found;
    OK(rlv_create_group(net, RLV_GROUP_EXCLUSION, "Level", &group));
    OK(rlv_find_group(net, "Level", &found));
    CHECK(found == group);
    HIDES(rlv_add_to_group(net, group, near), near);
    SHOWS(rlv_set_group_default(net, group, 2), near);
    HIDES(rlv_allow(net, group, player, 0), near);
    SHOWS(rlv_set_group_kind(net, group, RLV_GROUP_PLAIN), near);
    HIDES(rlv_set_group_kind(net, group, RLV_GROUP_ROOM), near);
    SHOWS(rlv_destroy_group(net, group), near);

    OK(rlv_create_group(net, RLV_GROUP_INCLUSION, NULL, &group));
    HIDES(rlv_add_to_group(net, group, far), far);
    SHOWS(rlv_allow_all(net, group, 1), far);
    HIDES(rlv_remove_from_group(net, group, far), far);
    SHOWS(rlv_add_to_group(net, group, far), far);
    HIDES(rlv_clear_group(net, group), far);
}

static void descriptions(void) {
    RlvObject made;
    RlvObjectDesc desc = {.size = sizeof desc, .flags = RLV_OBJECT_NO_POSITION};
    HIDES(rlv_spawn(net, &desc, &made), made);
    desc = (RlvObjectDesc){.size = sizeof desc, .space = 1};
    HIDES(rlv_spawn(net, &desc, &made), made);
    desc = (RlvObjectDesc){.size = sizeof desc, .parent = far};
    HIDES(rlv_spawn(net, &desc, &made), made);
    exchange();

    desc = (RlvObjectDesc){.size = sizeof desc, .owner = player, .flags = RLV_OBJECT_DORMANT};
    OK(rlv_find_class(net, "Secret", &desc.class_index));
    OK(rlv_spawn(net, &desc, &near));
    RlvItem item = exchange();
    CHECK(item.object == near && item.class_index == SECRET && item.role == RLV_ROLE_AUTONOMOUS);
    CHECK(after_change().kind == RLV_ITEM_NONE);

    desc = (RlvObjectDesc){.size = sizeof desc, .flags = RLV_OBJECT_PREPLACED};
    SENDS(rlv_spawn(net, &desc, &made), RLV_ITEM_NONE);
    desc.position[0] = 1e6f;
    OK(rlv_spawn(net, &desc, &far));
    SENDS(rlv_destroy(net, far), RLV_ITEM_NONE);
    OK(rlv_drop_destruction_records(net, RLV_NONE));
    RlvView view = {.size = sizeof view, .position = {1e6f}};
    SENDS(rlv_set_view(net, player, 1, &view), RLV_ITEM_NONE);
}

static void items(void) {
    uint64_t tick;
    RlvItem item = exchange();
    CHECK(item.kind == RLV_ITEM_SPAWN && item.key == 1 && item.role == RLV_ROLE_SIMULATED);
    OK(rlv_last_tick(net, &tick));
    item = after_change();
    CHECK(item.kind == RLV_ITEM_UPDATE && item.since == tick && item.size == sizeof item);
    OK(rlv_set_position(net, near, 500, 0, 0));
    CHECK(exchange().reason == RLV_DESPAWN_OUT_OF_SCOPE);
    OK(rlv_set_owner(net, near, player));
    OK(rlv_set_role_swap(net, near, 1));
    CHECK(exchange().role == RLV_ROLE_AUTHORITY);
    SENDS(rlv_resync(net, player), RLV_ITEM_SPAWN);
    OK(rlv_destroy(net, near));
    CHECK(exchange().reason == RLV_DESPAWN_DESTROYED);

    near = spawn_at(net, 3, 0);
    exchange();
    SENDS(rlv_tear_off_for(net, near, player), RLV_ITEM_TEAR_OFF);
    near = spawn_at(net, 4, 0);
    exchange();
    OK(rlv_tear_off(net, near));
    CHECK(exchange().kind == RLV_ITEM_TEAR_OFF);
}

static void pacing(void) {
    exchange();
    SENDS(rlv_set_priority(net, near, 0), RLV_ITEM_NONE);
    SENDS(rlv_set_priority(net, near, RLV_UNSET_FLOAT), RLV_ITEM_UPDATE);
    SENDS(rlv_set_period(net, near, 100), RLV_ITEM_NONE);
    SENDS(rlv_force_update(net, near), RLV_ITEM_UPDATE);
    SENDS(rlv_set_period(net, near, RLV_UNSET), RLV_ITEM_UPDATE);
    SENDS(rlv_set_period_for(net, near, player, 100), RLV_ITEM_NONE);
    SENDS(rlv_set_period_for(net, near, player, RLV_UNSET), RLV_ITEM_UPDATE);
    SENDS(rlv_set_budget(net, player, 0), RLV_ITEM_NONE);
    SENDS(rlv_set_budget(net, player, RLV_UNSET), RLV_ITEM_UPDATE);
    SENDS(rlv_set_dormant(net, near, 1), RLV_ITEM_UPDATE);
    CHECK(after_change().kind == RLV_ITEM_NONE);
    SENDS(rlv_flush(net, near), RLV_ITEM_UPDATE);
    SENDS(rlv_set_dormant_for(net, near, player, 0), RLV_ITEM_UPDATE);
}

static void loss(void) {
    RlvReceiver *client;
    RlvBool yes;
    uint16_t latest;
    uint32_t earlier;
    CHECK(sees(near) && offered().kind == RLV_ITEM_SPAWN);
    OK(rlv_outbox_skip(net, player));
    CHECK(offered().kind == RLV_ITEM_NONE);
    for (uint64_t packet = 0; packet < 2; packet++) {
        CHECK(sees(near) && offered().kind == RLV_ITEM_SPAWN);
        OK(rlv_outbox_sent(net, player, 10));
        OK(rlv_outbox_close_packet(net, player));
        OK(rlv_lost(net, player, 0));
    }
    CHECK(rlv_outbox_surely_holds(net, player, near, &yes) == RLV_OK && !yes);

    OK(rlv_receiver_new(&client));
    CHECK(rlv_receiver_acks(client, &yes, &latest, &earlier) == RLV_OK && !yes);
    CHECK(rlv_receiver_accept(client, 1, &yes) == RLV_OK && yes);
    CHECK(rlv_receiver_accept(client, 0, &yes) == RLV_OK && !yes);
    CHECK(rlv_receiver_acks(client, &yes, &latest, &earlier) == RLV_OK && yes);
    rlv_receiver_free(client);
    OK(rlv_receive_acks(net, player, latest, earlier));
    CHECK(rlv_outbox_surely_holds(net, player, near, &yes) == RLV_OK && yes);
    CHECK(rlv_is_stalled(net, player, &yes) == RLV_OK && !yes);
}

int main(void) {
    void (*const tests[])(void) = {
        events, positions, views, rules, groups, descriptions, items, pacing, loss,
    };
    const RlvView view = {.size = sizeof view};
    for (uint32_t driver = RLV_DRIVER_IRIS; driver <= RLV_DRIVER_LEGACY; driver++) {
        for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
            net = new_world(driver);
            OK(rlv_connect(net, &player));
            OK(rlv_set_view(net, player, 0, &view));
            near = spawn_at(net, 1, 10);
            far = spawn_at(net, 2, 500);
            tests[i]();
            rlv_replicator_free(net);
        }
    }
    puts("passed");
    return EXIT_SUCCESS;
}
