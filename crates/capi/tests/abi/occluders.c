/* Each form of occluder hides a guard, and each call about one has its effect. */

#include <math.h>

#include "game.h"

static const float LOW[] = {40, -10, -10}, HIGH[] = {50, 10, 10};

static void doors(void) {
    const RlvOccluderDesc desc = {.size = sizeof desc};
    const float walls[] = {50, -10, 50, 0, 50, 0, 50, 10};
    const RlvObject guard = spawn_at(net, 1, 80);
    RlvOccluderInfo info = {.size = sizeof info};
    RlvOccluder door, found;
    char name[8];
    size_t count;
    OK(rlv_add_walls(net, &desc, "door", walls, 2, &door));
    CHECK(rlv_find_occluder(net, "door", &found) == RLV_OK && found == door);
    CHECK(rlv_occluder_name(world(), door, name, 8, &count) == RLV_OK && !strcmp(name, "door"));
    CHECK(!sees(guard));
    OK(rlv_set_look_ahead(net, player, 8));
    CHECK(sees(guard));
    OK(rlv_set_look_ahead(net, player, RLV_UNSET));
    CHECK(!sees(guard));
    OK(rlv_set_occluder_enabled(net, door, 0));
    CHECK(sees(guard));
    CHECK(rlv_get_occluder(world(), door, &info) == RLV_OK && !info.is_enabled && !info.is_soft);
}

static void forms(void) {
    RlvOccluderDesc desc = {.size = sizeof desc};
    const float origin[] = {20, -10}, vertices[] = {50, -50, -20, 50, 50, -20, 50, 0, 50};
    const uint8_t blocked[] = {0, 7};
    const uint32_t triangle[] = {0, 1, 2};
    const RlvObject guard = spawn_at(net, 1, 80);
    RlvOccluder added;
    OK(rlv_add_tiles(net, &desc, NULL, origin, 20, 2, blocked, 2, &added));
    CHECK(!sees(guard));
    OK(rlv_remove_occluder(net, added));
    CHECK(sees(guard));
    OK(rlv_add_mesh(net, &desc, NULL, vertices, 3, triangle, 1, &added));
    CHECK(!sees(guard));
    OK(rlv_remove_occluder(net, added));
    desc.space = 1;
    OK(rlv_add_box(net, &desc, NULL, LOW, HIGH, &added));
    CHECK(sees(guard));
    desc = (RlvOccluderDesc){.size = sizeof desc, .flags = RLV_OCCLUDER_SOFT};
    OK(rlv_add_box(net, &desc, NULL, LOW, HIGH, &added));
    CHECK(!sees(guard));
    OK(rlv_set_position(net, guard, 50.5f, 0, 0));
    CHECK(sees(guard));
}

static void errors(void) {
    RlvOccluderDesc desc = {.size = sizeof desc};
    const float wall[] = {0, 0, 0, NAN};
    const uint32_t triangle[] = {0, 0, 1};
    RlvOccluder added;
    FAILS(rlv_add_walls(net, NULL, NULL, NULL, 0, &added), NULL, "`desc`");
    FAILS(rlv_add_walls(net, &desc, NULL, NULL, 1, &added), NULL, "`walls`");
    FAILS(rlv_add_walls(net, &desc, NULL, wall, SIZE_MAX, &added), INVALID_ARGUMENT, "hold");
    FAILS(rlv_add_walls(net, &desc, NULL, wall, 1, &added), REFUSED, "NaN");
    FAILS(rlv_add_box(net, &desc, NULL, LOW, NULL, &added), NULL, "`high`");
    FAILS(rlv_add_mesh(net, &desc, NULL, LOW, 1, triangle, 1, &added), REFUSED, "vertex 1");
    FAILS(rlv_add_box(net, &desc, "crate", LOW, HIGH, NULL), NULL, "`out`");
    FAILS(rlv_find_occluder(net, "crate", &added), NOT_FOUND, "crate");
    OK(rlv_add_box(net, &desc, "crate", LOW, HIGH, &added));
    FAILS(rlv_add_box(net, &desc, "crate", LOW, HIGH, &added), DUPLICATE, "crate");
    FAILS(rlv_remove_occluder(net, player), STALE_OCCLUDER, "stale");
    FAILS(rlv_remove_occluder(net, RLV_NONE), STALE_OCCLUDER, "stale");
    desc.flags = 2;
    FAILS(rlv_add_box(net, &desc, NULL, LOW, HIGH, &added), INVALID_ARGUMENT, "flag");
}

int main(void) {
    void (*const tests[])(void) = {doors, forms, errors, NULL};
    return run("(occlusion: (look_ahead: 0, view_speed: 300, view_climb: 0), classes: {\"Guard\": "
               "(linger: 0, occluded: (radius: 1, below: 0, above: 2, speed: 0, climb: 0))})",
               tests);
}
