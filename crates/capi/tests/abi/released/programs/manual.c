/* The two blocks of the manual's page on C, word for word, with what they name put around them. */

#include <stdio.h>

#include "relevancy.h"

static size_t write_item(const RlvItem *item) {
    printf("%s %d\n", item->kind == RLV_ITEM_SPAWN ? "spawn" : "other", (int)item->key);
    return 32;
}

int main(void) {
const float x = 1, y = 2, z = 3;

RlvConfig *config;
RlvReplicator *net;
rlv_config_parse("(classes: {\"Pawn\": (cull_distance: 15000)})", &config);
rlv_replicator_new(config, &net);
rlv_config_free(config);

RlvConnection player;
rlv_connect(net, &player);

RlvObject hero;
RlvObjectDesc desc = {.size = sizeof desc, .key = 7, .owner = player};
rlv_find_class(net, "Pawn", &desc.class_index);
rlv_spawn(net, &desc, &hero);

RlvView view = {.size = sizeof view, .position = {x, y, z}, .target = hero};
rlv_set_position(net, hero, x, y, z);
rlv_set_view(net, player, 0, &view);
rlv_tick(net);

RlvItem item = {.size = sizeof item};
while (rlv_outbox_next(net, player, &item) == RLV_OK && item.kind != RLV_ITEM_NONE) {
    rlv_outbox_sent(net, player, write_item(&item));
}

rlv_replicator_free(net);
return 0;
}
