namespace Purity.Runner;

/// <summary>Tells what both reflection and plain C# can call, and in which form.</summary>
internal static class Callability
{
    private static readonly string[] Discouraged = ["ObsoleteAttribute", "ExperimentalAttribute"];
    private static readonly string[] Unwritten = ["Checked", "crement", "True", "False"];

    public static bool IsNameable(Type type) =>
        type.IsArray
            ? IsNameable(type.GetElementType()!)
            : type is { IsByRef: false, IsByRefLike: false, IsPointer: false, IsFunctionPointer: false }
                && Access.Reaches(type)
                && !IsDiscouraged(type)
                && type.GenericTypeArguments.All(IsNameable);

    /// <summary>Null for a member that cannot be called.</summary>
    /// <param name="isInTest">Whether the call may have variables, spans and an object initialiser.</param>
    public static Form? FormOf(MemberInfo member, bool isInTest = false) => member switch
    {
        // A constructor that leaves `required` members unset is marked obsolete, for compilers that lack the feature.
        _ when IsDiscouraged(member) && !(isInTest && Has(member, "CompilerFeatureRequiredAttribute")) => null,
        _ when !Access.Reaches(member) => null,
        FieldInfo field => (field.IsInitOnly || !field.IsStatic) && IsNameable(field.FieldType) ? Form.Field : null,
        MethodBase method when !method.GetParameters().All(isInTest ? IsPassableInTest : IsPassable) => null,
        ConstructorInfo { IsStatic: false, DeclaringType.IsAbstract: false } => Form.Constructor,
        MethodInfo method when method.ReturnType != typeof(void) && !IsNameable(method.ReturnType) => null,
        MethodInfo { IsStatic: true, IsVirtual: true } => null,
        MethodInfo { IsSpecialName: true } method => FormOfSpecial(method),
        MethodInfo method when !method.Name.Contains('<') => Form.Method,
        _ => null,
    };

    /// <summary>The type of the argument, which for `in` and `out` is not that of the parameter.</summary>
    public static Type TypeOf(ParameterInfo parameter) =>
        parameter.ParameterType.IsByRef ? parameter.ParameterType.GetElementType()! : parameter.ParameterType;

    /// <summary>As <see cref="TypeOf"/>, but a string or an array stands in for a span.</summary>
    public static Type StandIn(ParameterInfo parameter) => parameter.ParameterType switch
    {
        var type when type == typeof(ReadOnlySpan<char>) => typeof(string),
        var type when Layout.IsInstance(type, typeof(ReadOnlySpan<>)) || Layout.IsInstance(type, typeof(Span<>)) =>
            type.GenericTypeArguments[0].MakeArrayType(),
        _ => TypeOf(parameter),
    };

    public static bool Has(MemberInfo member, string attribute) =>
        member.CustomAttributes.Any(each => each.AttributeType.Name == attribute);

    private static Form? FormOfSpecial(MethodInfo method)
    {
        if (method.Name.StartsWith("op_", StringComparison.Ordinal))
        {
            // The others, such as `++` and `true`, are no plain expressions.
            return method.IsStatic && !Unwritten.Any(method.Name.Contains) ? Form.Operator : null;
        }
        var property = method.DeclaringType!.GetProperties(Access.Flags | BindingFlags.Instance | BindingFlags.Static)
            .FirstOrDefault(each => each.GetAccessors(nonPublic: true).Any(method.HasSameMetadataDefinitionAs));
        return property is null || Initialisers.IsInit(method) || IsDiscouraged(property) ? null
            : method.ReturnType == typeof(void) ? Form.Setter
            : Form.Getter;
    }

    private static bool IsPassableInTest(ParameterInfo parameter) => IsNameable(StandIn(parameter));

    private static bool IsPassable(ParameterInfo parameter) =>
        IsNameable(TypeOf(parameter))
        && (!parameter.ParameterType.IsByRef || parameter.IsIn != parameter.IsOut || Access.IsUnlimited);

    public static bool IsDiscouraged(MemberInfo member) => Discouraged.Any(name => Has(member, name));
}
