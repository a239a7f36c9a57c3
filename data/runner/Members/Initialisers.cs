using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>The members that only an object initialiser can set, or that one must.</summary>
internal static class Initialisers
{
    private const BindingFlags Instance = BindingFlags.Public | BindingFlags.Instance;

    /// <summary>The `required` members, and the `init` ones that the constructor has no parameter for.</summary>
    public static MemberInfo[] Of(ConstructorInfo constructor)
    {
        var type = constructor.DeclaringType!;
        var given = constructor.GetParameters().Select(formal => formal.Name).ToHashSet(StringComparer.OrdinalIgnoreCase);
        var setsRequired = Callability.Has(constructor, "SetsRequiredMembersAttribute");
        return
        [
            .. type.GetProperties(Instance).Concat<MemberInfo>(type.GetFields(Instance))
                .Where(member => Callability.Has(member, nameof(RequiredMemberAttribute))
                    ? !setsRequired
                    : IsInit(member) && !given.Contains(member.Name) && Callability.IsNameable(TypeOf(member)))
                .OrderBy(member => member.MetadataToken),
        ];
    }

    public static Type TypeOf(MemberInfo member) => (member as PropertyInfo)?.PropertyType ?? ((FieldInfo)member).FieldType;

    public static bool IsInit(MethodInfo setter) =>
        setter.ReturnParameter.GetRequiredCustomModifiers().Any(modifier => modifier.Name == nameof(IsExternalInit));

    public static void Set(MemberInfo member, object target, object? value)
    {
        (member as FieldInfo)?.SetValue(target, value);
        (member as PropertyInfo)?.SetValue(target, value, BindingFlags.DoNotWrapExceptions, null, null, null);
    }

    private static bool IsInit(MemberInfo member) =>
        member is PropertyInfo { SetMethod: { IsPublic: true } setter } property
        && IsInit(setter) && property.GetIndexParameters() is [] && !Callability.Has(member, nameof(ObsoleteAttribute));
}
