// Runs every registered test, and stops at the first assertion that fails.

#include "runner.hpp"

namespace {

std::vector<std::pair<const char*, void (*)()>>& tests() {
    static std::vector<std::pair<const char*, void (*)()>> all;
    return all;
}

std::atomic<std::size_t> allocation_count{0};

} // namespace

void* operator new(std::size_t size) {
    allocation_count++;
    void* memory = std::malloc(size == 0 ? 1 : size);
    if (memory == nullptr) {
        std::abort();
    }
    return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

std::size_t allocations() { return allocation_count; }

bool register_test(const char* name, void (*test)()) {
    tests().emplace_back(name, test);
    return true;
}

void expect(bool condition, const char* code, const char* file, int line) {
    if (!condition) {
        std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, code);
        std::_Exit(EXIT_FAILURE);
    }
}

void expect_error(const Status& status, ErrorCode code, const char* words, const char* file,
                  int line) {
    if (status.code() != code ||
        std::string_view(status.message()).find(words) == std::string_view::npos) {
        std::fprintf(stderr, "%s:%d: expected code %d with \"%s\", and got %d: %s\n", file, line,
                     static_cast<int>(code), words, static_cast<int>(status.code()),
                     status.message());
        std::_Exit(EXIT_FAILURE);
    }
}

bool contains(const std::string& text, const char* words) {
    return text.find(words) != std::string::npos;
}

Config config_with(const std::string& fields) {
    return Config::from_ron(R"((classes: {"Pawn": (cull_distance: 100, linger: 0)}, )" + fields +
                            ")")
        .unwrap();
}

Game::Game(const Config& config)
    : net(Replicator::create(config).unwrap()), pawn(net.find_class("Pawn").unwrap()),
      player(net.connect().unwrap()) {
    OK(net.set_view(player, View::at({0, 0, 0})));
}

ObjectId Game::spawn(std::uint64_t key, float x) {
    return net.spawn(Object(pawn).key(key).at({x, 0, 0})).unwrap();
}

bool Game::sees(ObjectId object) {
    OK(net.tick());
    return net.is_in_scope(player, object).unwrap();
}

std::vector<Item> Game::exchange() {
    std::vector<Item> items;
    OK(net.tick());
    OK(net.outbox(player).unwrap().drain([&](const Item& item) {
        items.push_back(item);
        return 10;
    }));
    return items;
}

int main() {
    for (const auto& [name, test] : tests()) {
        std::fprintf(stderr, "%s\n", name);
        test();
    }
    EXPECT(!tests().empty());
    std::printf("%zu tests passed\n", tests().size());
    return EXIT_SUCCESS;
}
