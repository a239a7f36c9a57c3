namespace Purity.Runner;

/// <summary>The objects made so far, each with the steps that make it.</summary>
/// <param name="onNew">Is told of each shelf as it gets its first object.</param>
internal sealed class Pool(Chance chance, Action<Shelf> onNew)
{
    private const int LongestSteps = 28;

    private readonly Dictionary<(Type, Type), Shelf> shelves = [];
    private readonly List<Shelf> inOrder = [];
    private readonly Dictionary<Type, List<Shelf>> convertible = [];

    public Shelf? ShelfOf(Type declared, Type exact) => shelves.GetValueOrDefault((declared, exact));

    /// <summary>The shelves whose objects can be passed as the type.</summary>
    public List<Shelf> ShelvesFor(Type type) => convertible.TryGetValue(type, out var found)
        ? found
        : convertible[type] = [.. inOrder.Where(shelf => Converts(shelf, type))];

    /// <summary>Keeps the result of a call that returned, and whatever the call may have changed.</summary>
    public void Learn(Trial trial, bool isNotable)
    {
        var steps = trial.Sequence.Steps;
        if (steps.Length > LongestSteps)
        {
            return;
        }
        var written = trial.Sequence.Written.Where(input => input.Kind == InputKind.Variable);
        foreach (var variable in written.Select(input => input.Index!.Value).Append(steps.Length - 1))
        {
            if (trial.Frame.Variables[variable] is { } value && !(trial.IsEndless && variable == steps.Length - 1))
            {
                Keep(trial.Sequence, variable, value, isNotable);
                KeepItem(trial, variable, isNotable);
            }
        }
    }

    private static bool Converts(Shelf shelf, Type type) =>
        type.IsAssignableFrom(shelf.Declared) && Offer.IsPassable(shelf.Exact);

    /// <summary>An object's children are often to be had only from a collection.</summary>
    private void KeepItem(Trial trial, int variable, bool isNotable)
    {
        var type = trial.Sequence.Steps[variable].Type!;
        if (Collections.ElementOf(type) is { } element && Subjects.Declare(element) && !element.IsEnum
            && Offer.IsPassable(trial.Frame.Variables[variable]!.GetType()) && (isNotable || chance.Of(0.2)))
        {
            var item = Formulas.ElementAt.Of(element, Input.Variable(variable, type), Input.Of(chance.OneOf(0, 0, 1)));
            object? value = null;
            if (trial.Attempt(() => value = item.Evaluate(trial.Frame)) is null && value is not null)
            {
                Keep(new([.. trial.Sequence.Steps, item]), trial.Sequence.Steps.Length, value, isNotable);
            }
        }
    }

    private void Keep(Sequence sequence, int variable, object value, bool isNotable)
    {
        var (declared, exact) = (sequence.Steps[variable].Type!, value.GetType());
        if (value is Stub || Scalars.Include(exact))
        {
            return;
        }
        // What a variable's own type hides is reached by a cast.
        if (declared != exact && Subjects.Declare(exact) && Callability.IsNameable(exact))
        {
            var cast = Formulas.Cast.Of(exact, Input.Variable(variable, declared));
            Keep(new([.. sequence.Steps, cast]), sequence.Steps.Length, value, isNotable);
        }
        var (shelf, member) = (ShelfOf(declared, exact), sequence.Callees.Last().Id);
        var isWrittenOut = declared == typeof(object) || Nullable.GetUnderlyingType(declared) is not null
            || Collections.Builders(declared) is not [];
        if (isWrittenOut || !(isNotable || shelf is null || shelf.MayWant(member, sequence.Cost(), chance)))
        {
            return;
        }
        var trimmed = sequence.Trimmed(ref variable);
        var isNew = shelf is null;
        shelf ??= shelves[(declared, exact)] = new(declared, exact);
        shelf.Add(member, new(trimmed.Steps, variable, trimmed.Cost()), Digests.Of(value), isNotable, chance);
        if (isNew)
        {
            inOrder.Add(shelf);
            convertible.Where(entry => Converts(shelf, entry.Key)).ToList().ForEach(entry => entry.Value.Add(shelf));
            onNew(shelf);
        }
    }
}
