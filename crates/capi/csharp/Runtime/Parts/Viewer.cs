using System;
using Relevancy.Native;

namespace Relevancy
{
    /// <summary>The connection that a part decides for.</summary>
    public readonly unsafe ref struct Viewer
    {
        private readonly RlvViewer* raw;

        internal Viewer(RlvViewer* raw) => this.raw = raw;

        /// <summary>The connection.</summary>
        public ConnectionId Connection => new(raw->connection);

        /// <summary>The world, for any further facts.</summary>
        public World World => new(raw->world);

        /// <summary>Its own views, its children's, and those that it shares.</summary>
        public ReadOnlySpan<Eye> Eyes => new(raw->eyes, (int)raw->eye_count);

        /// <summary>The connection and its split-screen children.</summary>
        public ReadOnlySpan<ConnectionId> Family => new(raw->family, (int)raw->family_count);
    }
}
