using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>
        /// Counts the whole world, as of the last tick. It reads every scope, so it is not for every tick.
        /// </summary>
        public Stats Stats()
        {
            var result = new RlvStats { size = (uint)sizeof(RlvStats) };
            Status.Check(rlv_stats(handle, &result));
            return new Stats(result);
        }

        /// <summary>Counts what one connection has, as of the last tick.</summary>
        public ConnectionStats ConnectionStats(ConnectionId connection)
        {
            var result = new RlvConnectionStats { size = (uint)sizeof(RlvConnectionStats) };
            Status.Check(rlv_connection_stats(handle, connection.Bits, &result));
            return new ConnectionStats(result);
        }

        /// <summary>Reads the state of a client's link, as of the last tick.</summary>
        public LinkStats Link(ConnectionId connection)
        {
            var result = new RlvLinkStats { size = (uint)sizeof(RlvLinkStats) };
            Status.Check(rlv_link(handle, connection.Bits, &result));
            return new LinkStats(result);
        }

        /// <summary>Lists a connection's objects after one stage of the last tick.</summary>
        public ReadOnlySpan<ObjectId> Stage(ConnectionId connection, Stage stage, ref ObjectId[] buffer)
        {
            nuint count;
            int status;
            do
            {
                fixed (ObjectId* list = buffer)
                {
                    status = rlv_stage(handle, connection.Bits, (uint)stage, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Lists the counts of each class, by its index. It reads every scope.</summary>
        public ClassStats[] ClassStats()
        {
            var stats = new ClassStats[World.ClassCount];
            if (stats.Length == 0)
            {
                return stats;
            }
            fixed (ClassStats* list = stats)
            {
                var raw = (RlvClassStats*)list;
                raw->size = (uint)sizeof(RlvClassStats);
                nuint count;
                Status.Check(rlv_class_stats(handle, raw, (nuint)stats.Length, &count));
            }
            return stats;
        }
    }
}
