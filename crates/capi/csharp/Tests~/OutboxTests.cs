using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;

namespace Relevancy.Tests
{
    internal static class OutboxTests
    {
        public static void ItemsFollowAnObjectsLife()
        {
            using var game = new Game();
            ObjectId pawn = game.Spawn(key: 3);
            Item spawn = game.Exchange().Single();
            Assert.Equal((ItemKind.Spawn, pawn, 3ul, pawn.Wire), (spawn.Kind, spawn.Id, spawn.Key, spawn.WireId));
            Assert.True(spawn.Since == null && spawn.Reason == null && spawn.Role == Role.Simulated);
            game.Net.MarkDirty(pawn);
            Assert.Equal(1ul, game.Exchange().Single().Since);
            game.Net.Destroy(pawn);
            Assert.Equal(DespawnReason.Destroyed, game.Exchange().Single().Reason);
        }

        public static void TakeCountsTheSameWhetherLentOrNot()
        {
            using var game = Crowd(clients: 1, objects: 5);
            var items = new Item[3];
            var sizes = new ItemSizes(1) { Spawn = 10 };
            Assert.Equal(2, game.Net.Outbox(game.Player).Take(sizes, items.AsSpan(1)));
            using (Outboxes outboxes = game.Net.Outboxes())
            {
                Assert.Equal(0, outboxes[0].Take(sizes, default));
                Assert.Equal(3, outboxes[0].Take(sizes, items));
            }
            Assert.Equal(3, items.Select(item => item.Id).Distinct().Count());
            Assert.Equal(50ul, game.Net.ConnectionStats(game.Player).Bytes);
        }

        public static void FillPacketSkipsWhatNeverFitsAndALostPacketGoesAgain()
        {
            using var game = Crowd(clients: 1, objects: 6);
            var warnings = new List<string>();
            Library.SetWarningHandler(warnings.Add);
            PacketWriter write = (in Item item, Span<byte> space, out int written) =>
                (written = item.Key == 0 ? 99 : 10) <= space.Length;
            var lengths = new List<int>();
            Outbox outbox = game.Net.Outbox(game.Player);
            for (int length = 2; outbox.FillPacket(new byte[25], ref length, write); length = 2)
            {
                lengths.Add(length);
            }
            Library.SetWarningHandler(null);
            Assert.Equal((52 + 4, 1), (lengths.Sum(), warnings.Count));
            Assert.Equal(new PacketId(3), outbox.PacketId);
            game.Net.Lost(game.Player, new PacketId(0));
            Assert.Equal(1 + ((lengths[0] - 2) / 10), game.Exchange().Count);
        }

        public static void ClosingAPacketGivesItsId()
        {
            static void CloseTwo(Outbox outbox)
            {
                PacketId open = outbox.PacketId;
                Assert.Equal(1, outbox.Take(default, new Item[1]));
                Assert.True(outbox.ClosePacket() == open);
                Assert.True(outbox.ClosePacket() == null);
            }
            using var game = Crowd(clients: 1, objects: 2);
            CloseTwo(game.Net.Outbox(game.Player));
            using Outboxes lent = game.Net.Outboxes();
            CloseTwo(lent[0]);
        }

        public static void SeveralThreadsWriteOutboxes()
        {
            using var game = Crowd(clients: 16, objects: 50);
            int taken = 0;
            using (Outboxes outboxes = game.Net.Outboxes())
            {
                Parallel.For(0, outboxes.Count, i => Interlocked.Add(ref taken, outboxes[i].Take(default, new Item[20])));
            }
            Assert.Equal(16 * 20, taken);
            game.Net.ForEachOutbox(outbox => Interlocked.Add(ref taken, outbox.Take(default, new Item[99])));
            Assert.Equal(16 * 50, taken);
        }

        public static void AWritersExceptionIsRethrownOnce()
        {
            using var game = Crowd(clients: 16, objects: 50);
            Assert.Throws<FormatException>(() => game.Net.ForEachOutbox(_ => throw new FormatException()));
            Assert.Fails(ErrorCode.Busy, "", () => game.Net.ForEachOutbox(_ => game.Net.Tick()));
            Assert.Equal(50, game.Exchange().Count);
        }

        public static void ASteadyTickAllocatesNothing()
        {
            using var game = new Game(
                "delivery: Acked, threads: 1, " + Fence.InIris, config => config.AddFilter("Fence", Fence.Create));
            Replicator net = game.Net;
            ObjectId[] ids = Enumerable.Range(0, 100).Select(_ => game.Spawn()).ToArray();
            var positions = new Vector3[ids.Length];
            var items = new Item[10];
            var packet = new byte[200];
            var receiver = new PacketReceiver();
            ScopeEvent[] events = Array.Empty<ScopeEvent>();
            PacketWriter write = (in Item item, Span<byte> space, out int written) => (written = 10) <= space.Length;
            OutboxWriter takeSome = outbox => outbox.Take(new ItemSizes(10), items);
            long before = 0;
            for (int tick = 0; tick < 200; tick++)
            {
                before = tick == 100 ? GC.GetAllocatedBytesForCurrentThread() : before;
                positions.AsSpan().Fill(new Vector3(tick % 40, 0, 0));
                net.SetPositions(ids, positions);
                net.SetView(game.Player, View.At(Vector3.One));
                net.MarkDirty(ids[0]);
                net.Tick();
                net.Entered(game.Player, ref events);
                net.World.GetObject(ids[0]);
                net.ForEachOutbox(takeSome);
                net.Outbox(game.Player).Take(new ItemSizes(10), items);
                using (Outboxes outboxes = net.Outboxes())
                {
                    foreach (Outbox outbox in outboxes)
                    {
                        PacketId id = outbox.PacketId;
                        for (int length = 0; outbox.FillPacket(packet, ref length, write); length = 0)
                        {
                            receiver.Accept(id.Wire);
                            id = outbox.PacketId;
                        }
                    }
                }
                net.ReceiveAcks(game.Player, receiver.Acks!.Value);
            }
            Assert.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
            Assert.True(net.ConnectionStats(game.Player).Items > 10_000);
            // This shows that the runtime's counter works.
            GC.KeepAlive(new byte[100]);
            Assert.True(GC.GetAllocatedBytesForCurrentThread() > before);
        }

        private static Game Crowd(int clients, int objects)
        {
            var game = new Game("delivery: Acked, threads: 2");
            for (int i = 1; i < clients; i++)
            {
                game.Join();
            }
            for (int key = 0; key < objects; key++)
            {
                game.Spawn(key: (ulong)key);
            }
            game.Net.Tick();
            return game;
        }
    }
}
