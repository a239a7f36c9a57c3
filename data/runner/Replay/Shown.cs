using System.Globalization;
using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>A value that an assertion met, written as C# with types named as by <see cref="TypeNames"/>.</summary>
/// <remarks>It runs none of the user's code.</remarks>
/// <param name="IsExact">Whether the text is an expression of that very value, and not just a description.</param>
/// <param name="Count">How many items it has, if it is a sequence.</param>
internal sealed record Shown(string Text, bool IsExact = true, int? Count = null)
{
    private const int MostItems = 30;
    private const int LongestText = 400;

    public static Shown Of(object? value) => value switch
    {
        null => new("null"),
        string { Length: > LongestText } text => new($"\"{Literals.Spell(text[..LongestText])}...", IsExact: false),
        string => new($"\"{Literals.Spell(value)}\""),
        '\'' => new(@"'\''"),
        char => new($"'{Literals.Spell(value)}'"),
        Enum => new(OfEnum(TypeNames.Of(value.GetType()), Literals.Spell(value))),
        _ when Literals.CanSpell(value.GetType()) => new(OfNumber(value, Literals.Spell(value))),
        _ when !Layout.IsFramework(value.GetType()) => Described(value),
        Type type => new($"typeof({TypeNames.Of(type)})"),
        Array { Rank: 1 } items => OfItems([.. items.Cast<object?>()]),
        List<object?> items => OfItems(items),
        ITuple tuple => OfTuple([.. Enumerable.Range(0, tuple.Length).Select(index => Of(tuple[index]))]),
        DateTime or DateTimeOffset or DateOnly or TimeOnly => Formatted(value, "O"),
        _ when Layout.IsScalar(value.GetType()) => Formatted(value, null),
        _ => Described(value),
    };

    public static Shown Name(Type type) => new(TypeNames.Of(type));

    private static string OfEnum(string type, string names) => names[0] is '-' or (>= '0' and <= '9')
        ? $"({type})({names})"
        : string.Join(" | ", names.Split(", ").Select(name => $"{type}.{name}"));

    private static string OfNumber(object value, string text) => (value, text) switch
    {
        (double or float, "NaN") => $"{TypeNames.Of(value.GetType())}.NaN",
        (double or float, "Infinity") => $"{TypeNames.Of(value.GetType())}.PositiveInfinity",
        (double or float, "-Infinity") => $"{TypeNames.Of(value.GetType())}.NegativeInfinity",
        (double, _) => text.Contains('.') || text.Contains('E') ? text : $"{text}.0",
        (float, _) => $"{text}f",
        (decimal, _) => $"{text}m",
        (long, _) => $"{text}L",
        (uint, _) => $"{text}U",
        (ulong, _) => $"{text}UL",
        (int or bool, _) => text,
        _ => $"({TypeNames.Of(value.GetType())})({text})",
    };

    private static Shown OfItems(List<object?> items)
    {
        var shown = items.Take(MostItems).Select(Of).ToList();
        var text = string.Join(", ", shown.Select(item => item.Text)) + (items.Count > MostItems ? ", ..." : "");
        var isExact = items.Count <= MostItems && shown.All(item => item.IsExact);
        return new(items is [] ? "{ }" : $"new[] {{ {text} }}", isExact, items.Count);
    }

    private static Shown OfTuple(List<Shown> items) =>
        new($"({string.Join(", ", items.Select(item => item.Text))})", items.All(item => item.IsExact));

    private static Shown Formatted(object value, string? format) =>
        new(((IFormattable)value).ToString(format, CultureInfo.InvariantCulture), IsExact: false);

    private static Shown Described(object value) => new($"a {TypeNames.Of(value.GetType())}", IsExact: false);
}
