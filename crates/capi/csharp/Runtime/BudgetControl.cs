namespace Relevancy
{
    /// <summary>The bounds between which a connection's budget follows its link.</summary>
    public readonly struct BudgetControl
    {
        /// <summary>Takes both bounds, in bytes a tick.</summary>
        public BudgetControl(uint min, uint max) => (Min, Max) = (min, max);

        /// <summary>The least.</summary>
        public uint Min { get; }

        /// <summary>The most.</summary>
        public uint Max { get; }
    }
}
