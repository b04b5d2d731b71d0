using System;
using System.Buffers.Binary;

namespace Relevancy
{
    /// <summary>The packets that a client has applied. It needs no native library.</summary>
    public readonly struct Acks
    {
        /// <summary>Its length on the wire, in bytes.</summary>
        public const int Size = 6;

        /// <summary>Takes both fields, as from the game's own serializer.</summary>
        public Acks(ushort latest, uint earlier) => (Latest, Earlier) = (latest, earlier);

        /// <summary>The low 16 bits of the id of the newest.</summary>
        public ushort Latest { get; }

        /// <summary>Bit n is set if the packet n + 1 before that was applied.</summary>
        public uint Earlier { get; }

        /// <summary>Reads the first <see cref="Size"/> bytes of a span.</summary>
        public static Acks FromBytes(ReadOnlySpan<byte> bytes)
        {
            CheckLength(bytes);
            return new Acks(
                BinaryPrimitives.ReadUInt16LittleEndian(bytes), BinaryPrimitives.ReadUInt32LittleEndian(bytes.Slice(2)));
        }

        /// <summary>Writes the first <see cref="Size"/> bytes of a span, in the same form as Rust does.</summary>
        public void ToBytes(Span<byte> bytes)
        {
            CheckLength(bytes);
            BinaryPrimitives.WriteUInt16LittleEndian(bytes, Latest);
            BinaryPrimitives.WriteUInt32LittleEndian(bytes.Slice(2), Earlier);
        }

        private static void CheckLength(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length < Size)
            {
                throw new ArgumentException($"Acks take {Size} bytes, and there are {bytes.Length}.", nameof(bytes));
            }
        }
    }
}
