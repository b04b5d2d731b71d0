using System;
using System.Numerics;

namespace Relevancy.Tests
{
    internal static class ErrorTests
    {
        public static void ARefusalHasTheLibrarysCodeAndMessage()
        {
            using var game = new Game();
            Assert.Fails(ErrorCode.Config, "clases", () => Config.FromRon("(clases: {})"));
            Assert.Fails(ErrorCode.Config, "missing.ron", () => Config.Load("missing.ron"));
            Assert.Fails(ErrorCode.NotFound, "Päwn", () => game.Net.Class("Päwn"));
            Assert.Fails(ErrorCode.StaleObject, "", () => game.Net.Destroy(default));
        }

        public static void WhatCWouldMisreadIsRefused()
        {
            using var game = new Game();
            ObjectId pawn = game.Spawn();
            Assert.Fails(ErrorCode.InvalidArgument, "zero", () => game.Net.Class("Pawn\0s"));
            Assert.Fails(ErrorCode.InvalidArgument, "owner", () => game.Net.SetOwner(pawn, default(ConnectionId)));
            Assert.Fails(ErrorCode.InvalidArgument, "negative", () => game.Net.SetCullDistance(pawn, -1));
            Assert.Fails(ErrorCode.InvalidArgument, "Scale", () => game.Net.SetView(game.Player, new View { Scale = 0 }));
            Assert.Fails(ErrorCode.InvalidArgument, "negative", () => game.Net.Outbox(game.Player).Sent(-1));
            Assert.Fails(ErrorCode.InvalidArgument, "2 positions", () => game.Net.SetPositions(new[] { pawn }, new Vector3[2]));
            Assert.Fails(ErrorCode.InvalidArgument, "offset", () => game.Net.SetPositions<Vector3>(new[] { pawn }, new Vector3[1], 4));
            Assert.Throws<ArgumentNullException>(() => game.Net.Class(null!));
            Assert.Throws<InvalidOperationException>(() => default(Outbox).Skip());
            Assert.Throws<InvalidOperationException>(() => _ = default(World).Tick);
        }

        public static void NothingWorksAfterDispose()
        {
            var game = new Game();
            game.Spawn();
            game.Net.Tick();
            Outboxes outboxes = game.Net.Outboxes();
            game.Dispose();
            game.Dispose();
            Assert.Throws<ObjectDisposedException>(game.Net.Tick);
            Assert.Throws<ObjectDisposedException>(() => _ = game.Net.World.Tick);
            Assert.Throws<ObjectDisposedException>(() => outboxes[0].Skip());
            outboxes.Dispose();
        }

        public static void WhatAnEarlierLoanLentIsRefused()
        {
            using var game = new Game();
            game.Spawn();
            game.Net.Tick();
            Assert.Throws<ObjectDisposedException>(() =>
            {
                Outboxes first = game.Net.Outboxes();
                Outbox outbox = first[0];
                first.Dispose();
                using Outboxes second = game.Net.Outboxes();
                first.Dispose();
                Assert.Fails(ErrorCode.Busy, "", game.Net.Tick);
                outbox.Skip();
            });
            Assert.Throws<ObjectDisposedException>(() =>
            {
                Outboxes outboxes = game.Net.Outboxes();
                World world = outboxes[0].World;
                Assert.Equal(1ul, world.Tick);
                outboxes.Dispose();
                _ = world.Tick;
            });
        }

        public static void DisposeInsideACallbackWaitsForTheCall()
        {
            var game = new Game();
            game.Spawn();
            game.Net.Tick();
            bool hadItem = false;
            game.Net.ForEachOutbox(outbox =>
            {
                game.Dispose();
                hadItem = outbox.NextItem(out _);
            });
            Assert.True(hadItem);
            Assert.Throws<ObjectDisposedException>(game.Net.Tick);
        }
    }
}
