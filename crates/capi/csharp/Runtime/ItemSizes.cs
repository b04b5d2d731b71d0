using Relevancy.Native;

namespace Relevancy
{
    /// <summary>The bytes that <see cref="Outbox.Take"/> counts for each kind of item.</summary>
    public struct ItemSizes
    {
        /// <summary>The same size for every kind.</summary>
        public ItemSizes(uint each)
            : this() => Spawn = Update = Despawn = TearOff = FastShared = each;

        /// <summary>For a spawn.</summary>
        public uint Spawn { get; set; }

        /// <summary>For an update.</summary>
        public uint Update { get; set; }

        /// <summary>For a despawn.</summary>
        public uint Despawn { get; set; }

        /// <summary>For a tear-off.</summary>
        public uint TearOff { get; set; }

        /// <summary>For a fast shared item.</summary>
        public uint FastShared { get; set; }

        internal readonly uint Of(ItemKind kind) => kind switch
        {
            ItemKind.Spawn => Spawn,
            ItemKind.Despawn => Despawn,
            ItemKind.TearOff => TearOff,
            ItemKind.FastShared => FastShared,
            _ => Update,
        };

        internal readonly unsafe RlvItemSizes ToRaw() => new()
        {
            size = (uint)sizeof(RlvItemSizes),
            spawn = Spawn,
            update = Update,
            despawn = Despawn,
            tear_off = TearOff,
            fast_shared = FastShared,
        };
    }
}
