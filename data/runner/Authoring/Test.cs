namespace Purity.Runner;

/// <summary>A test, and what it is kept for.</summary>
/// <param name="Throws">What its last step throws.</param>
/// <param name="NeedsCulture">Whether it may fail in a culture other than its sequence's.</param>
/// <param name="Goals">All that it reaches.</param>
/// <param name="Kills">The mutants that no earlier test had killed.</param>
/// <param name="Complaint">What its exception says, for its name.</param>
internal sealed record Test(
    Sequence Sequence, Type? Throws, Observation[] Assertions, bool NeedsCulture = false, int[]? Goals = null,
    int[]? Kills = null, string? Complaint = null)
{
    /// <summary>Whether its steps ended as they should, whatever its assertions would say.</summary>
    public bool EndsAs(Trial trial) =>
        trial.Sequence.Steps.Length == Sequence.Steps.Length && trial.Thrown?.GetType() == Throws
            && !Probes.IsExhausted;

    public bool PassesIn(Setting setting)
    {
        var trial = new Trial(Sequence, setting);
        return EndsAs(trial) && Array.TrueForAll(Assertions, assertion => assertion.HoldsAfter(trial));
    }
}
