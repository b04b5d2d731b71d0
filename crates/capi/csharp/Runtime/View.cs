using System.Numerics;
using Relevancy.Native;

namespace Relevancy
{
    /// <summary>A point from which a connection looks at the world.</summary>
    public unsafe struct View
    {
        internal View(RlvView raw)
        {
            Position = Vectors.Read(raw.position);
            Space = raw.space;
            Direction = Vectors.NullIfZero(raw.direction);
            Fov = Sentinels.NullIfZero(raw.fov);
            Scale = Sentinels.NullIfZero(raw.scale);
            Target = raw.target == 0 ? null : new ObjectId(raw.target);
            HalfExtents = Vectors.NullIfZero(raw.half_extents);
            Cone = Sentinels.NullIfZero(raw.cone);
        }

        /// <summary>Where it is.</summary>
        public Vector3 Position { get; set; }

        /// <summary>The space that it is in.</summary>
        public uint Space { get; set; }

        /// <summary>Where it looks. It affects priorities, and scope only through <see cref="Cone"/>.</summary>
        public Vector3? Direction { get; set; }

        /// <summary>The whole angle that prioritizers favour, in degrees, or null for their own.</summary>
        public float? Fov { get; set; }

        /// <summary>The factor on every cull distance, or null for 1.</summary>
        public float? Scale { get; set; }

        /// <summary>An object that is wanted at any distance and sent ahead of others.</summary>
        public ObjectId? Target { get; set; }

        /// <summary>How far a box that limits its range reaches along each axis.</summary>
        public Vector3? HalfExtents { get; set; }

        /// <summary>The whole angle of a cone that limits its range, in degrees.</summary>
        public float? Cone { get; set; }

        /// <summary>A view with only a position.</summary>
        public static View At(Vector3 position) => new() { Position = position };

        internal readonly RlvView ToRaw()
        {
            if (HalfExtents is Vector3 box && box == Vector3.Zero)
            {
                throw Sentinels.Refusal(nameof(HalfExtents), "0");
            }
            var raw = new RlvView
            {
                size = (uint)sizeof(RlvView),
                space = Space,
                fov = Sentinels.ZeroIfNull(Fov, nameof(Fov)),
                scale = Sentinels.ZeroIfNull(Scale, nameof(Scale)),
                target = Sentinels.Of(Target?.Bits, nameof(Target)),
                cone = Sentinels.ZeroIfNull(Cone, nameof(Cone)),
            };
            Vectors.Write(Position, raw.position);
            Vectors.Write(Direction.GetValueOrDefault(), raw.direction);
            Vectors.Write(HalfExtents.GetValueOrDefault(), raw.half_extents);
            return raw;
        }
    }
}
