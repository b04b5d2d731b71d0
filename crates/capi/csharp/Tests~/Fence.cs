using System;

namespace Relevancy.Tests
{
    /// <summary>A filter that admits what is on the viewer's side of a line.</summary>
    internal sealed class Fence : CustomFilter, IDisposable
    {
        public const string InIris = "driver: Iris, iris: (filters: {'fence': (kind: 'Fence', settings: (line: 50))},"
            + "classes: {'Pawn': (filters: ['Grid', 'fence'])})";

        private double line = 50;

        public bool Throws { get; set; }

        public bool IsDisposed { get; private set; }

        public DriverCall? LastCall { get; private set; }

        public static Fence Create(string settings) =>
            settings == "{\"line\":50}" ? new Fence() : throw new FormatException(settings);

        public override uint Filter(Viewer viewer, Batch batch)
        {
            if (Throws)
            {
                throw new FormatException();
            }
            uint mask = 0;
            for (int lane = 0; lane < Batch.Lanes; lane++)
            {
                mask |= (batch.X[lane] < line) == (viewer.Eyes[0].Position.X < line) ? 1u << lane : 0;
            }
            return mask;
        }

        public override void OnCall(DriverCall request, World world)
        {
            if (request.Name != "move")
            {
                base.OnCall(request, world);
            }
            (LastCall, line) = (request, request.Numbers[0]);
        }

        public void Dispose() => IsDisposed = true;
    }
}
