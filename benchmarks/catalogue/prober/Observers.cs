using System.Collections;

namespace Prober;

/// <summary>
/// Tells a change from a filled cache by what public members show. Looking may itself change an object, so it
/// compares objects that were made alike, of which some were given to the call and some were not.
/// </summary>
internal sealed class Observers(Framework framework)
{
    private const int MostEffort = 2400;
    private const int MostElements = 16;
    private const int Deepest = 5;

    private static readonly MethodInfo Lister = ((Delegate)List).Method;

    private readonly Dictionary<Type, Observer[]> known = [];

    /// <param name="Consumes">Whether it changes the object, as <c>Read</c> does. Those are asked last.</param>
    private sealed record Observer(string Name, bool Consumes, Func<object, object?> Read);

    private sealed record Look(string Path, int Depth, Observer Observer, object[] Twins);

    /// <summary>
    /// A path at which the used values agree with each other, and so do the unused, but the pairs differ.
    /// What differs within a pair, such as a time stamp or a random key, is no evidence.
    /// </summary>
    /// <param name="twins">Two values that were used, then two that were not.</param>
    public string? Difference(object?[] twins)
    {
        var looks = new PriorityQueue<Look, (bool, int)>();
        var seen = new HashSet<object>(ReferenceEqualityComparer.Instance);
        var order = 0;
        var found = Compare("", 0, twins);
        var limit = Invoker.Effort + MostEffort;
        while (found is null && Invoker.Effort < limit && looks.TryDequeue(out var look, out _))
        {
            found = Compare(look.Path, look.Depth, Array.ConvertAll(look.Twins, twin => Read(look.Observer, twin)));
        }
        return found;

        string? Compare(string path, int depth, object?[] values)
        {
            var faces = Array.ConvertAll(values, Face);
            if (!Equals(faces[0], faces[1]) || !Equals(faces[2], faces[3]))
            {
                return null;
            }
            if (!Equals(faces[0], faces[2]))
            {
                return $"{path}: {faces[2] ?? "null"} became {faces[0] ?? "null"}";
            }
            if (values[0] is { } value && faces[0] is Kind && depth < Deepest && value != values[2] && seen.Add(value))
            {
                foreach (var observer in value is Array array ? ElementsOf(array) : ObserversOf(value.GetType()))
                {
                    var next = new Look(path + observer.Name, depth + (value is Array ? 0 : 1), observer, values!);
                    looks.Enqueue(next, (observer.Consumes, order++));
                }
            }
            return null;
        }
    }

    /// <summary>What shows of a value before any of its members is asked.</summary>
    private static object? Face(object? value) => value switch
    {
        null or string or Thrown or Enum or decimal or DateTime or TimeSpan or Guid or MemberInfo => value,
        byte[] bytes => Convert.ToHexString(bytes), // Single bytes of random keys often agree by chance.
        Array array => new Kind($"{array.GetType().Name} of {array.Length}"),
        _ => value.GetType().IsPrimitive ? value : new Kind(Framework.VisibleBase(value.GetType()).Name),
    };

    private static object? Read(Observer observer, object twin)
    {
        try
        {
            return observer.Read(twin);
        }
        catch (Exception error)
        {
            return new Thrown(error.GetType().Name);
        }
    }

    private static object?[] List(IEnumerable sequence) => [.. sequence.Cast<object?>().Take(MostElements)];

    private static IEnumerable<Observer> ElementsOf(Array array) =>
        Enumerable.Range(0, Math.Min(array.Length, MostElements))
            .Select(index => new Observer($"[{index}]", false, twin => ((Array)twin).Cast<object?>().ElementAt(index)));

    private Observer[] ObserversOf(Type type)
    {
        if (!known.TryGetValue(type, out var observers))
        {
            known[type] = observers = [.. Find(type)];
        }
        return observers;
    }

    private IEnumerable<Observer> Find(Type type)
    {
        foreach (var field in type.IsVisible ? type.GetFields(BindingFlags.Public | BindingFlags.Instance) : [])
        {
            yield return new($".{field.Name}", false, field.GetValue);
        }
        if (type.IsAssignableTo(typeof(IEnumerable)) && !Safety.IsOffLimits(type))
        {
            yield return new("", false, twin => Invoker.Call(Lister, [twin]));
        }
        if (!type.IsVisible && type.GetInterfaces().Any(face => face.Name is "IEnumerable`1" or "IAsyncEnumerable`1")
            && type.GetInterfaces().Any(face => face.Name is "IEnumerator`1" or "IAsyncEnumerator`1"))
        {
            yield break; // An iterator doubles as its own first enumerator, which only a cast would show.
        }
        // Getters come first, because they name a change best.
        foreach (var method in framework.MethodsOf(type).OrderBy(method => !method.IsSpecialName))
        {
            var permission = framework.PermissionOf(method);
            if (method.GetParameters() is [] && method.ReturnType != typeof(void) && permission != Permission.Varies)
            {
                var name = method.IsSpecialName ? $".{method.Name["get_".Length..]}" : $".{method.Name}()";
                yield return new(name, permission == Permission.Writes, twin => Invoker.Call(method, [twin]));
            }
        }
    }

    private sealed record Kind(string Name)
    {
        public override string ToString() => Name;
    }

    private sealed record Thrown(string Name)
    {
        public override string ToString() => $"a thrown {Name}";
    }
}
