// Facts reach the library with their arguments in the right places, and read back as they were set.

#include "runner.hpp"

using Objects = std::vector<ObjectId>;
using Connections = std::vector<ConnectionId>;
using Names = std::vector<std::string>;

static_assert(!std::is_convertible_v<ObjectId, ConnectionId>);
static_assert(!std::is_convertible_v<std::uint64_t, ObjectId>);
static_assert(!std::is_constructible_v<bool, Result<bool>>);
static_assert(!std::is_constructible_v<Span<Vec3>, const std::vector<Vec3>&>);
static_assert(!std::is_copy_constructible_v<Replicator> && !std::is_copy_constructible_v<Config>);

TEST(errors_keep_their_code_and_message) {
    FAILS(Config::from_ron("(budgte: 1)"), Config, "budgte");
    FAILS(Config::load("missing.ron"), Config, "missing.ron");
    FAILS(Config::from_ron(nullptr), Null, "`ron`");
    Game game;
    const Result<ClassId> first = game.net.find_class("Pwan");
    FAILS(game.net.find_class("\xff"), Utf8, "");
    FAILS(first, NotFound, "Pwan");
    EXPECT(first.unwrap_or(game.pawn) == game.pawn);
    FAILS(game.net.spawn(Object(ClassId())), NotFound, "class");
    FAILS(game.net.destroy(ObjectId()), StaleObject, "");
    FAILS(game.net.outbox(ConnectionId()), StaleConnection, "");
    Objects scope(3);
    FAILS(game.net.scope(ConnectionId(), scope), StaleConnection, "");
    EXPECT(scope.empty());
}

TEST(a_value_is_never_taken_for_the_sentinel_of_c) {
    Game game;
    const ObjectId pawn = game.spawn(1, 10);
    FAILS(game.net.set_cull_distance(pawn, -1.0F), InvalidArgument, "negative");
    FAILS(game.net.set_owner(pawn, ConnectionId()), StaleConnection, "");
    FAILS(game.net.drop_destruction_records(GroupId()), StaleGroup, "");
    FAILS(game.net.set_budget_control(game.player, BudgetControl()), InvalidArgument, "max_bytes");
}

TEST(a_move_takes_the_world_along) {
    Game game;
    const ObjectId pawn = game.spawn(7, 10);
    const World world = game.net.world();
    Replicator moved = std::move(game.net);
    EXPECT(moved.tick().unwrap() == 1 && moved.key(pawn).unwrap() == 7);
    EXPECT(world.tick().unwrap() == 1);
    FAILS(game.net.tick(), Null, "");
    FAILS(game.net.outboxes(), Null, "moved");
}

TEST(settings_of_the_replicator) {
    Config config = config_with("");
    OK(config.set_driver(DriverKind::Legacy));
    OK(config.set_threads(1));
    Game game(config);
    EXPECT(game.net.driver().unwrap() == DriverKind::Legacy && game.net.threads().unwrap() == 1);
    const ClassId door = game.net.add_class("Door", R"((extends: "Pawn"))").unwrap();
    const World world = game.net.world();
    EXPECT(world.class_name(door).unwrap() == "Door" && world.class_count().unwrap() == 2);
    EXPECT(contains(world.config().unwrap(), "Door") && contains(version(), "."));
    OK(game.net.set_validate(true));
    OK(game.net.set_cull(false));
    EXPECT(game.sees(game.spawn(1, 5000)) && !game.net.inconsistency().unwrap());
}

TEST(objects_read_back) {
    Game game;
    Replicator& net = game.net;
    const World world = net.world();
    const ObjectId hero =
        net.spawn(Object(game.pawn).key(7).at({1, 2, 3}).space(4).owner(game.player).dormant(true))
            .unwrap();
    const ObjectId part = net.spawn(Object(game.pawn).parent(hero)).unwrap();
    const ObjectId door = net.spawn(Object(game.pawn).key(8).preplaced(true)).unwrap();
    OK(net.set_cull_distance(hero, 20.0F));
    OK(net.set_radius(hero, 5.0F));
    OK(net.set_priority(hero, 6.0F));
    OK(net.set_period(hero, 8U));
    OK(net.set_linger(hero, 9U));
    OK(net.set_role_swap(hero, true));
    OK(net.set_audience(hero, Audience::Only, {&game.player, 1}));
    OK(net.attach(door, hero));
    ObjectInfo info = world.object(hero).unwrap();
    EXPECT(info.class_id == game.pawn && info.key == 7 && info.owner == game.player &&
           !info.parent);
    EXPECT(info.position->x == 1 && info.position->y == 2 && info.position->z == 3 &&
           info.space == 4);
    EXPECT(info.cull_distance == 20 && info.radius == 5 && info.priority == 6 && info.period == 8);
    EXPECT(info.linger == 9 && info.is_dormant && info.role_swap &&
           info.audience == Audience::Only);
    info = world.object(door).unwrap();
    EXPECT(!info.position && info.is_preplaced && info.attached_to == hero);

    Objects objects;
    Connections connections;
    EXPECT(world.subobjects(hero, objects).ok() && objects == Objects{part});
    EXPECT(world.owned(game.player, objects).ok() && objects == Objects{hero});
    EXPECT(world.audience(hero, connections).ok() && connections == Connections{game.player});
    OK(net.detach(door));
    OK(net.add_dependency(door, hero, Order::Before));
    EXPECT(world.dependency_order(door, hero).unwrap() == Order::Before);
    EXPECT(world.dependencies(door, objects).ok() && objects == Objects{hero});
    EXPECT(world.dependents(hero, objects).ok() && objects == Objects{door});
    OK(net.remove_dependency(door, hero));
    FAILS(world.dependency_order(door, hero), NotFound, "");

    EXPECT(!world.overrides(hero, game.player).unwrap().cull_distance);
    OK(net.set_cull_distance_for(hero, game.player, 30.0F));
    OK(net.set_period_for(hero, game.player, 2U));
    const Overrides own = world.overrides(hero, game.player).unwrap();
    EXPECT(own.cull_distance == 30.0F && own.period == 2U && !own.is_torn_off);
    OK(net.set_cull_distance(hero, std::nullopt));
    OK(net.set_linger(hero, std::nullopt));
    OK(net.set_owner(hero, std::nullopt));
    info = world.object(hero).unwrap();
    EXPECT(info.cull_distance == 100 && info.linger == 0 && !info.owner);
}

TEST(positions_in_bulk) {
    struct Body {
        int health;
        float position[3];
    };
    Game game;
    const Objects objects{game.spawn(1, 0), ObjectId(), game.spawn(2, 0)};
    const Vec3 positions[] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
    const Body bodies[] = {{0, {4, 0, 0}}, {0, {5, 0, 0}}, {0, {6, 0, 0}}};
    std::array<ErrorCode, 3> codes{};
    FAILS(game.net.set_positions(objects, positions, codes), StaleObject, "");
    EXPECT(codes == std::array{ErrorCode::Ok, ErrorCode::StaleObject, ErrorCode::Ok});
    EXPECT(game.net.world().object(objects[2]).unwrap().position->x == 3);
    FAILS(game.net.set_positions_strided(objects, bodies[0].position, sizeof(Body)), StaleObject,
          "");
    EXPECT(game.net.world().object(objects[2]).unwrap().position->x == 6);
    FAILS(game.net.set_positions(objects, {positions, 2}), InvalidArgument, "`positions`");
    FAILS(game.net.set_positions(objects, positions, {codes.data(), 2}), InvalidArgument,
          "`codes`");
    OK(game.net.set_positions({}, {}));
}

TEST(connections_and_views_read_back) {
    Game game(config_with("delivery: Acked"));
    Replicator& net = game.net;
    const World world = net.world();
    const ConnectionId child = net.connect_child(game.player).unwrap();
    const ConnectionId watcher = net.connect().unwrap();
    OK(net.spectate(watcher, game.player));
    OK(net.set_cap(watcher, 5U));
    OK(net.set_budget(watcher, 600U));
    ConnectionInfo info = world.connection(watcher).unwrap();
    EXPECT(info.spectating == game.player && info.cap == 5U && info.budget == 600U &&
           !info.look_ahead);
    OK(net.set_budget_control(watcher, BudgetControl{100, 900}));
    OK(net.set_look_ahead(watcher, 2U));
    info = world.connection(watcher).unwrap();
    EXPECT(info.budget_control->min_bytes == 100 && info.budget_control->max_bytes == 900);
    EXPECT(info.look_ahead == 2U && world.connection(child).unwrap().parent == game.player);
    EXPECT(world.connection(net.connect_replay().unwrap()).unwrap().is_replay);
    Connections connections;
    EXPECT(world.children(game.player, connections).ok() && connections == Connections{child});
    OK(net.disconnect(game.player));
    EXPECT(world.connections(connections).ok() && connections.size() == 2);

    View view = View::at({1, 2, 3});
    view.direction = Vec3{0, -1, 0};
    view.fov = 80.0F;
    view.scale = 0.0F;
    FAILS(game.net.set_view(game.player, view), InvalidArgument, "cannot be 0");
    view.scale = 2.0F;
    view.cone = 120.0F;
    view.space = 5;
    view.target = game.spawn(1, 0);
    OK(net.set_view_slot(watcher, 1, view));
    const View back = world.view(watcher, 1).unwrap().value();
    EXPECT(back.position.z == 3 && back.direction->y == -1 && back.fov == view.fov &&
           back.space == 5);
    EXPECT(back.scale == view.scale && back.cone == view.cone && back.target == view.target);
    OK(net.set_view_slot(watcher, 1, std::nullopt));
    EXPECT(!back.half_extents && !world.view(watcher, 1).unwrap());
}

TEST(groups_hide_and_explain) {
    Game game;
    Replicator& net = game.net;
    const World world = net.world();
    const ObjectId gold = game.spawn(1, 10);
    const GroupId vault = net.create_group(GroupKind::Exclusion, "Vault").unwrap();
    OK(net.add_to_group(vault, gold));
    EXPECT(!game.sees(gold) && !net.tier(game.player, gold).unwrap());
    const Explanation why = net.explain(game.player, gold).unwrap();
    EXPECT(!why.in_scope && why.is_forbidden && contains(why.text, "Vault"));
    OK(net.allow(vault, game.player, true));
    EXPECT(game.sees(gold) && net.tier(game.player, gold).unwrap() == 0U);
    EXPECT(net.find_group("Vault").unwrap() == vault &&
           world.group_name(vault).unwrap() == "Vault");
    EXPECT(world.group_allows(vault, game.player).unwrap() &&
           world.group_contains(vault, gold).unwrap());
    std::vector<GroupId> groups;
    EXPECT(world.groups_of(gold, groups).ok() && groups == std::vector<GroupId>{vault});
    OK(net.set_group_kind(vault, GroupKind::Inclusion));
    OK(net.set_group_default(vault, true));
    const GroupInfo info = world.group(vault).unwrap();
    EXPECT(info.kind == GroupKind::Inclusion && info.allows_by_default);
    OK(net.set_group_view(vault, 0, View::at({7, 0, 0})));
    EXPECT(world.group_view(vault).unwrap()->position.x == 7);
    OK(net.destroy_group(vault));
    EXPECT(world.groups(groups).ok() && groups.empty());
}

TEST(each_form_of_occluder_hides) {
    Game game(
        Config::from_ron(R"((occlusion: (look_ahead: 0, view_speed: 300, view_climb: 0), classes: {
        "Pawn": (linger: 0, occluded: (radius: 1, below: 0, above: 2, speed: 0, climb: 0))}))")
            .unwrap());
    Replicator& net = game.net;
    const ObjectId guard = game.spawn(1, 80);
    const auto hides = [&](const Result<OccluderId>& added) {
        const bool is_hidden = !game.sees(guard);
        OK(net.remove_occluder(added.unwrap()));
        return is_hidden && game.sees(guard);
    };
    const Wall walls[] = {{{50, -10}, {50, 0}}, {{50, 0}, {50, 10}}};
    const std::uint8_t blocked[] = {0, 1};
    const Vec3 vertices[] = {{50, -50, -20}, {50, 50, -20}, {50, 0, 50}};
    const Triangle triangles[] = {{0, 1, 2}};
    EXPECT(hides(net.add_walls(walls)));
    EXPECT(hides(net.add_tiles({20, -10}, 20, 2, blocked)));
    EXPECT(hides(net.add_mesh(vertices, triangles)));
    EXPECT(hides(net.add_box({40, -10, -10}, {50, 10, 10})));

    const OccluderId smoke = net.add_walls(walls, {"smoke", 3, true}).unwrap();
    OK(net.set_occluder_enabled(smoke, false));
    const OccluderInfo info = net.world().occluder(smoke).unwrap();
    EXPECT(info.space == 3 && info.is_soft && !info.is_enabled);
    EXPECT(net.find_occluder("smoke").unwrap() == smoke);
    EXPECT(net.world().occluder_name(smoke).unwrap() == "smoke");
}

TEST(events_and_statistics) {
    Game game;
    Replicator& net = game.net;
    const ObjectId pawn = game.spawn(7, 10);
    game.spawn(8, 5000);
    game.exchange();
    std::vector<ScopeEvent> events;
    Connections connections;
    Objects objects;
    EXPECT(net.entered(game.player, events).ok() && events.size() == 1);
    EXPECT(events[0].object == pawn && events[0].key == 7 && net.holds(game.player, pawn).unwrap());
    EXPECT(net.changes(connections).ok() && connections == Connections{game.player});
    EXPECT(net.watchers(pawn, connections).ok() && connections == Connections{game.player});
    EXPECT(net.recipients(pawn, connections).ok() && connections == Connections{game.player});
    EXPECT(net.relevant(objects).ok() && objects == Objects{pawn});
    EXPECT(net.stage(game.player, Stage::Allowed, objects).ok() && objects.size() == 2);
    const ConnectionStats sent = net.connection_stats(game.player).unwrap();
    EXPECT(sent.items == 1 && sent.bytes == 10 && sent.in_scope == 1 && sent.pending == 0);
    EXPECT(net.stats().unwrap().objects == 2 && net.stats().unwrap().connections == 1);
    std::vector<ClassStats> classes;
    EXPECT(net.class_stats(classes).ok() && classes.at(0).objects == 2 && classes[0].in_scope == 1);

    OK(net.destroy(pawn));
    EXPECT(game.exchange().at(0).reason == DespawnReason::Destroyed);
    EXPECT(net.left(game.player, events).ok() && events.at(0).key == 7);
    game.exchange();
    EXPECT(net.released(events).ok() && events.at(0).object == pawn);
}

TEST(the_calls_of_iris) {
    Game game;
    Replicator& net = game.net;
    const ObjectId pawn = game.spawn(1, 10);
    OK(net.set_filters(pawn, {"Connection", "Grid"}));
    EXPECT(!game.sees(pawn) && net.filters_of(pawn).unwrap() == Names{"Connection", "Grid"});
    OK(net.set_filter_status("Connection", pawn, game.player, true));
    EXPECT(game.sees(pawn) && net.filter_status("Connection", pawn, game.player).unwrap());
    OK(net.set_profile(pawn, "Pawn"));
    EXPECT(net.profile_of(pawn).unwrap() == "Pawn");
    OK(net.set_profile(pawn, std::nullopt));
    OK(net.set_prioritizer(pawn, "FieldOfView"));
    EXPECT(!net.profile_of(pawn).unwrap() && net.prioritizer_of(pawn).unwrap() == "FieldOfView");
    FAILS(net.route_of(pawn), Refused, "RepGraph");
}

TEST(the_calls_of_repgraph) {
    Config config = config_with(R"(repgraph: (nodes: {"grid": (kind: "GridSpatialization2D"),
        "teams": (kind: "Team"), "lists": (kind: "AlwaysRelevantForConnection")}))");
    OK(config.set_driver(DriverKind::RepGraph));
    Game game(config);
    Replicator& net = game.net;
    const ObjectId flag = game.spawn(1, 5000);
    OK(net.set_route(flag, {"teams/red"}));
    EXPECT(!game.sees(flag) && net.teams_of("teams", game.player).unwrap().empty());
    OK(net.set_team("teams", "red", game.player, true));
    EXPECT(game.sees(flag) && net.teams_of("teams", game.player).unwrap() == Names{"red"});
    EXPECT(net.route_of(flag).unwrap() == Names{"teams/red"} &&
           net.objects_in_node("teams").unwrap() == 1);
    OK(net.set_route(flag, {"lists"}));
    OK(net.set_listed("lists", flag, game.player, true));
    EXPECT(game.sees(flag) && net.is_listed("lists", flag, game.player).unwrap());
    OK(net.set_bias(flag, -1.0F));
    OK(net.set_distance_scale(flag, 2.0F));
    OK(net.set_starvation_scale(flag, 3.0F));
    OK(net.set_fast_shared(flag, true));
    const GraphSettings own = net.graph_settings_of(flag).unwrap();
    EXPECT(own.bias == -1 && own.distance_scale == 2 && own.starvation_scale == 3 &&
           own.fast_shared);
    EXPECT(contains(net.graph_to_graphviz().unwrap(), "digraph"));
    EXPECT(!contains(net.graph_outline().unwrap(), "digraph"));
}
