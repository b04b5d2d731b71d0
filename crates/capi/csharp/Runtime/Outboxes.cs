using System;

namespace Relevancy
{
    /// <summary>
    /// The outboxes that a replicator has lent. Each may be used by one thread at a time. Dispose this once all
    /// threads are done.
    /// </summary>
    public readonly struct Outboxes : IDisposable
    {
        private readonly Replicator? net;
        private readonly long loan;

        internal Outboxes(Replicator net, long loan, int count) => (this.net, this.loan, Count) = (net, loan, count);

        /// <summary>The number of clients that have items on offer.</summary>
        public int Count { get; }

        /// <summary>One of the outboxes.</summary>
        public Outbox this[int index] =>
            (uint)index < (uint)Count ? net!.Lent(loan, index) : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Goes through them in order.</summary>
        public Enumerator GetEnumerator() => new(this);

        /// <summary>Gives them back to the replicator.</summary>
        public void Dispose() => net?.EndLoan(loan);

        /// <summary>The state of a <c>foreach</c>.</summary>
        public struct Enumerator
        {
            private readonly Outboxes outboxes;
            private int index;

            internal Enumerator(Outboxes outboxes) => (this.outboxes, index) = (outboxes, -1);

            /// <summary>The outbox that it has reached.</summary>
            public readonly Outbox Current => outboxes[index];

            /// <summary>Steps to the next, and returns whether there is one.</summary>
            public bool MoveNext() => ++index < outboxes.Count;
        }
    }
}
