using System.Collections;
using System.Globalization;
using System.Numerics;
using System.Text;

namespace Purity.Runner;

/// <summary>An observation, how far it lies from its variable, and the probes that making it hit.</summary>
internal sealed record Sighting(Observation Observation, int Depth, int[] Hits);

/// <summary>Finds what can be asserted after a run, by calling pure members and looking into collections.</summary>
/// <remarks>
/// It goes breadth first, from the result and from each variable that the last call could have changed.
/// </remarks>
internal sealed class Observer(Trial trial, Explorer explorer)
{
    private const int Deepest = 4;
    private const int MostForVariable = 32;
    private const int MostLooks = 120;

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
            var room = found.Count + MostForVariable;
            pending.Clear();
            pending.Enqueue((Input.Variable(variable = root, steps[root].Type!), 0));
            for (var looks = 0; pending.Count > 0 && looks < MostLooks && found.Count < room; looks++)
            {
                var (actual, depth) = pending.Dequeue();
                LookAt(actual, depth);
            }
        }
        return found;
    }

    /// <summary>The result, what may have been written, and then what could have been but should not.</summary>
    private IEnumerable<int> Roots()
    {
        var (last, earlier) = (steps.Length - 1, Enumerable.Range(0, steps.Length - 1).ToList());
        var records = earlier.Where(index => steps[index].Kind == InputKind.Stub || steps.Any(step =>
            step.Flatten().Exists(input => input.Text == Formulas.Record.Text && input.Uses(index))));
        var used = earlier.FindAll(steps[last].Uses);
        var spared = trial.Sequence.Callee.Form == Form.Method ? used.Where(IsMutable) : [];
        IEnumerable<int> result = steps[last].Type is null ? [] : [last];
        var written = used.Where(index => trial.Sequence.Written.Any(input => input.Uses(index)));
        return result.Concat(written).Concat(records).Concat(spared).Distinct();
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
            // Only its own variable has the stub's type, and not the interface's.
            var isOwn = depth == 0 && steps[variable].Kind == InputKind.Stub;
            Enqueue(isOwn ? [Formulas.Calls.Of(typeof(List<string>), actual)] : [], depth);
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
        if (Collections.Enumerated(actual) is { Type.IsVariableBoundArray: false } items && Offer.IsPassable(exact))
        {
            var view = new SequenceView(items, trial);
            if (view.Raising(variable) is { } raising && raising.HoldsAfter(trial))
            {
                Add(raising, depth);
            }
            Enqueue(view.Summaries(), depth);
            Enqueue(view.Items(), depth + 1);
        }
        Enqueue(FrameworkValues.PartsOf(declared).Select(part => Formulas.Member(actual, part.Name, part.Type)), depth);
        EnqueueProperties(actual, Properties.GetValueOrDefault(declared, []), depth);
        Enqueue(value switch
        {
            string text when declared == exact => [Formulas.Member(actual, nameof(text.Length), typeof(int))],
            StringBuilder or StringWriter or Version when !Subjects.Declare(exact) =>
                [Formulas.Written.Of(typeof(string), actual)],
            MemoryStream when declared == typeof(MemoryStream) => [Formulas.Contents.Of(typeof(byte[]), actual)],
            // With none of its own, an exception has the framework's words for its message.
            Exception error when declared.IsAssignableTo(typeof(Exception)) && Subjects.Declare(exact)
                && trial.Attempt(() => _ = error.Message) is null && !error.Message.Contains(exact.Name) =>
                [Formulas.Member(actual, nameof(Exception.Message), typeof(string))],
            _ => [],
        }, depth);
        // The call under test has its result asserted already.
        Enqueue(Queries(actual, declared, exact, depth).Where(query => !query.Matches(steps[^1])), depth + 1);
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

    /// <summary>
    /// A method, or a member that makes another such object, is a step away and not part of this one.
    /// </summary>
    private IEnumerable<Input> Queries(Input actual, Type declared, Type exact, int depth) =>
        from member in Offer.Members(declared, exact)
        where member.Is(Traits.Observer) && member is { Result: not null, IsAwaited: false }
        where explorer.Restraints.Allow(member)
        let isScalar = Scalars.Include(Nullable.GetUnderlyingType(member.Result!) ?? member.Result!)
        where isScalar
            || (member.Result != declared && (member.Form != Form.Method || (depth == 0 && member.Slots is [])))
        where declared.IsInterface || !member.Member.DeclaringType!.IsInterface
        where member.Member is not MethodInfo { IsGenericMethod: true }
            && member.Member.Name != nameof(IEnumerable.GetEnumerator)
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
            .DistinctBy(input => (input.Text, input.Index, input.Parts.FirstOrDefault()?.Text)).Take(2).ToList())
            .ToList();
        return options is [var only]
            ? only.Select(argument => new[] { argument })
            : from first in options[0].Take(1) from second in options[1].TakeLast(1) select new[] { first, second };
    }
}
