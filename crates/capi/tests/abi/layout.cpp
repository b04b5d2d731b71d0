// The header works from C++, and the fields of released structs stay where they are.

#include "relevancy.h"

#include <cstdio>

#define PINNED(type, field, offset) static_assert(offsetof(type, field) == (offset), "it moved")

PINNED(RlvObjectDesc, size, 0);
PINNED(RlvObjectDesc, class_index, 4);
PINNED(RlvObjectDesc, key, 8);
PINNED(RlvObjectDesc, owner, 16);
PINNED(RlvObjectDesc, parent, 24);
PINNED(RlvObjectDesc, position, 32);
PINNED(RlvObjectDesc, space, 44);
PINNED(RlvObjectDesc, flags, 48);
static_assert(sizeof(RlvObjectDesc) == 56, "grow only at the end, without padding");

PINNED(RlvView, size, 0);
PINNED(RlvView, space, 4);
PINNED(RlvView, position, 8);
PINNED(RlvView, direction, 20);
PINNED(RlvView, fov, 32);
PINNED(RlvView, scale, 36);
PINNED(RlvView, target, 40);
PINNED(RlvView, half_extents, 48);
PINNED(RlvView, cone, 60);
static_assert(sizeof(RlvView) == 64, "grow only at the end, without padding");

PINNED(RlvItem, size, 0);
PINNED(RlvItem, kind, 4);
PINNED(RlvItem, object, 8);
PINNED(RlvItem, key, 16);
PINNED(RlvItem, since, 24);
PINNED(RlvItem, class_index, 32);
PINNED(RlvItem, role, 36);
PINNED(RlvItem, reason, 40);
PINNED(RlvItem, tier, 48);
PINNED(RlvItem, wire_id, 52);
static_assert(sizeof(RlvItem) == 56, "grow only at the end, without padding");

PINNED(RlvOccluderDesc, size, 0);
PINNED(RlvOccluderDesc, space, 4);
PINNED(RlvOccluderDesc, flags, 8);
static_assert(sizeof(RlvOccluderDesc) == 12, "grow only at the end, without padding");

PINNED(RlvEvent, object, 0);
PINNED(RlvEvent, key, 8);
static_assert(sizeof(RlvEvent) == 16, "it may not grow");

int main() {
    std::puts(rlv_version());
}
