namespace Purity.Runner;

/// <summary>Reads the probe map: what a test is worth keeping for, and which mutants it may kill.</summary>
/// <remarks>
/// A goal is a probe, or else a member's returning normally when it is the call under test. A mutant has the number of
/// a probe at its site.
/// </remarks>
internal sealed class Goals
{
    private readonly ProbeMap map;
    private readonly int[] methodOf;
    private readonly bool[] isWanted;
    private readonly Dictionary<string, int> returning;
    private readonly ILookup<string, ProbedMethod> initialisers;

    public Goals(Briefing briefing)
    {
        map = briefing.Map;
        returning = briefing.Members.Where(member => member.Value.HasFlag(Traits.Untested)).Select(member => member.Key)
            .Order(StringComparer.Ordinal).Select((id, index) => (id, map.Kinds.Length + index)).ToDictionary();
        (methodOf, isWanted) = (new int[map.Kinds.Length], new bool[map.Kinds.Length + returning.Count]);
        Array.Fill(isWanted, true);
        foreach (var (index, method) in map.Methods.Select((method, index) => (index, method)))
        {
            methodOf.AsSpan(method.First, method.Count).Fill(index);
        }
        foreach (var method in briefing.Unwanted.Select(index => map.Methods[index]))
        {
            isWanted.AsSpan(method.First, method.Count).Clear();
        }
        foreach (var probe in Enumerable.Range(0, map.Kinds.Length).Where(probe => KindOf(probe) == ProbeKind.Store))
        {
            isWanted[probe] = false;
        }
        Array.ForEach(briefing.Covered, probe => isWanted[probe] = isWanted[Canonical(probe)] = false);
        initialisers = map.Methods.Where(method => method.Id.EndsWith("#cctor", StringComparison.Ordinal))
            .ToLookup(method => method.Owner);
    }

    public int Count => isWanted.Length;

    public bool IsWanted(int goal) => isWanted[goal];

    public ProbeKind? KindOf(int goal) => goal < map.Kinds.Length ? (ProbeKind)map.Kinds[goal] : null;

    /// <summary>The probes hit since they were last taken, and the goal of a call that returned.</summary>
    public int[] ReachedBy(Trial trial) =>
        trial.Failure is null
            && trial.Sequence.Callee is { Form: not (Form.Getter or Form.Setter or Form.Field) } callee
        && returning.TryGetValue(callee.Id, out var goal)
            ? [.. Probes.TakeHits(), goal]
            : Probes.TakeHits();

    /// <summary>Those that are worth a test. Equal operands are not, unless they kill a mutant.</summary>
    public HashSet<int> Among(IEnumerable<int> reached) =>
        [.. reached.Where(goal => KindOf(goal) != ProbeKind.Site).Select(Canonical).Where(IsWanted)];

    /// <summary>Those for equal operands. Each has the number of the mutant that moves its boundary.</summary>
    public IEnumerable<int> BoundariesAmong(IEnumerable<int> reached) =>
        reached.Where(goal => KindOf(goal) is ProbeKind.EqualAsLess or ProbeKind.EqualAsGreater && IsWanted(goal));

    /// <summary>The probes of all the outcomes of the comparison that has this one.</summary>
    public (int First, int Count) OutcomesWith(int goal) => KindOf(goal) switch
    {
        ProbeKind.False => (goal, 2),
        ProbeKind.True => (goal - 1, 2),
        ProbeKind.Less => (goal, 3),
        ProbeKind.EqualAsLess or ProbeKind.EqualAsGreater => (goal - 1, 3),
        ProbeKind.Greater => (goal - 2, 3),
        _ => (goal, 0),
    };

    /// <summary>For a statement, the next in its method.</summary>
    public int? After(int goal) => KindOf(goal) == ProbeKind.Statement
        && map.Methods[methodOf[goal]].Statements is var statements
        && Array.BinarySearch(statements, goal) + 1 is var place && place < statements.Length
            ? statements[place]
            : null;

    /// <summary>Those that would have changed what was run.</summary>
    public IEnumerable<int> MutantsAmong(IEnumerable<int> reached) =>
        reached.Where(IsWanted).SelectMany(MutantsAt).Distinct();

    /// <summary>The index of the method that holds a probe.</summary>
    public int? MethodOf(int goal) => goal < methodOf.Length ? methodOf[goal] : null;

    /// <summary>The method that holds a probe, and its type's initialiser, which may fill its tables.</summary>
    public IEnumerable<ProbedMethod> CodeAround(int goal) =>
        MethodOf(goal) is { } index ? initialisers[map.Methods[index].Owner].Prepend(map.Methods[index]) : [];

    private int[] MutantsAt(int goal) => KindOf(goal) switch
    {
        ProbeKind.Site => [goal],
        ProbeKind.EqualAsLess or ProbeKind.EqualAsGreater => [goal - 1, goal],
        _ => OutcomesWith(goal) is (var first, > 0) ? [first] : [],
    };

    private int Canonical(int goal) => KindOf(goal) switch
    {
        ProbeKind.EqualAsLess => goal - 1,
        ProbeKind.EqualAsGreater => goal + 1,
        _ => goal,
    };
}
