namespace Purity.Runner;

internal static class Complaints
{
    /// <summary>The first line of its message, escaped as in C#. Null if reading that would run the user's code.</summary>
    public static string? Of(Exception? error) =>
        error is not (null or AggregateException)
        && (error is not ArgumentOutOfRangeException { ActualValue: { } value } || Layout.IsScalar(value.GetType()))
        && Layout.IsFramework(error.GetType().GetMethod("get_Message", Type.EmptyTypes)!.DeclaringType!)
            ? Literals.Spell(error.Message.Split('\n')[0].TrimEnd())
            : null;
}
