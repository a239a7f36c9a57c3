namespace Purity.Runner;

/// <summary>Turns sequences into tests. It keeps one only for a goal or a mutant that no earlier test has.</summary>
/// <param name="spared">The mutants that have ended a process, and are not run again.</param>
internal sealed class Author(Goals goals, Explorer explorer, IEnumerable<int> spared)
{
    private const int UsualLines = 11;
    private const int MostAssertions = 10;
    private const int MostContinuations = 8;
    private const int TriesOfMutant = 10;

    /// <summary>A decimal comma and a dotless i; another calendar and minus sign.</summary>
    private static readonly string[] OtherCultures = ["tr-TR", "fa-IR"];

    private readonly HashSet<int> held = [];
    private readonly HashSet<int> dead = [.. spared];
    private readonly Dictionary<int, int> tries = [];
    private readonly Dictionary<string, int> uses = [];

    public List<Test> Tests { get; } = [];

    /// <summary>The IDs of the members that write static state, and then answer differently.</summary>
    public HashSet<string> Unsteady { get; } = [];

    /// <summary>The IDs of the members of which all that could be seen varied.</summary>
    public HashSet<string> Varying { get; } = [];

    /// <summary>Whether there is time, and leave, to run mutants.</summary>
    public bool RunsMutants { get; set; }

    public bool IsAlive(int mutant) => !dead.Contains(mutant);

    public void Adopt(Test test)
    {
        Tests.Add(test);
        held.UnionWith(test.Goals!);
        dead.UnionWith(test.Kills!);
        foreach (var name in test.Assertions.Select(NameOf))
        {
            uses[name] = uses.GetValueOrDefault(name) + 1;
        }
    }

    /// <summary>Writes a test of a sequence that reached these goals, unless other tests have them all.</summary>
    public void Cover(Sequence sequence, IEnumerable<int> reached)
    {
        var wanted = GoalsAndBoundaries([.. reached]);
        wanted.ExceptWith(held);
        if (wanted.Count == 0)
        {
            return;
        }
        bool Serves(Sequence candidate) =>
            Trial.Drained(candidate, Setting.Usual) is { Flaw: Flaw.None, HadAccident: false } trial
            && trial.Sequence.Steps.Length == candidate.Steps.Length && candidate.Callee.Is(Traits.Selected)
            && wanted.IsSubsetOf(GoalsAndBoundaries(goals.ReachedBy(trial)));
        // Code that fills a cache has not run again, so nothing shows whether a simpler sequence would run it.
        var repeats = Serves(sequence);
        var (shortest, fleeting) = repeats
            ? (Shrinker.Shrink(sequence, Serves), new HashSet<int>())
            : (sequence, wanted);
        // If it shows nothing, the result of a further call may.
        var longer = Enumerable.Range(0, MostContinuations).Select(_ => explorer.Variations.Continued(shortest))
            .OfType<Sequence>()
            .Where(continued => !continued.Any(Traits.Risky) && explorer.Restraints.Allow(continued));
        _ = longer.Prepend(shortest).Any(candidate => Write(candidate, fleeting, Probes.None));
    }

    /// <summary>Returns whether it kept a test.</summary>
    /// <param name="fleeting">Goals that it reached once, and will again in a new process.</param>
    /// <param name="quarry">A mutant to try, however often it has been.</param>
    public bool Write(Sequence sequence, HashSet<int> fleeting, int quarry)
    {
        if (Survey.Of(Shrinker.Tidied(sequence), goals, explorer) is not { } survey
            || Steady(survey.All, survey.Sightings) is not { } steady)
        {
            return false;
        }
        var all = survey.All;
        var chosen = Choose(all.Sequence, steady, out var asBefore);
        List<int> kills = [];
        var reached = goals.MutantsAmong(survey.ReachedWith(steady.Where(chosen.Contains)));
        // The quarry may lie in an observer that was not chosen.
        var mutants = RunsMutants ? reached.Union(quarry == Probes.None ? [] : [quarry]) : [];
        foreach (var mutant in mutants.Where(IsAlive).ToList())
        {
            var count = tries[mutant] = tries.GetValueOrDefault(mutant) + 1;
            var isDue = mutant == quarry || count <= TriesOfMutant || int.IsPow2(count);
            if (isDue && Kills(all, steady, chosen, Setting.Mutated(mutant, survey.Steps)))
            {
                kills.Add(mutant);
            }
        }
        var assertions = steady.Where(chosen.Contains)
            .Select(sighting => sighting.Observation with { IsUnchanged = asBefore.Contains(sighting) });
        if (Confirmed(all with { Assertions = [.. assertions.OrderBy(assertion => assertion.IsUnchanged)] })
            is not { } test || (kills is [] && fleeting.Count == 0 && test.Goals!.All(held.Contains)))
        {
            return false;
        }
        Adopt(test with { Goals = [.. test.Goals!.Union(fleeting)], Kills = [.. kills] });
        return true;
    }

    /// <summary>A boundary is tested now, since there may be no time to hunt for its mutant.</summary>
    private HashSet<int> GoalsAndBoundaries(int[] reached) =>
        [.. goals.Among(reached), .. goals.BoundariesAmong(reached).Where(IsAlive)];

    private static string NameOf(Observation observation) =>
        observation.Actual.Flatten().Find(input => input.Callee is not null)?.Callee!.Id ?? "";

    /// <summary>Those that are the same when it is run again, in every world. Null if its steps are not.</summary>
    private List<Sighting>? Steady(Test all, List<Sighting> sightings)
    {
        var isTimed = World.WasConsulted;
        if (isTimed && !Trial.IsSteady(all.Sequence))
        {
            return null;
        }
        var steady = sightings;
        foreach (var world in Enumerable.Range(isTimed ? 1 : 0, isTimed ? World.Count - 1 : 1))
        {
            var trial = new Trial(all.Sequence, new(World: world));
            steady = all.EndsAs(trial) ? steady.FindAll(sighting => sighting.Observation.HoldsAfter(trial)) : null;
            if (steady is null)
            {
                break;
            }
        }
        if (steady?.Count != sightings.Count && !isTimed && all.Sequence.Callee.Is(Traits.WritesStatic)
            && all.Sequence.Callee.Form != Form.Constructor)
        {
            Unsteady.Add(all.Sequence.Callee.Id);
            return null;
        }
        if (steady is null || (steady is [] && sightings is not []))
        {
            Varying.Add(all.Sequence.Callee.Id);
        }
        return steady;
    }

    /// <summary>The result and what the call changed, and then a little of what it left as it was.</summary>
    private HashSet<Sighting> Choose(Sequence sequence, List<Sighting> sightings, out HashSet<Sighting> asBefore)
    {
        var last = sequence.Steps.Length - 1;
        var before = sightings.Exists(sighting => sighting.Observation.Variable != last)
            ? new Trial(sequence.Through(last - 1), Setting.Usual)
            : null;
        var ranked = sightings
            .OrderBy(sighting => goals.Among(sighting.Hits).All(held.Contains))
            .ThenBy(sighting => sighting.Observation.Expected?.Kind == InputKind.Null && sighting.Depth > 0)
            .ThenBy(sighting => sighting.Depth)
            .ThenBy(sighting => uses.GetValueOrDefault(NameOf(sighting.Observation)))
            .ToLookup(sighting => sighting.Observation.Variable != last && sighting.Observation.HoldsAfter(before!)
                && !IsAssigned(sequence.Steps[last], sighting.Observation.Variable));
        asBefore = new(ranked[true], ReferenceEqualityComparer.Instance);
        var room = Math.Clamp(UsualLines - sequence.Steps.Length, 4, 6);
        // Each variable gets its first before any gets its second.
        var changed = ranked[false].GroupBy(sighting => sighting.Observation.Variable)
            .SelectMany(group => group.Select((sighting, turn) => (sighting, turn)))
            .OrderBy(pair => pair.turn).Select(pair => pair.sighting).Take(room);
        var unchanged = ranked[true].Where(sighting => sighting.Depth <= 1).Take(sequence.Callee.IsPure ? 1 : 2);
        return new(changed.Concat(unchanged), ReferenceEqualityComparer.Instance);
    }

    private static bool IsAssigned(Input call, int variable) =>
        call.Callee!.Slots.Zip(call.Parts.Skip(call.Callee.Receivers))
            .Any(pair => pair.First.IsOut && pair.Second.Uses(variable));

    /// <summary>If only an assertion that was not chosen shows the mutant, that one is chosen too.</summary>
    private static bool Kills(Test all, List<Sighting> steady, HashSet<Sighting> chosen, Setting mutated)
    {
        var trial = new Trial(all.Sequence, mutated);
        bool Fails(Sighting sighting) => !sighting.Observation.HoldsAfter(trial);
        if (!all.EndsAs(trial) || steady.Where(chosen.Contains).Any(Fails))
        {
            return true;
        }
        return chosen.Count < MostAssertions
            && steady.Where(sighting => !chosen.Contains(sighting)).FirstOrDefault(Fails) is { } telling
            && chosen.Add(telling);
    }

    /// <summary>Runs it just as it will be written, since one assertion may have rested on another.</summary>
    private Test? Confirmed(Test test)
    {
        var trial = new Trial(test.Sequence, Setting.Usual);
        if (!test.EndsAs(trial) || (test.Throws is null && test.Assertions is []))
        {
            return null;
        }
        if (Array.Find(test.Assertions, assertion => !assertion.HoldsAfter(trial)) is { } failed)
        {
            return Confirmed(
                test with { Assertions = [.. test.Assertions.Where(other => !ReferenceEquals(other, failed))] });
        }
        var isRaising = test.Assertions.Any(assertion => assertion.Throws is not null);
        var hits = isRaising ? Probes.TakeHits() : goals.ReachedBy(trial);
        // With no mutant to show whether a boundary matters, it is taken to.
        int[] reached = [.. RunsMutants ? goals.Among(hits) : GoalsAndBoundaries(hits)];
        var callees = test.Assertions.SelectMany(assertion => assertion.Actual.Flatten()).Select(input => input.Callee);
        var needsCulture = test.Sequence.Culture != "" || test.Sequence.Any(Traits.ReadsCulture)
            || callees.Any(callee => callee?.Is(Traits.ReadsCulture) == true)
            || OtherCultures.Where(Trial.HasCulture).Any(culture =>
                !(test with { Sequence = test.Sequence with { Culture = culture } }).PassesIn(Setting.Usual));
        return test with { Goals = reached, NeedsCulture = needsCulture, Complaint = Complaints.Of(trial.Thrown) };
    }
}
