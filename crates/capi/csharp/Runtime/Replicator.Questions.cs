using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Lists the connections whose scope changed on the last tick.</summary>
        public ReadOnlySpan<ConnectionId> Changes(ref ConnectionId[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ConnectionId* list = buffer)
                {
                    status = rlv_changes(handle, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Lists what entered a connection's scope on the last tick.</summary>
        public ReadOnlySpan<ScopeEvent> Entered(ConnectionId connection, ref ScopeEvent[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ScopeEvent* list = buffer)
                {
                    status = rlv_entered(handle, connection.Bits, (RlvEvent*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Lists what left a connection's scope on the last tick, destroyed objects included.</summary>
        public ReadOnlySpan<ScopeEvent> Left(ConnectionId connection, ref ScopeEvent[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ScopeEvent* list = buffer)
                {
                    status = rlv_left(handle, connection.Bits, (RlvEvent*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>
        /// Lists the destroyed and torn-off objects that no item will name again. Each is listed after one tick
        /// only, and the game can then free what it kept for it.
        /// </summary>
        public ReadOnlySpan<ScopeEvent> Released(ref ScopeEvent[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ScopeEvent* list = buffer)
                {
                    status = rlv_released(handle, (RlvEvent*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Lists the objects in a connection's scope.</summary>
        public ReadOnlySpan<ObjectId> Scope(ConnectionId connection, ref ObjectId[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ObjectId* list = buffer)
                {
                    status = rlv_scope(handle, connection.Bits, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Lists the connections that have an object in scope.</summary>
        public ReadOnlySpan<ConnectionId> Watchers(ObjectId id, ref ConnectionId[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ConnectionId* list = buffer)
                {
                    status = rlv_watchers(handle, id.Bits, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Whether the last tick put an object in a connection's scope.</summary>
        public bool IsInScope(ConnectionId connection, ObjectId id)
        {
            uint result;
            Status.Check(rlv_is_in_scope(handle, connection.Bits, id.Bits, &result));
            return result != 0;
        }

        /// <summary>
        /// The detail tier that the last tick gave an object for a connection, or null if it is not in scope.
        /// </summary>
        public uint? Tier(ConnectionId connection, ObjectId id)
        {
            uint result;
            Status.Check(rlv_tier(handle, connection.Bits, id.Bits, &result));
            return Sentinels.OrNull(result);
        }

        /// <summary>
        /// Whether a client has an object, if all that was sent arrives. The object may be destroyed.
        /// </summary>
        public bool Holds(ConnectionId connection, ObjectId id)
        {
            uint result;
            Status.Check(rlv_holds(handle, connection.Bits, id.Bits, &result));
            return result != 0;
        }

        /// <summary>
        /// Lists the objects that are in anyone's scope. A game need not poll or serialize the others.
        /// </summary>
        public ReadOnlySpan<ObjectId> Relevant(ref ObjectId[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ObjectId* list = buffer)
                {
                    status = rlv_relevant(handle, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>
        /// Lists the objects that may be offered as <c>ItemKind.FastShared</c> on this tick, to serialize once for
        /// all.
        /// </summary>
        public ReadOnlySpan<ObjectId> FastShared(ref ObjectId[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ObjectId* list = buffer)
                {
                    status = rlv_fast_shared(handle, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>What <c>Explain</c> says, as far as a program can act on it.</summary>
        public Explanation GetExplanation(ConnectionId connection, ObjectId id)
        {
            var result = new RlvExplanation { size = (uint)sizeof(RlvExplanation) };
            Status.Check(rlv_get_explanation(handle, connection.Bits, id.Bits, &result));
            return new Explanation(result);
        }

        /// <summary>
        /// Says why an object is in a connection's scope or not, and why it is waiting. The sentence is for people,
        /// and its wording may change.
        /// </summary>
        public string Explain(ConnectionId connection, ObjectId id)
        {
            return Text.Read((text, capacity, count) =>
                rlv_explain(handle, connection.Bits, id.Bits, text, capacity, count));
        }
    }
}
