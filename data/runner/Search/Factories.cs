namespace Purity.Runner;

internal sealed record FactoryCode(int Hazards, StoredCall[] Calls);

/// <summary>The user's `Factories.cs`, which is compiled by itself under the name of the tests' assembly.</summary>
internal static class Factories
{
    private const BindingFlags Static = Layout.Declared | BindingFlags.Static;

    /// <summary>Those that make something.</summary>
    public static IEnumerable<MethodInfo> Methods => Subjects.Assemblies.Where(AreIn)
        .SelectMany(assembly => assembly.ExportedTypes)
        .SelectMany(type => type.GetMethods(Static))
        .Where(method => method.IsPublic && method.ReturnType != typeof(void));

    public static bool AreIn(Assembly assembly) => assembly.GetName().Name == Briefing.Current.Factories;

    /// <summary>What each method in the file may do, by its ID. It runs none of them.</summary>
    public static Dictionary<string, FactoryCode> Inspect() => Subjects.TypesOf(StoredTests.Assembly)
        .SelectMany(type => type.GetMembers(Static | BindingFlags.Instance).OfType<MethodBase>())
        .GroupBy(DocumentationIds.Of)
        .ToDictionary(namesakes => namesakes.Key, namesakes => new FactoryCode(
            (int)namesakes.Aggregate(Hazard.None, (all, method) => all | Hazards.Of(method)),
            [.. namesakes.SelectMany(StoredTests.CallsOf)]));

    /// <summary>The scan has not seen it, so it may write its arguments.</summary>
    public static Traits TraitsOf(MemberInfo factory)
    {
        var isRisky = !Briefing.Current.IsContained && !Hazard.Varying.HasFlag(Hazards.Of(factory));
        return Traits.Safe | Traits.Usable | Traits.WritesArgument | (isRisky ? Traits.Risky : Traits.None);
    }
}
