namespace Purity.Runner;

/// <summary>What can be told of an object without running any of its code.</summary>
/// <param name="Exact">The handle of its type, or null if it is null.</param>
/// <param name="Text">That of a primitive, a string or an enum.</param>
internal sealed record Value(string? Exact, string? Text, long Digest)
{
    private const int LongestText = 2000;

    public static Value Of(object? value) => value switch
    {
        null => new(null, null, 0),
        _ => new(Handles.Of(value.GetType()), TextOf(value), Digests.Of(value)),
    };

    private static string? TextOf(object? value) =>
        value is null or string { Length: > LongestText } || !Literals.CanSpell(value.GetType())
            ? null
            : Literals.Spell(value);
}
