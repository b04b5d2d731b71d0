using System;
using System.Numerics;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Moves a root object, which is a change to send.</summary>
        public void SetPosition(ObjectId id, Vector3 position) =>
            Status.Check(rlv_set_position(handle, id.Bits, position.X, position.Y, position.Z));

        /// <summary>Moves many objects. Valid entries are applied, and then the first refusal is thrown.</summary>
        public void SetPositions(ReadOnlySpan<ObjectId> ids, ReadOnlySpan<Vector3> positions) =>
            SetPositions(ids, positions, 0);

        /// <summary>
        /// As the other overload, from the game's own structs or an engine's vectors. Each has three floats that
        /// start <paramref name="offset"/> bytes into it.
        /// </summary>
        public void SetPositions<T>(ReadOnlySpan<ObjectId> ids, ReadOnlySpan<T> entries, int offset)
            where T : unmanaged => Status.Check(Move(ids, entries, offset, null));

        /// <summary>
        /// Moves many objects, and returns whether all were moved. Each entry of <paramref name="errors"/> gets
        /// the reason for a refusal, or <c>default</c>.
        /// </summary>
        public bool TrySetPositions<T>(
            ReadOnlySpan<ObjectId> ids, ReadOnlySpan<T> entries, int offset, Span<ErrorCode> errors)
            where T : unmanaged
        {
            if (errors.Length != ids.Length)
            {
                throw Status.Invalid($"there are {ids.Length} objects, and room for {errors.Length} errors");
            }
            errors.Clear();
            int status;
            fixed (ErrorCode* list = errors)
            {
                status = Move(ids, entries, offset, (int*)list);
            }
            foreach (ErrorCode error in errors)
            {
                if (error != default)
                {
                    return false;
                }
            }
            // A failure that no entry accounts for is that of the whole call.
            Status.Check(status);
            return true;
        }

        private int Move<T>(ReadOnlySpan<ObjectId> ids, ReadOnlySpan<T> entries, int offset, int* statuses)
            where T : unmanaged
        {
            if (ids.Length != entries.Length)
            {
                throw Status.Invalid($"there are {ids.Length} objects, and {entries.Length} positions");
            }
            if (offset < 0 || offset > sizeof(T) - sizeof(Vector3))
            {
                throw Status.Invalid($"{typeof(T).Name} has no three floats at offset {offset}");
            }
            fixed (ObjectId* objects = ids)
            fixed (T* first = entries)
            {
                var positions = (float*)((byte*)first + offset);
                return rlv_set_positions(handle, (ulong*)objects, positions, (nuint)sizeof(T), (nuint)ids.Length, statuses);
            }
        }
    }
}
