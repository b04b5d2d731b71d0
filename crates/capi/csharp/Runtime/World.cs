using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>Every fact that the game has stated, to read. Several threads may read at once.</summary>
    public readonly unsafe ref partial struct World
    {
        private readonly Replicator? net;

        // It is null for a replicator's own world, whose address any change may end, and so is asked each time.
        private readonly RlvWorld* lent;
        private readonly long loan;

        internal World(Replicator net)
            : this(net, null, 0)
        {
        }

        internal World(RlvWorld* lent)
            : this(null, lent, 0)
        {
        }

        internal World(Replicator? net, RlvWorld* lent, long loan)
        {
            this.net = net;
            this.lent = lent;
            this.loan = loan;
        }

        private RlvWorld* Pointer
        {
            get
            {
                net?.CheckLoan(loan);
                RlvWorld* world = lent;
                if (world == null)
                {
                    _ = net ?? throw new InvalidOperationException("This world is from no replicator.");
                    Status.Check(rlv_world(net.Handle, &world));
                }
                return world;
            }
        }

        /// <summary>The view in one of a connection's slots, or null.</summary>
        public View? GetView(ConnectionId connection, uint slot = 0)
        {
            var raw = new RlvView { size = (uint)sizeof(RlvView) };
            return Found(rlv_get_view(Pointer, connection.Bits, slot, &raw)) ? new View(raw) : null;
        }

        /// <summary>The view in one of a group's slots, or null.</summary>
        public View? GetGroupView(GroupId group, uint slot = 0)
        {
            var raw = new RlvView { size = (uint)sizeof(RlvView) };
            return Found(rlv_get_group_view(Pointer, group.Bits, slot, &raw)) ? new View(raw) : null;
        }

        private ReadOnlySpan<T> List<T>(uint which, ulong of, ref T[] buffer)
            where T : unmanaged
        {
            nuint count;
            int status;
            do
            {
                fixed (T* list = buffer)
                {
                    status = rlv_list(Pointer, which, of, (ulong*)list, Lists.Capacity(buffer), &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            GC.KeepAlive(net);
            return buffer.AsSpan(0, (int)count);
        }

        private bool Found(int status)
        {
            Check(status == RLV_ERROR_NOT_FOUND ? RLV_OK : status);
            return status == RLV_OK;
        }

        private void Check(int status)
        {
            // The pointer leads into the replicator, which must not be finalized during the call.
            GC.KeepAlive(net);
            Status.Check(status);
        }
    }
}
