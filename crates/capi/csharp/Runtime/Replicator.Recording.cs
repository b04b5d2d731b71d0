using System;
using System.IO;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        private Recorder? recorder;

        /// <summary>Whether calls are being recorded.</summary>
        public bool IsRecording
        {
            get
            {
                uint result;
                Status.Check(rlv_is_recording(handle, &result));
                return result != 0;
            }
        }

        /// <summary>
        /// Writes every call from now on to a new file, as a log for the <c>relevancy</c> command. If that fails,
        /// the recording stops with a warning, and the game goes on.
        /// </summary>
        public void RecordFile(string path)
        {
            fixed (byte* text = Text.Encode(path, nameof(path)))
            {
                Status.Check(rlv_record_file(handle, text));
            }
            recorder = null;
            handle.ReleaseRecorders(newestToKeep: 0);
        }

        /// <summary>As <see cref="RecordFile"/>, to a stream, which is left open.</summary>
        public void Record(Stream stream)
        {
            var next = new Recorder(stream ?? throw new ArgumentNullException(nameof(stream)));
            int status = rlv_record(handle, Recorder.OnWrite.Pointer, handle.Keep(next));
            if (status != RLV_OK)
            {
                throw Status.Failure(status, next.Failure);
            }
            recorder = next;
            handle.ReleaseRecorders(newestToKeep: 1);
        }

        /// <summary>Ends any recording. It throws if the log is not complete, with the stream's exception inside.</summary>
        public void StopRecording()
        {
            int status = rlv_stop_recording(handle);
            Exception? cause = recorder?.Failure;
            if (status is RLV_OK or RLV_ERROR_IO)
            {
                recorder = null;
                handle.ReleaseRecorders(newestToKeep: 0);
            }
            if (status != RLV_OK)
            {
                throw Status.Failure(status, cause);
            }
        }
    }
}
