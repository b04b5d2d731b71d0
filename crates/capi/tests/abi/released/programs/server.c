/* A small server: a hero walks past a row of crates, over a link that loses one packet. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "relevancy.h"

enum { CRATES = 4, TICKS = 6, LOST_TICK = 3, ITEM_BYTES = 32 };

static const char *const CONFIG =
    "(delivery: Acked, budget: 1200, units_per_meter: 1, classes: {"
    "    \"Pawn\": (cull_distance: 100),"
    "    \"Crate\": (cull_distance: 50, linger: 0),"
    "})";

static void check(RlvStatus status) {
    if (status != RLV_OK) {
        fprintf(stderr, "error: %s\n", rlv_last_error());
        exit(EXIT_FAILURE);
    }
}

static RlvObject spawn(RlvReplicator *net, const char *class_name, uint64_t key, float x) {
    RlvObjectDesc desc = {.size = sizeof desc, .key = key, .position = {x, 0, 0}};
    RlvObject object;
    check(rlv_find_class(net, class_name, &desc.class_index));
    check(rlv_spawn(net, &desc, &object));
    return object;
}

/* Writes this tick's packet, here as text, and returns the id for its header. */
static uint16_t write_packet(RlvReplicator *net, RlvConnection player) {
    static const char *const KINDS[] = {"", "spawn", "update", "despawn", "tear off", "shared"};
    RlvItem item = {.size = sizeof item};
    uint64_t id;
    check(rlv_outbox_packet_id(net, player, &id));
    printf("packet %" PRIu64 ":", id);
    for (;;) {
        check(rlv_outbox_next(net, player, &item));
        if (item.kind == RLV_ITEM_NONE) {
            break;
        }
        printf(" [%s %" PRIu64 "]", KINDS[item.kind], item.key);
        check(rlv_outbox_sent(net, player, ITEM_BYTES));
    }
    check(rlv_outbox_close_packet(net, player));
    return (uint16_t)id;
}

/* Stands in for the client, which applies a packet and sends back its acks. */
static void deliver(RlvReplicator *net, RlvConnection player, RlvReceiver *client, uint16_t id) {
    RlvBool apply, any;
    uint16_t latest;
    uint32_t earlier;
    check(rlv_receiver_accept(client, id, &apply));
    check(rlv_receiver_acks(client, &any, &latest, &earlier));
    if (apply && any) {
        check(rlv_receive_acks(net, player, latest, earlier));
    }
}

static void explain(const RlvReplicator *net, RlvConnection player, RlvObject object) {
    char sentence[256];
    size_t length;
    check(rlv_explain(net, player, object, sentence, sizeof sentence, &length));
    puts(sentence);
}

int main(void) {
    RlvConfig *config;
    RlvReplicator *net;
    check(rlv_config_parse(CONFIG, &config));
    check(rlv_replicator_new(config, &net));
    rlv_config_free(config);

    RlvConnection player;
    RlvReceiver *client;
    check(rlv_connect(net, &player));
    check(rlv_receiver_new(&client));
    RlvObject hero = spawn(net, "Pawn", 1, 0);
    check(rlv_set_owner(net, hero, player));

    RlvObject crates[CRATES];
    for (unsigned i = 0; i < CRATES; i++) {
        crates[i] = spawn(net, "Crate", 10 + i, 70.0f * (float)i);
    }
    RlvGroup vault;
    check(rlv_create_group(net, RLV_GROUP_EXCLUSION, "Vault", &vault));
    check(rlv_add_to_group(net, vault, crates[2]));

    for (int tick = 1; tick <= TICKS; tick++) {
        RlvView view = {.size = sizeof view, .position = {20.0f * (float)tick}, .target = hero};
        check(rlv_set_positions(net, &hero, view.position, 0, 1, NULL));
        check(rlv_set_view(net, player, 0, &view));
        check(rlv_tick(net));

        uint16_t id = write_packet(net, player);
        puts(tick == LOST_TICK ? " lost" : "");
        if (tick != LOST_TICK) {
            deliver(net, player, client, id);
        }
    }
    explain(net, player, crates[2]);
    explain(net, player, crates[3]);

    rlv_receiver_free(client);
    rlv_replicator_free(net);
    return EXIT_SUCCESS;
}
