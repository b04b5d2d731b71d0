using System;
using System.Linq;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>
    /// A world of objects, connections and groups. Calls that only read may overlap each other, and any other call
    /// must be alone. A call that lists things fills the game's array, and replaces it if it is too short.
    /// </summary>
    public sealed unsafe partial class Replicator : IDisposable
    {
        private readonly ReplicatorHandle handle;
        private readonly Faults faults = new();

        /// <summary>Makes an empty world.</summary>
        public Replicator(Config config) =>
            handle = PartHost.NewReplicator(config ?? throw new ArgumentNullException(nameof(config)), faults);

        /// <summary>Every fact that the game has stated, to read.</summary>
        public World World => new(this);

        internal ReplicatorHandle Handle => handle;

        /// <summary>
        /// Works out every connection's scope, and what to send it. If one of the game's parts throws, the tick
        /// is completed, and then the first exception is rethrown.
        /// </summary>
        public void Tick()
        {
            CheckAfterCallbacks(rlv_tick(handle));
            Library.WarningFaults.Rethrow();
        }

        /// <summary>Sends a call to the part that it names as its target.</summary>
        public void CallDriver(DriverCall request)
        {
            _ = request ?? throw new ArgumentNullException(nameof(request));
            using var names = new TextList(request.Names.ToArray(), nameof(request.Names));
            fixed (byte* name = Text.Encode(request.Name, nameof(request.Name)))
            fixed (byte* target = Text.Encode(request.Target, nameof(request.Target)))
            fixed (double* numbers = request.Numbers.ToArray())
            {
                var raw = new RlvCall
                {
                    size = (uint)sizeof(RlvCall),
                    value = request.Value ? 1u : 0u,
                    @object = Sentinels.Of(request.Id?.Bits, nameof(request.Id)),
                    connection = Sentinels.Of(request.Connection?.Bits, nameof(request.Connection)),
                    name = name,
                    target = target,
                    names = names.Pointers,
                    name_count = names.Count,
                    numbers = numbers,
                    number_count = (nuint)request.Numbers.Count,
                };
                CheckAfterCallbacks(rlv_call_driver(handle, &raw));
            }
        }

        /// <summary>Frees the world, which ends its recording and any loan of its outboxes.</summary>
        public void Dispose()
        {
            loan = 0;
            handle.Dispose();
            // Inside a callback the handle is still in use, and the outer call rethrows.
            if (handle.IsClosed)
            {
                faults.Rethrow();
            }
        }

        private void CheckAfterCallbacks(int status)
        {
            // A call from inside a callback is busy, and must leave the exception to the outer call.
            if (status != RLV_ERROR_BUSY)
            {
                faults.Rethrow();
            }
            Status.Check(status);
        }
    }
}
