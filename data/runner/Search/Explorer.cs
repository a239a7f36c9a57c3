using System.Collections;

namespace Purity.Runner;

/// <summary>The cheapest sequence known to reach some goals.</summary>
/// <param name="IsFit">Whether it could be a test. One that ends in an accident may still lead to one.</param>
internal sealed record Holder(Sequence Sequence, int Cost, bool IsFit);

/// <summary>Looks for sequences that run code which none has run before.</summary>
/// <remarks>
/// In each round, members get new calls from the pool's objects, and each branch that has gone only one way gets
/// variations of the sequence that came nearest. Whatever has long been fruitless gets fewer turns.
/// </remarks>
internal sealed class Explorer
{
    private const int Unfit = 10_000;
    private const int MostStepsOfTest = 300_000;
    private const int LargeNumber = 5000;

    /// <summary>Leave to do input and output is not leave to do it a million times.</summary>
    private const int MostRiskyCalls = 24;

    // The fruitless work after which something gets half as many turns. What lies past a throw is often much.
    private const int PatienceWithMember = 20;
    private const int PatienceWithBranch = 150;
    private const int PatienceWithThrow = 1500;

    private readonly Goals goals;
    private readonly Chance chance;
    private readonly Supplies supplies;
    private readonly Holder?[] holders;
    private readonly List<Holder> novelties = [];
    private readonly List<Frontier> frontiers = [];
    private readonly Dictionary<Type, Lore> returned = [];
    private readonly HashSet<string> costly;
    private readonly Dictionary<string, int> riskyCalls = [];
    private readonly IEnumerator<Action> turns;
    private int firstOpen;

    /// <param name="costly">The IDs of the members that have run out of time or memory.</param>
    public Explorer(Goals goals, int seed, HashSet<string> banned, HashSet<string> costly)
    {
        (this.goals, this.costly, chance, Agenda) = (goals, costly, new(seed), new(banned));
        var pool = new Pool(chance, shelf => Agenda.Add(Offer.Members(shelf.Declared, shelf.Exact)));
        supplies = new(chance, new(chance, Briefing.Current), pool);
        (holders, Variations, turns) = (new Holder?[goals.Count], new(supplies, Agenda), Turns().GetEnumerator());
        Agenda.Start();
    }

    public Agenda Agenda { get; }

    public Variations Variations { get; }

    public Chance Chance => chance;

    /// <summary>How much work had been done when a wanted goal was last reached for the first time.</summary>
    public long LastDiscovery { get; private set; }

    /// <summary>Each sequence that is the cheapest for some goals, with those.</summary>
    public IEnumerable<IGrouping<Holder, int>> Corpus => Enumerable.Range(0, holders.Length)
        .Where(goal => holders[goal] is not null)
        .GroupBy<int, Holder>(goal => holders[goal]!, ReferenceEqualityComparer.Instance);

    /// <summary>Returns false once every wanted goal has been reached.</summary>
    public bool Advance()
    {
        while (firstOpen < holders.Length && IsSettled(firstOpen))
        {
            firstOpen++;
        }
        turns.MoveNext();
        turns.Current();
        return firstOpen < holders.Length;
    }

    /// <summary>Has the constants that are drawn next come from near this call, and this code.</summary>
    public void AimAt(Callable callee, Lore? code = null)
    {
        var entry = Agenda[callee.Id];
        var owner = returned.GetValueOrDefault(callee.Member.DeclaringType!);
        supplies.Constants.Near =
            [.. new[] { code, code, entry?.Code, entry?.Examples, owner }.OfType<Lore>().Where(lore => !lore.IsEmpty)];
    }

    /// <summary>Whether it may be run.</summary>
    public bool Admits(Sequence sequence) => Agenda.Allows(sequence) && !sequence.Steps.Any(step =>
        step.Callee is { } callee
        && ((callee.Is(Traits.Risky) && riskyCalls.GetValueOrDefault(callee.Id) >= MostRiskyCalls)
            || (costly.Contains(callee.Id) && step.Flatten().Exists(IsLarge))));

    /// <summary>Runs a sequence, and keeps what it shows. Returns whether it could be used.</summary>
    public bool Try(Sequence? sequence, Frontier? frontier = null)
    {
        if (sequence is null || !Admits(sequence))
        {
            Trial.Waste();
            return false;
        }
        foreach (var callee in sequence.Callees.Where(callee => callee.Is(Traits.Risky)))
        {
            riskyCalls[callee.Id] = riskyCalls.GetValueOrDefault(callee.Id) + 1;
        }
        var trial = Trial.Drained(sequence, frontier is null ? Setting.Usual : new(Focus: frontier.Focus));
        var (flaw, missed) = (trial.Flaw, Probes.Nearest);
        if (flaw == Flaw.Invalid || Agenda[trial.Sequence.Callee.Id] is not { } entry)
        {
            return false;
        }
        Note(entry, trial, flaw);
        if (flaw != Flaw.None)
        {
            return false;
        }
        var reached = goals.ReachedBy(trial);
        var isFit = !trial.HadAccident && trial.Sequence.Callee.Is(Traits.Selected);
        var holder = new Holder(trial.Sequence, trial.Sequence.Cost() + (trial.Failure is null ? 0 : 30) + (isFit ? 0 : Unfit), isFit);
        var isNovel = Array.Exists(reached, goal => holders[goal] is null);
        var isBetter = isNovel || Array.Exists(reached, goal => holder.Cost + 2 < holders[goal]!.Cost);
        var (isSlow, isTimed) = (Probes.Steps > MostStepsOfTest, World.WasConsulted);
        if ((isSlow || (isBetter && isTimed)) && !IsSteady(trial.Sequence, isTimed ? World.Count : 1))
        {
            entry.HasVaried |= isTimed;
            return false;
        }
        if (isBetter)
        {
            Hold(holder, reached, entry, trial.Failure is not null);
        }
        if (frontier is not null && Array.Exists(frontier.Probes, reached.Contains))
        {
            frontier.Approach(trial.Sequence, missed, chance);
        }
        if (trial.Failure is null)
        {
            Remember(trial);
            supplies.Pool.Learn(trial, isNovel);
        }
        return true;
    }

    private static bool IsLarge(Input input) =>
        input.Kind == InputKind.Constant && Constants.NumberIn(input.Evaluate(default)!) is > LargeNumber or < -LargeNumber;

    private IEnumerable<Action> Turns()
    {
        while (true)
        {
            yield return Trial.Waste;
            for (var index = 0; index < Agenda.Entries.Count; index++)
            {
                var entry = Agenda.Entries[index];
                if (IsDue(entry.Fruitless, entry.HasReturned ? PatienceWithMember : PatienceWithBranch))
                {
                    yield return () => Call(entry);
                }
            }
            frontiers.RemoveAll(frontier => frontier.Beyond.All(IsSettled));
            foreach (var frontier in frontiers.FindAll(frontier => IsDue(frontier.Work, frontier.IsThrow ? PatienceWithThrow : PatienceWithBranch)))
            {
                yield return () => Push(frontier);
            }
            for (var turn = 0; turn < Math.Min(novelties.Count, 8 + (Agenda.Entries.Count / 16)); turn++)
            {
                yield return () => Continue(novelties[Math.Max(chance.Below(novelties.Count), chance.Below(novelties.Count))]);
            }
        }
    }

    private bool IsDue(long fruitless, double patience) => chance.Of(patience / (patience + fruitless));

    private bool IsSettled(int goal) => holders[goal]?.IsFit == true || !goals.IsWanted(goal);

    private void Call(Entry entry)
    {
        var (callee, draft, start) = (chance.Pick(entry.Callables), new Draft(supplies, []), Trial.Work);
        AimAt(callee);
        var sequence = draft.Add(callee) ? new Sequence([.. draft.Steps]).Trimmed() : null;
        entry.Lacking = draft.Lacking;
        var culture = callee.Is(Traits.ReadsCulture) && chance.Of(0.3) ? supplies.Constants.Culture() : "";
        Try(sequence is null ? null : sequence with { Culture = culture });
        entry.Fruitless += Trial.Work - start;
    }

    private void Push(Frontier frontier)
    {
        var start = Trial.Work;
        // The nearest miss may be a dead end, so now and then it starts again from another sequence.
        var other = holders[chance.Pick(frontier.Probes)];
        var parent = other is not null && chance.Of(0.1) ? other.Sequence : frontier.Nearest;
        AimAt(parent.Callee, frontier.Lore);
        Try(frontier.Work == 0 ? parent : Variations.Of(parent, frontier.Missed), frontier);
        frontier.Work += Trial.Work - start;
    }

    private void Continue(Holder holder)
    {
        AimAt(holder.Sequence.Callee);
        Try(chance.Of(0.5) ? Variations.Continued(holder.Sequence)?.Trimmed() : Variations.Of(holder.Sequence));
    }

    private void Note(Entry entry, Trial trial, Flaw flaw)
    {
        entry.WasCalled = true;
        entry.HasReturned |= trial.Failure is null && flaw == Flaw.None;
        entry.HasVaried |= flaw == Flaw.Varies;
        entry.Thrown = trial.Failure?.GetType() is { } thrown && thrown != typeof(ArgumentNullException) ? thrown : entry.Thrown ?? trial.Failure?.GetType();
        if (flaw == Flaw.Excessive)
        {
            costly.Add(trial.Sequence.Callee.Id);
            entry.IsCostly = true;
        }
    }

    /// <summary>Whether it is quick once caches are full, and takes one path whatever the clock says.</summary>
    private static bool IsSteady(Sequence sequence, int worlds)
    {
        (Type?, int)? first = null;
        foreach (var world in Enumerable.Range(0, worlds))
        {
            var trial = Trial.Drained(sequence, new(World: world));
            var path = (trial.Failure?.GetType(), Probes.TakeHits().Aggregate(0, (digest, probe) => unchecked(digest + (probe * probe * 31) + probe)));
            if (trial.Flaw != Flaw.None || Probes.Steps > MostStepsOfTest || path != (first ??= path))
            {
                return false;
            }
        }
        return true;
    }

    private void Hold(Holder holder, int[] reached, Entry entry, bool hasThrown)
    {
        var isNovel = false;
        foreach (var goal in reached.Where(goal => holders[goal] is not { } earlier || holder.Cost < earlier.Cost))
        {
            if (holders[goal] is null && FrontierAt(goal, reached, holder.Sequence, hasThrown) is { } frontier)
            {
                frontiers.Add(frontier);
            }
            isNovel |= holders[goal] is null || (holder.IsFit && !holders[goal]!.IsFit);
            LastDiscovery = isNovel && goals.IsWanted(goal) ? Trial.Work : LastDiscovery;
            holders[goal] = holder;
        }
        entry.Code.Add(reached.Reverse().SelectMany(goals.CodeAround));
        if (isNovel)
        {
            entry.Fruitless = 0;
            novelties.Add(holder);
        }
    }

    /// <summary>For a goal that has just been reached for the first time.</summary>
    private Frontier? FrontierAt(int goal, int[] reached, Sequence sequence, bool hasThrown)
    {
        var (site, count) = goals.OutcomesWith(goal);
        int[] outcomes = [.. Enumerable.Range(site, count)];
        return count > 0 && outcomes.All(outcome => holders[outcome] is null)
            ? new(outcomes, outcomes, sequence, new Lore().Add(goals.CodeAround(goal)))
            : hasThrown && goals.After(goal) is { } next && !reached.Contains(next)
                ? new([goal], [next], sequence, new Lore().Add(goals.CodeAround(goal)))
                : null;
    }

    /// <summary>What one member of a type writes, another may parse; and what one lists, another may look up.</summary>
    private void Remember(Trial trial)
    {
        var result = trial.Frame.Variables[^1];
        var texts = result switch
        {
            string text => [text],
            IEnumerable<string> listed when Layout.IsFramework(result.GetType()) => Some(listed, trial),
            IDictionary keyed when Layout.IsFramework(result.GetType()) => Some(keyed.Keys.OfType<string>(), trial),
            _ => [],
        };
        var owner = trial.Sequence.Callee.Member.DeclaringType!;
        // Braces mark a dump of an object, such as a record's, which nothing parses.
        foreach (var text in texts.Where(text => text is { Length: > 0 and < 60 } && !text.Contains('{')))
        {
            (returned.TryGetValue(owner, out var lore) ? lore : returned[owner] = new()).Add(text);
            supplies.Constants.Echoes.Keep(text, chance);
        }
    }

    private List<string> Some(IEnumerable<string> texts, Trial trial)
    {
        List<string> all = [];
        trial.Attempt(() => all.AddRange(texts.Take(1000)));
        return [.. all.Take(8).Select(_ => chance.Pick(all))];
    }
}
