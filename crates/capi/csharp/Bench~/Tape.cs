using System;
using System.IO;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Relevancy.Bench
{
    /// <summary>
    /// A game's moves, in little-endian words: the numbers of objects, viewers, movers and ticks; each object's
    /// class and position; each mover's object; and for each tick the movers' positions, then the viewers'.
    /// </summary>
    internal sealed class Tape
    {
        private const int HeaderBytes = 16;
        private const int ObjectBytes = 16;
        private const int PositionBytes = 12;

        private readonly byte[] bytes;

        public Tape(string path)
        {
            bytes = File.ReadAllBytes(path);
            if (bytes.Length < HeaderBytes)
            {
                throw new InvalidDataException($"{path} is too short for a tape");
            }
            (Objects, Viewers, Movers, Ticks) = (Word(0), Word(4), Word(8), Word(12));
            double length = HeaderBytes + ((double)Objects * ObjectBytes) + (Movers * 4.0)
                + (Ticks * ((double)Movers + Viewers) * PositionBytes);
            if ((Objects | Viewers | Movers | Ticks) < 0 || length != bytes.Length)
            {
                throw new InvalidDataException($"{path} does not have the length that its header gives");
            }
        }

        public int Objects { get; }

        public int Viewers { get; }

        public int Movers { get; }

        public int Ticks { get; }

        private int MoversStart => HeaderBytes + (Objects * ObjectBytes);

        public ObjectDesc Desc(int number)
        {
            int at = HeaderBytes + (number * ObjectBytes);
            Vector3 position = MemoryMarshal.Read<Vector3>(bytes.AsSpan(at + 4));
            return new ObjectDesc(new ClassId((uint)Word(at))) { Key = (ulong)number, Position = position };
        }

        public int ObjectOf(int mover)
        {
            int number = Word(MoversStart + (mover * 4));
            return (uint)number < Objects ? number : throw new InvalidDataException($"mover {mover} is no object");
        }

        public ReadOnlySpan<Vector3> Positions(int tick)
        {
            int length = (Movers + Viewers) * PositionBytes;
            return MemoryMarshal.Cast<byte, Vector3>(bytes.AsSpan(MoversStart + (Movers * 4) + (tick * length), length));
        }

        private int Word(int at) => BitConverter.ToInt32(bytes, at);
    }
}
