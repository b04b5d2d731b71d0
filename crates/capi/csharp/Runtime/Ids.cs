using System;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>An object's handle. It is never issued twice.</summary>
    public readonly struct ObjectId : IEquatable<ObjectId>
    {
        /// <summary>The reverse of <see cref="Bits"/>.</summary>
        public ObjectId(ulong bits) => Bits = bits;

        /// <summary>The whole handle as a number.</summary>
        public ulong Bits { get; }

        /// <summary>
        /// An object's short id for the wire, which is less than the most objects that there have been. No other
        /// object has it until every client has confirmed this one's removal. It does not serve for a tear-off or a
        /// preplaced object. It calls the native library.
        /// </summary>
        public uint Wire => rlv_wire_id(Bits);

        /// <summary>Whether both are the same.</summary>
        public static bool operator ==(ObjectId left, ObjectId right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(ObjectId left, ObjectId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(ObjectId other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is ObjectId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"ObjectId({Bits})";
    }

    /// <summary>A connection's handle. It is never issued twice.</summary>
    public readonly struct ConnectionId : IEquatable<ConnectionId>
    {
        /// <summary>The reverse of <see cref="Bits"/>.</summary>
        public ConnectionId(ulong bits) => Bits = bits;

        /// <summary>The whole handle as a number.</summary>
        public ulong Bits { get; }

        /// <summary>Whether both are the same.</summary>
        public static bool operator ==(ConnectionId left, ConnectionId right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(ConnectionId left, ConnectionId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(ConnectionId other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is ConnectionId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"ConnectionId({Bits})";
    }

    /// <summary>A group's handle. It is never issued twice.</summary>
    public readonly struct GroupId : IEquatable<GroupId>
    {
        /// <summary>The reverse of <see cref="Bits"/>.</summary>
        public GroupId(ulong bits) => Bits = bits;

        /// <summary>The whole handle as a number.</summary>
        public ulong Bits { get; }

        /// <summary>Whether both are the same.</summary>
        public static bool operator ==(GroupId left, GroupId right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(GroupId left, GroupId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(GroupId other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is GroupId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"GroupId({Bits})";
    }

    /// <summary>An occluder's handle. It is never issued twice.</summary>
    public readonly struct OccluderId : IEquatable<OccluderId>
    {
        /// <summary>The reverse of <see cref="Bits"/>.</summary>
        public OccluderId(ulong bits) => Bits = bits;

        /// <summary>The whole handle as a number.</summary>
        public ulong Bits { get; }

        /// <summary>Whether both are the same.</summary>
        public static bool operator ==(OccluderId left, OccluderId right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(OccluderId left, OccluderId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(OccluderId other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is OccluderId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"OccluderId({Bits})";
    }

    /// <summary>A class of objects.</summary>
    public readonly struct ClassId : IEquatable<ClassId>
    {
        // It counts from 1, so that an unassigned id names no class.
        private readonly uint number;

        /// <summary>The reverse of <see cref="Index"/>.</summary>
        public ClassId(uint index) => number = unchecked(index + 1);

        /// <summary>Its place in the config, counted from 0.</summary>
        public uint Index => unchecked(number - 1);

        /// <summary>Whether both are the same.</summary>
        public static bool operator ==(ClassId left, ClassId right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(ClassId left, ClassId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(ClassId other) => Index == other.Index;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is ClassId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)Index;

        /// <inheritdoc/>
        public override string ToString() => $"ClassId({Index})";
    }

    /// <summary>The number of one of a connection's packets.</summary>
    public readonly struct PacketId : IEquatable<PacketId>
    {
        /// <summary>The reverse of <see cref="Bits"/>.</summary>
        public PacketId(ulong bits) => Bits = bits;

        /// <summary>The whole id.</summary>
        public ulong Bits { get; }

        /// <summary>The low 16 bits, which go in the packet's header.</summary>
        public ushort Wire => unchecked((ushort)Bits);

        /// <summary>Whether both are the same.</summary>
        public static bool operator ==(PacketId left, PacketId right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(PacketId left, PacketId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(PacketId other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is PacketId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"PacketId({Bits})";
    }
}
