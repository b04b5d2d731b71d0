using System;
using System.Collections.Generic;
using Relevancy.Native;

namespace Relevancy
{
    /// <summary>Something for a filter, a prioritizer or a node to do. A recording holds it.</summary>
    public sealed class DriverCall
    {
        /// <summary>Says what to do, and which part of the config is to do it.</summary>
        public DriverCall(string name, string target) => (Name, Target) = (name, target);

        internal unsafe DriverCall(RlvCall* raw)
            : this(Text.Decode(raw->name), Text.Decode(raw->target))
        {
            Value = raw->value != 0;
            Id = raw->@object == 0 ? null : new ObjectId(raw->@object);
            Connection = raw->connection == 0 ? null : new ConnectionId(raw->connection);
            Numbers = new ReadOnlySpan<double>(raw->numbers, (int)raw->number_count).ToArray();
            var names = new string[(int)raw->name_count];
            for (int i = 0; i < names.Length; i++)
            {
                names[i] = Text.Decode(raw->names[i]);
            }
            Names = names;
        }

        /// <summary>What to do.</summary>
        public string Name { get; }

        /// <summary>The name that the config gives to the part.</summary>
        public string Target { get; }

        /// <summary>On or off.</summary>
        public bool Value { get; set; }

        /// <summary>The object that it is about, if any.</summary>
        public ObjectId? Id { get; set; }

        /// <summary>The connection that it is about, if any.</summary>
        public ConnectionId? Connection { get; set; }

        /// <summary>Any names.</summary>
        public IReadOnlyList<string> Names { get; set; } = Array.Empty<string>();

        /// <summary>Any finite numbers.</summary>
        public IReadOnlyList<double> Numbers { get; set; } = Array.Empty<double>();
    }
}
