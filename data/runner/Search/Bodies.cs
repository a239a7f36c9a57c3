namespace Purity.Runner;

/// <summary>Draws the bodies of lambdas, so that what they return shows what they were given.</summary>
internal static class Bodies
{
    /// <summary>The parameters, and the plain values that can be had from them.</summary>
    public static Input[] AtomsOf(Type[] parameters) =>
    [
        .. parameters.Select((type, index) => new Input(InputKind.Parameter, type, Index: index))
            .SelectMany(parameter => PartsOf(parameter).Prepend(parameter)),
        // So that a lambda with no parameters is still known to be one.
        new(InputKind.Null, typeof(void)),
    ];

    /// <summary>Null where a constant or an object is to be drawn, as outside a lambda.</summary>
    public static Input? Of(Type type, Input[] atoms, Supplies supplies)
    {
        var chance = supplies.Chance;
        if (atoms is [] || chance.Of(0.08))
        {
            return null;
        }
        var numbers = Array.FindAll(atoms, atom => atom.Type == typeof(int));
        var texts = Array.FindAll(atoms, atom => atom.Type == typeof(string));
        var scalars = Array.FindAll(atoms, atom => atom.Kind == InputKind.Parameter && Literals.CanSpell(atom.Type!));
        var echoes = Array.FindAll(atoms, atom => type.IsAssignableFrom(atom.Type) && atom.Kind != InputKind.Null);
        Input Small() => Input.Of(1 + chance.Below(5));
        return type switch
        {
            _ when type == typeof(int) && numbers.Length > 1 && chance.Of(0.7) => numbers.Aggregate(
                (sum, next) =>
                    (numbers.Length == 2 && chance.Of(0.5) ? Formulas.Minus : Formulas.Plus).Of(type, sum, next)),
            _ when type == typeof(int) && numbers.Length > 0 && chance.Of(0.55) => chance.OneOf(
                Formulas.Plus.Of(type, chance.Pick(numbers), Small()),
                Formulas.Times.Of(type, chance.Pick(numbers), Input.Of(10)),
                Formulas.Parity.Of(type, chance.Pick(numbers))),
            _ when type == typeof(bool) && texts.Length > 0 && chance.Of(0.5) => Formulas.Same.Of(
                type, texts[0], texts.Length > 1 ? texts[1] : Input.Of(supplies.Constants.Draw(typeof(string), ""))),
            _ when type == typeof(bool) && numbers.Length > 0 && (echoes is [] || chance.Of(0.5)) => chance.Of(0.3)
                ? Formulas.IsEven.Of(type, chance.Pick(numbers))
                : chance.OneOf(Formulas.Less, Formulas.Greater, Formulas.Same)
                    .Of(type, numbers[0], numbers.Length > 1 && chance.Of(0.7) ? numbers[^1] : Small()),
            _ when type == typeof(string) && scalars.Length > 1 && chance.Of(0.8) => Formulas.Joined.Of(type, scalars),
            _ => echoes.Length > 0 ? chance.Pick(echoes) : null,
        };
    }

    private static IEnumerable<Input> PartsOf(Input parameter) => parameter.Type! switch
    {
        var type when type == typeof(string) => [Formulas.Member(parameter, nameof(string.Length), typeof(int))],
        var type when Collections.ElementOf(type) is { } element && (type.IsArray || Layout.IsFramework(type)) =>
            [(element == typeof(int) ? Formulas.Sum : Formulas.Count).Of(typeof(int), parameter)],
        var type => FrameworkValues.PartsOf(type).Select(part => Formulas.Member(parameter, part.Name, part.Type)),
    };
}
