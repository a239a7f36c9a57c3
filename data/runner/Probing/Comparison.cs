using System.Globalization;

namespace Purity.Runner;

/// <summary>Two values that the code compared, and how far they were from being equal.</summary>
internal sealed record Comparison(object Left, object Right, double Distance)
{
    public static Comparison? Nearer(Comparison? earlier, object? left, object? right) =>
        left is not null && right is not null && Between(left, right) is var distance
        && !(earlier?.Distance <= distance)
            ? new(left, right, distance)
            : earlier;

    private static double Between(object left, object right) => (left, right) switch
    {
        (string one, string other) => Math.Max(one.Length, other.Length) - one.AsSpan().CommonPrefixLength(other),
        (DateTime one, DateTime other) => Math.Abs((one - other).TotalSeconds),
        (DateTimeOffset one, DateTimeOffset other) => Math.Abs((one - other).TotalSeconds),
        (TimeSpan one, TimeSpan other) => Math.Abs(one.TotalSeconds - other.TotalSeconds),
        (long one, long other) => (double)Int128.Abs((Int128)one - other),
        _ => Math.Abs(Real(left) - Real(right)),
    };

    private static double Real(object number) => Convert.ToDouble(number, CultureInfo.InvariantCulture);
}
