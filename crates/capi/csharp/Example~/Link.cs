using System;
using System.Collections.Generic;

namespace Relevancy.Example
{
    /// <summary>One direction of a bad network, which loses a fifth of its packets and reorders others.</summary>
    internal sealed class Link
    {
        private readonly List<(int Arrival, byte[] Bytes)> inFlight = new();
        private readonly Random random;

        public Link(Random random) => this.random = random;

        public int Lost { get; private set; }

        public void Send(int tick, byte[] bytes)
        {
            if (random.Next(5) == 0)
            {
                Lost++;
                return;
            }
            inFlight.Add((tick + random.Next(1, 4), bytes));
        }

        public List<byte[]> Receive(int tick)
        {
            List<byte[]> arrived = inFlight.FindAll(it => it.Arrival <= tick).ConvertAll(it => it.Bytes);
            inFlight.RemoveAll(it => it.Arrival <= tick);
            return arrived;
        }
    }
}
