using System;
using System.IO;

namespace Relevancy.Native
{
    /// <summary>Passes a log's bytes to a stream.</summary>
    internal sealed unsafe class Recorder
    {
        public static readonly Callback<Callbacks.Write> OnWrite = new(Write);

        private readonly Stream stream;

        public Recorder(Stream stream) => this.stream = stream;

        public Exception? Failure { get; private set; }

        [MonoPInvokeCallback(typeof(Callbacks.Write))]
        private static uint Write(void* user, byte* bytes, nuint count)
        {
            Recorder recorder = Callbacks.Target<Recorder>(user);
            try
            {
                recorder.stream.Write(new ReadOnlySpan<byte>(bytes, checked((int)count)));
                // The library has buffered these already, and a log matters most after a crash.
                recorder.stream.Flush();
                return 1;
            }
            catch (Exception exception)
            {
                recorder.Failure ??= exception;
                return 0;
            }
        }
    }
}
