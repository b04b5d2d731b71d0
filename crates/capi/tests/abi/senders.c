/* Outboxes in bulk, and from several threads. Each of 64 clients has 100 objects in range. */

#include <pthread.h>

#include "game.h"

enum { CLIENTS = 64, OBJECTS = 100, THREADS = 4 };

/* The sum of the keys that each client was sent, by its index. */
static uint64_t sums[CLIENTS];

static void start(uint32_t threads) {
    const RlvView view = {.size = sizeof view};
    RlvConfig *config = parse("(delivery: Acked, classes: {\"Pawn\": ()})");
    OK(rlv_config_set_threads(config, threads));
    start_with(config, RLV_DRIVER_IRIS);
    for (int client = 1; client < CLIENTS; client++) {
        RlvConnection other;
        OK(rlv_connect(net, &other));
        OK(rlv_set_view(net, other, 0, &view));
    }
    for (uint64_t key = 1; key <= OBJECTS; key++) spawn_at(net, key, 10);
    memset(sums, 0, sizeof sums);
    OK(rlv_tick(net));
}

static void finish(void) {
    for (int client = 0; client < CLIENTS; client++) {
        CHECK(sums[client] == OBJECTS * (OBJECTS + 1) / 2);
    }
    rlv_replicator_free(net);
}

static uint64_t *sum_of(RlvSender *sender) {
    RlvConnectionInfo info = {.size = sizeof info};
    RlvConnection connection;
    const RlvWorld *all;
    OK(rlv_sender_connection(sender, &connection));
    OK(rlv_sender_world(sender, &all));
    OK(rlv_get_connection(all, connection, &info));
    return &sums[info.index];
}

static size_t RLV_CALL add_key(void *sum, const RlvItem *item) {
    *(uint64_t *)sum += item->key;
    return 10;
}

static void RLV_CALL drain(void *user, RlvSender *sender) {
    FAILS(rlv_tick(user), BUSY, "callback");
    OK(rlv_sender_drain(sender, add_key, sum_of(sender)));
}

static void on_the_librarys_threads(void) {
    start(3);
    FAILS(rlv_for_each_sender(net, NULL, net), NULL, "`write`");
    OK(rlv_for_each_sender(net, drain, net));
    finish();
}

static void *take_all(void *share) {
    const RlvItemSizes sizes = {.size = sizeof sizes, .spawn = 10};
    RlvItem items[30] = {{.size = sizeof items[0]}};
    for (int at = 0; at < CLIENTS / THREADS; at++) {
        RlvSender *sender = ((RlvSender **)share)[at];
        size_t count;
        do {
            OK(rlv_sender_take(sender, &sizes, items, 30, &count));
            for (size_t i = 0; i < count; i++) *sum_of(sender) += items[i].key;
        } while (count == 30);
    }
    return NULL;
}

static void on_the_games_threads(void) {
    RlvSender *senders[CLIENTS];
    pthread_t threads[THREADS];
    RlvConnectionStats stats = {.size = sizeof stats};
    size_t count;
    start(1);
    FAILS(rlv_lend_senders(net, senders, 1, &count), BUFFER_TOO_SMALL, "for 64");
    OK(rlv_connection_stats(net, player, &stats));
    OK(rlv_lend_senders(net, senders, CLIENTS, &count));
    FAILS(rlv_tick(net), BUSY, "rlv_return_senders");
    FAILS(rlv_connection_stats(net, player, &stats), BUSY, "rlv_return_senders");
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, take_all, senders + i * CLIENTS / THREADS) == 0);
    }
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    OK(rlv_return_senders(net));
    CHECK(rlv_connection_stats(net, player, &stats) == RLV_OK && stats.bytes == 10 * OBJECTS);
    finish();
}

static size_t RLV_CALL call_the_sender(void *sender, const RlvItem *item) {
    CHECK(item->kind == RLV_ITEM_SPAWN);
    FAILS(rlv_sender_skip(sender), BUSY, "drain");
    return 1000;
}

static void item_by_item(void) {
    const RlvItemSizes sizes = {.size = sizeof sizes, .spawn = 10};
    RlvItem skipped = {.size = sizeof skipped}, item = skipped, items[OBJECTS] = {skipped};
    RlvSender *senders[CLIENTS];
    uint64_t packet;
    RlvBool yes;
    size_t count;
    start(1);
    OK(rlv_set_budget(net, player, 100));
    OK(rlv_tick(net));
    OK(rlv_lend_senders(net, senders, CLIENTS, &count));
    RlvSender *sender = senders[0];
    OK(rlv_sender_next(sender, &skipped));
    OK(rlv_sender_skip(sender));
    CHECK(rlv_sender_next(sender, &item) == RLV_OK && item.object != skipped.object);
    OK(rlv_sender_sent(sender, 10));
    CHECK(rlv_sender_surely_holds(sender, item.object, &yes) == RLV_OK && yes);
    CHECK(rlv_sender_surely_holds(sender, skipped.object, &yes) == RLV_OK && !yes);
    FAILS(rlv_sender_close_packet(sender, &yes, NULL), NULL, "`id`");
    CHECK(rlv_sender_close_packet(sender, &yes, &packet) == RLV_OK && yes && packet == 0);
    CHECK(rlv_sender_close_packet(sender, &yes, &packet) == RLV_OK && !yes);
    CHECK(rlv_sender_packet_id(sender, &packet) == RLV_OK && packet == 1);
    OK(rlv_sender_charge(sender, 50));
    CHECK(rlv_sender_take(sender, &sizes, items, OBJECTS, &count) == RLV_OK && count == 4);
    CHECK(rlv_sender_next(sender, &item) == RLV_OK && item.kind == RLV_ITEM_NONE);
    CHECK(rlv_sender_close_packet(sender, &yes, &packet) == RLV_OK && yes && packet == 1);
    OK(rlv_sender_drain(senders[1], call_the_sender, senders[1]));
    FAILS(rlv_sender_skip(NULL), NULL, "`sender`");
    /* Freeing takes the senders back. */
    rlv_replicator_free(net);
}

int main(void) {
    on_the_librarys_threads();
    on_the_games_threads();
    item_by_item();
    puts("passed");
    return EXIT_SUCCESS;
}
