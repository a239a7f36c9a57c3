namespace Purity.Runner;

/// <summary>Varies the sequences that reach each surviving mutant, until one tells it from the real code.</summary>
internal sealed class Hunter(Goals goals, Explorer explorer, Author author)
{
    private const int MostWorkForMutant = 1500;
    private const int NeighboursTried = 3;

    private readonly Chance chance = explorer.Chance;

    private readonly Queue<Quarry> queue = new(explorer.Corpus.Holdings
        .Where(holding => holding.Key.IsFit)
        .SelectMany(goals.MutantsAmong, (holding, mutant) => new Quarry(mutant, holding.Key.Sequence))
        .DistinctBy(quarry => quarry.Mutant));

    /// <summary>Returns false when no mutant is left that is worth more work.</summary>
    public bool Advance()
    {
        if (queue.TryDequeue(out var quarry) && author.IsAlive(quarry.Mutant) && quarry.Work < MostWorkForMutant)
        {
            var start = Trial.Work;
            Trial.Take(() => Pursue(quarry));
            Trial.Waste();
            quarry.Work += Trial.Work - start;
            queue.Enqueue(quarry);
        }
        return queue.Count > 0;
    }

    private void Pursue(Quarry quarry)
    {
        explorer.AimAt(quarry.Parent, quarry.Lore ??= new Lore().Add(goals.CodeAround(quarry.Mutant)));
        // What a mutant does to private state may show only in a later call.
        var sequence = quarry.Work == 0 ? quarry.Parent
            : chance.Of(0.25) ? explorer.Variations.Continued(quarry.Parent)?.Trimmed()
            : explorer.Variations.Of(quarry.Parent);
        if (sequence is null || !explorer.Restraints.Allow(sequence)
            || Survey.Of(sequence, goals, explorer) is not { } survey)
        {
            return;
        }
        var alive = goals.MutantsAmong(survey.ReachedWith(survey.Sightings)).Where(author.IsAlive).ToList();
        if (alive.Remove(quarry.Mutant))
        {
            var isNoWorse = survey.All.Throws is null && survey.All.Sequence.Cost() <= quarry.Parent.Cost() + 6;
            quarry.Parent = isNoWorse && chance.Of(0.3) ? survey.All.Sequence : quarry.Parent;
            // A sequence that is new to one mutant is new to its neighbours too.
            var neighbours = alive.Take(NeighboursTried).Select(_ => chance.Pick(alive));
            neighbours.Prepend(quarry.Mutant).Distinct().ToList().ForEach(mutant => Try(survey, mutant));
        }
    }

    private void Try(Survey survey, int mutant)
    {
        bool Kills(Sequence simpler) => Survey.Of(simpler, goals, explorer) is { } other
            && other.All.Sequence.Steps.Length == simpler.Steps.Length && other.Tells(mutant);

        if (author.IsAlive(mutant) && survey.Tells(mutant) && survey.All.PassesIn(Setting.Usual))
        {
            author.Write(Shrinker.Shrink(survey.All.Sequence, Kills), [], mutant);
        }
    }

    private sealed class Quarry(int mutant, Sequence parent)
    {
        public int Mutant => mutant;

        public Sequence Parent { get; set; } = parent;

        public Lore? Lore { get; set; }

        public long Work { get; set; }
    }
}
