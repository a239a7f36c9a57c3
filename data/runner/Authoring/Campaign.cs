using System.Diagnostics;

namespace Purity.Runner;

// The records of `purity/_uses/testing/generation/campaign.py`, which says what each field means.

internal enum Stage { Explore, Write, Hunt, Prune, Confirm }

internal sealed record Journal(
    int Seed, Sequence[] Corpus, Test[] Tests, HashSet<string> Banned, HashSet<string> Costly, int[] Spared,
    bool Announces);

internal sealed record Stint(Stage Stage, long Work, double Seconds, bool RunsMutants);

internal sealed record Advance(
    long Work, long Fruitless, int Members, bool IsDone, Sequence[] Corpus, Test[] Tests, int[] Dropped,
    string[] Unsteady);

/// <summary>One search, which is driven a stint at a time so that little is lost with the process.</summary>
internal sealed class Campaign
{
    private static Campaign current = null!;

    private readonly Goals goals = new(Briefing.Current);
    private readonly Explorer explorer;
    private readonly Author author;
    private readonly HashSet<Sequence> reported = new(ReferenceEqualityComparer.Instance);
    private readonly Dictionary<Stage, IEnumerator<int?>> stages = [];

    private Campaign(Journal journal)
    {
        explorer = new(goals, journal.Seed, new(journal.Banned, journal.Costly));
        author = new(goals, explorer, journal.Spared);
        Array.ForEach(journal.Tests, author.Adopt);
        reported.UnionWith(journal.Corpus);
    }

    /// <summary>Must come first, since a sequence cannot be read without it.</summary>
    public static object Brief(Briefing briefing)
    {
        Briefing.Current = briefing;
        Probes.Bar(briefing.Barred.Select(index => briefing.Map.Methods[index]));
        return true;
    }

    /// <summary>
    /// Takes up where a lost process left off, or starts afresh. Returns how many members it can call.
    /// </summary>
    public static object Resume(Journal journal)
    {
        Culprit.IsWanted = journal.Announces;
        current = new(journal);
        Array.ForEach(journal.Corpus, sequence => current.explorer.Try(sequence));
        Watchdog.Relax();
        return current.explorer.Agenda.Entries.Count;
    }

    public static Advance Advance(Stint stint)
    {
        try
        {
            return current.Run(stint);
        }
        catch (Exception)
        {
            Channel.Announce(""); // The fault is the runner's own, and no member is to blame.
            throw;
        }
    }

    public static Dictionary<string, Obstacle> Obstacles() => Runner.Obstacles.Of(current.explorer, current.author);

    private Advance Run(Stint stint)
    {
        var (start, clock, written) = (Trial.Work, Stopwatch.StartNew(), author.Tests.Count);
        var turns = stages.GetValueOrDefault(stint.Stage) ?? (stages[stint.Stage] = Turns(stint.Stage).GetEnumerator());
        author.RunsMutants = stint.RunsMutants;
        var (isDone, dropped) = (false, new List<int>());
        while (!isDone && Trial.Work - start < stint.Work && clock.Elapsed.TotalSeconds < stint.Seconds)
        {
            isDone = !turns.MoveNext();
            dropped.AddRange(!isDone && turns.Current is { } index ? [index] : []);
        }
        Watchdog.Relax();
        return new(
            Trial.Work - start, Trial.Work - explorer.Corpus.LastDiscovery, explorer.Agenda.Entries.Count, isDone,
            [.. explorer.Corpus.Holdings.Select(holder => holder.Key.Sequence).Where(reported.Add)],
            [.. author.Tests.Skip(written)], [.. dropped], [.. author.Unsteady]);
    }

    /// <summary>Each turn yields the index of a test to drop, or null.</summary>
    private IEnumerable<int?> Turns(Stage stage) => stage switch
    {
        Stage.Explore => While(explorer.Advance),
        Stage.Write => Writing(),
        Stage.Hunt => While(new Hunter(goals, explorer, author).Advance),
        Stage.Prune => Pruner.Needless(author.Tests, goals),
        _ => Pruner.Dependent(author.Tests),
    };

    private static IEnumerable<int?> While(Func<bool> advance)
    {
        while (advance())
        {
            yield return null;
        }
    }

    /// <summary>Getters come last, since most will have been called as observers by then.</summary>
    private IEnumerable<int?> Writing()
    {
        var holders = explorer.Corpus.Holdings.Where(holder => holder.Key.IsFit)
            .OrderBy(holder => holder.Key.Sequence.Callee.Is(Traits.Observer) && holder.Key.Sequence.Callee.Slots is [])
            .ThenByDescending(holder => holder.Count());
        foreach (var holder in holders.ToList())
        {
            Trial.Take(() => author.Cover(holder.Key.Sequence, holder));
            yield return null;
        }
    }
}
