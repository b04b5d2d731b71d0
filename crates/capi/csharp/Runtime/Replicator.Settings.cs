using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Finds the class with a name.</summary>
        public ClassId Class(string name)
        {
            uint result;
            fixed (byte* nameText = Text.Encode(name, nameof(name)))
            {
                Status.Check(rlv_find_class(handle, nameText, &result));
            }
            return new ClassId(result);
        }

        /// <summary>Adds a class while the game runs. <c>ron</c> is its fields, as in a config.</summary>
        public ClassId AddClass(string name, string ron)
        {
            uint result;
            fixed (byte* nameText = Text.Encode(name, nameof(name)))
            fixed (byte* ronText = Text.Encode(ron, nameof(ron)))
            {
                Status.Check(rlv_add_class(handle, nameText, ronText, &result));
            }
            return new ClassId(result);
        }

        /// <summary>The number of the last tick. The first is 1, and a change made now belongs to the next.</summary>
        public ulong LastTick
        {
            get
            {
                ulong result;
                Status.Check(rlv_last_tick(handle, &result));
                return result;
            }
        }

        /// <summary>The driver at work.</summary>
        public DriverKind Driver
        {
            get
            {
                uint result;
                Status.Check(rlv_driver(handle, &result));
                return (DriverKind)result;
            }
        }

        /// <summary>The number of threads that a busy tick uses.</summary>
        public uint Threads
        {
            get
            {
                uint result;
                Status.Check(rlv_threads(handle, &result));
                return result;
            }
        }

        /// <summary>
        /// Switches culling on or off from the next tick. While it is off, all that is allowed is in scope.
        /// </summary>
        public void SetCull(bool on) =>
            Status.Check(rlv_set_cull(handle, on ? 1u : 0u));

        /// <summary>Switches the library's check of itself on or off. It visits every pair on every tick.</summary>
        public void SetValidate(bool on) =>
            Status.Check(rlv_set_validate(handle, on ? 1u : 0u));

        /// <summary>The first fault that validation has found, or null. It is a bug in this library.</summary>
        public string? Inconsistency()
        {
            return Text.ReadOrNull((text, capacity, count) =>
                rlv_inconsistency(handle, text, capacity, count));
        }
    }
}
