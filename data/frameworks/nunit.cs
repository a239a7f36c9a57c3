// Stands in, during replay, for the part of NUnit that generated tests use.
using System;
using System.Threading.Tasks;
using Purity.Replay;
using static Purity.Replay.Log;
using Code = System.Runtime.CompilerServices.CallerArgumentExpressionAttribute;
using Line = System.Runtime.CompilerServices.CallerLineNumberAttribute;

namespace NUnit.Framework;

[AttributeUsage(AttributeTargets.Class)]
internal sealed class TestFixtureAttribute : Attribute;

[AttributeUsage(AttributeTargets.Method)]
internal sealed class TestAttribute : Attribute;

internal delegate void ReplayedConstraint(object actual, string code, int line);

internal static class Is
{
    public static ReplayedConstraint True => EqualTo(true);

    public static ReplayedConstraint False => EqualTo(false);

    public static ReplayedConstraint Null => EqualTo(null);

    public static ReplayedConstraint Empty => CheckEmpty;

    public static ReplayedConstraint EqualTo(object expected) =>
        (actual, code, line) => Compare(expected, actual, code, line, mixesNumbers: true);
}

internal static class Assert
{
    public static void That<T>(
        T actual, ReplayedConstraint constraint, End _ = default, [Code("actual")] string code = "", [Line] int line = 0) =>
        constraint(actual, code, line);

    public static void Throws<T>(Action action, End _ = default, [Line] int line = 0)
        where T : Exception => CheckThrows<T>(action, line);

    public static void ThrowsAsync<T>(Func<Task> action, End _ = default, [Line] int line = 0)
        where T : Exception => CheckThrowsAsync<T>(action, line).GetAwaiter().GetResult();
}
