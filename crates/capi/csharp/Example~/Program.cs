using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Relevancy.Example
{
    /// <summary>
    /// A server whose clients are behind a link that loses and delays packets. At the end it compares each client's
    /// copies with what the game's rules say that it should hold.
    /// </summary>
    internal static class Program
    {
        private const int Range = 30;
        private const int MovingTicks = 300;
        private const int SettlingTicks = 200;
        private const string Ron = @"(
            delivery: Acked, budget: 1500, ack_timeout: 10, up_axis: Y, units_per_meter: 1,
            classes: {""Crate"": (cull_distance: 30, linger: 0), ""Secret"": (relevance: OwnerOnly)},
        )";

        private static int Main()
        {
            using var config = Config.FromRon(Ron);
            using var net = new Replicator(config);
            var random = new Random(1);
            Vector3 Anywhere() => new(random.Next(100), 0, random.Next(100));

            // An object's key is its place in these arrays. The first ones are the clients' secrets.
            var clients = new Client[4];
            var ids = new ObjectId[200];
            var positions = new Vector3[ids.Length];
            for (int key = 0; key < ids.Length; key++)
            {
                positions[key] = Anywhere();
                var desc = new ObjectDesc(net.Class("Crate")) { Key = (ulong)key, Position = positions[key] };
                if (key < clients.Length)
                {
                    clients[key] = new Client(net.Connect(), Anywhere() + new Vector3(0.5f, 0, 0), random);
                    net.SetView(clients[key].Connection, View.At(clients[key].Eye));
                    desc.Class = net.Class("Secret");
                    desc.Owner = clients[key].Connection;
                }
                ids[key] = net.Spawn(desc);
            }

            var packet = new byte[400];
            PacketWriter write = (in Item item, Span<byte> space, out int written) =>
                Wire.TryWrite(item, positions[item.Key], space, out written);
            for (int tick = 0; tick < MovingTicks + SettlingTicks; tick++)
            {
                for (int moves = 0; moves < 10 && tick < MovingTicks; moves++)
                {
                    int key = random.Next(ids.Length);
                    positions[key] = Anywhere();
                    net.SetPosition(ids[key], positions[key]);
                }
                foreach (Client client in clients)
                {
                    client.Step(tick);
                    foreach (byte[] acks in client.Up.Receive(tick))
                    {
                        net.ReceiveAcks(client.Connection, Acks.FromBytes(acks));
                    }
                }
                net.Tick();
                foreach (Client client in clients)
                {
                    Outbox outbox = net.Outbox(client.Connection);
                    int length = Wire.WriteHeader(outbox.PacketId, packet);
                    while (outbox.FillPacket(packet, ref length, write))
                    {
                        client.Down.Send(tick, packet.AsSpan(0, length).ToArray());
                        length = Wire.WriteHeader(outbox.PacketId, packet);
                    }
                }
            }
            return Check(clients, ids, positions) ? 0 : 1;
        }

        /// <summary>Works out what each client should hold without asking Relevancy.</summary>
        private static bool Check(Client[] clients, ObjectId[] ids, Vector3[] positions)
        {
            bool allMatch = true;
            for (int number = 0; number < clients.Length; number++)
            {
                Client client = clients[number];
                var expected = new HashSet<(uint, Vector3)>(Enumerable.Range(0, ids.Length)
                    .Where(key => key < clients.Length ? key == number : Vector3.Distance(positions[key], client.Eye) < Range)
                    .Select(key => (ids[key].Wire, positions[key])));
                bool matches = expected.SetEquals(client.Copies.Select(copy => (copy.Key, copy.Value)));
                Console.WriteLine($"client {number}: {client.Down.Lost} packets lost, {client.Copies.Count} copies, "
                    + (matches ? "all match the server" : $"which DIFFER from the {expected.Count} expected"));
                allMatch &= matches;
            }
            return allMatch;
        }
    }
}
