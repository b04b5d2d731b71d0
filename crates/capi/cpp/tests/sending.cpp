// Both kinds of outbox give the same items, and packets are filled and acked as in Rust.

#include <stdexcept>
#include <thread>

#include "runner.hpp"

namespace {

using Bytes = std::vector<std::uint8_t>;

/// Runs a test on a lent outbox and on a single one, each with so many spawns on offer.
void on_both_outboxes(std::uint64_t spawns, const std::function<void(Outbox&)>& test,
                      const char* fields = "delivery: Acked") {
    for (const bool is_lent : {true, false}) {
        Game game(config_with(fields));
        for (std::uint64_t key = 0; key < spawns; key++) {
            game.spawn(key, 10);
        }
        OK(game.net.tick());
        const std::optional<Outboxes> lent =
            is_lent ? std::optional(game.net.outboxes().unwrap()) : std::nullopt;
        Outbox outbox = is_lent ? (*lent)[0] : game.net.outbox(game.player).unwrap();
        EXPECT(outbox.connection() == game.player);
        test(outbox);
    }
}

} // namespace

TEST(an_item_stays_on_offer_until_it_is_answered) {
    on_both_outboxes(2, [](Outbox& outbox) {
        const World world = outbox.world();
        const Item first = outbox.next_item().unwrap().value();
        EXPECT(first.kind == ItemKind::Spawn && !first.reason && first.role == Role::Simulated);
        EXPECT(first.wire_id == first.object.wire() &&
               world.object(first.object).unwrap().key == first.key);
        EXPECT(outbox.next_item().unwrap()->object == first.object);
        OK(outbox.skip());
        EXPECT(outbox.next_item().unwrap()->object != first.object);
        OK(outbox.sent(10));
        EXPECT(!outbox.next_item().unwrap() && !outbox.surely_holds(first.object).unwrap());
        EXPECT(outbox.close_packet().unwrap() == PacketId::from_bits(0));
        EXPECT(!outbox.close_packet().unwrap());
        EXPECT(outbox.packet_id().unwrap().wire() == 1);
    });
}

TEST(take_stops_at_the_end_of_the_array_or_of_the_items) {
    on_both_outboxes(200, [](Outbox& outbox) {
        std::vector<Item> items(150);
        std::vector<int> times_taken(200);
        for (const std::size_t expected : {150U, 50U, 0U}) {
            const Span<Item> taken = outbox.take({}, items).unwrap();
            EXPECT(taken.size() == expected);
            for (const Item& item : taken) {
                times_taken.at(item.key)++;
            }
        }
        EXPECT(times_taken == std::vector<int>(200, 1));
    });
}

TEST(take_and_charge_spend_the_budget) {
    const auto test = [](Outbox& outbox) {
        std::array<Item, 50> items;
        ItemSizes sizes;
        sizes.spawn = 10;
        OK(outbox.charge(30));
        EXPECT(outbox.take(sizes, items).unwrap().size() == 7);
    };
    on_both_outboxes(50, test, "budget: 100");
}

TEST(fill_packet_carries_over_what_does_not_fit_and_skips_what_never_will) {
    std::vector<std::string> warnings;
    OK(set_warning_callback([&](const char* message) { warnings.emplace_back(message); }));
    on_both_outboxes(6, [&](Outbox& outbox) {
        const auto write = [](const Item& item, Bytes& out) {
            out.resize(out.size() + (item.key == 3 ? 99 : 10));
        };
        std::size_t items = 0, packets = 0;
        warnings.clear();
        for (Bytes packet(2); outbox.fill_packet(packet, 22, write).unwrap(); packet.resize(2)) {
            EXPECT(packet.size() == 12 || packet.size() == 22);
            items += packet.size() / 10;
            packets++;
        }
        EXPECT(items == 5 && packets == 3 && outbox.packet_id().unwrap().to_bits() == 3);
        EXPECT(warnings.size() == 1 && contains(warnings[0], "key 3 does not fit in 22 bytes"));
    });
    OK(clear_warning_callback());
}

TEST(a_lost_packet_goes_again_until_it_is_acked) {
    Game game(config_with("delivery: Acked"));
    const ObjectId pawn = game.spawn(1, 10);
    EXPECT(game.exchange().size() == 1 && game.exchange().empty());
    EXPECT(!game.net.link(game.player).unwrap().round_trip);
    OK(game.net.lost(game.player, PacketId::from_bits(0)));
    EXPECT(game.exchange().at(0).kind == ItemKind::Spawn && game.exchange().empty());

    PacketReceiver receiver;
    EXPECT(!receiver.acks() && receiver.accept(1) && !receiver.accept(1) && !receiver.accept(0));
    OK(game.net.receive_acks(game.player, receiver.acks().value()));
    OK(game.net.mark_dirty(pawn));
    const Item update = game.exchange().at(0);
    EXPECT(update.kind == ItemKind::Update && update.since == 3);
    EXPECT(game.net.outbox(game.player).unwrap().surely_holds(pawn).unwrap());
    EXPECT(game.net.link(game.player).unwrap().round_trip &&
           !game.net.is_stalled(game.player).unwrap());
}

TEST(acks_are_six_little_endian_bytes) {
    const std::array<std::uint8_t, 6> bytes{1, 2, 3, 4, 5, 0xf6};
    const Acks acks = Acks::from_bytes(bytes);
    EXPECT(acks.latest == 0x0201 && acks.earlier == 0xf6050403 && acks.to_bytes() == bytes);
}

TEST(lent_outboxes_work_on_threads_and_come_back) {
    Game game;
    game.spawn(1, 10);
    OK(game.net.set_view(game.net.connect().unwrap(), View::at({0, 0, 0})));
    OK(game.net.tick());
    std::atomic<int> items{0};
    const auto write = [&](Outbox outbox) {
        OK(outbox.drain([&](const Item&) { return ++items; }));
    };
    {
        const Outboxes lent = game.net.outboxes().unwrap();
        FAILS(game.net.tick(), Busy, "lent");
        FAILS(game.net.outboxes(), Busy, "lent");
        EXPECT(lent.size() == 2);
        std::thread other(write, lent[0]);
        write(lent[1]);
        other.join();
    }
    EXPECT(items == 2);
    game.spawn(2, 10);
    OK(game.net.tick());
    OK(game.net.for_each_outbox(write));
    EXPECT(items == 4);
}

TEST(lent_outboxes_keep_their_replicator_alive) {
    const Outboxes lent = [] {
        Game game;
        game.spawn(7, 10);
        OK(game.net.tick());
        return game.net.outboxes().unwrap();
    }();
    EXPECT(lent[0].next_item().unwrap()->key == 7);
}

TEST(a_steady_tick_allocates_nothing) {
    Game game;
    std::vector<ObjectId> pawns(100), scope;
    for (ObjectId& pawn : pawns) {
        pawn = game.spawn(1, 10);
    }
    std::vector<ScopeEvent> entered;
    Bytes packet;
    std::size_t before = 0;
    for (int tick = 0; tick < 10; tick++) {
        // The lists are long on every second tick, so they shrink and grow within their capacity.
        const bool is_close = tick % 2 == 0;
        before = tick == 1 ? allocations() : before;
        OK(game.net.set_view(game.player, View::at({is_close ? 0.0F : 5000.0F, 0, 0})));
        OK(game.net.tick());
        OK(game.net.scope(game.player, scope));
        OK(game.net.entered(game.player, entered));
        EXPECT(scope.size() == (is_close ? 100 : 0) && entered.size() == scope.size());
        packet.clear();
        for (Outbox outbox : game.net.outboxes().unwrap()) {
            OK(outbox.fill_packet(packet, 1000, [](const Item&, Bytes& out) { out.push_back(0); }));
        }
        EXPECT(packet.size() == 100);
    }
    EXPECT(before > 0 && allocations() == before);
}

#ifdef __cpp_exceptions

TEST(an_exception_in_a_drain_loses_no_item) {
    on_both_outboxes(3, [](Outbox& outbox) {
        int calls = 0;
        const auto write = [&](const Item&) {
            return ++calls == 2 ? throw std::runtime_error("full") : 10;
        };
        try {
            OK(outbox.drain(write));
        } catch (const std::runtime_error&) {
            OK(outbox.drain(write));
        }
        EXPECT(calls == 4);
    });
}

TEST(an_exception_on_the_threads_of_the_library_becomes_an_error) {
    Game game;
    game.spawn(1, 10);
    OK(game.net.tick());
    FAILS(game.net.for_each_outbox([](Outbox&) { throw std::runtime_error("full"); }), Exception,
          "full");
    EXPECT(game.exchange().size() == 1);
}

#endif
