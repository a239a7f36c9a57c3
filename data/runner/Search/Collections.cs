using System.Collections.Immutable;
using System.Collections.ObjectModel;

namespace Purity.Runner;

/// <summary>Knows the framework's collections: which can be passed as a type, and how a result is enumerated.</summary>
internal static class Collections
{
    private static readonly Type[] OfSequence =
    [
        typeof(HashSet<>), typeof(Queue<>), typeof(Stack<>), typeof(LinkedList<>), typeof(SortedSet<>),
    ];

    private static readonly Type[] OfList = [typeof(Collection<>), typeof(ReadOnlyCollection<>)];
    private static readonly string[] Queries = ["Count", "ElementAt", "Take", "ToArray"];
    private static readonly Dictionary<Type, bool> Hiders = [];
    private static readonly Dictionary<Type, Type?> Elements = [];
    private static readonly Dictionary<Type, Func<Input[], Input>[]> Known = [];

    /// <summary>The type of a sequence's items. Null for a string, and for what is no sequence.</summary>
    public static Type? ElementOf(Type type) => Elements.TryGetValue(type, out var element)
        ? element
        : Elements[type] = type == typeof(string) ? null : Formulas.ElementOf(type);

    /// <summary>The expression as a sequence, if it is one, or an asynchronous one.</summary>
    public static Input? Enumerated(Input input) => input.Type switch
    {
        null => null,
        var type when Layout.IsInstance(type, typeof(IAsyncEnumerable<>)) =>
            Formulas.Blocking.Of(typeof(IEnumerable<>).MakeGenericType(type.GenericTypeArguments), input),
        var type => ElementOf(type) is not { IsByRefLike: false } element ? null
            : HidesQuery(type) ? Formulas.Cast.Of(typeof(IEnumerable<>).MakeGenericType(element), input)
            : input,
    };

    /// <summary>Whether a test's `ToArray()` or the like would call the type's own, which is no observer.</summary>
    private static bool HidesQuery(Type type) => Hiders.TryGetValue(type, out var hides)
        ? hides
        : Hiders[type] = type.GetInterfaces().Where(_ => type.IsInterface).Append(type)
            .SelectMany(owner => owner.GetMethods(BindingFlags.Public | BindingFlags.Instance))
            .Where(method => Queries.Contains(method.Name) && !Layout.IsFramework(method.DeclaringType!))
            .Select(method => Briefing.Current.Members.GetValueOrDefault(DocumentationIds.Of(method)))
            .Any(traits => !traits.HasFlag(Traits.Observer));

    /// <summary>The ways to make a value of the type from some items, the plainest first.</summary>
    public static Func<Input[], Input>[] Builders(Type type) =>
        Known.TryGetValue(type, out var builders) ? builders : Known[type] = [.. Find(type)];

    public static Input Literal(Type type, Input[] items) => new(InputKind.Collection, type, Items: items);

    /// <summary>The `Dictionary` that can be passed as the type.</summary>
    public static Type? DictionaryFor(Type type) =>
        type.GenericTypeArguments is [{ IsByRefLike: false }, { IsByRefLike: false }] arguments
            && Layout.IsFramework(type)
        && typeof(Dictionary<,>).MakeGenericType(arguments) is var dictionary && type.IsAssignableFrom(dictionary)
            ? dictionary
            : null;

    private static IEnumerable<Func<Input[], Input>> Find(Type type)
    {
        if (ElementOf(type) is not { IsByRefLike: false } element || !(type.IsArray || Layout.IsFramework(type)))
        {
            return [];
        }
        Type Of(Type generic) => generic.MakeGenericType(element);
        Input Array(Input[] items) => Literal(element.MakeArrayType(), items);
        (Type Type, Func<Input[], Input> Build)[] ways =
        [
            (element.MakeArrayType(), Array),
            (Of(typeof(List<>)), items => Literal(Of(typeof(List<>)), items)),
            (Of(typeof(IEnumerable<>)), items => Formulas.Lazy.Of(Of(typeof(IEnumerable<>)), Array(items))),
            .. OfSequence.Concat(OfList).Select(Of).Select(
                made => (made, (Func<Input[], Input>)(items => Formulas.New.Of(made, Array(items))))),
            (Of(typeof(ImmutableArray<>)), items => Formulas.Immutable.Of(Of(typeof(ImmutableArray<>)), Array(items))),
        ];
        return ways.Where(way => type.IsAssignableFrom(way.Type)).Select(way => way.Build).Take(5);
    }
}
