using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Says that an object's state has changed. A move or a change of owner says so by itself.</summary>
        public void MarkDirty(ObjectId id) =>
            Status.Check(rlv_mark_dirty(handle, id.Bits));

        /// <summary>As <c>MarkDirty</c>, for fields that only the detail tiers from 0 to <c>tier</c> have.</summary>
        public void MarkDirtyAtTier(ObjectId id, uint tier) =>
            Status.Check(rlv_mark_dirty_at_tier(handle, id.Bits, tier));

        /// <summary>As <c>MarkDirty</c>, and sends the change ahead of ordinary ones, whatever its pacing.</summary>
        public void ForceUpdate(ObjectId id) =>
            Status.Check(rlv_force_update(handle, id.Bits));

        /// <summary>Replaces an object's priority, or with null goes back to its class's.</summary>
        public void SetPriority(ObjectId id, float? priority) =>
            Status.Check(rlv_set_priority(handle, id.Bits, Sentinels.Of(priority, nameof(priority))));

        /// <summary>
        /// Replaces the minimum number of ticks between an object's updates, or with null goes back to its class's.
        /// </summary>
        public void SetPeriod(ObjectId id, uint? period) =>
            Status.Check(rlv_set_period(handle, id.Bits, Sentinels.Of(period, nameof(period))));

        /// <summary>As <c>SetPeriod</c>, for one connection.</summary>
        public void SetPeriodFor(ObjectId id, ConnectionId connection, uint? period) =>
            Status.Check(rlv_set_period_for(handle, id.Bits, connection.Bits, Sentinels.Of(period, nameof(period))));

        /// <summary>
        /// Makes a root object dormant, so that it stays in scope and its changes are held, or wakes it.
        /// </summary>
        public void SetDormant(ObjectId id, bool dormant) =>
            Status.Check(rlv_set_dormant(handle, id.Bits, dormant ? 1u : 0u));

        /// <summary>As <c>SetDormant</c>, for one connection.</summary>
        public void SetDormantFor(ObjectId id, ConnectionId connection, bool dormant) =>
            Status.Check(rlv_set_dormant_for(handle, id.Bits, connection.Bits, dormant ? 1u : 0u));

        /// <summary>Sends the changes that a dormant object has at the next tick, and leaves it dormant.</summary>
        public void Flush(ObjectId id) =>
            Status.Check(rlv_flush(handle, id.Bits));

        /// <summary>Drops the destruction records of the preplaced objects in a group, or with null of all.</summary>
        public void DropDestructionRecords(GroupId? group) =>
            Status.Check(rlv_drop_destruction_records(handle, Sentinels.Of(group?.Bits, nameof(group))));

        /// <summary>Forgets what a client holds, so that it is sent its whole scope again.</summary>
        public void Resync(ConnectionId connection) =>
            Status.Check(rlv_resync(handle, connection.Bits));

        /// <summary>
        /// Lists the connections that should get an event about an object. If its class has <c>multicast_opens</c>,
        /// this forces its spawn on those that wait for it.
        /// </summary>
        public ReadOnlySpan<ConnectionId> Recipients(ObjectId id, ref ConnectionId[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ConnectionId* list = buffer)
                {
                    status = rlv_recipients(handle, id.Bits, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Reports that a client has applied a packet, by its whole id. An unknown id is ignored.</summary>
        public void Ack(ConnectionId connection, PacketId packet) =>
            Status.Check(rlv_ack(handle, connection.Bits, packet.Bits));

        /// <summary>
        /// Reports that a packet was lost, so that what it held is pending again. An unknown id is ignored.
        /// </summary>
        public void Lost(ConnectionId connection, PacketId packet) =>
            Status.Check(rlv_lost(handle, connection.Bits, packet.Bits));

        /// <summary>
        /// Whether a client has left more than <c>limits.unacked_despawns</c> despawns unacked. It gets no spawns
        /// while that is so.
        /// </summary>
        public bool IsStalled(ConnectionId connection)
        {
            uint result;
            Status.Check(rlv_is_stalled(handle, connection.Bits, &result));
            return result != 0;
        }

        /// <summary>Reports a client's acks: the packets that they name are acked, and the gaps are lost.</summary>
        public void ReceiveAcks(ConnectionId connection, Acks acks) =>
            Status.Check(rlv_receive_acks(handle, connection.Bits, acks.Latest, acks.Earlier));
    }
}
