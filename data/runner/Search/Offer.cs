namespace Purity.Runner;

/// <summary>Lists what a test may call. It runs none of it.</summary>
internal static class Offer
{
    private static readonly BindingFlags Own = Access.Flags | BindingFlags.DeclaredOnly;

    /// <summary>What a callee may call on an argument without the analysis charging it.</summary>
    private static readonly string[] Implicit = ["ToString", "Equals", "GetHashCode", "CompareTo", "GetEnumerator"];

    private static readonly Dictionary<(Type, Type), Callable[]> ByReceiver = [];
    private static readonly Dictionary<Type, bool> Passable = [];
    private static readonly Dictionary<Type, bool> Inert = [];

    /// <summary>The scanned types that a test can name.</summary>
    public static IEnumerable<Type> Types => Catalogue.Named(Briefing.Current.Types).Where(Access.Reaches);

    /// <summary>The constructors and static members of the scanned types, and the user's factories.</summary>
    public static List<Callable> Statics()
    {
        var offered = Usable(Factories.Methods);
        foreach (var definition in Types)
        {
            Catalogue.IfLoadable(() => offered.AddRange(
                from type in Instances.Of(definition).Where(Callability.IsNameable)
                let constructors = type.GetConstructors(Own | BindingFlags.Instance)
                from callable in Usable([.. constructors, .. type.GetMembers(Own | BindingFlags.Static)])
                select callable));
        }
        return offered;
    }

    /// <summary>The constructors of a library's type whose IL stays in memory.</summary>
    public static List<Callable> Makers(Type type) =>
        Subjects.Declare(type) && !IsScanned(type) && Callability.IsNameable(type)
            ? Usable(type.GetConstructors())
            : [];

    /// <summary>The instance members of a variable of one type that holds an object of another.</summary>
    public static Callable[] Members(Type declared, Type exact)
    {
        if (!ByReceiver.TryGetValue((declared, exact), out var members))
        {
            const BindingFlags Instance = BindingFlags.Instance;
            var methods = declared.GetMethods(Access.Flags | Instance)
                .Concat(declared.GetInterfaces().Where(Callability.IsNameable).SelectMany(face => face.GetMethods()))
                .Where(method => !method.IsStatic && IsOwn(method, declared, exact));
            var fields = declared.GetFields(BindingFlags.Public | Instance)
                .Where(field => IsScanned(field.DeclaringType!));
            members = [];
            // To cast a struct is to copy it, so what an explicit implementation writes would be lost.
            Catalogue.IfLoadable(() => members = [.. Usable([.. fields, .. methods], declared, exact).Where(member =>
                !(declared.IsValueType && member.Member.DeclaringType!.IsInterface && member.Is(Traits.WritesThis)))]);
            ByReceiver[(declared, exact)] = members;
        }
        return members;
    }

    public static Traits TraitsOf(Callable callable)
    {
        const Traits Harmless = Traits.Safe | Traits.Usable;
        var owner = callable.Code.DeclaringType!;
        var traits = callable.Code switch
        {
            _ when Factories.AreIn(owner.Assembly) => Factories.TraitsOf(callable.Code),
            FieldInfo { IsStatic: false } => Harmless | Traits.Observer,
            ConstructorInfo when !IsScanned(owner) => Hazards.Of(callable.Code) == Hazard.None ? Harmless : Traits.None,
            _ => Briefing.Current.Members.GetValueOrDefault(callable.Id),
        };
        const Traits Shared = Traits.ReadsCulture | Traits.Hashes | Traits.Races | Traits.Risky;
        return callable.Initialised.All(MaySet)
            ? callable.Initialised.Aggregate(traits, (joined, target) => joined | (SetterOf(target) & Shared))
            : Traits.None;
    }

    /// <summary>Whether a value of the type can be made, which may run a struct's initialiser or a module's.</summary>
    /// <remarks>A member is judged with the types in its signature, but not with those in theirs.</remarks>
    public static bool IsInert(Type type) => Inert.TryGetValue(type, out var isInert)
        ? isInert
        : Inert[type] = Reach.NamedIn(type).All(named => Briefing.Current.Tolerated.HasFlag(Hazards.Of(named)));

    public static bool MaySet(MemberInfo target) =>
        (target is FieldInfo || SetterOf(target).HasFlag(Traits.Usable)) && IsInert(Initialisers.TypeOf(target));

    /// <summary>Whether other code may be handed such an object, or may enumerate it.</summary>
    public static bool IsPassable(Type type)
    {
        if (!Passable.TryGetValue(type, out var isPassable))
        {
            var methods = Subjects.Declare(type) ? type.GetMethods(Layout.Declared | BindingFlags.Instance) : [];
            var traits = methods.Where(method => Implicit.Contains(method.Name.Split('.')[^1]))
                .Select(method => Briefing.Current.Members.GetValueOrDefault(DocumentationIds.Of(method), Traits.Safe));
            Catalogue.IfLoadable(() => isPassable =
                (type.BaseType is null || IsPassable(type.BaseType))
                    && traits.All(trait => trait.HasFlag(Traits.Safe)));
            Passable[type] = isPassable;
        }
        return isPassable;
    }

    /// <summary>
    /// An interface's method is called on another type only for an implementation that is not public.
    /// </summary>
    private static bool IsOwn(MethodInfo method, Type declared, Type exact) =>
        Dispatch.Implementation(method, exact) is { } code && Subjects.Declare(code.DeclaringType!)
        && (declared.IsInterface || !method.DeclaringType!.IsInterface || code.IsPrivate);

    private static Traits SetterOf(MemberInfo target) => target is PropertyInfo { SetMethod: { } setter }
        ? Briefing.Current.Members.GetValueOrDefault(DocumentationIds.Of(setter))
        : Traits.None;

    private static bool IsScanned(Type type) => Briefing.Current.Types.Contains(DocumentationIds.FullName(type));

    private static List<Callable> Usable(IEnumerable<MemberInfo> members, Type? declared = null, Type? exact = null)
    {
        List<Callable> usable = [];
        foreach (var definition in Catalogue.Ordered([.. members]))
        {
            Catalogue.IfLoadable(() => usable.AddRange(
                from member in Instances.Of(definition)
                where Callability.FormOf(member, isInTest: true) is not null
                let callable = Callable.Of(member, declared, exact)
                where callable.Is(Traits.Usable)
                select callable));
        }
        return usable;
    }
}
