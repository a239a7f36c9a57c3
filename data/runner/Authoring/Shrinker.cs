namespace Purity.Runner;

/// <summary>Makes a sequence shorter and plainer, so long as it still serves its purpose.</summary>
internal static class Shrinker
{
    private const int MostAttempts = 60;

    public static Sequence Shrink(Sequence sequence, Func<Sequence, bool> serves)
    {
        var attempts = sequence.Any(Traits.Risky) ? MostAttempts : 0;
        while (Simpler(sequence).TakeWhile(_ => attempts++ < MostAttempts).FirstOrDefault(serves) is { } simpler)
        {
            sequence = simpler;
        }
        return sequence;
    }

    /// <summary>Less its needless pure calls, and the results that its stubs are never asked for.</summary>
    public static Sequence Tidied(Sequence sequence)
    {
        if (!sequence.Steps.Any(step => step.Kind == InputKind.Stub) || sequence.Any(Traits.Risky))
        {
            return sequence.Trimmed();
        }
        var trial = Trial.Drained(sequence, Setting.Usual);
        Input Sparing(Input step, Stub stub) => step with
        {
            Items = [.. Stub.Answered(step.Type!).Select((method, place) =>
                stub.Asked.Contains(place) ? step.Parts[place] : Input.Nothing(Stub.ResultOf(method)!))],
        };
        var steps = sequence.Steps.Select((step, index) =>
            step.Kind == InputKind.Stub && trial.Frame.Variables.ElementAtOrDefault(index) is Stub stub
                ? Sparing(step, stub)
                : step);
        return (sequence with { Steps = [.. steps] }).Trimmed();
    }

    /// <summary>
    /// The boldest come first. Each loses, with no trial of its own, the pure calls that it has no use for.
    /// </summary>
    private static IEnumerable<Sequence> Simpler(Sequence sequence)
    {
        var steps = sequence.Steps;
        var earlier = Enumerable.Range(0, steps.Length - 1).ToList();
        var shorter = earlier.Where(index => steps[index].Callee is not null).Select(sequence.Through)
            .Concat(earlier.Where(index => !sequence.Uses(index)).Reverse().Select(sequence.Without))
            .Concat(earlier.SelectMany(index => Merged(sequence, index)))
            .Select(candidate => candidate.Trimmed());
        var cost = sequence.Cost();
        var plainer = steps.SelectMany(step => step.Flatten())
            .SelectMany(Plainer, (input, plain) => sequence.Replace(input, plain).Trimmed());
        return shorter.Append(sequence with { Culture = "" }).Concat(plainer)
            .Where(candidate => candidate.Cost() < cost);
    }

    /// <summary>With an earlier variable in place of one of the same type.</summary>
    private static IEnumerable<Sequence> Merged(Sequence sequence, int index) =>
        from other in Enumerable.Range(0, index).Reverse()
        where sequence.Steps[index] is { Callee: not null, Type: { } type } && sequence.Steps[other].Type == type
        where !sequence.Steps.Any(step => step.Uses(index) && step.Uses(other))
        select sequence with
        {
            Steps = Array.ConvertAll(sequence.Steps, step => step.Replace(input =>
                input.Kind == InputKind.Variable && input.Index == index ? input with { Index = other } : null)),
        };

    private static IEnumerable<Input> Plainer(Input input) => input switch
    {
        { Kind: InputKind.Collection, Parts.Length: > 3, Type.IsVariableBoundArray: false } =>
            [input with { Items = input.Parts[..^1] }, input with { Items = input.Parts[1..] }],
        { Kind: InputKind.Constant } when input.Evaluate(default) is string text && !Trial.HasCulture(text) =>
            [Input.Of("abc"), Input.Of(text[..(text.Length / 2)]), Input.Of(text[(text.Length / 2)..])],
        { Kind: InputKind.Constant, Type.IsEnum: false }
            when Type.GetTypeCode(input.Type) is >= TypeCode.SByte and <= TypeCode.Decimal =>
            [Input.Of(Constants.As(input.Type, 2)!)],
        { Callee.Initialised: [_, ..] } => Enumerable.Range(0, input.Parts.Length)
            .Where(place => input.Callee.Slots[place].MayOmit).Select(place => input.With(place, Input.Omitted)),
        { Kind: InputKind.Null } when input.Type == typeof(string) => [Input.Of("abc")],
        _ => [],
    };
}
