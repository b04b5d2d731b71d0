// What every test uses: a way to register, assertions, and a small game.

#ifndef RELEVANCY_TESTS_RUNNER_HPP
#define RELEVANCY_TESTS_RUNNER_HPP

#include <relevancy.hpp>

using namespace relevancy;

bool register_test(const char* name, void (*test)());
void expect(bool condition, const char* code, const char* file, int line);
void expect_error(const Status& status, ErrorCode code, const char* words, const char* file,
                  int line);
template <class T>
void expect_error(const Result<T>& result, ErrorCode code, const char* words, const char* file,
                  int line) {
    expect_error(result.status(), code, words, file, line);
}

/// How often `new` has been called.
std::size_t allocations();

#define TEST(name)                                                                                 \
    static void name();                                                                            \
    static const bool name##_is_registered = register_test(#name, name);                           \
    static void name()
#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define OK(call) expect_error(call, ErrorCode::Ok, "", __FILE__, __LINE__)
#define FAILS(call, code, words) expect_error(call, ErrorCode::code, words, __FILE__, __LINE__)

/// A config with these fields and the class Pawn, which is seen up to 100 away.
Config config_with(const std::string& fields);

bool contains(const std::string& text, const char* words);

/// One player at the origin.
struct Game {
    explicit Game(const Config& config = config_with(""));

    ObjectId spawn(std::uint64_t key, float x);
    /// Ticks, and says whether the player has an object in scope.
    bool sees(ObjectId object);
    /// Ticks, and sends the player everything at 10 bytes an item.
    std::vector<Item> exchange();

    Replicator net;
    ClassId pawn;
    ConnectionId player;
};

#endif
