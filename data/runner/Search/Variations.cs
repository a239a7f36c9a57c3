using System.Globalization;

namespace Purity.Runner;

/// <summary>Makes a sequence that is a little unlike a given one.</summary>
/// <param name="agenda">Has the calls that may be added.</param>
internal sealed class Variations(Supplies supplies, Agenda agenda)
{
    private const int LongestSequence = 30;
    private const int LongestCollection = 24;

    /// <summary>Guesses at how far a constant must move for an operand to move by one.</summary>
    private static readonly decimal[] Slopes = [1, 1, 1, 1m / 2, 1m / 3, 1m / 7, 1m / 12, 1m / 60, 1m / 365, 10, 100, 1000];

    private readonly Chance chance = supplies.Chance;

    public static bool IsScalar(Input input) => input.Kind == InputKind.Constant
        || (input is { Kind: InputKind.Formula, Type: { } type } && Scalars.Include(type) && input.Parts.All(IsScalar));

    /// <summary>Null if the change that it drew does not apply.</summary>
    /// <param name="missed">Operands that would have taken another branch, had they been equal or crossed.</param>
    public Sequence? Of(Sequence sequence, Comparison? missed = null)
    {
        var varied = missed is not null && Briefing.Current.IsContained && chance.Of(0.5) ? Toward(sequence, missed) : Once(sequence);
        while (varied is not null && chance.Of(0.3))
        {
            varied = Once(varied) ?? varied;
        }
        return varied?.Steps.Length <= LongestSequence ? varied.Trimmed() : null;
    }

    /// <summary>With one more call, on or with one of its objects.</summary>
    public Sequence? Continued(Sequence sequence)
    {
        var draft = new Draft(supplies, sequence.Steps);
        return AddCall(draft, callee => true) ? sequence with { Steps = [.. draft.Steps] } : null;
    }

    private Sequence? Once(Sequence sequence) => chance.Below(20) switch
    {
        0 => Unified(sequence),
        < 8 => WithOtherConstant(sequence) ?? WithOtherArgument(sequence),
        < 13 => WithOtherArgument(sequence),
        < 15 => WithOtherItems(sequence) ?? WithWrite(sequence),
        < 18 => WithWrite(sequence) ?? WithOtherConstant(sequence),
        18 => sequence.Any(Traits.ReadsCulture) ? sequence with { Culture = supplies.Constants.Culture() } : Repeated(sequence),
        _ => Repeated(sequence),
    };

    /// <summary>Its scalars, collections and cultures. Most often only those of one step, and that a late one.</summary>
    private List<Input> Leaves(Sequence sequence, bool isWhole)
    {
        List<Input> leaves = [];
        void Visit(Input input)
        {
            var isLeaf = IsScalar(input) || (input.Kind == InputKind.Formula && input.Type == typeof(CultureInfo));
            if (isLeaf || input is { Kind: InputKind.Collection, Type.IsVariableBoundArray: false })
            {
                leaves.Add(input);
            }
            Array.ForEach(isLeaf ? [] : input.Parts, Visit);
        }
        Array.ForEach(isWhole ? sequence.Steps : sequence.Steps[^1..], Visit);
        return leaves;
    }

    private static object ValueOf(Input scalar) => scalar.Evaluate(new([]))!;

    private static Sequence? With(Sequence sequence, Input scalar, object? value) =>
        value is not null && Scalars.Spell(value) is { } spelled ? sequence.Replace(scalar, spelled) : null;

    private Sequence? WithOtherConstant(Sequence sequence)
    {
        if (Leaves(sequence, chance.Of(0.6)).FindAll(leaf => leaf.Kind != InputKind.Collection) is not [_, ..] leaves)
        {
            return null;
        }
        var leaf = chance.Pick(leaves);
        return leaf.Type == typeof(CultureInfo)
            ? sequence.Replace(leaf, FrameworkValues.Of(leaf.Type, new(supplies, []))!)
            : With(sequence, leaf, chance.Of(0.1) && chance.Pick(leaves) is var other && other.Type == leaf.Type
                ? ValueOf(other)
                : supplies.Constants.Vary(ValueOf(leaf)));
    }

    /// <summary>With all its constants of one type made equal, as keys and codes that must match have to be.</summary>
    private Sequence? Unified(Sequence sequence)
    {
        var leaves = Leaves(sequence, isWhole: true).FindAll(IsScalar);
        return leaves is [_, _, ..] && chance.Pick(leaves) is var model
            ? leaves.Where(leaf => leaf.Type == model.Type).Aggregate(sequence, (unified, leaf) => unified.Replace(leaf, model with { }))
            : null;
    }

    private Sequence? WithOtherItems(Sequence sequence) =>
        Leaves(sequence, isWhole: true).FindAll(leaf => leaf.Parts is not [] && leaf.Kind == InputKind.Collection) is [_, ..] collections
        && chance.Pick(collections) is var collection
            ? Resized(sequence, collection, collection.Parts.Length + chance.OneOf(-1, -1, 1, 1, 2, 4))
            : null;

    private Sequence? Resized(Sequence sequence, Input collection, decimal size)
    {
        List<Input> items = [.. collection.Parts];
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

    private Sequence? WithOtherArgument(Sequence sequence)
    {
        var index = chance.Of(0.6) ? sequence.Steps.Length - 1 : chance.Below(sequence.Steps.Length);
        var (step, draft) = (sequence.Steps[index], new Draft(supplies, sequence.Steps[..index]));
        if (step.Parts is [] || (step.Callee is null && step.Kind != InputKind.Stub))
        {
            return null;
        }
        var place = chance.Below(step.Parts.Length);
        var given = step.Callee is not { } callee ? draft.Draw(Stub.ResultOf(Stub.Answered(step.Type!)[place])!)
            : place < callee.Receivers ? draft.Receiver(callee)
            : draft.Argument(callee, callee.Slots[place - callee.Receivers]);
        if (given is null)
        {
            return null;
        }
        var added = draft.Steps.Count - index;
        var changed = step with { Items = [.. step.Parts[..place], given, .. step.Parts[(place + 1)..]] };
        var later = sequence.Steps[(index + 1)..].Select(next => Sequence.Shifted(next, index, added));
        return sequence with { Steps = [.. draft.Steps, changed, .. later] };
    }

    /// <summary>With an earlier call that changes one of its objects. A pure call would change nothing.</summary>
    private Sequence? WithWrite(Sequence sequence)
    {
        var index = chance.Of(0.6) ? sequence.Steps.Length - 1 : chance.Below(sequence.Steps.Length);
        var draft = new Draft(supplies, sequence.Steps[..index]);
        var used = sequence.Steps[index].Parts.Where(input => input.Kind == InputKind.Variable).Select(input => input.Index!.Value).ToList();
        int? variable = used is [] || chance.Of(0.2) ? null : chance.Of(0.5) ? used[0] : chance.Pick(used);
        return AddCall(draft, callee => !callee.IsPure, variable) ? Inserted(sequence, index, [.. draft.Steps]) : null;
    }

    /// <summary>With one of its writes made twice, or not at all.</summary>
    private Sequence? Repeated(Sequence sequence)
    {
        var index = chance.Below(sequence.Steps.Length);
        return sequence.Steps[index].Callee?.IsPure != false ? null
            : index < sequence.Steps.Length - 1 && !sequence.Uses(index) && chance.Of(0.5) ? sequence.Without(index)
            : Inserted(sequence, index, sequence.Steps[..(index + 1)]);
    }

    /// <param name="start">Takes the place of the steps before the index.</param>
    private static Sequence Inserted(Sequence sequence, int index, Input[] start) => sequence with
    {
        Steps = [.. start, .. sequence.Steps[index..].Select(step => Sequence.Shifted(step, index, start.Length - index))],
    };

    private bool AddCall(Draft draft, Predicate<Callable> isFit, int? preferred = null)
    {
        for (var attempt = 0; attempt < 4 && draft.Steps.Count > 0; attempt++)
        {
            var variable = (attempt == 0 ? preferred : null) ?? Math.Max(chance.Below(draft.Steps.Count), chance.Below(draft.Steps.Count));
            if (draft.Steps[variable] is { Type: { } type, Kind: not InputKind.Stub }
                && agenda.MembersOf(type).FindAll(isFit) is [_, ..] members)
            {
                return draft.Add(chance.Pick(members), Input.Variable(variable, type));
            }
        }
        return false;
    }

    /// <summary>Gives one operand the other's value, or nearly, wherever in the sequence it may have come from.</summary>
    private Sequence? Toward(Sequence sequence, Comparison missed)
    {
        var (from, to) = chance.Of(0.7) ? (missed.Left, missed.Right) : (missed.Right, missed.Left);
        var leaves = Leaves(sequence, isWhole: true).FindAll(leaf => leaf.Type != typeof(CultureInfo));
        if (leaves is [])
        {
            return null;
        }
        if ((Constants.NumberIn(from), Constants.NumberIn(to)) is not ({ } actual, { } wanted))
        {
            var alike = leaves.FindAll(leaf => leaf.Type == from.GetType());
            var same = alike.FindAll(leaf => from is string part ? ((string)ValueOf(leaf)).Contains(part) : ValueOf(leaf).Equals(from));
            var leaf = same is [_, ..] ? chance.Pick(same) : alike is [_, ..] ? chance.Pick(alike) : null;
            return leaf is null ? null : With(sequence, leaf, from is string { Length: > 0 } text && same is [_, ..]
                ? ((string)ValueOf(leaf)).Replace(text, (string)to)
                : chance.Of(0.6) ? to : supplies.Constants.Vary(to));
        }
        wanted += chance.OneOf(0, 0, 1, -1);
        var sources = leaves.FindAll(leaf => IsSource(leaf, actual));
        var isFound = sources is [_, ..] && chance.Of(0.8);
        var chosen = chance.Pick(isFound ? sources : leaves);
        var gap = (wanted - actual) * (isFound ? 1 : chance.OneOf(1, 1, 1, -1) * chance.Pick(Slopes));
        return chosen.Kind == InputKind.Collection ? Resized(sequence, chosen, chosen.Parts.Length + gap) : ValueOf(chosen) switch
        {
            string text => With(sequence, chosen, Toward(text, actual, wanted)),
            var value when Constants.NumberIn(value) is { } number and > -1e20m and < 1e20m =>
                With(sequence, chosen, Constants.As(chosen.Type!, number + (Math.Abs(gap) < 1 ? gap : Math.Round(gap)))),
            var value => With(sequence, chosen, supplies.Constants.Vary(value)),
        };
    }

    private static bool IsSource(Input leaf, decimal number) => leaf.Kind == InputKind.Collection
        ? leaf.Parts.Length == number
        : ValueOf(leaf) is string text
            ? text.Length == number || text.Any(character => character == number) || text.Contains(Digits(number))
            : Constants.NumberIn(ValueOf(leaf)) == number;

    /// <summary>The number may be one of its characters, or be written in it, or be its length.</summary>
    private string? Toward(string text, decimal actual, decimal wanted)
    {
        var places = Enumerable.Range(0, text.Length).Where(place => text[place] == actual).ToList();
        var isCharacter = wanted is >= 0 and <= char.MaxValue;
        return places is [_, ..] && isCharacter && chance.Pick(places) is var at ? $"{text[..at]}{(char)wanted}{text[(at + 1)..]}"
            : text.Contains(Digits(actual)) && chance.Of(0.7) ? text.Replace(Digits(actual), Digits(wanted))
            : text.Length + wanted - actual is >= 0 and <= 80 and var length && chance.Of(0.7)
                ? text.PadRight((int)length, text.LastOrDefault('a'))[..(int)length]
            : isCharacter ? text + (char)wanted
            : null;
    }

    private static string Digits(decimal number) => number.ToString(CultureInfo.InvariantCulture);
}
