using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Destroys an object and its subobjects.</summary>
        public void Destroy(ObjectId id) =>
            Status.Check(rlv_destroy(handle, id.Bits));

        /// <summary>Ends an object's replication, and leaves it on the clients that have it in scope.</summary>
        public void TearOff(ObjectId id) =>
            Status.Check(rlv_tear_off(handle, id.Bits));

        /// <summary>As <c>TearOff</c>, for one connection. The object lives on for the others.</summary>
        public void TearOffFor(ObjectId id, ConnectionId connection) =>
            Status.Check(rlv_tear_off_for(handle, id.Bits, connection.Bits));

        /// <summary>
        /// Ends an object as a one-off event: one tear-off goes to each connection that has it in scope, or would
        /// on the coming tick. An item that has not gone within <c>ttl</c> ticks is dropped.
        /// </summary>
        public void Emit(ObjectId id, uint ttl) =>
            Status.Check(rlv_emit(handle, id.Bits, ttl));

        /// <summary>The key that a live object was spawned with.</summary>
        public ulong Key(ObjectId id)
        {
            ulong result;
            Status.Check(rlv_object_key(handle, id.Bits, &result));
            return result;
        }

        /// <summary>Moves a root object to another space, at the same coordinates.</summary>
        public void SetSpace(ObjectId id, uint space) =>
            Status.Check(rlv_set_space(handle, id.Bits, space));

        /// <summary>Gives a root object to a connection, or with null to nobody.</summary>
        public void SetOwner(ObjectId id, ConnectionId? owner) =>
            Status.Check(rlv_set_owner(handle, id.Bits, Sentinels.Of(owner?.Bits, nameof(owner))));

        /// <summary>
        /// Says whether a root object's owner has <c>Role.Authority</c>, and not <c>Role.Autonomous</c>.
        /// </summary>
        public void SetRoleSwap(ObjectId id, bool swap) =>
            Status.Check(rlv_set_role_swap(handle, id.Bits, swap ? 1u : 0u));

        /// <summary>Replaces a root object's cull distance, or with null goes back to its class's.</summary>
        public void SetCullDistance(ObjectId id, float? distance) =>
            Status.Check(rlv_set_cull_distance(handle, id.Bits, Sentinels.Of(distance, nameof(distance))));

        /// <summary>As <c>SetCullDistance</c>, for one connection. Keep these to a few for each connection.</summary>
        public void SetCullDistanceFor(ObjectId id, ConnectionId connection, float? distance) =>
            Status.Check(rlv_set_cull_distance_for(handle, id.Bits, connection.Bits, Sentinels.Of(distance, nameof(distance))));

        /// <summary>Replaces a root object's radius, or with null goes back to its class's.</summary>
        public void SetRadius(ObjectId id, float? radius) =>
            Status.Check(rlv_set_radius(handle, id.Bits, Sentinels.Of(radius, nameof(radius))));

        /// <summary>Replaces a root object's linger, or with null goes back to its class's.</summary>
        public void SetLinger(ObjectId id, uint? ticks) =>
            Status.Check(rlv_set_linger(handle, id.Bits, Sentinels.Of(ticks, nameof(ticks))));

        /// <summary>Puts a root object in scope exactly when its carrier is, as far as its own rules allow.</summary>
        public void Attach(ObjectId id, ObjectId carrier) =>
            Status.Check(rlv_attach(handle, id.Bits, carrier.Bits));

        /// <summary>Detaches an object from its carrier, so that its own rules decide its scope again.</summary>
        public void Detach(ObjectId id) =>
            Status.Check(rlv_detach(handle, id.Bits));

        /// <summary>Makes a root object wanted whenever <c>on</c> is in scope.</summary>
        public void AddDependency(ObjectId id, ObjectId on, DependencyOrder order) =>
            Status.Check(rlv_add_dependency(handle, id.Bits, on.Bits, (uint)order));

        /// <summary>Removes a dependency, if there is one.</summary>
        public void RemoveDependency(ObjectId id, ObjectId on) =>
            Status.Check(rlv_remove_dependency(handle, id.Bits, on.Bits));

        /// <summary>Adds an object.</summary>
        public ObjectId Spawn(in ObjectDesc desc)
        {
            RlvObjectDesc raw = desc.ToRaw();
            ulong result;
            Status.Check(rlv_spawn(handle, &raw, &result));
            return new ObjectId(result);
        }

        /// <summary>Says who is allowed to know about an object. Only two audiences take a list.</summary>
        public void SetAudience(ObjectId id, Audience audience, ReadOnlySpan<ConnectionId> connections = default)
        {
            fixed (ConnectionId* list = connections)
            {
                Status.Check(rlv_set_audience(handle, id.Bits, (uint)audience, (ulong*)list, (nuint)connections.Length));
            }
        }
    }
}
