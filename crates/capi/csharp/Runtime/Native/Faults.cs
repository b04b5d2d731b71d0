using System;
using System.Runtime.ExceptionServices;
using System.Threading;

namespace Relevancy.Native
{
    /// <summary>Holds the first exception of a callback, since none may unwind into native code.</summary>
    internal sealed class Faults
    {
        private ExceptionDispatchInfo? first;

        public void Keep(Exception exception) =>
            Interlocked.CompareExchange(ref first, ExceptionDispatchInfo.Capture(exception), null);

        public void Rethrow() => Interlocked.Exchange(ref first, null)?.Throw();
    }
}
