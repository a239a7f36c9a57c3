namespace Purity.Runner;

/// <summary>The search's one source of randomness.</summary>
internal sealed class Chance(int seed)
{
    private readonly Random random = new(seed);

    public bool Of(double share) => random.NextDouble() < share;

    public int Below(int limit) => random.Next(limit);

    /// <summary>As <see cref="Below"/>, but a high number is likelier than a low one.</summary>
    public int Late(int limit) => Math.Max(Below(limit), Below(limit));

    public T Pick<T>(IReadOnlyList<T> options) => options[random.Next(options.Count)];

    public T OneOf<T>(params T[] options) => Pick(options);
}
