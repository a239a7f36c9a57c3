namespace Purity.Runner;

/// <summary>What new sequences are made from.</summary>
internal sealed record Supplies(Chance Chance, Constants Constants, Pool Pool);

/// <summary>A sequence under construction: some steps, and then those that make one more call's inputs.</summary>
internal sealed class Draft(Supplies supplies, IEnumerable<Input> earlier)
{
    private const int DeepestInput = 4;
    private const double NullShare = 0.03;

    private readonly Chance chance = supplies.Chance;
    private readonly List<Input> steps = [.. earlier];

    /// <summary>The size of most collections, since so many members want theirs to match.</summary>
    private readonly int size = supplies.Chance.OneOf(0, 1, 2, 2, 3, 3, 3, 4, 4, 5, 7);

    /// <summary>The share of an object's settable members that its initialiser sets.</summary>
    private readonly double fullness = supplies.Chance.OneOf(0.1, 0.5, 1);

    private Input[] atoms = [];
    private int depth;

    public IReadOnlyList<Input> Steps => steps;

    public Supplies Supplies => supplies;

    /// <summary>The type of an argument that could not be made.</summary>
    public Type? Lacking { get; private set; }

    /// <summary>Adds a call. Returns false if it lacks an argument.</summary>
    /// <param name="receiver">The variable to call it on, in place of one from the pool.</param>
    public bool Add(Callable callee, Input? receiver = null)
    {
        List<Input?> inputs = callee.Exact is null ? [] : [receiver ?? Receiver(callee)];
        foreach (var slot in callee.Slots.TakeWhile(_ => !inputs.Contains(null)))
        {
            inputs.Add(Argument(callee, slot));
        }
        if (inputs.Contains(null))
        {
            return false;
        }
        // The compiler warns of `x == x`.
        if (callee.Form == Form.Operator && inputs is [{ Kind: InputKind.Variable } left, var right]
            && left.Matches(right))
        {
            inputs[1] = Twin(left.Index!.Value);
        }
        steps.Add(Input.Call(callee, [.. inputs.OfType<Input>()]));
        return true;
    }

    public Input? Receiver(Callable callee) =>
        supplies.Pool.ShelfOf(callee.Declared!, callee.Exact!) is { } shelf ? Reuse(shelf.Pick(chance)) : null;

    public Input? Argument(Callable callee, Slot slot)
    {
        if (slot.MayOmit && !chance.Of(fullness))
        {
            return Input.Omitted;
        }
        var type = slot.Type;
        var isSpan = slot.Parameter?.ParameterType.IsByRefLike == true;
        var given = slot.IsOut || (!type.IsValueType && !isSpan && chance.Of(NullShare)) ? Input.Nothing(type)
            : slot.Parameter is { HasDefaultValue: true } optional && chance.Of(0.4)
                ? Default(type, optional.DefaultValue)
            : Draw(type, slot.Name);
        if (given is null && slot.MayOmit)
        {
            return Input.Omitted;
        }
        if (given is null)
        {
            // Even null reaches a guard, or code that has no use for the argument.
            Lacking = type;
            given = !type.IsValueType && (slot.Parameter?.IsOptional != false || chance.Of(0.3))
                ? Input.Nothing(type)
                : null;
        }
        // A variable lets the test say what the call left in it.
        return given is null ? null
            : slot.IsAssigned ? Name(Scalars.Exactly(type, given))
            : given.Kind != InputKind.Variable && IsChangeable(given, type, callee) ? Name(given)
            : given;
    }

    /// <summary>Null if there is no way yet to make one.</summary>
    public Input? Draw(Type type, string name = "")
    {
        if (depth == DeepestInput)
        {
            return Scalars.Include(type) ? Scalar(type, name) : null;
        }
        depth++;
        var drawn = Bodies.Of(type, atoms, supplies) ?? type switch
        {
            _ when Scalars.Include(type) => Scalar(type, name),
            _ when Nullable.GetUnderlyingType(type) is { } value =>
                chance.Of(0.25) ? Input.Nothing(type) : Draw(value, name),
            { IsArray: true } when type.GetArrayRank() == 2 =>
                Many(type.GetElementType()!, chance.OneOf(1, 4, 4, 9)) is { } square
                ? Collections.Literal(type, square)
                : null,
            _ when Collections.Builders(type) is { Length: > 0 } builders => Collection(type, builders),
            _ when type.IsSubclassOf(typeof(Delegate)) && chance.Of(0.9) && Function(type) is { } function => function,
            _ => Object(type),
        };
        depth--;
        return drawn;
    }

    /// <summary>Null unless each can be made.</summary>
    public Input[]? All(IEnumerable<Type> types)
    {
        var drawn = types.Select(type => Draw(type)).ToList();
        return drawn.Contains(null) ? null : [.. drawn.OfType<Input>()];
    }

    /// <summary>Puts a value in a variable.</summary>
    public Input Name(Input value)
    {
        steps.Add(value);
        return Input.Variable(steps.Count - 1, value.Type!);
    }

    private static Input Default(Type type, object? value) =>
        value is not null && (Nullable.GetUnderlyingType(type) ?? type) is var plain
        && Scalars.Spell(plain.IsEnum ? Enum.ToObject(plain, value) : value) is { } spelled
            ? spelled
            : Input.Nothing(type);

    private static bool IsChangeable(Input given, Type asked, Callable callee) =>
        given is { Kind: InputKind.Collection or InputKind.Formula, Type.IsValueType: false }
        && (callee.Is(Traits.WritesArgument)
            || (given.Type == asked && Collections.ElementOf(asked) is not null && !asked.IsInterface));

    private Input Scalar(Type type, string name)
    {
        // A key or a name that has been used is more telling than a new one.
        if (steps.Count > 0 && chance.Of(0.3)
            && chance.Pick(steps).Parts.Where(input => input.Type == type && Leaves.IsScalar(input))
                .ToList() is [_, ..] used)
        {
            return chance.Pick(used) with { };
        }
        return Scalars.Spell(supplies.Constants.Draw(type, name)) ?? Input.Nothing(type);
    }

    private Input? Collection(Type type, Func<Input[], Input>[] builders)
    {
        var element = Collections.ElementOf(type)!;
        var count = chance.Of(0.8) ? size : chance.Below(6);
        var items = Many(element, Scalars.Include(element) ? count : Math.Min(count, 3)) ?? [];
        return (chance.Of(0.7) ? builders[0] : chance.Pick(builders))(items);
    }

    private Input[]? Many(Type element, int count) => All(Enumerable.Repeat(element, count));

    private Input? Function(Type type)
    {
        if (atoms is not [] || Shapes.Of(type) is not (Shape.Delegate, [var result, .. var parameters])
            || !parameters.Append(result).All(Offer.IsInert))
        {
            return null;
        }
        atoms = Bodies.AtomsOf(parameters);
        var body = result != typeof(void) ? Draw(result) : Recording();
        atoms = [];
        return body is null && result != typeof(void)
            ? null
            : new(InputKind.Function, type, Items: body is null ? [] : [body]);
    }

    /// <summary>An action that adds its argument to a list, which the test can then assert on.</summary>
    private Input? Recording() => atoms.FirstOrDefault(atom => Scalars.Include(atom.Type!)) is { } atom
        ? Formulas.Record.Of(null, Name(Collections.Literal(typeof(List<>).MakeGenericType(atom.Type!), [])), atom)
        : null;

    private Input? Object(Type type)
    {
        var variables = Enumerable.Range(0, steps.Count)
            .Where(index => steps[index].Type is { } held && type.IsAssignableFrom(held)
                && steps[index].Callee is not null).ToList();
        if (variables.Count > 0 && chance.Of(0.45))
        {
            var index = chance.Pick(variables);
            return chance.Of(0.25) ? Twin(index) : Input.Variable(index, steps[index].Type!);
        }
        var shelves = supplies.Pool.ShelvesFor(type);
        var other = shelves.Count == 0 || chance.Of(Layout.IsFramework(type) ? 0.8 : 0.2)
            ? FrameworkValues.Of(type, this) ?? StubOf(type)
            : null;
        return other ?? (shelves.Count > 0 ? Reuse(chance.Pick(shelves).Pick(chance)) : null);
    }

    /// <summary>A second object that is made as the first was. Chance rarely makes two equal.</summary>
    private Input Twin(int variable) =>
        Name(steps[variable].Replace(input => input.Items is null ? input with { } : null));

    private Input? StubOf(Type type)
    {
        if (atoms is not [] || Stub.MethodsOf(type) is null
            || type.IsAssignableTo(typeof(System.Collections.IEnumerable)))
        {
            return null;
        }
        var results = Stub.Answered(type).Select(method => Stub.ResultOf(method)!).ToList().ConvertAll(
            (result) => (depth < 3 && chance.Of(0.85) ? Draw(result) : null) ?? Input.Nothing(result));
        return Name(new(InputKind.Stub, type, Items: [.. results]));
    }

    private Input Reuse(Made made)
    {
        var offset = steps.Count;
        steps.AddRange(made.Steps.Select(step => Sequence.Shifted(step, 0, offset)));
        return Input.Variable(offset + made.Variable, made.Steps[made.Variable].Type!);
    }
}
