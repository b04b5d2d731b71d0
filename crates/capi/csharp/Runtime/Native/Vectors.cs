using System.Numerics;

namespace Relevancy.Native
{
    /// <summary>Converts between vectors and C's arrays of three floats.</summary>
    internal static unsafe class Vectors
    {
        public static Vector3 Read(float* from) => new(from[0], from[1], from[2]);

        public static Vector3? NullIfZero(float* from) => Read(from) == Vector3.Zero ? null : Read(from);

        public static void Write(Vector3 vector, float* to)
        {
            to[0] = vector.X;
            to[1] = vector.Y;
            to[2] = vector.Z;
        }
    }
}
