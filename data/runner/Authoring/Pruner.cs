namespace Purity.Runner;

/// <summary>Finds the tests that others make needless, and those that rest on what ran before them.</summary>
internal static class Pruner
{
    private const int MostHeirs = 4;
    private const int AmpleSteps = 50_000;

    /// <summary>The indices of the tests whose goals others reach, and whose mutants others kill.</summary>
    /// <remarks>It yields null between them, so that its caller can stop it.</remarks>
    public static IEnumerable<int?> Needless(List<Test> tests, Goals goals)
    {
        var indices = Enumerable.Range(0, tests.Count).ToList();
        var reachers = tests.SelectMany(test => test.Goals!).GroupBy(goal => goal)
            .ToDictionary(group => group.Key, group => group.Count());
        var kills = tests.ConvertAll(test => test.Kills!.ToList());
        var byMethod = indices
            .SelectMany(index => tests[index].Goals!.Select(goal => (index, method: goals.MethodOf(goal))).Distinct())
            .ToLookup(pair => pair.method, pair => pair.index);
        HashSet<int> dropped = [];

        // Another test that kills the mutant is likeliest among the later ones of the same member.
        int? HeirOf(int index, int mutant) => byMethod[goals.MethodOf(mutant)]
            .Where(other => other != index && !dropped.Contains(other))
            .OrderByDescending(other => (tests[other].Sequence.Callee == tests[index].Sequence.Callee, other))
            .Take(MostHeirs)
            .Where(other => !tests[other].PassesIn(Setting.Mutated(mutant, AmpleSteps)))
            .Cast<int?>()
            .FirstOrDefault();

        foreach (var index in indices.OrderBy(index => kills[index].Count).ToList())
        {
            var isCovered = tests[index].Goals!.All(goal => reachers[goal] > 1);
            var heirs = (isCovered ? kills[index] : []).Select(mutant => HeirOf(index, mutant))
                .TakeWhile(heir => heir is not null).ToList();
            if (isCovered && heirs.Count == kills[index].Count)
            {
                heirs.Zip(kills[index]).ToList().ForEach(pair => kills[pair.First!.Value].Add(pair.Second));
                Array.ForEach(tests[index].Goals!, goal => reachers[goal]--);
                dropped.Add(index);
            }
            yield return dropped.Contains(index) ? index : null;
        }
    }

    /// <summary>
    /// In a new process, the indices of the tests that fail before any has written static state, or after.
    /// </summary>
    /// <remarks>
    /// Their values were recorded after all the search's writes, so one that passes here saw only caches.
    /// </remarks>
    public static IEnumerable<int?> Dependent(List<Test> tests)
    {
        var order = Enumerable.Range(0, tests.Count).OrderBy(index => tests[index].Sequence.Any(Traits.WritesStatic))
            .ToList();
        return order.Concat(order).Select(index => tests[index].PassesIn(Setting.Usual) ? (int?)null : index);
    }
}
