using System;
using System.Runtime.InteropServices;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        private static readonly Callback<Callbacks.Sender> OnSender = new(WriteOutbox);

        private IntPtr[] senders = Array.Empty<IntPtr>();
        private OutboxWriter? writer;

        // Each loan has its own number, so that what an earlier one lent is refused. With none it is 0.
        private long loan;
        private long loans;

        /// <summary>What to send one client after this tick.</summary>
        public Outbox Outbox(ConnectionId connection) => new(this, connection);

        /// <summary>
        /// Lends the outbox of each client that has items on offer, for this thread or several. Until the result
        /// is disposed, every other call on the replicator fails as <see cref="ErrorCode.Busy"/>.
        /// </summary>
        public Outboxes Outboxes()
        {
            nuint count;
            int status;
            do
            {
                fixed (IntPtr* list = senders)
                {
                    status = rlv_lend_senders(handle, (RlvSender**)list, (nuint)senders.Length, &count);
                }
            }
            while (Lists.Grow(status, count, ref senders));
            loan = ++loans;
            return new Outboxes(this, loan, (int)count);
        }

        /// <summary>
        /// Calls <paramref name="write"/> for each client that has items on offer, on the replicator's own threads
        /// and in no fixed order. When all are done, it rethrows the first exception.
        /// </summary>
        public void ForEachOutbox(OutboxWriter write)
        {
            _ = write ?? throw new ArgumentNullException(nameof(write));
            if (writer != null)
            {
                throw new RelevancyException(ErrorCode.Busy, "a writer cannot call ForEachOutbox on its replicator");
            }
            var self = GCHandle.Alloc(this);
            writer = write;
            try
            {
                CheckAfterCallbacks(rlv_for_each_sender(handle, OnSender.Pointer, (void*)GCHandle.ToIntPtr(self)));
            }
            finally
            {
                writer = null;
                self.Free();
            }
        }

        /// <summary>What a callback is given has the number 0. It needs no check, since it cannot be kept.</summary>
        internal void CheckLoan(long number)
        {
            if (number != 0 && number != loan)
            {
                throw new ObjectDisposedException(nameof(Outboxes), "These outboxes have been given back.");
            }
        }

        internal Outbox Lent(long number, int index)
        {
            CheckLoan(number);
            return new Outbox(this, (RlvSender*)senders[index], number);
        }

        internal void EndLoan(long number)
        {
            if (number == loan)
            {
                loan = 0;
                Status.Check(rlv_return_senders(handle));
            }
        }

        [MonoPInvokeCallback(typeof(Callbacks.Sender))]
        private static void WriteOutbox(void* user, RlvSender* sender)
        {
            Replicator net = Callbacks.Target<Replicator>(user);
            try
            {
                net.writer!(new Outbox(net, sender, 0));
            }
            catch (Exception exception)
            {
                net.faults.Keep(exception);
            }
        }
    }
}
