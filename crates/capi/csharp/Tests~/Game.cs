using System;
using System.Collections.Generic;
using System.Numerics;

namespace Relevancy.Tests
{
    /// <summary>One player at the origin, who sees pawns up to 100 away.</summary>
    internal sealed class Game : IDisposable
    {
        public Game(string fields = "", Action<Config>? prepare = null)
        {
            using var config = Config.FromRon(
                "(classes: {\"Pawn\": (cull_distance: 100, linger: 0),"
                + "\"Guard\": (extends: \"Pawn\")}, " + fields.Replace('\'', '"') + ")");
            prepare?.Invoke(config);
            Net = new Replicator(config);
            Player = Join();
        }

        public Replicator Net { get; }

        public ConnectionId Player { get; }

        public ConnectionId Join()
        {
            ConnectionId connection = Net.Connect();
            Net.SetView(connection, View.At(Vector3.Zero));
            return connection;
        }

        public ObjectId Spawn(float x = 10, ulong key = 0, string className = "Pawn") =>
            Net.Spawn(new ObjectDesc(Net.Class(className)) { Key = key, Position = new Vector3(x, 0, 0) });

        public bool Sees(ObjectId id)
        {
            Net.Tick();
            return Net.IsInScope(Player, id);
        }

        /// <summary>Ticks, and returns what the player is sent.</summary>
        public List<Item> Exchange()
        {
            var items = new List<Item>();
            Net.Tick();
            Net.Outbox(Player).Drain((in Item item) =>
            {
                items.Add(item);
                return 10;
            });
            return items;
        }

        public void Dispose() => Net.Dispose();
    }
}
