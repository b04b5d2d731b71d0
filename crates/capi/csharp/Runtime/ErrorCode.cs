using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>Why a call failed. Later versions may add codes.</summary>
    public enum ErrorCode
    {
        /// <summary>A pointer that the call needs is null.</summary>
        Null = RLV_ERROR_NULL,

        /// <summary>A string is not UTF-8.</summary>
        Utf8 = RLV_ERROR_UTF8,

        /// <summary>A number, constant, flag or struct size is not one that the call takes.</summary>
        InvalidArgument = RLV_ERROR_INVALID_ARGUMENT,

        /// <summary>An array is too short.</summary>
        BufferTooSmall = RLV_ERROR_BUFFER_TOO_SMALL,

        /// <summary>A config cannot be read, or is wrong.</summary>
        Config = RLV_ERROR_CONFIG,

        /// <summary>The object was destroyed, or belongs to another replicator.</summary>
        StaleObject = RLV_ERROR_STALE_OBJECT,

        /// <summary>The connection was disconnected, or belongs to another replicator.</summary>
        StaleConnection = RLV_ERROR_STALE_CONNECTION,

        /// <summary>The group was destroyed, or belongs to another replicator.</summary>
        StaleGroup = RLV_ERROR_STALE_GROUP,

        /// <summary>Nothing has this name, index or slot.</summary>
        NotFound = RLV_ERROR_NOT_FOUND,

        /// <summary>A group or an occluder has this name already.</summary>
        Duplicate = RLV_ERROR_DUPLICATE,

        /// <summary>The link would close a cycle of dependencies and attachments.</summary>
        Cycle = RLV_ERROR_CYCLE,

        /// <summary>One of the config's <c>limits</c> was reached.</summary>
        Limit = RLV_ERROR_LIMIT,

        /// <summary>
        /// The call does not apply to this object or connection, as a position does not to a subobject.
        /// </summary>
        Refused = RLV_ERROR_REFUSED,

        /// <summary>A bug in the library. If the call was changing a replicator, that can now only be freed.</summary>
        Panic = RLV_ERROR_PANIC,

        /// <summary>The occluder was destroyed, or belongs to another replicator.</summary>
        StaleOccluder = RLV_ERROR_STALE_OCCLUDER,

        /// <summary>A recording could not be written.</summary>
        Io = RLV_ERROR_IO,

        /// <summary>The replicator or the sender is in a call that has called back, or its senders are lent.</summary>
        Busy = RLV_ERROR_BUSY,
    }
}
