namespace Purity.Runner;

/// <param name="Tolerated">The bits of the hazards that a test may have.</param>
internal sealed record StoredTestsRequest(int Tolerated);

/// <param name="Assembly">The path of the one that declares the member named.</param>
/// <param name="Targets">The IDs of what may run: that member if it has a body, and its overrides.</param>
internal sealed record StoredCall(string Assembly, string[] Targets);

/// <param name="Calls">Those that its own statements make to code outside the tests and the framework.</param>
/// <param name="NeedsIsolation">
/// Whether it would have other hazards on meeting an object that another test has left in static state.
/// </param>
internal sealed record StoredTest(string Type, string Method, int Hazards, StoredCall[] Calls, bool NeedsIsolation);

/// <summary>Finds the tests among the loaded code, and judges them as it would any other. It runs none.</summary>
internal static class StoredTests
{
    private static readonly string[] Attributes = ["FactAttribute", "TestAttribute", "TestMethodAttribute"];

    public static Assembly Assembly => Subjects.Assemblies.Last(assembly => assembly.GetName().Name == "RegressionTests");

    public static List<StoredTest> List(StoredTestsRequest request) =>
    [
        .. from type in Subjects.TypesOf(Assembly)
           where !type.ContainsGenericParameters
           let constructor = type.IsAbstract ? null : type.GetConstructor([])
           from test in type.GetMethods().Where(IsTest).OrderBy(method => method.MetadataToken)
           where test.IsStatic || constructor is not null
           let roots = new MethodBase?[] { test, constructor }.OfType<MemberInfo>().ToList()
           let possible = roots.Aggregate(Hazard.None, (all, root) => all | Hazards.Of(root))
           let isTolerated = ((Hazard)request.Tolerated).HasFlag(possible)
           let hazards = isTolerated ? possible : HazardsWithLiveOverrides(roots)
           select new StoredTest(type.FullName!, test.Name, (int)hazards, [.. CallsOf(test)], !isTolerated),
    ];

    private static bool IsTest(MethodInfo method) =>
        method.CustomAttributes.Any(attribute => Attributes.Contains(attribute.AttributeType.Name))
        && method.GetParameters() is [] && !method.IsGenericMethod;

    /// <summary>A test's own virtual call reaches only the overrides of types that it can have made.</summary>
    private static Hazard HazardsWithLiveOverrides(List<MemberInfo> roots)
    {
        var hazards = Hazard.None;
        HashSet<MemberInfo> seen = [], dormant = [];
        HashSet<Type> made = [];
        var pending = new Stack<MemberInfo>(roots.Select(Reach.Definition));
        while (pending.TryPop(out var member))
        {
            if (seen.Add(member))
            {
                var (own, used) = Reach.From(member);
                hazards |= own;
                var overrides = member.Module.Assembly == Assembly ? OverridesOnlyIn(member) : [];
                dormant.UnionWith(overrides);
                used.Except(overrides).ToList().ForEach(pending.Push);
                // A constructor calls its base's, so base types are noted too.
                made.UnionWith(member is ConstructorInfo { IsStatic: false } ? [member.DeclaringType!] : []);
            }
            if (pending.Count == 0)
            {
                var live = dormant.Where(code => code.DeclaringType is not { IsClass: true } owner || made.Contains(owner));
                live.Except(seen).ToList().ForEach(pending.Push);
            }
        }
        return hazards;
    }

    private static List<MemberInfo> OverridesOnlyIn(MemberInfo member)
    {
        var mentions = member is MethodBase method ? Mentions.In(method) ?? [] : [];
        var named = mentions.Select(mention => mention.Member).OfType<MethodBase>().ToList();
        var overrides = named.Where(callee => !callee.IsStatic).SelectMany(Overrides.Of).Select(Reach.Definition);
        return [.. overrides.Except(named.Where(callee => !callee.DeclaringType!.IsArray).Select(Reach.Definition))];
    }

    /// <summary>With those of its lambdas, its state machine and the other methods of its class.</summary>
    public static IEnumerable<StoredCall> CallsOf(MethodBase test)
    {
        List<MemberInfo> found = [test];
        for (var index = 0; index < found.Count; index++)
        {
            var member = found[index];
            if (member.Module.Assembly != Assembly)
            {
                var overrides = member is MethodBase slot ? Overrides.Of(slot) : [];
                var targets = overrides.Prepend(member).Where(target => target is not MethodBase { IsAbstract: true });
                yield return new(member.Module.Assembly.Location, [.. targets.Select(DocumentationIds.Of)]);
            }
            else if (member is MethodBase method && IsWithin(method.DeclaringType, test.DeclaringType!))
            {
                var mentioned = (Mentions.In(method) ?? []).Select(mention => mention.Member).OfType<MemberInfo>();
                found.AddRange([.. mentioned.Where(IsUsersCode).Except(found)]);
            }
        }
    }

    private static bool IsUsersCode(MemberInfo member) =>
        member is MethodBase or FieldInfo { IsStatic: true }
        && member.DeclaringType is { IsArray: false } owner
        && !Layout.IsFramework(owner)
        && !owner.IsAssignableTo(typeof(Delegate));

    private static bool IsWithin(Type? type, Type outer) =>
        type is not null && (type == outer || IsWithin(type.DeclaringType, outer));
}
