namespace Purity.Runner;

/// <param name="Types">The full names of the types wanted.</param>
internal sealed record TypesRequest(HashSet<string> Types);

/// <param name="Declared">The handle of a variable's type.</param>
/// <param name="Exact">That of the object in it.</param>
internal sealed record MembersRequest(string Declared, string Exact);

/// <param name="Type">The handle of a type that was not scanned.</param>
internal sealed record ConstructorsRequest(string Type);

/// <summary>Lists what C# in another assembly could call. It runs none of it.</summary>
internal static class Catalogue
{
    private static readonly BindingFlags Own = Access.Flags | BindingFlags.DeclaredOnly;

    /// <summary>The constructors and static members.</summary>
    public static Listing Statics(TypesRequest request)
    {
        var describer = new Describer();
        foreach (var definition in Named(request.Types))
        {
            IfLoadable(() =>
            {
                if (Generics.Close(definition) is { } type && Callability.IsNameable(type))
                {
                    var constructors = type.GetConstructors(Own | BindingFlags.Instance);
                    foreach (var member in Ordered([.. constructors, .. type.GetMembers(Own | BindingFlags.Static)]))
                    {
                        IfLoadable(() => describer.AddStatic(member));
                    }
                }
            });
        }
        return describer.Listing;
    }

    /// <summary>The instance members of a variable, each with the ID of the code that would run.</summary>
    public static Listing Members(MembersRequest request)
    {
        var describer = new Describer();
        var (declared, exact) = (Handles.FindType(request.Declared), Handles.FindType(request.Exact));
        // An explicit implementation is private, and is called through its interface.
        Type[] owners = declared.IsInterface || Access.IsUnlimited
            ? [declared, .. declared.GetInterfaces()]
            : [declared];
        var members = owners.SelectMany(owner => Ordered(owner.GetMethods(Access.Flags | BindingFlags.Instance)));
        foreach (var member in members)
        {
            IfLoadable(() => describer.AddInstance((MethodInfo)member, declared, exact));
        }
        return describer.Listing;
    }

    /// <summary>Those constructors of a library's type that are safe to run.</summary>
    public static Listing Constructors(ConstructorsRequest request)
    {
        var describer = new Describer();
        var type = Handles.FindType(request.Type);
        var offered = Subjects.Declare(type) ? type.GetConstructors() : [];
        foreach (var constructor in Ordered([.. offered.Where(offer => Hazards.Of(offer) == Hazard.None)]))
        {
            IfLoadable(() => describer.AddStatic(constructor));
        }
        return describer.Listing;
    }

    /// <summary>The hazards of some types' methods and static fields, by ID.</summary>
    public static Dictionary<string, int> Inspect(TypesRequest request)
    {
        const BindingFlags All = Layout.Declared | BindingFlags.Instance | BindingFlags.Static;
        var hazards = new Dictionary<string, int>();
        var members = Named(request.Types).SelectMany(type => type.GetMembers(All));
        foreach (var member in members.Where(member => member is MethodBase or FieldInfo { IsStatic: true }))
        {
            IfLoadable(() =>
            {
                var id = DocumentationIds.Of(member);
                hazards[id] = hazards.GetValueOrDefault(id) | (int)Hazards.Of(member);
            });
        }
        return hazards;
    }

    /// <summary>Why the assemblies will not do as a build of these types, if there is a reason.</summary>
    public static List<string> Problems(TypesRequest request) =>
        Subjects.Problems is not [] || Named(request.Types).Any()
            ? Subjects.Problems
            : [$"{Subjects.Assemblies[0].Location}: has none of the scanned types"];

    public static IEnumerable<Type> Named(HashSet<string> names) =>
        Subjects.Assemblies.SelectMany(Subjects.TypesOf).Where(type => names.Contains(DocumentationIds.FullName(type)));

    /// <summary>Reflection promises no order, and a seed must always give the same sequences.</summary>
    public static IEnumerable<MemberInfo> Ordered(MemberInfo[] members) =>
        members.OrderBy(each => each.DeclaringType!.Name, StringComparer.Ordinal).ThenBy(each => each.MetadataToken);

    public static void IfLoadable(Action describe)
    {
        try
        {
            describe();
        }
        catch (Exception error) when (Subjects.IsLoadFailure(error))
        {
            // Its signature needs an assembly that is missing. It is reported among the members never reached.
        }
    }
}
