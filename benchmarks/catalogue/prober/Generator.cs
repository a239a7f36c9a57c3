using System.Runtime.CompilerServices;

namespace Prober;

/// <summary>Finds ways to make values: literals, <see cref="Samples"/>, and the members that may be called.</summary>
internal sealed class Generator
{
    private const int Deepest = 3;
    private const int MostWays = 4;
    private const int MostProducersTried = 16;

    // None of these is a path that leaves the working folder, or a URL.
    private static readonly string[] Texts = ["a", "a", "b", "1", "<a b='c'>d</a>", "[1]", "a/b", ""];
    private static readonly string[] NamesOfOffsets = ["index", "offset", "start", "position"];

    private readonly Framework framework;
    private readonly int seed;
    private readonly ILookup<Type, MethodBase> producers;
    private readonly Dictionary<Type, (int Depth, Func<object?>[] Ways)> known = [];

    public Generator(Framework framework, int seed)
    {
        (this.framework, this.seed) = (framework, seed);
        var samples = typeof(Samples).GetMethods(BindingFlags.Public | BindingFlags.Static);
        producers = (
            from method in samples.Concat(framework.Callable)
            where method is MethodInfo || !method.DeclaringType!.IsAbstract
            from type in Supertypes(Invoker.ResultOf(method))
            select (Type: Definition(type), Method: method)).ToLookup(pair => pair.Type, pair => pair.Method);
    }

    /// <summary>The same numbers for a name, whatever was done before.</summary>
    public Random RandomFor(string name) =>
        new(name.Aggregate(seed, (hash, letter) => unchecked((hash * 31) + letter)));

    public static object? DefaultOf(Type type) => type switch
    {
        { IsByRefLike: true } => Array.CreateInstance(type.GenericTypeArguments[0], 0),
        { IsValueType: true } when type != typeof(void) && Nullable.GetUnderlyingType(type) is null =>
            RuntimeHelpers.GetUninitializedObject(type),
        _ => null,
    };

    /// <summary>A call of the member, or null if some operand cannot be made.</summary>
    public Step? Call(MemberInfo member, Random random, Operand? first = null, int depth = 0)
    {
        var operands = new List<Operand>();
        foreach (var type in Operand.TypesOf(member).Select(Operand.Referent))
        {
            var operand = operands is [] && first is not null
                ? first
                : OperandFor(member, operands.Count, type, random, depth);
            if (operand is null)
            {
                return null;
            }
            operands.Add(operand);
        }
        return new(member, [.. operands]);
    }

    private Operand? OperandFor(MemberInfo member, int position, Type type, Random random, int depth)
    {
        var parameter = Operand.ParameterOf(member, position);
        if (parameter is { IsOut: true, ParameterType.IsByRef: true })
        {
            return new Operand.Output(type);
        }
        if (parameter is not null && depth == 0 && Callback.SignatureOf(type) is { } signature
            && Callback.CanStandFor(signature))
        {
            return new Operand.Lambda(type,
                Pick(signature.ReturnType, random, 1) ?? (() => DefaultOf(signature.ReturnType)));
        }
        if (type == typeof(int)
            && NamesOfOffsets.Any(name => $"{parameter?.Name}".Contains(name, StringComparison.OrdinalIgnoreCase)))
        {
            var offset = random.Next(4) / 3;
            return new Operand.Made(type, () => offset);
        }
        // Where `object` is declared, another of the member's own kind is often what is meant.
        var wanted = type == typeof(object) && random.Next(4) == 0 ? member.DeclaringType! : type;
        var make =
            Pick(wanted.IsByRefLike && wanted != type ? type : wanted, random, depth) ?? Pick(type, random, depth);
        return make is not null ? new Operand.Made(type, make)
            : parameter is not null && !type.IsValueType ? new Operand.Made(type, () => null)
            : null;
    }

    private Func<object?>? Pick(Type type, Random random, int depth) =>
        WaysToMake(type, depth) is { Length: > 0 } ways ? ways[random.Next(ways.Length)] : null;

    private Func<object?>[] WaysToMake(Type type, int depth)
    {
        // A search that failed for want of depth is repeated when there is more.
        if (known.TryGetValue(type, out var found) && (found.Ways is not [] || found.Depth <= depth))
        {
            return found.Ways;
        }
        Func<object?>[] ways =
            [.. Literals(type, depth) ?? (depth > Deepest ? [] : Produced(type, depth).Take(MostWays))];
        known[type] = (depth, ways);
        return ways;
    }

    private IEnumerable<Func<object?>>? Literals(Type type, int depth) => type switch
    {
        _ when type == typeof(void) || type.IsPointer || Safety.IsOffLimits(type) => [],
        _ when type == typeof(string) => Constants(Texts),
        _ when type == typeof(bool) => Constants(false, true),
        _ when type == typeof(char) => Constants('a', '1'),
        _ when type == typeof(nint) || type == typeof(nuint) => [() => DefaultOf(type)],
        _ when type == typeof(Cell) => [() => new Cell(2), () => new Cell(1)],
        _ when type == typeof(object) => [() => new Cell(2), () => new Cell(1), () => new Cell(1), () => "a"],
        { IsEnum: true } =>
            Constants([.. Enum.GetValues(type).Cast<object>().Take(6).DefaultIfEmpty(DefaultOf(type)!)]),
        { IsPrimitive: true } =>
            Constants([.. new[] { 2, 1, 1, 0, 8 }.Select(number => Convert.ChangeType(number, type))]),
        { IsArray: true } => Arrays(type, depth),
        _ when Window.IsSpan(type) => Arrays(type.GenericTypeArguments[0].MakeArrayType(), depth),
        _ when Nullable.GetUnderlyingType(type) is { } underlying => WaysToMake(underlying, depth),
        _ when Callback.SignatureOf(type) is { } signature => Callback.CanStandFor(signature)
            ? [() => new Callback(DefaultOf(signature.ReturnType), touches: false).As(type)]
            : [],
        _ => null,
    };

    /// <summary>A boxed struct is copied, since a method may change it in place.</summary>
    private static IEnumerable<Func<object?>> Constants(params object[] values) =>
        values.Select(value => (Func<object?>)(() => RuntimeHelpers.GetObjectValue(value)));

    /// <summary>Arrays of numbers come in the sizes of keys, blocks and hashes too.</summary>
    private IEnumerable<Func<object?>> Arrays(Type type, int depth)
    {
        var element = type.GetElementType()!;
        var ways = type.IsSZArray ? WaysToMake(element, depth) : [];
        int[] lengths = ways is [] ? [] : element.IsPrimitive ? [4, 16, 64] : [1, 2, 4];
        return lengths.Select(length => (Func<object?>)(() =>
        {
            var array = Array.CreateInstance(element, length);
            for (var index = 0; index < length; index++)
            {
                array.SetValue(ways[(index + length) % ways.Length](), index);
            }
            return array;
        }));
    }

    private IEnumerable<Func<object?>> Produced(Type type, int depth)
    {
        var random = RandomFor(type.ToString());
        var candidates = producers[Definition(type)]
            .OrderBy(method => Rank(method, type))
            .ThenBy(method => method.DeclaringType == typeof(Samples) ? method.MetadataToken : random.Next())
            .Select(method => Framework.Instantiate(method, type.GenericTypeArguments) ?? Framework.Instantiate(method))
            .OfType<MethodBase>()
            .Where(method => Invoker.ResultOf(method).IsAssignableTo(type))
            .Take(MostProducersTried);
        var samples = 0;
        foreach (var method in candidates)
        {
            // A sample has contents, which most that the framework's own members make lack.
            samples += method.DeclaringType == typeof(Samples) ? 1 : 0;
            if (samples > 0 && method.DeclaringType != typeof(Samples))
            {
                yield break;
            }
            var ways =
                Enumerable.Range(0, 4).Select(_ => Call(method, random, depth: depth + 1)).OfType<Step>().Select(Maker);
            if (ways.FirstOrDefault(Works) is { } make)
            {
                yield return Filled(make, random, depth);
            }
        }
        if (type.IsValueType && samples == 0)
        {
            yield return () => DefaultOf(type);
        }
    }

    /// <summary>What a static property returns is shared, so a trial that wrote it would spoil the next.</summary>
    private static int Rank(MethodBase method, Type wanted) => method switch
    {
        _ when method.DeclaringType == typeof(Samples) => 0,
        ConstructorInfo => Definition(method.DeclaringType!) == Definition(wanted) ? 1 : 2,
        { IsStatic: true, IsSpecialName: true } => 5,
        _ => method.IsStatic ? 3 : 4,
    };

    /// <summary>Adds an element to a collection, where it has a way to.</summary>
    private Func<object?> Filled(Func<object?> make, Random random, int depth)
    {
        var type = make()!.GetType();
        var adders = framework.MethodsOf(type).Where(method =>
            method.Name is "Add" or "TryAdd" or "Enqueue" or "Push" or "AddLast"
                && framework.PermissionOf(method) == Permission.Writes);
        var receiver = new Operand.Made(type, make);
        var ways = adders.Select(adder => Call(adder, random, receiver, depth + 1)).OfType<Step>()
            .Select(step => (Func<object?>)(() =>
        {
            var operands = Evaluate(step);
            Invoker.Call(step.Member, operands);
            return operands[0];
        }));
        return ways.FirstOrDefault(Works) ?? make;
    }

    private static Func<object?> Maker(Step step) => () => Invoker.Call(step.Member, Evaluate(step));

    private static object?[] Evaluate(Step step) =>
        Array.ConvertAll(step.Operands,
            operand => operand is Operand.Made made ? made.Make() : DefaultOf(operand.Type));

    private static bool Works(Func<object?> make)
    {
        try
        {
            var (one, other) = (make(), make());
            Heap.LearnStatics(one, other);
            return one is not null && other is not null && !Safety.IsOffLimits(one.GetType());
        }
        catch (Exception)
        {
            return false;
        }
    }

    private static Type Definition(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;

    private static IEnumerable<Type> Supertypes(Type type)
    {
        for (var ancestor = type; ancestor is { IsGenericParameter: false }; ancestor = ancestor.BaseType)
        {
            yield return ancestor;
        }
        foreach (var face in type.IsGenericParameter || type.IsValueType ? [] : type.GetInterfaces())
        {
            yield return face;
        }
    }
}
