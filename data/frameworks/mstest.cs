// Stands in, during replay, for the part of MSTest that generated tests use.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading.Tasks;
using Purity.Replay;
using static Purity.Replay.Log;
using Code = System.Runtime.CompilerServices.CallerArgumentExpressionAttribute;
using Line = System.Runtime.CompilerServices.CallerLineNumberAttribute;

namespace Microsoft.VisualStudio.TestTools.UnitTesting;

[AttributeUsage(AttributeTargets.Class)]
internal sealed class TestClassAttribute : Attribute;

[AttributeUsage(AttributeTargets.Method)]
internal sealed class TestMethodAttribute : Attribute;

internal static class Assert
{
    public static void AreEqual<T>(
        T expected, T actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(expected, actual, code, line);

    public static void IsTrue(
        bool? actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(true, actual, code, line);

    public static void IsFalse(
        bool? actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(false, actual, code, line);

    public static void IsNull(
        object actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(null, actual, code, line);

    public static void IsEmpty<T>(
        IEnumerable<T> actual, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        CheckEmpty(actual, code, line);

    public static void ThrowsExactly<T>(Action action, End _ = default, [Line] int line = 0)
        where T : Exception => CheckThrows<T>(action, line);

    public static Task ThrowsExactlyAsync<T>(Func<Task> action, End _ = default, [Line] int line = 0)
        where T : Exception => CheckThrowsAsync<T>(action, line);
}

internal static class CollectionAssert
{
    public static void AreEqual(
        ICollection expected, ICollection actual,
        End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        Compare(expected, actual, code, line);
}
