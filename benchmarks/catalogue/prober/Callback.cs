using System.Linq.Expressions;

namespace Prober;

/// <summary>
/// What is behind a generated delegate. It counts its calls, and touches each cell that it is handed.
/// </summary>
internal sealed class Callback(object? result, bool touches)
{
    private static readonly Dictionary<Type, Func<Callback, Delegate>> Factories = [];

    public int Calls { get; private set; }

    /// <summary>One bit for each parameter that has been a cell.</summary>
    public int Touched { get; private set; }

    public static MethodInfo? SignatureOf(Type type) =>
        type.BaseType == typeof(MulticastDelegate) ? type.GetMethod("Invoke") : null;

    public static bool CanStandFor(MethodInfo signature) =>
        signature.ReturnType is { IsByRef: false, IsByRefLike: false, IsPointer: false }
        && signature.GetParameters().All(parameter => parameter.ParameterType is { IsByRef: false, IsPointer: false });

    public Delegate As(Type type)
    {
        if (!Factories.TryGetValue(type, out var factory))
        {
            Factories[type] = factory = Compile(type);
        }
        return factory(this);
    }

    public object? Run(object?[] arguments)
    {
        Calls++;
        for (var position = 0; touches && position < arguments.Length; position++)
        {
            if (arguments[position] is Cell cell)
            {
                cell.Touch();
                Touched |= 1 << position;
            }
        }
        return result;
    }

    private static Func<Callback, Delegate> Compile(Type type)
    {
        var signature = SignatureOf(type)!;
        var callback = Expression.Parameter(typeof(Callback));
        var parameters =
            Array.ConvertAll(signature.GetParameters(), parameter => Expression.Parameter(parameter.ParameterType));
        var boxed = parameters.Select(parameter => parameter.Type.IsByRefLike
            ? (Expression)Expression.Constant(null)
            : Expression.Convert(parameter, typeof(object)));
        Expression body = Expression.Call(callback, nameof(Run), null, Expression.NewArrayInit(typeof(object), boxed));
        body = signature.ReturnType == typeof(void) ? body : Expression.Convert(body, signature.ReturnType);
        var made = Expression.Lambda(type, body, parameters);
        return Expression.Lambda<Func<Callback, Delegate>>(made, callback).Compile();
    }
}
