namespace Purity.Runner;

/// <summary>Collects the descriptions of some members, and of each type that they mention.</summary>
internal sealed class Describer
{
    private static readonly HashSet<Type> Described = [];

    public Listing Listing { get; } = new([], [], []);

    public void AddStatic(MemberInfo member)
    {
        if (Describe(member, member, null, null) is { } operation)
        {
            Listing.Operations.Add(operation);
        }
    }

    public void AddInstance(MethodInfo method, Type declared, Type exact)
    {
        if (Dispatch.Implementation(method, exact) is { } code
            && Subjects.Declare(code.DeclaringType!)
            && Describe(method, code, declared, exact) is { } operation)
        {
            Listing.Operations.Add(operation);
        }
    }

    public Operation Describe(Callable callable)
    {
        var plain = Describe(callable.Member, callable.Form, callable.Code, callable.Declared, callable.Exact);
        var members = callable.Slots[plain.Parameters.Length..]
            .Select(slot => new Parameter(slot.Name, Mention(slot.Type), false, false, false, false, IsMember: true));
        return plain with
        {
            Parameters = [.. plain.Parameters, .. members],
            Result = callable.Result is null ? null : Mention(callable.Result),
            Awaited = callable.IsAwaited ? plain.Result : null,
        };
    }

    private Operation? Describe(MemberInfo definition, MemberInfo code, Type? declared, Type? exact)
    {
        var member = definition is MethodInfo open ? Generics.Close(open) : definition;
        return member is not null && Callability.FormOf(member) is { } form
            ? Describe(member, form, code, declared, exact)
            : null;
    }

    private Operation Describe(MemberInfo member, Form form, MemberInfo code, Type? declared, Type? exact)
    {
        var method = member as MethodInfo;
        var parameters = (member as MethodBase)?.GetParameters() ?? [];
        var rivals = member is MethodBase overload ? Dispatch.Rivals(overload) : [];
        var result = method?.ReturnType ?? (member as FieldInfo)?.FieldType ?? member.DeclaringType!;
        return new Operation(
            DocumentationIds.Of(code),
            Handles.Of(member),
            form,
            Mention(member.DeclaringType!),
            member.Name,
            [.. (method?.GetGenericArguments() ?? []).Select(Mention)],
            [.. parameters.Select(each => Describe(each, rivals))],
            result == typeof(void) ? null : Mention(result),
            declared is null ? null : Mention(declared),
            exact is null ? null : Handles.Of(exact),
            IsOverloaded: rivals.Length > 0,
            IsHidden: declared is not null && method is not null
                && (Dispatch.IsHidden(method, declared) || method.DeclaringType!.IsInterface != declared.IsInterface),
            IsFramework: member is FieldInfo { IsStatic: false });
    }

    private Parameter Describe(ParameterInfo parameter, MethodBase[] rivals) => new(
        parameter.Name ?? "",
        Mention(Callability.TypeOf(parameter)),
        parameter.IsOut && parameter.ParameterType.IsByRef,
        parameter.IsIn == parameter.IsOut && parameter.ParameterType.IsByRef,
        parameter.IsOptional,
        Dispatch.IsContested(parameter, rivals));

    public string Mention(Type type)
    {
        if (Described.Add(type))
        {
            var (shape, parts) = Shapes.Of(type);
            Listing.Types.Add(new TypeDescription(
                TypeNames.Of(type),
                Handles.Of(type),
                shape,
                type.IsValueType,
                [.. Shapes.Supertypes(type).Select(TypeNames.Of).Order(StringComparer.Ordinal)],
                [.. parts.Select(Mention)],
                type.IsArray ? type.GetArrayRank() : 0,
                type.IsEnum ? Enum.GetNames(type) : []));
            var makers = Makers.Of(type).Select(each => Describe(each, each, null, null)).ToList();
            Listing.Makers.AddRange(makers.OfType<Operation>());
        }
        return TypeNames.Of(type);
    }
}
