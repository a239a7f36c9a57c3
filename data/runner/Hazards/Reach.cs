using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

namespace Purity.Runner;

/// <summary>Says what other code outside the framework may run because a method is called or a type is used.</summary>
/// <remarks>
/// A virtual call leads to every loaded override. What the framework may call back is charged where it is made: a
/// delegate's target to the method that names it, and a finaliser, a `ToString` or the like to the constructor.
/// So if no member that is called has a hazard, no code with one can run, on any thread or at any later time.
/// </remarks>
internal static class Reach
{
    private static readonly Dictionary<Module, MethodBase[]> ModuleInitialisers = [];

    /// <summary>Its own hazards, and the definitions that it leads to directly.</summary>
    public static (Hazard Own, HashSet<MemberInfo> Used) From(MemberInfo member)
    {
        HashSet<MemberInfo> used = [];
        // Only these assemblies' overrides are known.
        var hazard = Subjects.Assemblies.Contains(member.Module.Assembly) ? Hazard.None : Hazard.Unproven;
        try
        {
            foreach (var next in member is Type type ? FromType(type) : FromMethod((MethodBase)member, ref hazard))
            {
                if (!IsFramework(next))
                {
                    used.Add(Definition(next));
                }
            }
        }
        catch (Exception error) when (error is ArgumentException || Subjects.IsLoadFailure(error))
        {
            hazard |= Hazard.Unproven;
        }
        return (hazard, used);
    }

    /// <summary>Without type arguments, and the same object whichever type it was found through.</summary>
    public static MemberInfo Definition(MemberInfo member) => member is Type type
        ? type.IsGenericType ? type.GetGenericTypeDefinition() : type
        : member.Module.ResolveMethod(member.MetadataToken)!;

    private static bool IsFramework(MemberInfo member) =>
        (member as Type ?? member.DeclaringType) is { } type
        && (type.HasElementType || type.IsGenericParameter || type.IsFunctionPointer || Layout.IsFramework(type));

    private static List<MemberInfo> FromMethod(MethodBase method, ref Hazard hazard)
    {
        List<MemberInfo> used = method.DeclaringType is { } owner ? [owner] : [];
        if (method is ConstructorInfo { IsStatic: false })
        {
            used.AddRange(Overrides.CallbacksOf(method.DeclaringType!));
        }
        used.AddRange(method.GetParameters().SelectMany(parameter => NamedIn(parameter.ParameterType)));
        used.AddRange(method is MethodInfo { ReturnType: var result } ? NamedIn(result) : []);
        if (Mentions.In(method) is not { } mentions)
        {
            var isBodiless = method.IsAbstract || method.DeclaringType?.BaseType == typeof(MulticastDelegate);
            hazard |= method.Attributes.HasFlag(MethodAttributes.PinvokeImpl) ? Hazard.Native
                : isBodiless ? Hazard.None
                : Hazard.Unproven;
            return used;
        }
        used.AddRange(method.GetMethodBody()!.LocalVariables.SelectMany(local => NamedIn(local.LocalType)));
        foreach (var (member, isVirtual) in mentions)
        {
            hazard |= member is null ? Hazard.Native
                : member is not Type && IsFramework(member) ? Framework.HazardOf(member)
                : Hazard.None;
            used.AddRange(member is null ? [] : UsedBy(member, isVirtual));
        }
        return used;
    }

    private static IEnumerable<MemberInfo> UsedBy(MemberInfo member, bool isVirtual) => member switch
    {
        Type type => NamedIn(type),
        MethodBase method =>
        [
            method,
            .. NamedIn(method.DeclaringType),
            .. method.IsGenericMethod ? method.GetGenericArguments().SelectMany(NamedIn) : [],
            .. isVirtual || method.IsStatic ? Overrides.Of(method) : [],
        ],
        _ => member.DeclaringType is { } owner ? [owner, .. NamedIn(owner)] : [],
    };

    /// <summary>A snapshot reads the structs in its fields, and that runs their initialisers too.</summary>
    private static IEnumerable<MemberInfo> FromType(Type type)
    {
        var fields = type.GetFields(Layout.Declared | BindingFlags.Instance | BindingFlags.Static);
        IEnumerable<MemberInfo?> used =
        [
            type.TypeInitializer,
            type.BaseType,
            .. InitialisersOf(type.Module),
            .. type.IsValueType ? Overrides.CallbacksOf(type) : [],
            .. type.GetInterfaces().Append(type.BaseType).SelectMany(NamedIn),
            .. fields.Where(Layout.IsReadable).SelectMany(field => NamedIn(field.FieldType)),
        ];
        return used.OfType<MemberInfo>();
    }

    /// <summary>What may run once a type is named: its module's initialiser, and a struct's own code.</summary>
    public static IEnumerable<MemberInfo> NamedIn(Type? type) => type switch
    {
        null or { IsGenericParameter: true } or { IsFunctionPointer: true } => [],
        { HasElementType: true } => NamedIn(type.GetElementType()),
        _ when Layout.IsFramework(type) => type.GenericTypeArguments.SelectMany(NamedIn),
        _ =>
        [
            .. type.GenericTypeArguments.SelectMany(NamedIn),
            .. InitialisersOf(type.Module),
            .. type.IsValueType ? [type] : Type.EmptyTypes,
        ],
    };

    /// <summary>Reflection does not list the initialiser of the first type, which stands for the module.</summary>
    private static MethodBase[] InitialisersOf(Module module)
    {
        if (!ModuleInitialisers.TryGetValue(module, out var found))
        {
            using var image = new PEReader(File.OpenRead(module.FullyQualifiedName));
            var metadata = image.GetMetadataReader();
            ModuleInitialisers[module] = found =
            [
                .. metadata.GetTypeDefinition(metadata.TypeDefinitions.First()).GetMethods()
                    .Where(method => metadata.GetString(metadata.GetMethodDefinition(method).Name) == ".cctor")
                    .Select(method => module.ResolveMethod(MetadataTokens.GetToken(method))!),
            ];
        }
        return found;
    }
}
