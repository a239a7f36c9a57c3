namespace Purity.Runner;

/// <summary>All that could be asserted of a sequence.</summary>
/// <param name="All">A test that asserts it all.</param>
/// <param name="Reached">The goals that its steps reach.</param>
/// <param name="Steps">How many steps of the code it takes.</param>
internal sealed record Survey(Test All, List<Sighting> Sightings, int[] Reached, long Steps)
{
    /// <summary>Null if the sequence can be no test.</summary>
    public static Survey? Of(Sequence sequence, Goals goals, Explorer explorer)
    {
        var trial = new Trial(sequence, Setting.Usual);
        if (trial.Flaw != Flaw.None || trial.HadAccident || !trial.Sequence.Callee.Is(Traits.Selected))
        {
            return null;
        }
        var reached = goals.ReachedBy(trial);
        var sightings = trial.Thrown is null ? new Observer(trial, explorer).Look() : [];
        Observation[] assertions = [.. sightings.Select(sighting => sighting.Observation)];
        var all = new Test(trial.Sequence, trial.Thrown?.GetType(), assertions);
        return trial.Flaw == Flaw.None ? new(all, sightings, reached, Probes.Steps) : null;
    }

    public IEnumerable<int> ReachedWith(IEnumerable<Sighting> chosen) =>
        Reached.Concat(chosen.SelectMany(sighting => sighting.Hits));

    /// <summary>Whether anything that could be asserted tells the mutant from the real code.</summary>
    public bool Tells(int mutant) => !All.PassesIn(Setting.Mutated(mutant, Steps));
}
