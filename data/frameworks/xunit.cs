// Stands in, during replay, for the part of xUnit that generated tests use.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading.Tasks;
using Purity.Replay;
using static Purity.Replay.Log;
using Code = System.Runtime.CompilerServices.CallerArgumentExpressionAttribute;
using Line = System.Runtime.CompilerServices.CallerLineNumberAttribute;

namespace Xunit;

[AttributeUsage(AttributeTargets.Class)]
internal sealed class CollectionAttribute(string name) : Attribute
{
    public string Name => name;
}

[AttributeUsage(AttributeTargets.Method)]
internal sealed class FactAttribute : Attribute;

internal static class Assert
{
    public static void Equal<T>(
        T expected, T actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(expected, actual, code, line);

    public static void Equal<T>(
        IEnumerable<T> expected, IEnumerable<T> actual,
        End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(expected, actual, code, line);

    public static void True(
        bool? actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(true, actual, code, line);

    public static void False(
        bool? actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(false, actual, code, line);

    public static void Null(
        object actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(null, actual, code, line);

    public static void Empty(
        IEnumerable actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        CheckEmpty(actual, code, line);

    public static void Throws<T>(Action action, End _ = default, [Line] int line = 0)
        where T : Exception => CheckThrows<T>(action, line);

    public static Task ThrowsAsync<T>(Func<Task> action, End _ = default, [Line] int line = 0)
        where T : Exception => CheckThrowsAsync<T>(action, line);
}
