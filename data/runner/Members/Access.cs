namespace Purity.Runner;

/// <summary>Whether this process offers what any assembly could call, what the tests' could, or every member.</summary>
internal static class Access
{
    private static readonly Dictionary<Assembly, bool> Befriending = [];

    public static bool IsUnlimited { get; } = Environment.GetEnvironmentVariable("PURITY_ACCESS") == "unlimited";

    /// <summary>The name of the assembly that calls are made from, to which internals may be visible.</summary>
    private static string? Caller { get; } = Environment.GetEnvironmentVariable("PURITY_CALLER");

    public static BindingFlags Flags =>
        BindingFlags.Public | (IsUnlimited || Caller is not null ? BindingFlags.NonPublic : default);

    /// <summary>The compiler's own types have names that C# cannot spell.</summary>
    public static bool Reaches(Type type) =>
        type.IsVisible || (Subjects.Declare(type) && !type.Name.StartsWith('<') && (IsUnlimited || IsShared(type)));

    /// <summary>A private static may be a cache, which must not get into other hands.</summary>
    public static bool Reaches(MemberInfo member) => member switch
    {
        FieldInfo field =>
            field.IsPublic || (!field.IsPrivate && Sees(member, field.IsAssembly || field.IsFamilyOrAssembly)),
        MethodBase { IsPublic: false } method when !Sees(member, IsInternal(method)) => false,
        _ => member is ConstructorInfo || !(member.Name.Contains('.') || member.Name == "Finalize"),
    };

    private static bool IsInternal(MethodBase method) => method.IsAssembly || method.IsFamilyOrAssembly;

    private static bool Sees(MemberInfo member, bool isInternal) => IsUnlimited || (isInternal && IsFriend(member));

    private static bool IsShared(Type type) =>
        IsFriend(type) && (type.DeclaringType is not { } outer
            || ((type.IsNestedPublic || type.IsNestedAssembly || type.IsNestedFamORAssem) && Reaches(outer)));

    private static bool IsFriend(MemberInfo member) =>
        Befriending.TryGetValue(member.Module.Assembly, out var isFriend)
            ? isFriend
            : Befriending[member.Module.Assembly] = member.Module.Assembly.CustomAttributes.Any(attribute =>
                attribute.AttributeType.Name == "InternalsVisibleToAttribute"
                && Equals(attribute.ConstructorArguments[0].Value, Caller));
}
