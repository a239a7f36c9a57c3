using System.Collections;

namespace Purity.Runner;

/// <summary>Enumerates the start of a sequence, and says which expressions would show it.</summary>
internal sealed class SequenceView
{
    private const int ItemsTaken = 6;
    private const int ItemsOpened = 4;

    private readonly Input sequence;
    private readonly Type type;
    private readonly Type element;
    private readonly List<object?> items = [];
    private readonly Exception? error;

    public SequenceView(Input sequence, Trial trial)
    {
        (this.sequence, type, element) = (sequence, sequence.Type!, Collections.ElementOf(sequence.Type!)!);
        error = trial.Attempt(() =>
        {
            var all = ((IEnumerable)sequence.Evaluate(trial.Frame)!).Cast<object?>();
            // One at a time, to keep those that come before an exception.
            foreach (var item in all.Take(Trial.MostItems + 1))
            {
                items.Add(item);
            }
        });
        Probes.TakeHits();
    }

    private bool IsWhole => error is null && items.Count <= Trial.MostItems;

    private bool FitsOneLine => IsWhole && (items is [] || (!IsDictionary && CanSpell(items)));

    private bool IsDictionary => Layout.IsFramework(type) && type.Name.EndsWith("Dictionary`2");

    /// <summary>A set promises no order.</summary>
    private bool IsSet => Layout.IsFramework(type) && type.Name.Contains("Set`") && Literals.CanSpell(element);

    private List<object?> Start => items.GetRange(0, Math.Min(items.Count, ItemsTaken));

    /// <summary>Null unless enumerating it throws what a test may expect.</summary>
    public Observation? Raising(int variable) =>
        error is not null && Trial.IsExpectable(error) && Callability.IsNameable(element)
            ? new(variable, ToArray(sequence), null, error.GetType())
            : null;

    /// <summary>All its items; or else how many there are, and the first few.</summary>
    public IEnumerable<Input> Summaries()
    {
        var ofElements = typeof(IEnumerable<>).MakeGenericType(element);
        if (FitsOneLine)
        {
            yield return ToArray(IsSet ? Formulas.Order.Of(ofElements, sequence) : sequence);
            yield break;
        }
        if (IsWhole)
        {
            yield return Formulas.Count.Of(typeof(int), sequence);
        }
        if (items is not [] && !IsDictionary && !IsSet && CanSpell(Start))
        {
            yield return ToArray(Formulas.Take.Of(ofElements, sequence, Input.Of(Start.Count)));
        }
    }

    /// <summary>Some that no summary shows. The last comes first, since in a list of events it is the newest.</summary>
    public IEnumerable<Input> Items()
    {
        if (FitsOneLine || IsSet)
        {
            return [];
        }
        if (IsDictionary && items.Take(ItemsOpened).Select(KeyOf).ToList() is var keys && !keys.Contains(null))
        {
            return keys.Select(key => Formulas.Index.Of(element.GenericTypeArguments[1], sequence, key!));
        }
        var first = Enumerable.Range(0, CanSpell(Start) ? 0 : Math.Min(items.Count, ItemsOpened));
        var item = type.IsArray || Layout.IsInstance(type, typeof(List<>)) ? Formulas.Index : Formulas.ElementAt;
        return (IsWhole ? first.Prepend(items.Count - 1).Distinct() : first)
            .Select(place => item.Of(element, sequence, Input.Of(place)));
    }

    private static Input? KeyOf(object? pair) =>
        pair!.GetType().GetProperty("Key")!.GetValue(pair) is { } key ? Scalars.Spell(key) : null;

    private bool CanSpell(List<object?> some) => Observation.Spell(some, element.MakeArrayType()) is not null;

    private Input ToArray(Input source) => Formulas.ToArray.Of(element.MakeArrayType(), source);
}
