namespace Purity.Runner;

internal sealed record RunRequest(Step[] Steps);

/// <param name="Values">Each step's result as it is at the end, up to the first step that failed.</param>
/// <param name="Changed">The variables that the last step was seen to change.</param>
/// <param name="Thrown">The type of the exception, if there was one.</param>
internal sealed record Outcome(Value[] Values, int[] Changed, string? Thrown);

/// <summary>Runs the sequences of calls that `verify` makes.</summary>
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
        return new(values, changed, error is null ? null : TypeNames.Of(error.GetType()));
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
}

/// <summary>An object is not of the type whose code was judged safe to run.</summary>
internal sealed class ReceiverChangedException : Exception;
