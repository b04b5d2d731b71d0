// A small server: players walk among crates that come and go, over a link that loses and delays
// packets. At the end, each client's copies must be what the game's rules say.

#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <random>
#include <vector>

#include <relevancy.hpp>

using namespace relevancy;

namespace {

constexpr float sight = 50;
constexpr int playing_ticks = 200, settling_ticks = 200;
constexpr std::size_t max_packet = 200;
constexpr const char* config_text = R"((
    delivery: Acked, budget: 400, ack_timeout: 12, units_per_meter: 1,
    classes: {"Crate": (cull_distance: 50, linger: 0)},
))";

using Bytes = std::vector<std::uint8_t>;
/// Each crate's x, by its id on the wire.
using Copies = std::map<std::uint32_t, float>;

/// An item on the wire. A real game would choose a byte order, and pack it tighter.
struct Record {
    std::uint32_t id;
    ItemKind kind;
    float x;
};

struct Crate {
    ObjectId id;
    float x = 0;
};

std::mt19937 dice;

/// One direction of a link. It loses a fifth of the packets, and its delays reorder the rest.
struct Link {
    std::multimap<int, Bytes> in_flight;
    int lost = 0;

    void send(int now, const Bytes& packet) {
        if (dice() % 5 == 0) {
            lost++;
        } else {
            in_flight.emplace(now + 2 + static_cast<int>(dice() % 3), packet);
        }
    }
    template <class Take> void deliver(int now, Take take) {
        while (!in_flight.empty() && in_flight.begin()->first <= now) {
            take(in_flight.extract(in_flight.begin()).mapped());
        }
    }
};

struct Client {
    float x = 0;
    Link down, up;
    PacketReceiver receiver;
    Copies copies;

    void apply(const Bytes& packet) {
        std::uint16_t id = 0;
        std::memcpy(&id, packet.data(), sizeof id);
        if (!receiver.accept(id)) {
            return;
        }
        for (std::size_t at = sizeof id; at < packet.size(); at += sizeof(Record)) {
            Record record{};
            std::memcpy(&record, &packet[at], sizeof record);
            if (record.kind == ItemKind::Despawn) {
                copies.erase(record.id);
            } else {
                copies[record.id] = record.x;
            }
        }
    }
    void run(int now) {
        down.deliver(now, [&](const Bytes& packet) { apply(packet); });
        if (const std::optional<Acks> acks = receiver.acks()) {
            const auto bytes = acks->to_bytes();
            up.send(now, Bytes(bytes.begin(), bytes.end()));
        }
    }
};

template <class T> void append(Bytes& packet, const T& value) {
    packet.resize(packet.size() + sizeof value);
    std::memcpy(&packet[packet.size() - sizeof value], &value, sizeof value);
}

/// Players stand halfway between whole numbers, so no crate is at the very edge of their sight.
float anywhere() { return static_cast<float>(dice() % 300); }

} // namespace

int main() {
    // unwrap() aborts with the library's message. A real server would test ok(), and go on.
    Replicator net = Replicator::create(Config::from_ron(config_text).unwrap()).unwrap();
    const ClassId crate_class = net.find_class("Crate").unwrap();
    std::vector<Crate> crates(100);
    const auto spawn = [&](std::size_t key) {
        const float x = anywhere();
        crates[key] = {net.spawn(Object(crate_class).key(key).at({x, 0, 0})).unwrap(), x};
    };
    for (std::size_t key = 0; key < crates.size(); key++) {
        spawn(key);
    }
    std::map<ConnectionId, Client> clients;
    for (int i = 0; i < 4; i++) {
        clients[net.connect().unwrap()].x = 0.5F + 30 * static_cast<float>(i);
    }

    Bytes packet;
    for (int now = 0; now < playing_ticks + settling_ticks; now++) {
        if (now < playing_ticks) {
            Crate& moved = crates[dice() % crates.size()];
            moved.x = anywhere();
            net.set_position(moved.id, {moved.x, 0, 0}).unwrap();
            const std::size_t replaced = dice() % crates.size();
            net.destroy(crates[replaced].id).unwrap();
            spawn(replaced);
        }
        for (auto& entry : clients) {
            Client& client = entry.second;
            client.x += now < playing_ticks ? 1.0F : 0.0F;
            client.run(now);
            net.set_view(entry.first, View::at({client.x, 0, 0})).unwrap();
            client.up.deliver(now, [&](const Bytes& bytes) {
                std::array<std::uint8_t, 6> acks{};
                std::memcpy(acks.data(), bytes.data(), acks.size());
                net.receive_acks(entry.first, Acks::from_bytes(acks)).unwrap();
            });
        }

        net.tick().unwrap();

        const auto write = [&](const Item& item, Bytes& out) {
            append(out, Record{item.wire_id, item.kind, crates[item.key].x});
        };
        for (Outbox outbox : net.outboxes().unwrap()) {
            for (;;) {
                packet.clear();
                append(packet, outbox.packet_id().unwrap().wire());
                if (!outbox.fill_packet(packet, max_packet, write).unwrap()) {
                    break;
                }
                clients[outbox.connection()].down.send(now, packet);
            }
        }
    }

    bool all_match = true;
    for (const auto& [connection, client] : clients) {
        Copies expected;
        for (const Crate& crate : crates) {
            if (std::abs(crate.x - client.x) < sight) {
                expected[crate.id.wire()] = crate.x;
            }
        }
        const bool matches = client.copies == expected;
        std::printf("client %u lost %d packets, and its %zu copies %s the server\n",
                    net.world().connection(connection).unwrap().index, client.down.lost,
                    client.copies.size(), matches ? "match" : "DO NOT match");
        all_match = all_match && matches;
    }
    return all_match ? EXIT_SUCCESS : EXIT_FAILURE;
}
