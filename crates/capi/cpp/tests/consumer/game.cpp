// It succeeds if a player sees a crate in range, and not one out of range.

// The standard library comes first, since only relevancy.hpp is to be tested against the macros.
#include <functional>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

// Windows and Unreal define these.
#define near @
#define far @
#define small @
#define interface @
#define min(a, b) @
#define max(a, b) @
#define check(condition) @
#define verify(condition) @
#define ensure(condition) @
#define TEXT(text) @

#include <relevancy.hpp>

int main() {
    using namespace relevancy;
    const auto config = Config::from_ron(R"((classes: {"Crate": (cull_distance: 100)}))");
    Replicator net = Replicator::create(config.unwrap()).unwrap();
    const ClassId crate = net.find_class("Crate").unwrap();
    const ObjectId in_range = net.spawn(Object(crate).at({10, 0, 0})).unwrap();
    net.spawn(Object(crate).at({1000, 0, 0})).unwrap();
    const ConnectionId player = net.connect().unwrap();
    net.set_view(player, View::at({0, 0, 0})).unwrap();
    net.tick().unwrap();

    std::vector<ObjectId> scope;
    net.scope(player, scope).unwrap();
    return scope == std::vector<ObjectId>{in_range} ? EXIT_SUCCESS : EXIT_FAILURE;
}
