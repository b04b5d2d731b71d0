/* A replicator with one player at the origin, for the tests that write their own config. */

#include "check.h"

static RlvReplicator *net;
static RlvConnection player;

/* Frees the config. */
static inline void start_with(RlvConfig *config, uint32_t driver) {
    const RlvView view = {.size = sizeof view};
    OK(rlv_config_set_driver(config, driver));
    OK(rlv_replicator_new(config, &net));
    rlv_config_free(config);
    OK(rlv_connect(net, &player));
    OK(rlv_set_view(net, player, 0, &view));
}

static inline RlvConfig *parse(const char *ron) {
    RlvConfig *config;
    OK(rlv_config_parse(ron, &config));
    return config;
}

/* Runs each test of a list that ends with null, under each driver. */
static inline int run(const char *ron, void (*const tests[])(void)) {
    for (uint32_t driver = RLV_DRIVER_IRIS; driver <= RLV_DRIVER_LEGACY; driver++) {
        for (size_t i = 0; tests[i] != NULL; i++) {
            start_with(parse(ron), driver);
            tests[i]();
            rlv_replicator_free(net);
        }
    }
    puts("passed");
    return EXIT_SUCCESS;
}

static inline int sees(RlvObject object) {
    RlvBool in_scope;
    OK(rlv_tick(net));
    OK(rlv_is_in_scope(net, player, object, &in_scope));
    return in_scope == 1;
}

static inline const RlvWorld *world(void) {
    const RlvWorld *all;
    OK(rlv_world(net, &all));
    return all;
}

/* Ticks, and sends the player everything at 10 bytes an item. It returns the first item. */
static inline RlvItem exchange(void) {
    RlvItem first = {.size = sizeof first}, item = first;
    OK(rlv_tick(net));
    OK(rlv_outbox_next(net, player, &first));
    while (rlv_outbox_next(net, player, &item) == RLV_OK && item.kind != RLV_ITEM_NONE) {
        OK(rlv_outbox_sent(net, player, 10));
    }
    return first;
}
