using System.Globalization;
using System.Numerics;
using System.Text;

namespace Purity.Runner;

/// <summary>Harmless and repeatable ways to get arguments of the framework's own types.</summary>
internal static class Makers
{
    private static readonly Type Int = typeof(int);

    private static readonly MemberInfo[] Known =
    [
        typeof(BigInteger).GetConstructor([Int])!,
        typeof(Complex).GetConstructor([typeof(double), typeof(double)])!,
        typeof(CultureInfo).GetProperty(nameof(CultureInfo.InvariantCulture))!.GetMethod!,
        typeof(DateOnly).GetConstructor([Int, Int, Int])!,
        typeof(DateTime).GetConstructor([Int, Int, Int])!,
        typeof(DateTime).GetField(nameof(DateTime.UnixEpoch))!,
        typeof(DateTimeOffset).GetField(nameof(DateTimeOffset.UnixEpoch))!,
        typeof(Guid).GetField(nameof(Guid.Empty))!,
        typeof(MemoryStream).GetConstructor([])!,
        typeof(MemoryStream).GetConstructor([typeof(byte[])])!,
        typeof(Random).GetConstructor([Int])!,
        typeof(StringBuilder).GetConstructor([])!,
        typeof(StringReader).GetConstructor([typeof(string)])!,
        typeof(StringWriter).GetConstructor([])!,
        typeof(TimeOnly).GetConstructor([Int, Int])!,
        typeof(TimeSpan).GetConstructor([Int, Int, Int])!,
    ];

    private static readonly Type[] Abstractions =
        [typeof(IFormatProvider), typeof(Stream), typeof(TextReader), typeof(TextWriter)];

    private static readonly Type[] Plain =
    [
        typeof(Dictionary<,>), typeof(HashSet<>), typeof(KeyValuePair<,>), typeof(Queue<>), typeof(Stack<>),
        typeof(Tuple<,>), typeof(Tuple<,,>), typeof(ValueTuple<,>), typeof(ValueTuple<,,>),
    ];

    public static IEnumerable<MemberInfo> Of(Type type) =>
        type.IsGenericType && Plain.Contains(type.GetGenericTypeDefinition())
            ? type.GetConstructors().OrderBy(each => each.GetParameters().Length).Take(1).Where(_ => IsInert(type))
            : Known.Where(each => each.DeclaringType == type
                || (Abstractions.Contains(type) && type.IsAssignableFrom(each.DeclaringType)));

    /// <summary>Makers run whatever the plan says, and one may set off its type arguments' initialisers.</summary>
    private static bool IsInert(Type type) =>
        Reach.NamedIn(type).All(named => Hazard.Varying.HasFlag(Hazards.Of(named)));
}
