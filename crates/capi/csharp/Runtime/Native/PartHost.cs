using System;
using System.Runtime.InteropServices;
using static Relevancy.Native.Imports;

namespace Relevancy.Native
{
    /// <summary>One instance of a game's own part, and the callbacks that lead to it.</summary>
    internal sealed unsafe class PartHost
    {
        private static readonly Callback<Callbacks.Create> OnCreate = new(Create);
        private static readonly Callback<Callbacks.Destroy> OnDestroy = new(Destroy);
        private static readonly Callback<Callbacks.Prepare> OnPrepare = new(Prepare);
        private static readonly Callback<Callbacks.Call> OnCall = new(TakeCall);
        private static readonly Callback<Callbacks.Select> OnSelect = new(Select);
        private static readonly Callback<Callbacks.Prioritize> OnPrioritize = new(Prioritize);
        private static readonly Callback<Callbacks.Hold> OnHold = new(Hold);

        // The game sees the exception itself, so one message that is never freed serves every refused call.
        private static readonly byte* Refusal = (byte*)Marshal.StringToCoTaskMemUTF8("it threw an exception");

        // Parts are made inside the replicator's constructor, on its thread.
        [ThreadStatic]
        private static Construction? building;

        private readonly CustomPart part;
        private readonly Faults faults;
        private volatile bool hasFailed;
        private bool isUnprepared;

        private PartHost(CustomPart part, Faults faults) => (this.part, this.faults) = (part, faults);

        public static RlvPart Describe(int factory, PartOptions options, bool selects, bool prioritizes, bool holds) => new()
        {
            size = (uint)sizeof(RlvPart),
            flags = (options & PartOptions.OnlyReportsChanges) != 0 ? RLV_PART_ONLY_REPORTS_CHANGES : 0,
            user = (void*)factory,
            create = OnCreate.Pointer,
            destroy = OnDestroy.Pointer,
            prepare = OnPrepare.Pointer,
            call = OnCall.Pointer,
            select = selects ? OnSelect.Pointer : null,
            prioritize = prioritizes ? OnPrioritize.Pointer : null,
            hold = holds ? OnHold.Pointer : null,
        };

        public static ReplicatorHandle NewReplicator(Config config, Faults faults)
        {
            Construction? outer = building;
            using var construction = new Construction(config, faults);
            building = construction;
            try
            {
                RlvReplicator* net;
                int status = rlv_replicator_new(config.Handle, &net);
                if (status != RLV_OK)
                {
                    RelevancyException failure = Status.Failure(status);
                    construction.RethrowCauseOf(failure);
                    throw failure;
                }
                return new ReplicatorHandle(net);
            }
            finally
            {
                building = outer;
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Create))]
        private static byte* Create(void* user, byte* settings, void** instance)
        {
            try
            {
                CustomPart part = building!.Config.Factories[(int)user](Text.Decode(settings))
                    ?? throw Status.Invalid("a part's factory returned null");
                *instance = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(new PartHost(part, building.Faults)));
                return null;
            }
            catch (Exception exception)
            {
                return building!.Refuse(exception);
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Destroy))]
        private static void Destroy(void* instance)
        {
            PartHost host = Callbacks.Target<PartHost>(instance);
            GCHandle.FromIntPtr((IntPtr)instance).Free();
            try
            {
                (host.part as IDisposable)?.Dispose();
            }
            catch (Exception exception)
            {
                host.Fail(exception);
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Prepare))]
        private static uint Prepare(void* instance, RlvWorld* world)
        {
            PartHost host = Callbacks.Target<PartHost>(instance);
            // An answer that an exception has replaced must not be kept.
            bool hadFailed = host.hasFailed;
            host.hasFailed = false;
            host.isUnprepared = false;
            try
            {
                return host.part.Prepare(new World(world)) || hadFailed ? 1u : 0u;
            }
            catch (Exception exception)
            {
                host.Fail(exception);
                host.isUnprepared = true;
                return 1;
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Call))]
        private static byte* TakeCall(void* instance, RlvWorld* world, RlvCall* call)
        {
            PartHost host = Callbacks.Target<PartHost>(instance);
            try
            {
                host.part.OnCall(new DriverCall(call), new World(world));
                return null;
            }
            catch (Exception exception)
            {
                host.Fail(exception);
                return Refusal;
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Select))]
        private static uint Select(void* instance, RlvViewer* viewer, RlvBatch* batch)
        {
            PartHost host = Callbacks.Target<PartHost>(instance);
            if (host.isUnprepared)
            {
                return 0;
            }
            try
            {
                return host.part is CustomFilter filter
                    ? filter.Filter(new Viewer(viewer), new Batch(batch))
                    : ((CustomNode)host.part).Gather(new Viewer(viewer), new Batch(batch));
            }
            catch (Exception exception)
            {
                // Hiding is the answer that cannot leak anything.
                host.Fail(exception);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Prioritize))]
        private static void Prioritize(void* instance, RlvViewer* viewer, RlvBatch* batch, float* priorities)
        {
            PartHost host = Callbacks.Target<PartHost>(instance);
            try
            {
                var lanes = new Span<float>(priorities, Batch.Lanes);
                ((CustomPrioritizer)host.part).Prioritize(new Viewer(viewer), new Batch(batch), lanes);
            }
            catch (Exception exception)
            {
                host.Fail(exception);
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Hold))]
        private static uint Hold(void* instance, RlvViewer* viewer, RlvBatch* batch, uint* sinceSent)
        {
            PartHost host = Callbacks.Target<PartHost>(instance);
            try
            {
                var lanes = new ReadOnlySpan<uint>(sinceSent, Batch.Lanes);
                return ((CustomPacingNode)host.part).Hold(new Viewer(viewer), new Batch(batch), lanes);
            }
            catch (Exception exception)
            {
                host.Fail(exception);
                return 0;
            }
        }

        private void Fail(Exception exception)
        {
            hasFailed = true;
            faults.Keep(exception);
        }
    }
}
