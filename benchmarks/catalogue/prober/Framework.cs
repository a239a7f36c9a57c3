using System.Runtime.CompilerServices;
using Purity.Runner;

namespace Prober;

/// <summary>What the table says of a member. The numbers are those of `members.py`.</summary>
internal enum Permission { Forbidden, Reads, Writes, Varies }

/// <summary>The running framework's public members, and which of them may be called.</summary>
internal sealed class Framework
{
    private const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    private static readonly Type[] TypeArguments =
    [
        typeof(Cell), typeof(int), typeof(byte), typeof(char), typeof(double), typeof(DayOfWeek), typeof(string),
        typeof(Action), typeof(Exception), typeof(EventArgs), typeof(ObsoleteAttribute),
    ];

    private readonly Dictionary<string, Permission> permissions;
    private readonly Dictionary<string, MethodBase> byId = [];
    private readonly Dictionary<Type, MethodInfo[]> instanceMethods = [];

    public Framework(Dictionary<string, Permission> permissions)
    {
        this.permissions = permissions;
        var folder = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
        var assemblies = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")!).Split(Path.PathSeparator)
            .Where(path => Path.GetDirectoryName(path) == folder)
            .Order(StringComparer.Ordinal)
            .Select(path => Assembly.Load(Path.GetFileNameWithoutExtension(path)));
        foreach (var type in assemblies.SelectMany(assembly => assembly.GetExportedTypes()))
        {
            foreach (var method in type.GetMembers(Declared).OfType<MethodBase>())
            {
                byId.TryAdd(DocumentationIds.Of(method), method);
            }
        }
    }

    public IEnumerable<MethodBase> Callable => byId
        .Where(pair => permissions.GetValueOrDefault(pair.Key) != Permission.Forbidden)
        .Select(pair => pair.Value)
        .Where(method => Safety.Objection(method) is null);

    public MethodBase? Find(string id) => byId.GetValueOrDefault(id);

    public Permission PermissionOf(MethodInfo method)
    {
        if (method.DeclaringType!.Assembly == typeof(Cell).Assembly)
        {
            return method.ReturnType == typeof(void) ? Permission.Writes : Permission.Reads;
        }
        // The reference pack leaves out some overrides.
        return permissions.TryGetValue(DocumentationIds.Of(method), out var permission)
            ? permission
            : permissions.GetValueOrDefault(DocumentationIds.Of(method.GetBaseDefinition()));
    }

    /// <summary>What may be called on an object: its class's methods and, if that is hidden, its interfaces'.</summary>
    public MethodInfo[] MethodsOf(Type type)
    {
        if (!instanceMethods.TryGetValue(type, out var methods))
        {
            var faces = type.GetInterfaces().Where(face => face.IsVisible && (!type.IsVisible || IsProtocol(face)));
            instanceMethods[type] = methods = Safety.IsOffLimits(type) ? [] :
            [
                .. faces.Prepend(VisibleBase(type))
                    .SelectMany(owner => owner.GetMethods(BindingFlags.Public | BindingFlags.Instance))
                    .Where(method => method.DeclaringType != typeof(object) && !method.DeclaringType!.IsArray)
                    .Select(method => (MethodInfo?)Instantiate(method))
                    .OfType<MethodInfo>()
                    .Where(method => Safety.Objection(method) is null && PermissionOf(method) != Permission.Forbidden)
                    .OrderBy(DocumentationIds.Of, StringComparer.Ordinal),
            ];
        }
        return methods;
    }

    public static Type VisibleBase(Type type) => type.IsVisible ? type : VisibleBase(type.BaseType!);

    public static MethodBase? Instantiate(MethodBase method) => Instances(method).FirstOrDefault();

    /// <summary>The member with each choice of type arguments that its constraints allow, mutable ones first.</summary>
    public static IEnumerable<MethodBase> Instances(MethodBase method)
    {
        var count = OpenParameters(method);
        var alike = TypeArguments.Select(type => Enumerable.Repeat(type, count).ToArray());
        var mixed =
            from rest in count > 1 ? TypeArguments : []
            from first in TypeArguments
            select Enumerable.Repeat(rest, count - 1).Prepend(first).ToArray();
        return count == 0
            ? [method]
            : alike.Concat(mixed).Select(arguments => Instantiate(method, arguments)).OfType<MethodBase>();
    }

    /// <param name="arguments">Those of the type, then those of the method.</param>
    public static MethodBase? Instantiate(MethodBase method, Type[] arguments)
    {
        if (OpenParameters(method) is var count && count != arguments.Length)
        {
            return count == 0 ? method : null;
        }
        try
        {
            if (method.DeclaringType is { IsGenericTypeDefinition: true } owner)
            {
                var arity = owner.GetGenericArguments().Length;
                method =
                    (MethodBase)owner.MakeGenericType(arguments[..arity]).GetMemberWithSameMetadataDefinitionAs(method);
                arguments = arguments[arity..];
            }
            return arguments is [] ? method : ((MethodInfo)method).MakeGenericMethod(arguments);
        }
        catch (ArgumentException)
        {
            return null; // Reflection has no other way to test a constraint.
        }
    }

    public static bool IsReadOnly(ICustomAttributeProvider declaration) =>
        declaration.IsDefined(typeof(IsReadOnlyAttribute), inherit: false);

    private static bool IsProtocol(Type face) => face == typeof(IDisposable) || face == typeof(ICloneable);

    private static int OpenParameters(MethodBase method) =>
        (method.DeclaringType!.IsGenericTypeDefinition ? method.DeclaringType.GetGenericArguments().Length : 0)
        + (method.IsGenericMethodDefinition ? method.GetGenericArguments().Length : 0);
}
