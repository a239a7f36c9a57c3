namespace Prober;

/// <summary>A receiver or an argument of one call in a trial.</summary>
/// <param name="Type">As declared, less any <c>ref</c>.</param>
internal abstract record Operand(Type Type)
{
    /// <summary>The declared types of a member's operands. A struct's method takes it by reference.</summary>
    public static Type[] TypesOf(MemberInfo member)
    {
        var owner = member.DeclaringType!;
        var parameters = (member as MethodBase)?.GetParameters().Select(parameter => parameter.ParameterType) ?? [];
        return HasReceiver(member)
            ? [owner.IsValueType ? owner.MakeByRefType() : owner, .. parameters]
            : [.. parameters];
    }

    /// <summary>The parameter that an operand is for, or null for the receiver.</summary>
    public static ParameterInfo? ParameterOf(MemberInfo member, int position) =>
        (member as MethodBase)?.GetParameters().ElementAtOrDefault(position - (HasReceiver(member) ? 1 : 0));

    public static bool HasReceiver(MemberInfo member) => member is FieldInfo or MethodInfo { IsStatic: false };

    public static Type Referent(Type type) => type.IsByRef ? type.GetElementType()! : type;

    /// <summary>A value that is made anew, and alike, each time.</summary>
    public sealed record Made(Type Type, Func<object?> Make) : Operand(Type);

    /// <summary>A delegate that returns what <paramref name="MakeResult"/> made.</summary>
    public sealed record Lambda(Type Type, Func<object?> MakeResult) : Operand(Type);

    /// <summary>An <c>out</c> argument.</summary>
    public sealed record Output(Type Type) : Operand(Type);

    /// <summary>An operand of an earlier call or, one past the last of them, its result.</summary>
    public sealed record Earlier(Type Type, int Step, int Position) : Operand(Type);
}
