namespace Purity.Runner;

/// <summary>The names of `Reason` in `generation/omissions.py`, for those that only the search can tell.</summary>
internal enum Reason
{
    Unsupported, NoReceiver, NoArgument, NoTime, Varies, WritesStatic, Crashes, AlwaysThrows, NothingToAssert,
}

/// <param name="Type">The type that is lacking, or that is thrown.</param>
/// <param name="Words">What it has that no test can pass or name.</param>
internal sealed record Obstacle(Reason Reason, bool WasCalled, string? Type = null, string? Words = null);

/// <summary>Says why each member that a test could name would have none.</summary>
internal static class Obstacles
{
    private const BindingFlags All = Layout.Declared | BindingFlags.Instance | BindingFlags.Static;

    public static Dictionary<string, Obstacle> Of(Explorer explorer, Author author)
    {
        var obstacles = new Dictionary<string, Obstacle>();
        foreach (var method in Offer.Types.SelectMany(type => type.GetMembers(All)).OfType<MethodBase>())
        {
            Catalogue.IfLoadable(() =>
            {
                if (Access.Reaches(method) && !method.IsAbstract && method is not ConstructorInfo { IsStatic: true }
                    && !(method is MethodInfo setter && Initialisers.IsInit(setter)))
                {
                    obstacles[DocumentationIds.Of(method)] = Uncalled(method);
                }
            });
        }
        foreach (var entry in explorer.Agenda.Entries)
        {
            var id = entry.Callables[0].Id;
            obstacles[id] = entry switch
            {
                _ when author.Unsteady.Contains(id) => new(Reason.WritesStatic, true),
                _ when entry.HasVaried || author.Varying.Contains(id) => new(Reason.Varies, true),
                { HasReturned: true } => new(Reason.NothingToAssert, true),
                { Lacking: { } type } => new(Reason.NoArgument, entry.WasCalled, TypeNames.Of(type)),
                _ when explorer.Restraints.IsCostly(entry.Callables[0]) => new(Reason.Crashes, true),
                { Thrown: { } type } => new(Reason.AlwaysThrows, true, TypeNames.Of(type)),
                _ => new(Reason.NoTime, entry.WasCalled),
            };
        }
        return obstacles;
    }

    private static Obstacle Uncalled(MethodBase method) => Unsupported(method) is { } words
        ? new(Reason.Unsupported, false, Words: words)
        : new(method.IsStatic ? Reason.NoTime : Reason.NoReceiver, false, $"::{method.DeclaringType!.Name}");

    private static string? Unsupported(MethodBase method) => method switch
    {
        _ when Callability.IsDiscouraged(method.DeclaringType!) => "an obsolete or experimental type",
        { DeclaringType.IsByRefLike: true } => "a ref struct as its type",
        _ when !Instances.Of(method.DeclaringType!).Any()
            || (method is MethodInfo generic && !method.DeclaringType!.IsGenericType && !Instances.Of(generic).Any()) =>
            "constraints that no known type meets",
        _ when method.ContainsGenericParameters || Callability.FormOf(method, isInTest: true) is not null => null,
        _ when Callability.IsDiscouraged(method) => "an [Obsolete] or [Experimental] attribute",
        _ when method.GetParameters()
            .FirstOrDefault(formal => !Callability.IsNameable(Callability.StandIn(formal))) is { } formal =>
            $"a parameter, {formal.Name}, that is a pointer, a ref struct or obsolete",
        MethodInfo { ReturnType: var result } when result != typeof(void) && !Callability.IsNameable(result) =>
            "a result that is a pointer, a reference, a ref struct or obsolete",
        _ => "a form that is no plain call",
    };
}
