using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Relevancy.Example
{
    /// <summary>The game's packet format: a packet's id, then for each item a kind, an id and a position.</summary>
    internal static class Wire
    {
        private const int HeaderBytes = 2;
        private const int ItemBytes = 17;

        public static int WriteHeader(PacketId id, Span<byte> packet)
        {
            BinaryPrimitives.WriteUInt16LittleEndian(packet, id.Wire);
            return HeaderBytes;
        }

        public static ushort ReadHeader(byte[] packet) => BinaryPrimitives.ReadUInt16LittleEndian(packet);

        public static bool TryWrite(in Item item, Vector3 position, Span<byte> space, out int written)
        {
            written = ItemBytes;
            if (space.Length < ItemBytes)
            {
                return false;
            }
            space[0] = (byte)item.Kind;
            BinaryPrimitives.WriteUInt32LittleEndian(space.Slice(1), item.WireId);
            MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref position, 1)).CopyTo(space.Slice(5));
            return true;
        }

        public static void Apply(byte[] packet, Dictionary<uint, Vector3> copies)
        {
            for (int at = HeaderBytes; at < packet.Length; at += ItemBytes)
            {
                uint id = BinaryPrimitives.ReadUInt32LittleEndian(packet.AsSpan(at + 1));
                if ((ItemKind)packet[at] == ItemKind.Despawn)
                {
                    copies.Remove(id);
                }
                else
                {
                    copies[id] = MemoryMarshal.Read<Vector3>(packet.AsSpan(at + 5));
                }
            }
        }
    }
}
