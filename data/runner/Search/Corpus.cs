namespace Purity.Runner;

/// <summary>A sequence that is, or was, the cheapest known to reach some goals.</summary>
/// <param name="IsFit">Whether it could be a test. One that ends in an accident may still lead to one.</param>
internal sealed record Holder(Sequence Sequence, int Cost, bool IsFit, bool HasThrown)
{
    private const int CostOfThrow = 30;
    private const int CostOfUnfitness = 10_000;

    public static Holder Of(Trial trial)
    {
        var hasThrown = trial.Failure is not null;
        var isFit = !trial.HadAccident && trial.Sequence.Callee.Is(Traits.Selected);
        var cost = trial.Sequence.Cost() + (hasThrown ? CostOfThrow : 0) + (isFit ? 0 : CostOfUnfitness);
        return new(trial.Sequence, cost, isFit, hasThrown);
    }
}

/// <summary>The cheapest sequence for each goal that has been reached, and the frontiers of what has not.</summary>
internal sealed class Corpus(Goals goals)
{
    private const int LeastSaving = 3;

    private readonly Holder?[] holders = new Holder?[goals.Count];
    private readonly List<Frontier> frontiers = [];
    private int firstOpen;

    /// <summary>Those that were the first to reach a goal, in order.</summary>
    public List<Holder> Pioneers { get; } = [];

    /// <summary>How much work had been done when a wanted goal was last reached for the first time.</summary>
    public long LastDiscovery { get; private set; }

    /// <summary>Each holder, with the goals that it holds.</summary>
    public IEnumerable<IGrouping<Holder, int>> Holdings => Enumerable.Range(0, holders.Length)
        .Where(goal => holders[goal] is not null)
        .GroupBy<int, Holder>(goal => holders[goal]!, ReferenceEqualityComparer.Instance);

    public Holder? this[int goal] => holders[goal];

    public bool HasOpenGoals()
    {
        while (firstOpen < holders.Length && IsSettled(firstOpen))
        {
            firstOpen++;
        }
        return firstOpen < holders.Length;
    }

    public List<Frontier> OpenFrontiers()
    {
        frontiers.RemoveAll(frontier => frontier.Beyond.All(IsSettled));
        return [.. frontiers];
    }

    public bool WouldTake(Holder holder, int[] reached) =>
        Array.Exists(reached, goal => holders[goal] is not { } earlier || holder.Cost + LeastSaving <= earlier.Cost);

    /// <summary>Returns whether it is the first to reach one of the goals, or the first that could be a test.</summary>
    public bool Take(Holder holder, int[] reached)
    {
        var isPioneer = false;
        foreach (var goal in reached.Where(goal => holders[goal] is not { } earlier || holder.Cost < earlier.Cost))
        {
            if (holders[goal] is null && FrontierAt(goal, reached, holder) is { } frontier)
            {
                frontiers.Add(frontier);
            }
            if (holders[goal] is not { } earlier || (holder.IsFit && !earlier.IsFit))
            {
                (isPioneer, LastDiscovery) = (true, goals.IsWanted(goal) ? Trial.Work : LastDiscovery);
            }
            holders[goal] = holder;
        }
        Pioneers.AddRange(isPioneer ? [holder] : []);
        return isPioneer;
    }

    private bool IsSettled(int goal) => holders[goal]?.IsFit == true || !goals.IsWanted(goal);

    /// <summary>For a goal that has just been reached for the first time.</summary>
    private Frontier? FrontierAt(int goal, int[] reached, Holder holder)
    {
        Frontier Of(int[] probes, int[] beyond) =>
            new(probes, beyond, holder.Sequence, new Lore().Add(goals.CodeAround(goal)));

        var (first, count) = goals.OutcomesWith(goal);
        int[] outcomes = [.. Enumerable.Range(first, count)];
        if (count > 0 && outcomes.All(outcome => holders[outcome] is null))
        {
            return Of(outcomes, outcomes);
        }
        return holder.HasThrown && goals.After(goal) is { } next && !reached.Contains(next) ? Of([goal], [next]) : null;
    }
}
