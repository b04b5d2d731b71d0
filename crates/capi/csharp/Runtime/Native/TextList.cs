using System;
using System.Runtime.InteropServices;

namespace Relevancy.Native
{
    /// <summary>Strings as a C array, for the length of one call.</summary>
    internal readonly unsafe ref struct TextList
    {
        public TextList(string[] texts, string name)
        {
            byte[][] encoded = Array.ConvertAll(texts ?? throw new ArgumentNullException(name), it => Text.Encode(it, name));
            int size = sizeof(byte*) * encoded.Length;
            foreach (byte[] text in encoded)
            {
                size += text.Length;
            }
            // One block holds the pointers, and then the texts.
            Pointers = (byte**)Marshal.AllocHGlobal(size);
            Count = (nuint)encoded.Length;
            var next = (byte*)(Pointers + encoded.Length);
            for (int i = 0; i < encoded.Length; i++)
            {
                Pointers[i] = next;
                encoded[i].CopyTo(new Span<byte>(next, encoded[i].Length));
                next += encoded[i].Length;
            }
        }

        public byte** Pointers { get; }

        public nuint Count { get; }

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)Pointers);
    }
}
