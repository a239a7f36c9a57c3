using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Purity.Replay;

/// <summary>Precedes the parameters that the compiler fills in, so that no message or tolerance binds to those.</summary>
internal readonly struct End;

/// <summary>Notes each failed assertion, so that the test can go on to the next.</summary>
public static class Log
{
    /// <summary>How far a sequence is read beyond the length expected, since it may be endless.</summary>
    private const int Margin = 40;

    /// <summary>Where `Code` is null, an exception of the expected type was not thrown.</summary>
    public static List<(int Line, string Code, object Expected, object Actual)> Failures { get; } = [];

    internal static void Compare(object expected, object actual, string code, int line, bool mixesNumbers = false)
    {
        expected = Read(expected, int.MaxValue);
        // Anything else that can be enumerated is left alone, as the real frameworks leave it.
        actual = expected is List<object> items ? Read(actual, items.Count + Margin) : actual;
        if (!Same(expected, actual, mixesNumbers))
        {
            Failures.Add((line, code, expected, actual));
        }
    }

    internal static void CheckEmpty(object actual, string code, int line) =>
        Compare(actual is string ? "" : Array.Empty<object>(), actual, code, line);

    internal static void CheckThrows<T>(Action action, int line) =>
        CheckThrowsAsync<T>(() => { action(); return Task.CompletedTask; }, line).GetAwaiter().GetResult();

    internal static async Task CheckThrowsAsync<T>(Func<Task> action, int line)
    {
        Exception thrown = null;
        try
        {
            await action();
        }
        catch (Exception error)
        {
            thrown = error;
        }
        if (thrown?.GetType() != typeof(T))
        {
            Failures.Add((line, null, typeof(T), thrown));
        }
    }

    private static object Read(object value, int most) =>
        value is IEnumerable items and not string ? items.Cast<object>().Take(most).ToList() : value;

    private static bool Same(object expected, object actual, bool mixesNumbers)
    {
        if (Read(expected, int.MaxValue) is List<object> items)
        {
            return Read(actual, items.Count + 1) is List<object> others
                && items.Count == others.Count
                && items.Zip(others).All(pair => Same(pair.First, pair.Second, mixesNumbers));
        }
        return mixesNumbers && IsNumber(expected) && IsNumber(actual) && expected.GetType() != actual.GetType()
            ? Convert.ToDouble(expected) == Convert.ToDouble(actual)
            : Equals(expected, actual);
    }

    private static bool IsNumber(object value) =>
        value is not Enum && Convert.GetTypeCode(value) is >= TypeCode.SByte and <= TypeCode.Decimal;
}
