using System.Globalization;

namespace Purity.Runner;

/// <summary>Finds and changes what a sequence has written out: its scalars, cultures and collections.</summary>
internal static class Leaves
{
    private const int LongestCollection = 24;

    /// <summary>A literal, or a date or the like that is made of literals.</summary>
    public static bool IsScalar(Input input) => input switch
    {
        { Kind: InputKind.Formula, Type: { } type } =>
            Scalars.Include(type) && !Literals.CanSpell(type) && input.Parts.All(IsScalar),
        _ => input.Kind == InputKind.Constant,
    };

    public static List<Input> Of(Input[] inputs, List<Input>? found = null)
    {
        found ??= [];
        foreach (var input in inputs)
        {
            var isWhole = IsScalar(input) || (input.Kind == InputKind.Formula && input.Type == typeof(CultureInfo));
            if (isWhole || input is { Kind: InputKind.Collection, Type.IsVariableBoundArray: false })
            {
                found.Add(input);
            }
            Of(isWhole ? [] : input.Parts, found);
        }
        return found;
    }

    public static object ValueOf(Input scalar) => scalar.Evaluate(default)!;

    /// <summary>Null if there is no such value, or no short way to write it.</summary>
    public static Sequence? With(Sequence sequence, Input scalar, object? value) =>
        value is not null && Scalars.Spell(value) is { } spelled ? sequence.Replace(scalar, spelled) : null;

    /// <summary>Any new items are like the old, so an empty collection stays so.</summary>
    public static Sequence? Resized(Sequence sequence, Input collection, decimal size, Supplies supplies)
    {
        var (chance, items) = (supplies.Chance, collection.Parts.ToList());
        if (size is < 0 or > LongestCollection || items is [])
        {
            return null;
        }
        while (items.Count > size)
        {
            items.RemoveAt(chance.Below(items.Count));
        }
        while (items.Count < size)
        {
            var like = chance.Pick(collection.Parts);
            var item = IsScalar(like) && chance.Of(0.7) ? Scalars.Spell(supplies.Constants.Draw(like.Type!, "")) : null;
            items.Insert(chance.Below(items.Count + 1), item ?? like with { });
        }
        return sequence.Replace(collection, collection with { Items = [.. items] });
    }
}
