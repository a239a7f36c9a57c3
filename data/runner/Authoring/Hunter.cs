namespace Purity.Runner;

/// <summary>Varies the sequences that reach each surviving mutant, until one tells it from the real code.</summary>
internal sealed class Hunter
{
    private const int MostWorkForMutant = 1500;
    private const int MutantsForSequence = 4;

    private readonly (Goals Goals, Explorer Explorer, Author Author) stage;
    private readonly Queue<Quarry> queue = new();
    private readonly Dictionary<int, Quarry> byMutant = [];

    public Hunter(Goals goals, Explorer explorer, Author author)
    {
        stage = (goals, explorer, author);
        foreach (var holder in explorer.Corpus.Holdings.Where(holder => holder.Key.IsFit))
        {
            foreach (var mutant in goals.MutantsAmong(holder).Where(author.IsAlive).Where(mutant => !byMutant.ContainsKey(mutant)))
            {
                queue.Enqueue(byMutant[mutant] = new(mutant, holder.Key.Sequence));
            }
        }
    }

    /// <summary>Returns false when no mutant is left that is worth more work.</summary>
    public bool Advance()
    {
        var (goals, explorer, author) = stage;
        if (!queue.TryDequeue(out var quarry))
        {
            return false;
        }
        if (author.IsAlive(quarry.Mutant) && quarry.Work < MostWorkForMutant)
        {
            var start = Trial.Work;
            explorer.AimAt(quarry.Parent.Callee, quarry.Lore ??= new Lore().Add(goals.CodeAround(quarry.Mutant)));
            // What a mutant does to private state may show only in a later call.
            var sequence = quarry.Work == 0 ? quarry.Parent
                : explorer.Chance.Of(0.25) ? explorer.Variations.Continued(quarry.Parent)?.Trimmed()
                : explorer.Variations.Of(quarry.Parent);
            Trial.Waste();
            if (sequence is not null && explorer.Restraints.Allow(sequence))
            {
                Try(sequence, quarry);
            }
            quarry.Work += Trial.Work - start;
            queue.Enqueue(quarry);
        }
        return true;
    }

    private void Try(Sequence sequence, Quarry quarry)
    {
        var (goals, explorer, author) = stage;
        if (author.Survey(sequence) is not var (all, sightings, reached, steps))
        {
            return;
        }
        var alive = goals.MutantsAmong([.. reached, .. sightings.SelectMany(sighting => sighting.Hits)]).Where(author.IsAlive).ToList();
        if (!alive.Remove(quarry.Mutant))
        {
            return;
        }
        if (all.Throws is null && all.Sequence.Cost() <= quarry.Parent.Cost() + 6 && explorer.Chance.Of(0.3))
        {
            quarry.Parent = all.Sequence;
        }
        // A sequence that is new to one mutant is new to its neighbours too.
        var others = Enumerable.Range(0, Math.Min(alive.Count, MutantsForSequence - 1)).Select(_ => explorer.Chance.Pick(alive));
        foreach (var mutant in others.Prepend(quarry.Mutant).Distinct().ToList().Where(author.IsAlive))
        {
            if (!all.PassesIn(Author.Mutated(mutant, steps)) && all.PassesIn(Setting.Usual))
            {
                author.Write(Shrinker.Shrink(all.Sequence, simpler => Kills(simpler, mutant)), [], mutant);
            }
        }
    }

    private bool Kills(Sequence sequence, int mutant) =>
        stage.Author.Survey(sequence) is var (all, _, _, steps)
        && all.Sequence.Steps.Length == sequence.Steps.Length && !all.PassesIn(Author.Mutated(mutant, steps));

    private sealed class Quarry(int mutant, Sequence parent)
    {
        public int Mutant => mutant;

        public Sequence Parent { get; set; } = parent;

        public Lore? Lore { get; set; }

        public long Work { get; set; }
    }
}
