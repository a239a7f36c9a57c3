using System.Globalization;

namespace Purity.Runner;

/// <summary>Makes a sequence that is a little unlike a given one. Each way returns null if it does not apply.</summary>
/// <param name="agenda">Has the calls that may be added.</param>
internal sealed class Variations(Supplies supplies, Agenda agenda)
{
    private const int LongestSequence = 40;

    private readonly Chance chance = supplies.Chance;
    private readonly Steering steering = new(supplies);

    /// <param name="missed">Operands that would have taken another branch, had they been equal or crossed.</param>
    public Sequence? Of(Sequence sequence, Comparison? missed = null)
    {
        var varied = missed is not null && Briefing.Current.IsContained && chance.Of(0.5)
            ? steering.Toward(sequence, missed)
            : Once(sequence);
        while (varied is not null && chance.Of(0.3))
        {
            varied = Once(varied) ?? varied;
        }
        return varied?.Steps.Length <= LongestSequence ? varied.Trimmed() : null;
    }

    /// <summary>With one more call on one of its objects.</summary>
    public Sequence? Continued(Sequence sequence)
    {
        var draft = new Draft(supplies, sequence.Steps);
        return AddCall(draft, _ => true) && draft.Steps.Count <= LongestSequence
            ? sequence with { Steps = [.. draft.Steps] }
            : null;
    }

    private Sequence? Once(Sequence sequence) => chance.Below(20) switch
    {
        0 => Unified(sequence),
        < 8 => WithOtherConstant(sequence) ?? WithOtherArgument(sequence),
        < 13 => WithOtherArgument(sequence),
        < 15 => WithOtherItems(sequence) ?? WithWrite(sequence),
        < 18 => WithWrite(sequence) ?? WithOtherConstant(sequence),
        18 when sequence.Any(Traits.ReadsCulture) => sequence with { Culture = supplies.Constants.Culture() },
        _ => Repeated(sequence),
    };

    /// <summary>Most often the call under test.</summary>
    private int SomeStep(Sequence sequence) =>
        chance.Of(0.6) ? sequence.Steps.Length - 1 : chance.Below(sequence.Steps.Length);

    private Sequence? WithOtherConstant(Sequence sequence)
    {
        var steps = chance.Of(0.6) ? sequence.Steps : sequence.Steps[^1..];
        if (Leaves.Of(steps).FindAll(leaf => leaf.Kind != InputKind.Collection) is not [_, ..] leaves)
        {
            return null;
        }
        var (chosen, other) = (chance.Pick(leaves), chance.Pick(leaves));
        if (chosen.Type == typeof(CultureInfo))
        {
            return sequence.Replace(chosen, FrameworkValues.Of(chosen.Type, new(supplies, []))!);
        }
        var isCopied = other.Type == chosen.Type && chance.Of(0.1);
        return Leaves.With(
            sequence, chosen, isCopied ? Leaves.ValueOf(other) : supplies.Constants.Vary(Leaves.ValueOf(chosen)));
    }

    /// <summary>With all its constants of one type made equal, as keys and codes that must match have to be.</summary>
    private Sequence? Unified(Sequence sequence)
    {
        if (Leaves.Of(sequence.Steps).FindAll(Leaves.IsScalar) is not [_, _, ..] scalars)
        {
            return null;
        }
        var model = chance.Pick(scalars);
        return scalars.Where(scalar => scalar.Type == model.Type)
            .Aggregate(sequence, (unified, scalar) => unified.Replace(scalar, model with { }));
    }

    private Sequence? WithOtherItems(Sequence sequence)
    {
        if (Leaves.Of(sequence.Steps).FindAll(leaf => leaf.Kind == InputKind.Collection) is not [_, ..] collections)
        {
            return null;
        }
        var chosen = chance.Pick(collections);
        return Leaves.Resized(sequence, chosen, chosen.Parts.Length + chance.OneOf(-1, -1, 1, 1, 2, 4), supplies);
    }

    private Sequence? WithOtherArgument(Sequence sequence)
    {
        var index = SomeStep(sequence);
        var (step, draft) = (sequence.Steps[index], new Draft(supplies, sequence.Steps[..index]));
        if (step.Parts is [] || step.Kind is not (InputKind.Call or InputKind.Stub))
        {
            return null;
        }
        var place = chance.Below(step.Parts.Length);
        var given = step.Callee switch
        {
            null => draft.Draw(Stub.ResultOf(Stub.Answered(step.Type!)[place])!),
            var callee when place < callee.Receivers => draft.Receiver(callee),
            var callee => draft.Argument(callee, callee.Slots[place - callee.Receivers]),
        };
        var later = sequence.Steps[(index + 1)..]
            .Select(next => Sequence.Shifted(next, index, draft.Steps.Count - index));
        return given is null ? null : sequence with { Steps = [.. draft.Steps, step.With(place, given), .. later] };
    }

    /// <summary>With an earlier call that changes one of its objects. A pure call would change nothing.</summary>
    private Sequence? WithWrite(Sequence sequence)
    {
        var index = SomeStep(sequence);
        var draft = new Draft(supplies, sequence.Steps[..index]);
        var used = Array.FindAll(sequence.Steps[index].Parts, input => input.Kind == InputKind.Variable);
        var target = used is [] || chance.Of(0.2) ? null : chance.OneOf(used[0], chance.Pick(used));
        return AddCall(draft, callee => !callee.IsPure, target?.Index)
            ? Inserted(sequence, index, [.. draft.Steps])
            : null;
    }

    /// <summary>With one of its writes made twice, or not at all.</summary>
    private Sequence? Repeated(Sequence sequence)
    {
        var index = chance.Below(sequence.Steps.Length);
        if (sequence.Steps[index].Callee is not { IsPure: false })
        {
            return null;
        }
        return index < sequence.Steps.Length - 1 && !sequence.Uses(index) && chance.Of(0.5)
            ? sequence.Without(index)
            : Inserted(sequence, index, sequence.Steps[..(index + 1)]);
    }

    /// <param name="start">Takes the place of the steps before the index.</param>
    private static Sequence Inserted(Sequence sequence, int index, Input[] start)
    {
        var later = sequence.Steps[index..].Select(step => Sequence.Shifted(step, index, start.Length - index));
        return sequence with { Steps = [.. start, .. later] };
    }

    /// <summary>On the preferred variable if it can, or else more likely on a late one.</summary>
    private bool AddCall(Draft draft, Predicate<Callable> isFit, int? preferred = null)
    {
        for (var attempt = 0; attempt < 4 && draft.Steps.Count > 0; attempt++, preferred = null)
        {
            var variable = preferred ?? chance.Late(draft.Steps.Count);
            if (draft.Steps[variable] is { Type: { } type, Kind: not InputKind.Stub }
                && agenda.MembersOf(type).FindAll(isFit) is [_, ..] members)
            {
                return draft.Add(chance.Pick(members), Input.Variable(variable, type));
            }
        }
        return false;
    }
}
