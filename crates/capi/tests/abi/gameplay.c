/* Sizes, tiers, events, shapes, shared views, spectators and budgets each have their effect. */

#include "game.h"

static void sizes_and_lingers(void) {
    const RlvObject ship = spawn_at(net, 1, 130);
    CHECK(!sees(ship));
    OK(rlv_set_radius(net, ship, 30));
    OK(rlv_set_linger(net, ship, 1));
    CHECK(sees(ship));
    OK(rlv_set_radius(net, ship, RLV_UNSET_FLOAT));
    CHECK(sees(ship));
    CHECK(!sees(ship));
    OK(rlv_set_linger(net, ship, RLV_UNSET));
    OK(rlv_set_cull(net, 0));
    CHECK(sees(ship));
    OK(rlv_set_cull(net, 1));
    CHECK(!sees(ship));
}

static void tiers(void) {
    const RlvObject pawn = spawn_at(net, 1, 80), hidden = spawn_at(net, 2, 500);
    const RlvItem spawn = exchange();
    uint32_t tier;
    CHECK(spawn.tier == 1 && spawn.wire_id == rlv_wire_id(pawn));
    CHECK(rlv_wire_id(pawn) != rlv_wire_id(hidden));
    CHECK(rlv_tier(net, player, pawn, &tier) == RLV_OK && tier == 1);
    CHECK(rlv_tier(net, player, hidden, &tier) == RLV_OK && tier == RLV_UNSET);
    OK(rlv_mark_dirty_at_tier(net, pawn, 0));
    CHECK(exchange().kind == RLV_ITEM_NONE);
    OK(rlv_mark_dirty_at_tier(net, pawn, 1));
    CHECK(exchange().kind == RLV_ITEM_UPDATE);
    FAILS(rlv_mark_dirty_at_tier(net, pawn, 256), INVALID_ARGUMENT, "tier");
}

static void events(void) {
    const RlvObject shot = spawn_at(net, 1, 10);
    FAILS(rlv_emit(net, shot, 0), INVALID_ARGUMENT, "");
    OK(rlv_emit(net, shot, 5));
    CHECK(exchange().kind == RLV_ITEM_TEAR_OFF);
}

static void shapes(void) {
    const RlvObject pawn = spawn_at(net, 1, 50);
    RlvView view = {.size = sizeof view, .half_extents = {40, 40, 40}}, back = {.size = sizeof back};
    OK(rlv_set_view(net, player, 0, &view));
    CHECK(!sees(pawn));
    CHECK(rlv_get_view(world(), player, 0, &back) == RLV_OK && back.half_extents[2] == 40);
    FAILS(rlv_get_view(world(), player, 1, &back), NOT_FOUND, "slot 1");
    view.cone = 20;
    FAILS(rlv_set_view(net, player, 0, &view), INVALID_ARGUMENT, "not both");
    view = (RlvView){.size = sizeof view, .direction = {-1}, .cone = 20};
    OK(rlv_set_view(net, player, 0, &view));
    CHECK(!sees(pawn));
    view.direction[0] = 1;
    OK(rlv_set_view(net, player, 0, &view));
    CHECK(sees(pawn));
}

static void teams(void) {
    const RlvObject enemy = spawn_at(net, 1, 1000), friend = spawn_at(net, 2, 5000);
    RlvView ward = {.size = sizeof ward, .position = {990}}, back = {.size = sizeof back};
    RlvGroup team;
    uint32_t tier;
    OK(rlv_create_group(net, RLV_GROUP_INCLUSION, NULL, &team));
    OK(rlv_allow(net, team, player, 1));
    OK(rlv_add_to_group(net, team, friend));
    OK(rlv_set_group_tier(net, team, 2));
    OK(rlv_set_group_view(net, team, 3, &ward));
    CHECK(sees(enemy));
    CHECK(rlv_tier(net, player, friend, &tier) == RLV_OK && tier == 2);
    CHECK(rlv_get_group_view(world(), team, 3, &back) == RLV_OK && back.position[0] == 990);
    OK(rlv_remove_group_view(net, team, 3));
    CHECK(!sees(enemy));
}

static void spectators(void) {
    const RlvObject pawn = spawn_at(net, 1, 5000);
    RlvConnection star;
    OK(rlv_connect(net, &star));
    OK(rlv_set_owner(net, pawn, star));
    OK(rlv_spectate(net, player, star));
    CHECK(sees(pawn));
    OK(rlv_spectate(net, player, RLV_NONE));
    CHECK(!sees(pawn));
}

static void budgets(void) {
    RlvLinkStats link = {.size = sizeof link};
    RlvItem item = {.size = sizeof item};
    spawn_at(net, 1, 10);
    FAILS(rlv_set_budget_control(net, player, 9, 8), INVALID_ARGUMENT, "");
    OK(rlv_set_budget_control(net, player, 20, 100));
    OK(rlv_tick(net));
    CHECK(rlv_link(net, player, &link) == RLV_OK && link.budget == 100);
    OK(rlv_outbox_charge(net, player, 100));
    CHECK(rlv_outbox_next(net, player, &item) == RLV_OK && item.kind == RLV_ITEM_NONE);
    OK(rlv_set_budget_control(net, player, 0, 0));
    OK(rlv_tick(net));
    CHECK(rlv_link(net, player, &link) == RLV_OK && link.budget == RLV_UNSET);
}

static void late_classes(void) {
    RlvObjectDesc desc = {.size = sizeof desc, .position = {400}};
    RlvObject tower;
    uint32_t count;
    char text[4096];
    size_t length;
    FAILS(rlv_add_class(net, "Tower", "(cul_distance: 1)", &desc.class_index), CONFIG, "cull_");
    OK(rlv_add_class(net, "Tower", "(extends: \"Pawn\", cull_distance: 500)", &desc.class_index));
    OK(rlv_spawn(net, &desc, &tower));
    CHECK(sees(tower));
    CHECK(rlv_class_count(world(), &count) == RLV_OK && count == 2);
    CHECK(rlv_class_name(world(), 1, text, 6, &length) == RLV_OK && !strcmp(text, "Tower"));
    CHECK(rlv_world_config(world(), text, sizeof text, &length) == RLV_OK && strstr(text, "Tower"));
}

int main(void) {
    void (*const tests[])(void) = {
        sizes_and_lingers, tiers, events, shapes, teams, spectators, budgets, late_classes, NULL,
    };
    return run("(classes: {\"Pawn\": (cull_distance: 100, linger: 0, tiers: [(beyond: 50)])})",
               tests);
}
