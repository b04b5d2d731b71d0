using System;
using static Relevancy.Native.Imports;

namespace Relevancy.Native
{
    /// <summary>Turns the C library's statuses into exceptions.</summary>
    internal static unsafe class Status
    {
        public static void Check(int status)
        {
            if (status != RLV_OK)
            {
                throw Failure(status);
            }
        }

        /// <summary>The message belongs to the thread, so this must follow the failed call at once.</summary>
        public static RelevancyException Failure(int status, Exception? cause = null) =>
            new((ErrorCode)status, Text.Decode(rlv_last_error()), cause);

        public static RelevancyException Invalid(string message) => new(ErrorCode.InvalidArgument, message);
    }
}
