// Plays a tape of the battle royale's acked job, so that its time can be compared with Rust's.
//
// For each line `N` of its input, it plays N ticks and prints `nanoseconds items packets`. The two
// counts are totals since the start.
//
// A tape is little-endian. It has the numbers of objects, viewers, movers and ticks as u32; each
// object's class as u32 and position as 3 f32; each mover's object as u32; and for each tick the
// positions of the movers and then of the viewers.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

#include <relevancy.hpp>

using namespace relevancy;

namespace {

constexpr std::size_t report_delay = 3;
constexpr std::size_t item_bytes = 32;
constexpr std::size_t packet_bytes = sizeof(std::uint16_t) + 36 * item_bytes;
constexpr std::uint64_t packets_per_loss = 47;

[[noreturn]] void fail(const std::string& message) {
    std::cerr << "royale: " << message << '\n';
    std::exit(EXIT_FAILURE);
}

template <class T> T or_fail(Result<T> result) {
    if (!result.ok()) {
        fail(result.message());
    }
    return std::move(result).unwrap();
}

struct Tape {
    struct Spawn {
        std::uint32_t class_index = 0;
        Vec3 position;
    };

    std::size_t viewers = 0;
    std::size_t ticks = 0;
    std::vector<Spawn> objects;
    std::vector<std::uint32_t> movers;
    std::vector<Vec3> positions;
};

/// It takes the bytes as they are, so it needs a little-endian machine.
template <class T>
std::vector<T> read_array(std::ifstream& file, std::uint64_t count, std::uint64_t& bytes_left) {
    if (count > bytes_left / sizeof(T)) {
        fail("the tape is shorter than its header says");
    }
    std::vector<T> values(count);
    bytes_left -= count * sizeof(T);
    if (!file.read(reinterpret_cast<char*>(values.data()),
                   static_cast<std::streamsize>(count * sizeof(T)))) {
        fail("the tape cannot be read");
    }
    return values;
}

Tape read_tape(const std::string& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file) {
        fail("cannot open " + path);
    }
    auto bytes_left = static_cast<std::uint64_t>(file.tellg());
    file.seekg(0);
    const auto counts = read_array<std::uint32_t>(file, 4, bytes_left);
    Tape tape;
    tape.viewers = counts[1];
    tape.ticks = counts[3];
    tape.objects = read_array<Tape::Spawn>(file, counts[0], bytes_left);
    tape.movers = read_array<std::uint32_t>(file, counts[2], bytes_left);
    tape.positions =
        read_array<Vec3>(file, tape.ticks * (tape.movers.size() + tape.viewers), bytes_left);
    if (bytes_left != 0) {
        fail("the tape is longer than its header says");
    }
    return tape;
}

std::uint64_t digest(const Item& item) {
    const std::uint64_t other = item.kind == ItemKind::Spawn ? 1 : 2;
    return item.key << 8 ^ (item.kind == ItemKind::Update ? item.since : other);
}

/// A packet with room for the item that turns out not to fit. Unlike a vector's, its append is
/// always inlined, as Rust's is.
class Packet {
public:
    void start(std::uint16_t id) {
        bytes_[0] = static_cast<std::uint8_t>(id);
        bytes_[1] = static_cast<std::uint8_t>(id >> 8);
        size_ = sizeof id;
    }
    void append_item() {
        std::fill_n(&bytes_[size_], item_bytes, std::uint8_t{0});
        size_ += item_bytes;
    }
    std::size_t size() const { return size_; }
    void resize(std::size_t size) { size_ = size; }

private:
    std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(packet_bytes + item_bytes);
    std::size_t size_ = 0;
};

class Game {
public:
    Game(const Config& config, Tape tape)
        : net_(or_fail(Replicator::create(config))), tape_(std::move(tape)),
          receivers_(tape_.viewers) {
        for (std::size_t viewer = 0; viewer < tape_.viewers; viewer++) {
            connections_.push_back(or_fail(net_.connect()));
            viewer_of_[connections_.back()] = viewer;
        }
        std::vector<ObjectId> objects;
        for (const Tape::Spawn& spawn : tape_.objects) {
            Object object(ClassId::from_index(spawn.class_index));
            objects.push_back(or_fail(net_.spawn(object.key(objects.size()).at(spawn.position))));
        }
        for (const std::uint32_t mover : tape_.movers) {
            if (mover >= objects.size()) {
                fail("the tape moves object " + std::to_string(mover) + ", which it does not have");
            }
            movers_.push_back(objects[mover]);
        }
        for (auto& acks : in_flight_) {
            acks.reserve(tape_.viewers);
        }
    }

    std::size_t ticks_left() const { return tape_.ticks - played_; }

    void play_tick() {
        const Vec3* moves = tape_.positions.data() + played_ * (movers_.size() + tape_.viewers);
        net_.set_positions(movers_, {moves, movers_.size()}).unwrap();
        const Vec3* views = moves + movers_.size();
        for (std::size_t viewer = 0; viewer < tape_.viewers; viewer++) {
            net_.set_view(connections_[viewer], View::at(views[viewer])).unwrap();
        }
        AckList& acks = in_flight_[played_++ % report_delay];
        for (const auto& [connection, arrived] : acks) {
            net_.receive_acks(connection, arrived).unwrap();
        }
        acks.clear();
        net_.tick().unwrap();
        for (Outbox outbox : net_.outboxes().unwrap()) {
            send(outbox, acks);
        }
    }

    /// The items and the packets that all connections have been sent.
    std::pair<std::uint64_t, std::uint64_t> totals() {
        std::uint64_t items = 0, packets = 0;
        for (const ConnectionId connection : connections_) {
            items += net_.connection_stats(connection).unwrap().items;
            packets += net_.outbox(connection).unwrap().packet_id().unwrap().to_bits();
        }
        return {items, packets};
    }

private:
    using AckList = std::vector<std::pair<ConnectionId, Acks>>;

    void send(Outbox& outbox, AckList& acks) {
        const std::size_t viewer = viewer_of_.at(outbox.connection());
        PacketReceiver& receiver = receivers_[viewer];
        bool has_news = false;
        std::uint64_t sum = 0;
        const auto write = [&](const Item& item, Packet& packet) {
            sum += digest(item);
            packet.append_item();
        };
        for (;;) {
            const PacketId id = outbox.packet_id().unwrap();
            packet_.start(id.wire());
            if (!outbox.fill_packet(packet_, packet_bytes, write).unwrap()) {
                break;
            }
            if ((id.to_bits() + viewer + 1) % packets_per_loss != 0) {
                has_news |= receiver.accept(id.wire());
            }
        }
        if (has_news) {
            acks.emplace_back(outbox.connection(), receiver.acks().value());
        }
        checksum_ = checksum_ + sum * (2 * viewer + 1);
    }

    Replicator net_;
    Tape tape_;
    std::size_t played_ = 0;
    std::vector<PacketReceiver> receivers_;
    std::vector<ConnectionId> connections_;
    std::unordered_map<ConnectionId, std::size_t> viewer_of_;
    std::vector<ObjectId> movers_;
    std::array<AckList, report_delay> in_flight_;
    Packet packet_;
    /// It is volatile so that the compiler must read each item, as in Rust.
    volatile std::uint64_t checksum_ = 0;
};

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        fail("usage: royale CONFIG.ron TAPE");
    }
    Game game(or_fail(Config::load(argv[1])), read_tape(argv[2]));
    for (std::size_t ticks = 0; !(std::cin >> std::ws).eof();) {
        if (!(std::cin >> ticks) || ticks > game.ticks_left()) {
            fail("expected a number of ticks up to " + std::to_string(game.ticks_left()));
        }
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t tick = 0; tick < ticks; tick++) {
            game.play_tick();
        }
        const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
        const auto [items, packets] = game.totals();
        std::cout << time.count() << ' ' << items << ' ' << packets << std::endl;
    }
    return EXIT_SUCCESS;
}
