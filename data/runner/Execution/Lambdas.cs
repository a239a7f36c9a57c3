using System.Linq.Expressions;

namespace Purity.Runner;

/// <summary>Makes delegates of any type, compiling code once for each type and not for each lambda.</summary>
internal static class Lambdas
{
    private static readonly Dictionary<Type, Func<Func<object?[], object?>, Delegate>> Adapters = [];

    public static Delegate Of(Type type, Func<object?[], object?> body) =>
        (Adapters.TryGetValue(type, out var adapter) ? adapter : Adapters[type] = AdapterFor(type))(body);

    private static Func<Func<object?[], object?>, Delegate> AdapterFor(Type type)
    {
        var invoke = type.GetMethod("Invoke")!;
        var body = Expression.Parameter(typeof(Func<object?[], object?>));
        var parameters = invoke.GetParameters().Select(formal => Expression.Parameter(formal.ParameterType)).ToArray();
        var boxed = parameters.Select(parameter => Expression.Convert(parameter, typeof(object)));
        Expression call = Expression.Invoke(body, Expression.NewArrayInit(typeof(object), boxed));
        var result = invoke.ReturnType == typeof(void) ? call : Expression.Convert(call, invoke.ReturnType);
        var lambda = Expression.Lambda(type, result, parameters);
        return Expression.Lambda<Func<Func<object?[], object?>, Delegate>>(lambda, body).Compile();
    }
}
