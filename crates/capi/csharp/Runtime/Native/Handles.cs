using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Relevancy.Native.Imports;

namespace Relevancy.Native
{
    internal sealed unsafe class ConfigHandle : SafeHandle
    {
        public ConfigHandle(RlvConfig* config)
            : base(IntPtr.Zero, ownsHandle: true) => SetHandle((IntPtr)config);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            rlv_config_free((RlvConfig*)handle);
            return true;
        }
    }

    internal sealed unsafe class ReplicatorHandle : SafeHandle
    {
        private readonly List<GCHandle> recorders = new();

        public ReplicatorHandle(RlvReplicator* net)
            : base(IntPtr.Zero, ownsHandle: true) => SetHandle((IntPtr)net);

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>The handle keeps a recorder, because freeing the replicator writes the end of the log.</summary>
        public void* Keep(Recorder recorder)
        {
            var kept = GCHandle.Alloc(recorder);
            recorders.Add(kept);
            return (void*)GCHandle.ToIntPtr(kept);
        }

        public void ReleaseRecorders(int newestToKeep)
        {
            while (recorders.Count > newestToKeep)
            {
                recorders[0].Free();
                recorders.RemoveAt(0);
            }
        }

        protected override bool ReleaseHandle()
        {
            rlv_replicator_free((RlvReplicator*)handle);
            ReleaseRecorders(newestToKeep: 0);
            return true;
        }
    }
}
