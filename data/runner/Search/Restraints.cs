namespace Purity.Runner;

/// <summary>Keeps the search from calls that have ended a process, taken too much, or may do harm.</summary>
/// <param name="banned">The IDs of the members that are not called again.</param>
/// <param name="costly">Those of the members that have run out of time or memory, and get only small numbers.</param>
internal sealed class Restraints(HashSet<string> banned, HashSet<string> costly)
{
    private const int LargeNumber = 5000;

    /// <summary>Leave to do input and output is not leave to do it a million times.</summary>
    private const int MostRiskyCalls = 24;

    private readonly Dictionary<string, int> riskyCalls = [];

    public bool Allow(Callable callee) =>
        !banned.Contains(callee.Id)
            && !(callee.Is(Traits.Risky) && riskyCalls.GetValueOrDefault(callee.Id) >= MostRiskyCalls);

    public bool Allow(Sequence sequence) => Array.TrueForAll(sequence.Steps, step =>
        step.Callee is not { } callee || (Allow(callee) && !(IsCostly(callee) && step.Flatten().Exists(IsLarge))));

    public bool IsCostly(Callable callee) => costly.Contains(callee.Id);

    public void Learn(Trial trial)
    {
        foreach (var callee in trial.Sequence.Callees.Where(callee => callee.Is(Traits.Risky)))
        {
            riskyCalls[callee.Id] = riskyCalls.GetValueOrDefault(callee.Id) + 1;
        }
        if (trial.Flaw == Flaw.Excessive && trial.Sequence.Steps[^1].Callee is { } last)
        {
            costly.Add(last.Id);
        }
    }

    private static bool IsLarge(Input input) =>
        input.Kind == InputKind.Constant
            && Constants.NumberIn(Leaves.ValueOf(input)) is > LargeNumber or < -LargeNumber;
}
