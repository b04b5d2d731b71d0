/* Relevancy: what each client of a game server may know about, and what to send it now.
 *
 * - A call that returns RlvStatus gives RLV_OK, or an error that rlv_last_error() describes. A call
 *   that fails changes nothing, unless its comment says otherwise.
 * - A null pointer is an error, unless a comment allows it. Any other pointer must be valid. None is
 *   kept after the call. Strings are UTF-8, and end with a zero byte.
 * - Start a struct that has a `size` field as all zeros, and set `size` to its sizeof. Such a struct
 *   may gain fields at its end, and programs built before that keep working.
 * - A call that lists things takes an array and its capacity, and sets `count` to the length of the
 *   whole list, even if that does not fit and it gives RLV_ERROR_BUFFER_TOO_SMALL. The array may be
 *   null if the capacity is 0.
 * - Any thread may call. Calls that take a const replicator may overlap each other; one that takes
 *   a non-const replicator must overlap no other call on it.
 */

#ifndef RELEVANCY_H
#define RELEVANCY_H

/* Made by cbindgen. To renew it: UPDATE_HEADER=1 cargo test -p relevancy-capi */

#include <stddef.h>
#include <stdint.h>

/**
 * No handle, where a comment allows that.
 */
#define RLV_NONE 0

/**
 * Removes a budget or a cap, or undoes the override of a period.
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
 * RLV_OK, or an RLV_ERROR code. Later versions may add codes.
 */
typedef int32_t RlvStatus;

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
 * 0 is false, and anything else is true. The library writes 0 or 1.
 */
typedef uint32_t RlvBool;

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
   * Where it looks, or all 0 for nowhere special. It affects priorities, and never scope.
   */
  float direction[3];
  /**
   * The whole angle of its cone in degrees, or 0 for none.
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
} RlvView;

/**
 * A group's handle. It is never 0, and never issued twice.
 */
typedef uint64_t RlvGroup;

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
} RlvItem;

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
 * No class or group has this name or index.
 */
#define RLV_ERROR_NOT_FOUND 9

/**
 * A group has this name already.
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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The message of this thread's last failed call, or "". It is valid until the next one fails.
 * Do not free it.
 */
const char *rlv_last_error(void);

/**
 * Parses a config from RON text. Free it with rlv_config_free().
 */
RlvStatus rlv_config_parse(const char *ron, struct RlvConfig **out);

/**
 * Reads a config from a RON file. Free it with rlv_config_free().
 */
RlvStatus rlv_config_load(const char *path, struct RlvConfig **out);

/**
 * Replaces the config's driver with an RLV_DRIVER constant.
 */
RlvStatus rlv_config_set_driver(struct RlvConfig *config, uint32_t driver);

/**
 * Frees a config, which may be null. Replicators made from it live on.
 */
void rlv_config_free(struct RlvConfig *config);

/**
 * The library's version, such as "0.1.0". Do not free it.
 */
const char *rlv_version(void);

/**
 * Makes an empty world. Free it with rlv_replicator_free().
 */
RlvStatus rlv_replicator_new(const struct RlvConfig *config, struct RlvReplicator **out);

/**
 * Frees a replicator, which may be null.
 */
void rlv_replicator_free(struct RlvReplicator *net);

/**
 * Finds a class's index, which is its place in the config, counted from 0.
 */
RlvStatus rlv_find_class(const struct RlvReplicator *net, const char *name, uint32_t *out);

/**
 * Works out every connection's scope, and what to send it. Other calls only record facts.
 */
RlvStatus rlv_tick(struct RlvReplicator *net);

/**
 * The number of the last tick. The first is 1, and a change made now belongs to the next.
 */
RlvStatus rlv_last_tick(const struct RlvReplicator *net, uint64_t *out);

/**
 * Adds an object.
 */
RlvStatus rlv_spawn(struct RlvReplicator *net, const struct RlvObjectDesc *desc, RlvObject *out);

/**
 * Destroys an object and its subobjects.
 */
RlvStatus rlv_destroy(struct RlvReplicator *net, RlvObject object);

/**
 * Ends an object's replication, and leaves it on the clients that have it in scope.
 */
RlvStatus rlv_tear_off(struct RlvReplicator *net, RlvObject object);

/**
 * As rlv_tear_off(), for one connection. The object lives on for the others.
 */
RlvStatus rlv_tear_off_for(struct RlvReplicator *net, RlvObject object, RlvConnection connection);

/**
 * The key that a live object was spawned with.
 */
RlvStatus rlv_object_key(const struct RlvReplicator *net, RlvObject object, uint64_t *out);

/**
 * Moves a root object, which is a change to send.
 */
RlvStatus rlv_set_position(struct RlvReplicator *net, RlvObject object, float x, float y, float z);

/**
 * Moves `count` objects. Each position is three floats, and starts `stride` bytes after the one
 * before, so they can be fields of the game's own structs. A stride of 0 means packed.
 *
 * Valid entries are applied even if others are refused, and the call gives the first refusal's
 * status. `statuses` may be null, and otherwise gets one status for each entry.
 */
RlvStatus rlv_set_positions(struct RlvReplicator *net,
                            const RlvObject *objects,
                            const float *positions,
                            size_t stride,
                            size_t count,
                            RlvStatus *statuses);

/**
 * Moves a root object to another space, at the same coordinates.
 */
RlvStatus rlv_set_space(struct RlvReplicator *net, RlvObject object, uint32_t space);

/**
 * Gives a root object to a connection, or with RLV_NONE to nobody.
 */
RlvStatus rlv_set_owner(struct RlvReplicator *net, RlvObject object, RlvConnection owner);

/**
 * Says whether a root object's owner has RLV_ROLE_AUTHORITY, and not RLV_ROLE_AUTONOMOUS.
 */
RlvStatus rlv_set_role_swap(struct RlvReplicator *net, RlvObject object, RlvBool swap);

/**
 * Says who is allowed to know about an object, with an RLV_AUDIENCE constant. Nothing overrides
 * it. `connections` may be null if `count` is 0, as it must be for an audience without a list.
 */
RlvStatus rlv_set_audience(struct RlvReplicator *net,
                           RlvObject object,
                           uint32_t audience,
                           const RlvConnection *connections,
                           size_t count);

/**
 * Replaces a root object's cull distance, or with RLV_UNSET_FLOAT goes back to its class's.
 */
RlvStatus rlv_set_cull_distance(struct RlvReplicator *net, RlvObject object, float distance);

/**
 * As rlv_set_cull_distance(), for one connection. Keep these to a few for each connection.
 */
RlvStatus rlv_set_cull_distance_for(struct RlvReplicator *net,
                                    RlvObject object,
                                    RlvConnection connection,
                                    float distance);

/**
 * Puts a root object in scope exactly when its carrier is, as far as its own rules allow.
 */
RlvStatus rlv_attach(struct RlvReplicator *net, RlvObject object, RlvObject carrier);

/**
 * Makes an attached object stand by itself again.
 */
RlvStatus rlv_detach(struct RlvReplicator *net, RlvObject object);

/**
 * Makes a root object wanted whenever `on` is in scope. `order` is an RLV_ORDER constant.
 */
RlvStatus rlv_add_dependency(struct RlvReplicator *net,
                             RlvObject object,
                             RlvObject on,
                             uint32_t order);

/**
 * Removes a dependency, if there is one.
 */
RlvStatus rlv_remove_dependency(struct RlvReplicator *net, RlvObject object, RlvObject on);

/**
 * Adds a client, with no view yet.
 */
RlvStatus rlv_connect(struct RlvReplicator *net, RlvConnection *out);

/**
 * Adds a split-screen player to a client, which uses its views and gets all the output.
 */
RlvStatus rlv_connect_child(struct RlvReplicator *net, RlvConnection parent, RlvConnection *out);

/**
 * Adds a client that uses the views of all others as well as its own, to record a match.
 */
RlvStatus rlv_connect_replay(struct RlvReplicator *net, RlvConnection *out);

/**
 * Removes a client and its children from every owner, audience, group and override.
 */
RlvStatus rlv_disconnect(struct RlvReplicator *net, RlvConnection connection);

/**
 * Sets the view in one of a connection's slots. Most games use slot 0 alone.
 */
RlvStatus rlv_set_view(struct RlvReplicator *net,
                       RlvConnection connection,
                       uint32_t slot,
                       const struct RlvView *view);

/**
 * Removes the view in a slot, if there is one.
 */
RlvStatus rlv_remove_view(struct RlvReplicator *net, RlvConnection connection, uint32_t slot);

/**
 * Limits the root objects that a connection has by range alone, or with RLV_UNSET stops that.
 */
RlvStatus rlv_set_cap(struct RlvReplicator *net, RlvConnection connection, uint32_t objects);

/**
 * Sets the bytes a tick that a connection may be sent, or with RLV_UNSET lifts the limit.
 */
RlvStatus rlv_set_budget(struct RlvReplicator *net, RlvConnection connection, uint32_t bytes);

/**
 * Adds an empty group that allows nobody. `kind` is an RLV_GROUP constant. `name` is unique, or
 * null to have one made up.
 */
RlvStatus rlv_create_group(struct RlvReplicator *net,
                           uint32_t kind,
                           const char *name,
                           RlvGroup *out);

/**
 * Finds the group with a name.
 */
RlvStatus rlv_find_group(const struct RlvReplicator *net, const char *name, RlvGroup *out);

/**
 * Removes a group and its effect. Its members live on.
 */
RlvStatus rlv_destroy_group(struct RlvReplicator *net, RlvGroup group);

/**
 * Removes every member of a group.
 */
RlvStatus rlv_clear_group(struct RlvReplicator *net, RlvGroup group);

/**
 * Changes what a group does, to an RLV_GROUP constant. It keeps its members and statuses.
 */
RlvStatus rlv_set_group_kind(struct RlvReplicator *net, RlvGroup group, uint32_t kind);

/**
 * Says whether a group allows each connection that was never set, later ones included.
 */
RlvStatus rlv_set_group_default(struct RlvReplicator *net, RlvGroup group, RlvBool allow);

/**
 * Adds an object to a group, unless it is a member.
 */
RlvStatus rlv_add_to_group(struct RlvReplicator *net, RlvGroup group, RlvObject object);

/**
 * Removes an object from a group, if it is a member.
 */
RlvStatus rlv_remove_from_group(struct RlvReplicator *net, RlvGroup group, RlvObject object);

/**
 * Says whether a group allows a connection.
 */
RlvStatus rlv_allow(struct RlvReplicator *net,
                    RlvGroup group,
                    RlvConnection connection,
                    RlvBool allow);

/**
 * As rlv_allow(), for every present connection. Later ones get the group's default.
 */
RlvStatus rlv_allow_all(struct RlvReplicator *net, RlvGroup group, RlvBool allow);

/**
 * Lists what entered a connection's scope on the last tick.
 */
RlvStatus rlv_entered(const struct RlvReplicator *net,
                      RlvConnection connection,
                      struct RlvEvent *out,
                      size_t capacity,
                      size_t *count);

/**
 * Lists what left a connection's scope on the last tick, destroyed objects included.
 */
RlvStatus rlv_left(const struct RlvReplicator *net,
                   RlvConnection connection,
                   struct RlvEvent *out,
                   size_t capacity,
                   size_t *count);

/**
 * Lists the destroyed and torn-off objects that no item will name again. Each is listed after one
 * tick only, and the game can then free what it kept for it.
 */
RlvStatus rlv_released(const struct RlvReplicator *net,
                       struct RlvEvent *out,
                       size_t capacity,
                       size_t *count);

/**
 * Lists the objects in a connection's scope.
 */
RlvStatus rlv_scope(const struct RlvReplicator *net,
                    RlvConnection connection,
                    RlvObject *out,
                    size_t capacity,
                    size_t *count);

/**
 * Lists the connections that have an object in scope.
 */
RlvStatus rlv_watchers(const struct RlvReplicator *net,
                       RlvObject object,
                       RlvConnection *out,
                       size_t capacity,
                       size_t *count);

/**
 * Whether the last tick put an object in a connection's scope.
 */
RlvStatus rlv_is_in_scope(const struct RlvReplicator *net,
                          RlvConnection connection,
                          RlvObject object,
                          RlvBool *out);

/**
 * Says in a sentence why an object is in a connection's scope or not, and why it is waiting. The
 * sentence is for people, and its wording may change.
 *
 * It is a list of bytes, and `count` includes the final zero. If it does not fit, `out` gets as
 * much of it as does, and still ends with a zero.
 */
RlvStatus rlv_explain(const struct RlvReplicator *net,
                      RlvConnection connection,
                      RlvObject object,
                      char *out,
                      size_t capacity,
                      size_t *count);

/**
 * Says that an object's state has changed. A move or a change of owner says so by itself.
 */
RlvStatus rlv_mark_dirty(struct RlvReplicator *net, RlvObject object);

/**
 * As rlv_mark_dirty(), and sends the change ahead of ordinary ones, whatever its pacing.
 */
RlvStatus rlv_force_update(struct RlvReplicator *net, RlvObject object);

/**
 * Replaces an object's priority, or with RLV_UNSET_FLOAT goes back to its class's.
 */
RlvStatus rlv_set_priority(struct RlvReplicator *net, RlvObject object, float priority);

/**
 * Replaces the least ticks between an object's updates, or with RLV_UNSET goes back to its class's.
 */
RlvStatus rlv_set_period(struct RlvReplicator *net, RlvObject object, uint32_t period);

/**
 * As rlv_set_period(), for one connection.
 */
RlvStatus rlv_set_period_for(struct RlvReplicator *net,
                             RlvObject object,
                             RlvConnection connection,
                             uint32_t period);

/**
 * Makes a root object dormant, so that it stays in scope and its changes are held, or wakes it.
 */
RlvStatus rlv_set_dormant(struct RlvReplicator *net, RlvObject object, RlvBool dormant);

/**
 * As rlv_set_dormant(), for one connection.
 */
RlvStatus rlv_set_dormant_for(struct RlvReplicator *net,
                              RlvObject object,
                              RlvConnection connection,
                              RlvBool dormant);

/**
 * Lets a dormant object's changes up to the next tick through, and leaves it dormant.
 */
RlvStatus rlv_flush(struct RlvReplicator *net, RlvObject object);

/**
 * Drops the destruction records of the preplaced objects in a group, or with RLV_NONE of all.
 */
RlvStatus rlv_drop_destruction_records(struct RlvReplicator *net, RlvGroup group);

/**
 * Forgets what a client holds, so that it is sent its whole scope again.
 */
RlvStatus rlv_resync(struct RlvReplicator *net, RlvConnection connection);

/**
 * Lists the connections that should get an event about an object. If its class has
 * `multicast_opens`, this forces its spawn on those that wait for it, even if the list does not fit.
 */
RlvStatus rlv_recipients(struct RlvReplicator *net,
                         RlvObject object,
                         RlvConnection *out,
                         size_t capacity,
                         size_t *count);

/**
 * Gets the item to write to a client next, whose kind is RLV_ITEM_NONE when there are no more.
 * It stays on offer until it is sent or skipped, or the packet is closed. Stop at any point: the
 * rest stays pending.
 */
RlvStatus rlv_outbox_next(struct RlvReplicator *net,
                          RlvConnection connection,
                          struct RlvItem *item);

/**
 * Says that the item on offer was written, in so many bytes. Without one, it does nothing.
 */
RlvStatus rlv_outbox_sent(struct RlvReplicator *net, RlvConnection connection, size_t bytes);

/**
 * Passes over the item on offer, which stays pending for the next tick.
 */
RlvStatus rlv_outbox_skip(struct RlvReplicator *net, RlvConnection connection);

/**
 * Whether the client is sure to have an object by the time that it applies what is written next,
 * so that a reference to it can be resolved.
 */
RlvStatus rlv_outbox_surely_holds(struct RlvReplicator *net,
                                  RlvConnection connection,
                                  RlvObject object,
                                  RlvBool *out);

/**
 * With `delivery: Acked`, the id of the packet being written. Its low 16 bits go in its header.
 */
RlvStatus rlv_outbox_packet_id(struct RlvReplicator *net, RlvConnection connection, uint64_t *out);

/**
 * With `delivery: Acked`, ends the packet being written. An empty one uses up no id.
 */
RlvStatus rlv_outbox_close_packet(struct RlvReplicator *net, RlvConnection connection);

/**
 * Reports that a client has applied a packet, by its whole id. An unknown id is ignored.
 */
RlvStatus rlv_ack(struct RlvReplicator *net, RlvConnection connection, uint64_t packet);

/**
 * Reports that a packet was lost, so that what it held is pending again. An unknown id is ignored.
 */
RlvStatus rlv_lost(struct RlvReplicator *net, RlvConnection connection, uint64_t packet);

/**
 * Reports what a client's rlv_receiver_acks() gave: the packets that it names are acked, and the
 * gaps between them are lost.
 */
RlvStatus rlv_receive_acks(struct RlvReplicator *net,
                           RlvConnection connection,
                           uint16_t latest,
                           uint32_t earlier);

/**
 * Whether a client owes acks for more than `limits.unacked_despawns`, and so gets no spawn.
 */
RlvStatus rlv_is_stalled(const struct RlvReplicator *net, RlvConnection connection, RlvBool *out);

/**
 * Makes a receiver that has seen no packet. Free it with rlv_receiver_free().
 */
RlvStatus rlv_receiver_new(struct RlvReceiver **out);

/**
 * Frees a receiver, which may be null.
 */
void rlv_receiver_free(struct RlvReceiver *receiver);

/**
 * Whether to apply the packet with these low 16 bits of an id. If so, it will be acked.
 */
RlvStatus rlv_receiver_accept(struct RlvReceiver *receiver, uint16_t id, RlvBool *out);

/**
 * What to send the server for rlv_receive_acks(). Before the first packet `any` is 0: send nothing.
 */
RlvStatus rlv_receiver_acks(const struct RlvReceiver *receiver,
                            RlvBool *any,
                            uint16_t *latest,
                            uint32_t *earlier);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RELEVANCY_H */
