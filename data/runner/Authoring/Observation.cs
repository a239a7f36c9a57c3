using System.Collections;

namespace Purity.Runner;

/// <summary>What a test could assert.</summary>
/// <param name="Variable">The one that it starts from.</param>
/// <param name="Expected">The value, unless it throws.</param>
/// <param name="IsUnchanged">Whether it held before the call under test too.</param>
internal sealed record Observation(
    int Variable, Input Actual, Input? Expected, Type? Throws = null, bool IsUnchanged = false)
{
    private const int MostItems = 12;
    private const int LongestItems = 110;

    /// <summary>A scalar, null, or a short array or list of those. Null for anything else.</summary>
    public static Input? Spell(object? value, Type type)
    {
        if (value is null)
        {
            return new(InputKind.Null, type);
        }
        if (value is not IList { Count: <= MostItems } list || value is Array { Rank: > 1 }
            || Shapes.ElementOf(type) is not { } element)
        {
            return Scalars.Spell(value);
        }
        var items = list.Cast<object?>().Select(item => item is null ? Input.Nothing(element) : Scalars.Spell(item))
            .ToList();
        return items.Contains(null) || items.Sum(item => item!.Flatten().Sum(LengthOf)) > LongestItems
            ? null
            : Collections.Literal(element.MakeArrayType(), [.. items.OfType<Input>()]);
    }

    /// <summary>Whether the assertion would pass after this run.</summary>
    public bool HoldsAfter(Trial trial)
    {
        object? value = null;
        var error = trial.Attempt(() => value = Actual.Evaluate(trial.Frame));
        return !Probes.IsExhausted
            && (Throws is null
                ? error is null && Expected!.Matches(Spell(value, Actual.Type!))
                : error?.GetType() == Throws);
    }

    private static int LengthOf(Input part) => 2 + (part.Kind == InputKind.Constant ? part.Text!.Length : 8);
}
