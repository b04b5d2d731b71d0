using System;
using System.Collections.Generic;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>A game's settings and classes. Replicators made from it outlive it.</summary>
    public sealed unsafe class Config : IDisposable
    {
        private Config(RlvConfig* config) => Handle = new ConfigHandle(config);

        internal ConfigHandle Handle { get; }

        internal List<Func<string, CustomPart>> Factories { get; } = new();

        /// <summary>Parses a config from RON text.</summary>
        public static Config FromRon(string ron)
        {
            RlvConfig* config;
            fixed (byte* text = Text.Encode(ron, nameof(ron)))
            {
                Status.Check(rlv_config_parse(text, &config));
            }
            return new Config(config);
        }

        /// <summary>Reads a config from a RON file.</summary>
        public static Config Load(string path)
        {
            RlvConfig* config;
            fixed (byte* text = Text.Encode(path, nameof(path)))
            {
                Status.Check(rlv_config_load(text, &config));
            }
            return new Config(config);
        }

        /// <summary>Replaces the config's driver.</summary>
        public void SetDriver(DriverKind driver) => Status.Check(rlv_config_set_driver(Handle, (uint)driver));

        /// <summary>Replaces <c>threads</c>: 0 for one for each core, and 1 for none but the caller's.</summary>
        public void SetThreads(uint threads) => Status.Check(rlv_config_set_threads(Handle, threads));

        /// <summary>
        /// Adds a kind of Iris filter that the config can name. <paramref name="create"/> makes one for each use,
        /// from its settings as a JSON object, and throws to refuse them. It is also tried with no settings, so that
        /// a config can use the kind's own name.
        /// </summary>
        public void AddFilter(string kind, Func<string, CustomFilter> create, PartOptions options = default)
        {
            RlvPart part = PartHost.Describe(Keep(create), options, Selects(options), prioritizes: false, holds: false);
            fixed (byte* text = Text.Encode(kind, nameof(kind)))
            {
                Status.Check(rlv_config_add_filter(Handle, text, &part));
            }
        }

        /// <summary>As <see cref="AddFilter"/>, for an Iris prioritizer.</summary>
        public void AddPrioritizer(string kind, Func<string, CustomPrioritizer> create, PartOptions options = default)
        {
            RlvPart part = PartHost.Describe(Keep(create), options, selects: false, prioritizes: true, holds: false);
            fixed (byte* text = Text.Encode(kind, nameof(kind)))
            {
                Status.Check(rlv_config_add_prioritizer(Handle, text, &part));
            }
        }

        /// <summary>As <see cref="AddFilter"/>, for a RepGraph node. Its type says whether it paces.</summary>
        public void AddNode<T>(string kind, Func<string, T> create, PartOptions options = default)
            where T : CustomNode
        {
            _ = create ?? throw new ArgumentNullException(nameof(create));
            bool paces = typeof(CustomPacingNode).IsAssignableFrom(typeof(T));
            int factory = Keep(settings =>
            {
                T node = create(settings);
                return node is CustomPacingNode && !paces
                    ? throw Status.Invalid($"\"{kind}\" paces, so its factory's type must be a CustomPacingNode")
                    : node;
            });
            RlvPart part = PartHost.Describe(factory, options, Selects(options), prioritizes: false, holds: paces);
            fixed (byte* text = Text.Encode(kind, nameof(kind)))
            {
                Status.Check(rlv_config_add_node(Handle, text, &part));
            }
        }

        /// <summary>Frees the config.</summary>
        public void Dispose() => Handle.Dispose();

        private static bool Selects(PartOptions options) => (options & PartOptions.GathersAll) == 0;

        private int Keep(Func<string, CustomPart> create)
        {
            Factories.Add(create ?? throw new ArgumentNullException(nameof(create)));
            return Factories.Count - 1;
        }
    }
}
