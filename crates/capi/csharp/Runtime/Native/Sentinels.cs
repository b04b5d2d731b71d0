namespace Relevancy.Native
{
    /// <summary>
    /// Converts between null and the values that stand for it in C. Such a value is refused when the game passes
    /// it, since it would silently mean null.
    /// </summary>
    internal static class Sentinels
    {
        private const uint Unset = uint.MaxValue;
        private const float UnsetFloat = -1;

        public static ulong Of(ulong? handle, string name) => handle == 0 ? throw Refusal(name, "0") : handle ?? 0;

        public static uint Of(uint? number, string name) =>
            number == Unset ? throw Refusal(name, "uint.MaxValue") : number ?? Unset;

        public static float Of(float? number, string name) =>
            number == UnsetFloat ? throw Refusal(name, "negative") : number ?? UnsetFloat;

        public static float ZeroIfNull(float? number, string name) =>
            number == 0 ? throw Refusal(name, "0") : number ?? 0;

        public static uint? OrNull(uint number) => number == Unset ? null : number;

        public static float? OrNull(float number) => number == UnsetFloat ? null : number;

        public static float? NullIfZero(float number) => number == 0 ? null : number;

        public static RelevancyException Refusal(string name, string value) =>
            Status.Invalid($"`{name}` cannot be {value}: pass null for none");
    }
}
