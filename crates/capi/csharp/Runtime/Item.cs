using System.Runtime.CompilerServices;
using Relevancy.Native;

namespace Relevancy
{
    /// <summary>One thing to write to a client.</summary>
    public readonly struct Item
    {
        private readonly RlvItem raw;

        internal Item(in RlvItem raw) => this.raw = raw;

        /// <summary>What to write.</summary>
        public ItemKind Kind => (ItemKind)raw.kind;

        /// <summary>The object. This is the id to put on the wire, since keys can be reused.</summary>
        public ObjectId Id => new ObjectId(raw.@object);

        /// <summary>The game's key for it.</summary>
        public ulong Key => raw.key;

        /// <summary>For an update, the tick of the newest state that the client is known to have.</summary>
        public ulong? Since
        {
            // A game reads this for every item, and Mono inlines only the shortest methods by itself.
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => Kind == ItemKind.Update ? raw.since : null;
        }

        /// <summary>Its class.</summary>
        public ClassId Class => new ClassId(raw.class_index);

        /// <summary>What the object is to this client.</summary>
        public Role Role => (Role)raw.role;

        /// <summary>For a despawn, its reason.</summary>
        public DespawnReason? Reason => raw.reason == 0 ? null : (DespawnReason)raw.reason;

        /// <summary>The detail tier whose fields to write. 0 has them all.</summary>
        public uint Tier => raw.tier;

        /// <summary>The object's short id, as <c>ObjectId.Wire</c> gives it.</summary>
        public uint WireId => raw.wire_id;
    }
}
