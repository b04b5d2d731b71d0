using Relevancy.Native;

namespace Relevancy
{
    /// <summary>Counts for a whole replicator.</summary>
    public readonly struct Stats
    {
        private readonly RlvStats raw;

        internal Stats(in RlvStats raw) => this.raw = raw;

        /// <summary>The live objects.</summary>
        public uint Objects => raw.objects;

        /// <summary>The destroyed objects that a client may still have to hear of.</summary>
        public uint Destroyed => raw.destroyed;

        /// <summary>The pages that hold both, each with room for 32.</summary>
        public uint Pages => raw.pages;

        /// <summary>The connections that get output.</summary>
        public uint Connections => raw.connections;

        /// <summary>The most ticks that an item has waited, for any of them.</summary>
        public uint LongestWait => raw.longest_wait;
    }

    /// <summary>Counts for one class.</summary>
    public readonly struct ClassStats
    {
        private readonly RlvClassStats raw;

        internal ClassStats(in RlvClassStats raw) => this.raw = raw;

        /// <summary>Its live objects.</summary>
        public uint Objects => raw.objects;

        /// <summary>The pairs of one of them and a connection that has it in scope.</summary>
        public ulong InScope => raw.in_scope;

        /// <summary>The pairs that need an item.</summary>
        public ulong Pending => raw.pending;
    }

    /// <summary>Counts for one connection.</summary>
    public readonly struct ConnectionStats
    {
        private readonly RlvConnectionStats raw;

        internal ConnectionStats(in RlvConnectionStats raw) => this.raw = raw;

        /// <summary>The most ticks that an item waited before it was sent, or has waited and is due.</summary>
        public uint LongestWait => raw.longest_wait;

        /// <summary>The items sent since it connected.</summary>
        public ulong Items => raw.items;

        /// <summary>Their bytes.</summary>
        public ulong Bytes => raw.bytes;

        /// <summary>The root objects that the driver wants, and the rules forbid.</summary>
        public uint Forbidden => raw.forbidden;

        /// <summary>The root objects that the driver wants, and the rules allow.</summary>
        public uint Selected => raw.selected;

        /// <summary>The root objects that it would have by range, but for an occluder.</summary>
        public uint Occluded => raw.occluded;

        /// <summary>The objects that linger.</summary>
        public uint Lingering => raw.lingering;

        /// <summary>The objects that its cap has no room for.</summary>
        public uint Displaced => raw.displaced;

        /// <summary>The objects in scope.</summary>
        public uint InScope => raw.in_scope;

        /// <summary>The objects that need an item.</summary>
        public uint Pending => raw.pending;
    }

    /// <summary>The state of a client's link. Only <c>delivery: Acked</c> measures it.</summary>
    public readonly struct LinkStats
    {
        private readonly RlvLinkStats raw;

        internal LinkStats(in RlvLinkStats raw) => this.raw = raw;

        /// <summary>The bytes a tick that it may be sent, or null.</summary>
        public uint? Budget => Sentinels.OrNull(raw.budget);

        /// <summary>
        /// The ticks from writing a packet to the first tick after its ack, or null until the first ack.
        /// </summary>
        public float? RoundTrip => raw.round_trip == 0 ? null : raw.round_trip;

        /// <summary>The share of packets that are lost, from 0 to 1.</summary>
        public float Loss => raw.loss;

        /// <summary>The bytes of the packets that have been neither acked nor lost.</summary>
        public ulong BytesInFlight => raw.bytes_in_flight;
    }
}
