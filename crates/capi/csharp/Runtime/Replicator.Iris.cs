using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Under Iris, gives a root object other filters than its class's, by their names.</summary>
        public void SetFilters(ObjectId id, params string[] filters)
        {
            using var texts = new TextList(filters, nameof(filters));
            Status.Check(rlv_set_filters(handle, id.Bits, texts.Pointers, texts.Count));
        }

        /// <summary>Under Iris, gives a root object a profile, or with null none.</summary>
        public void SetProfile(ObjectId id, string? profile)
        {
            fixed (byte* profileText = Text.EncodeOrNull(profile, nameof(profile)))
            {
                Status.Check(rlv_set_profile(handle, id.Bits, profileText));
            }
        }

        /// <summary>Under Iris, gives an object another prioritizer than its class's.</summary>
        public void SetPrioritizer(ObjectId id, string prioritizer)
        {
            fixed (byte* prioritizerText = Text.Encode(prioritizer, nameof(prioritizer)))
            {
                Status.Check(rlv_set_prioritizer(handle, id.Bits, prioritizerText));
            }
        }

        /// <summary>Says whether a <c>Connection</c> filter admits one of its objects for a connection.</summary>
        public void SetFilterStatus(string filter, ObjectId id, ConnectionId connection, bool admit)
        {
            fixed (byte* filterText = Text.Encode(filter, nameof(filter)))
            {
                Status.Check(rlv_set_filter_status(handle, filterText, id.Bits, connection.Bits, admit ? 1u : 0u));
            }
        }

        /// <summary>Whether a <c>Connection</c> filter admits an object for a connection.</summary>
        public bool FilterStatus(string filter, ObjectId id, ConnectionId connection)
        {
            uint result;
            fixed (byte* filterText = Text.Encode(filter, nameof(filter)))
            {
                Status.Check(rlv_filter_status(handle, filterText, id.Bits, connection.Bits, &result));
            }
            return result != 0;
        }

        /// <summary>Under Iris, the names of an object's filters.</summary>
        public string[] FiltersOf(ObjectId id)
        {
            return Text.ReadList((text, capacity, count) =>
                rlv_filters_of(handle, id.Bits, text, capacity, count));
        }

        /// <summary>Under Iris, the name of an object's profile, or null.</summary>
        public string? ProfileOf(ObjectId id)
        {
            return Text.ReadOrNull((text, capacity, count) =>
                rlv_profile_of(handle, id.Bits, text, capacity, count));
        }

        /// <summary>Under Iris, the name of an object's prioritizer.</summary>
        public string PrioritizerOf(ObjectId id)
        {
            return Text.Read((text, capacity, count) =>
                rlv_prioritizer_of(handle, id.Bits, text, capacity, count));
        }
    }
}
