using System;
using System.Numerics;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Finds the occluder with a name.</summary>
        public OccluderId FindOccluder(string name)
        {
            ulong result;
            fixed (byte* nameText = Text.Encode(name, nameof(name)))
            {
                Status.Check(rlv_find_occluder(handle, nameText, &result));
            }
            return new OccluderId(result);
        }

        /// <summary>
        /// Says whether an occluder blocks anything from the next tick on, as for a door. It starts enabled.
        /// </summary>
        public void SetOccluderEnabled(OccluderId occluder, bool enabled) =>
            Status.Check(rlv_set_occluder_enabled(handle, occluder.Bits, enabled ? 1u : 0u));

        /// <summary>Removes an occluder, from the next tick on.</summary>
        public void RemoveOccluder(OccluderId occluder) =>
            Status.Check(rlv_remove_occluder(handle, occluder.Bits));

        /// <summary>
        /// Adds walls of unbounded height, each as x1, y1, x2 and y2 on the ground. They hide the objects of
        /// <c>occluded</c> classes from the next tick on.
        /// </summary>
        public OccluderId AddWalls(ReadOnlySpan<Vector4> walls,
            in OccluderDesc desc = default)
        {
            RlvOccluderDesc raw = desc.ToRaw();
            ulong result;
            fixed (byte* name = Text.EncodeOrNull(desc.Name, nameof(desc)))
            fixed (Vector4* list = walls)
            {
                Status.Check(rlv_add_walls(
                    handle, &raw, name, (float*)list, (nuint)walls.Length, &result));
            }
            return new OccluderId(result);
        }

        /// <summary>
        /// Adds squares on the ground in rows of <c>width</c>, from the low corner <c>origin</c>. Each byte that is
        /// not 0 blocks its square at any height.
        /// </summary>
        public OccluderId AddTiles(Vector2 origin, float tileSize, uint width, ReadOnlySpan<byte> blocked,
            in OccluderDesc desc = default)
        {
            RlvOccluderDesc raw = desc.ToRaw();
            ulong result;
            fixed (byte* name = Text.EncodeOrNull(desc.Name, nameof(desc)))
            fixed (byte* list = blocked)
            {
                Status.Check(rlv_add_tiles(
                    handle, &raw, name, (float*)&origin, tileSize, width, list, (nuint)blocked.Length, &result));
            }
            return new OccluderId(result);
        }

        /// <summary>Adds a solid box along the axes.</summary>
        public OccluderId AddBox(Vector3 low, Vector3 high,
            in OccluderDesc desc = default)
        {
            RlvOccluderDesc raw = desc.ToRaw();
            ulong result;
            fixed (byte* name = Text.EncodeOrNull(desc.Name, nameof(desc)))
            {
                Status.Check(rlv_add_box(
                    handle, &raw, name, (float*)&low, (float*)&high, &result));
            }
            return new OccluderId(result);
        }

        /// <summary>Adds triangles that block from both sides. Each is three indices of vertices.</summary>
        public OccluderId AddMesh(ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices,
            in OccluderDesc desc = default)
        {
            if (indices.Length % 3 != 0)
            {
                throw Status.Invalid($"{indices.Length} indices are not three for each triangle");
            }
            var triangles = (nuint)(indices.Length / 3);
            RlvOccluderDesc raw = desc.ToRaw();
            ulong result;
            fixed (byte* name = Text.EncodeOrNull(desc.Name, nameof(desc)))
            fixed (Vector3* points = vertices)
            fixed (int* list = indices)
            {
                Status.Check(rlv_add_mesh(
                    handle, &raw, name, (float*)points, (nuint)vertices.Length, (uint*)list, triangles, &result));
            }
            return new OccluderId(result);
        }
    }
}
