using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Text;

namespace Relevancy.Tests
{
    internal static class WorldTests
    {
        public static void AnObjectsSettingsAreReadBack()
        {
            using var game = new Game();
            Replicator net = game.Net;
            var position = new Vector3(1, 2, 3);
            ObjectId id = net.Spawn(new ObjectDesc(net.Class("Guard"))
            {
                Key = 7,
                Owner = game.Player,
                Position = position,
                Space = 4,
                Dormant = true,
                Preplaced = true,
            });
            net.SetCullDistance(id, 50);
            net.SetRadius(id, 6);
            net.SetPriority(id, 3);
            net.SetPeriod(id, 5);
            net.SetLinger(id, 8);
            net.SetPeriodFor(id, game.Player, 9);
            ObjectInfo info = net.World.GetObject(id);
            Assert.Equal((7ul, game.Player, position, 4u), (info.Key, info.Owner!.Value, info.Position!.Value, info.Space));
            Assert.Equal((50f, 6f, 3f, 5u, 8u), (info.CullDistance, info.Radius, info.Priority, info.Period, info.Linger));
            Assert.True(info.IsDormant && info.IsPreplaced && info.Parent == null);
            Assert.Equal("Guard", net.World.ClassName(info.Class));
            ObjectOverrides overrides = net.World.GetOverrides(id, game.Player);
            Assert.True(overrides.Period == 9 && overrides.CullDistance == null);
            net.SetCullDistance(id, null);
            Assert.Equal(100f, net.World.GetObject(id).CullDistance);
            Assert.Equal(null, net.World.GetObject(net.Spawn(new ObjectDesc(info.Class))).Position);
            Assert.True(net.World.ConfigToRon().Contains("Guard", StringComparison.Ordinal));
        }

        public static void AConnectionsSettingsAreReadBack()
        {
            using var game = new Game("delivery: Acked");
            var view = new View { Position = Vector3.One, Direction = Vector3.UnitX, Fov = 80, Scale = 2, Cone = 90 };
            view.Target = game.Spawn();
            game.Net.SetViewSlot(game.Player, 1, view);
            Assert.Equal(view, game.Net.World.GetView(game.Player, 1));
            game.Net.RemoveView(game.Player, 1);
            Assert.Equal(null, game.Net.World.GetView(game.Player, 1));
            game.Net.SetCap(game.Player, 5);
            game.Net.SetBudgetControl(game.Player, new BudgetControl(100, 900));
            ConnectionInfo info = game.Net.World.GetConnection(game.Player);
            Assert.True(info.Cap == 5 && info.BudgetControl is { Min: 100, Max: 900 } && info.Spectating == null);
        }

        public static void ListsGrowTheirBuffer()
        {
            using var game = new Game();
            ObjectId near = game.Spawn(key: 5), far = game.Spawn(500);
            ScopeEvent[] events = Array.Empty<ScopeEvent>();
            ObjectId[] objects = Array.Empty<ObjectId>();
            ConnectionId[] connections = Array.Empty<ConnectionId>();
            game.Net.Tick();
            Assert.Equal(5ul, game.Net.Entered(game.Player, ref events)[0].Key);
            Assert.Only(near, game.Net.Scope(game.Player, ref objects));
            Assert.Only(game.Player, game.Net.Watchers(near, ref connections));
            Assert.Equal(2, game.Net.World.Objects(ref objects).Length);
            Assert.True(game.Net.Tier(game.Player, near) == 0 && game.Net.Tier(game.Player, far) == null);
            Assert.Equal((2u, 2u, 0u), (game.Net.Stats().Objects, game.Net.ClassStats()[0].Objects, game.Net.ClassStats()[1].Objects));
            game.Net.AddDependency(far, near, DependencyOrder.Before);
            Assert.True(game.Sees(far));
            Assert.Only(far, game.Net.World.Dependents(near, ref objects));
            Assert.Equal(near, game.Net.GetExplanation(game.Player, far).OtherObject);
        }

        public static void GroupsAndAudiencesHide()
        {
            using var game = new Game();
            ObjectId pawn = game.Spawn();
            GroupId level = game.Net.CreateGroup(GroupKind.Exclusion, "cellar");
            game.Net.AddToGroup(level, pawn);
            Assert.True(!game.Sees(pawn));
            Assert.True(game.Net.Explain(game.Player, pawn).Contains("cellar", StringComparison.Ordinal));
            game.Net.Allow(game.Net.FindGroup("cellar"), game.Player, true);
            Assert.True(game.Sees(pawn));
            game.Net.SetAudience(pawn, Audience.Except, new[] { game.Player });
            Assert.True(!game.Sees(pawn));
        }

        public static void BulkMovesApplyTheValidEntries()
        {
            using var game = new Game();
            ObjectId[] ids = { default, game.Spawn() };
            var entries = new[] { new Vector4(9, 1, 2, 3), new Vector4(9, 4, 5, 6) };
            var errors = new ErrorCode[2];
            Assert.True(!game.Net.TrySetPositions<Vector4>(ids, entries, 4, errors));
            Assert.Equal((ErrorCode.StaleObject, default(ErrorCode)), (errors[0], errors[1]));
            Assert.Equal(new Vector3(4, 5, 6), game.Net.World.GetObject(ids[1]).Position);
            game.Net.SetPositions(default, default);
        }

        public static void EachFormOfOccluderHides()
        {
            using var game = new Game("occlusion: (look_ahead: 0, view_speed: 300, view_climb: 0)");
            Replicator net = game.Net;
            net.AddClass(
                "Hidden", "(extends: \"Pawn\", occluded: (radius: 1, below: 0, above: 2, speed: 0, climb: 0))");
            ObjectId guard = game.Spawn(80, className: "Hidden");
            Vector3[] vertices = { new(50, -500, -200), new(50, 500, -200), new(50, 0, 500) };
            int[] triangle = { 0, 1, 2 };
            Func<OccluderId>[] forms =
            {
                () => net.AddWalls(new[] { new Vector4(50, -100, 50, 100) }, new OccluderDesc { Name = "door" }),
                () => net.AddTiles(new Vector2(20, -10), 20, 2, new byte[] { 0, 1 }),
                () => net.AddBox(new Vector3(40, -100, -100), new Vector3(50, 100, 100)),
                () => net.AddMesh(vertices, triangle),
            };
            foreach (Func<OccluderId> add in forms)
            {
                OccluderId occluder = add();
                Assert.Equal(occluder, net.FindOccluder(net.World.OccluderName(occluder)));
                Assert.True(!game.Sees(guard));
                net.RemoveOccluder(occluder);
                Assert.True(game.Sees(guard));
            }
            Assert.Fails(ErrorCode.InvalidArgument, "three", () => net.AddMesh(vertices, new int[4]));
        }

        public static void EachDriverTakesItsOwnCalls()
        {
            using var iris = new Game(prepare: config => config.SetDriver(DriverKind.Iris));
            ObjectId pawn = iris.Spawn();
            iris.Net.SetFilters(pawn, "Connection", "Grid");
            Assert.Equal("Connection,Grid", string.Join(",", iris.Net.FiltersOf(pawn)));
            Assert.True(!iris.Sees(pawn));
            iris.Net.SetFilterStatus("Connection", pawn, iris.Player, true);
            Assert.True(iris.Sees(pawn));

            using var graph = new Game(
                "driver: RepGraph, repgraph: (nodes: {'grid': (kind: 'GridSpatialization2D'), 'teams': (kind: 'Team')})");
            ObjectId flag = graph.Spawn(5000);
            graph.Net.SetRoute(flag, "teams/red");
            Assert.Equal(0, graph.Net.TeamsOf("teams", graph.Player).Length);
            graph.Net.SetTeam("teams", "red", graph.Player, true);
            Assert.True(graph.Sees(flag));
            Assert.Only<string>("red", graph.Net.TeamsOf("teams", graph.Player));
            graph.Net.SetBias(flag, -1);
            Assert.Equal(-1f, graph.Net.GraphSettingsOf(flag).Bias);
        }

        public static void ARecordingGoesToAStreamUntilThatFails()
        {
            using var game = new Game();
            var warnings = new List<string>();
            Library.SetWarningHandler(warnings.Add);
            var log = new MemoryStream();
            game.Net.Record(log);
            GC.Collect();
            game.Spawn(key: 77);
            game.Net.Tick();
            Assert.True(Encoding.UTF8.GetString(log.ToArray()).Contains("\"obj\":77", StringComparison.Ordinal));
            log.Dispose();
            game.Net.Tick();
            Library.SetWarningHandler(null);
            Assert.True(!game.Net.IsRecording);
            Assert.True(warnings.Exists(it => it.Contains("recording", StringComparison.Ordinal)));
            Assert.True(Assert.Throws<RelevancyException>(game.Net.StopRecording).InnerException is ObjectDisposedException);
        }

        public static void AWarningHandlersExceptionComesOutOfTheTick()
        {
            using var game = new Game();
            var log = new MemoryStream();
            game.Net.Record(log);
            log.Dispose();
            Library.SetWarningHandler(message => throw new FormatException(message));
            Assert.Throws<FormatException>(game.Net.Tick);
            Library.SetWarningHandler(null);
        }
    }
}
