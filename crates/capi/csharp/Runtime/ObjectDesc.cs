using System.Numerics;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>An object to spawn.</summary>
    public struct ObjectDesc
    {
        /// <summary>An object of a class, with no position yet.</summary>
        public ObjectDesc(ClassId classId)
            : this() => Class = classId;

        /// <summary>Its class.</summary>
        public ClassId Class { get; set; }

        /// <summary>The game's own number for it, such as an entity id.</summary>
        public ulong Key { get; set; }

        /// <summary>Its owner.</summary>
        public ConnectionId? Owner { get; set; }

        /// <summary>Its parent for life. A subobject has no owner, position or space of its own.</summary>
        public ObjectId? Parent { get; set; }

        /// <summary>Where it is.</summary>
        public Vector3? Position { get; set; }

        /// <summary>Its space. Range works only inside one.</summary>
        public uint Space { get; set; }

        /// <summary>Whether it starts dormant, or null for what its class says.</summary>
        public bool? Dormant { get; set; }

        /// <summary>Whether clients load it from the level, and know it by its key.</summary>
        public bool Preplaced { get; set; }

        internal readonly unsafe RlvObjectDesc ToRaw()
        {
            var raw = new RlvObjectDesc
            {
                size = (uint)sizeof(RlvObjectDesc),
                class_index = Class.Index,
                key = Key,
                owner = Sentinels.Of(Owner?.Bits, nameof(Owner)),
                parent = Sentinels.Of(Parent?.Bits, nameof(Parent)),
                space = Space,
                flags = (Position.HasValue ? 0 : RLV_OBJECT_NO_POSITION)
                    | (Dormant == true ? RLV_OBJECT_DORMANT : 0)
                    | (Dormant == false ? RLV_OBJECT_AWAKE : 0)
                    | (Preplaced ? RLV_OBJECT_PREPLACED : 0),
            };
            Vectors.Write(Position.GetValueOrDefault(), raw.position);
            return raw;
        }
    }
}
