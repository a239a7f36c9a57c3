using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <param name="Member">Null for a step that only names its one input.</param>
/// <param name="Exact">The type that the receiver, which is the first input, must have.</param>
internal sealed record Step(MemberInfo? Member, Type? Exact, Input[] Inputs);

/// <summary>A step whose receiver and arguments have been evaluated.</summary>
internal sealed record Invocation(MemberInfo? Member, object? Receiver, object?[] Arguments)
{
    /// <summary>Null if the receiver is not of the type whose code was judged safe to run.</summary>
    public static Invocation? Prepare(Step step, List<object?> variables)
    {
        var member = step.Member;
        object?[] inputs = [.. step.Inputs.Select(each => each.Evaluate(new(variables)))];
        // A struct is passed by value, but a method changes the very variable that it is called on.
        object?[] arguments = [.. inputs.Skip(step.Exact is null ? 0 : 1).Select(RuntimeHelpers.GetObjectValue)];
        return step.Exact is null ? new(member, null, arguments)
            : inputs[0]?.GetType() == step.Exact ? new(member, inputs[0], arguments)
            : null;
    }

    /// <summary>Throws whatever the member throws.</summary>
    public object? Invoke() => Member switch
    {
        FieldInfo field => field.GetValue(null),
        ConstructorInfo constructor => constructor.Invoke(BindingFlags.DoNotWrapExceptions, null, Arguments, null),
        MethodInfo method => method.Invoke(Receiver, BindingFlags.DoNotWrapExceptions, null, Arguments, null),
        _ => Arguments[0],
    };
}
