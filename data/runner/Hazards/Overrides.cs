namespace Purity.Runner;

/// <summary>Knows which loaded methods override or implement which.</summary>
internal static class Overrides
{
    private const BindingFlags Own = Layout.Declared | BindingFlags.Instance;

    private static readonly Lazy<ILookup<(Module, int), MethodInfo>> BySlot = new(() => Subjects.Assemblies
        .SelectMany(Subjects.TypesOf)
        .SelectMany(LoadableIn)
        .Where(pair => !Layout.IsFramework(pair.Slot.DeclaringType!))
        .ToLookup(pair => (pair.Slot.Module, pair.Slot.MetadataToken), pair => pair.Code));

    /// <summary>None for a method of the framework's, whose overrides are callbacks.</summary>
    public static IEnumerable<MethodInfo> Of(MethodBase method) =>
        method.IsVirtual ? BySlot.Value[(method.Module, method.MetadataToken)] : [];

    /// <summary>The methods of a type that can be called through a type of the framework's.</summary>
    public static IEnumerable<MethodInfo> CallbacksOf(Type type) =>
        In(type).Where(pair => Layout.IsFramework(pair.Slot.DeclaringType!)).Select(pair => pair.Code);

    private static List<(MethodInfo Slot, MethodInfo Code)> LoadableIn(Type type)
    {
        try
        {
            return [.. In(type)];
        }
        catch (Exception error) when (error is ArgumentException || Subjects.IsLoadFailure(error))
        {
            return []; // Its constructors meet the same error, and so are unproven.
        }
    }

    private static IEnumerable<(MethodInfo Slot, MethodInfo Code)> In(Type type)
    {
        // By name, since reflection does not say what an override with a narrower result overrides.
        var own = type.GetMethods(Own).Where(method => method.IsVirtual).ToLookup(method => method.Name);
        for (var parent = type.BaseType; parent is not null && own.Count > 0; parent = parent.BaseType)
        {
            foreach (var slot in parent.GetMethods(Own).Where(method => method.IsVirtual))
            {
                foreach (var code in own[slot.Name].Where(code => Arity(code) == Arity(slot)))
                {
                    yield return (slot, code);
                }
            }
        }
        foreach (var map in (type.IsInterface ? [] : type.GetInterfaces()).Select(type.GetInterfaceMap))
        {
            foreach (var pair in map.InterfaceMethods.Zip(map.TargetMethods).Where(pair => pair.Second is not null))
            {
                yield return pair;
            }
        }
    }

    private static int Arity(MethodInfo method) => method.GetParameters().Length;
}
