/* Each driver's own calls have their effect, and another driver refuses them. */

#include "game.h"

static char text[4096];
static size_t count;

static void iris(void) {
    const char *const filters[] = {"Connection", "Grid"};
    const RlvObject pawn = spawn_at(net, 1, 10);
    RlvBool yes;
    OK(rlv_set_filters(net, pawn, filters, 2));
    CHECK(!sees(pawn));
    OK(rlv_set_filter_status(net, "Connection", pawn, player, 1));
    CHECK(sees(pawn));
    CHECK(rlv_filter_status(net, "Connection", pawn, player, &yes) == RLV_OK && yes);
    FAILS(rlv_filter_status(net, "Grid", pawn, player, &yes), NOT_FOUND, "\"Grid\"");
    OK(rlv_filters_of(net, pawn, text, sizeof text, &count));
    CHECK(count == 16 && !memcmp(text, "Connection\0Grid", count));

    OK(rlv_set_profile(net, pawn, "Pawn"));
    CHECK(rlv_profile_of(net, pawn, text, sizeof text, &count) == RLV_OK && !strcmp(text, "Pawn"));
    OK(rlv_set_profile(net, pawn, NULL));
    CHECK(rlv_profile_of(net, pawn, text, sizeof text, &count) == RLV_OK && count == 1);
    OK(rlv_set_prioritizer(net, pawn, "FieldOfView"));
    OK(rlv_prioritizer_of(net, pawn, text, sizeof text, &count));
    CHECK(!strcmp(text, "FieldOfView"));
    FAILS(rlv_set_prioritizer(net, pawn, "Spere"), NOT_FOUND, "Sphere");
    FAILS(rlv_set_filters(net, pawn, NULL, 1), NULL, "`filters`");
    FAILS(rlv_route_of(net, pawn, text, sizeof text, &count), REFUSED, "not RepGraph");
}

static void teams_and_lists(void) {
    const char *const red = "teams/red", *const lists = "lists", *const torn[] = {"grid", "torn"};
    const RlvObject flag = spawn_at(net, 1, 5000), pawn = spawn_at(net, 2, 10);
    RlvBool yes;
    OK(rlv_set_route(net, flag, &red, 1));
    CHECK(!sees(flag));
    OK(rlv_set_team(net, "teams", "red", player, 1));
    CHECK(sees(flag));
    OK(rlv_teams_of(net, "teams", player, text, sizeof text, &count));
    CHECK(count == 4 && !strcmp(text, "red"));
    CHECK(rlv_route_of(net, flag, text, sizeof text, &count) == RLV_OK && !strcmp(text, red));
    CHECK(rlv_objects_in_node(net, "teams", &count) == RLV_OK && count == 1);

    OK(rlv_set_route(net, flag, &lists, 1));
    CHECK(!sees(flag));
    OK(rlv_set_listed(net, "lists", flag, player, 1));
    CHECK(sees(flag));
    CHECK(rlv_is_listed(net, "lists", flag, player, &yes) == RLV_OK && yes);

    OK(rlv_set_route(net, pawn, torn, 2));
    exchange();
    OK(rlv_tear_off_through(net, "torn", pawn, player));
    CHECK(exchange().kind == RLV_ITEM_TEAR_OFF);
    FAILS(rlv_filters_of(net, pawn, text, sizeof text, &count), REFUSED, "not Iris");
}

static void graph_settings(void) {
    const RlvObject pawn = spawn_at(net, 1, 10);
    const float bias = -1, distance = 2, starvation = 3;
    RlvGraphSettings own = {.size = sizeof own};
    RlvObject fast;
    OK(rlv_set_bias(net, pawn, &bias));
    OK(rlv_set_distance_scale(net, pawn, &distance));
    OK(rlv_set_starvation_scale(net, pawn, &starvation));
    OK(rlv_set_fast_shared(net, pawn, 1));
    OK(rlv_graph_settings_of(net, pawn, &own));
    CHECK(own.bias == -1 && own.distance_scale == 2 && own.starvation_scale == 3 && own.fast_shared);
    OK(rlv_set_bias(net, pawn, NULL));
    CHECK(rlv_graph_settings_of(net, pawn, &own) == RLV_OK && own.bias == 0);

    OK(rlv_set_period(net, pawn, 9));
    exchange();
    OK(rlv_mark_dirty(net, pawn));
    OK(rlv_tick(net));
    CHECK(rlv_fast_shared(net, &fast, 1, &count) == RLV_OK && count == 1 && fast == pawn);

    CHECK(rlv_print_graph(net, 0, text, sizeof text, &count) == RLV_OK && strstr(text, "teams"));
    CHECK(rlv_print_graph(net, 1, text, sizeof text, &count) == RLV_OK && strstr(text, "digraph"));
}

static void under(uint32_t driver, void (*test)(void)) {
    uint32_t at_work;
    start_with(parse("(classes: {\"Pawn\": (cull_distance: 100, linger: 0)}, repgraph: (nodes: {"
                     "\"grid\": (kind: \"GridSpatialization2D\"), \"teams\": (kind: \"Team\"),"
                     "\"lists\": (kind: \"AlwaysRelevantForConnection\"),"
                     "\"torn\": (kind: \"TearOffForConnection\")}))"),
               driver);
    CHECK(rlv_driver(net, &at_work) == RLV_OK && at_work == driver);
    test();
    rlv_replicator_free(net);
}

int main(void) {
    under(RLV_DRIVER_IRIS, iris);
    under(RLV_DRIVER_REPGRAPH, teams_and_lists);
    under(RLV_DRIVER_REPGRAPH, graph_settings);
    puts("passed");
    return EXIT_SUCCESS;
}
