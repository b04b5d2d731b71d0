// Relevancy for C++17: what each client of a game server may know about, and what to send it now.
//
// - Errors are values: a call that can fail gives a Status or a Result. The names are Rust's, and
//   relevancy.h has the details of each call.
// - A call that lists things fills a vector. Pass the same one each tick, and it stops allocating.
// - Const calls on a Replicator may overlap each other. Any other call must be alone.
// - No exception reaches the library. One that leaves a callback becomes ErrorCode::Exception.
// - Later versions may add enumerators, and fields at the end of a struct. Nothing in `detail` is
//   for a game to use.

#ifndef RELEVANCY_HPP
#define RELEVANCY_HPP

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "relevancy.h"

namespace relevancy {

// ---- Errors ----

/// What went wrong.
enum class ErrorCode : std::int32_t {
    /// A game's callback threw. The library's own codes are never negative.
    Exception = -1,
    Ok = RLV_OK,
    Null = RLV_ERROR_NULL,
    Utf8 = RLV_ERROR_UTF8,
    InvalidArgument = RLV_ERROR_INVALID_ARGUMENT,
    BufferTooSmall = RLV_ERROR_BUFFER_TOO_SMALL,
    Config = RLV_ERROR_CONFIG,
    StaleObject = RLV_ERROR_STALE_OBJECT,
    StaleConnection = RLV_ERROR_STALE_CONNECTION,
    StaleGroup = RLV_ERROR_STALE_GROUP,
    NotFound = RLV_ERROR_NOT_FOUND,
    Duplicate = RLV_ERROR_DUPLICATE,
    Cycle = RLV_ERROR_CYCLE,
    Limit = RLV_ERROR_LIMIT,
    Refused = RLV_ERROR_REFUSED,
    Panic = RLV_ERROR_PANIC,
    StaleOccluder = RLV_ERROR_STALE_OCCLUDER,
    Io = RLV_ERROR_IO,
    Busy = RLV_ERROR_BUSY,
};

/// Success, or an error with its message.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(ErrorCode code, std::string message)
        : code_(code), message_(std::make_shared<const std::string>(std::move(message))) {}

    [[nodiscard]] bool ok() const noexcept { return code_ == ErrorCode::Ok; }
    [[nodiscard]] ErrorCode code() const noexcept { return code_; }
    /// It is empty on success, and valid for as long as this status is.
    [[nodiscard]] const char* message() const noexcept { return message_ ? message_->c_str() : ""; }

    /// On an error, prints the message and aborts.
    void unwrap() const noexcept {
        if (!ok()) {
            std::fprintf(stderr, "relevancy: %s\n", message());
            std::abort();
        }
    }

private:
    ErrorCode code_ = ErrorCode::Ok;
    std::shared_ptr<const std::string> message_;
};

/// A value, or an error. It does not convert to bool, which a Result<bool> would make a trap.
template <class T> class [[nodiscard]] Result {
public:
    template <class U = T, class = std::enable_if_t<std::is_convertible_v<U, T>>>
    Result(U&& value) : value_(std::in_place, std::forward<U>(value)) {}
    Result(Status error) : status_(std::move(error)) {
        if (status_.ok()) {
            status_ = Status(ErrorCode::InvalidArgument, "a Result needs a value or an error");
        }
    }

    [[nodiscard]] bool ok() const noexcept { return status_.ok(); }
    [[nodiscard]] ErrorCode code() const noexcept { return status_.code(); }
    [[nodiscard]] const char* message() const noexcept { return status_.message(); }
    [[nodiscard]] const Status& status() const noexcept { return status_; }

    /// The value. On an error, it prints the message and aborts.
    T& unwrap() & noexcept {
        status_.unwrap();
        return *value_;
    }
    const T& unwrap() const& noexcept {
        status_.unwrap();
        return *value_;
    }
    /// A temporary gives up its value, so that a range-for over that does not dangle.
    T unwrap() && {
        status_.unwrap();
        return std::move(*value_);
    }
    [[nodiscard]] T unwrap_or(T fallback) const { return ok() ? *value_ : std::move(fallback); }

private:
    Status status_;
    std::optional<T> value_;
};

// ---- Arguments ----

/// A view of an array, or of any container with data() and size(), such as a std::span.
template <class T> class Span {
    template <class Range>
    using Element = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

public:
    constexpr Span() noexcept = default;
    constexpr Span(T* first, std::size_t count) noexcept : data_(first), size_(count) {}
    // Comparing pointers to arrays lets it add const, and refuses a derived class of another size.
    template <class Range,
              class = std::enable_if_t<std::is_convertible_v<Element<Range> (*)[], T (*)[]>>>
    constexpr Span(Range&& range) noexcept : data_(std::data(range)), size_(std::size(range)) {}

    constexpr T* data() const noexcept { return data_; }
    constexpr std::size_t size() const noexcept { return size_; }
    constexpr bool empty() const noexcept { return size_ == 0; }
    constexpr T* begin() const noexcept { return data_; }
    constexpr T* end() const noexcept { return data_ + size_; }
    constexpr T& operator[](std::size_t index) const noexcept { return data_[index]; }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

/// A UTF-8 argument that ends at its first zero byte. It does not own the text.
class CString {
public:
    constexpr CString(const char* text) noexcept : text_(text) {}
    CString(const std::string& text) noexcept : text_(text.c_str()) {}
    constexpr const char* c_str() const noexcept { return text_; }

private:
    const char* text_;
};

/// A position, a direction or a size.
struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;
};

/// A point on the ground.
struct Vec2 {
    float x = 0;
    float y = 0;
};

// ---- Handles ----

namespace detail {

template <class Id> class Handle {
public:
    static constexpr Id from_bits(std::uint64_t bits) noexcept {
        Id id{};
        static_cast<Handle&>(id).bits_ = bits;
        return id;
    }
    constexpr std::uint64_t to_bits() const noexcept { return bits_; }

    friend constexpr bool operator==(Id a, Id b) noexcept { return a.to_bits() == b.to_bits(); }
    friend constexpr bool operator!=(Id a, Id b) noexcept { return a.to_bits() != b.to_bits(); }
    friend constexpr bool operator<(Id a, Id b) noexcept { return a.to_bits() < b.to_bits(); }

private:
    std::uint64_t bits_ = 0;
};

template <class Id> struct HandleHash {
    std::size_t operator()(Id id) const noexcept {
        return std::hash<std::uint64_t>()(id.to_bits());
    }
};

} // namespace detail

/// An object. No handle is issued twice, and a default one is refused as stale.
class ObjectId : public detail::Handle<ObjectId> {
public:
    /// Its short id for the wire, which does not serve for a tear-off or a preplaced object.
    std::uint32_t wire() const noexcept { return rlv_wire_id(to_bits()); }
};

/// A client, or one of its split-screen players.
class ConnectionId : public detail::Handle<ConnectionId> {};

/// A group of objects.
class GroupId : public detail::Handle<GroupId> {};

/// A part of the level that hides what is behind it.
class OccluderId : public detail::Handle<OccluderId> {};

/// A packet, with `delivery: Acked`. A connection's ids are consecutive from 0.
class PacketId : public detail::Handle<PacketId> {
public:
    /// The low 16 bits, for the packet's header.
    constexpr std::uint16_t wire() const noexcept { return static_cast<std::uint16_t>(to_bits()); }
};

/// A class, counted from 0 in the order of the config. A default one names no class.
class ClassId {
public:
    static constexpr ClassId from_index(std::uint32_t index) noexcept {
        ClassId id;
        id.index_ = index;
        return id;
    }
    constexpr std::uint32_t index() const noexcept { return index_; }

    friend constexpr bool operator==(ClassId a, ClassId b) noexcept { return a.index_ == b.index_; }
    friend constexpr bool operator!=(ClassId a, ClassId b) noexcept { return a.index_ != b.index_; }
    friend constexpr bool operator<(ClassId a, ClassId b) noexcept { return a.index_ < b.index_; }

private:
    std::uint32_t index_ = RLV_UNSET;
};

// ---- Constants ----

/// What selects each connection's objects.
enum class DriverKind : std::uint32_t {
    Iris = RLV_DRIVER_IRIS,
    RepGraph = RLV_DRIVER_REPGRAPH,
    Legacy = RLV_DRIVER_LEGACY,
};

/// Who is allowed to know about an object. `Only` and `Except` come with a list.
enum class Audience : std::uint32_t {
    Everyone = RLV_AUDIENCE_EVERYONE,
    Only = RLV_AUDIENCE_ONLY,
    Except = RLV_AUDIENCE_EXCEPT,
    Owner = RLV_AUDIENCE_OWNER,
};

/// When a dependent is sent, against the object that it depends on.
enum class Order : std::uint32_t {
    After = RLV_ORDER_AFTER,
    Before = RLV_ORDER_BEFORE,
    BeforeFirstSend = RLV_ORDER_BEFORE_FIRST_SEND,
};

/// What a group does to its members.
enum class GroupKind : std::uint32_t {
    Exclusion = RLV_GROUP_EXCLUSION,
    Room = RLV_GROUP_ROOM,
    Inclusion = RLV_GROUP_INCLUSION,
    Plain = RLV_GROUP_PLAIN,
};

/// What to write for an item.
enum class ItemKind : std::uint32_t {
    Spawn = RLV_ITEM_SPAWN,
    Update = RLV_ITEM_UPDATE,
    Despawn = RLV_ITEM_DESPAWN,
    TearOff = RLV_ITEM_TEAR_OFF,
    FastShared = RLV_ITEM_FAST_SHARED,
};

/// Why a client is to remove an object.
enum class DespawnReason : std::uint32_t {
    OutOfScope = RLV_DESPAWN_OUT_OF_SCOPE,
    Destroyed = RLV_DESPAWN_DESTROYED,
};

/// What a client is to an object.
enum class Role : std::uint32_t {
    Simulated = RLV_ROLE_SIMULATED,
    Autonomous = RLV_ROLE_AUTONOMOUS,
    Authority = RLV_ROLE_AUTHORITY,
};

/// A step of a tick, after which a connection's objects can be listed.
enum class Stage : std::uint32_t {
    Allowed = RLV_STAGE_ALLOWED,
    Selected = RLV_STAGE_SELECTED,
    Lingered = RLV_STAGE_LINGERED,
    Scope = RLV_STAGE_SCOPE,
    Pending = RLV_STAGE_PENDING,
};

// ---- What a game describes ----

namespace detail {

/// A default handle has the bits of RLV_NONE, and must be refused rather than mean "nobody".
template <class Id> std::uint64_t bits_or_none(const std::optional<Id>& id) noexcept {
    if (!id) {
        return RLV_NONE;
    }
    return id->to_bits() == RLV_NONE ? UINT64_MAX : id->to_bits();
}

inline void copy(Vec3 from, float (&to)[3]) noexcept {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

/// Zeros, with the `size` that the library asks of a struct.
template <class Raw> Raw blank() noexcept {
    Raw raw{};
    if constexpr (std::is_class_v<Raw>) {
        raw.size = sizeof raw;
    }
    return raw;
}

} // namespace detail

/// An object to spawn, as in `Object(pawn).key(7).at({0, 0, 0})`.
class Object {
public:
    explicit Object(ClassId class_id) noexcept {
        desc_.class_index = class_id.index();
        desc_.flags = RLV_OBJECT_NO_POSITION;
    }

    Object& at(Vec3 position) noexcept {
        detail::copy(position, desc_.position);
        return flag(RLV_OBJECT_NO_POSITION, false);
    }
    /// The game's own number for it, such as an entity id.
    Object& key(std::uint64_t value) noexcept {
        desc_.key = value;
        return *this;
    }
    Object& owner(std::optional<ConnectionId> connection) noexcept {
        desc_.owner = detail::bits_or_none(connection);
        return *this;
    }
    /// Makes it a subobject for life, which has no owner, position or space of its own.
    Object& parent(std::optional<ObjectId> object) noexcept {
        desc_.parent = detail::bits_or_none(object);
        return *this;
    }
    Object& space(std::uint32_t value) noexcept {
        desc_.space = value;
        return *this;
    }
    /// Whether it starts dormant, whatever its class says.
    Object& dormant(bool on) noexcept {
        return flag(RLV_OBJECT_DORMANT, on).flag(RLV_OBJECT_AWAKE, !on);
    }
    /// Whether clients load it from the level, and know it by its key.
    Object& preplaced(bool on) noexcept { return flag(RLV_OBJECT_PREPLACED, on); }

private:
    friend class Replicator;

    Object& flag(std::uint32_t bit, bool on) noexcept {
        desc_.flags = on ? desc_.flags | bit : desc_.flags & ~bit;
        return *this;
    }

    RlvObjectDesc desc_ = detail::blank<RlvObjectDesc>();
};

/// A point from which a connection looks at the world. An optional that holds 0 counts as empty.
struct View {
    Vec3 position;
    std::optional<Vec3> direction;
    /// The whole angle that prioritizers favour, in degrees.
    std::optional<float> fov;
    /// The factor on every cull distance.
    std::optional<float> scale;
    std::uint32_t space = 0;
    /// An object that is wanted at any distance, and sent ahead of others.
    std::optional<ObjectId> target;
    /// How far a box that limits its range reaches along each axis.
    std::optional<Vec3> half_extents;
    /// The whole angle of a cone that limits its range, in degrees.
    std::optional<float> cone;

    static View at(Vec3 point) noexcept {
        View view;
        view.position = point;
        return view;
    }
};

/// What an occluder has besides its form.
struct Occluder {
    /// It must be unique. Without one, a name is made up.
    std::optional<std::string> name;
    std::uint32_t space = 0;
    /// Whether views and bodies can pass through it, as through smoke.
    bool soft = false;
};

/// A wall of unbounded height.
struct Wall {
    Vec2 from;
    Vec2 to;
};

/// The indices of a triangle's vertices.
using Triangle = std::array<std::uint32_t, 3>;

/// The bytes a tick between which a budget follows its link.
struct BudgetControl {
    std::uint32_t min_bytes = 0;
    std::uint32_t max_bytes = 0;
};

/// The bytes that Outbox::take() counts for each kind of item.
struct ItemSizes {
    std::uint32_t spawn = 0;
    std::uint32_t update = 0;
    std::uint32_t despawn = 0;
    std::uint32_t tear_off = 0;
    std::uint32_t fast_shared = 0;
};

/// Something for a filter, a prioritizer or a node to do.
struct Call {
    std::string name;
    /// The name that the config gives to the part that is to do it.
    std::string target;
    std::optional<ObjectId> object;
    std::optional<ConnectionId> connection;
    bool value = false;
    std::vector<std::string> names;
    std::vector<double> numbers;
};

// ---- What the library reports ----

/// One thing to write to a client.
struct Item {
    ItemKind kind = ItemKind::Spawn;
    ObjectId object;
    std::uint64_t key = 0;
    /// For an update, the tick of the newest state that the client is known to have.
    std::uint64_t since = 0;
    ClassId class_id;
    Role role = Role::Simulated;
    /// Only a despawn has one.
    std::optional<DespawnReason> reason;
    /// The detail tier whose fields to write. 0 has them all.
    std::uint32_t tier = 0;
    /// As `object.wire()`, without a call.
    std::uint32_t wire_id = 0;
};

/// An object that has entered or left a scope, or has been released.
struct ScopeEvent {
    ObjectId object;
    std::uint64_t key = 0;
};

/// The packets that a client has applied.
struct Acks {
    std::uint16_t latest = 0;
    std::uint32_t earlier = 0;

    /// The same six bytes as in Rust.
    std::array<std::uint8_t, 6> to_bytes() const noexcept {
        const std::uint64_t bits = latest | std::uint64_t{earlier} << 16;
        std::array<std::uint8_t, 6> bytes{};
        for (std::size_t i = 0; i < bytes.size(); i++) {
            bytes[i] = static_cast<std::uint8_t>(bits >> (8 * i));
        }
        return bytes;
    }
    static Acks from_bytes(const std::array<std::uint8_t, 6>& bytes) noexcept {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < bytes.size(); i++) {
            bits |= std::uint64_t{bytes[i]} << (8 * i);
        }
        return {static_cast<std::uint16_t>(bits), static_cast<std::uint32_t>(bits >> 16)};
    }
};

/// Why an object is in a connection's scope or not.
struct Explanation {
    bool in_scope = false;
    /// Whether an owner, audience, exclusion or room rule hides it.
    bool is_forbidden = false;
    /// Whether an item is pending.
    bool is_waiting = false;
    /// The parent, carrier, rider or dependency that decided.
    std::optional<ObjectId> other_object;
    /// A sentence for people, whose wording may change.
    std::string text;
};

/// What is known of an object. Each setting is its own, or else its class's.
struct ObjectInfo {
    ClassId class_id;
    std::uint64_t key = 0;
    std::optional<ConnectionId> owner;
    std::optional<ObjectId> parent;
    std::optional<ObjectId> attached_to;
    std::optional<Vec3> position;
    std::uint32_t space = 0;
    Audience audience = Audience::Everyone;
    float cull_distance = 0;
    float radius = 0;
    float priority = 0;
    std::uint32_t period = 0;
    std::uint32_t linger = 0;
    bool is_dormant = false;
    bool is_preplaced = false;
    bool role_swap = false;
};

/// An object's settings for one connection.
struct Overrides {
    std::optional<float> cull_distance;
    std::optional<std::uint32_t> period;
    bool is_dormant = false;
    bool is_torn_off = false;
};

/// What is known of a connection.
struct ConnectionInfo {
    bool is_replay = false;
    std::optional<ConnectionId> parent;
    std::optional<ConnectionId> spectating;
    std::optional<std::uint32_t> budget;
    std::optional<BudgetControl> budget_control;
    std::optional<std::uint32_t> cap;
    std::optional<std::uint32_t> look_ahead;
    /// A small number that no other present connection has, to index an array.
    std::uint32_t index = 0;
};

/// What is known of a group.
struct GroupInfo {
    GroupKind kind = GroupKind::Plain;
    bool allows_by_default = false;
    std::uint32_t tier = 0;
};

/// What is known of an occluder.
struct OccluderInfo {
    std::uint32_t space = 0;
    bool is_soft = false;
    bool is_enabled = false;
};

/// Counts for a whole replicator, as in RlvStats.
struct Stats {
    std::uint32_t objects = 0;
    std::uint32_t destroyed = 0;
    std::uint32_t pages = 0;
    std::uint32_t connections = 0;
    std::uint32_t longest_wait = 0;
};

/// Counts for one class, as in RlvClassStats.
struct ClassStats {
    std::uint32_t objects = 0;
    std::uint64_t in_scope = 0;
    std::uint64_t pending = 0;
};

/// Counts for one connection, as in RlvConnectionStats.
struct ConnectionStats {
    std::uint32_t longest_wait = 0;
    std::uint64_t items = 0;
    std::uint64_t bytes = 0;
    std::uint32_t forbidden = 0;
    std::uint32_t selected = 0;
    std::uint32_t occluded = 0;
    std::uint32_t lingering = 0;
    std::uint32_t displaced = 0;
    std::uint32_t in_scope = 0;
    std::uint32_t pending = 0;
};

/// The state of a client's link. Only `delivery: Acked` measures it.
struct LinkStats {
    std::optional<std::uint32_t> budget;
    /// In ticks, once there has been an ack.
    std::optional<float> round_trip;
    /// From 0 to 1.
    float loss = 0;
    std::uint64_t bytes_in_flight = 0;
};

/// An object's settings under RepGraph.
struct GraphSettings {
    float bias = 0;
    float distance_scale = 0;
    float starvation_scale = 0;
    bool fast_shared = false;
};

/// One of the views that serve a connection.
struct Eye {
    Vec3 position;
    /// Where it looks, at a length of 1, or all 0.
    Vec3 forward;
    float scale = 1;
    std::uint32_t space = 0;
};

// ---- Between C and C++ ----

namespace detail {

/// Views an array as one of the type that has the same layout in the other language.
template <class To, class From> To* same_layout(From* values) noexcept {
    static_assert(sizeof(To) == sizeof(From));
    static_assert(std::alignment_of_v<To> == std::alignment_of_v<From>);
    static_assert(std::is_standard_layout_v<From> && std::is_trivially_copyable_v<From>);
    return reinterpret_cast<To*>(values);
}

template <class From> const float* floats(const From* values) noexcept {
    static_assert(sizeof(Vec2) == 8 && sizeof(Vec3) == 12 && sizeof(Wall) == 16);
    return reinterpret_cast<const float*>(values);
}

inline Status failure(RlvStatus code) { return {static_cast<ErrorCode>(code), rlv_last_error()}; }
inline Status status(RlvStatus code) { return code == RLV_OK ? Status() : failure(code); }
inline Status invalid(const char* message) { return {ErrorCode::InvalidArgument, message}; }

template <class T> std::optional<T> when(bool is_present, T value) noexcept {
    return is_present ? std::optional<T>(value) : std::nullopt;
}
template <class Id> std::optional<Id> id_if_any(std::uint64_t bits) noexcept {
    return when(bits != RLV_NONE, Id::from_bits(bits));
}
inline std::optional<std::uint32_t> if_set(std::uint32_t value) noexcept {
    return when(value != RLV_UNSET, value);
}
inline Vec3 vec3(const float (&v)[3]) noexcept { return {v[0], v[1], v[2]}; }
inline std::optional<float> unless_zero(float value) noexcept { return when(value > 0, value); }
inline std::optional<Vec3> unless_zero(const float (&v)[3]) noexcept {
    const auto is_set = [](float value) { return value < 0 || value > 0; };
    return when(is_set(v[0]) || is_set(v[1]) || is_set(v[2]), vec3(v));
}
inline const char* text_or_null(const std::optional<CString>& text) noexcept {
    return text ? text->c_str() : nullptr;
}
template <class Enum> constexpr std::uint32_t constant(Enum value) noexcept {
    return static_cast<std::uint32_t>(value);
}

inline std::vector<const char*> pointers(const std::vector<std::string>& texts) {
    std::vector<const char*> all;
    all.reserve(texts.size());
    for (const std::string& text : texts) {
        all.push_back(text.c_str());
    }
    return all;
}

/// C reads a zero as "none", so a scale that fades to 0 would give a view its full range.
inline bool has_zero(const View& view) noexcept {
    const auto is_zero = [](float value) { return value <= 0 && value >= 0; };
    const auto is_null = [&](Vec3 v) { return is_zero(v.x) && is_zero(v.y) && is_zero(v.z); };
    return (view.scale && is_zero(*view.scale)) || (view.cone && is_zero(*view.cone)) ||
           (view.fov && is_zero(*view.fov)) || (view.direction && is_null(*view.direction)) ||
           (view.half_extents && is_null(*view.half_extents));
}
inline Status zero_in_view() {
    return invalid("a view's scale, cone, fov, direction or half_extents cannot be 0");
}

inline RlvView pack(const View& view) noexcept {
    auto raw = blank<RlvView>();
    raw.space = view.space;
    copy(view.position, raw.position);
    copy(view.direction.value_or(Vec3{}), raw.direction);
    raw.fov = view.fov.value_or(0.0F);
    raw.scale = view.scale.value_or(0.0F);
    raw.target = bits_or_none(view.target);
    copy(view.half_extents.value_or(Vec3{}), raw.half_extents);
    raw.cone = view.cone.value_or(0.0F);
    return raw;
}

inline View unpack(const RlvView& raw) noexcept {
    View view = View::at(vec3(raw.position));
    view.direction = unless_zero(raw.direction);
    view.fov = unless_zero(raw.fov);
    view.scale = unless_zero(raw.scale);
    view.space = raw.space;
    view.target = id_if_any<ObjectId>(raw.target);
    view.half_extents = unless_zero(raw.half_extents);
    view.cone = unless_zero(raw.cone);
    return view;
}

inline Item unpack(const RlvItem& raw) noexcept {
    Item item;
    item.kind = static_cast<ItemKind>(raw.kind);
    item.object = ObjectId::from_bits(raw.object);
    item.key = raw.key;
    item.since = raw.since;
    item.class_id = ClassId::from_index(raw.class_index);
    item.role = static_cast<Role>(raw.role);
    item.reason = when(raw.reason != 0, static_cast<DespawnReason>(raw.reason));
    item.tier = raw.tier;
    item.wire_id = raw.wire_id;
    return item;
}

inline Call unpack(const RlvCall& raw) {
    Call call;
    call.name = raw.name;
    call.target = raw.target != nullptr ? raw.target : "";
    call.object = id_if_any<ObjectId>(raw.object);
    call.connection = id_if_any<ConnectionId>(raw.connection);
    call.value = raw.value != 0;
    call.names.assign(raw.names, raw.names + raw.name_count);
    call.numbers.assign(raw.numbers, raw.numbers + raw.number_count);
    return call;
}

inline Explanation unpack(const RlvExplanation& raw) {
    return {raw.in_scope != 0, raw.is_forbidden != 0, raw.is_waiting != 0,
            id_if_any<ObjectId>(raw.other_object), std::string()};
}

inline ObjectInfo unpack(const RlvObjectInfo& raw) noexcept {
    ObjectInfo info;
    info.class_id = ClassId::from_index(raw.class_index);
    info.key = raw.key;
    info.owner = id_if_any<ConnectionId>(raw.owner);
    info.parent = id_if_any<ObjectId>(raw.parent);
    info.attached_to = id_if_any<ObjectId>(raw.attached_to);
    info.position = when(raw.has_position != 0, vec3(raw.position));
    info.space = raw.space;
    info.audience = static_cast<Audience>(raw.audience);
    info.cull_distance = raw.cull_distance;
    info.radius = raw.radius;
    info.priority = raw.priority;
    info.period = raw.period;
    info.linger = raw.linger;
    info.is_dormant = raw.is_dormant != 0;
    info.is_preplaced = raw.is_preplaced != 0;
    info.role_swap = raw.role_swap != 0;
    return info;
}

inline Overrides unpack(const RlvOverrides& raw) noexcept {
    return {when(raw.cull_distance >= 0, raw.cull_distance), if_set(raw.period),
            raw.is_dormant != 0, raw.is_torn_off != 0};
}

inline ConnectionInfo unpack(const RlvConnectionInfo& raw) noexcept {
    ConnectionInfo info;
    info.is_replay = raw.is_replay != 0;
    info.parent = id_if_any<ConnectionId>(raw.parent);
    info.spectating = id_if_any<ConnectionId>(raw.spectating);
    info.budget = if_set(raw.budget);
    info.budget_control = when(raw.max_budget != 0, BudgetControl{raw.min_budget, raw.max_budget});
    info.cap = if_set(raw.cap);
    info.look_ahead = if_set(raw.look_ahead);
    info.index = raw.index;
    return info;
}

inline GroupInfo unpack(const RlvGroupInfo& raw) noexcept {
    return {static_cast<GroupKind>(raw.kind), raw.allows_by_default != 0, raw.tier};
}

inline OccluderInfo unpack(const RlvOccluderInfo& raw) noexcept {
    return {raw.space, raw.is_soft != 0, raw.is_enabled != 0};
}

inline Stats unpack(const RlvStats& raw) noexcept {
    return {raw.objects, raw.destroyed, raw.pages, raw.connections, raw.longest_wait};
}

inline ConnectionStats unpack(const RlvConnectionStats& raw) noexcept {
    return {raw.longest_wait, raw.items,     raw.bytes,     raw.forbidden, raw.selected,
            raw.occluded,     raw.lingering, raw.displaced, raw.in_scope,  raw.pending};
}

inline LinkStats unpack(const RlvLinkStats& raw) noexcept {
    return {if_set(raw.budget), unless_zero(raw.round_trip), raw.loss, raw.bytes_in_flight};
}

inline GraphSettings unpack(const RlvGraphSettings& raw) noexcept {
    return {raw.bias, raw.distance_scale, raw.starvation_scale, raw.fast_shared != 0};
}

/// Calls a function whose last parameter takes its answer, a `Raw`, and gives that as a `T`.
template <class T, class Raw, class Function, class... Args>
Result<T> get(Function function, Args... args) {
    auto raw = blank<Raw>();
    if (const RlvStatus code = function(args..., &raw); code != RLV_OK) {
        return failure(code);
    }
    if constexpr (std::is_class_v<Raw>) {
        return unpack(raw);
    } else if constexpr (std::is_same_v<T, ClassId>) {
        return ClassId::from_index(raw);
    } else if constexpr (std::is_same_v<T, std::optional<std::uint32_t>>) {
        return if_set(raw);
    } else if constexpr (std::is_class_v<T>) {
        return T::from_bits(raw);
    } else {
        return static_cast<T>(raw);
    }
}

/// Calls a function that lists `Raw`s, again if the container was too short. An error empties that.
template <class Raw, class Container, class Function, class... Args>
Status fill(Container& out, Function function, Args... args) {
    // Resizing writes every new element, so a short list is not offered all of a large capacity.
    const std::size_t guess = 2 * out.size() + 32;
    out.resize(guess < out.capacity() ? guess : out.capacity());
    std::size_t count = 0;
    RlvStatus code = function(args..., same_layout<Raw>(out.data()), out.size(), &count);
    if (code == RLV_ERROR_BUFFER_TOO_SMALL) {
        out.resize(count);
        code = function(args..., same_layout<Raw>(out.data()), out.size(), &count);
    }
    out.resize(code == RLV_OK ? count : 0);
    return status(code);
}

template <class Function, class... Args> Result<std::string> text(Function function, Args... args) {
    std::string out;
    if (Status outcome = fill<char>(out, function, args...); !outcome.ok()) {
        return outcome;
    }
    out.pop_back();
    return out;
}

template <class Function, class... Args>
Result<std::vector<std::string>> texts(Function function, Args... args) {
    std::string joined;
    if (Status outcome = fill<char>(joined, function, args...); !outcome.ok()) {
        return outcome;
    }
    std::vector<std::string> all;
    for (std::size_t start = 0; start < joined.size(); start += all.back().size() + 1) {
        all.emplace_back(joined.c_str() + start);
    }
    return all;
}

inline Result<std::optional<std::string>> unless_empty(const Result<std::string>& found) {
    if (!found.ok()) {
        return found.status();
    }
    return found.unwrap().empty() ? std::nullopt : std::optional<std::string>(found.unwrap());
}

/// Calls a setter for which RLV_UNSET_FLOAT means "none", so that a game's own -1 does not.
template <class Function, class... Args>
Status set_amount(std::optional<float> amount, Function function, Args... args) {
    if (amount && *amount < 0) {
        return invalid("a distance or a priority cannot be negative: std::nullopt undoes one");
    }
    return status(function(args..., amount.value_or(static_cast<float>(RLV_UNSET_FLOAT))));
}

/// Runs a game's code, and turns an exception into an error. Every caller is a template of one of
/// the game's types, so a program can mix files that are built with and without exceptions.
template <class Function> Status guarded(Function&& function) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        function();
    } catch (const std::exception& thrown) {
        return {ErrorCode::Exception, std::string("a callback threw: ") + thrown.what()};
    } catch (...) {
        return {ErrorCode::Exception, "a callback threw"};
    }
#else
    function();
#endif
    return {};
}

#if defined(__GLIBCXX__) && !defined(_GLIBCXX_HAS_GTHREADS)
/// MinGW's win32 thread model has no std::mutex before GCC 13. No lock is taken on a steady tick.
class Mutex {
public:
    void lock() noexcept {
        while (is_locked_.exchange(true)) {
        }
    }
    void unlock() noexcept { is_locked_ = false; }

private:
    std::atomic<bool> is_locked_{false};
};
#else
using Mutex = std::mutex;
#endif

/// Keeps the first error of callbacks on any threads, until there is a caller to give it to.
class FirstError {
public:
    void note(Status outcome) {
        if (outcome.ok()) {
            return;
        }
        const std::lock_guard<Mutex> lock(mutex_);
        if (!is_set_.exchange(true)) {
            error_ = std::move(outcome);
        }
    }
    Status take() {
        if (!is_set_) {
            return {};
        }
        const std::lock_guard<Mutex> lock(mutex_);
        is_set_ = false;
        return std::exchange(error_, Status());
    }

private:
    Mutex mutex_;
    std::atomic<bool> is_set_{false};
    Status error_;
};

struct Free {
    void operator()(RlvConfig* config) const noexcept { rlv_config_free(config); }
    void operator()(RlvReplicator* net) const noexcept { rlv_replicator_free(net); }
    void operator()(RlvReceiver* receiver) const noexcept { rlv_receiver_free(receiver); }
};

/// Owns the process's warning callback.
class Warnings {
public:
    using Callback = std::function<void(const char*)>;

    static Warnings& instance() {
        static Warnings warnings;
        return warnings;
    }
    ~Warnings() {
        if (callback_) {
            rlv_set_warning_callback(nullptr, nullptr);
        }
    }

    Status set(std::shared_ptr<Callback> callback) {
        const std::lock_guard<Mutex> lock(mutex_);
        const RlvStatus code =
            rlv_set_warning_callback(callback ? &relay : nullptr, callback.get());
        if (code == RLV_OK) {
            callback_.swap(callback);
        }
        return status(code);
    }
    void warn(const std::string& message) {
        const std::lock_guard<Mutex> lock(mutex_);
        if (callback_) {
            (*callback_)(message.c_str());
        }
    }

private:
    static void RLV_CALL relay(void* user, const char* message) noexcept {
        (*static_cast<Callback*>(user))(message);
    }

    Mutex mutex_;
    std::shared_ptr<Callback> callback_;
};

template <class T> struct PartCalls;

} // namespace detail

/// The library's version, such as "0.1.0".
inline const char* version() noexcept { return rlv_version(); }

/// Has `warn(const char*)` take the warnings of every replicator, on any thread. It may not call
/// this library, and what it throws is dropped.
template <class Warn> Status set_warning_callback(Warn warn) {
    auto kept = std::make_shared<Warn>(std::move(warn));
    return detail::Warnings::instance().set(
        std::make_shared<detail::Warnings::Callback>([kept](const char* message) {
            static_cast<void>(detail::guarded([&] { (*kept)(message); }));
        }));
}

/// Drops warnings again, as at the start.
inline Status clear_warning_callback() { return detail::Warnings::instance().set(nullptr); }

// ---- Reading back ----

/// Every fact that the game has stated. It is valid for as long as what gave it is.
class World {
    // A replicator's RlvWorld lasts only until its next change, so each call asks for it anew.
    template <class Function> auto bind(Function function) const noexcept {
        return [this, function](auto... args) -> RlvStatus {
            const RlvWorld* world = world_;
            const RlvStatus code = world != nullptr ? RLV_OK : rlv_world(net_, &world);
            return code == RLV_OK ? function(world, args...) : code;
        };
    }

public:
    /// The number of the last tick, or of the one that is running.
    Result<std::uint64_t> tick() const {
        return detail::get<std::uint64_t, std::uint64_t>(bind(rlv_world_tick));
    }
    /// The config as RON, with the classes that have been added.
    Result<std::string> config() const { return detail::text(bind(rlv_world_config)); }
    Result<std::uint32_t> class_count() const {
        return detail::get<std::uint32_t, std::uint32_t>(bind(rlv_class_count));
    }
    Result<std::string> class_name(ClassId id) const {
        return detail::text(bind(rlv_class_name), id.index());
    }

    Status objects(std::vector<ObjectId>& out) const { return list(RLV_LIST_OBJECTS, 0, out); }
    Result<ObjectInfo> object(ObjectId id) const {
        return detail::get<ObjectInfo, RlvObjectInfo>(bind(rlv_get_object), id.to_bits());
    }
    Result<Overrides> overrides(ObjectId id, ConnectionId viewer) const {
        return detail::get<Overrides, RlvOverrides>(bind(rlv_get_overrides), id.to_bits(),
                                                    viewer.to_bits());
    }
    Status subobjects(ObjectId id, std::vector<ObjectId>& out) const {
        return list(RLV_LIST_SUBOBJECTS, id.to_bits(), out);
    }
    Status dependencies(ObjectId id, std::vector<ObjectId>& out) const {
        return list(RLV_LIST_DEPENDENCIES, id.to_bits(), out);
    }
    Status dependents(ObjectId id, std::vector<ObjectId>& out) const {
        return list(RLV_LIST_DEPENDENTS, id.to_bits(), out);
    }
    /// Without such a dependency, it gives ErrorCode::NotFound.
    Result<Order> dependency_order(ObjectId id, ObjectId on) const {
        return detail::get<Order, std::uint32_t>(bind(rlv_dependency_order), id.to_bits(),
                                                 on.to_bits());
    }
    Status groups_of(ObjectId id, std::vector<GroupId>& out) const {
        return list(RLV_LIST_GROUPS_OF, id.to_bits(), out);
    }
    /// The connections that an object's audience names.
    Status audience(ObjectId id, std::vector<ConnectionId>& out) const {
        return list(RLV_LIST_AUDIENCE, id.to_bits(), out);
    }

    Status connections(std::vector<ConnectionId>& out) const {
        return list(RLV_LIST_CONNECTIONS, 0, out);
    }
    Result<ConnectionInfo> connection(ConnectionId id) const {
        return detail::get<ConnectionInfo, RlvConnectionInfo>(bind(rlv_get_connection),
                                                              id.to_bits());
    }
    Status children(ConnectionId id, std::vector<ConnectionId>& out) const {
        return list(RLV_LIST_CHILDREN, id.to_bits(), out);
    }
    Status owned(ConnectionId id, std::vector<ObjectId>& out) const {
        return list(RLV_LIST_OWNED, id.to_bits(), out);
    }
    Result<std::optional<View>> view(ConnectionId id, std::uint32_t slot = 0) const {
        return view_if_any(bind(rlv_get_view), id.to_bits(), slot);
    }

    Status groups(std::vector<GroupId>& out) const { return list(RLV_LIST_GROUPS, 0, out); }
    Result<GroupInfo> group(GroupId id) const {
        return detail::get<GroupInfo, RlvGroupInfo>(bind(rlv_get_group), id.to_bits());
    }
    Result<std::string> group_name(GroupId id) const {
        return detail::text(bind(rlv_group_name), id.to_bits());
    }
    Status members(GroupId id, std::vector<ObjectId>& out) const {
        return list(RLV_LIST_MEMBERS, id.to_bits(), out);
    }
    Result<bool> group_contains(GroupId id, ObjectId member) const {
        return detail::get<bool, RlvBool>(bind(rlv_group_contains), id.to_bits(), member.to_bits());
    }
    Result<bool> group_allows(GroupId id, ConnectionId viewer) const {
        return detail::get<bool, RlvBool>(bind(rlv_group_allows), id.to_bits(), viewer.to_bits());
    }
    Result<std::optional<View>> group_view(GroupId id, std::uint32_t slot = 0) const {
        return view_if_any(bind(rlv_get_group_view), id.to_bits(), slot);
    }

    Status occluders(std::vector<OccluderId>& out) const {
        return list(RLV_LIST_OCCLUDERS, 0, out);
    }
    Result<OccluderInfo> occluder(OccluderId id) const {
        return detail::get<OccluderInfo, RlvOccluderInfo>(bind(rlv_get_occluder), id.to_bits());
    }
    Result<std::string> occluder_name(OccluderId id) const {
        return detail::text(bind(rlv_occluder_name), id.to_bits());
    }

private:
    friend class Outbox;
    friend class Replicator;
    friend class Viewer;
    template <class T> friend struct detail::PartCalls;

    explicit World(const RlvWorld* world) noexcept : world_(world) {}
    explicit World(const RlvReplicator* net) noexcept : net_(net) {}

    template <class Id>
    Status list(std::uint32_t which, std::uint64_t of, std::vector<Id>& out) const {
        return detail::fill<std::uint64_t>(out, bind(rlv_list), which, of);
    }
    template <class Function>
    static Result<std::optional<View>> view_if_any(Function function, std::uint64_t of,
                                                   std::uint32_t slot) {
        auto raw = detail::blank<RlvView>();
        const RlvStatus code = function(of, slot, &raw);
        if (code != RLV_OK && code != RLV_ERROR_NOT_FOUND) {
            return detail::failure(code);
        }
        return detail::when(code == RLV_OK, detail::unpack(raw));
    }

    const RlvWorld* world_ = nullptr;
    const RlvReplicator* net_ = nullptr;
};

// ---- A game's own filters, prioritizers and nodes ----

/// Some lanes of a batch: bit n is for lane n.
using Mask = std::uint32_t;

/// Up to 32 objects, one in each lane of `mask()`. It is valid until the callback returns.
class Batch {
public:
    static constexpr std::size_t lanes = RLV_LANES;

    /// The lanes that have an object. The others' entries mean nothing.
    Mask mask() const noexcept { return raw_->mask; }
    /// Those that have a position.
    Mask placed() const noexcept { return raw_->placed; }
    /// Those that the viewer owns.
    Mask owned() const noexcept { return raw_->owned; }
    /// The space of those that have a position, if they are sure to share one.
    std::optional<std::uint32_t> space() const noexcept { return detail::if_set(raw_->space); }

    ObjectId object(std::size_t lane) const noexcept {
        return ObjectId::from_bits(raw_->objects[lane]);
    }
    std::uint64_t key(std::size_t lane) const noexcept { return raw_->keys[lane]; }
    Vec3 position(std::size_t lane) const noexcept {
        return {raw_->x[lane], raw_->y[lane], raw_->z[lane]};
    }
    /// One coordinate of every lane, for vector code.
    Span<const float> x() const noexcept { return {raw_->x, lanes}; }
    Span<const float> y() const noexcept { return {raw_->y, lanes}; }
    Span<const float> z() const noexcept { return {raw_->z, lanes}; }

    /// The lanes that have an object, and for which `test(lane)` is true.
    template <class Test> Mask where(Test&& test) const {
        Mask chosen = 0;
        for (std::size_t lane = 0; lane < lanes; lane++) {
            if ((mask() >> lane & 1U) != 0 && test(lane)) {
                chosen |= Mask{1} << lane;
            }
        }
        return chosen;
    }

private:
    template <class T> friend struct detail::PartCalls;
    explicit Batch(const RlvBatch* raw) noexcept : raw_(raw) {}

    const RlvBatch* raw_;
};

/// The connection that a callback decides for. It is valid until that returns.
class Viewer {
public:
    ConnectionId connection() const noexcept { return ConnectionId::from_bits(raw_->connection); }
    World world() const noexcept { return World(raw_->world); }
    /// Its own views, its children's, and those that it shares.
    Span<const Eye> views() const noexcept {
        return {detail::same_layout<const Eye>(raw_->eyes), raw_->eye_count};
    }
    /// The connection and its split-screen children.
    Span<const ConnectionId> family() const noexcept {
        return {detail::same_layout<const ConnectionId>(raw_->family), raw_->family_count};
    }

private:
    template <class T> friend struct detail::PartCalls;
    explicit Viewer(const RlvViewer* raw) noexcept : raw_(raw) {}

    const RlvViewer* raw_;
};

/// What filters, prioritizers and nodes share. Their const methods run on several threads at once,
/// and the others alone. None can call the replicator. Overrides must be public.
class Part {
public:
    virtual ~Part() = default;
    /// Runs at the start of each tick. It returns whether its answers may have changed by
    /// themselves.
    virtual bool prepare(const World& /*world*/) { return false; }
    /// Handles a Replicator::call_driver(). An error refuses it, with that message.
    virtual Status call(const World& /*world*/, const Call& /*request*/) {
        return {ErrorCode::Refused, "it takes no calls"};
    }
};

/// An Iris filter. Nothing that it selects gets past the owner, audience and group rules.
class Filter : public Part {
public:
    /// The objects that the viewer wants.
    virtual Mask filter(const Viewer& viewer, const Batch& batch) const = 0;
};

/// An Iris prioritizer.
class Prioritizer : public Part {
public:
    /// Sets priorities by lane. All start at 1.
    virtual void prioritize(const Viewer& viewer, const Batch& batch,
                            Span<float> priorities) const = 0;
};

/// A RepGraph node. In a `final` class, a method that is not overridden costs nothing.
class Node : public Part {
public:
    /// The objects that the viewer wants.
    virtual Mask gather(const Viewer& /*viewer*/, const Batch& batch) const { return batch.mask(); }
    /// The objects whose updates are to wait, given the ticks since each was last sent.
    virtual Mask pace(const Viewer& /*viewer*/, const Batch& /*batch*/,
                      Span<const std::uint32_t> /*since_sent*/) const {
        return 0;
    }
};

/// What a part promises.
struct PartOptions {
    /// Its answers stand while neither the world nor the views change, no call reaches it, and
    /// prepare() returns false. That makes a quiet tick free.
    bool only_reports_changes = false;
};

/// Makes a part for one use of it in a config, from its settings as a JSON object, or refuses them.
/// Under Iris it is also tried with `{}`, for the part that has the kind's own name.
template <class T> using Factory = std::function<Result<std::shared_ptr<T>>(std::string_view)>;

namespace detail {

/// A config's factories, which its replicators share.
struct Kinds {
    /// It is held while a replicator is made, since the factories learn of that from `errors`.
    Mutex mutex;
    FirstError* errors = nullptr;
    std::string refusal;
    std::vector<std::shared_ptr<void>> factories;
};

/// The callbacks of an RlvPart, for the game's class `T`.
template <class T> struct PartCalls {
    struct Kind {
        Kinds* kinds;
        Factory<T> make;
    };
    struct Instance {
        std::shared_ptr<T> part;
        FirstError* errors = nullptr;
        Status refusal;
        /// Whether it has thrown since the start of the last tick, and whether that was in
        /// `prepare`.
        std::atomic<bool> has_failed{false};
        bool is_unprepared = false;
    };

    static const char* RLV_CALL create(void* user, const char* settings, void** out) noexcept {
        Kind& kind = *static_cast<Kind*>(user);
        Status refusal;
        const Status thrown = guarded([&] {
            Result<std::shared_ptr<T>> made = kind.make(settings);
            if (!made.ok()) {
                refusal = made.status();
            } else if (!made.unwrap()) {
                refusal = invalid("its factory gave a null pointer");
            } else {
                auto instance = std::make_unique<Instance>();
                instance->part = std::move(made).unwrap();
                instance->errors = kind.kinds->errors;
                *out = instance.release();
            }
        });
        if (thrown.ok() && refusal.ok()) {
            return nullptr;
        }
        kind.kinds->refusal = thrown.ok() ? refusal.message() : thrown.message();
        return kind.kinds->refusal.c_str();
    }

    static void RLV_CALL destroy(void* instance) noexcept {
        delete static_cast<Instance*>(instance);
    }

    static RlvBool RLV_CALL prepare(void* instance, const RlvWorld* world) noexcept {
        Instance& self = *static_cast<Instance*>(instance);
        // An answer that an exception has replaced must not be kept.
        const bool had_failed = self.has_failed.exchange(false);
        bool has_changed = true;
        run(instance, [&](T& part) { has_changed = part.prepare(World(world)); });
        self.is_unprepared = self.has_failed;
        return has_changed || had_failed;
    }

    static const char* RLV_CALL call(void* instance, const RlvWorld* world,
                                     const RlvCall* raw) noexcept {
        Instance& self = *static_cast<Instance*>(instance);
        Status thrown =
            guarded([&] { self.refusal = self.part->call(World(world), unpack(*raw)); });
        if (!thrown.ok()) {
            self.refusal = std::move(thrown);
        }
        return self.refusal.ok() ? nullptr : self.refusal.message();
    }

    static Mask RLV_CALL select(void* instance, const RlvViewer* viewer,
                                const RlvBatch* batch) noexcept {
        // A part that throws selects nothing, so that a fault cannot show what it was to hide.
        Mask chosen = 0;
        if (static_cast<Instance*>(instance)->is_unprepared) {
            return chosen;
        }
        run(instance, [&](const T& part) {
            if constexpr (std::is_base_of_v<Filter, T>) {
                chosen = part.filter(Viewer(viewer), Batch(batch));
            } else {
                chosen = part.gather(Viewer(viewer), Batch(batch));
            }
        });
        return chosen;
    }

    static void RLV_CALL prioritize(void* instance, const RlvViewer* viewer, const RlvBatch* batch,
                                    float* priorities) noexcept {
        run(instance, [&](const T& part) {
            part.prioritize(Viewer(viewer), Batch(batch), {priorities, Batch::lanes});
        });
    }

    static Mask RLV_CALL hold(void* instance, const RlvViewer* viewer, const RlvBatch* batch,
                              const std::uint32_t* since_sent) noexcept {
        Mask held = 0;
        run(instance, [&](const T& part) {
            held = part.pace(Viewer(viewer), Batch(batch), {since_sent, Batch::lanes});
        });
        return held;
    }

    template <class Function> static void run(void* instance, Function function) noexcept {
        Instance& self = *static_cast<Instance*>(instance);
        Status outcome = guarded([&] { function(*self.part); });
        if (!outcome.ok()) {
            self.has_failed = true;
            self.errors->note(std::move(outcome));
        }
    }
};

template <class Function> struct FilterOf final : Filter {
    explicit FilterOf(Function kept) : function(std::move(kept)) {}
    Mask filter(const Viewer& viewer, const Batch& batch) const override {
        return function(viewer, batch);
    }
    Function function;
};

template <class Function> struct PrioritizerOf final : Prioritizer {
    explicit PrioritizerOf(Function kept) : function(std::move(kept)) {}
    void prioritize(const Viewer& viewer, const Batch& batch,
                    Span<float> priorities) const override {
        function(viewer, batch, priorities);
    }
    Function function;
};

template <class Function> struct NodeOf final : Node {
    explicit NodeOf(Function kept) : function(std::move(kept)) {}
    Mask gather(const Viewer& viewer, const Batch& batch) const override {
        return function(viewer, batch);
    }
    Function function;
};

/// A factory that gives every use the same part, and takes no settings.
template <class T, class Function> Factory<T> sharing(Function function) {
    auto part = std::make_shared<T>(std::move(function));
    return [part](std::string_view settings) -> Result<std::shared_ptr<T>> {
        if (settings != "{}") {
            return Status(ErrorCode::Config,
                          "it takes no settings, and got " + std::string(settings));
        }
        return part;
    };
}

/// All that a replicator owns. The C object is last, so it is freed before what it calls.
struct ReplicatorState {
    std::shared_ptr<Kinds> kinds;
    FirstError errors;
    std::shared_ptr<void> recorder;
    std::vector<RlvSender*> senders;
    std::unique_ptr<RlvReplicator, Free> net;
};

} // namespace detail

// ---- Configs ----

/// A game's settings and classes. Replicators that are made from it outlive it safely.
class Config {
public:
    static Result<Config> from_ron(CString ron) { return make(rlv_config_parse, ron); }
    static Result<Config> load(CString path) { return make(rlv_config_load, path); }

    Status set_driver(DriverKind driver) {
        return detail::status(rlv_config_set_driver(raw_.get(), detail::constant(driver)));
    }
    /// 0 is one for each core, and 1 is none but the caller's.
    Status set_threads(std::uint32_t threads) {
        return detail::status(rlv_config_set_threads(raw_.get(), threads));
    }

    /// Adds a kind of filter that the config can name, from a function like Filter::filter().
    template <class Function>
    Status add_filter(CString kind, Function filter, PartOptions options = {}) {
        using T = detail::FilterOf<Function>;
        return add_part<T>(kind, detail::sharing<T>(std::move(filter)), options);
    }
    /// As add_filter(), from a function like Prioritizer::prioritize().
    template <class Function>
    Status add_prioritizer(CString kind, Function prioritize, PartOptions options = {}) {
        using T = detail::PrioritizerOf<Function>;
        return add_part<T>(kind, detail::sharing<T>(std::move(prioritize)), options);
    }
    /// As add_filter(), from a function like Node::gather().
    template <class Function>
    Status add_node(CString kind, Function gather, PartOptions options = {}) {
        using T = detail::NodeOf<Function>;
        return add_part<T>(kind, detail::sharing<T>(std::move(gather)), options);
    }

    /// Adds a kind from a class `T` that derives from Filter, Prioritizer or Node.
    template <class T> Status add_part(CString kind, Factory<T> factory, PartOptions options = {}) {
        constexpr bool is_filter = std::is_base_of_v<Filter, T>;
        constexpr bool is_prioritizer = std::is_base_of_v<Prioritizer, T>;
        static_assert(is_filter + is_prioritizer + std::is_base_of_v<Node, T> == 1,
                      "a part derives from one of Filter, Prioritizer and Node");
        if (!factory) {
            return {ErrorCode::Null, "`factory` is empty"};
        }
        using Calls = detail::PartCalls<T>;
        auto kept = std::make_shared<typename Calls::Kind>(
            typename Calls::Kind{kinds_.get(), std::move(factory)});
        auto part = detail::blank<RlvPart>();
        part.flags = options.only_reports_changes ? RLV_PART_ONLY_REPORTS_CHANGES : 0;
        part.user = kept.get();
        part.create = &Calls::create;
        part.destroy = &Calls::destroy;
        part.prepare = &Calls::prepare;
        part.call = &Calls::call;
        if (kinds_) {
            kinds_->factories.push_back(std::move(kept));
        }
        if constexpr (is_filter) {
            part.select = &Calls::select;
            return detail::status(rlv_config_add_filter(raw_.get(), kind.c_str(), &part));
        } else if constexpr (is_prioritizer) {
            part.prioritize = &Calls::prioritize;
            return detail::status(rlv_config_add_prioritizer(raw_.get(), kind.c_str(), &part));
        } else {
            // Unless `T` is final, the factory may make a class that overrides more than it does.
            constexpr bool gathers = !std::is_same_v<decltype(&T::gather), decltype(&Node::gather)>;
            constexpr bool paces = !std::is_same_v<decltype(&T::pace), decltype(&Node::pace)>;
            part.select = gathers || !std::is_final_v<T> ? &Calls::select : nullptr;
            part.hold = paces || !std::is_final_v<T> ? &Calls::hold : nullptr;
            return detail::status(rlv_config_add_node(raw_.get(), kind.c_str(), &part));
        }
    }

private:
    friend class Replicator;
    Config() = default;

    template <class Function> static Result<Config> make(Function function, CString text) {
        Config config;
        RlvConfig* raw = nullptr;
        if (const RlvStatus code = function(text.c_str(), &raw); code != RLV_OK) {
            return detail::failure(code);
        }
        config.raw_.reset(raw);
        return config;
    }

    std::shared_ptr<detail::Kinds> kinds_ = std::make_shared<detail::Kinds>();
    std::unique_ptr<RlvConfig, detail::Free> raw_;
};

// ---- Sending ----

/// The items that one client is offered on this tick, most urgent first. Stop at any point: the
/// rest stays pending. It is valid for as long as what gave it is, for one thread at a time.
class Outbox {
public:
    ConnectionId connection() const noexcept { return ConnectionId::from_bits(connection_); }

    /// The world, to read while writing.
    World world() const noexcept {
        if (sender_ == nullptr) {
            return World(net_);
        }
        // If this fails, the world is null and so gives errors.
        const RlvWorld* raw = nullptr;
        rlv_sender_world(sender_, &raw);
        return World(raw);
    }

    /// The item to write next, while there is one and any budget is left. It stays on offer until
    /// it is sent or skipped, or the packet is closed.
    Result<std::optional<Item>> next_item() {
        auto raw = detail::blank<RlvItem>();
        if (const RlvStatus code = route(rlv_sender_next, rlv_outbox_next, &raw); code != RLV_OK) {
            return detail::failure(code);
        }
        return detail::when(raw.kind != RLV_ITEM_NONE, detail::unpack(raw));
    }
    /// Says that the item on offer was written, in so many bytes.
    Status sent(std::size_t bytes) {
        return detail::status(route(rlv_sender_sent, rlv_outbox_sent, bytes));
    }
    /// Passes over the item on offer, which stays pending for the next tick.
    Status skip() { return detail::status(route(rlv_sender_skip, rlv_outbox_skip)); }
    /// Takes the game's other traffic to this client out of its budget.
    Status charge(std::size_t bytes) {
        return detail::status(route(rlv_sender_charge, rlv_outbox_charge, bytes));
    }

    /// Whether the client is sure to have an object by the time that it applies what comes next.
    Result<bool> surely_holds(ObjectId object) const {
        return detail::get<bool, RlvBool>([&](RlvBool* out) {
            return route(rlv_sender_surely_holds, rlv_outbox_surely_holds, object.to_bits(), out);
        });
    }
    /// The id that the packet being written will have, for its header.
    Result<PacketId> packet_id() const {
        return detail::get<PacketId, std::uint64_t>([&](std::uint64_t* out) {
            return route(rlv_sender_packet_id, rlv_outbox_packet_id, out);
        });
    }
    /// Ends the packet being written, and gives its id. There is none if the packet is empty, or
    /// delivery is not `Acked`.
    Result<std::optional<PacketId>> close_packet() {
        RlvBool any = 0;
        std::uint64_t id = 0;
        const RlvStatus code = route(rlv_sender_close_packet, close_and_compare, &any, &id);
        if (code != RLV_OK) {
            return detail::failure(code);
        }
        return detail::when(any != 0, PacketId::from_bits(id));
    }

    /// Hands every item that the budget allows to `write(const Item&)`, which returns the bytes
    /// that it wrote. If that throws, the exception reaches the caller and the item stays on offer.
    template <class Write> Status drain(Write&& write) {
        auto raw = detail::blank<RlvItem>();
        return detail::status(offer_each(raw, [&](const Item& item, std::size_t& bytes) {
            bytes = static_cast<std::size_t>(write(item));
            return true;
        }));
    }

    /// Fills `out` with the next items as far as the budget goes, and gives the part that it
    /// filled. Each counts as sent, so the game must write them all, and charge() what they take
    /// beyond `sizes`.
    Result<Span<Item>> take(const ItemSizes& sizes, Span<Item> out) {
        std::size_t count = 0;
        const RlvStatus code =
            sender_ != nullptr ? take_in_bulk(sizes, out, count) : take_singly(sizes, out, count);
        if (code != RLV_OK) {
            return detail::failure(code);
        }
        return Span<Item>(out.data(), count);
    }

    /// Has `write(const Item&, Packet&)` append items to `packet` until the next would make it
    /// longer than `max_len`, and closes it. It gives whether it holds any, so call it until that
    /// is false.
    ///
    /// `packet` is any container of bytes with size() and resize(). What it holds at first is its
    /// header, which does not count against the budget. An item that does not fit is removed, and
    /// written again into the next packet, so `write` should have no other effect. One that is too
    /// long for any packet is skipped, with a warning. If `write` throws, the packet stays open.
    template <class Packet, class Write>
    Result<bool> fill_packet(Packet& packet, std::size_t max_len, Write&& write) {
        bool any = false;
        const auto append = [&](const Item& item, std::size_t& bytes) {
            const std::size_t before = packet.size();
            write(item, packet);
            const std::size_t after = packet.size();
            if (after > max_len) {
                packet.resize(before);
                return false;
            }
            any = true;
            bytes = after > before ? after - before : 0;
            return true;
        };
        auto raw = detail::blank<RlvItem>();
        for (;;) {
            if (const RlvStatus code = offer_each(raw, append); code != RLV_OK) {
                return detail::failure(code);
            }
            if (any || raw.kind == RLV_ITEM_NONE) {
                break;
            }
            if (Status skipped = skip_too_long(raw, max_len); !skipped.ok()) {
                return skipped;
            }
        }
        if (const auto closed = close_packet(); !closed.ok()) {
            return closed.status();
        }
        return any;
    }

private:
    friend class Outboxes;
    friend class Replicator;

    explicit Outbox(RlvSender* sender) noexcept : sender_(sender) {
        // This fails only after a panic, which each later call then reports.
        rlv_sender_connection(sender, &connection_);
    }
    Outbox(RlvReplicator* net, ConnectionId id) noexcept : net_(net), connection_(id.to_bits()) {}

    /// C has each call twice: for a lent sender, and for a replicator and a connection.
    template <class OfSender, class OfConnection, class... Args>
    RlvStatus route(OfSender of_sender, OfConnection of_connection, Args... args) const {
        return sender_ != nullptr ? of_sender(sender_, args...)
                                  : of_connection(net_, connection_, args...);
    }

    /// rlv_outbox_close_packet() gives no id, so this looks at whether it used one up.
    static RlvStatus close_and_compare(RlvReplicator* net, RlvConnection connection, RlvBool* any,
                                       std::uint64_t* id) noexcept {
        std::uint64_t next = 0;
        RlvStatus code = rlv_outbox_packet_id(net, connection, id);
        if (code == RLV_OK) {
            code = rlv_outbox_close_packet(net, connection);
        }
        if (code == RLV_OK) {
            code = rlv_outbox_packet_id(net, connection, &next);
        }
        *any = next != *id ? 1 : 0;
        return code;
    }

    /// Offers items until there are none, or `write` declines one, which `raw` then holds.
    template <class Write> RlvStatus offer_each(RlvItem& raw, const Write& write) {
        for (;;) {
            RlvStatus code = route(rlv_sender_next, rlv_outbox_next, &raw);
            std::size_t bytes = 0;
            if (code != RLV_OK || raw.kind == RLV_ITEM_NONE || !write(detail::unpack(raw), bytes)) {
                return code;
            }
            code = route(rlv_sender_sent, rlv_outbox_sent, bytes);
            if (code != RLV_OK) {
                return code;
            }
        }
    }

    Status skip_too_long(const RlvItem& raw, std::size_t max_len) {
        detail::Warnings::instance().warn("an item of the object with the key " +
                                          std::to_string(raw.key) + " does not fit in " +
                                          std::to_string(max_len) + " bytes");
        return skip();
    }

    RlvStatus take_in_bulk(const ItemSizes& sizes, Span<Item> out, std::size_t& count) {
        auto raw_sizes = detail::blank<RlvItemSizes>();
        raw_sizes.spawn = sizes.spawn;
        raw_sizes.update = sizes.update;
        raw_sizes.despawn = sizes.despawn;
        raw_sizes.tear_off = sizes.tear_off;
        raw_sizes.fast_shared = sizes.fast_shared;
        constexpr std::size_t chunk = 64;
        RlvItem raw[chunk];
        std::size_t taken = chunk;
        while (taken == chunk && count < out.size()) {
            const std::size_t room = out.size() - count;
            raw[0].size = sizeof raw[0];
            const RlvStatus code =
                rlv_sender_take(sender_, &raw_sizes, raw, room < chunk ? room : chunk, &taken);
            if (code != RLV_OK) {
                return code;
            }
            for (std::size_t i = 0; i < taken; i++) {
                out[count++] = detail::unpack(raw[i]);
            }
        }
        return RLV_OK;
    }

    RlvStatus take_singly(const ItemSizes& sizes, Span<Item> out, std::size_t& count) {
        auto raw = detail::blank<RlvItem>();
        return offer_each(raw, [&](const Item& item, std::size_t& bytes) {
            if (count == out.size()) {
                return false;
            }
            out[count++] = item;
            bytes = size_of(item.kind, sizes);
            return true;
        });
    }

    static std::uint32_t size_of(ItemKind kind, const ItemSizes& sizes) noexcept {
        switch (kind) {
        case ItemKind::Spawn: return sizes.spawn;
        case ItemKind::Update: return sizes.update;
        case ItemKind::Despawn: return sizes.despawn;
        case ItemKind::TearOff: return sizes.tear_off;
        case ItemKind::FastShared: return sizes.fast_shared;
        }
        return sizes.spawn;
    }

    RlvSender* sender_ = nullptr;
    RlvReplicator* net_ = nullptr;
    RlvConnection connection_ = RLV_NONE;
};

/// The outbox of each client that has items on offer, lent until this is destroyed. Each can go to
/// another thread. Meanwhile, every call on the replicator gives ErrorCode::Busy.
class Outboxes {
public:
    class Iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = Outbox;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = Outbox;

        Iterator() = default;
        Outbox operator*() const noexcept { return Outbox(*at_); }
        Iterator& operator++() noexcept {
            ++at_;
            return *this;
        }
        Iterator operator++(int) noexcept { return Iterator(at_++); }
        friend bool operator==(Iterator a, Iterator b) noexcept { return a.at_ == b.at_; }
        friend bool operator!=(Iterator a, Iterator b) noexcept { return a.at_ != b.at_; }

    private:
        friend class Outboxes;
        explicit Iterator(RlvSender* const* at) noexcept : at_(at) {}

        RlvSender* const* at_ = nullptr;
    };

    Outboxes(Outboxes&& other) noexcept
        : state_(std::move(other.state_)), senders_(std::exchange(other.senders_, {})) {}
    Outboxes(const Outboxes&) = delete;
    Outboxes& operator=(const Outboxes&) = delete;
    Outboxes& operator=(Outboxes&&) = delete;
    ~Outboxes() {
        if (state_) {
            rlv_return_senders(state_->net.get());
        }
    }

    std::size_t size() const noexcept { return senders_.size(); }
    bool empty() const noexcept { return senders_.empty(); }
    Outbox operator[](std::size_t index) const noexcept { return Outbox(senders_[index]); }
    Iterator begin() const noexcept { return Iterator(senders_.begin()); }
    Iterator end() const noexcept { return Iterator(senders_.end()); }

private:
    friend class Replicator;
    Outboxes(std::shared_ptr<detail::ReplicatorState> state, std::size_t count) noexcept
        : state_(std::move(state)), senders_(state_->senders.data(), count) {}

    std::shared_ptr<detail::ReplicatorState> state_;
    Span<RlvSender* const> senders_;
};

/// A client's record of the packets that it has applied.
class PacketReceiver {
public:
    PacketReceiver() noexcept {
        // This fails only for a null pointer.
        RlvReceiver* raw = nullptr;
        rlv_receiver_new(&raw);
        raw_.reset(raw);
    }

    /// Whether to apply the packet with this wire id. If so, it will be acked. A receiver that has
    /// been moved from accepts nothing.
    [[nodiscard]] bool accept(std::uint16_t id) noexcept {
        RlvBool apply = 0;
        return rlv_receiver_accept(raw_.get(), id, &apply) == RLV_OK && apply != 0;
    }
    /// What to send the server, once there has been a packet.
    [[nodiscard]] std::optional<Acks> acks() const noexcept {
        RlvBool any = 0;
        Acks out;
        const RlvStatus code = rlv_receiver_acks(raw_.get(), &any, &out.latest, &out.earlier);
        return detail::when(code == RLV_OK && any != 0, out);
    }

private:
    std::unique_ptr<RlvReceiver, detail::Free> raw_;
};

// ---- The replicator ----

/// A world of objects, connections and groups. Where a setter takes an optional, an empty one lifts
/// the limit or goes back to the class's value, and so does a count of UINT32_MAX.
class Replicator {
public:
    static Result<Replicator> create(const Config& config) {
        if (!config.kinds_) {
            return Status(ErrorCode::Null, "the config has been moved from");
        }
        auto state = std::make_shared<detail::ReplicatorState>();
        state->kinds = config.kinds_;
        const std::lock_guard<detail::Mutex> lock(config.kinds_->mutex);
        config.kinds_->errors = &state->errors;
        RlvReplicator* net = nullptr;
        if (const RlvStatus code = rlv_replicator_new(config.raw_.get(), &net); code != RLV_OK) {
            return detail::failure(code);
        }
        state->net.reset(net);
        return Replicator(std::move(state));
    }

    Replicator(Replicator&&) noexcept = default;
    Replicator& operator=(Replicator&&) noexcept = default;
    Replicator(const Replicator&) = delete;
    Replicator& operator=(const Replicator&) = delete;
    ~Replicator() = default;

    /// Works out every connection's scope and what to send it, and gives the tick's number. If one
    /// of the game's parts has thrown since the last tick, this one still runs, and gives that
    /// error.
    Result<std::uint64_t> tick() {
        if (const RlvStatus code = rlv_tick(raw()); code != RLV_OK) {
            return detail::failure(code);
        }
        if (Status thrown = state_->errors.take(); !thrown.ok()) {
            return thrown;
        }
        return last_tick();
    }
    Result<std::uint64_t> last_tick() const {
        return detail::get<std::uint64_t, std::uint64_t>(rlv_last_tick, raw());
    }
    World world() const noexcept { return World(raw()); }
    Result<DriverKind> driver() const {
        return detail::get<DriverKind, std::uint32_t>(rlv_driver, raw());
    }
    /// The number of threads that a busy tick uses.
    Result<std::uint32_t> threads() const {
        return detail::get<std::uint32_t, std::uint32_t>(rlv_threads, raw());
    }
    /// While culling is off, all that is allowed is in scope.
    Status set_cull(bool on) { return run(rlv_set_cull, on); }
    /// Switches the library's check of itself, which visits every pair on every tick.
    Status set_validate(bool on) { return run(rlv_set_validate, on); }
    /// The first fault that validation has found, which is a bug in the library.
    Result<std::optional<std::string>> inconsistency() const {
        return detail::unless_empty(detail::text(rlv_inconsistency, raw()));
    }

    // Classes and objects.

    /// Rust calls this `class`.
    Result<ClassId> find_class(CString name) const {
        return detail::get<ClassId, std::uint32_t>(rlv_find_class, raw(), name.c_str());
    }
    /// `ron` is its fields as in a config, such as `(extends: "Door", cull_distance: 50000)`.
    Result<ClassId> add_class(CString name, CString ron) {
        return detail::get<ClassId, std::uint32_t>(rlv_add_class, raw(), name.c_str(), ron.c_str());
    }
    Result<ObjectId> spawn(const Object& object) {
        return detail::get<ObjectId, RlvObject>(rlv_spawn, raw(), &object.desc_);
    }
    /// Destroys an object and its subobjects.
    Status destroy(ObjectId object) { return run(rlv_destroy, object); }
    /// Ends an object's replication, and leaves it on the clients that have it in scope.
    Status tear_off(ObjectId object) { return run(rlv_tear_off, object); }
    Status tear_off_for(ObjectId object, ConnectionId connection) {
        return run(rlv_tear_off_for, object, connection);
    }
    /// Ends an object as a one-off event, which is dropped if it has not gone within `ttl` ticks.
    Status emit(ObjectId object, std::uint32_t ttl) { return run(rlv_emit, object, ttl); }
    Result<std::uint64_t> key(ObjectId object) const {
        return ask<std::uint64_t, std::uint64_t>(rlv_object_key, object);
    }
    Status set_position(ObjectId object, Vec3 position) {
        return run(rlv_set_position, object, position.x, position.y, position.z);
    }
    /// Applies the valid entries even if others are refused, and gives the first refusal. `codes`
    /// is empty, or gets one for each object.
    Status set_positions(Span<const ObjectId> objects, Span<const Vec3> positions,
                         Span<ErrorCode> codes = {}) {
        if (positions.size() != objects.size()) {
            return detail::invalid("`positions` must be as long as `objects`");
        }
        return set_positions_strided(objects, detail::floats(positions.data()), sizeof(Vec3),
                                     codes);
    }
    /// As set_positions(), from the game's own structs: three floats every `stride` bytes.
    Status set_positions_strided(Span<const ObjectId> objects, const float* first,
                                 std::size_t stride, Span<ErrorCode> codes = {}) {
        if (!codes.empty() && codes.size() != objects.size()) {
            return detail::invalid("`codes` must be empty, or as long as `objects`");
        }
        RlvStatus* statuses =
            codes.empty() ? nullptr : detail::same_layout<RlvStatus>(codes.data());
        return run(rlv_set_positions, detail::same_layout<const RlvObject>(objects.data()), first,
                   stride, objects.size(), statuses);
    }
    Status set_space(ObjectId object, std::uint32_t space) {
        return run(rlv_set_space, object, space);
    }

    // Rules.

    Status set_owner(ObjectId object, std::optional<ConnectionId> owner) {
        return run(rlv_set_owner, object, detail::bits_or_none(owner));
    }
    /// Whether the owner has Role::Authority, and not Role::Autonomous.
    Status set_role_swap(ObjectId object, bool on) { return run(rlv_set_role_swap, object, on); }
    /// Says who is allowed to know about an object. Nothing overrides it.
    Status set_audience(ObjectId object, Audience audience,
                        Span<const ConnectionId> connections = {}) {
        return run(rlv_set_audience, object, audience,
                   detail::same_layout<const RlvConnection>(connections.data()),
                   connections.size());
    }
    Status set_cull_distance(ObjectId object, std::optional<float> distance) {
        return detail::set_amount(distance, rlv_set_cull_distance, raw(), object.to_bits());
    }
    Status set_cull_distance_for(ObjectId object, ConnectionId connection,
                                 std::optional<float> distance) {
        return detail::set_amount(distance, rlv_set_cull_distance_for, raw(), object.to_bits(),
                                  connection.to_bits());
    }
    Status set_radius(ObjectId object, std::optional<float> radius) {
        return detail::set_amount(radius, rlv_set_radius, raw(), object.to_bits());
    }
    Status set_linger(ObjectId object, std::optional<std::uint32_t> ticks) {
        return run(rlv_set_linger, object, ticks);
    }
    /// Puts an object in scope exactly when its carrier is, as far as its own rules allow.
    Status attach(ObjectId object, ObjectId carrier) { return run(rlv_attach, object, carrier); }
    Status detach(ObjectId object) { return run(rlv_detach, object); }
    /// Makes an object wanted whenever `on` is in scope.
    Status add_dependency(ObjectId object, ObjectId on, Order order = Order::After) {
        return run(rlv_add_dependency, object, on, order);
    }
    Status remove_dependency(ObjectId object, ObjectId on) {
        return run(rlv_remove_dependency, object, on);
    }

    // Connections.

    Result<ConnectionId> connect() {
        return detail::get<ConnectionId, RlvConnection>(rlv_connect, raw());
    }
    /// Adds a split-screen player. The parent uses its views, and gets all the output.
    Result<ConnectionId> connect_child(ConnectionId parent) {
        return detail::get<ConnectionId, RlvConnection>(rlv_connect_child, raw(), parent.to_bits());
    }
    /// Adds a client that uses the views of all others.
    Result<ConnectionId> connect_replay() {
        return detail::get<ConnectionId, RlvConnection>(rlv_connect_replay, raw());
    }
    Status disconnect(ConnectionId connection) { return run(rlv_disconnect, connection); }
    /// Sets the view in slot 0.
    Status set_view(ConnectionId connection, const View& view) {
        return set_view_slot(connection, 0, view);
    }
    Status set_view_slot(ConnectionId connection, std::uint32_t slot,
                         const std::optional<View>& view) {
        if (!view) {
            return run(rlv_remove_view, connection, slot);
        }
        if (detail::has_zero(*view)) {
            return detail::zero_in_view();
        }
        const RlvView packed = detail::pack(*view);
        return run(rlv_set_view, connection, slot, &packed);
    }
    /// Limits how many root objects are in scope only because they are in range.
    Status set_cap(ConnectionId connection, std::optional<std::uint32_t> objects) {
        return run(rlv_set_cap, connection, objects);
    }
    /// Sets the bytes a tick that a connection may be sent.
    Status set_budget(ConnectionId connection, std::optional<std::uint32_t> bytes) {
        return run(rlv_set_budget, connection, bytes);
    }
    Status set_budget_control(ConnectionId connection, std::optional<BudgetControl> control) {
        if (control && control->max_bytes == 0) {
            return detail::invalid("`max_bytes` cannot be 0: std::nullopt stops budget control");
        }
        const BudgetControl bounds = control.value_or(BudgetControl{});
        return run(rlv_set_budget_control, connection, bounds.min_bytes, bounds.max_bytes);
    }
    /// Has a connection see what a player sees as well.
    Status spectate(ConnectionId connection, std::optional<ConnectionId> player) {
        return run(rlv_spectate, connection, detail::bits_or_none(player));
    }

    // Groups.

    /// Adds an empty group that allows nobody. Without a name, one is made up.
    Result<GroupId> create_group(GroupKind kind, std::optional<CString> name = std::nullopt) {
        return detail::get<GroupId, RlvGroup>(rlv_create_group, raw(), detail::constant(kind),
                                              detail::text_or_null(name));
    }
    Result<GroupId> find_group(CString name) const {
        return ask<GroupId, RlvGroup>(rlv_find_group, name);
    }
    Status destroy_group(GroupId group) { return run(rlv_destroy_group, group); }
    Status clear_group(GroupId group) { return run(rlv_clear_group, group); }
    Status set_group_kind(GroupId group, GroupKind kind) {
        return run(rlv_set_group_kind, group, kind);
    }
    /// Whether it allows the connections whose status in it was never set.
    Status set_group_default(GroupId group, bool allowed) {
        return run(rlv_set_group_default, group, allowed);
    }
    Status set_group_tier(GroupId group, std::uint32_t level) {
        return run(rlv_set_group_tier, group, level);
    }
    /// Sets or removes a view that serves every connection that the group allows.
    Status set_group_view(GroupId group, std::uint32_t slot, const std::optional<View>& view) {
        if (!view) {
            return run(rlv_remove_group_view, group, slot);
        }
        if (detail::has_zero(*view)) {
            return detail::zero_in_view();
        }
        const RlvView packed = detail::pack(*view);
        return run(rlv_set_group_view, group, slot, &packed);
    }
    Status add_to_group(GroupId group, ObjectId object) {
        return run(rlv_add_to_group, group, object);
    }
    Status remove_from_group(GroupId group, ObjectId object) {
        return run(rlv_remove_from_group, group, object);
    }
    Status allow(GroupId group, ConnectionId connection, bool allowed) {
        return run(rlv_allow, group, connection, allowed);
    }
    /// As allow(), for every present connection.
    Status allow_all(GroupId group, bool allowed) { return run(rlv_allow_all, group, allowed); }

    // Occluders. Each copies its arrays.

    Result<OccluderId> add_walls(Span<const Wall> walls, const Occluder& occluder = {}) {
        return add_occluder(rlv_add_walls, occluder, detail::floats(walls.data()), walls.size());
    }
    /// Squares on the ground in rows of `width`, from the low corner `origin`. 0 is an open square.
    Result<OccluderId> add_tiles(Vec2 origin, float tile_size, std::uint32_t width,
                                 Span<const std::uint8_t> blocked, const Occluder& occluder = {}) {
        return add_occluder(rlv_add_tiles, occluder, detail::floats(&origin), tile_size, width,
                            blocked.data(), blocked.size());
    }
    Result<OccluderId> add_box(Vec3 low, Vec3 high, const Occluder& occluder = {}) {
        return add_occluder(rlv_add_box, occluder, detail::floats(&low), detail::floats(&high));
    }
    Result<OccluderId> add_mesh(Span<const Vec3> vertices, Span<const Triangle> triangles,
                                const Occluder& occluder = {}) {
        static_assert(sizeof(Triangle) == 3 * sizeof(std::uint32_t));
        return add_occluder(
            rlv_add_mesh, occluder, detail::floats(vertices.data()), vertices.size(),
            reinterpret_cast<const std::uint32_t*>(triangles.data()), triangles.size());
    }
    Result<OccluderId> find_occluder(CString name) const {
        return ask<OccluderId, RlvOccluder>(rlv_find_occluder, name);
    }
    Status set_occluder_enabled(OccluderId occluder, bool on) {
        return run(rlv_set_occluder_enabled, occluder, on);
    }
    Status remove_occluder(OccluderId occluder) { return run(rlv_remove_occluder, occluder); }
    /// Sets the ticks before it could see an object at which a connection is sent it.
    Status set_look_ahead(ConnectionId connection, std::optional<std::uint32_t> ticks) {
        return run(rlv_set_look_ahead, connection, ticks);
    }

    // What the last tick decided.

    /// The connections whose scope changed.
    Status changes(std::vector<ConnectionId>& out) const {
        return detail::fill<RlvConnection>(out, rlv_changes, raw());
    }
    Status entered(ConnectionId connection, std::vector<ScopeEvent>& out) const {
        return detail::fill<RlvEvent>(out, rlv_entered, raw(), connection.to_bits());
    }
    Status left(ConnectionId connection, std::vector<ScopeEvent>& out) const {
        return detail::fill<RlvEvent>(out, rlv_left, raw(), connection.to_bits());
    }
    /// The destroyed and torn-off objects that no item will name again. Each is listed once.
    Status released(std::vector<ScopeEvent>& out) const {
        return detail::fill<RlvEvent>(out, rlv_released, raw());
    }
    Status scope(ConnectionId connection, std::vector<ObjectId>& out) const {
        return detail::fill<RlvObject>(out, rlv_scope, raw(), connection.to_bits());
    }
    Status watchers(ObjectId object, std::vector<ConnectionId>& out) const {
        return detail::fill<RlvConnection>(out, rlv_watchers, raw(), object.to_bits());
    }
    /// The objects that are in anyone's scope.
    Status relevant(std::vector<ObjectId>& out) const {
        return detail::fill<RlvObject>(out, rlv_relevant, raw());
    }
    /// The objects that may be offered as ItemKind::FastShared, to serialize once for all.
    Status fast_shared(std::vector<ObjectId>& out) const {
        return detail::fill<RlvObject>(out, rlv_fast_shared, raw());
    }
    Result<bool> is_in_scope(ConnectionId connection, ObjectId object) const {
        return ask<bool, RlvBool>(rlv_is_in_scope, connection, object);
    }
    /// An object's detail tier, if it is in scope.
    Result<std::optional<std::uint32_t>> tier(ConnectionId connection, ObjectId object) const {
        return ask<std::optional<std::uint32_t>, std::uint32_t>(rlv_tier, connection, object);
    }
    /// Whether a client has an object, if all that was sent arrives.
    Result<bool> holds(ConnectionId connection, ObjectId object) const {
        return ask<bool, RlvBool>(rlv_holds, connection, object);
    }
    Result<Explanation> explain(ConnectionId connection, ObjectId object) const {
        Result<std::string> text =
            detail::text(rlv_explain, raw(), connection.to_bits(), object.to_bits());
        if (!text.ok()) {
            return text.status();
        }
        Result<Explanation> found =
            ask<Explanation, RlvExplanation>(rlv_get_explanation, connection, object);
        if (found.ok()) {
            found.unwrap().text = std::move(text).unwrap();
        }
        return found;
    }

    // Changes and pacing.

    /// Says that an object's state has changed. A move or a change of owner says so by itself.
    Status mark_dirty(ObjectId object) { return run(rlv_mark_dirty, object); }
    /// As mark_dirty(), for fields that only the detail tiers from 0 to `level` have.
    Status mark_dirty_at_tier(ObjectId object, std::uint32_t level) {
        return run(rlv_mark_dirty_at_tier, object, level);
    }
    /// As mark_dirty(), and sends the change ahead of ordinary ones.
    Status force_update(ObjectId object) { return run(rlv_force_update, object); }
    Status set_priority(ObjectId object, std::optional<float> priority) {
        return detail::set_amount(priority, rlv_set_priority, raw(), object.to_bits());
    }
    Status set_period(ObjectId object, std::optional<std::uint32_t> ticks) {
        return run(rlv_set_period, object, ticks);
    }
    Status set_period_for(ObjectId object, ConnectionId connection,
                          std::optional<std::uint32_t> ticks) {
        return run(rlv_set_period_for, object, connection, ticks);
    }
    /// A dormant object stays in scope, and its changes are held.
    Status set_dormant(ObjectId object, bool dormant) {
        return run(rlv_set_dormant, object, dormant);
    }
    Status set_dormant_for(ObjectId object, ConnectionId connection, bool dormant) {
        return run(rlv_set_dormant_for, object, connection, dormant);
    }
    /// Sends a dormant object's changes, and leaves it dormant.
    Status flush(ObjectId object) { return run(rlv_flush, object); }
    /// Drops those of the preplaced objects in a group, or without one of all.
    Status drop_destruction_records(std::optional<GroupId> level) {
        return run(rlv_drop_destruction_records, detail::bits_or_none(level));
    }
    /// Forgets what a client holds, so that it is sent its whole scope again.
    Status resync(ConnectionId connection) { return run(rlv_resync, connection); }
    /// The connections that should get an event about an object.
    Status recipients(ObjectId object, std::vector<ConnectionId>& out) {
        return detail::fill<RlvConnection>(out, rlv_recipients, raw(), object.to_bits());
    }

    // Sending.

    /// One client's outbox, which may be empty. Each call on it counts as one on the replicator.
    Result<Outbox> outbox(ConnectionId connection) {
        const Outbox found(raw(), connection);
        if (const Result<PacketId> probe = found.packet_id(); !probe.ok()) {
            return probe.status();
        }
        return found;
    }
    /// Lends the outbox of each client that has items on offer, which is the faster way to write
    /// all.
    Result<Outboxes> outboxes() {
        if (!state_) {
            return Status(ErrorCode::Null, "the replicator has been moved from");
        }
        // An earlier loan may still be reading the vector, so it changes only when the library
        // asks.
        std::vector<RlvSender*>& senders = state_->senders;
        std::size_t count = 0;
        RlvStatus code = rlv_lend_senders(raw(), senders.data(), senders.size(), &count);
        if (code == RLV_ERROR_BUFFER_TOO_SMALL) {
            senders.resize(count);
            code = rlv_lend_senders(raw(), senders.data(), senders.size(), &count);
        }
        if (code != RLV_OK) {
            return detail::failure(code);
        }
        return Outboxes(state_, count);
    }
    /// Hands the same outboxes to `write(Outbox&)` on the replicator's own threads, several at
    /// once.
    template <class Write> Status for_each_outbox(const Write& write) {
        OutboxJob<Write> job{write, {}};
        const Status outcome = run(rlv_for_each_sender, &OutboxJob<Write>::relay, &job);
        return outcome.ok() ? job.errors.take() : outcome;
    }
    Status ack(ConnectionId connection, PacketId packet) {
        return run(rlv_ack, connection, packet);
    }
    /// Reports that a packet was lost, so that what it held is pending again.
    Status lost(ConnectionId connection, PacketId packet) {
        return run(rlv_lost, connection, packet);
    }
    /// Reports what a client's PacketReceiver gave.
    Status receive_acks(ConnectionId connection, Acks acks) {
        return run(rlv_receive_acks, connection, acks.latest, acks.earlier);
    }
    /// Whether a client has left so many despawns unacked that it gets no spawns.
    Result<bool> is_stalled(ConnectionId connection) const {
        return ask<bool, RlvBool>(rlv_is_stalled, connection);
    }

    // Statistics and recordings.

    /// It reads every scope, so it is not for every tick.
    Result<Stats> stats() const { return ask<Stats, RlvStats>(rlv_stats); }
    /// By ClassId::index(). It reads every scope too.
    Status class_stats(std::vector<ClassStats>& out) const {
        out.clear();
        const Result<std::uint32_t> classes = world().class_count();
        if (!classes.ok()) {
            return classes.status();
        }
        // Const calls may overlap, so each thread has its own list to reuse.
        thread_local std::vector<RlvClassStats> all;
        all.assign(classes.unwrap(), detail::blank<RlvClassStats>());
        std::size_t count = 0;
        if (const RlvStatus code = rlv_class_stats(raw(), all.data(), all.size(), &count);
            code != RLV_OK) {
            return detail::failure(code);
        }
        for (const RlvClassStats& one : all) {
            out.push_back({one.objects, one.in_scope, one.pending});
        }
        return {};
    }
    Result<ConnectionStats> connection_stats(ConnectionId connection) const {
        return ask<ConnectionStats, RlvConnectionStats>(rlv_connection_stats, connection);
    }
    Result<LinkStats> link(ConnectionId connection) const {
        return ask<LinkStats, RlvLinkStats>(rlv_link, connection);
    }
    Status stage(ConnectionId connection, Stage after, std::vector<ObjectId>& out) const {
        return detail::fill<RlvObject>(out, rlv_stage, raw(), connection.to_bits(),
                                       detail::constant(after));
    }
    /// Writes every call from now on to a new file, as a log for the `relevancy` command.
    Status record_file(CString path) {
        Status outcome = run(rlv_record_file, path);
        if (outcome.ok()) {
            state_->recorder.reset();
        }
        return outcome;
    }
    /// As record_file(), to `write(Span<const std::uint8_t>)`, which is kept. If that returns false
    /// or throws, the recording stops with a warning, and the game goes on. The destructor calls it
    /// too, so call stop_recording() before anything that it refers to is destroyed.
    template <class Write> Status record(Write write) {
        auto kept = std::make_shared<Write>(std::move(write));
        Status outcome = run(rlv_record, &relay_log<Write>, kept.get());
        if (outcome.ok()) {
            state_->recorder = std::move(kept);
        }
        return outcome;
    }
    /// It gives ErrorCode::Io if the log is not complete.
    Status stop_recording() {
        Status outcome = run(rlv_stop_recording);
        if (outcome.ok() || outcome.code() == ErrorCode::Io) {
            state_->recorder.reset();
        }
        return outcome;
    }
    Result<bool> is_recording() const { return ask<bool, RlvBool>(rlv_is_recording); }

    // Iris only.

    Status set_filters(ObjectId object, const std::vector<std::string>& filters) {
        return run(rlv_set_filters, object, detail::pointers(filters).data(), filters.size());
    }
    Status set_profile(ObjectId object, std::optional<CString> profile) {
        return run(rlv_set_profile, object, detail::text_or_null(profile));
    }
    Status set_prioritizer(ObjectId object, CString prioritizer) {
        return run(rlv_set_prioritizer, object, prioritizer);
    }
    /// Says whether a `Connection` filter admits one of its objects for a connection.
    Status set_filter_status(CString filter, ObjectId object, ConnectionId connection, bool admit) {
        return run(rlv_set_filter_status, filter, object, connection, admit);
    }
    Result<bool> filter_status(CString filter, ObjectId object, ConnectionId connection) const {
        return ask<bool, RlvBool>(rlv_filter_status, filter, object, connection);
    }
    Result<std::vector<std::string>> filters_of(ObjectId object) const {
        return detail::texts(rlv_filters_of, raw(), object.to_bits());
    }
    Result<std::optional<std::string>> profile_of(ObjectId object) const {
        return detail::unless_empty(detail::text(rlv_profile_of, raw(), object.to_bits()));
    }
    Result<std::string> prioritizer_of(ObjectId object) const {
        return detail::text(rlv_prioritizer_of, raw(), object.to_bits());
    }

    // RepGraph only.

    /// Routes an object by hand. Each name is "node" or "node/entry", as "teams/red" is.
    Status set_route(ObjectId object, const std::vector<std::string>& nodes) {
        return run(rlv_set_route, object, detail::pointers(nodes).data(), nodes.size());
    }
    /// For an `AlwaysRelevantForConnection` node.
    Status set_listed(CString node, ObjectId object, ConnectionId connection, bool listed) {
        return run(rlv_set_listed, node, object, connection, listed);
    }
    /// For a `Team` node.
    Status set_team(CString node, CString team, ConnectionId connection, bool member) {
        return run(rlv_set_team, node, team, connection, member);
    }
    /// For a `TearOffForConnection` node.
    Status tear_off_through(CString node, ObjectId object, ConnectionId connection) {
        return run(rlv_tear_off_through, node, object, connection);
    }
    Status set_bias(ObjectId object, std::optional<float> bias) {
        return run(rlv_set_bias, object, bias ? &*bias : nullptr);
    }
    Status set_distance_scale(ObjectId object, std::optional<float> scale) {
        return run(rlv_set_distance_scale, object, scale ? &*scale : nullptr);
    }
    Status set_starvation_scale(ObjectId object, std::optional<float> scale) {
        return run(rlv_set_starvation_scale, object, scale ? &*scale : nullptr);
    }
    Status set_fast_shared(ObjectId object, bool on) {
        return run(rlv_set_fast_shared, object, on);
    }
    Result<GraphSettings> graph_settings_of(ObjectId object) const {
        return ask<GraphSettings, RlvGraphSettings>(rlv_graph_settings_of, object);
    }
    Result<std::vector<std::string>> route_of(ObjectId object) const {
        return detail::texts(rlv_route_of, raw(), object.to_bits());
    }
    Result<bool> is_listed(CString node, ObjectId object, ConnectionId connection) const {
        return ask<bool, RlvBool>(rlv_is_listed, node, object, connection);
    }
    Result<std::vector<std::string>> teams_of(CString node, ConnectionId connection) const {
        return detail::texts(rlv_teams_of, raw(), node.c_str(), connection.to_bits());
    }
    Result<std::size_t> objects_in_node(CString node) const {
        return ask<std::size_t, std::size_t>(rlv_objects_in_node, node);
    }
    /// The graph as an outline for people.
    Result<std::string> graph_outline() const { return detail::text(rlv_print_graph, raw(), 0U); }
    /// The graph in Graphviz's DOT language.
    Result<std::string> graph_to_graphviz() const {
        return detail::text(rlv_print_graph, raw(), 1U);
    }

    /// Sends a call to the filter, prioritizer or node that it names as its target.
    Status call_driver(const Call& call) {
        const std::vector<const char*> names = detail::pointers(call.names);
        auto packed = detail::blank<RlvCall>();
        packed.value = call.value;
        packed.object = detail::bits_or_none(call.object);
        packed.connection = detail::bits_or_none(call.connection);
        packed.name = call.name.c_str();
        packed.target = call.target.c_str();
        packed.names = names.data();
        packed.name_count = names.size();
        packed.numbers = call.numbers.data();
        packed.number_count = call.numbers.size();
        return run(rlv_call_driver, &packed);
    }

    /// The C object, for code that uses relevancy.h. It is null once this has been moved from.
    RlvReplicator* raw() noexcept { return state_ ? state_->net.get() : nullptr; }
    const RlvReplicator* raw() const noexcept { return state_ ? state_->net.get() : nullptr; }

private:
    template <class Write> struct OutboxJob {
        const Write& write;
        detail::FirstError errors;

        static void RLV_CALL relay(void* user, RlvSender* sender) noexcept {
            auto& job = *static_cast<OutboxJob*>(user);
            Outbox lent(sender);
            static_assert(std::is_void_v<decltype(job.write(lent))>,
                          "what `write` returns would be lost");
            job.errors.note(detail::guarded([&] { job.write(lent); }));
        }
    };

    explicit Replicator(std::shared_ptr<detail::ReplicatorState> state) noexcept
        : state_(std::move(state)) {}

    template <class Write>
    static RlvBool RLV_CALL relay_log(void* user, const std::uint8_t* bytes,
                                      std::size_t count) noexcept {
        bool is_written = false;
        const Status outcome = detail::guarded([&] {
            is_written = (*static_cast<Write*>(user))(Span<const std::uint8_t>(bytes, count));
        });
        return outcome.ok() && is_written;
    }

    /// An argument as C takes it.
    template <class T> static auto to_c(const T& value) noexcept {
        if constexpr (std::is_same_v<T, CString>) {
            return value.c_str();
        } else if constexpr (std::is_same_v<T, std::optional<std::uint32_t>>) {
            return value.value_or(RLV_UNSET);
        } else if constexpr (std::is_class_v<T>) {
            return value.to_bits();
        } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
            return detail::constant(value);
        } else {
            return value;
        }
    }
    template <class Function, class... Args> Status run(Function function, Args... args) {
        return detail::status(function(raw(), to_c(args)...));
    }
    template <class T, class Raw, class Function, class... Args>
    Result<T> ask(Function function, Args... args) const {
        return detail::get<T, Raw>(function, raw(), to_c(args)...);
    }
    template <class Function, class... Args>
    Result<OccluderId> add_occluder(Function function, const Occluder& occluder, Args... form) {
        auto desc = detail::blank<RlvOccluderDesc>();
        desc.space = occluder.space;
        desc.flags = occluder.soft ? RLV_OCCLUDER_SOFT : 0;
        const char* name = occluder.name ? occluder.name->c_str() : nullptr;
        return detail::get<OccluderId, RlvOccluder>(function, raw(), &desc, name, form...);
    }

    std::shared_ptr<detail::ReplicatorState> state_;
};

} // namespace relevancy

namespace std {

template <>
struct hash<relevancy::ObjectId> : relevancy::detail::HandleHash<relevancy::ObjectId> {};
template <>
struct hash<relevancy::ConnectionId> : relevancy::detail::HandleHash<relevancy::ConnectionId> {};
template <> struct hash<relevancy::GroupId> : relevancy::detail::HandleHash<relevancy::GroupId> {};
template <>
struct hash<relevancy::OccluderId> : relevancy::detail::HandleHash<relevancy::OccluderId> {};
template <>
struct hash<relevancy::PacketId> : relevancy::detail::HandleHash<relevancy::PacketId> {};
template <> struct hash<relevancy::ClassId> {
    size_t operator()(relevancy::ClassId id) const noexcept { return id.index(); }
};

} // namespace std

#endif // RELEVANCY_HPP
