using System.Numerics;
using Relevancy.Native;

namespace Relevancy
{
    /// <summary>One of the views that serve a connection.</summary>
    public readonly unsafe struct Eye
    {
        private readonly RlvEye raw;

        internal Eye(in RlvEye raw) => this.raw = raw;

        /// <summary>Where it is.</summary>
        public Vector3 Position => new Vector3(raw.position[0], raw.position[1], raw.position[2]);

        /// <summary>Where it looks, at a length of 1, or all 0.</summary>
        public Vector3 Forward => new Vector3(raw.forward[0], raw.forward[1], raw.forward[2]);

        /// <summary>The factor on every cull distance.</summary>
        public float Scale => raw.scale;

        /// <summary>The space that it is in.</summary>
        public uint Space => raw.space;
    }
}
