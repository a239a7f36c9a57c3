namespace Purity.Runner;

/// <param name="Probes">Are run after the steps, each on its own: one that throws stops no other.</param>
internal sealed record RunRequest(Step[] Steps, Step[] Probes);

/// <param name="Values">Each step's result as it is at the end, up to the first step that failed.</param>
/// <param name="Changed">The variables that the last step was seen to change.</param>
internal sealed record Outcome(Value[] Values, int[] Changed, Thrown? Thrown, Value?[] Probes);

internal sealed record Thrown(string Type, bool IsPublic, bool IsDeliberate);

/// <summary>Runs sequences of calls.</summary>
internal static class Interpreter
{
    public static Outcome Run(RunRequest request)
    {
        var variables = new List<object?>();
        var error = Execute(request.Steps[..^1], variables);
        var before = variables.ConvertAll(Value.Of);
        error ??= Execute(request.Steps[^1..], variables);
        Value[] values = [.. variables.Select(Value.Of)];
        int[] changed = [.. Enumerable.Range(0, before.Count).Where(at => before[at].Digest != values[at].Digest)];
        return error is null
            ? new(values, changed, null, [.. request.Probes.Select(probe => Probe(probe, variables))])
            : new(values, changed, Describe(error), []);
    }

    /// <summary>Adds each step's result to the variables. Returns what stopped it, if anything did.</summary>
    public static Exception? Execute(IEnumerable<Step> steps, List<object?> variables)
    {
        try
        {
            foreach (var step in steps)
            {
                var invocation = Invocation.Prepare(step, variables) ?? throw new ReceiverChangedException();
                variables.Add(invocation.Invoke());
            }
            return null;
        }
        catch (Exception error)
        {
            return error;
        }
    }

    private static Value? Probe(Step probe, List<object?> variables)
    {
        List<object?> extended = [.. variables];
        return Execute([probe], extended) is null ? Value.Of(extended[^1]) : null;
    }

    private static Thrown Describe(Exception error) =>
        new(TypeNames.Of(error.GetType()), Callability.IsNameable(error.GetType()), IsDeliberate(error));

    /// <summary>The others are accidents, or say more about the machine than about the code.</summary>
    public static bool IsDeliberate(Exception error) =>
        error is not (NullReferenceException or IndexOutOfRangeException or InvalidCastException or OutOfMemoryException
            or TypeInitializationException or InsufficientExecutionStackException or ReceiverChangedException
            or AggregateException or DllNotFoundException or ExhaustedException or StalledException)
        && error.GetType().Name != "RuntimeBinderException"
        && !Subjects.IsLoadFailure(error);
}

/// <summary>An object is not of the type whose code was judged safe to run.</summary>
internal sealed class ReceiverChangedException : Exception;
