using System;

namespace Relevancy
{
    /// <summary>Promises about a part that let a tick skip work.</summary>
    [Flags]
    public enum PartOptions
    {
        /// <summary>It promises nothing.</summary>
        None = 0,

        /// <summary>
        /// It need not select for a connection while neither the world nor its views change, no call reaches it,
        /// and <see cref="CustomPart.Prepare"/> returns false.
        /// </summary>
        OnlyReportsChanges = 1,

        /// <summary>It is a pacing node that gathers all its objects, so it is not asked which.</summary>
        GathersAll = 2,
    }

    /// <summary>
    /// A game's own filter, prioritizer or node. Nothing that it selects gets past the owner, audience and group
    /// rules. It cannot call its replicator. If it is <see cref="IDisposable"/>, it is disposed with that.
    /// </summary>
    public abstract class CustomPart
    {
        private protected CustomPart()
        {
        }

        /// <summary>Runs alone at the start of each tick, and returns whether its answers may have changed.</summary>
        public virtual bool Prepare(World world) => false;

        /// <summary>Handles a <see cref="Replicator.CallDriver"/>, alone. It throws to refuse it.</summary>
        public virtual void OnCall(DriverCall request, World world) =>
            throw new RelevancyException(ErrorCode.Refused, $"\"{request.Target}\" has no call \"{request.Name}\"");
    }

    /// <summary>An Iris filter.</summary>
    public abstract class CustomFilter : CustomPart
    {
        /// <summary>Returns the mask of the objects that the viewer wants. Several threads run it at once.</summary>
        public abstract uint Filter(Viewer viewer, Batch batch);
    }

    /// <summary>An Iris prioritizer.</summary>
    public abstract class CustomPrioritizer : CustomPart
    {
        /// <summary>Sets priorities by lane, which all start at 1. Several threads run it at once.</summary>
        public abstract void Prioritize(Viewer viewer, Batch batch, Span<float> priorities);
    }

    /// <summary>A RepGraph node.</summary>
    public abstract class CustomNode : CustomPart
    {
        /// <summary>Returns the mask of the objects that the viewer wants. Several threads run it at once.</summary>
        public virtual uint Gather(Viewer viewer, Batch batch) => batch.Mask;
    }

    /// <summary>A RepGraph node that also makes updates wait.</summary>
    public abstract class CustomPacingNode : CustomNode
    {
        /// <summary>
        /// Returns the mask of the objects whose updates are to wait, given the ticks since each was last sent.
        /// Several threads run it at once.
        /// </summary>
        public abstract uint Hold(Viewer viewer, Batch batch, ReadOnlySpan<uint> sinceSent);
    }
}
