using System;
using System.Linq;

namespace Relevancy.Tests
{
    internal static class PartTests
    {
        public static void AFilterSelectsTakesCallsAndIsDisposed()
        {
            var fence = new Fence();
            using (var game = new Game(Fence.InIris, config => config.AddFilter("Fence", _ => fence)))
            {
                GC.Collect();
                ObjectId near = game.Spawn(10), far = game.Spawn(60);
                Assert.True(game.Sees(near) && !game.Sees(far));
                double[] numbers = { 70 };
                string[] names = { "a", "ß" };
                game.Net.CallDriver(new DriverCall("move", "fence") { Numbers = numbers, Names = names, Id = far });
                Assert.True(game.Sees(far) && fence.LastCall!.Names.SequenceEqual(names) && fence.LastCall.Id == far);
                Assert.Fails(ErrorCode.Refused, "jump", () => game.Net.CallDriver(new DriverCall("jump", "fence")));
                Assert.True(!fence.IsDisposed);
            }
            Assert.True(fence.IsDisposed);
        }

        public static void AFiltersExceptionHidesForOneTick()
        {
            var fence = new Fence { Throws = true };
            using var game = new Game(
                Fence.InIris, config => config.AddFilter("Fence", _ => fence, PartOptions.OnlyReportsChanges));
            ObjectId pawn = game.Spawn();
            Assert.Throws<FormatException>(game.Net.Tick);
            Assert.True(!game.Net.IsInScope(game.Player, pawn));
            fence.Throws = false;
            Assert.True(game.Sees(pawn));
        }

        public static void AFilterWhosePrepareThrowsSelectsNothing()
        {
            var filter = new Unready { Throws = true };
            using var game = new Game(Fence.InIris, config => config.AddFilter("Fence", _ => filter));
            ObjectId pawn = game.Spawn();
            Assert.Throws<FormatException>(game.Net.Tick);
            Assert.True(!game.Net.IsInScope(game.Player, pawn));
            filter.Throws = false;
            Assert.True(game.Sees(pawn));
            Assert.Fails(ErrorCode.NotFound, "no class", () => game.Net.Spawn(new ObjectDesc(default)));
        }

        private sealed class Unready : CustomFilter
        {
            public bool Throws { get; set; }

            public override bool Prepare(World world) => Throws ? throw new FormatException() : false;

            public override uint Filter(Viewer viewer, Batch batch) => batch.Mask;
        }

        public static void AFactorysExceptionComesOutOfTheConstructor()
        {
            string fields = Fence.InIris.Replace("line", "lime", StringComparison.Ordinal);
            Action start = () => new Game(fields, config => config.AddFilter("Fence", Fence.Create)).Dispose();
            Assert.Equal("{\"lime\":50}", Assert.Throws<FormatException>(start).Message);
        }

        public static void ARefusalThatTheLibraryGetsOverIsNotRethrown()
        {
            Action<Config> add = config => config.AddFilter("Fence", Fence.Create);
            using var game = new Game(Fence.InIris, add);
            Assert.True(game.Sees(game.Spawn()));
            string misspelt = Fence.InIris.Replace("Grid", "Gird", StringComparison.Ordinal);
            Assert.Fails(ErrorCode.Config, "Gird", () => new Game(misspelt, add).Dispose());
        }

        public static void APrioritizerOrdersItems()
        {
            var byKey = new ByKey();
            using var game = new Game(
                "driver: Iris, iris: (classes: {'Pawn': (prioritizer: 'Key')})",
                config => config.AddPrioritizer("Key", _ => byKey));
            ObjectId[] pawns = { game.Spawn(key: 0), game.Spawn(key: 1) };
            game.Exchange();
            for (ulong round = 0; round < 4; round++)
            {
                byKey.Favourite = round % 2;
                Array.ForEach(pawns, game.Net.MarkDirty);
                Assert.Equal(byKey.Favourite, game.Exchange()[0].Key);
            }
        }

        public static void ANodePaces()
        {
            const string Graph = "driver: RepGraph,"
                + "repgraph: (nodes: {'grid': (kind: 'GridSpatialization2D', children: {'own': (kind: 'Own')})})";
            foreach (PartOptions options in new[] { PartOptions.None, PartOptions.GathersAll })
            {
                using var game = new Game(Graph, config => config.AddNode("Own", _ => new EveryThird(), options));
                ObjectId pawn = game.Spawn();
                Assert.Equal(1, game.Exchange().Count);
                for (int tick = 1; tick <= 6; tick++)
                {
                    game.Net.MarkDirty(pawn);
                    Assert.Equal(tick % 3 == 0 ? 1 : 0, game.Exchange().Count);
                }
            }
            Assert.Fails(ErrorCode.InvalidArgument, "paces", () =>
                new Game(Graph, config => config.AddNode<CustomNode>("Own", _ => new EveryThird())).Dispose());
        }

        private sealed class ByKey : CustomPrioritizer
        {
            public ulong Favourite { get; set; }

            public override void Prioritize(Viewer viewer, Batch batch, Span<float> priorities)
            {
                for (int lane = 0; lane < Batch.Lanes; lane++)
                {
                    priorities[lane] = batch.Keys[lane] == Favourite ? 50 : 1;
                }
            }
        }

        private sealed class EveryThird : CustomPacingNode
        {
            public override uint Hold(Viewer viewer, Batch batch, ReadOnlySpan<uint> sinceSent)
            {
                uint held = 0;
                for (int lane = 0; lane < Batch.Lanes; lane++)
                {
                    held |= sinceSent[lane] < 3 ? 1u << lane : 0;
                }
                return held;
            }
        }
    }
}
