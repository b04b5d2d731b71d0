using System;
using Relevancy.Native;

namespace Relevancy
{
    /// <summary>Up to 32 objects. Each span has an entry for each lane, and in each mask bit n is for lane n.</summary>
    public readonly unsafe ref struct Batch
    {
        /// <summary>The length of each span.</summary>
        public const int Lanes = (int)Imports.RLV_LANES;

        private readonly RlvBatch* raw;

        internal Batch(RlvBatch* raw) => this.raw = raw;

        /// <summary>The lanes that have an object. The others' entries mean nothing.</summary>
        public uint Mask => raw->mask;

        /// <summary>Those that have a position.</summary>
        public uint Placed => raw->placed;

        /// <summary>Those that the viewer owns.</summary>
        public uint Owned => raw->owned;

        /// <summary>The space of those that have a position, or null if they need not share one.</summary>
        public uint? Space => Sentinels.OrNull(raw->space);

        /// <summary>Their handles.</summary>
        public ReadOnlySpan<ObjectId> Objects => new(raw->objects, Lanes);

        /// <summary>The game's keys for them.</summary>
        public ReadOnlySpan<ulong> Keys => new(raw->keys, Lanes);

        /// <summary>The x of their positions.</summary>
        public ReadOnlySpan<float> X => new(raw->x, Lanes);

        /// <summary>The y of their positions.</summary>
        public ReadOnlySpan<float> Y => new(raw->y, Lanes);

        /// <summary>The z of their positions.</summary>
        public ReadOnlySpan<float> Z => new(raw->z, Lanes);
    }
}
