/* Relevancy: what each client of a game server may know about, and what to send it now.
 *
 * - A call that returns RlvStatus gives RLV_OK, or an error that rlv_last_error() describes. A call
 *   that fails changes nothing, unless its comment says otherwise.
 * - A null pointer is an error, unless a comment allows it. Any other pointer must be valid. Only a
 *   callback and its `user` are kept after the call. Strings are UTF-8, and end with a zero byte.
 * - Start a struct that has a `size` field as all zeros, and set `size` to its sizeof. Such a struct
 *   may gain fields at its end, and programs built before that keep working. In an array for the
 *   library to fill, set the `size` of the first.
 * - A call that lists things takes an array and its capacity, and sets `count` to the length of the
 *   whole list, even if that does not fit and it gives RLV_ERROR_BUFFER_TOO_SMALL. The array may be
 *   null if the capacity is 0.
 * - Text is a list of bytes, and its `count` includes the final zero. If it does not fit, the array
 *   gets as much as does, and still ends with a zero. In a list of texts, each ends with a zero.
 * - Any thread may call. Calls that take a const replicator may overlap each other; one that takes
 *   a non-const replicator must overlap no other call on it.
 * - A callback is declared with RLV_CALL. It must return: no exception or longjmp may leave it. It
 *   cannot call the replicator that called it, and must not free that.
 */

#ifndef RELEVANCY_H
#define RELEVANCY_H

/* Made by cbindgen. To renew it: UPDATE_HEADER=1 cargo test -p relevancy-capi */

#include <stddef.h>
#include <stdint.h>

/* Define RLV_SHARED to call the DLL directly on Windows. Without it, either library links. */
#ifndef RLV_API
#if defined(_WIN32) && defined(RLV_SHARED)
#define RLV_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define RLV_API __attribute__((visibility("default")))
#else
#define RLV_API
#endif
#endif

/* The calling convention of every function and callback, whatever the compiler's default. */
#ifdef _WIN32
#define RLV_CALL __cdecl
#else
#define RLV_CALL
#endif

/**
 * No handle, where a comment allows that.
 */
#define RLV_NONE 0

/**
 * Removes a budget or a cap, or undoes the override of a number of ticks.
 */
#define RLV_UNSET UINT32_MAX

/**
 * Undoes the override of a distance or a priority.
 */
#define RLV_UNSET_FLOAT -1.0

/**
 * A pipeline of filters and prioritizers.
 */
#define RLV_DRIVER_IRIS 1

/**
 * A graph of nodes.
 */
#define RLV_DRIVER_REPGRAPH 2

/**
 * Every object against every connection: the baseline.
 */
#define RLV_DRIVER_LEGACY 3

/**
 * The object has no position yet, so `position` is not read.
 */
#define RLV_OBJECT_NO_POSITION 1

/**
 * The object starts dormant, whatever its class says.
 */
#define RLV_OBJECT_DORMANT 2

/**
 * The object starts awake, whatever its class says.
 */
#define RLV_OBJECT_AWAKE 4

/**
 * Clients load the object from the level, and know it by its key.
 */
#define RLV_OBJECT_PREPLACED 8

/**
 * Every connection is allowed. This is how an object starts.
 */
#define RLV_AUDIENCE_EVERYONE 1

/**
 * Only the listed connections are allowed.
 */
#define RLV_AUDIENCE_ONLY 2

/**
 * All but the listed connections are allowed.
 */
#define RLV_AUDIENCE_EXCEPT 3

/**
 * Only the owner at the time is allowed.
 */
#define RLV_AUDIENCE_OWNER 4

/**
 * A dependent is sent after the object that it depends on.
 */
#define RLV_ORDER_AFTER 1

/**
 * A dependent is sent before it.
 */
#define RLV_ORDER_BEFORE 2

/**
 * A dependent is sent before it the first time, and after it from then on.
 */
#define RLV_ORDER_BEFORE_FIRST_SEND 3

/**
 * Hides its members from each connection that it does not allow, as a streaming level does.
 */
#define RLV_GROUP_EXCLUSION 1

/**
 * Hides its members from each connection that none of their rooms allows.
 */
#define RLV_GROUP_ROOM 2

/**
 * Shows its members at any distance to each connection that it allows, as a team does.
 */
#define RLV_GROUP_INCLUSION 3

/**
 * Filters nothing.
 */
#define RLV_GROUP_PLAIN 4

/**
 * Views and bodies can pass through the occluder, as through smoke.
 */
#define RLV_OCCLUDER_SOFT 1

/**
 * There is no item, or no budget left, on this tick.
 */
#define RLV_ITEM_NONE 0

/**
 * Write the whole state. The client creates the object, or overwrites its copy.
 */
#define RLV_ITEM_SPAWN 1

/**
 * Write every field touched after the tick `since`. The whole state is always right too.
 */
#define RLV_ITEM_UPDATE 2

/**
 * Write the id. The client removes the object and its subobjects, if it has them.
 */
#define RLV_ITEM_DESPAWN 3

/**
 * Write the final state. The client creates or overwrites the object, and keeps it as its own.
 */
#define RLV_ITEM_TEAR_OFF 4

/**
 * Write the small payload that all connections share. Only a RepGraph config can ask for these.
 */
#define RLV_ITEM_FAST_SHARED 5

/**
 * The object is no longer this client's to know about.
 */
#define RLV_DESPAWN_OUT_OF_SCOPE 1

/**
 * The object no longer exists.
 */
#define RLV_DESPAWN_DESTROYED 2

/**
 * The client watches the object.
 */
#define RLV_ROLE_SIMULATED 1

/**
 * The client owns it.
 */
#define RLV_ROLE_AUTONOMOUS 2

/**
 * The client owns it, and it has role swap on.
 */
#define RLV_ROLE_AUTHORITY 3

/**
 * Every live object.
 */
#define RLV_LIST_OBJECTS 1

/**
 * Every connection.
 */
#define RLV_LIST_CONNECTIONS 2

/**
 * Every group.
 */
#define RLV_LIST_GROUPS 3

/**
 * Every occluder.
 */
#define RLV_LIST_OCCLUDERS 4

/**
 * An object's own subobjects.
 */
#define RLV_LIST_SUBOBJECTS 5

/**
 * The objects that an object depends on.
 */
#define RLV_LIST_DEPENDENCIES 6

/**
 * The objects that depend on an object.
 */
#define RLV_LIST_DEPENDENTS 7

/**
 * The groups that an object is in.
 */
#define RLV_LIST_GROUPS_OF 8

/**
 * The connections that an object's audience names.
 */
#define RLV_LIST_AUDIENCE 9

/**
 * A connection's split-screen children.
 */
#define RLV_LIST_CHILDREN 10

/**
 * The root objects that a connection owns.
 */
#define RLV_LIST_OWNED 11

/**
 * A group's members.
 */
#define RLV_LIST_MEMBERS 12

/**
 * After owners, audiences and groups: all that a connection may know about.
 */
#define RLV_STAGE_ALLOWED 1

/**
 * After the driver: the allowed root objects that it wants.
 */
#define RLV_STAGE_SELECTED 2

/**
 * Those, and the ones that linger.
 */
#define RLV_STAGE_LINGERED 3

/**
 * Its scope.
 */
#define RLV_STAGE_SCOPE 4

/**
 * The objects that need an item, destroyed ones included.
 */
#define RLV_STAGE_PENDING 5

/**
 * `select` need not run for a connection while neither the world nor its views change, no call
 * reaches the part, and `prepare` returns 0. That makes a quiet tick free.
 */
#define RLV_PART_ONLY_REPORTS_CHANGES 1

/**
 * The lanes of a batch.
 */
#define RLV_LANES 32

/**
 * A game's settings and classes.
 */
typedef struct RlvConfig RlvConfig;

/**
 * A client's record of the packets that it has applied.
 */
typedef struct RlvReceiver RlvReceiver;

/**
 * A world of objects, connections and groups.
 */
typedef struct RlvReplicator RlvReplicator;

/**
 * One client's outbox, lent to the game. One thread may use it at a time, and other threads may use
 * other senders meanwhile.
 */
typedef struct RlvSender RlvSender;

/**
 * Every fact that the game has stated, to read. Several threads may read it at once.
 */
typedef struct RlvWorld RlvWorld;

/**
 * RLV_OK, or an RLV_ERROR code. Later versions may add codes.
 */
typedef int32_t RlvStatus;

/**
 * 0 is false, and anything else is true. The library writes 0 or 1.
 */
typedef uint32_t RlvBool;

/**
 * A connection's handle. It is never 0, and never issued twice.
 */
typedef uint64_t RlvConnection;

/**
 * An object's handle, and its id on the wire. It is never 0, and never issued twice.
 */
typedef uint64_t RlvObject;

/**
 * An object to spawn.
 */
typedef struct RlvObjectDesc {
  /**
   * sizeof(RlvObjectDesc).
   */
  uint32_t size;
  /**
   * Its class, from rlv_find_class().
   */
  uint32_t class_index;
  /**
   * The game's own number for it, such as an entity id.
   */
  uint64_t key;
  /**
   * Its owner, or RLV_NONE.
   */
  RlvConnection owner;
  /**
   * Its parent for life, or RLV_NONE. A subobject leaves `owner`, `position` and `space` at 0.
   */
  RlvObject parent;
  /**
   * Where it is.
   */
  float position[3];
  /**
   * Its space. Range works only inside one.
   */
  uint32_t space;
  /**
   * Any RLV_OBJECT flags.
   */
  uint32_t flags;
  /**
   * Must be 0.
   */
  uint32_t reserved;
} RlvObjectDesc;

/**
 * A point from which a connection looks at the world.
 */
typedef struct RlvView {
  /**
   * sizeof(RlvView).
   */
  uint32_t size;
  /**
   * The space that it is in.
   */
  uint32_t space;
  /**
   * Where it is.
   */
  float position[3];
  /**
   * Where it looks, or all 0 for no direction. It affects priorities, and scope only through `cone`.
   */
  float direction[3];
  /**
   * The whole angle that prioritizers favour, in degrees, or 0 for their own.
   */
  float fov;
  /**
   * The factor on every cull distance, or 0 for the default of 1.
   */
  float scale;
  /**
   * An object that is wanted at any distance and sent ahead of others, or RLV_NONE.
   */
  RlvObject target;
  /**
   * How far a box that limits its range reaches along each axis, or all 0 for no box.
   */
  float half_extents[3];
  /**
   * The whole angle of a cone that limits its range, in degrees, or 0 for no cone.
   */
  float cone;
} RlvView;

/**
 * A group's handle. It is never 0, and never issued twice.
 */
typedef uint64_t RlvGroup;

/**
 * What an occluder has besides its form.
 */
typedef struct RlvOccluderDesc {
  /**
   * sizeof(RlvOccluderDesc).
   */
  uint32_t size;
  /**
   * The space that it is in.
   */
  uint32_t space;
  /**
   * Any RLV_OCCLUDER flags.
   */
  uint32_t flags;
} RlvOccluderDesc;

/**
 * An occluder's handle. It is never 0, and never issued twice.
 */
typedef uint64_t RlvOccluder;

/**
 * An object that has entered or left a scope, or has been released. This struct never grows.
 */
typedef struct RlvEvent {
  /**
   * Its handle, which is stale if it has been destroyed.
   */
  RlvObject object;
  /**
   * The game's key for it.
   */
  uint64_t key;
} RlvEvent;

/**
 * Why an object is in a connection's scope or not, for a program to read.
 */
typedef struct RlvExplanation {
  /**
   * sizeof(RlvExplanation), which the caller sets.
   */
  uint32_t size;
  /**
   * Whether the last tick put it in scope.
   */
  RlvBool in_scope;
  /**
   * Whether an owner, audience, exclusion or room rule hides it.
   */
  RlvBool is_forbidden;
  /**
   * Whether a spawn, an update, a despawn or a tear-off is pending.
   */
  RlvBool is_waiting;
  /**
   * The parent, carrier, rider or dependency that decided, or RLV_NONE.
   */
  RlvObject other_object;
} RlvExplanation;

/**
 * One thing to write to a client.
 */
typedef struct RlvItem {
  /**
   * sizeof(RlvItem), which the caller sets.
   */
  uint32_t size;
  /**
   * An RLV_ITEM constant.
   */
  uint32_t kind;
  /**
   * The object. This is the id to put on the wire, since keys can be reused.
   */
  RlvObject object;
  /**
   * The game's key for it.
   */
  uint64_t key;
  /**
   * For an update, the tick of the newest state that the client is known to have. Otherwise 0.
   */
  uint64_t since;
  /**
   * Its class.
   */
  uint32_t class_index;
  /**
   * An RLV_ROLE constant.
   */
  uint32_t role;
  /**
   * For a despawn, an RLV_DESPAWN constant. Otherwise 0.
   */
  uint32_t reason;
  /**
   * Always 0.
   */
  uint32_t reserved;
  /**
   * The detail tier whose fields to write. 0 has them all.
   */
  uint32_t tier;
  /**
   * As rlv_wire_id() gives for the object.
   */
  uint32_t wire_id;
} RlvItem;

/**
 * Writes one client's items. The sender is valid until it returns.
 */
typedef void (RLV_CALL *RlvSenderCallback)(void *user, struct RlvSender *sender);

/**
 * The bytes that rlv_sender_take() counts for each kind of item.
 */
typedef struct RlvItemSizes {
  /**
   * sizeof(RlvItemSizes).
   */
  uint32_t size;
  /**
   * For a spawn.
   */
  uint32_t spawn;
  /**
   * For an update.
   */
  uint32_t update;
  /**
   * For a despawn.
   */
  uint32_t despawn;
  /**
   * For a tear-off.
   */
  uint32_t tear_off;
  /**
   * For a fast shared item.
   */
  uint32_t fast_shared;
} RlvItemSizes;

/**
 * Writes an item, and returns the bytes that it took.
 */
typedef size_t (RLV_CALL *RlvItemCallback)(void *user, const struct RlvItem *item);

/**
 * What is known of an object. Each setting is its own, or else its class's.
 */
typedef struct RlvObjectInfo {
  /**
   * sizeof(RlvObjectInfo), which the caller sets.
   */
  uint32_t size;
  /**
   * Its class.
   */
  uint32_t class_index;
  /**
   * The game's key for it.
   */
  uint64_t key;
  /**
   * Its owner or its root's, or RLV_NONE.
   */
  RlvConnection owner;
  /**
   * Its parent, or RLV_NONE.
   */
  RlvObject parent;
  /**
   * What it is attached to, or RLV_NONE.
   */
  RlvObject attached_to;
  /**
   * Whether it or its root has a position.
   */
  RlvBool has_position;
  /**
   * That position.
   */
  float position[3];
  /**
   * Its space.
   */
  uint32_t space;
  /**
   * An RLV_AUDIENCE constant.
   */
  uint32_t audience;
  /**
   * Its cull distance.
   */
  float cull_distance;
  /**
   * Its radius.
   */
  float radius;
  /**
   * Its priority.
   */
  float priority;
  /**
   * Its period.
   */
  uint32_t period;
  /**
   * Its linger.
   */
  uint32_t linger;
  /**
   * Whether it is dormant.
   */
  RlvBool is_dormant;
  /**
   * Whether clients load it from the level.
   */
  RlvBool is_preplaced;
  /**
   * Whether its owner has RLV_ROLE_AUTHORITY.
   */
  RlvBool role_swap;
} RlvObjectInfo;

/**
 * An object's settings for one connection.
 */
typedef struct RlvOverrides {
  /**
   * sizeof(RlvOverrides), which the caller sets.
   */
  uint32_t size;
  /**
   * Its cull distance for that connection, or RLV_UNSET_FLOAT.
   */
  float cull_distance;
  /**
   * Its period for that connection, or RLV_UNSET.
   */
  uint32_t period;
  /**
   * Whether it is dormant for that connection.
   */
  RlvBool is_dormant;
  /**
   * Whether it was torn off for that connection.
   */
  RlvBool is_torn_off;
} RlvOverrides;

/**
 * What is known of a connection.
 */
typedef struct RlvConnectionInfo {
  /**
   * sizeof(RlvConnectionInfo), which the caller sets.
   */
  uint32_t size;
  /**
   * Whether it uses the views of all others.
   */
  RlvBool is_replay;
  /**
   * Its parent, or RLV_NONE.
   */
  RlvConnection parent;
  /**
   * The player whom it spectates, or RLV_NONE.
   */
  RlvConnection spectating;
  /**
   * Its budget, or RLV_UNSET.
   */
  uint32_t budget;
  /**
   * The least of its budget control, or 0 without one.
   */
  uint32_t min_budget;
  /**
   * The most of its budget control, or 0 without one.
   */
  uint32_t max_budget;
  /**
   * Its cap, or RLV_UNSET.
   */
  uint32_t cap;
  /**
   * Its own look-ahead, or RLV_UNSET.
   */
  uint32_t look_ahead;
  /**
   * A small number that no other present connection has, to index an array.
   */
  uint32_t index;
} RlvConnectionInfo;

/**
 * What is known of a group.
 */
typedef struct RlvGroupInfo {
  /**
   * sizeof(RlvGroupInfo), which the caller sets.
   */
  uint32_t size;
  /**
   * An RLV_GROUP constant.
   */
  uint32_t kind;
  /**
   * Whether it allows a connection whose status was never set.
   */
  RlvBool allows_by_default;
  /**
   * The detail tier at which it shows its members.
   */
  uint32_t tier;
} RlvGroupInfo;

/**
 * What is known of an occluder.
 */
typedef struct RlvOccluderInfo {
  /**
   * sizeof(RlvOccluderInfo), which the caller sets.
   */
  uint32_t size;
  /**
   * Its space.
   */
  uint32_t space;
  /**
   * Whether views and bodies can pass through it.
   */
  RlvBool is_soft;
  /**
   * Whether it blocks anything.
   */
  RlvBool is_enabled;
} RlvOccluderInfo;

/**
 * Counts for a whole replicator.
 */
typedef struct RlvStats {
  /**
   * sizeof(RlvStats), which the caller sets.
   */
  uint32_t size;
  /**
   * The live objects.
   */
  uint32_t objects;
  /**
   * The destroyed objects that a client may still have to hear of.
   */
  uint32_t destroyed;
  /**
   * The pages that hold both, each with room for 32.
   */
  uint32_t pages;
  /**
   * The connections that get output.
   */
  uint32_t connections;
  /**
   * The most ticks that an item has waited, for any of them.
   */
  uint32_t longest_wait;
} RlvStats;

/**
 * Counts for one class.
 */
typedef struct RlvClassStats {
  /**
   * sizeof(RlvClassStats), which the caller sets.
   */
  uint32_t size;
  /**
   * Its live objects.
   */
  uint32_t objects;
  /**
   * The pairs of one of them and a connection that has it in scope.
   */
  uint64_t in_scope;
  /**
   * The pairs that need an item.
   */
  uint64_t pending;
} RlvClassStats;

/**
 * Counts for one connection.
 */
typedef struct RlvConnectionStats {
  /**
   * sizeof(RlvConnectionStats), which the caller sets.
   */
  uint32_t size;
  /**
   * The most ticks that an item waited before it was sent, or has waited and is due.
   */
  uint32_t longest_wait;
  /**
   * The items sent since it connected.
   */
  uint64_t items;
  /**
   * Their bytes.
   */
  uint64_t bytes;
  /**
   * The root objects that the driver wants, and the rules forbid.
   */
  uint32_t forbidden;
  /**
   * The root objects that the driver wants, and the rules allow.
   */
  uint32_t selected;
  /**
   * The root objects that it would have by range, but for an occluder.
   */
  uint32_t occluded;
  /**
   * The objects that linger.
   */
  uint32_t lingering;
  /**
   * The objects that its cap has no room for.
   */
  uint32_t displaced;
  /**
   * The objects in scope.
   */
  uint32_t in_scope;
  /**
   * The objects that need an item.
   */
  uint32_t pending;
  /**
   * Always 0.
   */
  uint32_t reserved;
} RlvConnectionStats;

/**
 * The state of a client's link. Only `delivery: Acked` measures it.
 */
typedef struct RlvLinkStats {
  /**
   * sizeof(RlvLinkStats), which the caller sets.
   */
  uint32_t size;
  /**
   * The bytes a tick that it may be sent, or RLV_UNSET.
   */
  uint32_t budget;
  /**
   * The ticks from writing a packet to the first tick after its ack, or 0 until the first ack.
   */
  float round_trip;
  /**
   * The share of packets that are lost, from 0 to 1.
   */
  float loss;
  /**
   * The bytes of the packets that have been neither acked nor lost.
   */
  uint64_t bytes_in_flight;
} RlvLinkStats;

/**
 * Stores the next bytes of a log, and returns whether it could.
 */
typedef RlvBool (RLV_CALL *RlvWriteCallback)(void *user, const uint8_t *bytes, size_t count);

/**
 * Takes a warning. The message is valid until it returns.
 */
typedef void (RLV_CALL *RlvWarningCallback)(void *user, const char *message);

/**
 * An object's settings under RepGraph. Each is its own, or else its class's.
 */
typedef struct RlvGraphSettings {
  /**
   * sizeof(RlvGraphSettings), which the caller sets.
   */
  uint32_t size;
  /**
   * Its bias.
   */
  float bias;
  /**
   * Its distance scale.
   */
  float distance_scale;
  /**
   * Its starvation scale.
   */
  float starvation_scale;
  /**
   * Whether it may take the fast shared path.
   */
  RlvBool fast_shared;
} RlvGraphSettings;

/**
 * Something for a filter, a prioritizer or a node to do. A recording holds it.
 */
typedef struct RlvCall {
  /**
   * sizeof(RlvCall).
   */
  uint32_t size;
  /**
   * On or off.
   */
  RlvBool value;
  /**
   * The object that it is about, or RLV_NONE.
   */
  RlvObject object;
  /**
   * The connection that it is about, or RLV_NONE.
   */
  RlvConnection connection;
  /**
   * What to do.
   */
  const char *name;
  /**
   * The name that the config gives to the part that is to do it.
   */
  const char *target;
  /**
   * Any names.
   */
  const char *const *names;
  /**
   * Their number.
   */
  size_t name_count;
  /**
   * Any finite numbers.
   */
  const double *numbers;
  /**
   * Their number.
   */
  size_t number_count;
} RlvCall;

/**
 * Makes an instance for one use of a part in a config. `settings` is a JSON object. It returns null, or
 * a message that refuses them, which must stay valid until this thread's next callback.
 */
typedef const char *(RLV_CALL *RlvCreateCallback)(
    void *user,
    const char *settings,
    void **instance);

/**
 * Frees an instance.
 */
typedef void (RLV_CALL *RlvDestroyCallback)(void *instance);

/**
 * Runs at the start of each tick, alone. It returns whether its answers may have changed by themselves.
 */
typedef RlvBool (RLV_CALL *RlvPrepareCallback)(void *instance, const struct RlvWorld *world);

/**
 * Handles an rlv_call_driver(), alone. It returns null, or a message as for RlvCreateCallback.
 */
typedef const char *(RLV_CALL *RlvCallCallback)(
    void *instance,
    const struct RlvWorld *world,
    const struct RlvCall *call);

/**
 * One of the views that serve a connection. This struct never grows.
 */
typedef struct RlvEye {
  /**
   * Where it is.
   */
  float position[3];
  /**
   * Where it looks, at a length of 1, or all 0.
   */
  float forward[3];
  /**
   * The factor on every cull distance.
   */
  float scale;
  /**
   * The space that it is in.
   */
  uint32_t space;
} RlvEye;

/**
 * The connection that a callback decides for.
 */
typedef struct RlvViewer {
  /**
   * The library's sizeof(RlvViewer). An older library has no fields beyond it.
   */
  uint32_t size;
  /**
   * The connection.
   */
  RlvConnection connection;
  /**
   * For any further facts.
   */
  const struct RlvWorld *world;
  /**
   * Its own views, its children's, and those that it shares.
   */
  const struct RlvEye *eyes;
  /**
   * Their number.
   */
  size_t eye_count;
  /**
   * The connection and its split-screen children.
   */
  const RlvConnection *family;
  /**
   * Their number.
   */
  size_t family_count;
} RlvViewer;

/**
 * Up to RLV_LANES objects. Each array has an entry for each lane, and in each mask bit n is for lane
 * n.
 */
typedef struct RlvBatch {
  /**
   * The library's sizeof(RlvBatch). An older library has no fields beyond it.
   */
  uint32_t size;
  /**
   * The lanes that have an object. The others' entries mean nothing.
   */
  uint32_t mask;
  /**
   * Those that have a position.
   */
  uint32_t placed;
  /**
   * Those that the viewer owns.
   */
  uint32_t owned;
  /**
   * The space of those that have a position, or RLV_UNSET if they need not share one.
   */
  uint32_t space;
  /**
   * Their handles.
   */
  const RlvObject *objects;
  /**
   * The game's keys for them.
   */
  const uint64_t *keys;
  /**
   * The x of their positions.
   */
  const float *x;
  /**
   * The y.
   */
  const float *y;
  /**
   * The z.
   */
  const float *z;
} RlvBatch;

/**
 * Returns the mask of the batch's objects that the viewer wants.
 */
typedef uint32_t (RLV_CALL *RlvSelectCallback)(
    void *instance,
    const struct RlvViewer *viewer,
    const struct RlvBatch *batch);

/**
 * Sets the priorities of the batch's objects, by lane. All 32 start at 1.
 */
typedef void (RLV_CALL *RlvPrioritizeCallback)(
    void *instance,
    const struct RlvViewer *viewer,
    const struct RlvBatch *batch,
    float *priorities);

/**
 * Returns the mask of the batch's objects whose updates are to wait. `since_sent` has the ticks since
 * each was last sent, by lane.
 */
typedef uint32_t (RLV_CALL *RlvHoldCallback)(
    void *instance,
    const struct RlvViewer *viewer,
    const struct RlvBatch *batch,
    const uint32_t *since_sent);

/**
 * A game's own kind of filter, prioritizer or node. Whatever it selects, nothing gets through that the
 * owner, audience and group rules forbid.
 *
 * `select`, `prioritize` and `hold` run on several threads at once, for different connections. What
 * a callback is given is valid until it returns. Those that a part does not need are null.
 */
typedef struct RlvPart {
  /**
   * sizeof(RlvPart).
   */
  uint32_t size;
  /**
   * Any RLV_PART flags.
   */
  uint32_t flags;
  /**
   * For `create`. Without that, it is the instance, and the part takes no settings.
   */
  void *user;
  /**
   * Called by rlv_replicator_new() for each use, under either driver. It is also tried once without
   * settings, so that the kind can serve as a name. Refusing that one is no error.
   */
  RlvCreateCallback create;
  /**
   * Called once for each instance that `create` has made, by rlv_replicator_free() at the latest.
   */
  RlvDestroyCallback destroy;
  /**
   * For any part.
   */
  RlvPrepareCallback prepare;
  /**
   * For any part.
   */
  RlvCallCallback call;
  /**
   * A filter needs it. A node without it gathers all its objects.
   */
  RlvSelectCallback select;
  /**
   * A prioritizer needs it.
   */
  RlvPrioritizeCallback prioritize;
  /**
   * For a node that paces.
   */
  RlvHoldCallback hold;
} RlvPart;

/**
 * The call succeeded.
 */
#define RLV_OK 0

/**
 * A pointer that the call needs is null.
 */
#define RLV_ERROR_NULL 1

/**
 * A string is not UTF-8.
 */
#define RLV_ERROR_UTF8 2

/**
 * A number, constant, flag or struct size is not one that the call takes.
 */
#define RLV_ERROR_INVALID_ARGUMENT 3

/**
 * An array is too short. The call has set `count` to the length needed.
 */
#define RLV_ERROR_BUFFER_TOO_SMALL 4

/**
 * A config cannot be read, or is wrong.
 */
#define RLV_ERROR_CONFIG 5

/**
 * The object was destroyed, or belongs to another replicator.
 */
#define RLV_ERROR_STALE_OBJECT 6

/**
 * The connection was disconnected, or belongs to another replicator.
 */
#define RLV_ERROR_STALE_CONNECTION 7

/**
 * The group was destroyed, or belongs to another replicator.
 */
#define RLV_ERROR_STALE_GROUP 8

/**
 * Nothing has this name, index or slot.
 */
#define RLV_ERROR_NOT_FOUND 9

/**
 * A group or an occluder has this name already.
 */
#define RLV_ERROR_DUPLICATE 10

/**
 * The link would close a cycle of dependencies and attachments.
 */
#define RLV_ERROR_CYCLE 11

/**
 * One of the config's `limits` was reached.
 */
#define RLV_ERROR_LIMIT 12

/**
 * The call does not apply to this object or connection, as a position does not to a subobject.
 */
#define RLV_ERROR_REFUSED 13

/**
 * A bug in the library. If the call was changing a replicator, that can now only be freed.
 */
#define RLV_ERROR_PANIC 14

/**
 * The occluder was destroyed, or belongs to another replicator.
 */
#define RLV_ERROR_STALE_OCCLUDER 15

/**
 * A recording could not be written.
 */
#define RLV_ERROR_IO 16

/**
 * The replicator or the sender is in a call that has called back, or its senders are lent.
 */
#define RLV_ERROR_BUSY 17

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The message of this thread's last failed call, or "". It is valid until the next one fails.
 * Do not free it.
 */
RLV_API const char *RLV_CALL rlv_last_error(void);

/**
 * Parses a config from RON text. Free it with rlv_config_free().
 */
RLV_API RlvStatus RLV_CALL rlv_config_parse(const char *ron, struct RlvConfig **out);

/**
 * Reads a config from a RON file. Free it with rlv_config_free().
 */
RLV_API RlvStatus RLV_CALL rlv_config_load(const char *path, struct RlvConfig **out);

/**
 * Replaces the config's driver with an RLV_DRIVER constant.
 */
RLV_API RlvStatus RLV_CALL rlv_config_set_driver(struct RlvConfig *config, uint32_t driver);

/**
 * Replaces the config's `threads`: 0 for one for each core, and 1 for none but the caller's.
 */
RLV_API RlvStatus RLV_CALL rlv_config_set_threads(struct RlvConfig *config, uint32_t threads);

/**
 * Frees a config, which may be null. Replicators made from it live on.
 */
RLV_API void RLV_CALL rlv_config_free(struct RlvConfig *config);

/**
 * The library's version, such as "0.1.0". Do not free it.
 */
RLV_API const char *RLV_CALL rlv_version(void);

/**
 * Makes an empty world. Free it with rlv_replicator_free().
 */
RLV_API RlvStatus RLV_CALL rlv_replicator_new(
    const struct RlvConfig *config,
    struct RlvReplicator **out);

/**
 * Frees a replicator, which may be null. That ends its recording.
 */
RLV_API void RLV_CALL rlv_replicator_free(struct RlvReplicator *net);

/**
 * Finds a class's index. Classes are counted from 0, in the order of the config.
 */
RLV_API RlvStatus RLV_CALL rlv_find_class(
    const struct RlvReplicator *net,
    const char *name,
    uint32_t *out);

/**
 * Adds a class while the game runs, and gives its index. `ron` is its fields as in a config, such as
 * `(extends: "Door", cull_distance: 50000)`.
 */
RLV_API RlvStatus RLV_CALL rlv_add_class(
    struct RlvReplicator *net,
    const char *name,
    const char *ron,
    uint32_t *out);

/**
 * Works out every connection's scope, and what to send it. Other calls only record facts.
 */
RLV_API RlvStatus RLV_CALL rlv_tick(struct RlvReplicator *net);

/**
 * The number of the last tick. The first is 1, and a change made now belongs to the next.
 */
RLV_API RlvStatus RLV_CALL rlv_last_tick(const struct RlvReplicator *net, uint64_t *out);

/**
 * The driver at work, as an RLV_DRIVER constant.
 */
RLV_API RlvStatus RLV_CALL rlv_driver(const struct RlvReplicator *net, uint32_t *out);

/**
 * The number of threads that a busy tick uses.
 */
RLV_API RlvStatus RLV_CALL rlv_threads(const struct RlvReplicator *net, uint32_t *out);

/**
 * Switches culling on or off from the next tick. While it is off, all that is allowed is in scope.
 */
RLV_API RlvStatus RLV_CALL rlv_set_cull(struct RlvReplicator *net, RlvBool on);

/**
 * Switches the library's check of itself on or off. It visits every pair on every tick.
 */
RLV_API RlvStatus RLV_CALL rlv_set_validate(struct RlvReplicator *net, RlvBool on);

/**
 * The first fault that validation has found, as text, or "". It is a bug in this library.
 */
RLV_API RlvStatus RLV_CALL rlv_inconsistency(
    const struct RlvReplicator *net,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Adds an object.
 */
RLV_API RlvStatus RLV_CALL rlv_spawn(
    struct RlvReplicator *net,
    const struct RlvObjectDesc *desc,
    RlvObject *out);

/**
 * Destroys an object and its subobjects.
 */
RLV_API RlvStatus RLV_CALL rlv_destroy(struct RlvReplicator *net, RlvObject object);

/**
 * Ends an object's replication, and leaves it on the clients that have it in scope.
 */
RLV_API RlvStatus RLV_CALL rlv_tear_off(struct RlvReplicator *net, RlvObject object);

/**
 * As rlv_tear_off(), for one connection. The object lives on for the others.
 */
RLV_API RlvStatus RLV_CALL rlv_tear_off_for(
    struct RlvReplicator *net,
    RlvObject object,
    RlvConnection connection);

/**
 * Ends an object as a one-off event: one tear-off goes to each connection that has it in scope, or
 * would on the coming tick. An item that has not gone within `ttl` ticks is dropped.
 */
RLV_API RlvStatus RLV_CALL rlv_emit(struct RlvReplicator *net, RlvObject object, uint32_t ttl);

/**
 * An object's short id for the wire, which is less than the most objects that there have been. No
 * other object has it until every client has confirmed this one's removal. It does not serve for a
 * tear-off or a preplaced object.
 */
RLV_API uint32_t RLV_CALL rlv_wire_id(RlvObject object);

/**
 * The key that a live object was spawned with.
 */
RLV_API RlvStatus RLV_CALL rlv_object_key(
    const struct RlvReplicator *net,
    RlvObject object,
    uint64_t *out);

/**
 * Moves a root object, which is a change to send.
 */
RLV_API RlvStatus RLV_CALL rlv_set_position(
    struct RlvReplicator *net,
    RlvObject object,
    float x,
    float y,
    float z);

/**
 * Moves `count` objects. Each position is three floats, and starts `stride` bytes after the one
 * before, so they can be fields of the game's own structs. A stride of 0 means packed.
 *
 * Valid entries are applied even if others are refused, and the call gives the first refusal's
 * status. `statuses` may be null, and otherwise gets one status for each entry.
 */
RLV_API RlvStatus RLV_CALL rlv_set_positions(
    struct RlvReplicator *net,
    const RlvObject *objects,
    const float *positions,
    size_t stride,
    size_t count,
    RlvStatus *statuses);

/**
 * Moves a root object to another space, at the same coordinates.
 */
RLV_API RlvStatus RLV_CALL rlv_set_space(
    struct RlvReplicator *net,
    RlvObject object,
    uint32_t space);

/**
 * Gives a root object to a connection, or with RLV_NONE to nobody.
 */
RLV_API RlvStatus RLV_CALL rlv_set_owner(
    struct RlvReplicator *net,
    RlvObject object,
    RlvConnection owner);

/**
 * Says whether a root object's owner has RLV_ROLE_AUTHORITY, and not RLV_ROLE_AUTONOMOUS.
 */
RLV_API RlvStatus RLV_CALL rlv_set_role_swap(
    struct RlvReplicator *net,
    RlvObject object,
    RlvBool swap);

/**
 * Says who is allowed to know about an object, with an RLV_AUDIENCE constant. Nothing overrides
 * it. `connections` may be null if `count` is 0, as it must be for an audience without a list.
 */
RLV_API RlvStatus RLV_CALL rlv_set_audience(
    struct RlvReplicator *net,
    RlvObject object,
    uint32_t audience,
    const RlvConnection *connections,
    size_t count);

/**
 * Replaces a root object's cull distance, or with RLV_UNSET_FLOAT goes back to its class's.
 */
RLV_API RlvStatus RLV_CALL rlv_set_cull_distance(
    struct RlvReplicator *net,
    RlvObject object,
    float distance);

/**
 * As rlv_set_cull_distance(), for one connection. Keep these to a few for each connection.
 */
RLV_API RlvStatus RLV_CALL rlv_set_cull_distance_for(
    struct RlvReplicator *net,
    RlvObject object,
    RlvConnection connection,
    float distance);

/**
 * Replaces a root object's radius, or with RLV_UNSET_FLOAT goes back to its class's.
 */
RLV_API RlvStatus RLV_CALL rlv_set_radius(
    struct RlvReplicator *net,
    RlvObject object,
    float radius);

/**
 * Replaces a root object's linger, or with RLV_UNSET goes back to its class's.
 */
RLV_API RlvStatus RLV_CALL rlv_set_linger(
    struct RlvReplicator *net,
    RlvObject object,
    uint32_t ticks);

/**
 * Puts a root object in scope exactly when its carrier is, as far as its own rules allow.
 */
RLV_API RlvStatus RLV_CALL rlv_attach(
    struct RlvReplicator *net,
    RlvObject object,
    RlvObject carrier);

/**
 * Detaches an object from its carrier, so that its own rules decide its scope again.
 */
RLV_API RlvStatus RLV_CALL rlv_detach(struct RlvReplicator *net, RlvObject object);

/**
 * Makes a root object wanted whenever `on` is in scope. `order` is an RLV_ORDER constant.
 */
RLV_API RlvStatus RLV_CALL rlv_add_dependency(
    struct RlvReplicator *net,
    RlvObject object,
    RlvObject on,
    uint32_t order);

/**
 * Removes a dependency, if there is one.
 */
RLV_API RlvStatus RLV_CALL rlv_remove_dependency(
    struct RlvReplicator *net,
    RlvObject object,
    RlvObject on);

/**
 * Adds a client, with no view yet.
 */
RLV_API RlvStatus RLV_CALL rlv_connect(struct RlvReplicator *net, RlvConnection *out);

/**
 * Adds a split-screen player to a client. The parent uses the child's views, and gets all the
 * output.
 */
RLV_API RlvStatus RLV_CALL rlv_connect_child(
    struct RlvReplicator *net,
    RlvConnection parent,
    RlvConnection *out);

/**
 * Adds a client that uses the views of all others as well as its own, to record a match.
 */
RLV_API RlvStatus RLV_CALL rlv_connect_replay(struct RlvReplicator *net, RlvConnection *out);

/**
 * Removes a client and its children from every owner, audience, group and override.
 */
RLV_API RlvStatus RLV_CALL rlv_disconnect(struct RlvReplicator *net, RlvConnection connection);

/**
 * Limits how many root objects are in a connection's scope only because they are in range.
 * RLV_UNSET lifts the limit.
 */
RLV_API RlvStatus RLV_CALL rlv_set_cap(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint32_t objects);

/**
 * Sets the bytes a tick that a connection may be sent, or with RLV_UNSET lifts the limit.
 */
RLV_API RlvStatus RLV_CALL rlv_set_budget(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint32_t bytes);

/**
 * Lets a connection's budget follow its link between two bounds, or with two zeros stops that. It
 * needs `delivery: Acked`.
 */
RLV_API RlvStatus RLV_CALL rlv_set_budget_control(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint32_t min_bytes,
    uint32_t max_bytes);

/**
 * Has a connection see what a player sees as well, or with RLV_NONE stop.
 */
RLV_API RlvStatus RLV_CALL rlv_spectate(
    struct RlvReplicator *net,
    RlvConnection connection,
    RlvConnection player);

/**
 * Sets the view in one of a connection's slots. Most games use slot 0 alone.
 */
RLV_API RlvStatus RLV_CALL rlv_set_view(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint32_t slot,
    const struct RlvView *view);

/**
 * Removes the view in a slot, if there is one.
 */
RLV_API RlvStatus RLV_CALL rlv_remove_view(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint32_t slot);

/**
 * Sets the view in one of a group's slots. It serves every connection that the group allows, and has
 * no target.
 */
RLV_API RlvStatus RLV_CALL rlv_set_group_view(
    struct RlvReplicator *net,
    RlvGroup group,
    uint32_t slot,
    const struct RlvView *view);

/**
 * Removes the view in one of a group's slots, if there is one.
 */
RLV_API RlvStatus RLV_CALL rlv_remove_group_view(
    struct RlvReplicator *net,
    RlvGroup group,
    uint32_t slot);

/**
 * Reads the view in one of a connection's slots. An empty slot gives RLV_ERROR_NOT_FOUND.
 */
RLV_API RlvStatus RLV_CALL rlv_get_view(
    const struct RlvWorld *world,
    RlvConnection connection,
    uint32_t slot,
    struct RlvView *out);

/**
 * As rlv_get_view(), for a group.
 */
RLV_API RlvStatus RLV_CALL rlv_get_group_view(
    const struct RlvWorld *world,
    RlvGroup group,
    uint32_t slot,
    struct RlvView *out);

/**
 * Adds an empty group that allows nobody. `kind` is an RLV_GROUP constant. `name` is unique, or
 * null to have one made up.
 */
RLV_API RlvStatus RLV_CALL rlv_create_group(
    struct RlvReplicator *net,
    uint32_t kind,
    const char *name,
    RlvGroup *out);

/**
 * Finds the group with a name.
 */
RLV_API RlvStatus RLV_CALL rlv_find_group(
    const struct RlvReplicator *net,
    const char *name,
    RlvGroup *out);

/**
 * Removes a group and its effect. Its members live on.
 */
RLV_API RlvStatus RLV_CALL rlv_destroy_group(struct RlvReplicator *net, RlvGroup group);

/**
 * Removes every member of a group.
 */
RLV_API RlvStatus RLV_CALL rlv_clear_group(struct RlvReplicator *net, RlvGroup group);

/**
 * Changes what a group does, to an RLV_GROUP constant. It keeps its members and statuses.
 */
RLV_API RlvStatus RLV_CALL rlv_set_group_kind(
    struct RlvReplicator *net,
    RlvGroup group,
    uint32_t kind);

/**
 * Says whether a group allows the connections whose status in it was never set, including those
 * that connect later.
 */
RLV_API RlvStatus RLV_CALL rlv_set_group_default(
    struct RlvReplicator *net,
    RlvGroup group,
    RlvBool allow);

/**
 * Sets the detail tier at which an inclusion group shows its members. It starts at 0.
 */
RLV_API RlvStatus RLV_CALL rlv_set_group_tier(
    struct RlvReplicator *net,
    RlvGroup group,
    uint32_t tier);

/**
 * Adds an object to a group, unless it is a member.
 */
RLV_API RlvStatus RLV_CALL rlv_add_to_group(
    struct RlvReplicator *net,
    RlvGroup group,
    RlvObject object);

/**
 * Removes an object from a group, if it is a member.
 */
RLV_API RlvStatus RLV_CALL rlv_remove_from_group(
    struct RlvReplicator *net,
    RlvGroup group,
    RlvObject object);

/**
 * Says whether a group allows a connection.
 */
RLV_API RlvStatus RLV_CALL rlv_allow(
    struct RlvReplicator *net,
    RlvGroup group,
    RlvConnection connection,
    RlvBool allow);

/**
 * As rlv_allow(), for every present connection. Later ones get the group's default.
 */
RLV_API RlvStatus RLV_CALL rlv_allow_all(struct RlvReplicator *net, RlvGroup group, RlvBool allow);

/**
 * Adds an occluder of `count` walls of unbounded height, each as x1, y1, x2 and y2 on the ground. It
 * hides the objects of `occluded` classes from the next tick on. `name` is unique, or null to have one
 * made up.
 */
RLV_API RlvStatus RLV_CALL rlv_add_walls(
    struct RlvReplicator *net,
    const struct RlvOccluderDesc *desc,
    const char *name,
    const float *walls,
    size_t count,
    RlvOccluder *out);

/**
 * As rlv_add_walls(), for `count` squares on the ground in rows of `width`. `origin` is the low corner
 * of the first, as two numbers. Each byte of `blocked` that is not 0 blocks its square at any height.
 */
RLV_API RlvStatus RLV_CALL rlv_add_tiles(
    struct RlvReplicator *net,
    const struct RlvOccluderDesc *desc,
    const char *name,
    const float *origin,
    float tile_size,
    uint32_t width,
    const uint8_t *blocked,
    size_t count,
    RlvOccluder *out);

/**
 * As rlv_add_walls(), for a solid box along the axes. Its low and high corners are three numbers each.
 */
RLV_API RlvStatus RLV_CALL rlv_add_box(
    struct RlvReplicator *net,
    const struct RlvOccluderDesc *desc,
    const char *name,
    const float *low,
    const float *high,
    RlvOccluder *out);

/**
 * As rlv_add_walls(), for triangles that block from both sides. A vertex is three numbers, and a
 * triangle three indices of vertices.
 */
RLV_API RlvStatus RLV_CALL rlv_add_mesh(
    struct RlvReplicator *net,
    const struct RlvOccluderDesc *desc,
    const char *name,
    const float *vertices,
    size_t vertex_count,
    const uint32_t *triangles,
    size_t triangle_count,
    RlvOccluder *out);

/**
 * Finds the occluder with a name.
 */
RLV_API RlvStatus RLV_CALL rlv_find_occluder(
    const struct RlvReplicator *net,
    const char *name,
    RlvOccluder *out);

/**
 * Says whether an occluder blocks anything from the next tick on, as for a door. It starts enabled.
 */
RLV_API RlvStatus RLV_CALL rlv_set_occluder_enabled(
    struct RlvReplicator *net,
    RlvOccluder occluder,
    RlvBool enabled);

/**
 * Removes an occluder, from the next tick on.
 */
RLV_API RlvStatus RLV_CALL rlv_remove_occluder(struct RlvReplicator *net, RlvOccluder occluder);

/**
 * Sets the ticks before it could see an object at which a connection is sent it. More than the
 * config's `max_look_ahead` counts as that much. RLV_UNSET returns to the config's `look_ahead`.
 */
RLV_API RlvStatus RLV_CALL rlv_set_look_ahead(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint32_t ticks);

/**
 * Lists the connections whose scope changed on the last tick.
 */
RLV_API RlvStatus RLV_CALL rlv_changes(
    const struct RlvReplicator *net,
    RlvConnection *out,
    size_t capacity,
    size_t *count);

/**
 * Lists what entered a connection's scope on the last tick.
 */
RLV_API RlvStatus RLV_CALL rlv_entered(
    const struct RlvReplicator *net,
    RlvConnection connection,
    struct RlvEvent *out,
    size_t capacity,
    size_t *count);

/**
 * Lists what left a connection's scope on the last tick, destroyed objects included.
 */
RLV_API RlvStatus RLV_CALL rlv_left(
    const struct RlvReplicator *net,
    RlvConnection connection,
    struct RlvEvent *out,
    size_t capacity,
    size_t *count);

/**
 * Lists the destroyed and torn-off objects that no item will name again. Each is listed after one
 * tick only, and the game can then free what it kept for it.
 */
RLV_API RlvStatus RLV_CALL rlv_released(
    const struct RlvReplicator *net,
    struct RlvEvent *out,
    size_t capacity,
    size_t *count);

/**
 * Lists the objects in a connection's scope.
 */
RLV_API RlvStatus RLV_CALL rlv_scope(
    const struct RlvReplicator *net,
    RlvConnection connection,
    RlvObject *out,
    size_t capacity,
    size_t *count);

/**
 * Lists the connections that have an object in scope.
 */
RLV_API RlvStatus RLV_CALL rlv_watchers(
    const struct RlvReplicator *net,
    RlvObject object,
    RlvConnection *out,
    size_t capacity,
    size_t *count);

/**
 * Whether the last tick put an object in a connection's scope.
 */
RLV_API RlvStatus RLV_CALL rlv_is_in_scope(
    const struct RlvReplicator *net,
    RlvConnection connection,
    RlvObject object,
    RlvBool *out);

/**
 * The detail tier that the last tick gave an object for a connection, or RLV_UNSET if it is not in scope.
 */
RLV_API RlvStatus RLV_CALL rlv_tier(
    const struct RlvReplicator *net,
    RlvConnection connection,
    RlvObject object,
    uint32_t *out);

/**
 * Whether a client has an object, if all that was sent arrives. The object may be destroyed.
 */
RLV_API RlvStatus RLV_CALL rlv_holds(
    const struct RlvReplicator *net,
    RlvConnection connection,
    RlvObject object,
    RlvBool *out);

/**
 * Lists the objects that are in anyone's scope. A game need not poll or serialize the others.
 */
RLV_API RlvStatus RLV_CALL rlv_relevant(
    const struct RlvReplicator *net,
    RlvObject *out,
    size_t capacity,
    size_t *count);

/**
 * Lists the objects that may be offered as RLV_ITEM_FAST_SHARED on this tick, to serialize once for all.
 */
RLV_API RlvStatus RLV_CALL rlv_fast_shared(
    const struct RlvReplicator *net,
    RlvObject *out,
    size_t capacity,
    size_t *count);

/**
 * What rlv_explain() says, as far as a program can act on it.
 */
RLV_API RlvStatus RLV_CALL rlv_get_explanation(
    const struct RlvReplicator *net,
    RlvConnection connection,
    RlvObject object,
    struct RlvExplanation *out);

/**
 * Says why an object is in a connection's scope or not, and why it is waiting, as text. The sentence
 * is for people, and its wording may change.
 */
RLV_API RlvStatus RLV_CALL rlv_explain(
    const struct RlvReplicator *net,
    RlvConnection connection,
    RlvObject object,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Says that an object's state has changed. A move or a change of owner says so by itself.
 */
RLV_API RlvStatus RLV_CALL rlv_mark_dirty(struct RlvReplicator *net, RlvObject object);

/**
 * As rlv_mark_dirty(), for fields that only the detail tiers from 0 to `tier` have.
 */
RLV_API RlvStatus RLV_CALL rlv_mark_dirty_at_tier(
    struct RlvReplicator *net,
    RlvObject object,
    uint32_t tier);

/**
 * As rlv_mark_dirty(), and sends the change ahead of ordinary ones, whatever its pacing.
 */
RLV_API RlvStatus RLV_CALL rlv_force_update(struct RlvReplicator *net, RlvObject object);

/**
 * Replaces an object's priority, or with RLV_UNSET_FLOAT goes back to its class's.
 */
RLV_API RlvStatus RLV_CALL rlv_set_priority(
    struct RlvReplicator *net,
    RlvObject object,
    float priority);

/**
 * Replaces the minimum number of ticks between an object's updates, or with RLV_UNSET goes back to
 * its class's.
 */
RLV_API RlvStatus RLV_CALL rlv_set_period(
    struct RlvReplicator *net,
    RlvObject object,
    uint32_t period);

/**
 * As rlv_set_period(), for one connection.
 */
RLV_API RlvStatus RLV_CALL rlv_set_period_for(
    struct RlvReplicator *net,
    RlvObject object,
    RlvConnection connection,
    uint32_t period);

/**
 * Makes a root object dormant, so that it stays in scope and its changes are held, or wakes it.
 */
RLV_API RlvStatus RLV_CALL rlv_set_dormant(
    struct RlvReplicator *net,
    RlvObject object,
    RlvBool dormant);

/**
 * As rlv_set_dormant(), for one connection.
 */
RLV_API RlvStatus RLV_CALL rlv_set_dormant_for(
    struct RlvReplicator *net,
    RlvObject object,
    RlvConnection connection,
    RlvBool dormant);

/**
 * Sends the changes that a dormant object has at the next tick, and leaves it dormant.
 */
RLV_API RlvStatus RLV_CALL rlv_flush(struct RlvReplicator *net, RlvObject object);

/**
 * Drops the destruction records of the preplaced objects in a group, or with RLV_NONE of all.
 */
RLV_API RlvStatus RLV_CALL rlv_drop_destruction_records(struct RlvReplicator *net, RlvGroup group);

/**
 * Forgets what a client holds, so that it is sent its whole scope again.
 */
RLV_API RlvStatus RLV_CALL rlv_resync(struct RlvReplicator *net, RlvConnection connection);

/**
 * Lists the connections that should get an event about an object. If its class has
 * `multicast_opens`, this forces its spawn on those that wait for it, even if the list does not fit.
 */
RLV_API RlvStatus RLV_CALL rlv_recipients(
    struct RlvReplicator *net,
    RlvObject object,
    RlvConnection *out,
    size_t capacity,
    size_t *count);

/**
 * Gets the item to write to a client next, whose kind is RLV_ITEM_NONE when there are no more.
 * It stays on offer until it is sent or skipped, or the packet is closed. Stop at any point: the
 * rest stays pending.
 */
RLV_API RlvStatus RLV_CALL rlv_outbox_next(
    struct RlvReplicator *net,
    RlvConnection connection,
    struct RlvItem *item);

/**
 * Says that the item on offer was written, and took `bytes`. With none on offer, it does nothing.
 */
RLV_API RlvStatus RLV_CALL rlv_outbox_sent(
    struct RlvReplicator *net,
    RlvConnection connection,
    size_t bytes);

/**
 * Passes over the item on offer, which stays pending for the next tick.
 */
RLV_API RlvStatus RLV_CALL rlv_outbox_skip(struct RlvReplicator *net, RlvConnection connection);

/**
 * Takes the game's other traffic to a client, such as voice or headers, out of its budget.
 */
RLV_API RlvStatus RLV_CALL rlv_outbox_charge(
    struct RlvReplicator *net,
    RlvConnection connection,
    size_t bytes);

/**
 * Whether the client is sure to have an object by the time that it applies what is written next,
 * so that a reference to it can be resolved.
 */
RLV_API RlvStatus RLV_CALL rlv_outbox_surely_holds(
    struct RlvReplicator *net,
    RlvConnection connection,
    RlvObject object,
    RlvBool *out);

/**
 * With `delivery: Acked`, the id of the packet being written. Its low 16 bits go in its header.
 */
RLV_API RlvStatus RLV_CALL rlv_outbox_packet_id(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint64_t *out);

/**
 * With `delivery: Acked`, ends the packet being written. An empty one uses up no id.
 */
RLV_API RlvStatus RLV_CALL rlv_outbox_close_packet(
    struct RlvReplicator *net,
    RlvConnection connection);

/**
 * Calls `write` for each client that has items on offer, on the replicator's own threads and in no
 * fixed order. It returns when all are done.
 */
RLV_API RlvStatus RLV_CALL rlv_for_each_sender(
    struct RlvReplicator *net,
    RlvSenderCallback write,
    void *user);

/**
 * Lists a sender for each client that has items on offer, for the game's own threads. There is at
 * most one for each connection. If it succeeds, every other call on the replicator gives
 * RLV_ERROR_BUSY until rlv_return_senders().
 */
RLV_API RlvStatus RLV_CALL rlv_lend_senders(
    struct RlvReplicator *net,
    struct RlvSender **out,
    size_t capacity,
    size_t *count);

/**
 * Takes back the senders that were lent, if any were. No thread may use one from then on.
 */
RLV_API RlvStatus RLV_CALL rlv_return_senders(struct RlvReplicator *net);

/**
 * The client that a sender writes to.
 */
RLV_API RlvStatus RLV_CALL rlv_sender_connection(struct RlvSender *sender, RlvConnection *out);

/**
 * The world, which any thread may read for as long as the sender is valid.
 */
RLV_API RlvStatus RLV_CALL rlv_sender_world(struct RlvSender *sender, const struct RlvWorld **out);

/**
 * As rlv_outbox_next().
 */
RLV_API RlvStatus RLV_CALL rlv_sender_next(struct RlvSender *sender, struct RlvItem *item);

/**
 * As rlv_outbox_sent().
 */
RLV_API RlvStatus RLV_CALL rlv_sender_sent(struct RlvSender *sender, size_t bytes);

/**
 * As rlv_outbox_skip().
 */
RLV_API RlvStatus RLV_CALL rlv_sender_skip(struct RlvSender *sender);

/**
 * Takes the next items in one call, as far as `capacity` and the budget go, and sets `count` to their
 * number. Each counts as sent, with its size in `sizes`, so the game must write them all. If they
 * turn out longer, pass the difference to rlv_sender_charge().
 */
RLV_API RlvStatus RLV_CALL rlv_sender_take(
    struct RlvSender *sender,
    const struct RlvItemSizes *sizes,
    struct RlvItem *out,
    size_t capacity,
    size_t *count);

/**
 * Hands every item that the budget allows to `write`, which may not call this sender.
 */
RLV_API RlvStatus RLV_CALL rlv_sender_drain(
    struct RlvSender *sender,
    RlvItemCallback write,
    void *user);

/**
 * As rlv_outbox_charge().
 */
RLV_API RlvStatus RLV_CALL rlv_sender_charge(struct RlvSender *sender, size_t bytes);

/**
 * As rlv_outbox_surely_holds().
 */
RLV_API RlvStatus RLV_CALL rlv_sender_surely_holds(
    struct RlvSender *sender,
    RlvObject object,
    RlvBool *out);

/**
 * As rlv_outbox_packet_id().
 */
RLV_API RlvStatus RLV_CALL rlv_sender_packet_id(struct RlvSender *sender, uint64_t *out);

/**
 * As rlv_outbox_close_packet(), and gives the packet's id. If it was empty or delivery is not `Acked`,
 * there is no packet, and `any` and `id` are 0.
 */
RLV_API RlvStatus RLV_CALL rlv_sender_close_packet(
    struct RlvSender *sender,
    RlvBool *any,
    uint64_t *id);

/**
 * Reports that a client has applied a packet, by its whole id. An unknown id is ignored.
 */
RLV_API RlvStatus RLV_CALL rlv_ack(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint64_t packet);

/**
 * Reports that a packet was lost, so that what it held is pending again. An unknown id is ignored.
 */
RLV_API RlvStatus RLV_CALL rlv_lost(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint64_t packet);

/**
 * Reports what a client's rlv_receiver_acks() gave: the packets that it names are acked, and the
 * gaps between them are lost.
 */
RLV_API RlvStatus RLV_CALL rlv_receive_acks(
    struct RlvReplicator *net,
    RlvConnection connection,
    uint16_t latest,
    uint32_t earlier);

/**
 * Whether a client has left more than `limits.unacked_despawns` despawns unacked. It gets no
 * spawns while that is so.
 */
RLV_API RlvStatus RLV_CALL rlv_is_stalled(
    const struct RlvReplicator *net,
    RlvConnection connection,
    RlvBool *out);

/**
 * Makes a receiver that has seen no packet. Free it with rlv_receiver_free().
 */
RLV_API RlvStatus RLV_CALL rlv_receiver_new(struct RlvReceiver **out);

/**
 * Frees a receiver, which may be null.
 */
RLV_API void RLV_CALL rlv_receiver_free(struct RlvReceiver *receiver);

/**
 * Whether the client should apply a packet, given the low 16 bits of its id. If so, the packet
 * will be acked.
 */
RLV_API RlvStatus RLV_CALL rlv_receiver_accept(
    struct RlvReceiver *receiver,
    uint16_t id,
    RlvBool *out);

/**
 * What to send the server for rlv_receive_acks(). Before the first packet `any` is 0: send nothing.
 */
RLV_API RlvStatus RLV_CALL rlv_receiver_acks(
    const struct RlvReceiver *receiver,
    RlvBool *any,
    uint16_t *latest,
    uint32_t *earlier);

/**
 * The world of a replicator. It is valid until the next call that takes a non-const replicator.
 */
RLV_API RlvStatus RLV_CALL rlv_world(const struct RlvReplicator *net, const struct RlvWorld **out);

/**
 * As rlv_last_tick(). During a tick, it is that tick's number.
 */
RLV_API RlvStatus RLV_CALL rlv_world_tick(const struct RlvWorld *world, uint64_t *out);

/**
 * The config as RON text, with the classes that have been added.
 */
RLV_API RlvStatus RLV_CALL rlv_world_config(
    const struct RlvWorld *world,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * The number of classes.
 */
RLV_API RlvStatus RLV_CALL rlv_class_count(const struct RlvWorld *world, uint32_t *out);

/**
 * A class's name, as text.
 */
RLV_API RlvStatus RLV_CALL rlv_class_name(
    const struct RlvWorld *world,
    uint32_t class_index,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Lists handles. `list` is an RLV_LIST constant, and `of` is the object, connection or group that it
 * is about. The lists of the whole world do not read `of`.
 */
RLV_API RlvStatus RLV_CALL rlv_list(
    const struct RlvWorld *world,
    uint32_t list,
    uint64_t of,
    uint64_t *out,
    size_t capacity,
    size_t *count);

/**
 * Reads what is known of a live object.
 */
RLV_API RlvStatus RLV_CALL rlv_get_object(
    const struct RlvWorld *world,
    RlvObject object,
    struct RlvObjectInfo *out);

/**
 * Reads an object's settings for one connection.
 */
RLV_API RlvStatus RLV_CALL rlv_get_overrides(
    const struct RlvWorld *world,
    RlvObject object,
    RlvConnection connection,
    struct RlvOverrides *out);

/**
 * The RLV_ORDER constant of a dependency. Without one, it gives RLV_ERROR_NOT_FOUND.
 */
RLV_API RlvStatus RLV_CALL rlv_dependency_order(
    const struct RlvWorld *world,
    RlvObject object,
    RlvObject on,
    uint32_t *out);

/**
 * Reads what is known of a connection.
 */
RLV_API RlvStatus RLV_CALL rlv_get_connection(
    const struct RlvWorld *world,
    RlvConnection connection,
    struct RlvConnectionInfo *out);

/**
 * Reads what is known of a group.
 */
RLV_API RlvStatus RLV_CALL rlv_get_group(
    const struct RlvWorld *world,
    RlvGroup group,
    struct RlvGroupInfo *out);

/**
 * A group's name, as text.
 */
RLV_API RlvStatus RLV_CALL rlv_group_name(
    const struct RlvWorld *world,
    RlvGroup group,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Whether an object is one of a group's members.
 */
RLV_API RlvStatus RLV_CALL rlv_group_contains(
    const struct RlvWorld *world,
    RlvGroup group,
    RlvObject object,
    RlvBool *out);

/**
 * Whether a group allows a connection: by its status, a child's, or the default.
 */
RLV_API RlvStatus RLV_CALL rlv_group_allows(
    const struct RlvWorld *world,
    RlvGroup group,
    RlvConnection connection,
    RlvBool *out);

/**
 * Reads what is known of an occluder.
 */
RLV_API RlvStatus RLV_CALL rlv_get_occluder(
    const struct RlvWorld *world,
    RlvOccluder occluder,
    struct RlvOccluderInfo *out);

/**
 * An occluder's name, as text.
 */
RLV_API RlvStatus RLV_CALL rlv_occluder_name(
    const struct RlvWorld *world,
    RlvOccluder occluder,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Counts the whole world, as of the last tick. It reads every scope, so it is not for every tick.
 */
RLV_API RlvStatus RLV_CALL rlv_stats(const struct RlvReplicator *net, struct RlvStats *out);

/**
 * Lists the counts of each class, by its index. It reads every scope too.
 */
RLV_API RlvStatus RLV_CALL rlv_class_stats(
    const struct RlvReplicator *net,
    struct RlvClassStats *out,
    size_t capacity,
    size_t *count);

/**
 * Counts what one connection has, as of the last tick.
 */
RLV_API RlvStatus RLV_CALL rlv_connection_stats(
    const struct RlvReplicator *net,
    RlvConnection connection,
    struct RlvConnectionStats *out);

/**
 * Reads the state of a client's link, as of the last tick.
 */
RLV_API RlvStatus RLV_CALL rlv_link(
    const struct RlvReplicator *net,
    RlvConnection connection,
    struct RlvLinkStats *out);

/**
 * Lists a connection's objects after one stage of the last tick. `stage` is an RLV_STAGE constant.
 */
RLV_API RlvStatus RLV_CALL rlv_stage(
    const struct RlvReplicator *net,
    RlvConnection connection,
    uint32_t stage,
    RlvObject *out,
    size_t capacity,
    size_t *count);

/**
 * Writes every call from now on to a new file, as a log for the `relevancy` command. Each tick
 * flushes it. If that fails, the recording stops with a warning, and the game goes on. An earlier
 * recording is ended first, even if this one cannot start.
 */
RLV_API RlvStatus RLV_CALL rlv_record_file(struct RlvReplicator *net, const char *path);

/**
 * As rlv_record_file(), to a callback. That is kept until the recording is stopped or replaced, or
 * the replicator is freed, and any call that takes a non-const replicator may call it.
 */
RLV_API RlvStatus RLV_CALL rlv_record(
    struct RlvReplicator *net,
    RlvWriteCallback write,
    void *user);

/**
 * Ends the recording, if there is one. It gives RLV_ERROR_IO if the log is not complete, also when the
 * recording has stopped by itself.
 */
RLV_API RlvStatus RLV_CALL rlv_stop_recording(struct RlvReplicator *net);

/**
 * Whether calls are being recorded.
 */
RLV_API RlvStatus RLV_CALL rlv_is_recording(const struct RlvReplicator *net, RlvBool *out);

/**
 * Sets what gets the warnings of every replicator, such as that of a setting without effect. Null
 * drops them, as at the start. Any thread may call `warn`, and it may not call this library. Once
 * this returns, the earlier callback is no longer in use.
 */
RLV_API RlvStatus RLV_CALL rlv_set_warning_callback(RlvWarningCallback warn, void *user);

/**
 * Under Iris, gives a root object other filters than its class's, by their names.
 */
RLV_API RlvStatus RLV_CALL rlv_set_filters(
    struct RlvReplicator *net,
    RlvObject object,
    const char *const *filters,
    size_t count);

/**
 * Under Iris, gives a root object a profile, or with null none.
 */
RLV_API RlvStatus RLV_CALL rlv_set_profile(
    struct RlvReplicator *net,
    RlvObject object,
    const char *profile);

/**
 * Under Iris, gives an object another prioritizer than its class's.
 */
RLV_API RlvStatus RLV_CALL rlv_set_prioritizer(
    struct RlvReplicator *net,
    RlvObject object,
    const char *prioritizer);

/**
 * Says whether a `Connection` filter admits one of its objects for a connection.
 */
RLV_API RlvStatus RLV_CALL rlv_set_filter_status(
    struct RlvReplicator *net,
    const char *filter,
    RlvObject object,
    RlvConnection connection,
    RlvBool admit);

/**
 * Whether a `Connection` filter admits an object for a connection.
 */
RLV_API RlvStatus RLV_CALL rlv_filter_status(
    const struct RlvReplicator *net,
    const char *filter,
    RlvObject object,
    RlvConnection connection,
    RlvBool *out);

/**
 * Under Iris, the names of an object's filters, as a list of texts.
 */
RLV_API RlvStatus RLV_CALL rlv_filters_of(
    const struct RlvReplicator *net,
    RlvObject object,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Under Iris, the name of an object's profile as text, or "".
 */
RLV_API RlvStatus RLV_CALL rlv_profile_of(
    const struct RlvReplicator *net,
    RlvObject object,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Under Iris, the name of an object's prioritizer, as text.
 */
RLV_API RlvStatus RLV_CALL rlv_prioritizer_of(
    const struct RlvReplicator *net,
    RlvObject object,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Under RepGraph, routes a root object by hand. Each name is "node" or "node/entry", as "teams/red" is.
 */
RLV_API RlvStatus RLV_CALL rlv_set_route(
    struct RlvReplicator *net,
    RlvObject object,
    const char *const *nodes,
    size_t count);

/**
 * Puts one of an `AlwaysRelevantForConnection` node's objects on a connection's list, or takes it off.
 */
RLV_API RlvStatus RLV_CALL rlv_set_listed(
    struct RlvReplicator *net,
    const char *node,
    RlvObject object,
    RlvConnection connection,
    RlvBool listed);

/**
 * Puts a connection in one of a `Team` node's teams, or takes it out.
 */
RLV_API RlvStatus RLV_CALL rlv_set_team(
    struct RlvReplicator *net,
    const char *node,
    const char *team,
    RlvConnection connection,
    RlvBool member);

/**
 * Makes a `TearOffForConnection` node tear one of its objects off for a connection, on the next tick.
 */
RLV_API RlvStatus RLV_CALL rlv_tear_off_through(
    struct RlvReplicator *net,
    const char *node,
    RlvObject object,
    RlvConnection connection);

/**
 * Under RepGraph, replaces the `bias` of an object's class, or with null goes back to that.
 */
RLV_API RlvStatus RLV_CALL rlv_set_bias(
    struct RlvReplicator *net,
    RlvObject object,
    const float *bias);

/**
 * As rlv_set_bias(), for `distance_scale`.
 */
RLV_API RlvStatus RLV_CALL rlv_set_distance_scale(
    struct RlvReplicator *net,
    RlvObject object,
    const float *scale);

/**
 * As rlv_set_bias(), for `starvation_scale`.
 */
RLV_API RlvStatus RLV_CALL rlv_set_starvation_scale(
    struct RlvReplicator *net,
    RlvObject object,
    const float *scale);

/**
 * Under RepGraph, says whether an object may take the fast shared path, whatever its class says.
 */
RLV_API RlvStatus RLV_CALL rlv_set_fast_shared(
    struct RlvReplicator *net,
    RlvObject object,
    RlvBool on);

/**
 * Under RepGraph, reads an object's settings.
 */
RLV_API RlvStatus RLV_CALL rlv_graph_settings_of(
    const struct RlvReplicator *net,
    RlvObject object,
    struct RlvGraphSettings *out);

/**
 * Under RepGraph, an object's route, as a list of texts.
 */
RLV_API RlvStatus RLV_CALL rlv_route_of(
    const struct RlvReplicator *net,
    RlvObject object,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Whether an `AlwaysRelevantForConnection` node has an object on a connection's list.
 */
RLV_API RlvStatus RLV_CALL rlv_is_listed(
    const struct RlvReplicator *net,
    const char *node,
    RlvObject object,
    RlvConnection connection,
    RlvBool *out);

/**
 * The teams of a `Team` node that a connection is in, as a list of texts.
 */
RLV_API RlvStatus RLV_CALL rlv_teams_of(
    const struct RlvReplicator *net,
    const char *node,
    RlvConnection connection,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Under RepGraph, the number of objects in a node.
 */
RLV_API RlvStatus RLV_CALL rlv_objects_in_node(
    const struct RlvReplicator *net,
    const char *node,
    size_t *out);

/**
 * Under RepGraph, the graph as text: an outline for people, or else in Graphviz's DOT language.
 */
RLV_API RlvStatus RLV_CALL rlv_print_graph(
    const struct RlvReplicator *net,
    RlvBool as_graphviz,
    char *out,
    size_t capacity,
    size_t *count);

/**
 * Sends a call to the part that it names as its target.
 */
RLV_API RlvStatus RLV_CALL rlv_call_driver(struct RlvReplicator *net, const struct RlvCall *call);

/**
 * Adds a kind of Iris filter that the config can name. The struct is copied. Its callbacks and `user`
 * must stay valid until the config and every replicator that is made from it are freed.
 */
RLV_API RlvStatus RLV_CALL rlv_config_add_filter(
    struct RlvConfig *config,
    const char *kind,
    const struct RlvPart *part);

/**
 * As rlv_config_add_filter(), for an Iris prioritizer.
 */
RLV_API RlvStatus RLV_CALL rlv_config_add_prioritizer(
    struct RlvConfig *config,
    const char *kind,
    const struct RlvPart *part);

/**
 * As rlv_config_add_filter(), for a RepGraph node.
 */
RLV_API RlvStatus RLV_CALL rlv_config_add_node(
    struct RlvConfig *config,
    const char *kind,
    const struct RlvPart *part);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RELEVANCY_H */
