using System;
using System.Diagnostics;
using System.IO;

namespace Relevancy.Bench
{
    /// <summary>
    /// Plays a tape as the acked job does. For each number on its input it plays that many ticks, and prints their
    /// nanoseconds, then the items and the packets so far.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length != 2)
            {
                Console.Error.WriteLine("usage: Bench CONFIG.ron TAPE");
                return 2;
            }
            try
            {
                using var config = Config.Load(arguments[0]);
                using var net = new Replicator(config);
                Play(net, new Tape(arguments[1]));
                return 0;
            }
            catch (Exception error) when (error is RelevancyException or IOException or InvalidDataException)
            {
                Console.Error.WriteLine($"error: {error.Message}");
                return 1;
            }
        }

        private static void Play(Replicator net, Tape tape)
        {
            var game = new Game(net, tape);
            int tick = 0;
            while (Console.ReadLine() is string line)
            {
                if (!int.TryParse(line, out int ticks) || ticks < 0 || ticks > tape.Ticks - tick)
                {
                    throw new InvalidDataException($"\"{line}\" is not a number of ticks up to {tape.Ticks - tick}");
                }
                long start = Stopwatch.GetTimestamp();
                for (int end = tick + ticks; tick < end; tick++)
                {
                    game.Play(tick);
                }
                long nanoseconds = (long)((Stopwatch.GetTimestamp() - start) * (1e9 / Stopwatch.Frequency));
                (ulong items, ulong packets) = game.Totals();
                Console.WriteLine($"{nanoseconds} {items} {packets}");
                Console.Out.Flush();
            }
        }
    }
}
