using System.Collections;
using System.Globalization;
using System.Numerics;
using System.Text;

namespace Purity.Runner;

/// <summary>An observation, how far it lies from its variable, and the probes that making it hit.</summary>
internal sealed record Sighting(Observation Observation, int Depth, int[] Hits);

/// <summary>Finds what can be asserted after a run, by calling pure members and looking into collections.</summary>
/// <remarks>It goes breadth first, from the result and from each variable that the last call could have changed.</remarks>
internal sealed class Observer(Trial trial, Explorer explorer)
{
    private const int Deepest = 4;
    private const int MostForVariable = 32;
    private const int MostLooks = 120;
    private const int ItemsTaken = 6;

    /// <summary>These compare with something else, and say nothing of the object's own state.</summary>
    private static readonly string[] Relations = ["Equals", "CompareTo"];

    private static readonly Dictionary<Type, string[]> Properties = new()
    {
        [typeof(Complex)] = ["Real", "Imaginary"],
        [typeof(CultureInfo)] = ["Name"],
        [typeof(Uri)] = ["OriginalString"],
    };

    /// <summary>A date that follows the clock may still have some parts that do not.</summary>
    private static readonly string[] DateParts = ["Year", "Month", "Day", "Kind"];

    private readonly Input[] steps = trial.Sequence.Steps;
    private readonly HashSet<object> seen = new(ReferenceEqualityComparer.Instance);
    private readonly Queue<(Input Actual, int Depth)> pending = new();
    private readonly List<Sighting> found = [];
    private int variable;

    public List<Sighting> Look()
    {
        foreach (var root in Roots())
        {
            var start = found.Count;
            pending.Clear();
            pending.Enqueue((Input.Variable(variable = root, steps[root].Type!), 0));
            for (var looks = 0; looks < MostLooks && found.Count - start < MostForVariable && pending.TryDequeue(out var next); looks++)
            {
                LookAt(next.Actual, next.Depth);
            }
        }
        return found;
    }

    /// <summary>Whether the analysis says that the last call may write what the variable holds.</summary>
    public static bool MayWrite(Input call, int variable) =>
        call.Parts.Where((_, place) => place < call.Callee!.Receivers
            ? call.Callee.Is(Traits.WritesThis)
            : call.Callee.Is(Traits.WritesArgument) || call.Callee.Slots[place - call.Callee.Receivers].IsAssigned)
        .Any(input => input.Uses(variable));

    /// <summary>The result, what may have been written, and then what could have been but should not.</summary>
    private IEnumerable<int> Roots()
    {
        var (last, earlier) = (steps.Length - 1, Enumerable.Range(0, steps.Length - 1).ToList());
        var records = earlier.Where(index => steps[index].Kind == InputKind.Stub || steps.Any(step =>
            step.Flatten().Exists(input => input.Text == Formulas.Record.Text && input.Uses(index))));
        var used = earlier.FindAll(steps[last].Uses);
        var spared = trial.Sequence.Callee.Form == Form.Method ? used.Where(IsMutable) : [];
        IEnumerable<int> result = steps[last].Type is null ? [] : [last];
        return result.Concat(used.Where(index => MayWrite(steps[last], index))).Concat(records).Concat(spared).Distinct();
    }

    private bool IsMutable(int index) => steps[index].Callee is null
        ? Collections.ElementOf(steps[index].Type!) is not null
        : explorer.Agenda.MembersOf(steps[index].Type!).Exists(member => member.Is(Traits.WritesThis));

    private void LookAt(Input actual, int depth)
    {
        object? value = null;
        if (trial.Attempt(() => value = actual.Evaluate(trial.Frame)) is not null)
        {
            Probes.TakeHits();
        }
        else if (Observation.Spell(value, actual.Type!) is { } expected)
        {
            Add(new(variable, actual, expected), depth);
            if (World.WasConsulted && value is DateTime or DateOnly && actual.Type == value.GetType())
            {
                EnqueueProperties(actual, DateParts, depth);
            }
        }
        else if (depth < Deepest && (value!.GetType().IsValueType || seen.Add(value)))
        {
            Open(actual, value, depth);
        }
    }

    private void Add(Observation observation, int depth) => found.Add(new(observation, depth, Probes.TakeHits()));

    private void Open(Input actual, object value, int depth)
    {
        var (declared, exact) = (actual.Type!, value.GetType());
        if (value is Stub)
        {
            Enqueue(depth == 0 && steps[variable].Kind == InputKind.Stub ? [Formulas.Calls.Of(typeof(List<string>), actual)] : [], 0);
            return;
        }
        if (Nullable.GetUnderlyingType(declared) is not null)
        {
            Open(Formulas.Member(actual, "Value", exact), value, depth);
            return;
        }
        if (declared != exact && Subjects.Declare(exact) && Callability.IsNameable(exact))
        {
            Enqueue([Formulas.RuntimeType.Of(typeof(Type), actual)], depth);
            (actual, declared) = (Formulas.Cast.Of(exact, actual), exact);
        }
        if (Collections.Enumerated(actual) is { } items && Offer.IsPassable(exact))
        {
            OpenSequence(items, depth);
        }
        Enqueue(FrameworkValues.PartsOf(declared).Select(part => Formulas.Member(actual, part.Name, part.Type)), depth);
        EnqueueProperties(actual, Properties.GetValueOrDefault(declared, []), depth);
        Enqueue(value switch
        {
            string text => depth == 0 && declared == exact ? [Formulas.Member(actual, nameof(text.Length), typeof(int))] : [],
            StringBuilder or StringWriter or Version when !Subjects.Declare(exact) => [Formulas.Written.Of(typeof(string), actual)],
            MemoryStream when declared == typeof(MemoryStream) => [Formulas.Contents.Of(typeof(byte[]), actual)],
            // With none of its own, an exception has the framework's words for its message.
            Exception error when declared.IsAssignableTo(typeof(Exception)) && Subjects.Declare(exact)
                && trial.Attempt(() => _ = error.Message) is null && !error.Message.Contains(exact.Name) =>
                [Formulas.Member(actual, nameof(Exception.Message), typeof(string))],
            _ => [],
        }, depth);
        Enqueue(Queries(actual, declared, exact, depth), depth + 1);
    }

    private void EnqueueProperties(Input owner, string[] names, int depth) => Enqueue(
        names.Select(owner.Type!.GetProperty).OfType<PropertyInfo>()
            .Select(property => Formulas.Member(owner, property.Name, property.PropertyType)),
        depth + 1);

    private void Enqueue(IEnumerable<Input> actuals, int depth)
    {
        foreach (var actual in actuals.Where(actual => Callability.IsNameable(actual.Type!)))
        {
            pending.Enqueue((actual, depth));
        }
    }

    /// <summary>A method, or a member that makes another such object, is a step away and not part of this one.</summary>
    private IEnumerable<Input> Queries(Input actual, Type declared, Type exact, int depth) =>
        from member in Offer.Members(declared, exact)
        where member.Is(Traits.Observer) && member is { Result: not null, IsAwaited: false }
        where explorer.Restraints.Allow(member)
        let isScalar = Scalars.Include(Nullable.GetUnderlyingType(member.Result!) ?? member.Result!)
        where isScalar || (member.Result != declared && (member.Form != Form.Method || (depth == 0 && member.Slots is [])))
        where declared.IsInterface || !member.Member.DeclaringType!.IsInterface
        where member.Member is not MethodInfo { IsGenericMethod: true } && member.Member.Name != nameof(IEnumerable.GetEnumerator)
        orderby member.Slots.Length > 0
        from arguments in member.Slots is [] ? [[]] : depth == 0 ? ArgumentsFor(member) : []
        select Input.Call(member, [actual, .. arguments]);

    /// <summary>A pure member is asked about what the test has mentioned, the latest first.</summary>
    private IEnumerable<Input[]> ArgumentsFor(Callable member)
    {
        if (member.Slots.Length > 2 || Relations.Contains(member.Member.Name)
            || member.Slots.Any(slot => slot.IsAssigned || slot.Type == typeof(object)))
        {
            return [];
        }
        var mentioned = steps.Reverse().SelectMany(step => step.Parts.SelectMany(input => input.Parts.Prepend(input)))
            .Where(input => Leaves.IsScalar(input) || (input.Kind == InputKind.Variable && input.Index != variable
                && trial.Frame.Variables[input.Index!.Value] is { } value && Offer.IsPassable(value.GetType())))
            .ToList();
        var options = member.Slots.Select(slot => mentioned.Where(input => slot.Type.IsAssignableFrom(input.Type))
            .DistinctBy(input => (input.Text, input.Index, input.Parts.FirstOrDefault()?.Text)).Take(2).ToList()).ToList();
        return options is [var only]
            ? only.Select(argument => new[] { argument })
            : from first in options[0].Take(1) from second in options[1].TakeLast(1) select new[] { first, second };
    }

    private void OpenSequence(Input sequence, int depth)
    {
        var (type, element) = (sequence.Type!, Collections.ElementOf(sequence.Type!)!);
        List<object?> items = [];
        var error = trial.Attempt(() =>
        {
            foreach (var item in ((IEnumerable)sequence.Evaluate(trial.Frame)!).Cast<object?>().Take(Trial.MostItems + 1))
            {
                items.Add(item);
            }
        });
        Probes.TakeHits();
        if (!Callability.IsNameable(element) || type.IsVariableBoundArray)
        {
            return;
        }
        Input ToArray(Input source) => Formulas.ToArray.Of(element.MakeArrayType(), source);
        var (isWhole, isFlat) = (error is null && items.Count <= Trial.MostItems, items.TrueForAll(IsScalar));
        var whole = ToArray(IsSet(type, element) ? Formulas.Order.Of(SequenceOf(element), sequence) : sequence);
        if (error is not null && Trial.IsExpectable(error))
        {
            var raising = new Observation(variable, ToArray(sequence), null, error.GetType());
            found.AddRange(raising.HoldsAfter(trial) ? [new(raising, depth, Probes.TakeHits())] : []);
        }
        if (isWhole && (items is [] || (isFlat && !IsDictionary(type) && Observation.Spell(items, element.MakeArrayType()) is not null)))
        {
            Enqueue([whole], depth);
            return;
        }
        Enqueue(isWhole ? [Formulas.Count.Of(typeof(int), sequence)] : [], depth);
        if (IsDictionary(type) && items.Take(4).Select(KeyOf).ToList() is var keys && !keys.Contains(null))
        {
            Enqueue(keys.Select(key => Formulas.Index.Of(element.GenericTypeArguments[1], sequence, key!)), depth + 1);
            return;
        }
        var start = Formulas.Take.Of(SequenceOf(element), sequence, Input.Of(Math.Min(items.Count, ItemsTaken)));
        var hasStart = isFlat && Observation.Spell(items.Take(ItemsTaken).ToList(), element.MakeArrayType()) is not null;
        Enqueue(hasStart && items is not [] ? [ToArray(start)] : [], depth);
        // The last item is the newest, as in a list of events.
        var places = Enumerable.Range(0, hasStart ? 0 : Math.Min(items.Count, 4)).Prepend(isWhole ? items.Count - 1 : items.Count).Distinct();
        var item = type.IsArray || Layout.IsInstance(type, typeof(List<>)) ? Formulas.Index : Formulas.ElementAt;
        Enqueue(places.Where(place => place < items.Count).Select(place => item.Of(element, sequence, Input.Of(place))), depth + 1);
    }

    private static bool IsScalar(object? item) => item is null || Scalars.Spell(item) is not null;

    private static Type SequenceOf(Type element) => typeof(IEnumerable<>).MakeGenericType(element);

    /// <summary>A set promises no order.</summary>
    private static bool IsSet(Type type, Type element) =>
        Layout.IsFramework(type) && type.Name.Contains("Set`") && Literals.CanSpell(element);

    private static bool IsDictionary(Type type) => Layout.IsFramework(type) && type.Name.EndsWith("Dictionary`2");

    private static Input? KeyOf(object? pair) =>
        pair!.GetType().GetProperty("Key")!.GetValue(pair) is { } key ? Scalars.Spell(key) : null;
}
