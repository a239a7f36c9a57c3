namespace Purity.Runner;

/// <summary>Chooses the type arguments with which a generic type or method is tested.</summary>
/// <remarks>
/// `int` and `string` stand for values and references. Numeric code with constraints may need `double`.
/// </remarks>
internal static class Instances
{
    private const int MostAttempts = 64;
    private const int MostCandidates = 6;

    private static readonly Lazy<Type[]> OwnTypes = new(() =>
    [
        .. Offer.Types.Where(type =>
            !type.IsAbstract && !type.ContainsGenericParameters && Callability.IsNameable(type))
            .Where(type => Hazard.Varying.HasFlag(Hazards.Of(type)) && ConstructsHarmlessly(type)),
    ]);

    public static IEnumerable<Type> Of(Type type) =>
        type.IsGenericTypeDefinition ? Closed(type.GetGenericArguments(), type.MakeGenericType) : [type];

    public static IEnumerable<MemberInfo> Of(MemberInfo member) =>
        member is MethodInfo { IsGenericMethodDefinition: true } method
            ? Closed<MemberInfo>(method.GetGenericArguments(), method.MakeGenericMethod)
            : [member];

    public static Type AnyEnum(Chance chance) =>
        chance.Pick([.. OwnTypes.Value.Where(type => type.IsEnum), typeof(DayOfWeek)]);

    /// <summary>Code that is given the type may call `new T()`, or its static members.</summary>
    private static bool ConstructsHarmlessly(Type type) =>
        type.GetConstructor([]) is not { } constructor
        || Briefing.Current.Members.GetValueOrDefault(DocumentationIds.Of(constructor)).HasFlag(Traits.Safe);

    private static IEnumerable<T> Closed<T>(Type[] parameters, Func<Type[], T> construct)
        where T : class
    {
        var isConstrained = parameters.Any(parameter => parameter.GetGenericParameterConstraints().Length > 1);
        Type[] bases = isConstrained ? [typeof(double), typeof(int), typeof(string)] : [typeof(int), typeof(string)];
        return bases
            .Select(basis => Choices(parameters, basis).Take(MostAttempts)
                .Select(arguments => Attempt(construct, arguments)).FirstOrDefault(closed => closed is not null))
            .OfType<T>()
            .Distinct();
    }

    private static IEnumerable<Type[]> Choices(Type[] parameters, Type basis) => parameters is []
        ? [[]]
        : from first in Candidates(parameters[0], basis).Take(MostCandidates)
          from rest in Choices(parameters[1..], basis)
          select (Type[])[first, .. rest];

    private static IEnumerable<Type> Candidates(Type parameter, Type basis)
    {
        Type[] common = [basis, typeof(int), typeof(string), typeof(List<>).MakeGenericType(basis)];
        var constraints = parameter.GetGenericParameterConstraints();
        var flags = parameter.GenericParameterAttributes;
        return (constraints is [] ? common : [.. common, .. OwnTypes.Value, typeof(DayOfWeek), typeof(MemoryStream)])
            .Distinct()
            .Where(type => !(type.IsValueType && flags.HasFlag(GenericParameterAttributes.ReferenceTypeConstraint)))
            .Where(type => constraints.All(constraint => MayMeet(type, constraint)));
    }

    private static bool MayMeet(Type type, Type constraint) =>
        !constraint.ContainsGenericParameters ? constraint.IsAssignableFrom(type)
        : !constraint.IsGenericType
            || Shapes.Supertypes(type).Any(parent => Layout.IsInstance(parent, constraint.GetGenericTypeDefinition()));

    private static T? Attempt<T>(Func<Type[], T> construct, Type[] arguments)
        where T : class
    {
        try
        {
            return construct(arguments);
        }
        catch (ArgumentException)
        {
            return null; // Reflection has no other way to check a constraint.
        }
    }
}
