using System.Globalization;
using System.Text.RegularExpressions;

namespace Purity.Runner;

/// <summary>Names types and members so that a restarted process finds them without a search.</summary>
internal static class Handles
{
    private const BindingFlags Declared = Layout.Declared | BindingFlags.Instance | BindingFlags.Static;

    private static readonly Dictionary<Type, string> Names = [];
    private static readonly Dictionary<string, Type> Types = [];
    private static readonly Dictionary<string, MemberInfo> Members = [];

    public static string Of(Type type) => Names.TryGetValue(type, out var name)
        ? name
        : Names[type] = Regex.Replace(type.AssemblyQualifiedName!, @", (Version|Culture|PublicKeyToken)=[^,\]]*", "");

    public static string Of(MemberInfo member)
    {
        var arguments = member is MethodInfo method ? method.GetGenericArguments() : [];
        var token = member.MetadataToken.ToString(CultureInfo.InvariantCulture);
        return string.Join('|', [token, Of(member.DeclaringType!), .. arguments.Select(Of)]);
    }

    public static Type FindType(string handle) =>
        Types.TryGetValue(handle, out var type)
            ? type
            : Types[handle] = Type.GetType(handle, FindAssembly, typeResolver: null, throwOnError: true)!;

    public static MemberInfo FindMember(string handle) =>
        Members.TryGetValue(handle, out var member) ? member : Members[handle] = Resolve(handle.Split('|'));

    private static MemberInfo Resolve(string[] parts)
    {
        var token = int.Parse(parts[0], CultureInfo.InvariantCulture);
        var member = FindType(parts[1]).GetMembers(Declared).First(each => each.MetadataToken == token);
        return parts.Length > 2 ? ((MethodInfo)member).MakeGenericMethod([.. parts[2..].Select(FindType)]) : member;
    }

    private static Assembly FindAssembly(AssemblyName name) =>
        Subjects.Assemblies.FirstOrDefault(each => each.GetName().Name == name.Name) ?? Assembly.Load(name);
}
