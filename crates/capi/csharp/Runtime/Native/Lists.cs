using System;
using static Relevancy.Native.Imports;

namespace Relevancy.Native
{
    /// <summary>Grows the game's array until a list fits.</summary>
    internal static class Lists
    {
        public static nuint Capacity<T>(T[] buffer) =>
            (nuint)(buffer ?? throw new ArgumentNullException(nameof(buffer))).Length;

        /// <summary>Returns whether to ask again. It leaves room, so that a slowly growing list settles.</summary>
        public static bool Grow<T>(int status, nuint count, ref T[] buffer)
        {
            if (status != RLV_ERROR_BUFFER_TOO_SMALL)
            {
                Status.Check(status);
                return false;
            }
            buffer = new T[checked((int)count * 2)];
            return true;
        }
    }
}
