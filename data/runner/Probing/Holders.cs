namespace Purity.Runner;

/// <summary>A member that was written in source: its ID, and the full name of its type.</summary>
internal sealed record Source(string Id, string Owner);

/// <summary>Finds the member that each lambda, local function and state machine was compiled from.</summary>
internal static class Holders
{
    private const BindingFlags All = Layout.Declared | BindingFlags.Instance | BindingFlags.Static;

    /// <summary>By the token of each method. A written member holds itself.</summary>
    public static Dictionary<int, Source> In(Assembly assembly)
    {
        var holders = new Dictionary<int, Source>();
        foreach (var member in Subjects.TypesOf(assembly).SelectMany(MethodsOf).Where(method => !IsGenerated(method)))
        {
            Catalogue.IfLoadable(() =>
            {
                var holder = new Source(DocumentationIds.Of(member), DocumentationIds.FullName(member.DeclaringType!));
                var pending = new Stack<MethodBase>([member]);
                while (pending.TryPop(out var method))
                {
                    if (method.Module == member.Module && holders.TryAdd(method.MetadataToken, holder))
                    {
                        PartsOf(method).ToList().ForEach(pending.Push);
                    }
                }
            });
        }
        return holders;
    }

    private static IEnumerable<MethodBase> MethodsOf(Type type) => type.GetMembers(All).OfType<MethodBase>();

    private static bool IsGenerated(MethodBase method) =>
        method.Name.StartsWith('<') || method.DeclaringType?.Name.StartsWith('<') != false;

    private static IEnumerable<MethodBase> PartsOf(MethodBase method) => (Mentions.In(method) ?? [])
        .Select(mention => mention.Member).OfType<MethodBase>()
        .Where(part => IsGenerated(part) && part.DeclaringType?.Name != "<PrivateImplementationDetails>")
        .Where(part => !part.IsConstructor)
        .Select(part => (MethodBase)Reach.Definition(part));
}
