using System.Numerics;
using Relevancy.Native;

namespace Relevancy
{
    /// <summary>Why an object is in a connection's scope or not, for a program to read.</summary>
    public readonly struct Explanation
    {
        private readonly RlvExplanation raw;

        internal Explanation(in RlvExplanation raw) => this.raw = raw;

        /// <summary>Whether the last tick put it in scope.</summary>
        public bool InScope => raw.in_scope != 0;

        /// <summary>Whether an owner, audience, exclusion or room rule hides it.</summary>
        public bool IsForbidden => raw.is_forbidden != 0;

        /// <summary>Whether a spawn, an update, a despawn or a tear-off is pending.</summary>
        public bool IsWaiting => raw.is_waiting != 0;

        /// <summary>The parent, carrier, rider or dependency that decided, or null.</summary>
        public ObjectId? OtherObject => raw.other_object == 0 ? null : new ObjectId(raw.other_object);
    }

    /// <summary>What is known of an object. Each setting is its own, or else its class's.</summary>
    public readonly unsafe struct ObjectInfo
    {
        private readonly RlvObjectInfo raw;

        internal ObjectInfo(in RlvObjectInfo raw) => this.raw = raw;

        /// <summary>Its class.</summary>
        public ClassId Class => new ClassId(raw.class_index);

        /// <summary>The game's key for it.</summary>
        public ulong Key => raw.key;

        /// <summary>Its owner or its root's, or null.</summary>
        public ConnectionId? Owner => raw.owner == 0 ? null : new ConnectionId(raw.owner);

        /// <summary>Its parent, or null.</summary>
        public ObjectId? Parent => raw.parent == 0 ? null : new ObjectId(raw.parent);

        /// <summary>What it is attached to, or null.</summary>
        public ObjectId? AttachedTo => raw.attached_to == 0 ? null : new ObjectId(raw.attached_to);

        /// <summary>Its position or its root's, or null.</summary>
        public Vector3? Position =>
            raw.has_position == 0 ? null : new Vector3(raw.position[0], raw.position[1], raw.position[2]);

        /// <summary>Its space.</summary>
        public uint Space => raw.space;

        /// <summary>Who is allowed to know about it.</summary>
        public Audience Audience => (Audience)raw.audience;

        /// <summary>Its cull distance.</summary>
        public float CullDistance => raw.cull_distance;

        /// <summary>Its radius.</summary>
        public float Radius => raw.radius;

        /// <summary>Its priority.</summary>
        public float Priority => raw.priority;

        /// <summary>Its period.</summary>
        public uint Period => raw.period;

        /// <summary>Its linger.</summary>
        public uint Linger => raw.linger;

        /// <summary>Whether it is dormant.</summary>
        public bool IsDormant => raw.is_dormant != 0;

        /// <summary>Whether clients load it from the level.</summary>
        public bool IsPreplaced => raw.is_preplaced != 0;

        /// <summary>Whether its owner has <c>Role.Authority</c>.</summary>
        public bool RoleSwap => raw.role_swap != 0;
    }

    /// <summary>An object's settings for one connection.</summary>
    public readonly struct ObjectOverrides
    {
        private readonly RlvOverrides raw;

        internal ObjectOverrides(in RlvOverrides raw) => this.raw = raw;

        /// <summary>Its cull distance for that connection, or null.</summary>
        public float? CullDistance => Sentinels.OrNull(raw.cull_distance);

        /// <summary>Its period for that connection, or null.</summary>
        public uint? Period => Sentinels.OrNull(raw.period);

        /// <summary>Whether it is dormant for that connection.</summary>
        public bool IsDormant => raw.is_dormant != 0;

        /// <summary>Whether it was torn off for that connection.</summary>
        public bool IsTornOff => raw.is_torn_off != 0;
    }

    /// <summary>What is known of a connection.</summary>
    public readonly struct ConnectionInfo
    {
        private readonly RlvConnectionInfo raw;

        internal ConnectionInfo(in RlvConnectionInfo raw) => this.raw = raw;

        /// <summary>Whether it uses the views of all others.</summary>
        public bool IsReplay => raw.is_replay != 0;

        /// <summary>Its parent, or null.</summary>
        public ConnectionId? Parent => raw.parent == 0 ? null : new ConnectionId(raw.parent);

        /// <summary>The player whom it spectates, or null.</summary>
        public ConnectionId? Spectating => raw.spectating == 0 ? null : new ConnectionId(raw.spectating);

        /// <summary>Its budget, or null.</summary>
        public uint? Budget => Sentinels.OrNull(raw.budget);

        /// <summary>Its budget control, or null.</summary>
        public BudgetControl? BudgetControl =>
            raw.max_budget == 0 ? null : new BudgetControl(raw.min_budget, raw.max_budget);

        /// <summary>Its cap, or null.</summary>
        public uint? Cap => Sentinels.OrNull(raw.cap);

        /// <summary>Its own look-ahead, or null.</summary>
        public uint? LookAhead => Sentinels.OrNull(raw.look_ahead);

        /// <summary>A small number that no other present connection has, to index an array.</summary>
        public uint Index => raw.index;
    }

    /// <summary>What is known of a group.</summary>
    public readonly struct GroupInfo
    {
        private readonly RlvGroupInfo raw;

        internal GroupInfo(in RlvGroupInfo raw) => this.raw = raw;

        /// <summary>What it does.</summary>
        public GroupKind Kind => (GroupKind)raw.kind;

        /// <summary>Whether it allows a connection whose status was never set.</summary>
        public bool AllowsByDefault => raw.allows_by_default != 0;

        /// <summary>The detail tier at which it shows its members.</summary>
        public uint Tier => raw.tier;
    }

    /// <summary>What is known of an occluder.</summary>
    public readonly struct OccluderInfo
    {
        private readonly RlvOccluderInfo raw;

        internal OccluderInfo(in RlvOccluderInfo raw) => this.raw = raw;

        /// <summary>Its space.</summary>
        public uint Space => raw.space;

        /// <summary>Whether views and bodies can pass through it.</summary>
        public bool IsSoft => raw.is_soft != 0;

        /// <summary>Whether it blocks anything.</summary>
        public bool IsEnabled => raw.is_enabled != 0;
    }

    /// <summary>An object's settings under RepGraph. Each is its own, or else its class's.</summary>
    public readonly struct GraphSettings
    {
        private readonly RlvGraphSettings raw;

        internal GraphSettings(in RlvGraphSettings raw) => this.raw = raw;

        /// <summary>Its bias.</summary>
        public float Bias => raw.bias;

        /// <summary>Its distance scale.</summary>
        public float DistanceScale => raw.distance_scale;

        /// <summary>Its starvation scale.</summary>
        public float StarvationScale => raw.starvation_scale;

        /// <summary>Whether it may take the fast shared path.</summary>
        public bool FastShared => raw.fast_shared != 0;
    }
}
