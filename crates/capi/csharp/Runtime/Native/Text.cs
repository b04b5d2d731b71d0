using System;
using System.Text;

namespace Relevancy.Native
{
    /// <summary>Converts between strings and C's UTF-8.</summary>
    internal static unsafe class Text
    {
        private static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

        public delegate int Source(byte* text, nuint capacity, nuint* count);

        public static byte[] Encode(string text, string name)
        {
            if ((text ?? throw new ArgumentNullException(name)).Contains('\0'))
            {
                throw Status.Invalid($"`{name}` has a zero character, at which it would be cut short");
            }
            return Strict.GetBytes(text + "\0");
        }

        public static byte[]? EncodeOrNull(string? text, string name) => text == null ? null : Encode(text, name);

        public static string Decode(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        public static string Read(Source source) => ReadWithZeros(source).TrimEnd('\0');

        public static string? ReadOrNull(Source source) => Read(source) is { Length: > 0 } text ? text : null;

        public static string[] ReadList(Source source)
        {
            string all = ReadWithZeros(source);
            return all.Length == 0 ? Array.Empty<string>() : all.Remove(all.Length - 1).Split('\0');
        }

        private static string ReadWithZeros(Source source)
        {
            var buffer = new byte[256];
            nuint count;
            int status;
            do
            {
                fixed (byte* text = buffer)
                {
                    status = source(text, (nuint)buffer.Length, &count);
                }
            }
            while (Lists.Grow(status, count, ref buffer));
            return Encoding.UTF8.GetString(buffer, 0, (int)count);
        }
    }
}
