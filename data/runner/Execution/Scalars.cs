using System.Globalization;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>Writes as an expression any value that can be compared whole: a literal, a date, a GUID, a tuple.</summary>
internal static class Scalars
{
    private const int LongestText = 160;

    private static readonly HashSet<Type> Structs =
    [
        typeof(BigInteger), typeof(DateOnly), typeof(DateTime), typeof(DateTimeOffset), typeof(Guid), typeof(TimeOnly),
        typeof(TimeSpan),
    ];

    public static bool Include(Type type) => Literals.CanSpell(type) || Structs.Contains(type);

    /// <summary>An expression of exactly the value's type. Null if there is none that is short.</summary>
    public static Input? Spell(object value) => value switch
    {
        string { Length: > LongestText } => null,
        _ when Literals.CanSpell(value.GetType()) => Callability.IsNameable(value.GetType()) ? Input.Of(value) : null,
        DateTime time => Spell(time),
        DateTimeOffset time => New<DateTimeOffset>(time.DateTime, time.Offset),
        DateOnly date => New<DateOnly>(date.Year, date.Month, date.Day),
        TimeOnly time when time.Ticks % TimeSpan.TicksPerSecond != 0 => New<TimeOnly>(time.Ticks),
        TimeOnly time => New<TimeOnly>(time.Hour, time.Minute, time.Second),
        TimeSpan span when span.Ticks % TimeSpan.TicksPerMillisecond != 0 => New<TimeSpan>(span.Ticks),
        TimeSpan { Milliseconds: not 0 } span =>
            New<TimeSpan>(span.Days, span.Hours, span.Minutes, span.Seconds, span.Milliseconds),
        TimeSpan { Days: not 0 } span => New<TimeSpan>(span.Days, span.Hours, span.Minutes, span.Seconds),
        TimeSpan span => New<TimeSpan>(span.Hours, span.Minutes, span.Seconds),
        Guid id => id == Guid.Empty ? Formulas.Static(typeof(Guid), nameof(Guid.Empty)) : New<Guid>(id.ToString()),
        BigInteger number when number >= long.MinValue && number <= long.MaxValue => New<BigInteger>((long)number),
        BigInteger number => number.GetBitLength() > LongestText ? null
            : Formulas.ParsedInteger.Of(typeof(BigInteger), Input.Of(number.ToString(CultureInfo.InvariantCulture))),
        Type type => Callability.IsNameable(type) && !type.Assembly.IsDynamic && !type.ContainsGenericParameters
            ? Formulas.TypeOf.Of(typeof(Type), new Input(InputKind.Null, type))
            : null,
        ITuple { Length: > 1 and < 8 } tuple and ValueType when Layout.IsFramework(value.GetType()) =>
            Compound(Formulas.Tuple, value, Enumerable.Range(0, tuple.Length).Select(index => tuple[index])),
        _ when Layout.IsInstance(value.GetType(), typeof(KeyValuePair<,>)) =>
            Compound(Formulas.Pair, value, value.GetType().GetProperties().Select(part => part.GetValue(value))),
        _ => null,
    };

    /// <summary>Gives an expression the very type that a tuple's or an array's must be inferred from.</summary>
    public static Input Exactly(Type type, Input input) =>
        input.Kind == InputKind.Null ? Formulas.Default.Of(type)
        : input.Type == type && input.Kind != InputKind.Function ? input
        : Formulas.Cast.Of(type, input);

    private static Input Spell(DateTime time)
    {
        object[] kind = time.Kind == DateTimeKind.Unspecified ? [] : [time.Kind];
        return New<DateTime>(
            time.Ticks % TimeSpan.TicksPerSecond != 0 ? [time.Ticks, .. kind]
            : time.TimeOfDay == default && kind is [] ? [time.Year, time.Month, time.Day]
            : [time.Year, time.Month, time.Day, time.Hour, time.Minute, time.Second, .. kind]);
    }

    private static Input New<T>(params object[] parts) =>
        Formulas.New.Of(typeof(T), [.. parts.Select(part => Spell(part)!)]);

    private static Input? Compound(Formula formula, object whole, IEnumerable<object?> values)
    {
        var parts = values.Zip(whole.GetType().GenericTypeArguments, (value, type) =>
            (value is null ? Input.Nothing(type) : Spell(value)) is { } part ? Exactly(type, part) : null).ToList();
        return parts.Contains(null) || !Callability.IsNameable(whole.GetType())
            ? null
            : formula.Of(whole.GetType(), [.. parts.OfType<Input>()]);
    }
}
