using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Relevancy.Bench
{
    /// <summary>The acked job, with the same packets, losses and delay as `benches/src/ours/link.rs`.</summary>
    internal sealed class Game
    {
        private const int ReportDelay = 3;
        private const int ItemsPerPacket = 36;
        private const int ItemBytes = 32;
        private const int PacketsPerLoss = 47;

        private readonly Replicator net;
        private readonly Tape tape;
        private readonly ConnectionId[] viewers;
        private readonly ObjectId[] movers;
        private readonly Dictionary<ConnectionId, (uint Number, PacketReceiver Receiver)> clients = new();
        private readonly List<(ConnectionId, Acks)>[] inFlight;
        private readonly Item[] items = new Item[ItemsPerPacket];
        private readonly byte[] packet = new byte[sizeof(ushort) + (ItemsPerPacket * ItemBytes)];

        public Game(Replicator net, Tape tape)
        {
            (this.net, this.tape) = (net, tape);
            viewers = Enumerable.Range(0, tape.Viewers).Select(_ => net.Connect()).ToArray();
            foreach (ConnectionId viewer in viewers)
            {
                clients.Add(viewer, ((uint)clients.Count, new PacketReceiver()));
            }
            ObjectId[] objects = Enumerable.Range(0, tape.Objects).Select(it => net.Spawn(tape.Desc(it))).ToArray();
            movers = Enumerable.Range(0, tape.Movers).Select(it => objects[tape.ObjectOf(it)]).ToArray();
            inFlight = Enumerable.Range(0, ReportDelay).Select(_ => new List<(ConnectionId, Acks)>(tape.Viewers)).ToArray();
        }

        public void Play(int tick)
        {
            ReadOnlySpan<Vector3> positions = tape.Positions(tick);
            net.SetPositions(movers, positions.Slice(0, movers.Length));
            for (int i = 0; i < viewers.Length; i++)
            {
                net.SetView(viewers[i], View.At(positions[movers.Length + i]));
            }
            List<(ConnectionId, Acks)> reports = inFlight[tick % ReportDelay];
            foreach ((ConnectionId connection, Acks acks) in reports)
            {
                net.ReceiveAcks(connection, acks);
            }
            reports.Clear();
            net.Tick();
            using Outboxes outboxes = net.Outboxes();
            foreach (Outbox outbox in outboxes)
            {
                if (Send(outbox) is Acks acks)
                {
                    reports.Add((outbox.Connection, acks));
                }
            }
        }

        public (ulong Items, ulong Packets) Totals()
        {
            (ulong sent, ulong packets) = (0, 0);
            foreach (ConnectionId viewer in viewers)
            {
                sent += net.ConnectionStats(viewer).Items;
                packets += net.Outbox(viewer).PacketId.Bits;
            }
            return (sent, packets);
        }

        /// <summary>Returns the client's acks, if a packet has reached it.</summary>
        private Acks? Send(Outbox outbox)
        {
            (uint number, PacketReceiver receiver) = clients[outbox.Connection];
            var sizes = new ItemSizes(ItemBytes);
            bool hasNews = false;
            int count = ItemsPerPacket;
            while (count == ItemsPerPacket && (count = outbox.Take(sizes, items)) > 0)
            {
                PacketId id = outbox.PacketId;
                outbox.ClosePacket();
                Write(id, count);
                if ((id.Bits + number + 1) % PacketsPerLoss != 0)
                {
                    hasNews |= receiver.Accept(id.Wire);
                }
            }
            return hasNews ? receiver.Acks : null;
        }

        /// <summary>It reads the same fields of each item as the Rust side does, and writes as many bytes.</summary>
        private unsafe void Write(PacketId id, int count)
        {
            BinaryPrimitives.WriteUInt16LittleEndian(packet, id.Wire);
            fixed (byte* start = packet)
            {
                var words = (ulong*)(start + sizeof(ushort));
                for (int i = 0; i < count; i++, words += ItemBytes / sizeof(ulong))
                {
                    words[0] = items[i].Key;
                    words[1] = items[i].Since.GetValueOrDefault();
                    words[2] = (ulong)items[i].Kind;
                    words[3] = 0;
                }
            }
        }
    }
}
