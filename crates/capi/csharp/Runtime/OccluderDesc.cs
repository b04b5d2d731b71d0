using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>What an occluder has besides its form.</summary>
    public struct OccluderDesc
    {
        /// <summary>Its unique name, or null to have one made up.</summary>
        public string? Name { get; set; }

        /// <summary>The space that it is in.</summary>
        public uint Space { get; set; }

        /// <summary>Whether views and bodies can pass through it, as through smoke.</summary>
        public bool Soft { get; set; }

        internal readonly unsafe RlvOccluderDesc ToRaw() =>
            new() { size = (uint)sizeof(RlvOccluderDesc), space = Space, flags = Soft ? RLV_OCCLUDER_SOFT : 0 };
    }
}
