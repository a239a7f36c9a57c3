using System.Linq.Expressions;
using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>A parameter, or a member that an object initialiser sets.</summary>
/// <param name="Type">That of the argument, which for a span is a string or an array.</param>
/// <param name="MayOmit">Whether it is a member that need not be set.</param>
internal sealed record Slot(string Name, Type Type, ParameterInfo? Parameter, bool MayOmit = false)
{
    public bool IsOut => Parameter is { IsOut: true, ParameterType.IsByRef: true };

    /// <summary>Whether it is `out` or `ref`, and so takes a variable.</summary>
    public bool IsAssigned => Parameter is { ParameterType.IsByRef: true, IsIn: false } or { IsIn: true, IsOut: true };
}

/// <summary>A member as a test can call it: with its type arguments, and on one type of object.</summary>
internal sealed class Callable
{
    private const BindingFlags Plainly = BindingFlags.DoNotWrapExceptions;
    private static readonly Dictionary<string, Callable> ByKey = [];

    private readonly Lazy<Func<object?, object?[], object?>>? withSpans;

    private Callable(string key, MemberInfo member, Type? declared, Type? exact)
    {
        (Key, Member, Declared, Exact) = (key, member, declared, exact);
        Form = Callability.FormOf(member, isInTest: true)!.Value;
        Code = member is MethodInfo method && exact is not null ? Dispatch.Implementation(method, exact)! : member;
        Id = DocumentationIds.Of(Code);
        var parameters = (member as MethodBase)?.GetParameters() ?? [];
        Initialised = member is ConstructorInfo constructor
            ? [.. Initialisers.Of(constructor)
                .Where(target => Initialisers.IsRequired(target, member) || Offer.MaySet(target))]
            : [];
        Slots =
        [
            .. parameters.Select(formal => new Slot(formal.Name ?? "", Callability.StandIn(formal), formal)),
            .. Initialised.Select(target =>
                new Slot(target.Name, Initialisers.TypeOf(target), null, !Initialisers.IsRequired(target, member))),
        ];
        Returned = (member as MethodInfo)?.ReturnType ?? (member as FieldInfo)?.FieldType ?? member.DeclaringType!;
        IsAwaited = Form == Form.Method && Awaiting.IsTask(Returned);
        Result = IsAwaited || Returned == typeof(void) ? Awaiting.ResultOf(Returned) : Returned;
        Traits = Offer.TraitsOf(this);
        withSpans = parameters.Any(formal => formal.ParameterType.IsByRefLike) ? new(CompileCall) : null;
    }

    /// <summary>Names it in any process.</summary>
    public string Key { get; }

    public MemberInfo Member { get; }

    /// <summary>What runs, after dispatch.</summary>
    public MemberInfo Code { get; }

    public string Id { get; }

    public Form Form { get; }

    /// <summary>The type of the variable that it is called on.</summary>
    public Type? Declared { get; }

    /// <summary>The type of the object in that variable, whose code was judged safe to run.</summary>
    public Type? Exact { get; }

    public Slot[] Slots { get; }

    public MemberInfo[] Initialised { get; }

    public Type Returned { get; }

    public bool IsAwaited { get; }

    /// <summary>The type of a call, once awaited. Null for none.</summary>
    public Type? Result { get; }

    public Traits Traits { get; }

    /// <summary>How many of a call's inputs come before its arguments.</summary>
    public int Receivers => Exact is null ? 0 : 1;

    /// <summary>Whether a call leaves all that existed as it was, and so can be dropped or moved.</summary>
    public bool IsPure => (Traits & (Traits.WritesThis | Traits.WritesArgument)) == 0;

    public static Callable Of(MemberInfo member, Type? declared = null, Type? exact = null)
    {
        var key =
            string.Join('\n', new[] { declared, exact }.OfType<Type>().Select(Handles.Of).Prepend(Handles.Of(member)));
        return ByKey.TryGetValue(key, out var known) ? known : ByKey[key] = new(key, member, declared, exact);
    }

    public static Callable Find(string key) => ByKey.GetValueOrDefault(key) ?? key.Split('\n') switch
    {
        [var member, var declared, var exact] =>
            Of(Handles.FindMember(member), Handles.FindType(declared), Handles.FindType(exact)),
        var parts => Of(Handles.FindMember(parts[0])),
    };

    public bool Is(Traits traits) => (Traits & traits) == traits;

    /// <summary>Throws whatever the member throws.</summary>
    public object? Invoke(Input[] inputs, Frame frame)
    {
        var receiver = Exact is null ? null : inputs[0].Evaluate(frame);
        if (receiver?.GetType() != Exact)
        {
            throw new ReceiverChangedException();
        }
        var arguments = new object?[Slots.Length - Initialised.Length];
        for (var index = 0; index < arguments.Length; index++)
        {
            arguments[index] = RuntimeHelpers.GetObjectValue(inputs[Receivers + index].Evaluate(frame));
        }
        Culprit.Note(this);
        var result = Member switch
        {
            _ when withSpans is not null => withSpans.Value(receiver, arguments),
            FieldInfo field => field.GetValue(receiver),
            ConstructorInfo constructor => constructor.Invoke(Plainly, null, arguments, null),
            _ => ((MethodInfo)Member).Invoke(receiver, Plainly, null, arguments, null),
        };
        for (var index = 0; index < Slots.Length; index++)
        {
            if (index >= arguments.Length && inputs[index].Kind != InputKind.Omitted)
            {
                Initialisers.Set(Initialised[index - arguments.Length], result!, inputs[index].Evaluate(frame));
            }
            else if (Slots[index].IsAssigned)
            {
                frame.Variables[inputs[Receivers + index].Index!.Value] = arguments[index];
            }
        }
        return IsAwaited ? Awaiting.Await(result, Returned) : result;
    }

    /// <summary>Reflection cannot pass a span.</summary>
    private Func<object?, object?[], object?> CompileCall()
    {
        var (receiver, given) = (Expression.Parameter(typeof(object)), Expression.Parameter(typeof(object[])));
        var slots = Slots[..^Initialised.Length];
        var locals = Array.ConvertAll(slots, slot => Expression.Variable(slot.Type));
        var places = slots.Select((_, index) => Expression.ArrayAccess(given, Expression.Constant(index))).ToArray();
        var arguments = slots.Zip(locals, (slot, local) => slot.Parameter!.ParameterType is { IsByRefLike: true } span
            ? Expression.Convert(local, span)
            : (Expression)local);
        var target = Exact is null ? null
            : Exact.IsValueType ? Expression.Unbox(receiver, Exact)
            : Expression.Convert(receiver, Exact);
        Expression call = Member is ConstructorInfo constructor
            ? Expression.New(constructor, arguments)
            : Expression.Call(target, (MethodInfo)Member, arguments);
        var result = Expression.Variable(typeof(object));
        var body = Expression.Block([result, .. locals], [
            .. locals.Zip(places, (local, place) => Expression.Assign(local, Expression.Convert(place, local.Type))),
            Returned == typeof(void) ? call : Expression.Assign(result, Expression.Convert(call, typeof(object))),
            .. locals.Zip(places, (local, place) =>
                Expression.Assign(place, Expression.Convert(local, typeof(object)))),
            result,
        ]);
        return Expression.Lambda<Func<object?, object?[], object?>>(body, receiver, given).Compile();
    }
}
