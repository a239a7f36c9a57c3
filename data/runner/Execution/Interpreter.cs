namespace Purity.Runner;

internal sealed record RunRequest(Step[] Steps);

/// <param name="Values">Each step's result as it is at the end, up to the first step that failed.</param>
/// <param name="Changed">The variables that the last step was seen to change.</param>
internal sealed record Outcome(Value[] Values, int[] Changed, Thrown? Thrown);

internal sealed record Thrown(string Type, bool IsDeliberate);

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
        return new(values, changed, error is null ? null : new(TypeNames.Of(error.GetType()), IsDeliberate(error)));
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
