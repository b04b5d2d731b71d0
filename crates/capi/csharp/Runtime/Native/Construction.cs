using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Relevancy.Native
{
    /// <summary>
    /// The making of one replicator. The library also tries each kind of part with no settings, and gets over a
    /// refusal of that, so an exception is only rethrown if the library's own message quotes its refusal.
    /// </summary>
    internal sealed unsafe class Construction : IDisposable
    {
        private readonly List<(string Message, IntPtr Copy, ExceptionDispatchInfo Cause)> refusals = new();

        public Construction(Config config, Faults faults) => (Config, Faults) = (config, faults);

        public Config Config { get; }

        public Faults Faults { get; }

        public byte* Refuse(Exception exception)
        {
            string message = $"its factory threw (exception {refusals.Count + 1})";
            IntPtr copy = Marshal.StringToCoTaskMemUTF8(message);
            refusals.Add((message, copy, ExceptionDispatchInfo.Capture(exception)));
            return (byte*)copy;
        }

        public void RethrowCauseOf(RelevancyException failure) =>
            refusals.Find(it => failure.Message.Contains(it.Message, StringComparison.Ordinal)).Cause?.Throw();

        public void Dispose() => refusals.ForEach(it => Marshal.FreeCoTaskMem(it.Copy));
    }
}
