using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>The members that an object initialiser can set.</summary>
internal static class Initialisers
{
    private const BindingFlags Instance = BindingFlags.Public | BindingFlags.Instance;

    /// <summary>Those that it must set, and the others that the constructor has no parameter for.</summary>
    public static IEnumerable<MemberInfo> Of(ConstructorInfo constructor)
    {
        var type = constructor.DeclaringType!;
        var given = constructor.GetParameters().Select(formal => formal.Name)
            .ToHashSet(StringComparer.OrdinalIgnoreCase);
        return type.GetProperties(Instance).Concat<MemberInfo>(type.GetFields(Instance))
            .Where(member => IsRequired(member, constructor) || (IsSettable(member) && !given.Contains(member.Name)))
            .DistinctBy(member => member.Name)
            .OrderBy(member => member.MetadataToken);
    }

    public static bool IsRequired(MemberInfo member, MemberInfo constructor) =>
        Callability.Has(member, nameof(RequiredMemberAttribute))
        && !Callability.Has(constructor, "SetsRequiredMembersAttribute");

    public static Type TypeOf(MemberInfo member) =>
        (member as PropertyInfo)?.PropertyType ?? ((FieldInfo)member).FieldType;

    public static bool IsInit(MethodInfo setter) =>
        setter.ReturnParameter.GetRequiredCustomModifiers().Any(modifier => modifier.Name == nameof(IsExternalInit));

    public static void Set(MemberInfo member, object target, object? value)
    {
        (member as FieldInfo)?.SetValue(target, value);
        (member as PropertyInfo)?.SetValue(target, value, BindingFlags.DoNotWrapExceptions, null, null, null);
    }

    private static bool IsSettable(MemberInfo member) =>
        (member is FieldInfo { IsInitOnly: false }
            || (member is PropertyInfo { SetMethod.IsPublic: true } property && property.GetIndexParameters() is []))
        && Subjects.Declare(member.DeclaringType!)
        && !Callability.IsDiscouraged(member)
        && Callability.IsNameable(TypeOf(member));
}
