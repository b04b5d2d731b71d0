using System;

namespace Relevancy
{
    /// <summary>A call that the library has refused. It has changed nothing, unless its comment says so.</summary>
    public sealed class RelevancyException : Exception
    {
        /// <summary>Makes one, as a game's own part may do to refuse its settings or a call.</summary>
        public RelevancyException(ErrorCode code, string message, Exception? innerException = null)
            : base(message, innerException) => Code = code;

        /// <summary>The kind of failure.</summary>
        public ErrorCode Code { get; }
    }
}
