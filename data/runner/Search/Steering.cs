using System.Globalization;

namespace Purity.Runner;

/// <summary>
/// Gives one operand of a comparison the other's value, or nearly, by changing where it may come from.
/// </summary>
internal sealed class Steering(Supplies supplies)
{
    private const int LongestText = 80;
    private const decimal Huge = 1e20m;

    /// <summary>Guesses at how far a constant must move for an operand to move by one.</summary>
    private static readonly decimal[] Slopes =
        [1, 1, 1, 1m / 2, 1m / 3, 1m / 7, 1m / 12, 1m / 60, 1m / 365, 10, 100, 1000];

    private readonly Chance chance = supplies.Chance;

    /// <summary>Null if the change that it drew does not apply.</summary>
    public Sequence? Toward(Sequence sequence, Comparison missed)
    {
        var (from, to) = chance.Of(0.7) ? (missed.Left, missed.Right) : (missed.Right, missed.Left);
        var leaves = Leaves.Of(sequence.Steps).FindAll(leaf => leaf.Type != typeof(CultureInfo));
        return (Constants.NumberIn(from), Constants.NumberIn(to)) switch
        {
            _ when leaves is [] => null,
            ({ } actual and > -Huge and < Huge, { } wanted and > -Huge and < Huge) =>
                TowardNumber(sequence, leaves, actual, wanted + chance.OneOf(0, 0, 1, -1)),
            _ => TowardValue(sequence, leaves.FindAll(leaf => leaf.Type == from.GetType()), from, to),
        };
    }

    private Sequence? TowardValue(Sequence sequence, List<Input> alike, object from, object to)
    {
        if (from is string { Length: > 0 } part
            && alike.FindAll(leaf => ((string)Leaves.ValueOf(leaf)).Contains(part)) is [_, ..] containing)
        {
            var holder = chance.Pick(containing);
            return Leaves.With(sequence, holder, ((string)Leaves.ValueOf(holder)).Replace(part, (string)to));
        }
        var same = alike.FindAll(leaf => Leaves.ValueOf(leaf).Equals(from));
        var value = chance.Of(0.6) ? to : supplies.Constants.Vary(to);
        return alike is [] ? null : Leaves.With(sequence, chance.Pick(same is [] ? alike : same), value);
    }

    /// <summary>If no constant has the operand's value, the operand is taken to be proportional to any one.</summary>
    private Sequence? TowardNumber(Sequence sequence, List<Input> leaves, decimal actual, decimal wanted)
    {
        var sources = leaves.FindAll(leaf => MayBeSource(leaf, actual));
        var isFound = sources is [_, ..] && chance.Of(0.8);
        var chosen = chance.Pick(isFound ? sources : leaves);
        var gap = (wanted - actual) * (isFound ? 1 : chance.OneOf(1, 1, 1, -1) * chance.Pick(Slopes));
        if (chosen.Kind == InputKind.Collection)
        {
            return Leaves.Resized(sequence, chosen, chosen.Parts.Length + gap, supplies);
        }
        return Leaves.With(sequence, chosen, Leaves.ValueOf(chosen) switch
        {
            string text => TowardInText(text, actual, wanted),
            var value when Constants.NumberIn(value) is { } number and > -Huge and < Huge =>
                Constants.As(chosen.Type!, Short(number + gap)),
            var value => supplies.Constants.Vary(value),
        });
    }

    private static bool MayBeSource(Input leaf, decimal number) => leaf switch
    {
        { Kind: InputKind.Collection } => leaf.Parts.Length == number,
        _ when Leaves.ValueOf(leaf) is string text =>
            text.Length == number || text.Any(character => character == number) || text.Contains(Digits(number)),
        _ => Constants.NumberIn(Leaves.ValueOf(leaf)) == number,
    };

    /// <summary>The number may be one of its characters, or be written in it, or be its length.</summary>
    private string? TowardInText(string text, decimal actual, decimal wanted)
    {
        var places = Enumerable.Range(0, text.Length).Where(place => text[place] == actual).ToList();
        var isCharacter = wanted is >= 0 and <= char.MaxValue;
        if (places is [_, ..] && isCharacter)
        {
            var place = chance.Pick(places);
            return $"{text[..place]}{(char)wanted}{text[(place + 1)..]}";
        }
        if (text.Contains(Digits(actual)) && chance.Of(0.7))
        {
            return text.Replace(Digits(actual), Digits(wanted));
        }
        if (text.Length + wanted - actual is >= 0 and <= LongestText and var length && chance.Of(0.7))
        {
            return text.PadRight((int)length, text.LastOrDefault('a'))[..(int)length];
        }
        return isCharacter ? text + (char)wanted : null;
    }

    /// <summary>A slope leaves many digits, and a `decimal` keeps even its trailing zeros.</summary>
    private static decimal Short(decimal number) =>
        decimal.Parse(number.ToString("0.######", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture);

    private static string Digits(decimal number) => number.ToString(CultureInfo.InvariantCulture);
}
