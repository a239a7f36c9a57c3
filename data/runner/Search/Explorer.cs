namespace Purity.Runner;

/// <summary>Looks for sequences that run code which none has run before.</summary>
/// <remarks>
/// In each round, members get new calls from the pool's objects, and each frontier gets a variation of the sequence
/// that came nearest. Whatever has long been fruitless gets fewer turns.
/// </remarks>
internal sealed class Explorer
{
    // The fruitless work after which something gets half as many turns. What lies past a throw is often much.
    private const int PatienceWithMember = 20;
    private const int PatienceWithBranch = 150;
    private const int PatienceWithThrow = 1500;

    private readonly Goals goals;
    private readonly Supplies supplies;
    private readonly Echoes echoes;
    private readonly IEnumerator<Action> turns;

    public Explorer(Goals goals, int seed, Restraints restraints)
    {
        (this.goals, Restraints, Chance) = (goals, restraints, new(seed));
        (Agenda, Corpus, echoes) = (new(restraints), new(goals), new(Chance));
        var pool = new Pool(Chance, shelf => Agenda.Add(Offer.Members(shelf.Declared, shelf.Exact)));
        supplies = new(Chance, new(Chance, Briefing.Current, echoes.Recent), pool);
        (Variations, turns) = (new(supplies, Agenda), Turns().GetEnumerator());
        Agenda.Start();
    }

    public Agenda Agenda { get; }

    public Corpus Corpus { get; }

    public Restraints Restraints { get; }

    public Variations Variations { get; }

    public Chance Chance { get; }

    /// <summary>Returns false once every wanted goal has been reached.</summary>
    public bool Advance()
    {
        turns.MoveNext();
        Trial.Take(turns.Current);
        return Corpus.HasOpenGoals();
    }

    /// <summary>Has the constants that are drawn next come from near this sequence's call, and this code.</summary>
    public void AimAt(Sequence sequence, Lore? code = null) =>
        AimAt(sequence.Callee, code, code, echoes.InCultureOf(sequence));

    /// <summary>Runs a sequence, and keeps what it shows.</summary>
    public void Try(Sequence? sequence, Frontier? frontier = null)
    {
        if (sequence is null || !Restraints.Allow(sequence))
        {
            Trial.Waste();
            return;
        }
        var trial = Trial.Drained(sequence, new(Focus: frontier?.Focus ?? Probes.None));
        Restraints.Learn(trial);
        if (trial.Flaw != Flaw.Invalid && Agenda[trial.Sequence.Callee.Id] is { } entry)
        {
            entry.Learn(trial);
            if (trial.Flaw == Flaw.None)
            {
                Learn(trial, entry, frontier);
            }
        }
    }

    private void AimAt(Callable callee, params Lore?[] others)
    {
        var entry = Agenda[callee.Id];
        Lore?[] near = [.. others, entry?.Code, entry?.Examples, echoes.From(callee.Member.DeclaringType!)];
        supplies.Constants.Near = [.. near.OfType<Lore>().Where(lore => !lore.IsEmpty)];
    }

    private void Learn(Trial trial, Entry entry, Frontier? frontier)
    {
        var (reached, missed, holder) = (goals.ReachedBy(trial), Probes.Nearest, Holder.Of(trial));
        var (isTaken, isTimed) = (Corpus.WouldTake(holder, reached), World.WasConsulted);
        if ((trial.IsSlow || (isTaken && isTimed)) && !Trial.IsSteady(trial.Sequence))
        {
            entry.HasVaried |= isTimed;
            return;
        }
        var isPioneer = isTaken && Corpus.Take(holder, reached);
        if (isPioneer)
        {
            entry.Fruitless = 0;
            entry.Code.Add(Enumerable.Reverse(reached).SelectMany(goals.CodeAround));
        }
        if (frontier is not null && Array.Exists(frontier.Probes, reached.Contains))
        {
            frontier.Approach(trial.Sequence, missed, Chance);
        }
        if (trial.Failure is null)
        {
            echoes.Learn(trial);
            supplies.Pool.Learn(trial, isPioneer);
        }
    }

    private IEnumerable<Action> Turns()
    {
        while (true)
        {
            yield return Trial.Waste;
            foreach (var entry in Agenda.Entries.FindAll(IsDue))
            {
                yield return () => Call(entry);
            }
            foreach (var frontier in Corpus.OpenFrontiers().Where(IsDue))
            {
                yield return () => Push(frontier);
            }
            for (var turn = 0; turn < Math.Min(Corpus.Pioneers.Count, 8 + (Agenda.Entries.Count / 16)); turn++)
            {
                yield return () => Continue(Corpus.Pioneers[Chance.Late(Corpus.Pioneers.Count)].Sequence);
            }
        }
    }

    private bool IsDue(Entry entry) =>
        IsDue(entry.Fruitless, entry.HasReturned ? PatienceWithMember : PatienceWithBranch);

    private bool IsDue(Frontier frontier) =>
        IsDue(frontier.Work, frontier.IsThrow ? PatienceWithThrow : PatienceWithBranch);

    private bool IsDue(long fruitless, double patience) => Chance.Of(patience / (patience + fruitless));

    private void Call(Entry entry)
    {
        var (callee, draft, start) = (Chance.Pick(entry.Callables), new Draft(supplies, []), Trial.Work);
        AimAt(callee);
        var culture = callee.Is(Traits.ReadsCulture) && Chance.Of(0.3) ? supplies.Constants.Culture() : "";
        Try(draft.Add(callee) ? new Sequence([.. draft.Steps], culture).Trimmed() : null);
        (entry.Lacking, entry.Fruitless) = (draft.Lacking, entry.Fruitless + Trial.Work - start);
    }

    private void Push(Frontier frontier)
    {
        var start = Trial.Work;
        // The nearest miss may be a dead end, so now and then it starts again from another sequence.
        var other = Corpus[Chance.Pick(frontier.Probes)];
        var parent = other is not null && Chance.Of(0.1) ? other.Sequence : frontier.Nearest;
        AimAt(parent, frontier.Lore);
        Try(frontier.Work == 0 ? parent : Variations.Of(parent, frontier.Missed), frontier);
        frontier.Work += Trial.Work - start;
    }

    private void Continue(Sequence sequence)
    {
        AimAt(sequence);
        Try(Chance.Of(0.5) ? Variations.Continued(sequence)?.Trimmed() : Variations.Of(sequence));
    }
}
