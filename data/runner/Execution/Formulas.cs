using System.Collections;
using System.Collections.Immutable;
using System.Globalization;
using System.Numerics;
using System.Threading.Tasks;

namespace Purity.Runner;

/// <summary>A form of expression that runs only harmless code of the framework's.</summary>
/// <param name="Text">Its C#, as `Formula` in `purity/_uses/testing/sequences.py` describes it.</param>
internal sealed record Formula(string Text, Func<Input, object?[], object?> Evaluate)
{
    public Input Of(Type? type, params Input[] operands) => new(InputKind.Formula, type, Text, Items: operands);
}

/// <summary>Each formula, with both what a test says and what the runner does, which must agree.</summary>
internal static class Formulas
{
    private const BindingFlags Plainly = BindingFlags.DoNotWrapExceptions;
    private static readonly Dictionary<string, Formula> ByText = [];
    private static readonly Dictionary<(string, Type), MethodInfo> Generic = [];
    private static readonly Dictionary<string, ConstructorInfo> Constructors = [];

    public static readonly Formula Default = Add("default($T)", (formula, _) =>
        formula.Type!.IsValueType ? Array.CreateInstance(formula.Type, 1).GetValue(0) : null);

    public static readonly Formula New = Add("new $T($*)", Construct);
    public static readonly Formula Tuple = Add("($*)", Construct);
    public static readonly Formula Pair = Add("System.Collections.Generic::KeyValuePair.Create($*)", Construct);
    public static readonly Formula TypeOf = Add("typeof($0)", (formula, _) => formula.Items![0].Type);
    public static readonly Formula ParsedInteger = Add("$T.Parse($0)", (_, given) => BigInteger.Parse(Text(given[0])));

    public static readonly Formula Cast = Add("($T)$0", (formula, given) =>
        given[0] is null || formula.Type!.IsInstanceOfType(given[0]) ? given[0] : throw new InvalidCastException());

    public static readonly Formula Dictionary = Add("new $T { $= }", (formula, given) =>
    {
        var dictionary = (IDictionary)Activator.CreateInstance(formula.Type!)!;
        given.Chunk(2).ToList().ForEach(entry => dictionary[entry[0]!] = entry[1]);
        return dictionary;
    });

    public static readonly Formula Completed =
        Add("System.Threading.Tasks::Task.FromResult<$E>($0)", (formula, given) =>
        Instantiate(Task.FromResult<object>, formula.Type!.GenericTypeArguments[0], given));

    public static readonly Formula Comparer = Add("$T.Create($0)", (formula, given) =>
        formula.Type!.GetMethod("Create")!.Invoke(null, given));

    // Sequences. One that is selected from is no collection, so code that looks for one takes its other path.
    public static readonly Formula Lazy = Add("$0.[System.Linq]Select(item => item)", OnSequence(Lazily<object>));
    public static readonly Formula ToArray = Add("$0.[System.Linq]ToArray()", OnSequence(Bounded<object>));
    public static readonly Formula Count = Add("$0.[System.Linq]Count()", (_, given) => Items(given[0]).Count());
    public static readonly Formula Order = Add("$0.[System.Linq]Order()", OnSequence(Enumerable.Order));

    public static readonly Formula Take = Add("$0.[System.Linq]Take($1)", (formula, given) => Instantiate(
        new Func<IEnumerable<object>, int, object>(Enumerable.Take), ElementOf(formula.Items![0].Type!)!, given));

    public static readonly Formula ElementAt = Add("$0.[System.Linq]ElementAt($1)", (_, given) =>
        Items(given[0]).ElementAt((int)given[1]!));

    public static readonly Formula Immutable = Add(
        "$0.[System.Collections.Immutable]ToImmutableArray()",
        OnSequence<ImmutableArray<object>>(ImmutableArray.ToImmutableArray));

    public static readonly Formula Blocking =
        Add("$0.[System.Threading.Tasks]ToBlockingEnumerable()", (formula, given) =>
        Instantiate(Block<object>, ElementOf(formula.Type!)!, given));

    public static readonly Formula Index = Add("$0[$1]", (formula, given) =>
        given[0] is IList list ? list[(int)given[1]!]
        : formula.Items![0].Type!.GetProperty("Item", [formula.Items[1].Type!])!
            .GetValue(given[0], Plainly, null, given[1..], null));

    // What is observed of the framework's objects.
    public static readonly Formula RuntimeType = Add("$0.GetType()", (_, given) => given[0]!.GetType());
    public static readonly Formula Written = Add("$0.ToString()", (_, given) => given[0]!.ToString());
    public static readonly Formula Contents = Add("$0.ToArray()", (_, given) => ((MemoryStream)given[0]!).ToArray());
    public static readonly Formula Calls = Add("$0.Calls", (_, given) => ((Stub)given[0]!).Calls);

    // The bodies of lambdas.
    public static readonly Formula Sum = Add("$0.[System.Linq]Sum()", (_, given) =>
        ((IEnumerable<int>)given[0]!).Sum());
    public static readonly Formula Plus = Arithmetic("$0 + $1", (left, right) => left + right);
    public static readonly Formula Minus = Arithmetic("$0 - $1", (left, right) => left - right);
    public static readonly Formula Times = Arithmetic("$0 * $1", (left, right) => left * right);
    public static readonly Formula Parity = Add("$0 % 2", (_, given) => (int)given[0]! % 2);
    public static readonly Formula IsEven = Add("$0 % 2 == 0", (_, given) => (int)given[0]! % 2 == 0);
    public static readonly Formula Less = Arithmetic("$0 < $1", (left, right) => left < right);
    public static readonly Formula Greater = Arithmetic("$0 > $1", (left, right) => left > right);
    public static readonly Formula Same = Add("$0 == $1", (_, given) => Equals(given[0], given[1]));
    public static readonly Formula Joined = Add("string.Join(\"-\", $*)", (_, given) => string.Join("-", given));
    public static readonly Formula Record = Add("$0.Add($1)", (_, given) => ((IList)given[0]!).Add(given[1]));

    /// <summary>A static field or property of the expression's own type, as in `Guid.Empty`.</summary>
    public static Input Static(Type type, string name) => new(InputKind.Formula, type, $"$T.{name}");

    /// <summary>A field or a property of one of the framework's types.</summary>
    public static Input Member(Input owner, string name, Type type) =>
        new(InputKind.Formula, type, $"$0.{name}", Items: [owner]);

    public static object? Evaluate(Input formula, object?[] operands)
    {
        if (ByText.TryGetValue(formula.Text!, out var known))
        {
            return known.Evaluate(formula, operands);
        }
        var (owner, name) = (formula.Parts.FirstOrDefault()?.Type ?? formula.Type!, formula.Text!["$0.".Length..]);
        var target = operands is [var given] ? given ?? throw new NullReferenceException() : null;
        return Nullable.GetUnderlyingType(owner) is not null ? target
            : owner.GetField(name) is { } field ? field.GetValue(target)
            : owner.GetProperty(name)!.GetValue(target, Plainly, null, null, null);
    }

    /// <summary>The `T` of a type that is a sequence of just one kind.</summary>
    public static Type? ElementOf(Type type) =>
        type.GetInterfaces().Append(type).Where(face => Layout.IsInstance(face, typeof(IEnumerable<>))).ToList()
            is [var only] ? only.GenericTypeArguments[0] : null;

    private static Formula Add(string text, Func<Input, object?[], object?> evaluate) =>
        ByText[text] = new(text, evaluate);

    private static Formula Arithmetic(string text, Func<int, int, object> evaluate) =>
        Add(text, (_, given) => evaluate((int)given[0]!, (int)given[1]!));

    private static string Text(object? operand) => Convert.ToString(operand, CultureInfo.InvariantCulture)!;

    private static object Construct(Input formula, object?[] operands)
    {
        Type[] types = [.. formula.Parts.Select(operand => operand.Type!)];
        var key = string.Join(',', types.Append(formula.Type!).Select(type => type.TypeHandle.Value));
        var constructor = Constructors.TryGetValue(key, out var known)
            ? known
            : Constructors[key] = formula.Type!.GetConstructor(types)!;
        return constructor.Invoke(Plainly, null, operands, null);
    }

    private static Func<Input, object?[], object?> OnSequence<T>(Func<IEnumerable<object>, T> example) =>
        (formula, given) => Instantiate(example, ElementOf(formula.Items![0].Type!)!, given);

    /// <summary>Calls the generic method of which that delegate is an example.</summary>
    private static object? Instantiate(Delegate example, Type argument, object?[] given)
    {
        var key = (example.Method.Name, argument);
        var method = Generic.TryGetValue(key, out var known)
            ? known
            : Generic[key] = example.Method.GetGenericMethodDefinition().MakeGenericMethod(argument);
        return method.Invoke(null, Plainly, null, given, null);
    }

    private static IEnumerable<T> Lazily<T>(IEnumerable<T> items) => items.Select(item => item);

    private static IEnumerable<T> Block<T>(IAsyncEnumerable<T> items) => items.ToBlockingEnumerable();

    /// <summary>Each item counts as a step, so that even the framework's endless sequences end.</summary>
    private static T[] Bounded<T>(IEnumerable<T> items) =>
        items is ICollection<T> ? items.ToArray() : [.. Items(items).Cast<T>()];

    private static IEnumerable<object?> Items(object? sequence)
    {
        foreach (var item in (IEnumerable)sequence!)
        {
            Probes.Step();
            yield return item;
        }
    }
}
