namespace Relevancy
{
    /// <summary>
    /// Tells a client which packets to apply, and what to ack. It needs no native library. Ids start from 0 after
    /// a reconnect, so make a new one then.
    /// </summary>
    public sealed class PacketReceiver
    {
        /// <summary>What to send the server, or null before the first packet. It covers the newest 33.</summary>
        public Acks? Acks { get; private set; }

        /// <summary>Whether to apply a packet, which is so if it is the newest yet. It will then be acked.</summary>
        public bool Accept(ushort id)
        {
            uint earlier = 0;
            if (Acks is Acks acks)
            {
                int ahead = (id - acks.Latest) & 0xFFFF;
                if (ahead is 0 or >= 0x8000)
                {
                    return false;
                }
                if (ahead <= 32)
                {
                    earlier = ((acks.Earlier << 1) | 1) << (ahead - 1);
                }
            }
            Acks = new Acks(id, earlier);
            return true;
        }
    }
}
