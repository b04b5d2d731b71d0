using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>What belongs to the native library as a whole.</summary>
    public static unsafe class Library
    {
        private static readonly Callback<Callbacks.Warning> OnWarning = new(Warn);
        private static volatile Action<string>? warningHandler;

        /// <summary>The native library's version.</summary>
        public static string Version => Text.Decode(rlv_version());

        /// <summary>
        /// Sets what gets the warnings of every replicator, or with null drops them. Any thread may run it, and it
        /// may not call this library. If it throws, the next tick rethrows that.
        /// </summary>
        public static void SetWarningHandler(Action<string>? handler)
        {
            Status.Check(rlv_set_warning_callback(handler == null ? null : OnWarning.Pointer, null));
            warningHandler = handler;
            // An editor unloads this code and keeps the native library, which must not call it after that.
            AppDomain.CurrentDomain.DomainUnload -= Forget;
            AppDomain.CurrentDomain.DomainUnload += Forget;
        }

        internal static Faults WarningFaults { get; } = new();

        internal static void Warn(string message) => warningHandler?.Invoke(message);

        private static void Forget(object? sender, EventArgs arguments) => SetWarningHandler(null);

        [MonoPInvokeCallback(typeof(Callbacks.Warning))]
        private static void Warn(void* user, byte* message)
        {
            try
            {
                Warn(Text.Decode(message));
            }
            catch (Exception exception)
            {
                WarningFaults.Keep(exception);
            }
        }
    }
}
