using System.Globalization;
using System.Threading.Tasks;

namespace Purity.Runner;

/// <summary>Stands in for an interface. It gives fixed results, and notes each call but a getter's.</summary>
/// <remarks>`purity/_uses/testing/generation/stubs.py` writes the class that does the same in a test.</remarks>
public class Stub : DispatchProxy
{
    private static readonly Dictionary<Type, MethodInfo[]?> Known = [];
    private MethodInfo[] answered = [];
    private object?[] results = [];

    internal List<string> Calls { get; } = [];

    /// <summary>The indices of the results that it has been asked for.</summary>
    internal HashSet<int> Asked { get; } = [];

    internal static object Of(Type face, object?[] results)
    {
        var stub = (Stub)Create(face, typeof(Stub));
        (stub.answered, stub.results) = (Answered(face), results);
        return stub;
    }

    /// <summary>Null unless it is an interface whose members a few plain lines can implement.</summary>
    internal static MethodInfo[]? MethodsOf(Type face)
    {
        if (!face.IsInterface || face.ContainsGenericParameters || !Callability.IsNameable(face))
        {
            return null;
        }
        if (!Known.TryGetValue(face, out var methods))
        {
            methods =
            [
                .. face.GetInterfaces().OrderBy(TypeNames.Of, StringComparer.Ordinal).Prepend(face)
                    .SelectMany(owner => owner.GetMethods().OrderBy(method => method.MetadataToken))
                    .Where(method => method.IsVirtual),
            ];
            Known[face] = methods = methods.All(IsPlain) ? methods : null;
        }
        return methods;
    }

    /// <summary>The methods that need a result, in the order of a stub's items.</summary>
    internal static MethodInfo[] Answered(Type face) =>
        [.. MethodsOf(face)!.Where(method => ResultOf(method) is not null)];

    /// <summary>For a task, that is the type of the task's result.</summary>
    internal static Type? ResultOf(MethodInfo method) => Awaiting.ResultOf(method.ReturnType);

    /// <summary>Any other argument is noted as `_`, since to format it would run its code.</summary>
    internal static bool IsNoted(ParameterInfo parameter) =>
        Scalars.Include(Nullable.GetUnderlyingType(parameter.ParameterType) ?? parameter.ParameterType);

    protected override object? Invoke(MethodInfo? targetMethod, object?[]? args)
    {
        Probes.Step();
        var (method, type) = (targetMethod!, targetMethod!.ReturnType);
        if (!method.IsSpecialName || method.Name.StartsWith("set_", StringComparison.Ordinal))
        {
            var noted = method.GetParameters().Select(parameter =>
                IsNoted(parameter) ? Convert.ToString(args![parameter.Position], CultureInfo.InvariantCulture) : "_");
            Calls.Add($"{method.Name}({string.Join(", ", noted)})");
        }
        var index = Array.IndexOf(answered, method);
        var result = results.ElementAtOrDefault(index);
        Asked.Add(index);
        return type == typeof(Task) ? Task.CompletedTask
            : type == typeof(ValueTask) ? ValueTask.CompletedTask
            : Layout.IsInstance(type, typeof(Task<>))
                ? Formulas.Completed.Evaluate(Formulas.Completed.Of(type), [result])
            : Awaiting.IsTask(type) ? type.GetConstructor(type.GenericTypeArguments)!.Invoke([result])
            : result;
    }

    private static bool IsPlain(MethodInfo method) =>
        method is { IsStatic: false, IsGenericMethod: false }
        && method.GetParameters().Append(method.ReturnParameter).Select(parameter => parameter.ParameterType)
            .All(type => Callability.IsNameable(type) && Offer.IsInert(type))
        && !Initialisers.IsInit(method)
        && !(method.IsSpecialName && method.GetParameters().Length > (method.ReturnType == typeof(void) ? 1 : 0));
}
