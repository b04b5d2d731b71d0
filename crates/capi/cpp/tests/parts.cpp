// A game's own parts, recorders and warning callbacks are called, and live for as long as needed.

#include <fstream>
#include <stdexcept>

#include "runner.hpp"

namespace {

/// Selects what is west of a line, which its settings place and a call can move.
struct Fence final : Filter {
    float line = 0;
    std::uint64_t last_tick = 0;

    static Result<std::shared_ptr<Fence>> make(std::string_view settings) {
        auto fence = std::make_shared<Fence>();
        if (std::sscanf(std::string(settings).c_str(), "{\"line\":%f}", &fence->line) != 1) {
            return Status(ErrorCode::Config, "it needs a `line`");
        }
        return fence;
    }
    bool prepare(const World& world) override {
        last_tick = world.tick().unwrap();
        return false;
    }
    Status call(const World& /*world*/, const Call& request) override {
        if (request.name != "move") {
            return {ErrorCode::Refused, "it can only move"};
        }
        EXPECT(request.names.at(0) == "east" && request.value && request.connection &&
               !request.object);
        line = static_cast<float>(request.numbers.at(0));
        return {};
    }
    Mask filter(const Viewer& viewer, const Batch& batch) const override {
        EXPECT(viewer.family()[0] == viewer.connection() && viewer.views()[0].scale == 1);
        return batch.where([&](std::size_t lane) {
            EXPECT(viewer.world().object(batch.object(lane)).unwrap().key == batch.key(lane));
            return batch.position(lane).x < line;
        });
    }
};

struct EveryThird final : Node {
    Mask pace(const Viewer& /*viewer*/, const Batch& batch,
              Span<const std::uint32_t> since_sent) const override {
        return batch.where([&](std::size_t lane) { return since_sent[lane] < 3; });
    }
};

Config with_filter(const std::string& settings = "") {
    return config_with(
        R"(iris: (classes: {"Pawn": (filters: ["Grid", "own"])}, filters: {"own": (kind: "Own", )" +
        settings + ")})");
}

Config with_node() {
    Config config = config_with(
        R"(repgraph: (nodes: {"grid": (kind: "GridSpatialization2D", children: {"own": (kind: "Own")})}))");
    OK(config.set_driver(DriverKind::RepGraph));
    return config;
}

Mask odd_keys(const Viewer& /*viewer*/, const Batch& batch) {
    return batch.where([&](std::size_t lane) { return batch.key(lane) % 2 == 1; });
}

} // namespace

TEST(a_class_takes_settings_and_calls) {
    Config config = with_filter("settings: (line: 50)");
    std::weak_ptr<Fence> made;
    const auto make = [&](std::string_view settings) {
        auto fence = Fence::make(settings);
        if (fence.ok()) {
            made = fence.unwrap();
        }
        return fence;
    };
    OK(config.add_part<Fence>("Own", make, PartOptions{true}));
    {
        Game game(config);
        const ObjectId west = game.spawn(1, 10), east = game.spawn(2, 70);
        EXPECT(game.sees(west) && !game.sees(east) && made.lock()->last_tick == 2);
        Call call{"jump", "own", std::nullopt, game.player, true, {"east"}, {90}};
        FAILS(game.net.call_driver(call), Refused, "it can only move");
        call.name = "move";
        OK(game.net.call_driver(call));
        EXPECT(game.sees(east));
    }
    EXPECT(made.expired());
}

TEST(wrong_settings_and_factories_are_refused) {
    Config config = with_filter("settings: (lime: 50)");
    FAILS(config.add_part<Fence>("Own", nullptr), Null, "factory");
    OK(config.add_part<Fence>("Own", Fence::make));
    FAILS(Replicator::create(config), Config, "it needs a `line`");
    config = with_filter("settings: (line: 50)");
    OK(config.add_filter("Own", odd_keys));
    FAILS(Replicator::create(config), Config, "takes no settings");
    config = with_filter();
    OK(config.add_part<Fence>("Own", [](std::string_view) { return std::shared_ptr<Fence>(); }));
    FAILS(Replicator::create(config), Config, "null");
}

TEST(a_lambda_outlives_its_config_and_goes_with_the_replicator) {
    const auto wanted = std::make_shared<std::uint64_t>(2);
    {
        Game game([&] {
            Config config = with_filter();
            OK(config.add_filter("Own", [wanted](const Viewer&, const Batch& batch) {
                return batch.where([&](std::size_t lane) { return batch.key(lane) == *wanted; });
            }));
            return config;
        }());
        EXPECT(!game.sees(game.spawn(1, 10)) && game.sees(game.spawn(2, 10)));
        EXPECT(wanted.use_count() == 2);
    }
    EXPECT(wanted.use_count() == 1);
}

TEST(a_prioritizer_orders_updates) {
    std::uint64_t favourite = 0;
    Config config = config_with(R"(iris: (classes: {"Pawn": (prioritizer: "Own")}))");
    OK(config.add_prioritizer(
        "Own", [&](const Viewer&, const Batch& batch, Span<float> priorities) {
            for (std::size_t lane = 0; lane < Batch::lanes; lane++) {
                priorities[lane] = batch.key(lane) == favourite ? 50.0F : 1.0F;
            }
        }));
    Game game(config);
    const ObjectId pawns[] = {game.spawn(0, 10), game.spawn(1, 10)};
    game.exchange();
    for (favourite = 0; favourite < 2; favourite++) {
        OK(game.net.mark_dirty(pawns[0]));
        OK(game.net.mark_dirty(pawns[1]));
        EXPECT(game.exchange().at(0).key == favourite);
    }
}

TEST(a_node_gathers) {
    Config config = with_node();
    OK(config.add_node("Own", odd_keys));
    Game game(config);
    EXPECT(game.sees(game.spawn(1, 10)) && !game.sees(game.spawn(2, 10)));
}

TEST(a_node_paces_even_behind_its_base_class) {
    const auto make = [](std::string_view) { return std::make_shared<EveryThird>(); };
    for (const bool is_exact : {true, false}) {
        Config config = with_node();
        OK(is_exact ? config.add_part<EveryThird>("Own", make)
                    : config.add_part<Node>("Own", make));
        Game game(config);
        const ObjectId pawn = game.spawn(1, 10);
        EXPECT(game.exchange().size() == 1);
        for (int tick = 1; tick <= 6; tick++) {
            OK(game.net.mark_dirty(pawn));
            EXPECT(game.exchange().empty() == (tick % 3 != 0));
        }
    }
}

TEST(a_recorder_is_kept_until_it_is_stopped) {
    Game game;
    const auto log = std::make_shared<std::string>();
    std::string warnings;
    bool has_room = true;
    OK(set_warning_callback([&](const char* message) { warnings += message; }));
    OK(game.net.record([log, &has_room](Span<const std::uint8_t> bytes) {
        log->append(bytes.begin(), bytes.end());
        return has_room;
    }));
    game.spawn(77, 10);
    OK(game.net.tick());
    EXPECT(contains(*log, R"("obj":77)") && game.net.is_recording().unwrap() &&
           log.use_count() == 2);
    has_room = false;
    OK(game.net.tick());
    EXPECT(!game.net.is_recording().unwrap() && contains(warnings, "the recording has stopped"));
    FAILS(game.net.stop_recording(), Io, "could not write");
    EXPECT(log.use_count() == 1);
    OK(clear_warning_callback());
}

TEST(a_recording_goes_to_a_file) {
    Game game;
    FAILS(game.net.record_file("no-such-folder/game.jsonl"), Io, "no-such-folder");
    const std::string path =
        "game-" + std::to_string(reinterpret_cast<std::uintptr_t>(&game)) + ".jsonl";
    OK(game.net.record_file(path));
    OK(game.net.stop_recording());
    std::string line;
    std::getline(std::ifstream(path), line);
    EXPECT(contains(line, "Pawn") && std::remove(path.c_str()) == 0);
}

#ifdef __cpp_exceptions

TEST(a_filter_that_throws_selects_nothing_and_fails_only_its_own_tick) {
    bool throws = true;
    Config config = with_filter();
    OK(config.add_filter("Own", [&](const Viewer&, const Batch& batch) {
        return throws ? throw std::runtime_error("no map") : batch.mask();
    }));
    Game game(config), other(config);
    const ObjectId pawn = game.spawn(1, 10);
    FAILS(game.net.tick(), Exception, "no map");
    EXPECT(!game.net.is_in_scope(game.player, pawn).unwrap());
    OK(other.net.tick());
    throws = false;
    EXPECT(game.sees(pawn));
}

/// It wants everything, and throws where it is told to.
struct Fragile final : Filter {
    bool prepare(const World& /*world*/) override { return in_prepare ? throw 1 : false; }
    Mask filter(const Viewer& /*viewer*/, const Batch& batch) const override {
        return in_filter ? throw 1 : batch.mask();
    }
    bool in_prepare = false;
    bool in_filter = false;
};

TEST(a_quiet_filter_hides_for_just_the_tick_on_which_it_throws) {
    auto part = std::make_shared<Fragile>();
    Config config = with_filter();
    PartOptions options;
    options.only_reports_changes = true;
    OK(config.add_part<Fragile>(
        "Own", [&](std::string_view) { return part; }, options));
    Game game(config);
    for (bool* throws : {&part->in_prepare, &part->in_filter}) {
        const ObjectId pawn = game.spawn(1, 10);
        *throws = true;
        FAILS(game.net.tick(), Exception, "");
        EXPECT(!game.net.is_in_scope(game.player, pawn).unwrap());
        *throws = false;
        EXPECT(game.sees(pawn));
    }
}

TEST(a_factory_a_recorder_and_a_warning_callback_may_throw) {
    Config config = with_filter();
    OK(config.add_part<Fence>("Own", [](std::string_view) -> std::shared_ptr<Fence> { throw 1; }));
    FAILS(Replicator::create(config), Config, "a callback threw");

    Game game;
    int warnings = 0;
    bool throws = false;
    OK(set_warning_callback([&](const char*) { throw ++warnings; }));
    OK(game.net.record([&](Span<const std::uint8_t>) { return throws ? throw 1 : true; }));
    throws = true;
    OK(game.net.tick());
    FAILS(game.net.stop_recording(), Io, "could not write");
    EXPECT(warnings == 1);
    OK(clear_warning_callback());
}

#endif
