using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>What decides which objects a connection wants.</summary>
    public enum DriverKind
    {
        /// <summary>A pipeline of filters and prioritizers.</summary>
        Iris = (int)RLV_DRIVER_IRIS,

        /// <summary>A graph of nodes.</summary>
        RepGraph = (int)RLV_DRIVER_REPGRAPH,

        /// <summary>Every object against every connection: the baseline.</summary>
        Legacy = (int)RLV_DRIVER_LEGACY,
    }

    /// <summary>Who is allowed to know about an object.</summary>
    public enum Audience
    {
        /// <summary>Every connection is allowed. This is how an object starts.</summary>
        Everyone = (int)RLV_AUDIENCE_EVERYONE,

        /// <summary>Only the listed connections are allowed.</summary>
        Only = (int)RLV_AUDIENCE_ONLY,

        /// <summary>All but the listed connections are allowed.</summary>
        Except = (int)RLV_AUDIENCE_EXCEPT,

        /// <summary>Only the owner at the time is allowed.</summary>
        Owner = (int)RLV_AUDIENCE_OWNER,
    }

    /// <summary>When a dependent is sent.</summary>
    public enum DependencyOrder
    {
        /// <summary>A dependent is sent after the object that it depends on.</summary>
        After = (int)RLV_ORDER_AFTER,

        /// <summary>A dependent is sent before it.</summary>
        Before = (int)RLV_ORDER_BEFORE,

        /// <summary>A dependent is sent before it the first time, and after it from then on.</summary>
        BeforeFirstSend = (int)RLV_ORDER_BEFORE_FIRST_SEND,
    }

    /// <summary>What a group does.</summary>
    public enum GroupKind
    {
        /// <summary>
        /// Hides its members from each connection that it does not allow, as a streaming level does.
        /// </summary>
        Exclusion = (int)RLV_GROUP_EXCLUSION,

        /// <summary>Hides its members from each connection that none of their rooms allows.</summary>
        Room = (int)RLV_GROUP_ROOM,

        /// <summary>Shows its members at any distance to each connection that it allows, as a team does.</summary>
        Inclusion = (int)RLV_GROUP_INCLUSION,

        /// <summary>Filters nothing.</summary>
        Plain = (int)RLV_GROUP_PLAIN,
    }

    /// <summary>What to write for an item.</summary>
    public enum ItemKind
    {
        /// <summary>Write the whole state. The client creates the object, or overwrites its copy.</summary>
        Spawn = (int)RLV_ITEM_SPAWN,

        /// <summary>
        /// Write every field touched after the tick <c>Since</c>. The whole state is always right too.
        /// </summary>
        Update = (int)RLV_ITEM_UPDATE,

        /// <summary>Write the id. The client removes the object and its subobjects, if it has them.</summary>
        Despawn = (int)RLV_ITEM_DESPAWN,

        /// <summary>
        /// Write the final state. The client creates or overwrites the object, and keeps it as its own.
        /// </summary>
        TearOff = (int)RLV_ITEM_TEAR_OFF,

        /// <summary>
        /// Write the small payload that all connections share. Only a RepGraph config can ask for these.
        /// </summary>
        FastShared = (int)RLV_ITEM_FAST_SHARED,
    }

    /// <summary>Why a client is to remove an object.</summary>
    public enum DespawnReason
    {
        /// <summary>The object is no longer this client's to know about.</summary>
        OutOfScope = (int)RLV_DESPAWN_OUT_OF_SCOPE,

        /// <summary>The object no longer exists.</summary>
        Destroyed = (int)RLV_DESPAWN_DESTROYED,
    }

    /// <summary>What an object is to a client.</summary>
    public enum Role
    {
        /// <summary>The client watches the object.</summary>
        Simulated = (int)RLV_ROLE_SIMULATED,

        /// <summary>The client owns it.</summary>
        Autonomous = (int)RLV_ROLE_AUTONOMOUS,

        /// <summary>The client owns it, and it has role swap on.</summary>
        Authority = (int)RLV_ROLE_AUTHORITY,
    }

    /// <summary>A stage of a tick.</summary>
    public enum Stage
    {
        /// <summary>After owners, audiences and groups: all that a connection may know about.</summary>
        Allowed = (int)RLV_STAGE_ALLOWED,

        /// <summary>After the driver: the allowed root objects that it wants.</summary>
        Selected = (int)RLV_STAGE_SELECTED,

        /// <summary>Those, and the ones that linger.</summary>
        Lingered = (int)RLV_STAGE_LINGERED,

        /// <summary>Its scope.</summary>
        Scope = (int)RLV_STAGE_SCOPE,

        /// <summary>The objects that need an item, destroyed ones included.</summary>
        Pending = (int)RLV_STAGE_PENDING,
    }
}
