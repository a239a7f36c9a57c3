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
        var holders = tests.SelectMany((test, index) => test.Goals!, (test, goal) => goal).CountBy();
        var kills = tests.ConvertAll(test => test.Kills!.ToList());
        var near = tests.SelectMany((test, index) => test.Goals!.Select(goal => (Method: goals.CodeAround(goal).FirstOrDefault()?.First, Index: index)).Distinct())
            .ToLookup(pair => pair.Method, pair => pair.Index);
        HashSet<int> dropped = [];
        foreach (var index in Enumerable.Range(0, tests.Count).OrderBy(index => kills[index].Count).ToList())
        {
            yield return null;
            int? HeirOf(int mutant) => near[goals.CodeAround(mutant).First().First]
                .Where(other => other != index && !dropped.Contains(other))
                .OrderBy(other => tests[other].Sequence.Callee != tests[index].Sequence.Callee).ThenByDescending(other => other)
                .Take(MostHeirs).Cast<int?>()
                .FirstOrDefault(other => !tests[other!.Value].PassesIn(Author.Mutated(mutant, AmpleSteps)));
            if (tests[index].Goals!.All(goal => holders[goal] > 1)
                && kills[index].Select(HeirOf).TakeWhile(heir => heir is not null).ToList() is var heirs
                && heirs.Count == kills[index].Count)
            {
                heirs.Zip(kills[index]).ToList().ForEach(pair => kills[pair.First!.Value].Add(pair.Second));
                Array.ForEach(tests[index].Goals!, goal => holders[goal]--);
                dropped.Add(index);
                yield return index;
            }
        }
    }

    /// <summary>In a new process, the indices of the tests that fail before any has written static state, or after.</summary>
    /// <remarks>Their values were recorded after all the search's writes, so one that passes here saw only caches.</remarks>
    public static IEnumerable<int?> Dependent(List<Test> tests)
    {
        var order = Enumerable.Range(0, tests.Count).OrderBy(index => tests[index].Sequence.Any(Traits.WritesStatic)).ToList();
        return order.Concat(order).Select(index => tests[index].PassesIn(Setting.Usual) ? (int?)null : index);
    }

    private static Dictionary<int, int> CountBy(this IEnumerable<int> goals) =>
        goals.GroupBy(goal => goal).ToDictionary(group => group.Key, group => group.Count());
}
