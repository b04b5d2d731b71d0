using Relevancy.Native;

namespace Relevancy
{
    /// <summary>An object that has entered or left a scope, or has been released.</summary>
    public readonly struct ScopeEvent
    {
        private readonly RlvEvent raw;

        internal ScopeEvent(in RlvEvent raw) => this.raw = raw;

        /// <summary>Its handle, which is stale if it has been destroyed.</summary>
        public ObjectId Id => new ObjectId(raw.@object);

        /// <summary>The game's key for it.</summary>
        public ulong Key => raw.key;
    }
}
