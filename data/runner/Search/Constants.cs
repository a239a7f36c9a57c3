using System.Globalization;
using System.Numerics;

namespace Purity.Runner;

/// <summary>
/// Draws the scalars that arguments are made of: ordinary ones, edges, and those that the code knows.
/// </summary>
/// <param name="echoes">Some strings that the code has lately returned.</param>
internal sealed class Constants(Chance chance, Briefing briefing, Lore echoes)
{
    private const double EdgeShare = 0.12;
    private const double LoreShare = 0.35;

    private static readonly long[] Counts = [1, 2, 2, 3, 3, 4, 5, 7, 10, 12];
    private static readonly long[] EdgeCounts = [0, 0, 0, -1, -1, -5, 21, 31, 100];
    private static readonly double[] Reals = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4.5, 10, 19.99];
    private static readonly double[] EdgeReals =
        [0, 0, -1, -2.5, 0.001, 100, 1234.5678, double.NaN, double.PositiveInfinity];

    // None names a path outside the scratch folder, or a host.
    private static readonly string[] Words = ["a", "abc", "Hello World", "42", "1.5", "G", "fooBar", "two words"];
    private static readonly string[] EdgeWords = ["", "", " ", "a\"b\n", "\u00E9", "-7", "A_b-c"];

    /// <summary>Each is long past or far off, so that it compares with the clock in the same way for years.</summary>
    private static readonly DateTime[] Dates =
    [
        new(2020, 1, 15), new(2020, 2, 29), new(2019, 12, 31, 23, 59, 59), new(2000, 7, 4, 9, 30, 0),
        new(2021, 3, 28, 1, 30, 0, DateTimeKind.Utc), new(2200, 1, 1), new(2200, 6, 15), new(2201, 3, 10, 18, 45, 0),
    ];

    private static readonly TimeSpan[] Spans =
    [
        new(0, 0, 1), new(0, 1, 30), new(1, 0, 0), new(2, 30, 0), new(1, 0, 0, 0), new(9, 3, 0, 0), new(400, 0, 0, 0),
        new(0, 0, 0, 0, 250), new(-1, 0, 0), TimeSpan.Zero,
    ];

    private static readonly string[] Signs = [" ", " ", "-", ".", ",", ":", "_", "'"];

    private readonly Lore everywhere = new Lore().Add(briefing.IsContained ? briefing.Map.Methods : [], int.MaxValue);
    private string[]? cultures;

    /// <summary>The constants near the code that is aimed at.</summary>
    public IReadOnlyList<Lore> Near { get; set; } = [];

    /// <summary>The name of a culture, most often one that the code mentions.</summary>
    public string Culture()
    {
        cultures ??=
            [.. everywhere.Texts.Union(["", "en-US", "de-DE", "fr-FR"]).Where(Trial.HasCulture)];
        return chance.Pick(cultures);
    }

    /// <param name="name">The parameter's.</param>
    public object Draw(Type type, string name) => Type.GetTypeCode(type) switch
    {
        _ when type.IsEnum => Member(type),
        TypeCode.Boolean => chance.Of(0.5),
        TypeCode.String => Text(),
        TypeCode.Char => Character(),
        TypeCode.Single or TypeCode.Double or TypeCode.Decimal => As(type, Real()) ?? As(type, 1.5)!,
        >= TypeCode.SByte and <= TypeCode.UInt64 => As(type, Integer(type, name)) ?? As(type, chance.Pick(Counts))!,
        _ when type == typeof(BigInteger) => new BigInteger(Integer(typeof(long), name)),
        _ when type == typeof(TimeSpan) => chance.Pick(Spans),
        _ when type == typeof(Guid) => new Guid(chance.Of(0.04) ? 0 : 1 + chance.Below(3), 0, 0, new byte[8]),
        _ when type == typeof(TimeOnly) =>
            new TimeOnly(chance.Below(24), chance.OneOf(0, 15, 30, 45, chance.Below(60))),
        _ => AsDate(type, chance.Of(0.02) ? chance.OneOf(DateTime.MinValue, DateTime.MaxValue) : chance.Pick(Dates)),
    };

    /// <summary>A value like this one.</summary>
    public object Vary(object value)
    {
        var type = value.GetType();
        if (!briefing.IsContained || type.IsEnum || chance.Of(0.3))
        {
            return Draw(type, "");
        }
        var amount = chance.OneOf(1, 1, 2, 7, 30, 365) * chance.OneOf(1, -1);
        var unit = TimeSpan.TicksPerSecond * chance.OneOf(1, 60, 3600, 86_400, 86_400);
        return value switch
        {
            string text => Edit(text),
            bool truth => !truth,
            DateTime time => Later(time, amount * unit),
            DateTimeOffset time => AsDate(type, Later(time.DateTime, amount * unit)),
            DateOnly date => AsDate(type, Later(date.ToDateTime(default), amount * TimeSpan.TicksPerDay)),
            TimeSpan span => chance.Of(0.5) ? new TimeSpan(amount * unit) : new TimeSpan(span.Ticks + (amount * unit)),
            _ when NumberIn(value) is { } number and > -1e20m and < 1e20m && value is not char => As(type, chance.OneOf(
                number + 1, number - 1, number + amount, -number, number * 2, number / 2, number * 10, number * 1000,
                number + Integer(type, ""), number % 1000 * Integer(type, ""), number + (100 * chance.Below(10)))),
            _ => null,
        } ?? Draw(type, "");
    }

    /// <summary>Null for what is no number, or too large a one.</summary>
    public static decimal? NumberIn(object value) => value switch
    {
        char character => character,
        double or float when Convert.ToDouble(value, CultureInfo.InvariantCulture) is not (> -1e28 and < 1e28) => null,
        IConvertible number when number.GetTypeCode() is >= TypeCode.SByte and <= TypeCode.Decimal =>
            number.ToDecimal(CultureInfo.InvariantCulture),
        _ => null,
    };

    /// <summary>Null if the type has no such value.</summary>
    public static object? As(Type type, object number)
    {
        try
        {
            var integer = type.IsEnum || type == typeof(char)
                ? Convert.ToInt64(number, CultureInfo.InvariantCulture)
                : number;
            return type.IsEnum
                ? Enum.ToObject(type, integer)
                : Convert.ChangeType(integer, type, CultureInfo.InvariantCulture);
        }
        catch (OverflowException)
        {
            return null;
        }
    }

    private static DateTime Later(DateTime time, long ticks) =>
        new(Math.Clamp(time.Ticks + ticks, 0, DateTime.MaxValue.Ticks), time.Kind);

    private object AsDate(Type type, DateTime time) =>
        type == typeof(DateOnly) ? DateOnly.FromDateTime(time)
        : type == typeof(DateTime) ? (chance.Of(0.15) ? DateTime.SpecifyKind(time, DateTimeKind.Utc) : time)
        : (object)new DateTimeOffset(
            time.Ticks, TimeSpan.FromHours(time.Year is 1 or 9999 ? 0 : chance.OneOf(0, 0, 2, -5)));

    private List<T>? Known<T>(Func<Lore, List<T>> kind, double share = LoreShare) =>
        briefing.IsContained && chance.Of(share) && kind(SomeLore()) is [_, ..] values ? values : null;

    private Lore SomeLore() => Near.Count == 0 || chance.Of(0.2) ? chance.OneOf(everywhere, echoes) : chance.Pick(Near);

    private object Member(Type type)
    {
        var values = Enum.GetValuesAsUnderlyingType(type).Cast<object>().Select(value => Enum.ToObject(type, value))
            .ToList();
        if (values.Count == 0 || chance.Of(0.04))
        {
            return Enum.ToObject(type, 99);
        }
        static long Bits(object member) => (long)(NumberIn(member)!.Value % long.MaxValue);
        if (Callability.Has(type, nameof(FlagsAttribute)) && chance.Of(0.5))
        {
            var flags = Enumerable.Range(0, 2 + chance.Below(3)).Select(_ => Bits(chance.Pick(values)));
            return Enum.ToObject(type, flags.Aggregate((bits, flag) => bits | flag));
        }
        return chance.Pick(values);
    }

    private long Integer(Type type, string name) =>
        name.EndsWith("year", StringComparison.OrdinalIgnoreCase) && chance.Of(0.8)
            ? chance.OneOf(1970, 1999, 2000, 2024)
        : Known(lore => lore.Integers, 0.2) is { } known ? unchecked(chance.Pick(known) + chance.OneOf(0, 0, 1, -1))
        : !chance.Of(EdgeShare) ? chance.Pick(Counts)
        : !briefing.IsContained || chance.Of(0.7) ? chance.Pick(EdgeCounts)
        : chance.OneOf(
            chance.Below(2000), chance.Below(2_000_000),
            (long)Math.Pow(10, chance.Below(type == typeof(long) ? 19 : 10)),
            type == typeof(long) ? long.MaxValue : int.MaxValue, type == typeof(long) ? long.MinValue : int.MinValue);

    private double Real() =>
        Known(lore => lore.Reals, 0.15) is { } known ? chance.Pick(known)
        : Known(lore => lore.Integers, 0.15) is { } whole ? chance.Pick(whole)
        : chance.Pick(chance.Of(EdgeShare) ? EdgeReals : Reals);

    private char Character() =>
        Known(lore => lore.Integers, 0.5) is { } codes && chance.Pick(codes) is >= ' ' and <= '~' and var code
            ? (char)code
        : Known(lore => lore.Texts) is { } texts && chance.Pick(texts) is { Length: > 0 } text
            ? text[chance.Below(text.Length)]
        : chance.Pick((chance.Of(EdgeShare) ? " -\n\u00E9" : "aZ70").ToCharArray());

    private string Text() =>
        Known(lore => lore.Texts, 0.45) is { } known
            ? chance.Pick(known)
            : chance.Pick(chance.Of(EdgeShare) ? EdgeWords : Words);

    private string Edit(string text)
    {
        var (at, length) = (chance.Below(text.Length + 1), text.Length);
        var end = Math.Min(length, at + chance.OneOf(1, 1, 2, 4, length));
        var edited = chance.Below(10) switch
        {
            0 => text[..at] + text[end..],
            1 => text[..at] + Character() + text[end..],
            2 => text.Insert(at, new string(Character(), chance.OneOf(1, 1, 2, 3, 4))),
            3 => text.Insert(end, text[at..end]),
            4 => text[..at] + Text() + text[end..],
            5 => text + chance.OneOf("", chance.Pick(Signs)) + Text(),
            6 => Text() + chance.OneOf("", chance.Pick(Signs)) + text,
            7 => text[..at] + Integer(typeof(int), "").ToString(CultureInfo.InvariantCulture) + text[end..],
            8 => text + chance.OneOf("", chance.Pick(Signs)) + new string(Character(), 1 + chance.Below(4)),
            _ => chance.OneOf(text.ToUpperInvariant(), text.ToLowerInvariant()),
        };
        return edited.Length <= 80 ? edited : text[..at];
    }
}
