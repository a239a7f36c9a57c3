using System.Text;

namespace Purity.Runner;

/// <summary>What the verifier may run, beyond the calls that it is asked to make.</summary>
/// <param name="Methods">The IDs of the scanned methods that may be called.</param>
/// <param name="Types">By the full name of each scanned type, whether its initialiser may run.</param>
/// <param name="Tolerated">The hazards that any other code may have.</param>
internal sealed record Permissions(HashSet<string> Methods, Dictionary<string, bool> Types, Hazard Tolerated)
{
    /// <summary>Those whose getters only look at memory.</summary>
    private static readonly string[] PlainNamespaces =
    [
        "System", "System.Collections", "System.Collections.Concurrent", "System.Collections.Generic",
        "System.Collections.Immutable", "System.Collections.ObjectModel", "System.Collections.Specialized",
        "System.Globalization", "System.Numerics", "System.Text", "System.Xml.Linq",
    ];

    public bool IsScanned(Type type) => Types.ContainsKey(DocumentationIds.FullName(type));

    public bool MayInitialise(Type type) =>
        Types.GetValueOrDefault(DocumentationIds.FullName(type), true) && Tolerated.HasFlag(Hazards.Of(type));

    public bool MayCall(MethodInfo method) => method.DeclaringType! switch
    {
        var type when IsScanned(type) => Methods.Contains(DocumentationIds.Of(method)),
        var type when Layout.IsFramework(type) => IsPlainGetter(method, type),
        _ => method.IsPublic && Hazards.Of(method) == Hazard.None,
    };

    private static bool IsPlainGetter(MethodInfo method, Type type) =>
        method is { IsPublic: true, IsStatic: false }
        && (method.Name.StartsWith("get_", StringComparison.Ordinal)
            || (type == typeof(StringBuilder) && method.Name == nameof(ToString)))
        && (PlainNamespaces.Contains(type.Namespace) || type == typeof(MemoryStream))
        && !Layout.IsMachinery(type)
        && !Layout.IsInstance(type, typeof(Lazy<>));
}
