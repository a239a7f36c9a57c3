using System.Buffers;
using System.Globalization;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Purity.Runner;

/// <summary>Harmless and repeatable ways to get arguments of the framework's own types.</summary>
internal static class FrameworkValues
{
    /// <summary>A type that is made with `new`, and the types of what it is given.</summary>
    private static readonly (Type Type, Type[] Parameters)[] Constructors =
    [
        (typeof(Complex), [typeof(double), typeof(double)]),
        (typeof(CancellationToken), [typeof(bool)]),
        (typeof(InvalidOperationException), [typeof(string)]),
        (typeof(MemoryStream), []),
        (typeof(MemoryStream), [typeof(byte[])]),
        (typeof(Random), [typeof(int)]),
        (typeof(StringBuilder), []),
        (typeof(StringReader), [typeof(string)]),
        (typeof(StringWriter), []),
        (typeof(Version), [typeof(int), typeof(int)]),
    ];

    /// <summary>Null if there is no way.</summary>
    public static Input? Of(Type type, Draft draft)
    {
        var (chance, arguments) = (draft.Supplies.Chance, type.GenericTypeArguments);
        var generic = type.IsGenericType ? type.GetGenericTypeDefinition() : null;
        return type switch
        {
            _ when !Layout.IsFramework(type) => null,
            _ when type == typeof(object) || type == typeof(IComparable) || type == typeof(IFormattable) =>
                draft.Draw(type == typeof(IFormattable) || chance.Of(0.5) ? typeof(int) : typeof(string)),
            _ when type == typeof(Enum) => draft.Draw(Instances.AnyEnum(chance)),
            _ when type == typeof(Type) =>
                Scalars.Spell(chance.OneOf(typeof(int), typeof(string), Instances.AnyEnum(chance))),
            _ when type == typeof(System.Collections.IEnumerable) =>
                draft.Draw(chance.OneOf(typeof(int[]), typeof(object[]))),
            _ when type == typeof(CultureInfo) || type == typeof(IFormatProvider) => Culture(draft.Supplies),
            _ when type == typeof(Encoding) => Formulas.Static(type, nameof(Encoding.UTF8)),
            _ when type == typeof(TimeZoneInfo) => Formulas.Static(type, nameof(TimeZoneInfo.Utc)),
            _ when type == typeof(Task) => Formulas.Static(type, nameof(Task.CompletedTask)),
            _ when type == typeof(CancellationToken) && chance.Of(0.8) =>
                Formulas.Static(type, nameof(CancellationToken.None)),
            _ when type == typeof(Uri) => Formulas.New.Of(type, Input.Of("urn:example:a")),
            _ when type.IsAssignableFrom(typeof(StringComparer)) && (generic is null || chance.Of(0.7)) =>
                Formulas.Static(typeof(StringComparer), chance.OneOf("Ordinal", "OrdinalIgnoreCase")),
            _ when generic == typeof(IEqualityComparer<>) =>
                Formulas.Static(typeof(EqualityComparer<>).MakeGenericType(arguments), "Default"),
            _ when generic == typeof(ArrayPool<>) => Formulas.Static(type, nameof(ArrayPool<int>.Shared)),
            _ when generic == typeof(IComparer<>) => Comparer(arguments[0], chance),
            _ when generic == typeof(Task<>) => Compound(Formulas.Completed, type, draft),
            _ when generic == typeof(KeyValuePair<,>) => Compound(Formulas.Pair, type, draft),
            _ when generic == typeof(ValueTask<>) || generic == typeof(Lazy<>) => Compound(Formulas.New, type, draft),
            _ when type.IsAssignableTo(typeof(ITuple)) && arguments.Length is > 1 and < 8 =>
                Compound(type.IsValueType ? Formulas.Tuple : Formulas.New, type, draft),
            _ when Collections.DictionaryFor(type) is { } dictionary =>
                draft.All(Enumerable.Repeat(arguments, chance.Below(4)).SelectMany(entry => entry)) is { } entries
                    ? Formulas.Dictionary.Of(dictionary, entries)
                    : null,
            _ => Constructed(type, draft),
        };
    }

    /// <summary>The members that hold the parts of a tuple, a pair or a group.</summary>
    public static IEnumerable<(string Name, Type Type)> PartsOf(Type type) => type.GenericTypeArguments switch
    {
        _ when !Layout.IsFramework(type) => [],
        [var key, var value] when Layout.IsInstance(type, typeof(KeyValuePair<,>)) => [("Key", key), ("Value", value)],
        [var key, _] when Layout.IsInstance(type, typeof(IGrouping<,>)) => [("Key", key)],
        var parts when type.IsAssignableTo(typeof(ITuple)) =>
            parts.Take(7).Select((part, index) => ($"Item{index + 1}", part)),
        _ => [],
    };

    private static Input Culture(Supplies supplies) =>
        supplies.Chance.Of(0.7) && supplies.Constants.Culture() is not "" and var name
        ? Formulas.New.Of(typeof(CultureInfo), Input.Of(name))
        : Formulas.Static(typeof(CultureInfo), nameof(CultureInfo.InvariantCulture));

    private static Input Comparer(Type item, Chance chance)
    {
        var type = typeof(Comparer<>).MakeGenericType(item);
        Input Parameter(int index) => new(InputKind.Parameter, item, Index: index);
        return item == typeof(int) && chance.Of(0.6)
            ? Formulas.Comparer.Of(type, new Input(
                InputKind.Function, typeof(Comparison<int>),
                Items: [Formulas.Minus.Of(item, Parameter(1), Parameter(0))]))
            : Formulas.Static(type, "Default");
    }

    private static Input? Compound(Formula formula, Type type, Draft draft) =>
        draft.All(type.GenericTypeArguments) is { } parts
        ? formula.Of(type, [.. type.GenericTypeArguments.Zip(parts, Scalars.Exactly)])
        : null;

    private static Input? Constructed(Type type, Draft draft)
    {
        var ways = Array.FindAll(Constructors, way =>
            type == way.Type || (type.IsClass && type.IsAssignableFrom(way.Type)));
        return ways.Length > 0 && draft.Supplies.Chance.Pick(ways) is var (made, parameters)
            && draft.All(parameters) is { } given
            ? Formulas.New.Of(made, given)
            : null;
    }
}
